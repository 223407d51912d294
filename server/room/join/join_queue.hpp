#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include "server/room/join/join_throttle.hpp"
#include "server/room/join/lobby.hpp"
#include "server/room/session/pending_connection.hpp"

namespace helipad::room {

// Decides on access. A goodbye refuses the join.
using AccessCheck = std::function<std::variant<Identity, v1::Goodbye>(const v1::Join&)>;

// A connection that has been assigned a room, on its way to Room::enter.
struct AdmittedConnection {
    Link* link;
    PendingConnection pending;
    Identity identity;
    Reservation reservation;
};

// Holds every connection from its first frame until it has a room. It has no socket and no clock.
class JoinQueue {
public:
    // Without `check_access`, anyone may join.
    JoinQueue(Lobby& lobby, AccessCheck check_access) : lobby_(lobby), check_access_(std::move(check_access)) {}

    // The link must live until it is closed, disconnected or returned by take_admitted(). After that it is ignored.
    // `host` is equal for the connections of one machine.
    void connect(Link& link, Encoding encoding, std::string host, Time now);
    void receive(Link& link, std::string_view frame, Time now);
    void refuse_frame(Link& link, std::string_view detail, Time now);
    void disconnect(Link& link);

    // Decides the joins that are due, and returns those that have a room. Call it after receiving, and after
    // maintain().
    std::vector<AdmittedConnection> take_admitted(Time now);
    // Call this often: it repeats what was lost, and enforces deadlines.
    void maintain(Time now);
    void shut_down(Time now);

    [[nodiscard]] const RoomCounters& counters() const { return counters_; }
    // By v1::Goodbye::Reason.
    using RefusedJoins = std::array<std::uint64_t, v1::Goodbye::Reason_ARRAYSIZE>;
    [[nodiscard]] const RefusedJoins& refused_joins() const { return refused_joins_; }

private:
    using JoinSchedule = std::multimap<Time, Link*>;
    struct Entry {
        PendingConnection pending;
        std::string host;
        Time next_flush;
        std::optional<JoinSchedule::iterator> scheduled;
    };

    void update_entry(Link& link, Entry& entry, Time now);
    std::variant<Reservation, v1::Goodbye> decide_join(const v1::Join& join, Identity& identity, Time now);
    Entry remove(Link& link);

    Lobby& lobby_;
    AccessCheck check_access_;
    JoinThrottle throttle_;
    std::unordered_map<Link*, Entry> entries_;
    JoinSchedule joins_;  // by when they may be decided
    RoomCounters counters_;
    RefusedJoins refused_joins_{};
};

}  // namespace helipad::room
