#pragma once

#include <functional>
#include <mutex>
#include <utility>

#include <boost/asio/post.hpp>

#include "server/net/sockets.hpp"

namespace helipad::net {

// How other threads have the network's thread do something, in the order asked. It may outlive the server.
class Mailbox {
public:
    explicit Mailbox(asio::io_context& io) : io_(&io) {}

    // False, and the task is dropped, once the mailbox is closed.
    bool post(std::function<void()> task) {
        const std::scoped_lock lock(mutex_);
        if (io_ != nullptr) asio::post(*io_, std::move(task));
        return io_ != nullptr;
    }

    void close() {
        const std::scoped_lock lock(mutex_);
        io_ = nullptr;
    }

private:
    std::mutex mutex_;
    asio::io_context* io_;
};

}  // namespace helipad::net
