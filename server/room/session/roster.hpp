#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "core/math/spatial_index.hpp"
#include "server/room/session/occupancy.hpp"
#include "server/room/session/player.hpp"
#include "server/room/session/room_options.hpp"

namespace helipad::room {

// The players of a room. It admits and removes them, and sends them events.
class Roster {
public:
    Roster(RoomContext& context, const RoomOptions& options);

    // The new or resumed player, or why not. `join` has passed validation.
    std::variant<Player*, v1::Goodbye> admit(const v1::Join& join, const std::string& claims, Time now);
    // Seconds until a dropped player releases the name or the slot that a refused join wanted; 0 if none holds it.
    [[nodiscard]] double seconds_reserved(const v1::Join& join, v1::Goodbye::Reason reason, Time now) const;
    // Replaces `older` with a new player who has the same character. The old resume token stops working.
    Player& take_over(Player& older, Time now);
    void assign_account(Player& player, const std::string& account);
    void remove(Player& player, std::string_view why);
    void log(const Player& player, std::string_view what) const;

    // Applies each player's messages that have come due.
    void apply_due_inputs(Time now);
    // Sends each of the world's events to the players near it, and then the scripts' messages for single players.
    void send_events(Time now);

    // Call after a reload.
    void change_world(Time now);

    // Null if there is none.
    Player* find(sim::EntityId character);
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
    Player* add_player(sim::EntityId character, Time now);
    void erase_player(Player& player);
    std::string unused_name();
    void index_listeners();
    void send_event(const sim::WorldEvent& event, Time now);

    RoomContext& context_;
    const RoomOptions& options_;
    std::vector<std::unique_ptr<Player>> players_;
    std::unordered_map<std::string, Player*> by_token_;
    std::unordered_map<sim::EntityId, Player*> by_character_;
    std::unordered_map<std::string, Player*> by_account_;
    std::uint64_t unnamed_count_ = 0;
    std::vector<Player*> due_;  // within apply_due_inputs()

    SpatialIndex listener_index_;
    std::vector<Bounds> listener_bounds_;  // of `players_`
};

}  // namespace helipad::room
