#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "server/net/gate.hpp"
#include "server/net/inbox.hpp"
#include "server/room/room.hpp"

namespace helipad::net {

// A client on either transport. Its owner is the network's thread until it moves, and from then on its room's. The
// calls of room::Link come from the owner.
class Peer : public room::Link, public std::enable_shared_from_this<Peer> {
public:
    // On the network's thread, when the reception has chosen the room.
    void move_to(std::shared_ptr<Inbox> inbox, room::Entrant entrant, Time now);

    // On any thread, once it has moved.
    void forward(Parcel::Kind kind, std::string_view bytes, Time arrived);
    // So much of its own waits in the inbox that no more should. One client thus takes a bounded part of a tick.
    [[nodiscard]] bool over_quota() const;

    // On the room's thread.
    room::Admission enter(room::Room& room, room::Entrant& entrant, Time now);
    void take(const Parcel& parcel, std::string_view bytes);

    void close(std::string_view reason) final;

protected:
    Peer(Gate& gate, std::string host) : gate_(gate), host_(std::move(host)) {}

    // These three are the owner's. The first frame sets the encoding.
    void deliver(std::string_view frame, room::Encoding encoding, Time arrived);
    void refuse_frame(std::string_view detail, Time arrived);
    // The client has gone, or must, without a goodbye.
    void disconnect(room::Departure departure);

    [[nodiscard]] bool moved() const { return inbox_ != nullptr; }
    [[nodiscard]] Gate& gate() const { return gate_; }
    [[nodiscard]] Outbox& outbox() const { return moved() ? *inbox_->outbox : gate_.outbox; }
    [[nodiscard]] const std::string& host() const { return host_; }

private:
    // On the network's thread: its first frame has come; it is about to move; it must make way for a newer visitor.
    virtual void on_first_frame() = 0;
    virtual void on_move() {}
    virtual void on_crowded_out() = 0;
    // On the owner's.
    virtual void receive_datagram(std::string_view /*datagram*/, Time /*arrived*/) {}
    virtual void on_dropped() {}
    virtual void hang_up(std::string_view reason) = 0;

    void let_go();

    // What every message reads comes first, and so shares a cache line.
    std::atomic<std::size_t> waiting_cost_ = 0;
    std::shared_ptr<Inbox> inbox_;
    room::Room* room_ = nullptr;  // while it is in there
    room::ConnectionId connection_{};

    std::shared_ptr<Peer> self_;  // while it is in a room
    Gate& gate_;
    std::string host_;
    WaitingList::Ticket visitor_ticket_{};
};

}  // namespace helipad::net
