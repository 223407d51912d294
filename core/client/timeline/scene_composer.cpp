#include "core/client/timeline/scene_composer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/client/replication/from_wire.hpp"
#include "core/movement/replica.hpp"

namespace helipad::client {
namespace {

constexpr double smoothing_half_life = 0.06;  // seconds
constexpr double max_smoothed_distance = 4;   // metres

// For an entity that has been sampled from its states.
const protocol::EntityState& newest_state(const ReplicatedWorld& world, std::uint32_t id) {
    return world.history(id)->entries().back().state;
}

}  // namespace

void CorrectionSmoother::add_correction(const Pose& before, const Pose& after) {
    offset_ += before.position - after.position;
    rotation_offset_ = normalized(rotation_offset_ * before.rotation * inverse(after.rotation));
    if (length(offset_) > max_smoothed_distance) *this = {};
}

void CorrectionSmoother::decay(double seconds) {
    const double left = std::exp2(-seconds / smoothing_half_life);
    offset_ = offset_ * left;
    rotation_offset_ = slerp({}, rotation_offset_, left);
}

const CoreScene& SceneComposer::compose_scene(const ReplicatedWorld& world, const ViewIndex& view,
                                              const RenderFrame& frame) {
    const SampleTime& past = frame.interpolation_time;
    FrameContext context{world, view, frame, Sampler(world, past),
                         Sampler(world, {frame.predicted_tick, past.interval, sim::max_remote_extrapolation})};
    bool is_stale = std::exchange(view_revision_, view.revision()) != view.revision();
    if (is_stale) follow_view(view);

    bool must_choose = seconds_since_choice_ >= DeckFinder::interval_seconds;
    for (MovingEntity& moving : moving_) {
        moving.is_placed = false;
        if (!moving.entry->streamed && !moving.sampled) continue;
        sample_body(context, moving);
        must_choose = must_choose || moving.jumps;
    }
    if (must_choose && frame.predicted_tick != past.tick) {
        seconds_since_choice_ = 0;
        choose_decks(context, false);
        choose_decks(context, true);
    }

    for (MovingEntity& moving : moving_) {
        place(context, moving, 0);
        is_stale = is_stale || moving.drawn.has_value() != moving.scene_position.has_value();
        if (moving.drawn && !is_stale) static_cast<Placement&>(scene_.entities[*moving.scene_position]) = *moving.drawn;
    }
    if (is_stale) rebuild_scene(context);
    scene_.tick = frame.predicted_tick;
    scene_.view_tick = past.tick;
    return scene_;
}

void SceneComposer::smooth_correction(const PredictedBody& before, const PredictedBody& after) {
    if (before.id != after.id) {
        own_smoother_ = {};
    } else if (after.placement.carrier != 0 && after.placement.carrier == before.placement.carrier) {
        // A rider is drawn on its carrier, so a new guess at where that is does not move it.
        const Pose carrier = after.in_world * inverse(after.placement.pose);
        own_smoother_.add_correction(carrier * before.placement.pose, after.in_world);
    } else {
        own_smoother_.add_correction(before.in_world, after.in_world);
    }
}

void SceneComposer::advance(double seconds) {
    constexpr double load_fade_seconds = 0.4;
    own_smoother_.decay(seconds);
    load_.weight = std::clamp(load_.weight + (load_.hangs ? seconds : -seconds) / load_fade_seconds, 0.0, 1.0);
    seconds_since_choice_ += seconds;
    for (MovingEntity& moving : moving_) moving.anchors.advance(seconds);
}

void SceneComposer::follow_view(const ViewIndex& view) {
    std::swap(moving_, earlier_moving_);
    moving_.clear();
    moving_.reserve(view.moving().size());
    auto earlier = earlier_moving_.begin();
    for (const std::uint32_t position : view.moving()) {
        const ViewIndex::Entry& entry = view.all()[position];
        while (earlier != earlier_moving_.end() && earlier->id < entry.id) ++earlier;
        const bool is_known = earlier != earlier_moving_.end() && earlier->id == entry.id;
        moving_.emplace_back(is_known ? *earlier : MovingEntity{.id = entry.id}).entry = &entry;
    }
}

SceneComposer::MovingEntity* SceneComposer::find(std::uint32_t id) {
    const auto found = std::ranges::lower_bound(moving_, id, {}, &MovingEntity::id);
    return found != moving_.end() && found->id == id ? &*found : nullptr;
}

void SceneComposer::sample_body(FrameContext& context, MovingEntity& body) {
    const std::optional<PredictedBody>& own = context.frame.own;
    const bool was_own = std::exchange(body.is_own, own && own->id == body.id && body.entry->streamed);
    std::optional<Placement> sampled;
    if (body.is_own) {
        sampled = own->placement;
        sampled->pose = own->in_world;
        if (context.world.history(body.id) != nullptr)
            sampled->teleports = newest_state(context.world, body.id).status.teleports;
    } else if (body.entry->streamed) {
        sampled = context.past.at(body.id);
    }
    body.jumps = sampled && (!body.sampled || body.sampled->teleports != sampled->teleports || was_own != body.is_own);
    body.sampled = sampled;
    if (body.jumps || (!sampled && body.anchors.target() != 0)) body.anchors = {};
    if (!sampled || sampled->carrier == 0) return;
    // A carrier that moves by a rule is drawn at the same time as the player's own body.
    const ViewIndex::Entry* const own_carrier = body.is_own ? context.view.find(sampled->carrier) : nullptr;
    set_anchor(context, body, own_carrier != nullptr && !own_carrier->streamed ? 0 : sampled->carrier);
}

void SceneComposer::set_anchor(FrameContext& context, MovingEntity& body, std::uint32_t deck) {
    const std::optional<Placement> placement = deck != 0 ? context.sampler_for(body).frame_at(deck) : std::nullopt;
    body.anchors.set_target(deck, placement ? placement->teleports : 0);
}

// Chooses the anchors of the bodies that have no carrier: either the player's own, or all the others.
void SceneComposer::choose_decks(FrameContext& context, bool for_own) {
    const auto is_platform = [](const RemoteEntity* entity) {
        return entity != nullptr && entity->kind == sim::EntityKind::platform;
    };
    const auto is_deck = [&](const ViewIndex::Entry& root) {
        // A crate or a helicopter that happens to pass beneath the player must not move the camera.
        if (for_own) return root.streamed && is_platform(root.entity);
        MovingEntity& moving = *find(root.id);
        return !moving.sampled || moving.is_own || !moving.anchors.anchors().empty();
    };
    bool is_prepared = false;
    for (MovingEntity& body : moving_) {
        if (!body.sampled || body.sampled->carrier != 0 || body.is_own != for_own || is_platform(body.entry->entity))
            continue;
        // The newest state shows a little of what an interpolated body will do.
        const auto next = for_own ? protocol::EntityStatus{} : newest_state(context.world, body.id).status;
        if (next.seat == 0 && next.teleports == body.sampled->teleports &&
            is_platform(context.world.find(next.carrier))) {
            set_anchor(context, body, next.carrier);
            continue;
        }
        if (!std::exchange(is_prepared, true))
            deck_finder_.prepare(context.world, context.view, context.sampler_for(body), is_deck);
        const bool takes_off = static_cast<Stance>(next.stance) == Stance::airborne;
        set_anchor(context, body,
                   deck_finder_.deck_under({body.entry, *body.sampled, body.anchors.target(), takes_off}));
    }
}

std::optional<Placement> SceneComposer::place(FrameContext& context, std::uint32_t id, int depth) {
    if (id == 0 || depth > max_carrier_depth) return std::nullopt;
    MovingEntity* const moving = find(id);
    if (moving == nullptr) return context.present.frame_at(id);
    place(context, *moving, depth);
    return moving->drawn;
}

void SceneComposer::place(FrameContext& context, MovingEntity& moving, int depth) {
    if (std::exchange(moving.is_placed, true)) return;
    const RemoteEntity& entity = *moving.entry->entity;
    if (moving.entry->by_rule) {
        moving.drawn = place_by_rule(context, moving);
        return;
    }
    // If its anchors lead back to it, they find it here.
    moving.drawn = moving.sampled;
    if (!moving.sampled) {
        if (!entity.description->has_parent() || !entity.motion) return;
        if (const auto parent = place(context, entity.description->parent(), depth + 1))
            moving.drawn = compose(*parent, {.pose = entity.motion->start, .teleports = parent->teleports});
        return;
    }
    if (moving.jumps || moving.sampled->seat) moving.anchors.snap();
    if (moving.is_own) {
        moving.drawn = place_own(context, moving, depth);
    } else if (const auto seated = place_in_own_vehicle(context, moving, depth)) {
        moving.drawn = seated;
    } else {
        update_shifts(context, moving, depth);
        moving.drawn->pose = moving.anchors.apply(moving.sampled->pose);
        shift_load(context, moving, depth);
    }
}

void SceneComposer::shift_load(FrameContext& context, MovingEntity& body, int depth) {
    const std::optional<PredictedBody>& own = context.frame.own;
    const bool hangs = own && own->load == body.id;
    if (hangs && load_.id != body.id) load_ = {body.id};
    if (load_.id != body.id) return;
    load_.hangs = hangs;
    if (const auto vehicle = hangs ? place(context, own->id, depth + 1) : std::nullopt)
        load_.shift = vehicle->pose.position + own->load_offset - body.drawn->pose.position;
    body.drawn->pose.position += load_.shift * load_.weight;
}

Placement SceneComposer::place_by_rule(const FrameContext& context, MovingEntity& moving) const {
    const RemoteEntity& entity = *moving.entry->entity;
    const double tick = context.frame.predicted_tick;
    if (!moving.entry->touchable && entity.motion->follow) {
        if (const auto placement = moving.follower.at(entity, tick, context.world.tick_rate())) return *placement;
    }
    return placement_by_rule(entity, tick, context.world.tick_rate(), moving.drawn, tick - scene_.tick);
}

Placement SceneComposer::place_own(FrameContext& context, MovingEntity& body, int depth) {
    const PredictedBody& own = *context.frame.own;
    const auto carrier = place(context, own.placement.carrier, depth + 1);
    Placement placement = carrier ? compose(*carrier, own.placement) : *body.sampled;
    placement.teleports = body.sampled->teleports;
    update_shifts(context, body, depth);
    // The prediction says exactly where the body is on its carrier, whatever it has guessed of the carrier itself.
    for (AnchorBlend::Anchor& anchor : body.anchors.anchors()) {
        if (anchor.id != placement.carrier) continue;
        anchor.shift = placement.pose * inverse(own.in_world);
        placement.pose = own.in_world;
    }
    placement.pose = own_smoother_.apply(body.anchors.apply(placement.pose));
    return placement;
}

// A pilot is in the seat as soon as the helicopter is predicted, without waiting for the interpolation delay.
std::optional<Placement> SceneComposer::place_in_own_vehicle(FrameContext& context, const MovingEntity& body,
                                                             int depth) {
    if (!context.frame.own || body.entry->entity->kind != sim::EntityKind::character) return std::nullopt;
    const protocol::EntityState& newest = newest_state(context.world, body.id);
    if (newest.status.seat == 0 || newest.status.carrier != context.frame.own->id) return std::nullopt;
    const auto vehicle = place(context, newest.status.carrier, depth + 1);
    return vehicle ? std::optional(compose(*vehicle, placement_from(newest))) : std::nullopt;
}

// A deck that has gone keeps its last shift while it fades. So does one that has been teleported without the body.
void SceneComposer::update_shifts(FrameContext& context, MovingEntity& body, int depth) {
    for (AnchorBlend::Anchor& anchor : body.anchors.anchors()) {
        const auto sampled = context.sampler_for(body).frame_at(anchor.id);
        const auto drawn = place(context, anchor.id, depth + 1);
        if (!sampled || !drawn) continue;
        const bool stayed = sampled->teleports == anchor.teleports && drawn->teleports == anchor.teleports;
        if (stayed || anchor.id == body.sampled->carrier) anchor.shift = drawn->pose * inverse(sampled->pose);
    }
}

void SceneComposer::rebuild_scene(FrameContext& context) {
    // Most entities keep their place in the list, and so their description and shape.
    std::size_t count = 0;
    const auto add = [&](const RemoteEntity& entity, const Placement& placement) {
        if (count == scene_.entities.size()) scene_.entities.emplace_back();
        CoreSceneEntity& shown = scene_.entities[count++];
        if (shown.description != entity.description) {
            shown = make_scene_entity(entity, placement);
        } else {
            static_cast<Placement&>(shown) = placement;
        }
    };
    auto moving = moving_.begin();
    for (const ViewIndex::Entry& entry : context.view.all()) {
        if (entry.fixed) {
            if (const auto placement = context.present.at(entry.id)) add(*entry.entity, *placement);
            continue;
        }
        moving->scene_position = moving->drawn ? std::optional(count) : std::nullopt;
        if (moving->drawn) add(*entry.entity, *moving->drawn);
        ++moving;
    }
    scene_.entities.resize(count);
}

}  // namespace helipad::client
