#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace helipad::storage {

// A thread that does jobs in order. Jobs must not throw, and whoever posts them must bound their number.
class WorkerThread {
public:
    WorkerThread();
    WorkerThread(const WorkerThread&) = delete;
    WorkerThread& operator=(const WorkerThread&) = delete;
    // Finishes the remaining jobs.
    ~WorkerThread();

    void post(std::function<void()> job);
    // Waits for the jobs posted so far.
    void wait();

private:
    void run();

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::function<void()>> jobs_;
    std::uint64_t posted_ = 0, done_ = 0;
    bool stopping_ = false;
    std::thread thread_;
};

}  // namespace helipad::storage
