#include "client_sample/library/painter.hpp"

#include <cmath>

namespace helipad::client {
namespace {

constexpr double smoothing_half_life = 0.06;  // seconds
constexpr double longest_smoothed_jump = 4;   // metres
constexpr double longest_hop_seconds = 1.5;

}  // namespace

void Smoothing::absorb(const Pose& before, const Pose& after) {
    offset_ += before.position - after.position;
    turn_ = normalized(turn_ * before.rotation * inverse(after.rotation));
    if (length(offset_) > longest_smoothed_jump) *this = {};
}

void Smoothing::fade(double seconds) {
    const double left = std::exp2(-seconds / smoothing_half_life);
    offset_ = offset_ * left;
    turn_ = slerp({}, turn_, left);
}

Scene Painter::paint(const Mirror& mirror, const Frame& frame) {
    drawn_.clear();
    Scene scene{.tick = frame.ahead};
    for (const auto& [id, known] : mirror.in_view()) {
        if (const auto placement = draw(mirror, frame, id, 0))
            scene.entities.push_back(scene_entity(known, *placement));
    }
    std::erase_if(riders_, [&](const auto& entry) { return mirror.find(entry.first) == nullptr; });
    return scene;
}

void Painter::correct(const PredictedBody& before, const PredictedBody& after) {
    if (before.id == after.id) {
        own_smoothing_.absorb(before.in_world, after.in_world);
    } else {
        own_smoothing_ = {};
    }
}

void Painter::advance(double seconds) {
    own_smoothing_.fade(seconds);
    for (auto& [id, rider] : riders_) {
        rider.seconds_aloft += seconds;
        rider.smoothing.fade(seconds);
    }
}

std::optional<Placement> Painter::draw(const Mirror& mirror, const Frame& frame, std::uint32_t id, int depth) {
    const Known* known = mirror.find(id);
    if (known == nullptr || depth > tallest_stack) return std::nullopt;
    if (const auto done = drawn_.find(id); done != drawn_.end()) return done->second;

    std::optional<Placement> placement;
    if (frame.own && frame.own->id == id) {
        placement = draw_own(mirror, frame, *frame.own, depth);
    } else if (known->description->has_parent() && known->motion) {
        if (const auto parent = draw(mirror, frame, known->description->parent(), depth + 1)) {
            placement = compose(*parent, {.pose = known->motion->start, .teleports = parent->teleports});
        }
    } else if (known->description->streamed()) {
        placement = draw_streamed(mirror, frame, id, depth);
    } else {
        placement = placement_at(mirror, id, {.tick = frame.ahead});
    }
    return drawn_[id] = placement;
}

std::optional<Placement> Painter::draw_own(const Mirror& mirror, const Frame& frame, const PredictedBody& own,
                                           int depth) {
    Placement placement = own.placement;
    if (const auto carrier = draw(mirror, frame, placement.carrier, depth + 1)) {
        placement = compose(*carrier, placement);
    } else {
        placement.pose = own.in_world;
    }
    placement.pose = own_smoothing_.apply(placement.pose);
    if (const auto reported = placement_at(mirror, own.id, {.tick = frame.ahead}))
        placement.teleports = reported->teleports;
    return placement;
}

std::optional<Placement> Painter::draw_streamed(const Mirror& mirror, const Frame& frame, std::uint32_t id, int depth) {
    // A pilot is in the seat as soon as the helicopter is predicted, and not only once the past has caught up.
    std::optional<Placement> placement = placement_at(mirror, id, {.tick = frame.ahead});
    const bool flies_with_us = placement && placement->seat && frame.own && placement->carrier == frame.own->id;
    const Moment moment = flies_with_us ? Moment{.tick = frame.ahead} : frame.behind;
    if (!flies_with_us) placement = placement_at(mirror, id, moment);
    if (!placement) return std::nullopt;

    const auto moved_with = [&](std::uint32_t anchor) {
        const auto past = placement_at(mirror, anchor, moment);
        const auto present = draw(mirror, frame, anchor, depth + 1);
        return past && present ? present->pose * (inverse(past->pose) * placement->pose) : placement->pose;
    };
    Rider& rider = riders_.try_emplace(id, Rider{.anchor = placement->carrier}).first->second;
    if (placement->carrier != 0) rider.seconds_aloft = 0;
    // A jump keeps its deck, or the jumper would be drawn slipping back along it.
    const bool hopping = placement->stance == Stance::airborne && rider.seconds_aloft < longest_hop_seconds;
    const std::uint32_t anchor = placement->carrier == 0 && hopping ? rider.anchor : placement->carrier;
    const Pose pose = moved_with(anchor);
    if (anchor != rider.anchor) rider.smoothing.absorb(moved_with(rider.anchor), pose);
    if (placement->seat) rider.smoothing = {};
    rider.anchor = anchor;
    placement->pose = rider.smoothing.apply(pose);
    return placement;
}

}  // namespace helipad::client
