#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "server/geometry/spatial_index.hpp"
#include "server/room/occupancy.hpp"
#include "server/room/player.hpp"
#include "server/room/room_options.hpp"

namespace helipad::room {

// The players of a room: who gets in, and who hears of what.
class Roster {
public:
    Roster(Commons& commons, const RoomOptions& options);

    // The new or resumed player, or why not. `join` has passed validation.
    std::variant<Player*, v1::Goodbye> admit(const v1::Join& join, Time now);
    // Seconds until a dropped player gives up the name or the place that a refused join wanted; 0 if none holds it.
    [[nodiscard]] double held_for(const v1::Join& join, v1::Goodbye::Reason reason, Time now) const;
    // A new player with the character of this one, which goes, and whose resume token with it.
    Player& take_over(Player& older, Time now);
    void vouch_for(Player& player, const std::string& account);
    void remove(Player& player, std::string_view why);
    void log(const Player& player, std::string_view what) const;

    // Applies each player's messages that have come due.
    void apply_due(Time now);
    // Takes the world's events, and tells each to those near it; then what scripts have for single players.
    void tell_events(Time now);

    // Call when another world has taken over.
    void change_world(Time now);

    // Null if there is none.
    Player* find_named(std::string_view name);
    Player* find_account(const std::string& account);
    [[nodiscard]] bool would_spectate(const v1::Join& join) const {
        return join.spectate() || options_.spectators_only;
    }
    [[nodiscard]] Occupancy occupancy() const;

    // In order of joining, spectators included.
    [[nodiscard]] std::span<const std::unique_ptr<Player>> players() const { return players_; }

private:
    std::variant<Player*, v1::Goodbye> resume(const v1::Join& join);
    std::variant<Player*, v1::Goodbye> admit_spectator(Time now);
    Player* enrol(sim::EntityId character, Time now);
    void strike_off(Player& player);
    std::string unused_name();
    void index_listeners();
    void tell(const sim::Event& event, Time now);

    Commons& commons_;
    const RoomOptions& options_;
    std::vector<std::unique_ptr<Player>> players_;
    std::unordered_map<std::string, Player*> by_token_;
    std::unordered_map<sim::EntityId, Player*> by_character_;
    std::unordered_map<std::string, Player*> by_account_;
    std::uint64_t unnamed_ = 0;
    std::vector<Player*> due_;  // within apply_due()

    SpatialIndex listener_index_;
    std::vector<Bounds> listener_places_;  // of `players_`
};

}  // namespace helipad::room
