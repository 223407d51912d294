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

#include "server/room/guess_brake.hpp"
#include "server/room/lobby.hpp"
#include "server/room/visitor.hpp"

namespace helipad::room {

// Decides on access. A goodbye refuses the join.
using Admit = std::function<std::variant<Pass, v1::Goodbye>(const v1::Join&)>;

// A visitor on its way to Room::enter.
struct Entrant {
    Link* link;
    Visitor visitor;
    Pass pass;
    Reservation reservation;
};

// Every connection from its first frame until it has a room. It has no socket and no clock.
class Reception {
public:
    // Without `admit`, anyone may join.
    Reception(Lobby& lobby, Admit admit) : lobby_(lobby), admit_(std::move(admit)) {}

    // The link must live until it is closed, disconnected or taken as an entrant. After that it is ignored. `host` is
    // equal for the connections of one machine.
    void connect(Link& link, Encoding encoding, std::string host, Time now);
    void receive(Link& link, std::string_view frame, Time now);
    void refuse_frame(Link& link, std::string_view detail, Time now);
    void disconnect(Link& link);

    // Judges the joins that are due, and returns those that have a room. Call it after receiving, and after maintain().
    std::vector<Entrant> take_entrants(Time now);
    // Call this often: it repeats what was lost, and enforces deadlines.
    void maintain(Time now);
    void shut_down(Time now);

    [[nodiscard]] const Counters& counters() const { return counters_; }
    // By v1::Goodbye::Reason.
    using RefusedJoins = std::array<std::uint64_t, v1::Goodbye::Reason_ARRAYSIZE>;
    [[nodiscard]] const RefusedJoins& refused_joins() const { return refused_joins_; }

private:
    using Queue = std::multimap<Time, Link*>;
    struct Waiting {
        Visitor visitor;
        std::string host;
        Time next_flush;
        std::optional<Queue::iterator> turn;
    };

    void attend_to(Link& link, Waiting& waiting, Time now);
    std::variant<Reservation, v1::Goodbye> judge(const v1::Join& join, Pass& pass, Time now);
    Waiting remove(Link& link);

    Lobby& lobby_;
    Admit admit_;
    GuessBrake brake_;
    std::unordered_map<Link*, Waiting> waiting_;
    Queue joins_;  // by when they may be judged
    Counters counters_;
    RefusedJoins refused_joins_{};
};

}  // namespace helipad::room
