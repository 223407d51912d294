#include "server/hosting/room_pool.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "protocol/dtls/certificate.hpp"
#include "server/hosting/cores.hpp"
#include "server/hosting/load_balance.hpp"

namespace helipad::hosting {

using room::RoomId;
using room::RoomOutcome;

namespace {

constexpr std::chrono::milliseconds balance_interval{500};
constexpr std::chrono::seconds reopen_delay{5};

}  // namespace

RoomPool::RoomPool(const ServerOptions& options, net::NetworkCounters& counters, net::NetworkTaskQueue& network_tasks,
                   int udp_socket)
    : options_(options),
      counters_(counters),
      network_tasks_(network_tasks),
      udp_socket_(udp_socket),
      max_threads_(options.threads != 0 ? options.threads : usable_cores()),
      lobby_({options.worlds, options.max_rooms, options.room_expiry, options.limits.max_waiting,
              protocol::random_number, options.rooms_per_player},
             *this) {}

void RoomPool::start(net::UdpDemux& demux, std::function<void()> on_ready,
                     std::function<void(std::exception_ptr)> on_fatal) {
    on_ready_ = std::move(on_ready);
    on_fatal_ = std::move(on_fatal);
    context_.emplace(options_, counters_, demux, network_tasks_, lobby_, std::bind_front(&RoomPool::on_opened, this),
                     std::bind_front(&RoomPool::on_failed, this), std::bind_front(&RoomPool::on_low_memory, this),
                     std::bind_front(&RoomPool::on_closed, this),
                     std::bind_front(&RoomPool::reserve_for_players, this));
    for (const RoomSpec& spec : options_.rooms) {
        const room::Lobby::OpenResult result = lobby_.open_at_start(spec, Clock::now());
        if (result.outcome != RoomOutcome::done) {
            return on_fatal_(std::make_exception_ptr(std::invalid_argument(result.detail)));
        }
        starting_.insert(result.room);
    }
    started_ = true;
    if (starting_.empty()) on_ready_();
}

void RoomPool::maintain(Time now) {
    lobby_.expire(now);
    if (stopping_ || now < next_balance_) return;
    next_balance_ = now + balance_interval;
    balance_threads();
    for (auto& [room, entry] : entries_) {
        if (!entry.reopen_at || now < *entry.reopen_at || entry.deferred_tasks || !is_open(room)) continue;
        entry.reopen_at.reset();
        begin_move(room, loader_index);
    }
}

void RoomPool::stop() {
    stopping_ = true;
    // The network thread may run no more tasks, so a room that is moving stays where it was.
    for (const auto& [room, entry] : entries_) finish_move(room, entry.thread);
    lobby_.drain();
    lobby_.close_all();
}

void RoomPool::join_threads() {
    for (ThreadEntry& thread : threads_) thread.worker.reset();
    loader_.worker.reset();
}

void RoomPool::send_to_room(room::AdmittedConnection admitted) {
    const RoomId room = admitted.reservation.room;
    auto& peer = static_cast<net::Peer&>(*admitted.link);
    peer.move_to_room(entries_.at(room).runner->queue(), std::move(admitted), Clock::now());
    post(room, &RoomRunner::process_queue);
}

void RoomPool::open_room(RoomSpec spec, RoomOpenedCallback done) {
    room::Lobby::OpenResult result = lobby_.open(std::move(spec), Clock::now());
    if (result.outcome != RoomOutcome::done) return done(result.outcome, std::move(result.detail));
    entries_.at(result.room).opened = std::move(done);
}

void RoomPool::close_room(const std::string& name, RoomClosedCallback done) {
    const std::optional<RoomId> room = lobby_.find(name);
    if (!room) return done(RoomOutcome::no_such_room);
    entries_.at(*room).closed = std::move(done);
    lobby_.close(*room);
}

void RoomPool::run_in_room(const std::string& name, std::function<void(RoomHost*)> task) {
    const std::optional<RoomId> room = lobby_.find(name);
    if (!room) return task(nullptr);
    post(*room, [task = std::move(task)](RoomRunner& runner) { runner.run_task(task); });
}

std::vector<RoomStatus> RoomPool::rooms() const {
    const std::scoped_lock lock(mutex_);
    std::vector<RoomStatus> list;
    for (const auto& [room, entry] : entries_) {
        if (std::optional<RoomStatus> status = entry.runner->status()) list.push_back(std::move(*status));
    }
    return list;
}

bool RoomPool::any_stalled(Time now) const {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(entries_, [&](const auto& entry) { return entry.second.runner->stalled(now); });
}

void RoomPool::open(RoomId room, const RoomSpec& spec) {
    const std::size_t thread = started_ ? loader_index : choose_thread();
    {
        const std::scoped_lock lock(mutex_);
        entries_.emplace(room, RoomEntry{std::make_shared<RoomRunner>(room, spec, *context_)});
    }
    assign(room, thread);
    started_ ? load(room) : post(room, &RoomRunner::open);
}

void RoomPool::load(RoomId room) {
    post(room, &RoomRunner::open);
    begin_move(room, std::nullopt);
}

void RoomPool::close(RoomId room) {
    post(room, [server_stops = stopping_](RoomRunner& runner) { runner.close(server_stops); });
}

void RoomPool::release_account(RoomId room, const std::string& account) {
    post(room, [account](RoomRunner& runner) {
        runner.run_task([&](RoomHost* host) {
            if (host != nullptr) host->room().release_account(account, Clock::now());
        });
    });
}

RoomPool::ThreadEntry& RoomPool::thread_at(std::size_t index) {
    return index == loader_index ? loader_ : threads_.at(index);
}

// The least loaded, or a new one while there is a core for it.
std::size_t RoomPool::choose_thread() {
    // A room that is new or at rest shows no load, but soon may.
    constexpr double load_of_any_room = 0.02;
    const auto estimated_load = [](const ThreadEntry& thread) {
        return thread.worker->context().load + load_of_any_room * thread.rooms;
    };
    const auto least = std::ranges::min_element(threads_, {}, estimated_load);
    if (least != threads_.end() && (least->rooms == 0 || threads_.size() >= max_threads_)) {
        return static_cast<std::size_t>(least - threads_.begin());
    }
    threads_.push_back({std::make_unique<RoomThread>(udp_socket_, network_tasks_, counters_)});
    return threads_.size() - 1;
}

void RoomPool::balance_threads() {
    std::vector<RoomId> rooms;
    std::vector<RoomPlacement> placements;
    for (const auto& [room, entry] : entries_) {
        if (entry.deferred_tasks || !is_open(room)) continue;
        rooms.push_back(room);
        placements.push_back({entry.thread, entry.runner->demand()});
    }
    rebalance(placements, threads_.size());
    for (std::size_t index = 0; index < rooms.size(); ++index) {
        const RoomEntry& entry = entries_.at(rooms[index]);
        if (placements[index].thread == entry.thread) continue;
        options_.info(printable(
            fmt::format("room \"{}\" moves to another thread, as its own is overloaded", entry.runner->spec().name)));
        begin_move(rooms[index], placements[index].thread);
    }
}

bool RoomPool::is_open(RoomId room) const {
    return lobby_.find(entries_.at(room).runner->spec().name) == room;
}

void RoomPool::begin_move(RoomId room, std::optional<std::size_t> thread) {
    RoomEntry& entry = entries_.at(room);
    entry.deferred_tasks.emplace();
    thread_at(entry.thread).worker->release(entry.runner, [this, room, thread] {
        network_tasks_.post([this, room, thread] {
            if (stopping_) return;
            finish_move(room, thread ? *thread : choose_thread());
            if (thread == loader_index && is_open(room)) load(room);
        });
    });
}

void RoomPool::finish_move(RoomId room, std::size_t thread) {
    RoomEntry& entry = entries_.at(room);
    if (!entry.deferred_tasks) return;
    std::vector<RunnerTask> tasks = *std::exchange(entry.deferred_tasks, std::nullopt);
    --thread_at(entry.thread).rooms;
    assign(room, thread);
    for (RunnerTask& task : tasks) post(room, std::move(task));
}

void RoomPool::assign(RoomId room, std::size_t thread) {
    if (thread == loader_index && !loader_.worker)
        loader_.worker = std::make_unique<RoomThread>(udp_socket_, network_tasks_, counters_);
    entries_.at(room).thread = thread;
    ++thread_at(thread).rooms;
    post(room, [&thread_context = thread_at(thread).worker->context()](RoomRunner& runner) {
        runner.attach_to_thread(thread_context);
    });
}

void RoomPool::post(RoomId room, RunnerTask task) {
    RoomEntry& entry = entries_.at(room);
    if (entry.deferred_tasks) return entry.deferred_tasks->push_back(std::move(task));
    if (const auto& worker = thread_at(entry.thread).worker) worker->post(entry.runner, std::move(task));
}

void RoomPool::on_opened(RoomId room) {
    RoomEntry& entry = entries_.at(room);
    const RoomSpec& spec = entry.runner->spec();
    entry.failure.reset();
    if (!starting_.contains(room))
        options_.info(printable(fmt::format(R"(room "{}" has opened, with the world "{}")", spec.name, spec.world)));
    if (const RoomOpenedCallback done = std::exchange(entry.opened, {})) done(RoomOutcome::done, spec.name);
    entry.has_opened = true;
    for (const auto& move : std::exchange(entry.waiting_moves, {})) move(true);
    finish_starting(room);
}

void RoomPool::finish_starting(RoomId room) {
    if (starting_.erase(room) != 0 && starting_.empty() && !stopping_) on_ready_();
}

void RoomPool::on_failed(RoomId room, const RoomFailure& failure) {
    RoomEntry& entry = entries_.at(room);
    const RoomSpec& spec = entry.runner->spec();
    const bool starting = starting_.contains(room);
    const bool must_stay = spec.permanent && !entry.opened;
    const bool failed_before = entry.failure.has_value();
    const bool fatal = failure.out_of_memory ? starting && spec.name == spec.world : starting || must_stay;
    if (fatal && !failed_before) return on_fatal_(failure.exception);
    if (!failed_before || entry.failure->out_of_memory != failure.out_of_memory) {
        options_.warn(printable(fmt::format("room \"{}\" has failed, and is closed{}: {}", spec.name,
                                            must_stay ? " until it can open again" : "", failure.cause)));
    }
    entry.failure = failure;
    if (must_stay && is_open(room)) {
        post(room, &RoomRunner::suspend);
        entry.reopen_at = Clock::now() + reopen_delay;
    } else {
        lobby_.fail(room);
    }
    finish_starting(room);
}

// Evicts the room whose scripts use most memory, since the room that noticed may be a small one.
void RoomPool::on_low_memory(const RoomFailure& shortage) {
    const auto bytes = [](const auto& entry) { return entry.second.runner->script_bytes(); };
    const auto largest = std::ranges::max_element(entries_, {}, bytes);
    if (largest != entries_.end())
        post(largest->first, [shortage](RoomRunner& runner) { runner.evict_for_memory(shortage); });
}

void RoomPool::on_closed(RoomId room) {
    std::unique_lock lock(mutex_);
    const RoomEntry entry = std::move(entries_.extract(room).mapped());
    lock.unlock();
    --thread_at(entry.thread).rooms;
    lobby_.on_closed(room);
    if (!stopping_) options_.info(printable(fmt::format("room \"{}\" has closed", entry.runner->spec().name)));
    if (entry.opened) entry.opened(RoomOutcome::failed, entry.failure ? entry.failure->cause : "");
    for (const auto& move : entry.waiting_moves) move(false);
    if (entry.closed) entry.closed(RoomOutcome::done);
}

}  // namespace helipad::hosting
