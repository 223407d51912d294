#include "server/room/session/pending_connection.hpp"

#include <string>
#include <utility>

#include "core/wire/limits.hpp"
#include "server/room/session/goodbye.hpp"
#include "server/room/session/validation.hpp"

namespace helipad::room {
namespace {

constexpr std::size_t max_bytes_after_join = std::size_t{128} * 1024;

}  // namespace

PendingConnection::PendingConnection(Link& link, Encoding encoding, int tick_rate, Time now)
    : connection_(encoding == Encoding::json ? make_json_connection(link, now) : make_packet_connection(link, now)),
      refusals_(tick_rate),
      connected_at_(now) {}

PendingConnection::PendingConnection(std::unique_ptr<Connection> connection, v1::Join join, int tick_rate, Time now)
    : connection_(std::move(connection)), refusals_(tick_rate), connected_at_(now), join_(std::move(join)) {}

void PendingConnection::receive(std::string_view frame, Tick tick, Time now, RoomCounters& counters) {
    handle_messages(connection_->decode_frame(frame, tick, now, counters), frame.size(), tick, counters);
}

void PendingConnection::refuse_frame(std::string_view detail, Tick tick, RoomCounters& counters) {
    handle_messages({DecodedMessage{.error = invalid_argument(std::string(detail))}}, detail.size(), tick, counters);
}

void PendingConnection::handle_messages(std::vector<DecodedMessage> messages, std::size_t bytes, Tick tick,
                                        RoomCounters& counters) {
    // What came in the join's own frame is always kept.
    const bool has_space = bytes_after_join_ < max_bytes_after_join;
    std::vector<DecodedMessage> kept;
    for (DecodedMessage& decoded : messages) {
        if (left_) return;
        if (!join_) {
            handle_before_join(decoded, tick, counters);
        } else if (has_space) {
            kept.push_back(std::move(decoded));
        } else {
            refuse(decoded.message.body_case(), rate_limited("too much was sent before the welcome", 1), tick,
                   counters);
        }
    }
    if (kept.empty()) return;
    bytes_after_join_ += bytes + kept.size() * sizeof(DecodedMessage);
    after_join_.push_back(std::move(kept));
}

void PendingConnection::handle_before_join(DecodedMessage& decoded, Tick tick, RoomCounters& counters) {
    v1::ClientMessage& message = decoded.message;
    if (!decoded.error && message.has_leave()) {
        left_ = true;
        return;
    }
    std::optional<Refusal> refusal = decoded.error ? decoded.error : validate_message(message);
    if (!refusal && !message.has_join()) refusal = not_allowed("the first message must be a join");
    if (refusal) {
        refuse(message.body_case(), std::move(*refusal), tick, counters);
    } else {
        join_ = std::move(*message.mutable_join());
    }
}

void PendingConnection::refuse(protocol::MessageKind kind, Refusal refusal, Tick tick, RoomCounters& counters) {
    ++counters.refusals.at(static_cast<std::size_t>(refusal.reason));
    refusals_.add(kind, std::move(refusal), tick);
}

void PendingConnection::flush(Tick tick, Time now) {
    for (const v1::ServerMessage& refusal : refusals_.take_due(tick)) connection_->send(refusal);
    connection_->flush_stream(now);
}

std::optional<v1::Goodbye> PendingConnection::reason_to_close(Time now) const {
    if (left_) return make_goodbye(v1::Goodbye::LEFT, "left");
    if (refusals_.flooded()) return too_many_refusals();
    if (join_) return std::nullopt;
    if (now - connected_at_ >= protocol::connection_timeout) return timed_out("join");
    return check_too_slow(*connection_, now);
}

void PendingConnection::close(const v1::Goodbye& goodbye, Tick tick, Time now) {
    send_all_refusals();
    connection_->close(goodbye, tick, now);
}

void PendingConnection::reject_join(const v1::Goodbye& goodbye, double retry_after, Tick tick, Time now,
                                    RoomCounters& counters) {
    refuse(v1::ClientMessage::kJoin, {v1::Refusal::NOT_ALLOWED, goodbye.detail(), retry_after}, tick, counters);
    close(goodbye, tick, now);
}

PendingConnection::Handoff PendingConnection::hand_off() {
    send_all_refusals();
    return {std::move(connection_), std::move(after_join_)};
}

void PendingConnection::send_all_refusals() {
    for (const v1::ServerMessage& refusal : refusals_.take_all()) connection_->send(refusal);
}

}  // namespace helipad::room
