#include "server/hosting/room_thread.hpp"

#include <limits>
#include <utility>

#include <pthread.h>

namespace helipad::hosting {
namespace {

constexpr FairScheduler::Id task_queue_id = std::numeric_limits<FairScheduler::Id>::max();

}  // namespace

RoomThread::RoomThread(int udp_socket, net::NetworkTaskQueue& network_tasks, net::NetworkCounters& counters)
    : context_{net::SendBatch(udp_socket, network_tasks, counters)}, thread_([this] { run(); }) {}

RoomThread::~RoomThread() {
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
    }
    wake_.notify_one();
    thread_.join();
}

void RoomThread::post(std::shared_ptr<RoomRunner> runner, std::function<void(RoomRunner&)> task) {
    add({std::move(runner), std::move(task)});
}

void RoomThread::release(std::shared_ptr<RoomRunner> runner, std::function<void()> done) {
    add({std::move(runner), &RoomRunner::detach_from_thread, std::move(done)});
}

void RoomThread::add(QueuedTask task) {
    {
        const std::scoped_lock lock(mutex_);
        tasks_.push_back(std::move(task));
    }
    wake_.notify_one();
}

void RoomThread::run() {
    ::pthread_setname_np(::pthread_self(), "helipad-rooms");
    for (bool busy = false; wait_for_work(busy);) {
        const Time began = Clock::now();
        const std::optional<FairScheduler::Id> next = scheduler_.pop_due(began);
        busy = next.has_value();
        if (!next) continue;
        if (*next == task_queue_id) {
            run_task();
            scheduler_.charge(*next, Clock::now() - began);
        } else {
            const std::shared_ptr<RoomRunner> runner = runners_.at(*next);
            runner->run_due_work();
            scheduler_.charge(*next, Clock::now() - began);
            reschedule(runner);
        }
    }
}

// Returns false when it is time to stop. After a turn it does not wait, as another may be due.
bool RoomThread::wait_for_work(bool just_ran) {
    std::unique_lock lock(mutex_);
    const auto has_work = [this] { return stopping_ || !tasks_.empty(); };
    if (!just_ran) {
        if (const std::optional<Time> due = scheduler_.next_due()) {
            wake_.wait_until(lock, *due, has_work);
        } else {
            wake_.wait(lock, has_work);
        }
    }
    if (tasks_.empty()) return !stopping_;
    if (!std::exchange(tasks_scheduled_, true)) scheduler_.schedule(task_queue_id, Time::min());
    return true;
}

void RoomThread::run_task() {
    std::unique_lock lock(mutex_);
    const QueuedTask task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    tasks_scheduled_ = false;
    task.run(*task.runner);
    reschedule(task.runner);
    if (task.done) task.done();
}

void RoomThread::reschedule(const std::shared_ptr<RoomRunner>& runner) {
    const auto id = static_cast<FairScheduler::Id>(runner->id());
    if (const std::optional<Time> due = runner->next_run_time()) {
        runners_.try_emplace(id, runner);
        scheduler_.schedule(id, *due);
    } else {
        runners_.erase(id);
        scheduler_.remove(id);
    }
}

}  // namespace helipad::hosting
