#include "server/sim/checkpoint/last_positions.hpp"

#include <iterator>
#include <tuple>
#include <utility>

#include "core/movement/characters/character_movement.hpp"
#include "core/movement/characters/seats.hpp"
#include "server/sim/world/world_state.hpp"

namespace helipad::sim {
namespace {

LastPosition last_position_of(const World& world, const SimEntity& character) {
    LastPosition last{
        .name = character.def->name, .pose = character.pose, .controller = named_controller_state(character)};
    if (character.controller) last.height = character.controller->height;
    if (character.seat) {
        last.carrier = character.character_state->vehicle;
        last.seat = character.seat;
    } else if (const Entity* deck = world.find(character.carrier)) {
        last.carrier = deck->id;
        last.pose_on_carrier = inverse(deck->pose) * character.pose;
    }
    return last;
}

bool take_old_seat(WorldState& world, SimEntity& character, const LastPosition& last) {
    SimEntity* const vehicle = world.store.find(last.carrier);
    if (!last.seat || vehicle == nullptr || vehicle->root->move_type == MoveType::held) return false;
    if (*last.seat >= vehicle->occupants.size() || vehicle->occupants[*last.seat] != EntityId::none) return false;
    take_seat(world.store, character, *vehicle, *last.seat);
    world.report_seat(character, true);
    return true;
}

std::optional<Vec3> floor_below(WorldState& world, Vec3 feet) {
    const Vec3 middle = feet + up_axis * (world.store.character.height / 2);
    const std::vector<RayHit> hits = world.query.cast_ray(
        {middle, -up_axis, middle.y - world.def.kill_height, true, world.def.character.filter.mask});
    std::ignore = world.query.take_cost();  // or the next script to ask anything would be charged for it
    for (const RayHit& hit : hits) {
        const SimEntity* const entity = world.store.find(hit.entity);
        if (entity == nullptr || entity->solid()) return hit.point;
    }
    return std::nullopt;
}

// False if that would leave it falling for ever.
bool stand_safely(WorldState& world, SimEntity& character, const Pose& pose) {
    if (world.respawns.is_outside(pose.position)) return false;
    const double yaw = yaw_of(pose.rotation);
    place_character(world.store, character, pose.position, yaw);
    if (character.stance == Stance::grounded || world.def.gravity >= 0) return true;
    const std::optional<Vec3> floor = floor_below(world, character.pose.position);
    if (floor) place_character(world.store, character, *floor, yaw);
    return floor.has_value();
}

}  // namespace

LastPositions::LastPositions(std::span<const LastPosition> oldest_first) {
    for (const LastPosition& last : oldest_first) add(last);
}

void LastPositions::add(LastPosition last) {
    take(last.name);
    if (by_age_.size() == max_remembered_players) take(by_age_.front().name);
    by_age_.push_back(std::move(last));
    by_name_.emplace(by_age_.back().name, std::prev(by_age_.end()));
}

std::optional<LastPosition> LastPositions::take(std::string_view name) {
    const auto entry = by_name_.extract(name);
    if (entry.empty()) return std::nullopt;
    LastPosition last = std::move(*entry.mapped());
    by_age_.erase(entry.mapped());
    return last;
}

void LastPositions::remember(const World& world, EntityId character) {
    add(last_position_of(world, *world.state_->find_character(character)));
}

void LastPositions::restore_position(World& world, EntityId character) {
    WorldState& state = *world.state_;
    SimEntity& entity = *state.find_character(character);
    const std::optional<LastPosition> last = take(entity.def->name);
    if (!last) return;
    restore_controller_state(entity, last->controller);
    if (last->height) restore_height(state.store, entity, *last->height);
    const Entity* const carrier = world.find(last->carrier);
    if (take_old_seat(state, entity, *last)) return;
    const Pose spawn_point = entity.pose;
    if (!stand_safely(state, entity,
                      carrier != nullptr && !last->seat ? carrier->pose * last->pose_on_carrier : last->pose))
        place_character(state.store, entity, spawn_point.position, yaw_of(spawn_point.rotation));
}

std::vector<LastPosition> LastPositions::all(const World& world) const {
    std::vector<LastPosition> everyone(by_age_.begin(), by_age_.end());
    for (const SimEntity* character : world.state_->store.all(MoveType::character))
        if (!character->def->bot) everyone.push_back(last_position_of(world, *character));
    return everyone;
}

}  // namespace helipad::sim
