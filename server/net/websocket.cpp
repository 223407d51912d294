#include "server/net/websocket.hpp"

#include <deque>
#include <memory>
#include <optional>
#include <utility>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

namespace helipad::net {
namespace {

namespace websocket = boost::beast::websocket;

// The room refuses frames far smaller than this, by name. Beyond it we do not even read them.
constexpr std::size_t max_frame_bytes = std::size_t{64} * 1024;
constexpr std::chrono::seconds ping_interval{1};

// A close frame holds 123 bytes of reason, which must be whole characters.
std::string_view fit_reason(std::string_view reason) {
    std::size_t size = websocket::reason_string::static_capacity;
    if (reason.size() <= size) return reason;
    while (size > 0 && (static_cast<unsigned char>(reason[size]) & 0xC0U) == 0x80U) --size;
    return reason.substr(0, size);
}

// Its pending read keeps it alive for as long as it is in the room.
class WebSocketLink final : public room::Link, public std::enable_shared_from_this<WebSocketLink> {
public:
    WebSocketLink(TcpSocket socket, std::string host, TcpContext& context)
        : stream_(std::move(socket)),
          ping_timer_(stream_.get_executor()),
          context_(context),
          gate_(context.gate),
          host_(std::move(host)) {
        keep_send_queue_short(stream_.next_layer());
        stream_.read_message_max(max_frame_bytes);
        stream_.auto_fragment(false);
        stream_.control_callback([this](websocket::frame_type type, auto /*payload*/) { on_control(type); });
        stream_.set_option(websocket::stream_base::decorator(
            [](websocket::response_type& response) { response.set(boost::beast::http::field::server, "helipad"); }));
    }

    void start(const HttpRequest& request) {
        opening_ticket_ = context_.opening.add(
            host_, Clock::now(), [self = shared_from_this()](WaitingList::Cause cause) { self->on_evicted(cause); });
        stream_.async_accept(request, [self = shared_from_this()](const ErrorCode& error) {
            ++(error ? self->gate_.counters.bad_requests : self->gate_.counters.websockets);
            if (error) return self->finish();
            self->read();
            self->ping_later();
        });
    }

    void send(std::string_view frame) override {
        if (closing_) return;
        queued_bytes_ += frame.size();
        queue_.emplace_back(frame);
        if (queue_.size() == 1) write_next();
    }

    [[nodiscard]] std::size_t backlog() const override { return queued_bytes_ + unsent_bytes(stream_.next_layer()); }

    void close(std::string_view reason) override {
        connection_.reset();
        close_with(gate_.stopping ? websocket::close_code::going_away : websocket::close_code::normal, reason);
    }

private:
    void read() {
        stream_.async_read(input_, [self = shared_from_this()](const ErrorCode& error, std::size_t /*bytes*/) {
            if (error == websocket::error::message_too_big) ++self->gate_.counters.oversized_frames;
            if (error) return self->finish();
            if (!self->closing_)
                self->deliver({static_cast<const char*>(self->input_.data().data()), self->input_.size()});
            self->input_.clear();
            self->read();
        });
    }

    void deliver(std::string_view frame) {
        const Time now = Clock::now();
        if (!connection_) {
            context_.opening.remove(opening_ticket_);
            stream_.text(stream_.got_text());
            connection_ = gate_.admit(*this, stream_.text() ? room::Encoding::json : room::Encoding::binary, now);
        }
        if (!connection_) {
            close_with(websocket::close_code::try_again_later, "the server has too many connections");
        } else if (stream_.got_text() == stream_.text()) {
            gate_.room.receive(*connection_, frame, now);
        } else {
            gate_.room.refuse_frame(*connection_,
                                    stream_.text() ? "this connection began with text, so every frame must be text"
                                                   : "this connection began in binary, so every frame must be binary",
                                    now);
        }
    }

    void on_control(websocket::frame_type type) {
        if (type == websocket::frame_type::close) {
            const auto code = stream_.reason().code;
            const bool meant = code == websocket::close_code::normal || code == websocket::close_code::none;
            leave_room(meant ? room::Departure::left : room::Departure::dropped);
            begin_closing();
        } else if (connection_) {
            gate_.room.keep_alive(*connection_, Clock::now());
        }
    }

    void write_next() {
        if (queue_.empty()) {
            if (farewell_) stream_.async_close(*farewell_, [self = shared_from_this()](const ErrorCode& /*error*/) {});
            return;
        }
        stream_.async_write(asio::buffer(queue_.front()),
                            [self = shared_from_this()](const ErrorCode& error, std::size_t bytes) {
                                if (error) {
                                    // Beast may be closing with a code of its own, so the socket is left to it.
                                    self->leave_room(room::Departure::dropped);
                                    return self->begin_closing();
                                }
                                self->queued_bytes_ -= bytes;
                                self->queue_.pop_front();
                                self->write_next();
                            });
    }

    void ping_later() {
        if (closing_) return;
        ping_timer_.expires_after(ping_interval);
        ping_timer_.async_wait([self = shared_from_this()](const ErrorCode& cancelled) {
            if (cancelled || self->closing_) return;
            self->stream_.async_ping({}, [self](const ErrorCode& error) {
                if (!error) self->ping_later();
            });
        });
    }

    void on_evicted(WaitingList::Cause cause) {
        gate_.count_eviction(cause);
        if (!stream_.is_open() || cause == WaitingList::Cause::crowded_out) return finish();
        if (cause == WaitingList::Cause::shutting_down) return close("the server is shutting down");
        close_with(websocket::close_code::policy_error, "no message came in time; the first must be a join");
    }

    void close_with(websocket::close_code code, std::string_view reason) {
        if (closing_) return;
        begin_closing();
        widen_send_queue(stream_.next_layer());
        farewell_.emplace(code, fit_reason(reason));
        if (queue_.empty()) write_next();
    }

    // From here on nothing more is queued, and the socket has a deadline.
    void begin_closing() {
        if (std::exchange(closing_, true)) return;
        ping_timer_.cancel();
        context_.opening.remove(opening_ticket_);
        closing_ticket_ = context_.closing.add(
            host_, Clock::now(), [self = shared_from_this()](WaitingList::Cause /*cause*/) { self->finish(); });
    }

    void leave_room(room::Departure departure) {
        if (const auto connection = std::exchange(connection_, {})) gate_.room.disconnect(*connection, departure);
    }

    void finish() {
        closing_ = true;
        leave_room(room::Departure::dropped);
        ping_timer_.cancel();
        ErrorCode ignored;
        std::ignore = stream_.next_layer().close(ignored);
        context_.opening.remove(opening_ticket_);
        context_.closing.remove(closing_ticket_);
    }

    mutable websocket::stream<TcpSocket, false> stream_;  // Asio gives a socket's handle to no const caller
    Timer ping_timer_;
    TcpContext& context_;
    Gate& gate_;
    std::string host_;
    WaitingList::Ticket opening_ticket_{};
    WaitingList::Ticket closing_ticket_{};
    std::optional<room::ConnectionId> connection_;
    boost::beast::flat_buffer input_;
    std::deque<std::string> queue_;  // the first is being written
    std::size_t queued_bytes_ = 0;
    std::optional<websocket::close_reason> farewell_;
    bool closing_ = false;
};

}  // namespace

void serve_websocket(TcpSocket socket, const HttpRequest& request, std::string host, TcpContext& context) {
    std::make_shared<WebSocketLink>(std::move(socket), std::move(host), context)->start(request);
}

}  // namespace helipad::net
