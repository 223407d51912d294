#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>

#include "server/ops/services/world_catalog.hpp"

namespace helipad::ops {

// The thread that reads files again, since that may take longer than a tick or the network can wait.
class ReloadThread {
public:
    // It keeps the catalog fresh, and calls `refresh`, which must not throw, a few times a second and on request().
    using Refresh = std::function<void(Time now, bool requested)>;
    ReloadThread(WorldCatalog& catalog, Refresh refresh);

    void request();

private:
    void run(const std::stop_token& stop);

    WorldCatalog& catalog_;
    Refresh refresh_;
    std::mutex mutex_;
    std::condition_variable_any wake_;
    bool requested_ = false;
    std::jthread thread_;
};

}  // namespace helipad::ops
