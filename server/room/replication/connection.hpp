#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "protocol/helipad.pb.h"
#include "protocol/time.hpp"
#include "server/room/counters.hpp"
#include "server/room/game/refusal.hpp"
#include "server/room/link.hpp"
#include "server/room/replication/detail.hpp"
#include "server/room/replication/view.hpp"

namespace helipad::room {

// What a frame from a client held, in order.
struct Arrival {
    v1::ClientMessage message;
    std::optional<Tick> stamp;     // when the client wants it applied
    bool in_frame = false;         // it came in an InputFrame
    std::optional<Refusal> fault;  // it could not be read, or has no business where it was
};

// What is due to clients on this tick.
struct Beat {
    Time now;
    bool views = false;  // views were updated, and something should be sent even if there is no news
    bool snapshot = false;
    bool shed = false;  // a snapshot was due, and is thinned or left out
    Detail detail;
};

struct LinkQuality {
    double round_trip = 0;  // seconds
    double loss = 0;        // the share of the server's packets
};

// A client's link, in one of the two encodings. Until it has a view it belongs to no room, and may change threads.
class Connection {
public:
    explicit Connection(Link& link) : link_(link) {}
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    virtual ~Connection() = default;

    virtual std::vector<Arrival> read(std::string_view frame, Tick tick, Time now, Counters& counters) = 0;
    // Reliably, and in order.
    virtual void send(const v1::ServerMessage& message) = 0;
    // From the join on, call it on each tick whose beat has views, and whenever the connection is `pressing`.
    // Returns whether it has sent a snapshot.
    virtual bool flush(Stage& stage, const Beat& beat) = 0;
    // Before the join, in place of flush(): sends what is due, and acknowledges what has come.
    virtual void flush_stream(Time now) = 0;
    virtual void close(const v1::Goodbye& goodbye, Tick tick, Time now) = 0;
    // The room has stood still for `pause`, up to `now`, which must not count against the client.
    virtual void excuse(Duration pause, Time now) = 0;

    // Bytes of messages that the client is not known to have.
    [[nodiscard]] virtual std::size_t backlog() const = 0;
    // When it last showed that it reads what it is sent.
    [[nodiscard]] virtual Time last_read() const = 0;

    // As measured lately; nothing for an encoding that has no acknowledgements.
    [[nodiscard]] virtual std::optional<LinkQuality> quality() const { return std::nullopt; }

    // From the join on.
    std::optional<int> phase;  // by how many ticks its snapshots follow the first viewers'
    bool pressing = false;     // something should not wait for the next snapshot
    bool predicts = false;
    std::optional<View> view;

protected:
    [[nodiscard]] Link& link() const { return link_; }

private:
    Link& link_;
};

std::unique_ptr<Connection> make_json_connection(Link& link, Time now);
std::unique_ptr<Connection> make_packet_connection(Link& link, Time now);

}  // namespace helipad::room
