#include "server/net/peer.hpp"

#include <utility>

namespace helipad::net {
namespace {

constexpr std::size_t peer_quota = std::size_t{256} * 1024;

// Small messages cost time, and large ones cost memory.
std::size_t queue_cost(InboundMessage::Kind kind, std::size_t bytes) {
    return bytes + (kind == InboundMessage::Kind::datagram ? 1024 : 256);
}

}  // namespace

void Peer::deliver_frame(std::string_view frame, room::Encoding encoding, Time arrived) {
    if (has_moved_to_room()) {
        if (room_ != nullptr) room_->receive(connection_, frame, arrived);
        return;
    }
    if (pending_ticket_ == WaitingList::Ticket::none) {
        on_first_frame();
        pending_ticket_ = join_context_.pending.add(host_, arrived,
                                                    [self = shared_from_this()](WaitingList::EvictionCause /*cause*/) {
                                                        count(self->join_context_.counters.refused_connections);
                                                        self->disconnect(room::DisconnectReason::dropped);
                                                        self->on_evicted_before_join();
                                                    });
        join_context_.join_queue.connect(*this, encoding, host_, arrived);
    }
    join_context_.join_queue.receive(*this, frame, arrived);
}

void Peer::refuse_frame(std::string_view detail, Time arrived) {
    if (!has_moved_to_room()) join_context_.join_queue.refuse_frame(*this, detail, arrived);
    if (room_ != nullptr) room_->refuse_frame(connection_, detail, arrived);
}

void Peer::disconnect(room::DisconnectReason why) {
    if (!has_moved_to_room()) join_context_.join_queue.disconnect(*this);
    if (room_ != nullptr) room_->disconnect(connection_, why);
    release();
}

void Peer::close(std::string_view reason) {
    release();
    close_transport(reason);
}

void Peer::release() {
    send_batch().keep_until_flush(shared_from_this());
    if (!has_moved_to_room()) join_context_.pending.remove(pending_ticket_);
    room_ = nullptr;
    self_.reset();
}

void Peer::move_to_room(std::shared_ptr<RoomQueue> room_queue, room::AdmittedConnection admitted, Time now) {
    InboundMessage message{InboundMessage::Kind::enter_room, shared_from_this(), now, 0,
                           std::make_unique<room::AdmittedConnection>(std::move(admitted))};
    if (has_moved_to_room()) return change_queue(std::move(room_queue), std::move(message));
    join_context_.pending.remove(pending_ticket_);
    room_queue_ = std::move(room_queue);
    has_moved_to_room_ = true;
    on_move_to_room();
    room_queue_->push(std::move(message));
}

void Peer::leave_room() {
    room_ = nullptr;
    self_.reset();
    auto waiting = std::make_shared<RoomQueue>();
    waiting->send_batch = &join_context_.send_batch;
    change_queue(std::move(waiting), std::nullopt);
}

// The room's thread may take the first message at once, and so own the peer before the others have followed.
void Peer::change_queue(std::shared_ptr<RoomQueue> queue, std::optional<InboundMessage> first) {
    const std::scoped_lock lock(queue_mutex_);
    const std::shared_ptr<RoomQueue> old = std::exchange(room_queue_, std::move(queue));
    if (first) room_queue_->push(std::move(*first));
    old->move_messages(*this, *room_queue_);
}

void Peer::enqueue(InboundMessage::Kind kind, std::string_view bytes, Time arrived) {
    queued_cost_.fetch_add(queue_cost(kind, bytes.size()), std::memory_order_relaxed);
    const std::scoped_lock lock(queue_mutex_);
    room_queue_->push({kind, shared_from_this(), arrived}, bytes);
}

bool Peer::over_quota() const {
    return queued_cost_.load(std::memory_order_relaxed) >= peer_quota;
}

room::JoinResult Peer::enter_room(room::Room& room, room::AdmittedConnection& admitted, Time now) {
    room_ = &room;
    self_ = shared_from_this();
    const room::JoinResult result = room.enter(std::move(admitted.pending), admitted.identity, now);
    if (const auto* connection = std::get_if<room::ConnectionId>(&result)) connection_ = *connection;
    return result;
}

void Peer::handle_message(const InboundMessage& message, std::string_view bytes) {
    queued_cost_.fetch_sub(queue_cost(message.kind, bytes.size()), std::memory_order_relaxed);
    if (room_ == nullptr) return;
    switch (message.kind) {
        case InboundMessage::Kind::datagram:
            return receive_datagram(bytes, message.arrived);
        case InboundMessage::Kind::frame:
            return room_->receive(connection_, bytes, message.arrived);
        case InboundMessage::Kind::invalid_frame:
            return refuse_frame(bytes, message.arrived);
        case InboundMessage::Kind::keep_alive:
            return room_->keep_alive(connection_, message.arrived);
        case InboundMessage::Kind::left:
            return disconnect(room::DisconnectReason::left);
        case InboundMessage::Kind::dropped:
            disconnect(room::DisconnectReason::dropped);
            return on_dropped();
        case InboundMessage::Kind::enter_room:
            return;
    }
}

}  // namespace helipad::net
