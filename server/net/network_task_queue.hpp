#pragma once

#include <functional>
#include <mutex>
#include <utility>

#include <boost/asio/post.hpp>

#include "server/net/sockets.hpp"

namespace helipad::net {

// Lets other threads run tasks on the network thread, in the order posted. It may outlive the server.
class NetworkTaskQueue {
public:
    explicit NetworkTaskQueue(asio::io_context& io) : io_(&io) {}

    // Returns false, and drops the task, once the queue is closed.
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
