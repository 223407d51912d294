#include "server/sim/checkpoint/guestbook.hpp"

#include <iterator>
#include <tuple>
#include <utility>

#include "server/sim/characters.hpp"
#include "server/sim/seats.hpp"
#include "server/sim/world_state.hpp"

namespace helipad::sim {
namespace {

LastSeen sighting_of(const World& world, const Node& character) {
    LastSeen seen{character.def->name, character.pose};
    if (character.seat) {
        seen.ride = character.walker->vehicle;
        seen.seat = character.seat;
    } else if (const Entity* deck = world.find(character.carrier)) {
        seen.ride = deck->id;
        seen.aboard = inverse(deck->pose) * character.pose;
    }
    return seen;
}

bool take_old_seat(WorldState& world, Node& character, const LastSeen& seen) {
    Node* const vehicle = world.scene.find(seen.ride);
    if (!seen.seat || vehicle == nullptr || vehicle->whole->role == Role::held) return false;
    if (*seen.seat >= vehicle->sitters.size() || vehicle->sitters[*seen.seat] != EntityId::none) return false;
    take_seat(world.scene, character, *vehicle, *seen.seat);
    world.report_seat(character, true);
    return true;
}

std::optional<Vec3> floor_below(WorldState& world, Vec3 feet) {
    const Vec3 middle = feet + up_axis * (world.scene.character.height / 2);
    const std::vector<RayHit> hits = world.probe.cast_ray(middle, -up_axis, middle.y - world.def.kill_height, true);
    std::ignore = world.probe.take_effort();  // or the next script to ask anything would be charged for it
    for (const RayHit& hit : hits) {
        const Node* const node = world.scene.find(hit.entity);
        if (node == nullptr || node->solid()) return hit.point;
    }
    return std::nullopt;
}

// False if that would leave it falling for ever.
bool stand_safely(WorldState& world, Node& character, const Pose& pose) {
    if (world.homes.is_outside(pose.position)) return false;
    const double yaw = yaw_of(pose.rotation);
    stand_at(world.scene, character, pose.position, yaw);
    if (character.stance == Stance::grounded || world.def.gravity >= 0) return true;
    const std::optional<Vec3> floor = floor_below(world, character.pose.position);
    if (floor) stand_at(world.scene, character, *floor, yaw);
    return floor.has_value();
}

}  // namespace

Guestbook::Guestbook(std::span<const LastSeen> oldest_first) {
    for (const LastSeen& seen : oldest_first) add(seen);
}

void Guestbook::add(LastSeen seen) {
    take(seen.name);
    if (by_age_.size() == max_remembered_players) take(by_age_.front().name);
    by_age_.push_back(std::move(seen));
    by_name_.emplace(by_age_.back().name, std::prev(by_age_.end()));
}

std::optional<LastSeen> Guestbook::take(std::string_view name) {
    const auto entry = by_name_.extract(name);
    if (entry.empty()) return std::nullopt;
    LastSeen seen = std::move(*entry.mapped());
    by_age_.erase(entry.mapped());
    return seen;
}

void Guestbook::note(const World& world, EntityId character) {
    add(sighting_of(world, *world.state_->find_character(character)));
}

void Guestbook::bring_back(World& world, EntityId character) {
    WorldState& state = *world.state_;
    Node& node = *state.find_character(character);
    const std::optional<LastSeen> seen = take(node.def->name);
    if (!seen) return;
    const Entity* const ride = world.find(seen->ride);
    if (take_old_seat(state, node, *seen)) return;
    const Pose spawn_point = node.pose;
    if (!stand_safely(state, node, ride != nullptr && !seen->seat ? ride->pose * seen->aboard : seen->pose))
        stand_at(state.scene, node, spawn_point.position, yaw_of(spawn_point.rotation));
}

std::vector<LastSeen> Guestbook::all(const World& world) const {
    std::vector<LastSeen> everyone(by_age_.begin(), by_age_.end());
    for (const Node* character : world.state_->scene.all(Role::walker))
        everyone.push_back(sighting_of(world, *character));
    return everyone;
}

}  // namespace helipad::sim
