#include "server/net/http/websocket.hpp"

#include <atomic>
#include <deque>
#include <memory>
#include <optional>
#include <utility>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "core/base/text.hpp"
#include "server/net/peer.hpp"

namespace helipad::net {

// How Beast ends a connection.
template <typename Handler>
void async_teardown(boost::beast::role_type /*role*/, TcpStream& stream, Handler&& handler) {
    stream.async_close_gracefully(std::forward<Handler>(handler));
}

namespace {

namespace websocket = boost::beast::websocket;

// The room refuses much smaller frames with a reason. Frames larger than this are not even read.
constexpr std::size_t max_frame_bytes = std::size_t{64} * 1024;
constexpr std::chrono::seconds ping_interval{1};
constexpr const char* last_ping = "goodbye";
constexpr std::chrono::milliseconds last_pong_timeout{500};
// How soon to check the kernel's send queue, or a full room queue, again.
constexpr std::chrono::milliseconds recheck_interval{5};

// A close frame holds 123 bytes of reason, which must be whole characters.
std::string_view truncate_close_reason(std::string_view reason) {
    return utf8_prefix(reason, websocket::reason_string::static_capacity);
}

// The socket stays on the network thread. What the room sends is posted to that thread.
class WebSocketPeer final : public Peer {
public:
    WebSocketPeer(TcpStream stream, std::string host, TcpContext& context)
        : Peer(context.join_context, std::move(host)),
          stream_(std::move(stream)),
          ping_timer_(stream_.get_executor()),
          read_timer_(stream_.get_executor()),
          unsent_timer_(stream_.get_executor()),
          context_(context) {
        limit_send_queue(socket());
        stream_.read_message_max(max_frame_bytes);
        stream_.auto_fragment(false);
        stream_.control_callback([this](websocket::frame_type type, auto payload) { on_control(type, payload); });
        stream_.set_option(websocket::stream_base::decorator(
            [](websocket::response_type& response) { response.set(boost::beast::http::field::server, "helipad"); }));
    }

    void start(const BeastRequest& request) {
        opening_ticket_ =
            context_.opening.add(host(), Clock::now(),
                                 [self = shared_self()](WaitingList::EvictionCause cause) { self->on_evicted(cause); });
        stream_.async_accept(request, [self = shared_self()](const ErrorCode& error) {
            count(error ? self->join_context().counters.bad_requests : self->join_context().counters.websockets);
            if (error) return self->finish();
            self->read();
            self->schedule_ping();
        });
    }

    void send(std::string_view frame) override {
        queued_bytes_ += frame.size();
        send_batch().post(
            [self = shared_self(), text = std::make_shared<std::string>(frame)] { self->write(std::move(*text)); });
    }

    [[nodiscard]] std::size_t backlog() const override { return queued_bytes_ + unsent_bytes_; }
    [[nodiscard]] std::optional<double> round_trip() const override { return round_trip_; }

private:
    std::shared_ptr<WebSocketPeer> shared_self() { return std::static_pointer_cast<WebSocketPeer>(shared_from_this()); }
    TcpSocket& socket() { return stream_.next_layer().next_layer(); }

    void on_first_frame() override { context_.opening.remove(opening_ticket_); }

    void on_evicted_before_join() override {
        close_with(websocket::close_code::try_again_later, "the server has too many connections");
    }

    void close_transport(std::string_view reason) override {
        send_batch().post([self = shared_self(), text = std::string(reason)] { self->close_normally(text); });
    }

    void read() {
        if (over_quota() && !closing_) {
            read_timer_.expires_after(recheck_interval);
            return read_timer_.async_wait([self = shared_self()](const ErrorCode& /*error*/) { self->read(); });
        }
        stream_.async_read(input_, [self = shared_self()](const ErrorCode& error, std::size_t bytes) {
            if (error == websocket::error::message_too_big) count(self->join_context().counters.oversized_frames);
            if (error) return self->finish();
            count(self->join_context().counters.bytes_received, bytes);
            if (!self->closing_) self->on_frame({static_cast<const char*>(self->input_.data().data()), bytes});
            self->input_.clear();
            self->read();
        });
    }

    void on_frame(std::string_view frame) {
        const Time now = Clock::now();
        if (!std::exchange(received_first_frame_, true)) stream_.text(stream_.got_text());
        const bool fits = stream_.got_text() == stream_.text();
        if (!fits) {
            frame = stream_.text() ? "this connection began with text, so every frame must be text"
                                   : "this connection began in binary, so every frame must be binary";
        }
        if (has_moved_to_room())
            return enqueue(fits ? InboundMessage::Kind::frame : InboundMessage::Kind::invalid_frame, frame, now);
        if (fits) {
            deliver_frame(frame, stream_.text() ? room::Encoding::json : room::Encoding::binary, now);
        } else {
            refuse_frame(frame, now);
        }
        join_context().flush(now);
    }

    void on_control(websocket::frame_type type, std::string_view payload) {
        if (type == websocket::frame_type::pong && pinged_at_)
            round_trip_ = to_seconds(Clock::now() - *std::exchange(pinged_at_, std::nullopt));
        // Beast allows no operation to start inside this callback.
        if (type == websocket::frame_type::pong && closing_ && payload == last_ping)
            asio::post(stream_.get_executor(), [self = shared_self()] { self->send_close_frame(); });
        if (type == websocket::frame_type::close) {
            const auto code = stream_.reason().code;
            const bool deliberate = code == websocket::close_code::normal || code == websocket::close_code::none;
            leave_room(deliberate ? room::DisconnectReason::left : room::DisconnectReason::dropped);
            begin_closing();
        } else if (has_moved_to_room() && !over_quota()) {
            enqueue(InboundMessage::Kind::keep_alive, {}, Clock::now());
        }
    }

    void write(std::string frame) {
        if (closing_) return;
        has_written_ = true;
        queue_.push_back(std::move(frame));
        if (queue_.size() == 1) write_next();
    }

    void write_next() {
        if (queue_.empty()) {
            if (close_frame_) close_once_read();
            return watch_unsent_bytes();
        }
        stream_.async_write(asio::buffer(queue_.front()),
                            [self = shared_self()](const ErrorCode& error, std::size_t bytes) {
                                if (error) {
                                    // Beast may be closing with a code of its own, so the socket is left to it.
                                    self->leave_room(room::DisconnectReason::dropped);
                                    return self->begin_closing();
                                }
                                count(self->join_context().counters.bytes_sent, bytes);
                                self->queued_bytes_ -= bytes;
                                self->queue_.pop_front();
                                self->write_next();
                            });
    }

    // Godot drops the messages that arrive together with a close frame. A pong shows that the goodbye has been read.
    void close_once_read() {
        if (!has_written_) return send_close_frame();
        ping(last_ping);
        ping_timer_.expires_after(last_pong_timeout);
        ping_timer_.async_wait([self = shared_self()](const ErrorCode& cancelled) {
            if (!cancelled) self->send_close_frame();
        });
    }

    void send_close_frame() {
        ping_timer_.cancel();
        if (const auto frame = std::exchange(close_frame_, std::nullopt))
            stream_.async_close(*frame, [self = shared_self()](const ErrorCode& /*error*/) {});
    }

    void watch_unsent_bytes() {
        if (closing_) return;
        unsent_bytes_ = unsent_bytes(socket());
        if (unsent_bytes_ == 0) return;
        unsent_timer_.expires_after(4 * recheck_interval);
        unsent_timer_.async_wait([self = shared_self()](const ErrorCode& cancelled) {
            if (!cancelled) self->watch_unsent_bytes();
        });
    }

    void schedule_ping() {
        if (closing_) return;
        ping_timer_.expires_after(ping_interval);
        ping_timer_.async_wait([self = shared_self()](const ErrorCode& cancelled) {
            if (cancelled || self->closing_) return;
            if (!self->pinged_at_) self->pinged_at_ = Clock::now();
            self->ping();
        });
    }

    void ping(const char* payload = "") {
        if (std::exchange(is_sending_ping_, true)) return;
        stream_.async_ping(payload, [self = shared_self()](const ErrorCode& error) {
            self->is_sending_ping_ = false;
            if (!error) self->schedule_ping();
        });
    }

    void close_normally(std::string_view reason) {
        close_with(join_context().stopping ? websocket::close_code::going_away : websocket::close_code::normal, reason);
    }

    void on_evicted(WaitingList::EvictionCause cause) {
        join_context().count_eviction(cause);
        if (!stream_.is_open() || cause == WaitingList::EvictionCause::crowded_out) return finish();
        if (cause == WaitingList::EvictionCause::shutting_down) return close_normally("the server is shutting down");
        close_with(websocket::close_code::policy_error, "no message came in time; the first must be a join");
    }

    void close_with(websocket::close_code code, std::string_view reason) {
        if (closing_) return;
        begin_closing();
        widen_send_queue(socket());
        close_frame_.emplace(code, truncate_close_reason(reason));
        if (queue_.empty()) write_next();
    }

    // From here on nothing more is queued, and the socket has a deadline.
    void begin_closing() {
        if (std::exchange(closing_, true)) return;
        ping_timer_.cancel();
        context_.opening.remove(opening_ticket_);
        closing_ticket_ = context_.closing.add(
            host(), Clock::now(), [self = shared_self()](WaitingList::EvictionCause /*cause*/) { self->finish(); });
    }

    void leave_room(room::DisconnectReason why) {
        if (std::exchange(left_, true)) return;
        if (!has_moved_to_room()) return disconnect(why);
        enqueue(why == room::DisconnectReason::left ? InboundMessage::Kind::left : InboundMessage::Kind::dropped, {},
                Clock::now());
    }

    void finish() {
        closing_ = true;
        leave_room(room::DisconnectReason::dropped);
        ping_timer_.cancel();
        stream_.next_layer().close();
        context_.opening.remove(opening_ticket_);
        context_.closing.remove(closing_ticket_);
    }

    websocket::stream<TcpStream, false> stream_;
    Timer ping_timer_;
    Timer read_timer_;
    Timer unsent_timer_;
    TcpContext& context_;
    WaitingList::Ticket opening_ticket_{};
    WaitingList::Ticket closing_ticket_{};
    boost::beast::flat_buffer input_;
    std::deque<std::string> queue_;  // the first is being written
    std::atomic<std::size_t> queued_bytes_ = 0;
    std::atomic<std::size_t> unsent_bytes_ = 0;  // in the kernel
    std::optional<Time> pinged_at_;              // of the oldest ping that is unanswered
    std::atomic<double> round_trip_ = 0;
    std::optional<websocket::close_reason> close_frame_;
    bool has_written_ = false;
    bool is_sending_ping_ = false;
    bool received_first_frame_ = false;
    bool left_ = false;
    bool closing_ = false;
};

}  // namespace

void serve_websocket(TcpStream stream, const BeastRequest& request, std::string host, TcpContext& context) {
    std::make_shared<WebSocketPeer>(std::move(stream), std::move(host), context)->start(request);
}

}  // namespace helipad::net
