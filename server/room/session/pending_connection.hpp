#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "server/room/replication/connection.hpp"
#include "server/room/session/identity.hpp"

namespace helipad::room {

// A connection that has not joined yet. It belongs to no room, and may change threads. Its owner counts ticks for it at
// `tick_rate`, which only pace its refusals.
class PendingConnection {
public:
    PendingConnection(Link& link, Encoding encoding, int tick_rate, Time now);
    // For a connection that has left one room, and joins another without its client asking.
    PendingConnection(std::unique_ptr<Connection> connection, v1::Join join, int tick_rate, Time now);

    // Refuses messages that come before a valid join, and keeps those that come after it.
    void receive(std::string_view frame, Tick tick, Time now, RoomCounters& counters);
    void refuse_frame(std::string_view detail, Tick tick, RoomCounters& counters);
    // Sends the refusals and acknowledgements that are due.
    void flush(Tick tick, Time now);

    // Null until a valid one has come.
    [[nodiscard]] const v1::Join* join() const { return join_ ? &*join_ : nullptr; }
    [[nodiscard]] std::optional<v1::Goodbye> reason_to_close(Time now) const;

    // Each of these three is the last call.
    void close(const v1::Goodbye& goodbye, Tick tick, Time now);
    // Refuses the join. `retry_after` is in seconds.
    void reject_join(const v1::Goodbye& goodbye, double retry_after, Tick tick, Time now, RoomCounters& counters);
    struct Handoff {
        std::unique_ptr<Connection> connection;
        std::vector<std::vector<DecodedMessage>> after_join;  // by frame
    };
    Handoff hand_off();

private:
    void handle_messages(std::vector<DecodedMessage> messages, std::size_t bytes, Tick tick, RoomCounters& counters);
    void handle_before_join(DecodedMessage& decoded, Tick tick, RoomCounters& counters);
    void refuse(protocol::MessageKind kind, Refusal refusal, Tick tick, RoomCounters& counters);
    void send_all_refusals();

    std::unique_ptr<Connection> connection_;
    RefusalQueue refusals_;
    Time connected_at_;
    std::optional<v1::Join> join_;
    std::vector<std::vector<DecodedMessage>> after_join_;
    std::size_t bytes_after_join_ = 0;
    bool left_ = false;
};

// A player on the way from one room to another.
struct Departure {
    Link* link;
    PendingConnection pending;
    Identity identity;
};

}  // namespace helipad::room
