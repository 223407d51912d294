#include <algorithm>
#include <vector>

#include "server/script/api/members.hpp"

// The queries of `$` and of helipad.asSeenBy(): ray casts, overlaps and proximity.
namespace helipad::script {
namespace {

// A query with NaN in it finds nothing.
template <JSValue (*Query)(const NativeCall&), bool Lists>
JSValue query(const NativeCall& call) {
    try {
        OwnedValue result(call.context, Query(call));
        call.script.runtime().spend(call.host.api.take_query_cost());
        return result.release();
    } catch (const IgnoredCall& ignored) {
        call.script.warn_once("a query found nothing: " + ignored.why);
        return Lists ? JS_NewArray(call.context) : JS_NULL;
    }
}

// The prelude calls a rewound query on the player's handle.
sim::EntityId viewer_of(const NativeCall& call, bool rewound) {
    return rewound ? call.this_handle().id : sim::EntityId::none;
}

template <bool Players, bool Rewound = false>
JSValue handles_near(const NativeCall& call) {
    const Vec3 centre = call.vector(call[0]);
    const double radius = call.extent(call[1]);
    std::vector<sim::EntityId> ids;
    for (const sim::EntityId entity : Players ? call.host.api.characters_near(centre, radius, viewer_of(call, Rewound))
                                              : call.host.api.entities_near(centre, radius)) {
        const std::optional<EntityHandle> handle = call.host.handle_of(entity);
        if (handle && handle->id != call.script.id()) ids.push_back(handle->id);
    }
    std::ranges::sort(ids);
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
    Packer out;
    out.array();
    for (const sim::EntityId id : ids) out.handle({id, Players});
    return call.to_js(out.end());
}

JSValue get_overlaps(const NativeCall& call) {
    std::vector<sim::EntityId> others = call.host.api.overlaps_of(call.entity().id);
    // An item counts once, however many of its parts are in the way.
    for (sim::EntityId& other : others) other = call.host.handle_of(other).value_or(EntityHandle{other}).id;
    std::ranges::sort(others);
    others.erase(std::ranges::unique(others).begin(), others.end());
    Packer out;
    out.array();
    for (const sim::EntityId other : others) {
        call.host.pack_other(out.object(), other);
        out.key("selfNode").tag(SendableTag::self).end();
    }
    return call.to_js(out.end());
}

// Those that a ray's options name, or else all.
std::uint32_t layers_of(const NativeCall& call, JSValue options) {
    constexpr double layer_count = 32;
    call.check_keys(options, {"layers"});
    const OwnedValue layers = call.get_property(options, "layers");
    if (is_nullish(*layers)) return sim::RayQuery{}.layers;
    std::uint32_t bits = 0;
    call.for_each_element(*layers, "layers", [&](JSValue element) {
        const double layer = call.number(element);
        if (layer < 1 || layer > layer_count) throw ArgumentError{"a layer is a number from 1 to 32"};
        bits |= 1U << (static_cast<unsigned>(layer) - 1);
    });
    return bits;
}

template <bool All, bool Rewound = false>
JSValue raycast(const NativeCall& call) {
    const Vec3 origin = call.vector(call[0]);
    const Vec3 direction = normalized(call.vector(call[1]));
    const double reach = call.extent(is_nullish(call[2]) ? call.to_js(HUGE_VAL) : call[2]);
    const std::vector<sim::RayHit> hits =
        call.host.api.cast_ray({origin, direction, reach, All, layers_of(call, call[3])}, viewer_of(call, Rewound));
    if (!All && hits.empty()) return JS_NULL;
    Packer out;
    if (All) out.array();
    for (const sim::RayHit& hit : hits) {
        call.host.pack_other(out.object(), hit.entity);
        out.key("hit").object().key("point").vector(hit.point).key("normal").vector(hit.normal).end().end();
    }
    return call.to_js(All ? out.end() : out);
}

}  // namespace

std::span<const NativeMember> query_members() {
    static constexpr auto members = std::to_array<NativeMember>({
        {"getItemsNear", query<handles_near<false>, true>},
        {"getPlayersNear", query<handles_near<true>, true>},
        {"getOverlaps", query<get_overlaps, true>},
        {"raycast", query<raycast<false>, false>},
        {"raycastAll", query<raycast<true>, true>},
    });
    return members;
}

std::span<const NativeMember> rewind_members() {
    static constexpr auto members = std::to_array<NativeMember>({
        {"getPlayersNear", query<handles_near<true, true>, true>},
        {"raycast", query<raycast<false, true>, false>},
        {"raycastAll", query<raycast<true, true>, true>},
    });
    return members;
}

}  // namespace helipad::script
