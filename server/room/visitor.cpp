#include "server/room/visitor.hpp"

#include <string>
#include <utility>

#include "protocol/limits.hpp"
#include "server/room/goodbye.hpp"
#include "server/room/validation.hpp"

namespace helipad::room {
namespace {

constexpr std::size_t most_bytes_behind_join = std::size_t{128} * 1024;

}  // namespace

Visitor::Visitor(Link& link, Encoding encoding, int tick_rate, Time now)
    : connection_(encoding == Encoding::json ? make_json_connection(link, now) : make_packet_connection(link, now)),
      refusals_(tick_rate),
      connected_at_(now) {}

void Visitor::receive(std::string_view frame, Tick tick, Time now, Counters& counters) {
    take(connection_->read(frame, tick, now, counters), frame.size(), tick, counters);
}

void Visitor::refuse_frame(std::string_view detail, Tick tick, Counters& counters) {
    take({Arrival{.fault = invalid(std::string(detail))}}, detail.size(), tick, counters);
}

void Visitor::take(std::vector<Arrival> arrivals, std::size_t bytes, Tick tick, Counters& counters) {
    // What came in the join's own frame is always kept.
    const bool has_room = bytes_behind_join_ < most_bytes_behind_join;
    std::vector<Arrival> kept;
    for (Arrival& arrival : arrivals) {
        if (left_) return;
        if (!join_) {
            greet(arrival, tick, counters);
        } else if (has_room) {
            kept.push_back(std::move(arrival));
        } else {
            refuse(arrival.message.body_case(), too_often("too much was sent before the welcome", 1), tick, counters);
        }
    }
    if (kept.empty()) return;
    bytes_behind_join_ += bytes + kept.size() * sizeof(Arrival);
    behind_join_.push_back(std::move(kept));
}

void Visitor::greet(Arrival& arrival, Tick tick, Counters& counters) {
    v1::ClientMessage& message = arrival.message;
    if (!arrival.fault && message.has_leave()) {
        left_ = true;
        return;
    }
    std::optional<Refusal> refusal = arrival.fault ? arrival.fault : validate(message);
    if (!refusal && !message.has_join()) refusal = not_allowed("the first message must be a join");
    if (refusal) {
        refuse(message.body_case(), std::move(*refusal), tick, counters);
    } else {
        join_ = std::move(*message.mutable_join());
    }
}

void Visitor::refuse(protocol::MessageKind kind, Refusal refusal, Tick tick, Counters& counters) {
    ++counters.refusals.at(static_cast<std::size_t>(refusal.reason));
    refusals_.add(kind, std::move(refusal), tick);
}

void Visitor::flush(Tick tick, Time now) {
    for (const v1::ServerMessage& refusal : refusals_.take_due(tick)) connection_->send(refusal);
    connection_->flush_stream(now);
}

std::optional<v1::Goodbye> Visitor::reason_to_close(Time now) const {
    if (left_) return goodbye(v1::Goodbye::LEFT, "left");
    if (refusals_.flooded()) return too_many_refusals();
    if (join_) return std::nullopt;
    if (now - connected_at_ >= protocol::connection_timeout) return timed_out("join");
    return too_slow(*connection_, now);
}

void Visitor::close(const v1::Goodbye& farewell, Tick tick, Time now) {
    send_all_refusals();
    connection_->close(farewell, tick, now);
}

void Visitor::turn_away(const v1::Goodbye& farewell, double retry_after, Tick tick, Time now, Counters& counters) {
    refuse(v1::ClientMessage::kJoin, {v1::Refusal::NOT_ALLOWED, farewell.detail(), retry_after}, tick, counters);
    close(farewell, tick, now);
}

Visitor::Belongings Visitor::admit() {
    send_all_refusals();
    return {std::move(connection_), std::move(behind_join_)};
}

void Visitor::send_all_refusals() {
    for (const v1::ServerMessage& refusal : refusals_.take_all()) connection_->send(refusal);
}

}  // namespace helipad::room
