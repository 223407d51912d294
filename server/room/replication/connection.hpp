#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "core/base/time.hpp"
#include "protocol/helipad.pb.h"
#include "server/room/game/refusal.hpp"
#include "server/room/replication/client_view.hpp"
#include "server/room/replication/encoded_message.hpp"
#include "server/room/replication/link.hpp"
#include "server/room/replication/load_shedder.hpp"
#include "server/room/replication/room_counters.hpp"

namespace helipad::room {

// One message that was decoded from a client's packet or WebSocket frame.
struct DecodedMessage {
    v1::ClientMessage message;
    std::optional<Tick> target_tick;  // when the client wants it applied
    bool in_input_frame = false;      // it came in an InputFrame
    std::optional<Refusal> error;     // it could not be read, or is not allowed where it was
};

// What is due to clients on this tick.
struct SendSchedule {
    Time now;
    bool update_views = false;  // a packet is then sent even if nothing has changed
    bool send_snapshot = false;
    bool shed = false;  // a snapshot was due, and is thinned or left out
    SnapshotDetail detail;
};

struct LinkQuality {
    double round_trip = 0;  // seconds
    double loss = 0;        // the share of the server's packets
};

// Decodes and encodes one client's traffic, as JSON or as binary packets. Until it has a view it belongs to no room,
// and may change threads.
class Connection {
public:
    explicit Connection(Link& link) : link_(link) {}
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    virtual ~Connection() = default;

    virtual std::vector<DecodedMessage> decode_frame(std::string_view frame, Tick tick, Time now,
                                                     RoomCounters& counters) = 0;
    // Reliably, and in order.
    virtual void send(const v1::ServerMessage& message) = 0;
    // Likewise, for any message but a welcome.
    virtual void send_encoded(EncodedMessage& message) = 0;
    // After the join, call this on each tick on which views are updated, and whenever `needs_flush` is set. Returns
    // whether it has sent a snapshot.
    virtual bool flush(SnapshotCache& cache, const SendSchedule& schedule) = 0;
    // Before the join, in place of flush(): sends what is due, and acknowledges what has come.
    virtual void flush_stream(Time now) = 0;
    // The client moves to another room, which will send it a welcome.
    virtual void leave_room() = 0;
    virtual void close(const v1::Goodbye& goodbye, Tick tick, Time now) = 0;
    // The room was paused for `pause`, up to `now`. That time must not count against the client.
    virtual void discount_pause(Duration pause, Time now) = 0;

    // Bytes of messages that the client is not known to have received.
    [[nodiscard]] virtual std::size_t backlog() const = 0;
    // When it last showed that it reads what it is sent.
    [[nodiscard]] virtual Time last_read() const = 0;

    // As measured lately; nothing for an encoding that has no acknowledgements.
    [[nodiscard]] virtual std::optional<LinkQuality> quality() const { return std::nullopt; }
    // In seconds. Nothing if no network lies between.
    [[nodiscard]] std::optional<double> round_trip() const {
        const std::optional<LinkQuality> measured = quality();
        return measured ? measured->round_trip : link_.round_trip();
    }

    // From the join on.
    std::optional<int> phase;  // how many ticks its snapshots come after those of phase 0
    bool needs_flush = false;  // something should not wait for the next snapshot
    bool predicts = false;
    bool wants_room_info = false;
    bool takes_patches = false;
    bool changes_only = false;         // packed snapshots are always so
    std::unique_ptr<KeptPieces> kept;  // null unless the client keeps the fixed scenery
    std::optional<ClientView> view;
    // Between two rooms: how many of its requests the earlier ones have counted.
    std::optional<std::uint64_t> requests_before_move;

    [[nodiscard]] Link& link() const { return link_; }

private:
    Link& link_;
};

std::unique_ptr<Connection> make_json_connection(Link& link, Time now);
std::unique_ptr<Connection> make_packet_connection(Link& link, Time now);

}  // namespace helipad::room
