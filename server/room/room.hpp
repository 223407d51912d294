#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/time.hpp"
#include "server/room/game/game.hpp"
#include "server/room/replication/connection.hpp"
#include "server/room/replication/link.hpp"
#include "server/room/replication/room_counters.hpp"
#include "server/room/session/identity.hpp"
#include "server/room/session/occupancy.hpp"
#include "server/room/session/room_options.hpp"
#include "server/room/session/session_types.hpp"

namespace helipad::room {

class PendingConnection;
struct Departure;

struct PlayerInfo {
    std::string name;          // empty for a spectator
    std::string display_name;  // empty unless the player has changed it
    sim::EntityId character;
    bool connected;
    std::optional<LinkQuality> quality;
};

// A world and its players. It has no socket and no clock, and only one thread uses it at a time.
class Room {
public:
    Room(std::unique_ptr<Game> game, RoomOptions options);
    Room(sim::WorldDef def, const RoomOptions& options);
    Room(const Room&) = delete;
    Room& operator=(const Room&) = delete;
    ~Room();

    // The link must live until disconnect(), or until the room closes it. An id that has ended is ignored.
    ConnectionId connect(Link& link, Encoding encoding, Time now);
    // In place of connect(), for a connection whose join has arrived already. If it is refused, it gets a goodbye and
    // its link is closed.
    JoinResult enter(PendingConnection&& pending, const Identity& identity, Time now);
    void receive(ConnectionId connection, std::string_view frame, Time now);
    // Traffic that holds no message, such as a WebSocket pong.
    void keep_alive(ConnectionId connection, Time now);
    // Answers with a refusal for a frame that the network could not hand over, such as text on a binary connection.
    void refuse_frame(ConnectionId connection, std::string_view detail, Time now);
    void disconnect(ConnectionId connection, DisconnectReason reason);

    // An operator command. False if no player has that name.
    bool remove_player(std::string_view name, Time now);
    // Removes the player with this account, who has entered another room.
    void release_account(const std::string& account, Time now);

    // Takes out the players of a move that a script has asked for, with their connections, for another room to enter().
    // One who has dropped stays, and the scripts hear of it.
    std::vector<Departure> release(const script::PlayerMove& move, Time now);
    // Tells the scripts that these players stay.
    void fail_move(const std::vector<sim::EntityId>& players, const std::string& reason);

    // An operator command; see sim::World::place.
    void place(sim::EntityId entity, Vec3 position, std::optional<Quat> rotation);

    // See Game::reload. The players stay connected. `fixed_scenery` is as in RoomOptions.
    void reload(sim::WorldDef def, const GameCheckpoint& checkpoint, Time now,
                std::shared_ptr<const FixedScenery> fixed_scenery = nullptr);
    // For RoomInfo. It holds until the next call.
    void set_reload_error(std::string error);

    // Applies what is due, steps the world once, and sends what is due.
    void tick(Time now);
    // The share of its thread's time that is attributed to this room. It is above 1 when the thread cannot keep up.
    void set_load(double busy_share);
    // Both send a goodbye to every client and close its link: shut_down() when the server stops, close() when only this
    // room does.
    void shut_down(Time now);
    void close(Time now, std::string why);

    // For operator commands. Joins, leaves and reloads must go through the Room instead.
    [[nodiscard]] Game& game();
    [[nodiscard]] const sim::World& world() const;
    // All of the scripts' public state, as a JSON object; empty if there is none.
    [[nodiscard]] std::string public_state() const;
    // In order of joining.
    [[nodiscard]] std::vector<PlayerInfo> players() const;
    [[nodiscard]] Occupancy occupancy() const;
    [[nodiscard]] std::size_t connections() const;
    [[nodiscard]] const RoomCounters& counters() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace helipad::room
