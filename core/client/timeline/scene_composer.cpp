#include "core/client/timeline/scene_composer.hpp"

#include <cmath>

namespace helipad::client {
namespace {

constexpr double smoothing_half_life = 0.06;  // seconds
constexpr double max_smoothed_distance = 4;   // metres
constexpr double max_jump_seconds = 1.5;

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

CoreScene SceneComposer::compose_scene(const ReplicatedWorld& world, const RenderFrame& frame) {
    placed_.clear();
    CoreScene scene{.tick = frame.predicted_tick, .view_tick = frame.interpolation_time.tick};
    for (const auto& [id, entity] : world.in_view()) {
        if (const auto placement = place(world, frame, id, 0))
            scene.entities.push_back(make_scene_entity(entity, *placement));
    }
    std::erase_if(riders_, [&](const auto& entry) { return world.find(entry.first) == nullptr; });
    return scene;
}

void SceneComposer::smooth_correction(const PredictedBody& before, const PredictedBody& after) {
    if (before.id == after.id) {
        own_smoother_.add_correction(before.in_world, after.in_world);
    } else {
        own_smoother_ = {};
    }
}

void SceneComposer::advance(double seconds) {
    own_smoother_.decay(seconds);
    for (auto& [id, rider] : riders_) {
        rider.seconds_airborne += seconds;
        rider.smoother.decay(seconds);
    }
}

std::optional<Placement> SceneComposer::place(const ReplicatedWorld& world, const RenderFrame& frame, std::uint32_t id,
                                              int depth) {
    const RemoteEntity* entity = world.find(id);
    if (entity == nullptr || depth > max_carrier_depth) return std::nullopt;
    if (const auto done = placed_.find(id); done != placed_.end()) return done->second;

    std::optional<Placement> placement;
    if (frame.own && frame.own->id == id) {
        placement = place_own(world, frame, *frame.own, depth);
    } else if (entity->description->has_parent() && entity->motion) {
        if (const auto parent = place(world, frame, entity->description->parent(), depth + 1)) {
            placement = compose(*parent, {.pose = entity->motion->start, .teleports = parent->teleports});
        }
    } else if (entity->description->streamed()) {
        placement = place_streamed(world, frame, id, depth);
    } else {
        placement = placement_at(world, id, {.tick = frame.predicted_tick});
    }
    return placed_[id] = placement;
}

std::optional<Placement> SceneComposer::place_own(const ReplicatedWorld& world, const RenderFrame& frame,
                                                  const PredictedBody& own, int depth) {
    Placement placement = own.placement;
    if (const auto carrier = place(world, frame, placement.carrier, depth + 1)) {
        placement = compose(*carrier, placement);
    } else {
        placement.pose = own.in_world;
    }
    placement.pose = own_smoother_.apply(placement.pose);
    if (const auto reported = placement_at(world, own.id, {.tick = frame.predicted_tick}))
        placement.teleports = reported->teleports;
    return placement;
}

std::optional<Placement> SceneComposer::place_streamed(const ReplicatedWorld& world, const RenderFrame& frame,
                                                       std::uint32_t id, int depth) {
    // A pilot is in the seat as soon as the helicopter is predicted, without waiting for the interpolation delay.
    std::optional<Placement> placement = placement_at(world, id, {.tick = frame.predicted_tick});
    const bool in_own_vehicle = placement && placement->seat && frame.own && placement->carrier == frame.own->id;
    const SampleTime time = in_own_vehicle ? SampleTime{.tick = frame.predicted_tick} : frame.interpolation_time;
    if (!in_own_vehicle) placement = placement_at(world, id, time);
    if (!placement) return std::nullopt;

    const auto moved_with = [&](std::uint32_t anchor) {
        const auto past = placement_at(world, anchor, time);
        const auto present = place(world, frame, anchor, depth + 1);
        return past && present ? present->pose * (inverse(past->pose) * placement->pose) : placement->pose;
    };
    RiderAnchor& rider = riders_.try_emplace(id, RiderAnchor{.anchor = placement->carrier}).first->second;
    if (placement->carrier != 0) rider.seconds_airborne = 0;
    // A jump keeps its deck, or the jumper would be drawn slipping back along it.
    const bool jumping = placement->stance == Stance::airborne && rider.seconds_airborne < max_jump_seconds;
    const std::uint32_t anchor = placement->carrier == 0 && jumping ? rider.anchor : placement->carrier;
    const Pose pose = moved_with(anchor);
    if (anchor != rider.anchor) rider.smoother.add_correction(moved_with(rider.anchor), pose);
    if (placement->seat) rider.smoother = {};
    rider.anchor = anchor;
    placement->pose = rider.smoother.apply(pose);
    return placement;
}

}  // namespace helipad::client
