#include "server/room/game/nearest.hpp"

#include <optional>
#include <vector>

#include "server/sim/world/world_api.hpp"

namespace helipad::room {
namespace {

// Nearest first. It includes some that are out of reach, which the world checks. Nothing if no nearby entity is hidden.
std::optional<std::vector<sim::EntityId>> visible_nearby_if_any_hidden(sim::World& world,
                                                                       const script::Visibility& visibility,
                                                                       sim::EntityId character) {
    const sim::Entity* const player = world.find(character);
    if (player == nullptr || visibility.restricted().empty()) return std::nullopt;
    const sim::CharacterDef& rules = world.def().character;
    std::vector near = sim::WorldApi(world).entities_near(player->pose.position, rules.ride_reach + rules.height);
    const auto is_hidden = [&](sim::EntityId id) { return visibility.hides(world, id, character); };
    return std::erase_if(near, is_hidden) > 0 ? std::optional(std::move(near)) : std::nullopt;
}

}  // namespace

sim::SeatChoice find_nearest_seat(sim::World& world, const script::Visibility& visibility, sim::EntityId character) {
    using enum sim::RideResult;
    const auto seen = visible_nearby_if_any_hidden(world, visibility, character);
    if (!seen || world.find(character)->seat) return world.find_seat(character, std::nullopt);
    sim::RideResult result = out_of_reach;
    for (const sim::EntityId id : *seen) {
        const sim::SeatChoice tried = world.find_seat(character, id);
        if (tried.result == boarded) return tried;
        if (tried.result == no_free_seat) result = no_free_seat;
    }
    return {result};
}

sim::GrabResult grab_nearest(sim::World& world, const script::Visibility& visibility, sim::EntityId character) {
    using enum sim::GrabResult;
    const auto seen = visible_nearby_if_any_hidden(world, visibility, character);
    if (!seen || sim::WorldApi(world).held_item_of(character).first != sim::EntityId::none)
        return world.grab(character, std::nullopt);
    for (const sim::EntityId id : *seen) {
        const sim::EntityId parent = world.find(id)->parent;
        if (world.grab(character, parent != sim::EntityId::none ? parent : id) == grabbed) return grabbed;
    }
    return out_of_reach;
}

}  // namespace helipad::room
