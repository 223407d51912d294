#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "server/room/replication/connection.hpp"

namespace helipad::room {

// A connection that has not been admitted. It belongs to no room, and may change threads. Its ticks are whatever its
// owner counts at `tick_rate`; they pace its refusals.
class Visitor {
public:
    Visitor(Link& link, Encoding encoding, int tick_rate, Time now);

    // Refuses what comes before a valid join, and keeps what comes behind it.
    void receive(std::string_view frame, Tick tick, Time now, Counters& counters);
    void refuse_frame(std::string_view detail, Tick tick, Counters& counters);
    // Sends the refusals and acknowledgements that are due.
    void flush(Tick tick, Time now);

    // Null until a valid one has come.
    [[nodiscard]] const v1::Join* join() const { return join_ ? &*join_ : nullptr; }
    [[nodiscard]] std::optional<v1::Goodbye> reason_to_close(Time now) const;

    // Each of these three is the last call.
    void close(const v1::Goodbye& farewell, Tick tick, Time now);
    // Refuses the join. `retry_after` is in seconds.
    void turn_away(const v1::Goodbye& farewell, double retry_after, Tick tick, Time now, Counters& counters);
    struct Belongings {
        std::unique_ptr<Connection> connection;
        std::vector<std::vector<Arrival>> behind_join;  // by frame
    };
    Belongings admit();

private:
    void take(std::vector<Arrival> arrivals, std::size_t bytes, Tick tick, Counters& counters);
    void greet(Arrival& arrival, Tick tick, Counters& counters);
    void refuse(protocol::MessageKind kind, Refusal refusal, Tick tick, Counters& counters);
    void send_all_refusals();

    std::unique_ptr<Connection> connection_;
    RefusalLedger refusals_;
    Time connected_at_;
    std::optional<v1::Join> join_;
    std::vector<std::vector<Arrival>> behind_join_;
    std::size_t bytes_behind_join_ = 0;
    bool left_ = false;
};

}  // namespace helipad::room
