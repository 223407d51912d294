#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/sim/world/world.hpp"

namespace helipad::sim {

inline constexpr std::size_t max_remembered_players = 10'000;

struct LastPosition {
    std::string name;
    Pose pose;
    EntityId carrier = EntityId::none;  // a moving deck, or what the seat belongs to
    Pose pose_on_carrier;               // relative to the deck
    std::optional<std::uint32_t> seat;
    NamedControllerState controller;
    std::optional<double> height;  // of a character that has a controller
};

// Where players left off, by name. Those longest gone are forgotten first.
class LastPositions {
public:
    explicit LastPositions(std::span<const LastPosition> oldest_first = {});
    LastPositions(const LastPositions&) = delete;
    LastPositions& operator=(const LastPositions&) = delete;
    ~LastPositions() = default;

    // Call before the character is removed.
    void remember(const World& world, EntityId character);
    // Call when it has just been added. It stays at its spawn point unless there is a seat or a floor to go back to.
    void restore_position(World& world, EntityId character);

    // Oldest first, and then those who are in the world now.
    [[nodiscard]] std::vector<LastPosition> all(const World& world) const;

private:
    void add(LastPosition last);
    std::optional<LastPosition> take(std::string_view name);

    std::list<LastPosition> by_age_;
    std::map<std::string_view, std::list<LastPosition>::iterator> by_name_;
};

}  // namespace helipad::sim
