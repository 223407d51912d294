#include "server/script/api/members.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include <fmt/format.h>

#include "core/base/spelling.hpp"
#include "core/wire/limits.hpp"
#include "server/script/runtime/own_keys.hpp"

namespace helipad::script {
namespace {

// Far past any use, and so far short of overflowing that sums and products of a few stay finite.
constexpr double max_number = 1e12;

double clamp_finite(double number) {
    if (!std::isfinite(number)) throw IgnoredCall{"it was given NaN or infinity"};
    return std::clamp(number, -max_number, max_number);
}

}  // namespace

double NativeCall::number(JSValue value) const {
    return clamp_finite(number_of(context, value));
}

double NativeCall::extent(JSValue value) const {
    if (is_object(value)) throw ArgumentError{"it takes a distance, which may be Infinity"};
    return clamp_finite(std::clamp(number_of(context, value), 0.0, max_number));
}

template <std::size_t Count>
std::array<double, Count> NativeCall::components(JSValue value, std::string_view type) const {
    if (!is_object(value)) throw ArgumentError{fmt::format("it takes a {}", type)};
    std::array<double, Count> numbers{};
    script.bridge().read_vector(value, numbers);
    if (std::isnan(numbers.back())) {
        const JSAtom last = JS_NewAtom(context, std::array{"y", "z", "w"}.at(Count - 2));
        const bool is_missing = JS_HasProperty(context, value, last) == 0;
        JS_FreeAtom(context, last);
        if (is_missing) throw ArgumentError{fmt::format("it takes a {}", type)};
    }
    std::ranges::transform(numbers, numbers.begin(), clamp_finite);
    return numbers;
}

Vec2 NativeCall::vector2(JSValue value) const {
    const auto [x, y] = components<2>(value, "Vector2");
    return {x, y};
}

Vec3 NativeCall::vector(JSValue value) const {
    const auto [x, y, z] = components<3>(value, "Vector3");
    return swap_handedness(Vec3{x, y, z});
}

Vec3 NativeCall::spin(JSValue value) const {
    return swap_spin_handedness(swap_handedness(vector(value)));
}

Quat NativeCall::rotation(JSValue value) const {
    const auto [x, y, z, w] = components<4>(value, "Quaternion");
    if (x == 0 && y == 0 && z == 0 && w == 0) throw IgnoredCall{"it was given a Quaternion of zero length"};
    return normalized(swap_handedness(Quat{x, y, z, w}));
}

std::string NativeCall::text(JSValue value) const {
    if (!is_string(value) && !is_number(value)) throw ArgumentError{"it takes a string"};
    return to_well_formed(*Utf8String(context, value));
}

EntityHandle NativeCall::handle(JSValue value) {
    const std::optional<EntityHandle> found = ValueBridge::as_handle(value);
    if (!found) throw ArgumentError{"it takes an ItemHandle or a PlayerHandle"};
    return *found;
}

OwnedValue NativeCall::get_property(JSValue object, const char* key) const {
    return {context, is_object(object) ? JS_GetPropertyStr(context, object, key) : JS_UNDEFINED};
}

void NativeCall::check_keys(JSValue options, std::initializer_list<std::string_view> known) const {
    if (!is_object(options)) return;
    for (const JSPropertyEnum& key : OwnKeys(context, options)) {
        const std::string name = text(*OwnedValue(context, JS_AtomToString(context, key.atom)));
        if (std::ranges::count(known, name) == 0)
            throw ArgumentError{fmt::format("there is no option \"{:.64}\"{}", name, did_you_mean(name, known))};
    }
}

void NativeCall::for_each_element(JSValue array, std::string_view what,
                                  const std::function<void(JSValue)>& visit) const {
    constexpr std::uint64_t steps_per_element = 10;
    if (checked(JS_IsArray(context, array)) == 0) throw ArgumentError{fmt::format("it takes an array of {}", what)};
    const double count = number(*get_property(array, "length"));
    for (std::uint32_t index = 0; index < count; ++index) {
        script.runtime().spend(steps_per_element);
        visit(*OwnedValue(context, JS_GetPropertyUint32(context, array, index)));
    }
}

std::vector<sim::EntityId> NativeCall::players(JSValue array) const {
    std::set<sim::EntityId> ids;
    for_each_element(array, "PlayerHandles", [&](JSValue element) {
        // As getRidingPlayer() gives for an empty seat. To throw would leave in sight what was to be hidden.
        if (is_nullish(element)) return;
        const std::optional<EntityHandle> player = ValueBridge::as_handle(element);
        if (!player || !player->is_player) throw ArgumentError{"it takes an array of PlayerHandles"};
        ids.insert(player->id);
    });
    return {ids.begin(), ids.end()};
}

std::string NativeCall::json(JSValue value) const {
    // Packed, a value takes at most five times the room of its JSON.
    constexpr std::size_t most_packed_bytes = 5 * protocol::max_value_bytes;
    if (is_undefined(value)) return {};
    const PackedValue packed =
        script.pack(value, most_packed_bytes, protocol::max_value_depth - 1);  // a vector is one more
    if (packed.status == PackedValue::Status::unsendable) throw ArgumentError{"the data is not Sendable"};
    std::string text = packed.status == PackedValue::Status::sendable ? to_json(packed.bytes) : "";
    if (text.empty() || text.size() > protocol::max_value_bytes)
        throw ClusterScriptError{fmt::format("the data is over {} bytes", protocol::max_value_bytes),
                                 ClusterScriptError::size};
    return text;
}

JSValue NativeCall::players_to_js(const std::vector<sim::EntityId>& ids) const {
    Packer out;
    out.array();
    for (const sim::EntityId id : ids) out.player(id);
    return to_js(out.end());
}

const sim::Entity& NativeCall::entity() const {
    const sim::Entity* found = host.world.find(script.id());
    if (found == nullptr) throw ClusterScriptError{"the world's script has no entity"};
    return *found;
}

void NativeCall::take_token(protocol::TokenBucket& bucket, std::string_view what) const {
    if (script.def() == nullptr || bucket.take(host.world.tick())) return;
    throw ClusterScriptError{
        fmt::format("too many {}; try again in {:.2f} s", what, bucket.seconds_to_token(host.world.tick())),
        ClusterScriptError::rate};
}

JSValue NativeCall::to_js(std::string_view value) const {
    return JS_NewStringLen(context, value.data(), value.size());
}

JSValue NativeCall::player_to_js(sim::EntityId id) const {
    return id != sim::EntityId::none ? to_js(EntityHandle{id, true}) : JS_NULL;
}

}  // namespace helipad::script
