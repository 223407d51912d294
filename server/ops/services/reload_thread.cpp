#include "server/ops/services/reload_thread.hpp"

#include <chrono>
#include <utility>

namespace helipad::ops {

ReloadThread::ReloadThread(WorldCatalog& catalog, Refresh refresh)
    : catalog_(catalog), refresh_(std::move(refresh)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void ReloadThread::request() {
    {
        const std::scoped_lock lock(mutex_);
        requested_ = true;
    }
    wake_.notify_one();
}

void ReloadThread::run(const std::stop_token& stop) {
    constexpr std::chrono::milliseconds pause{200};
    while (!stop.stop_requested()) {
        std::unique_lock lock(mutex_);
        const bool requested = wake_.wait_for(lock, stop, pause, [this] { return std::exchange(requested_, false); });
        lock.unlock();
        refresh_(Clock::now(), requested);
        catalog_.refresh(Clock::now());
    }
}

}  // namespace helipad::ops
