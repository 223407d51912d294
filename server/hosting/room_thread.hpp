#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <unordered_map>

#include "server/hosting/fair_scheduler.hpp"
#include "server/hosting/room_runner.hpp"

namespace helipad::hosting {

// A thread, and the rooms that are scheduled on it.
class RoomThread {
public:
    RoomThread(int udp_socket, net::NetworkTaskQueue& network_tasks, net::NetworkCounters& counters);
    RoomThread(const RoomThread&) = delete;
    RoomThread& operator=(const RoomThread&) = delete;
    // Finishes the tasks that were posted.
    ~RoomThread();

    // From any thread. Tasks run in order, and together are scheduled like one more room, so that loading ten worlds
    // does not stop the other rooms for ten loads. A runner is scheduled for as long as it has a next run time.
    void post(std::shared_ptr<RoomRunner> runner, std::function<void(RoomRunner&)> task);
    // From any thread. Takes the runner off this thread, and calls `done` when the thread will not use it again.
    void release(std::shared_ptr<RoomRunner> runner, std::function<void()> done);

    ThreadContext& context() { return context_; }

private:
    struct QueuedTask {
        std::shared_ptr<RoomRunner> runner;
        std::function<void(RoomRunner&)> run;
        std::function<void()> done;
    };

    void add(QueuedTask task);
    void run();
    bool wait_for_work(bool just_ran);
    void run_task();
    void reschedule(const std::shared_ptr<RoomRunner>& runner);

    ThreadContext context_;
    FairScheduler scheduler_;
    std::unordered_map<FairScheduler::Id, std::shared_ptr<RoomRunner>> runners_;
    bool tasks_scheduled_ = false;

    std::mutex mutex_;  // for the tasks and for stopping
    std::condition_variable wake_;
    std::deque<QueuedTask> tasks_;
    bool stopping_ = false;
    std::thread thread_;
};

}  // namespace helipad::hosting
