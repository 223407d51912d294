#include "server/net/peer.hpp"

#include <utility>

namespace helipad::net {
namespace {

constexpr std::size_t peer_quota = std::size_t{256} * 1024;

// Small parcels cost time, and large ones memory.
std::size_t cost_of(Parcel::Kind kind, std::size_t bytes) {
    return bytes + (kind == Parcel::Kind::datagram ? 1024 : 256);
}

}  // namespace

void Peer::deliver(std::string_view frame, room::Encoding encoding, Time arrived) {
    if (moved()) {
        if (room_ != nullptr) room_->receive(connection_, frame, arrived);
        return;
    }
    if (visitor_ticket_ == WaitingList::Ticket::none) {
        on_first_frame();
        visitor_ticket_ = gate_.visitors.add(host_, arrived, [self = shared_from_this()](WaitingList::Cause /*cause*/) {
            count(self->gate_.counters.refused_connections);
            self->disconnect(room::Departure::dropped);
            self->on_crowded_out();
        });
        gate_.reception.connect(*this, encoding, host_, arrived);
    }
    gate_.reception.receive(*this, frame, arrived);
}

void Peer::refuse_frame(std::string_view detail, Time arrived) {
    if (!moved()) gate_.reception.refuse_frame(*this, detail, arrived);
    if (room_ != nullptr) room_->refuse_frame(connection_, detail, arrived);
}

void Peer::disconnect(room::Departure departure) {
    if (!moved()) gate_.reception.disconnect(*this);
    if (room_ != nullptr) room_->disconnect(connection_, departure);
    let_go();
}

void Peer::close(std::string_view reason) {
    let_go();
    hang_up(reason);
}

void Peer::let_go() {
    outbox().keep_until_flush(shared_from_this());
    if (!moved()) gate_.visitors.remove(visitor_ticket_);
    room_ = nullptr;
    self_.reset();
}

void Peer::move_to(std::shared_ptr<Inbox> inbox, room::Entrant entrant, Time now) {
    Parcel entry{Parcel::Kind::entry, shared_from_this(), now, 0, std::make_unique<room::Entrant>(std::move(entrant))};
    gate_.visitors.remove(visitor_ticket_);
    inbox_ = std::move(inbox);
    on_move();
    inbox_->push(std::move(entry));
}

void Peer::forward(Parcel::Kind kind, std::string_view bytes, Time arrived) {
    waiting_cost_.fetch_add(cost_of(kind, bytes.size()), std::memory_order_relaxed);
    inbox_->push({kind, shared_from_this(), arrived}, bytes);
}

bool Peer::over_quota() const {
    return waiting_cost_.load(std::memory_order_relaxed) >= peer_quota;
}

room::Admission Peer::enter(room::Room& room, room::Entrant& entrant, Time now) {
    room_ = &room;
    self_ = shared_from_this();
    const room::Admission admission = room.enter(std::move(entrant.visitor), entrant.pass, now);
    if (const auto* connection = std::get_if<room::ConnectionId>(&admission)) connection_ = *connection;
    return admission;
}

void Peer::take(const Parcel& parcel, std::string_view bytes) {
    waiting_cost_.fetch_sub(cost_of(parcel.kind, bytes.size()), std::memory_order_relaxed);
    if (room_ == nullptr) return;
    switch (parcel.kind) {
        case Parcel::Kind::datagram:
            return receive_datagram(bytes, parcel.arrived);
        case Parcel::Kind::frame:
            return room_->receive(connection_, bytes, parcel.arrived);
        case Parcel::Kind::wrong_frame:
            return refuse_frame(bytes, parcel.arrived);
        case Parcel::Kind::alive:
            return room_->keep_alive(connection_, parcel.arrived);
        case Parcel::Kind::left:
            return disconnect(room::Departure::left);
        case Parcel::Kind::dropped:
            disconnect(room::Departure::dropped);
            return on_dropped();
        case Parcel::Kind::entry:
            return;
    }
}

}  // namespace helipad::net
