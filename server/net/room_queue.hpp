#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/room/join/join_queue.hpp"

namespace helipad::net {

class SendBatch;
class Peer;

// A datagram, frame or connection event from a client, on its way to the room's thread.
struct InboundMessage {
    enum class Kind : std::uint8_t {
        enter_room,
        datagram,       // still encrypted
        frame,          // from a WebSocket
        invalid_frame,  // its bytes say what was wrong
        keep_alive,
        left,
        dropped,
    };

    Kind kind;
    std::shared_ptr<Peer> peer;
    Time arrived;
    std::size_t size = 0;
    std::unique_ptr<room::AdmittedConnection> admitted;
};

// The messages that wait for a room's thread, in order of arrival. Any thread may push, and pushing wakes no thread.
class RoomQueue {
public:
    struct MessageBatch {
        std::vector<InboundMessage> messages;
        std::string bytes;  // of each in turn
    };

    void push(InboundMessage message, std::string_view bytes = {}) {
        message.size = bytes.size();
        const std::scoped_lock lock(mutex_);
        if (closed_) return;
        contents_.messages.push_back(std::move(message));
        contents_.bytes.append(bytes);
    }

    // Exchanges the contents for empty ones, whose memory is reused.
    void swap(MessageBatch& empty) {
        const std::scoped_lock lock(mutex_);
        std::swap(contents_, empty);
    }

    // Hands over one peer's messages, in their order.
    void move_messages(const Peer& peer, RoomQueue& to) {
        MessageBatch moved;
        {
            const std::scoped_lock lock(mutex_);
            MessageBatch all = std::exchange(contents_, {});
            std::string_view bytes = all.bytes;
            for (InboundMessage& message : all.messages) {
                MessageBatch& batch = message.peer.get() == &peer ? moved : contents_;
                batch.bytes.append(bytes.substr(0, message.size));
                bytes.remove_prefix(message.size);
                batch.messages.push_back(std::move(message));
            }
        }
        const std::scoped_lock lock(to.mutex_);
        std::ranges::move(moved.messages, std::back_inserter(to.contents_.messages));
        to.contents_.bytes.append(moved.bytes);
    }

    // Drops all present and future messages, because messages and peers would keep each other alive.
    void close() {
        const std::scoped_lock lock(mutex_);
        closed_ = true;
        contents_ = {};
    }

    // Where replies go: the batch of the thread that runs the room now. Only that thread uses this.
    SendBatch* send_batch = nullptr;

private:
    std::mutex mutex_;
    MessageBatch contents_;
    bool closed_ = false;
};

}  // namespace helipad::net
