#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "server/net/join_context.hpp"
#include "server/net/room_queue.hpp"
#include "server/room/room.hpp"

namespace helipad::net {

// A client on UDP or a WebSocket. The network thread owns it until it moves to a room, and then the room's thread does.
// Only the owning thread calls the methods of room::Link.
class Peer : public room::Link, public std::enable_shared_from_this<Peer> {
public:
    // On the network thread, when the join queue or a script has chosen the room.
    void move_to_room(std::shared_ptr<RoomQueue> room_queue, room::AdmittedConnection admitted, Time now);
    // On the room's thread, when the room has released it. The network thread then owns it again, and its messages wait
    // for move_to_room(), or for abandon_move() after its connection has been closed.
    void leave_room();
    void abandon_move() { room_queue_->close(); }

    // Adds a message to its room's queue. Any thread may call this, once the peer has moved.
    void enqueue(InboundMessage::Kind kind, std::string_view bytes, Time arrived);
    // True if this peer has queued as much as it may. One client therefore takes a bounded part of a tick.
    [[nodiscard]] bool over_quota() const;

    // On the room's thread.
    room::JoinResult enter_room(room::Room& room, room::AdmittedConnection& admitted, Time now);
    void handle_message(const InboundMessage& message, std::string_view bytes);

    void close(std::string_view reason) final;

protected:
    Peer(JoinContext& join_context, std::string host) : join_context_(join_context), host_(std::move(host)) {}

    // Only the owning thread calls these three. The first frame sets the encoding.
    void deliver_frame(std::string_view frame, room::Encoding encoding, Time arrived);
    void refuse_frame(std::string_view detail, Time arrived);
    // Ends the connection without a goodbye.
    void disconnect(room::DisconnectReason why);

    [[nodiscard]] bool has_moved_to_room() const { return has_moved_to_room_; }
    [[nodiscard]] JoinContext& join_context() const { return join_context_; }
    [[nodiscard]] SendBatch& send_batch() const {
        return has_moved_to_room() ? *room_queue_->send_batch : join_context_.send_batch;
    }
    [[nodiscard]] const std::string& host() const { return host_; }

private:
    // These three run on the network thread.
    virtual void on_first_frame() = 0;
    virtual void on_move_to_room() {}
    virtual void on_evicted_before_join() = 0;
    // These run on the owning thread.
    virtual void receive_datagram(std::string_view /*datagram*/, Time /*arrived*/) {}
    virtual void on_dropped() {}
    virtual void close_transport(std::string_view reason) = 0;

    void release();
    void change_queue(std::shared_ptr<RoomQueue> queue, std::optional<InboundMessage> first);

    // What every message reads comes first, and so shares a cache line.
    std::atomic<std::size_t> queued_cost_ = 0;
    std::mutex queue_mutex_;  // held to change `room_queue_`, and by other threads than the owner to use it
    std::shared_ptr<RoomQueue> room_queue_;
    bool has_moved_to_room_ = false;
    room::Room* room_ = nullptr;  // null unless it is in a room
    room::ConnectionId connection_{};

    std::shared_ptr<Peer> self_;  // while it is in a room
    JoinContext& join_context_;
    std::string host_;
    WaitingList::Ticket pending_ticket_{};
};

}  // namespace helipad::net
