#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/time.hpp"
#include "server/room/counters.hpp"
#include "server/room/game/game.hpp"
#include "server/room/link.hpp"

namespace helipad::room {

enum class ConnectionId : std::uint64_t {};

enum class Departure : std::uint8_t {
    left,     // on purpose: the character goes at once
    dropped,  // the character waits for its player to resume
};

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
    void receive(ConnectionId connection, std::string_view frame, Time now);
    // Traffic that holds no message, such as a WebSocket pong.
    void keep_alive(ConnectionId connection, Time now);
    // Answers with a refusal for a frame that the network could not hand over, such as text on a binary connection.
    void refuse_frame(ConnectionId connection, std::string_view detail, Time now);
    void disconnect(ConnectionId connection, Departure departure);

    // The operator's order; see sim::World::place.
    void place(sim::EntityId entity, Vec3 position, std::optional<Quat> rotation);

    // Replaces the world, keeping the players. If it throws, the old world goes on.
    void reload(sim::WorldDef def, Time now);

    // Applies what is due, steps the world once, and sends what is due.
    void tick(Time now);
    // Tells every client, and closes every link.
    void shut_down(Time now);

    // For the operator. Players come and go, and worlds are replaced, through the room alone.
    [[nodiscard]] Game& game();
    [[nodiscard]] const sim::World& world() const;
    // All of the scripts' public state, as a JSON object; empty if there is none.
    [[nodiscard]] std::string public_state() const;
    [[nodiscard]] std::size_t connections() const;
    [[nodiscard]] const Counters& counters() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace helipad::room
