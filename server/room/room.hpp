#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "protocol/time.hpp"
#include "server/room/counters.hpp"
#include "server/room/game/game.hpp"
#include "server/room/link.hpp"
#include "server/room/occupancy.hpp"
#include "server/room/pass.hpp"
#include "server/room/replication/connection.hpp"

namespace helipad::room {

class Visitor;

enum class ConnectionId : std::uint64_t {};
// Or why the join was refused.
using Admission = std::variant<ConnectionId, v1::Goodbye::Reason>;

enum class Departure : std::uint8_t {
    left,     // on purpose: the character goes at once
    dropped,  // the character waits for its player to resume
};

// How many may watch a replay.
inline constexpr int replay_audience = 256;

struct RoomOptions {
    // Makes a resume token, which a live server must draw from a secure source.
    std::function<std::string()> make_token;
    // Hears of joins and leaves. Players' text in the line is already escaped.
    std::function<void(std::string_view line)> log;
    // Hears what scripts log and throw, escaped likewise.
    script::Log script_log;
    // Off for a run that reads the world itself.
    bool snapshots = true;
    Tick first_tick = 0;
    // For Welcome.room.
    std::string name;
    // For a replay: every join watches, whatever max_spectators says, and the game's characters have no players.
    bool spectators_only = false;
    // Hears when a player whom a Pass vouches for has entered or left.
    std::function<void(const std::string& account, bool present)> on_account;
    // For the names of players who give none. Without it they are numbered from 1, which suits only a room that is
    // never saved.
    std::function<std::uint64_t()> random;
    // For the room's game.
    script::CheckMemory check_memory;
};

struct PlayerInfo {
    std::string name;  // empty for a spectator
    sim::EntityId character;
    bool connected;
    std::optional<LinkQuality> quality;
};

// A world and its players. It has no socket and no clock, and stays on one thread.
class Room {
public:
    Room(std::unique_ptr<Game> game, RoomOptions options);
    Room(sim::WorldDef def, const RoomOptions& options);
    Room(const Room&) = delete;
    Room& operator=(const Room&) = delete;
    ~Room();

    // The link must live until disconnect(), or until the room closes it. An id that has ended is ignored.
    ConnectionId connect(Link& link, Encoding encoding, Time now);
    // In place of connect(), for a visitor whose join has come already. A refused one is told, and its link closed.
    Admission enter(Visitor&& visitor, const Pass& pass, Time now);
    void receive(ConnectionId connection, std::string_view frame, Time now);
    // Traffic that holds no message, such as a WebSocket pong.
    void keep_alive(ConnectionId connection, Time now);
    // Answers with a refusal for a frame that the network could not hand over, such as text on a binary connection.
    void refuse_frame(ConnectionId connection, std::string_view detail, Time now);
    void disconnect(ConnectionId connection, Departure departure);

    // The operator's order. False if no player has that name.
    bool remove_player(std::string_view name, Time now);
    // Removes the player whom a Pass vouched for under this name, who has entered another room.
    void release_account(const std::string& account, Time now);

    // The operator's order; see sim::World::place.
    void place(sim::EntityId entity, Vec3 position, std::optional<Quat> rotation);

    // See Game::reload. The players stay connected.
    void reload(sim::WorldDef def, const Checkpoint& checkpoint, Time now);

    // Applies what is due, steps the world once, and sends what is due.
    void tick(Time now);
    // The share of its thread's time that the room has to answer for: above 1 when the thread cannot keep up.
    void set_load(double busy_share);
    // Each tells every client that the server stops, or that only this room does, and closes every link.
    void shut_down(Time now);
    void close(Time now, std::string why);

    // For the operator. Players come and go, and worlds are replaced, through the room alone.
    [[nodiscard]] Game& game();
    [[nodiscard]] const sim::World& world() const;
    // All of the scripts' public state, as a JSON object; empty if there is none.
    [[nodiscard]] std::string public_state() const;
    // In order of joining.
    [[nodiscard]] std::vector<PlayerInfo> players() const;
    [[nodiscard]] Occupancy occupancy() const;
    [[nodiscard]] std::size_t connections() const;
    [[nodiscard]] const Counters& counters() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace helipad::room
