#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include "core/base/time.hpp"
#include "protocol/helipad.pb.h"
#include "server/room/join/room_spec.hpp"
#include "server/room/session/identity.hpp"
#include "server/room/session/occupancy.hpp"

namespace helipad::room {

// Never reused. The first is 0.
enum class RoomId : std::uint64_t {};

// Makes a resume token that identifies its room. A client must not be able to guess `secret`.
std::string resume_token(RoomId room, std::string secret);

// A slot that is reserved for a join on its way to its room.
struct Reservation {
    enum class Kind : std::uint8_t { player, spectator, existing };  // existing: it has a slot there already
    RoomId room{};
    Kind kind{};
};

struct LobbyOptions {
    std::vector<WorldInfo> worlds;  // the first is the default
    std::size_t max_rooms = 1;
    Duration room_expiry = std::chrono::seconds(60);
    // How many joins may be on their way to one room.
    std::size_t max_reservations = 1024;
    // For codes, so a live server must draw from a secure source.
    std::function<std::uint64_t()> random;
    // How many of the open rooms one player or address may have made. Without it, as many as are still free, which
    // leaves half to the others.
    std::optional<std::size_t> rooms_per_player;
};

// Which rooms there are, and which one a join goes to. The rooms themselves live elsewhere and report to it.
class Lobby {
public:
    // Opens and closes rooms for the lobby. Its methods must not call the lobby.
    class RoomManager {
    public:
        virtual ~RoomManager() = default;
        virtual void open(RoomId room, const RoomSpec& spec) = 0;
        // Call Lobby::on_closed() when it is done.
        virtual void close(RoomId room) = 0;
        // The account has entered another room.
        virtual void release_account(RoomId room, const std::string& account) = 0;
    };

    Lobby(LobbyOptions options, RoomManager& manager) : options_(std::move(options)), manager_(manager) {}

    // Chooses a room, and opens one if needed. The room itself admits or refuses the join, so a full one may be chosen.
    std::variant<Reservation, v1::Goodbye> assign_room(const v1::Join& join, const Identity& identity, Time now);
    // Reserves a slot for each of the players that a script moves out of `from`, or says why it cannot. The target is
    // the room of that name if there is one, and otherwise a new, unlisted room of that world.
    std::variant<RoomId, std::string> reserve_for_move(RoomId from, const RoomSpec& target, int players, Time now);
    // For slots that nobody will come for. A room that has gone is ignored.
    void cancel_reservations(RoomId room, int players);
    // The room has admitted or refused the join.
    void release_reservation(Reservation reservation, const Occupancy& occupancy, Time now);
    void report_occupancy(RoomId room, const Occupancy& occupancy, Time now);
    // A room does not expire while it holds something that has not been saved.
    void report_saved(RoomId room, bool saved);
    // A player who has an access token has entered the room, or left it.
    void report_account(RoomId room, const std::string& account, bool present);

    struct OpenResult {
        RoomOutcome outcome;
        std::string detail;  // the room's name, or why there is none
        RoomId room{};
    };
    // An empty name gets a fresh code.
    OpenResult open(RoomSpec spec, Time now);
    // For the rooms that a server starts with. Neither max_rooms nor the rules for names apply to them.
    OpenResult open_at_start(RoomSpec spec, Time now);
    // The name stays taken until on_closed(). A room that is closing or gone is ignored.
    void close(RoomId room);
    // Closes a room that has failed. Overflow rooms skip its name from now on, or one bad save would block them for
    // good.
    void fail(RoomId room);
    void close_all();
    void on_closed(RoomId room);
    // Closes the rooms that have been empty for long enough.
    void expire(Time now);
    // From now on only resumes get in, and no room opens.
    void drain() { draining_ = true; }

    // In any letter case. Nothing for a room that is closing.
    [[nodiscard]] std::optional<RoomId> find(std::string_view name) const;

private:
    struct Entry {
        RoomSpec spec;
        Occupancy occupancy;
        Time empty_since;
        std::array<int, 3> reserved{};  // by Reservation::Kind
        bool closing = false;
        bool saved = true;
        std::string creator;  // empty unless a join made it

        [[nodiscard]] int reserved_total() const { return reserved[0] + reserved[1] + reserved[2]; }
        [[nodiscard]] int free_slots(bool spectator) const;
    };
    using RoomChoice = std::variant<RoomId, v1::Goodbye>;

    RoomChoice choose_room(const v1::Join& join, const Identity& identity, Time now);
    [[nodiscard]] RoomChoice room_of_resume_token(std::string_view token, const Identity& identity) const;
    RoomChoice create_room(const std::string& world, const Identity& identity, Time now);
    RoomChoice choose_listed_room(bool spectator, const Identity& identity, Time now);
    [[nodiscard]] std::optional<RoomId> room_of_account(const Identity& identity) const;
    [[nodiscard]] const WorldInfo* find_world(std::string_view name) const;
    [[nodiscard]] std::string unused_code() const;
    [[nodiscard]] std::string overflow_name(std::string_view world) const;

    LobbyOptions options_;
    RoomManager& manager_;
    std::map<RoomId, Entry> rooms_;
    std::unordered_map<std::string, RoomId> by_name_;  // in upper case
    std::unordered_map<std::string, RoomId> by_account_;
    std::deque<std::string> failed_names_;  // the latest, in upper case
    std::uint64_t rooms_opened_ = 0;
    bool draining_ = false;
};

}  // namespace helipad::room
