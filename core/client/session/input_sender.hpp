#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/math/motion.hpp"
#include "core/wire/channel.hpp"
#include "core/wire/messages.hpp"
#include "protocol/helipad.wire.h"

namespace helipad::client {

// Turns a player's messages into stamped frames and requests, thinned to the server's limits, and keeps them until
// they are known to have arrived.
class InputSender {
public:
    using FrameListener = std::function<void(const wire::InputFrame&)>;

    // The listener is called with a frame whenever it changes, before it is sent.
    InputSender(bool thin, FrameListener listener) : thin_inputs_(thin), listener_(std::move(listener)) {}

    // Queues a message for a tick. Tick 0 means the first tick that is still open.
    void enqueue(wire::ClientMessage message, Tick tick);

    // On every welcome.
    void set_limits(const wire::Welcome& welcome);
    // On each connection's first welcome: what the server lacks is sent again.
    void start(const wire::Welcome& welcome);
    // Before set_limits(), on a welcome from another room. What was stamped with the last room's ticks is dropped.
    void change_room();
    // Call when the server goes silent. Queued steers and cameras become stale, so only the newest are sent afterwards.
    void pause();
    // Call when the server has cleared the held steer and camera, so that equal values are sent again.
    void clear_held();

    // Puts queued messages into frames. With `keep_open`, the frame of `tick` accepts more until a later tick is given.
    void advance(Tick tick, bool keep_open);
    [[nodiscard]] Tick open_tick() const { return open_tick_; }

    [[nodiscard]] std::size_t backlog() const {
        return queued_.size() + unsent_requests_.size() + undelivered_requests_.size();
    }

    // Writes the new requests to the stream, and forgets those that it has delivered.
    void send_requests(protocol::Channel& channel);
    [[nodiscard]] bool has_frames() const { return !unacked_frames_.empty(); }
    // Adds the oldest frames that fit.
    void write_frames(wire::ClientPacket& packet, std::size_t limit) const;
    void on_packet_sent(const wire::ClientPacket& packet);
    void on_packet_acked(std::uint64_t sequence);

private:
    struct SentRequest {
        wire::ClientMessage message;
        std::uint64_t stream_end;
    };

    void route_message(wire::ClientMessage message);
    void route_request(wire::ClientMessage message);
    bool may_send_action(const wire::ClientMessage& action);
    void fill_open_frame();
    bool add_to_open_frame(const wire::ClientMessage& input);
    void close_frame();
    [[nodiscard]] bool is_pending(wire::ClientMessage::BodyCase kind) const;

    bool thin_inputs_;
    FrameListener listener_;
    protocol::RateLimiter rate_limiter_;
    std::string serialized_limits_;  // what the rate limiter was built from

    std::deque<std::pair<Tick, wire::ClientMessage>> queued_;
    std::deque<wire::ClientMessage> pending_;  // inputs that wait for the rate limit, or for space in a frame
    std::map<wire::ClientMessage::BodyCase, wire::ClientMessage> last_held_;

    Tick open_tick_ = 0;
    wire::InputFrame open_frame_;
    std::deque<wire::InputFrame> unacked_frames_;                 // closed, and not acknowledged
    std::map<std::uint64_t, std::uint64_t> last_tick_by_packet_;  // by packet, the tick of its last frame

    std::vector<wire::ClientMessage> pending_actions_;  // they wait for the rate limit, one of each kind
    std::optional<bool> use_is_down_;  // as last sent for the item in hand; the server refuses a repeat
    std::vector<wire::Request> unsent_requests_;
    std::deque<SentRequest> undelivered_requests_;  // for sending again after a resume
    std::uint64_t requests_sent_ = 0;
};

}  // namespace helipad::client
