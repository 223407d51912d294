#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>

#include "server/ops/hosting/catalog.hpp"

namespace helipad::ops {

// The thread that reads files again, since that may take longer than a tick or the network can wait.
class Reloader {
public:
    // It keeps the catalog fresh, and calls `on_request`, which must not throw, after each request().
    Reloader(Catalog& catalog, std::function<void()> on_request);

    void request();

private:
    void work(const std::stop_token& stop);

    Catalog& catalog_;
    std::function<void()> on_request_;
    std::mutex mutex_;
    std::condition_variable_any wake_;
    bool requested_ = false;
    std::jthread thread_;
};

}  // namespace helipad::ops
