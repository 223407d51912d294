#include "server/hosting/room_runner.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "protocol/dtls/certificate.hpp"
#include "server/hosting/load_balance.hpp"
#include "server/hosting/memory.hpp"
#include "server/net/peer.hpp"
#include "server/room/session/goodbye.hpp"

namespace helipad::hosting {
namespace {

constexpr std::chrono::milliseconds host_maintenance_interval{200};
constexpr std::chrono::seconds stall_timeout{5};
constexpr double demand_smoothing = 1.0 / 16;
// So that one long tick, such as that of a pause, does not pass for an overload.
constexpr double max_demand = 4;
constexpr const char* out_of_memory = "the server is out of memory";

// How often to read input between ticks. A big room reads often, so that little is left for the tick. A room with a low
// tick rate still answers soon.
Duration read_interval(const room::Occupancy& occupancy) {
    constexpr int many_clients = 256;
    return std::chrono::milliseconds(occupancy.players + occupancy.spectators > many_clients ? 4 : 25);
}

}  // namespace

RoomRunner::RoomRunner(room::RoomId id, RoomSpec spec, const RunnerContext& context)
    : id_(id), spec_(std::move(spec)), context_(context) {}

void RoomRunner::attach_to_thread(ThreadContext& thread) {
    thread_ = &thread;
    queue_->send_batch = &thread.send_batch;
    thread.runners.push_back(this);
    thread.load += demand_;
}

void RoomRunner::detach_from_thread() {
    thread_->load = std::max(0.0, thread_->load - demand_);
    std::erase(thread_->runners, this);
    thread_ = nullptr;
}

std::optional<RoomStatus> RoomRunner::status() const {
    const std::scoped_lock lock(mutex_);
    return status_;
}

bool RoomRunner::stalled(Time now) const {
    const std::scoped_lock lock(mutex_);
    return status_ && status_->ticking && now - last_tick_ >= stall_timeout;
}

template <typename Work>
void RoomRunner::run_guarded(const Work& work) {
    try {
        work();
        if (usable()) publish_status(Clock::now());
    } catch (const OutOfMemory& error) {
        fail({std::current_exception(), error.what(), true});
    } catch (const std::bad_alloc&) {
        fail({std::current_exception(), out_of_memory, true});
    } catch (const std::exception& error) {
        fail({std::current_exception(), error.what()});
    }
    thread_->send_batch.flush();
}

void RoomRunner::fail(RoomFailure failure) {
    failure_ = failure;
    context_.network_tasks.post(
        [&context = context_, id = id_, failure = std::move(failure)] { context.on_failed(id, failure); });
}

// The text that players get in the goodbye.
std::string RoomRunner::close_reason() const {
    if (!failure_) return "the room was closed";
    return failure_->out_of_memory ? out_of_memory : "the room has failed; the server's log says why";
}

void RoomRunner::open() {
    room::RoomOptions options{.make_token = [id = id_] { return room::resume_token(id, protocol::random_token()); },
                              .name = spec_.name};
    options.on_account = [&context = context_, id = id_](const std::string& account, bool present) {
        context.network_tasks.post(
            [&context, id, account, present] { context.lobby.report_account(id, account, present); });
    };
    options.move_players = [&context = context_, id = id_](script::PlayerMove move) {
        context.network_tasks.post([&context, id, move = std::move(move)] { context.on_move_requested(id, move); });
    };
    options.random = protocol::random_number;
    options.check_memory = [this] { check_memory(); };
    run_guarded([&] {
        require_memory(MemoryUse::new_room);
        std::unique_ptr<RoomHost> host = context_.options.open_room(spec_, std::move(options));
        require_memory(MemoryUse::new_room);
        host_ = std::move(host);
        failure_.reset();
        const std::scoped_lock lock(mutex_);
        status_ = RoomStatus{spec_};
    });
    if (usable()) context_.network_tasks.post([&context = context_, id = id_] { context.on_opened(id); });
}

void RoomRunner::check_memory() {
    if (!host_) return require_memory(MemoryUse::new_room);
    const std::optional<MemoryLimit> limit = find_memory_shortage(MemoryUse::running_room);
    if (!limit) return;
    context_.network_tasks.post([&context = context_, cause = std::string(OutOfMemory(*limit).what())] {
        context.on_low_memory({.cause = cause, .out_of_memory = true});
    });
    require_memory(MemoryUse::rest_of_tick);
}

void RoomRunner::evict_for_memory(const RoomFailure& shortage) {
    run_guarded([&] {
        if (!usable() || !find_memory_shortage(MemoryUse::running_room)) return;
        host_->before_close(Clock::now());
        fail(shortage);
    });
}

void RoomRunner::suspend() {
    close_host(false);
    reported_.players = reported_.spectators = 0;
    context_.network_tasks.post([&lobby = context_.lobby, id = id_, empty_occupancy = reported_] {
        lobby.report_occupancy(id, empty_occupancy, Clock::now());
    });
}

std::optional<Time> RoomRunner::next_run_time() const {
    if (!usable() || thread_ == nullptr) return std::nullopt;
    if (!schedule_) {
        // Idle rooms wake together.
        return next_maintenance_ - next_maintenance_.time_since_epoch() % host_maintenance_interval +
               host_maintenance_interval;
    }
    const Time tick_due = schedule_->due();
    return next_read_ + std::chrono::milliseconds(2) < tick_due ? next_read_ : tick_due;
}

void RoomRunner::run_due_work() {
    run_guarded([&] {
        const Time now = Clock::now();
        if (schedule_ && now >= schedule_->due()) {
            tick();
        } else if (schedule_) {
            context_.demux.read();
            dispatch_messages();
            work_between_ticks_ += Clock::now() - now;
        }
        if (schedule_) next_read_ = Clock::now() + read_interval(reported_);
        if (now < next_maintenance_) return;
        next_maintenance_ = now + host_maintenance_interval / (schedule_ ? 1 : 2);
        host_->maintain(now);
    });
}

void RoomRunner::tick() {
    room::Room& room = host_->room();
    const Time began = Clock::now();
    context_.demux.read();
    dispatch_messages();
    // After the last player leaves there is one more tick, so that scripts are notified.
    const bool is_empty = room.occupancy().empty();
    host_->before_tick(Clock::now());
    room.tick(Clock::now());
    thread_->send_batch.flush();

    const Time ended = Clock::now();
    const Duration took = ended - began;
    schedule_->set_rate(room.world().def().tick_rate);
    const Duration period = schedule_->period();
    const std::uint64_t skipped = schedule_->finish_tick(ended);
    const bool is_late = ended > schedule_->due();
    const Duration busy = took + std::exchange(work_between_ticks_, {});
    const double demand = std::min(to_seconds(busy) / to_seconds(period), max_demand);
    set_demand(is_empty ? 0 : demand_ + (demand - demand_) * demand_smoothing);
    room.set_load(attributed_load());
    if (is_empty) schedule_.reset();

    net::count(context_.counters.ticks);
    if (is_late) net::count(context_.counters.late_ticks);
    net::count(context_.counters.skipped_ticks, skipped);
    {
        const std::scoped_lock lock(mutex_);
        last_tick_ = ended;
        ++status_->ticks;
        status_->overruns += took > period ? 1 : 0;
        status_->skipped_ticks += skipped;
    }
    host_->after_tick(ended, took);
}

void RoomRunner::process_queue() {
    run_guarded([&] { dispatch_messages(); });
}

void RoomRunner::dispatch_messages() {
    if (inbound_.messages.empty()) queue_->swap(inbound_);  // else the room threw halfway through them
    std::string_view bytes = inbound_.bytes;
    for (net::InboundMessage& message : inbound_.messages) {
        if (message.admitted) {
            admit(std::exchange(message, {}));
        } else if (usable()) {
            message.peer->handle_message(message, bytes.substr(0, message.size));
        }
        bytes.remove_prefix(message.size);
    }
    inbound_.messages.clear();
    inbound_.bytes.clear();
}

void RoomRunner::admit(const net::InboundMessage& message) {
    const room::Reservation reservation = message.admitted->reservation;
    const Time now = Clock::now();
    room::JoinResult result = v1::Goodbye::ROOM_CLOSED;
    if (usable()) {
        result = message.peer->enter_room(host_->room(), *message.admitted, now);
        reported_ = host_->room().occupancy();
    } else {
        message.admitted->pending.close(room::make_goodbye(v1::Goodbye::ROOM_CLOSED, close_reason()), 0, now);
    }
    if (const auto* reason = std::get_if<v1::Goodbye::Reason>(&result)) {
        net::count(context_.counters.refused_joins.at(static_cast<std::size_t>(*reason)));
    }
    context_.network_tasks.post([&lobby = context_.lobby, reservation, occupancy = reported_, now] {
        lobby.release_reservation(reservation, occupancy, now);
    });
}

void RoomRunner::run_task(const std::function<void(RoomHost*)>& task) {
    try {
        task(usable() ? host_.get() : nullptr);
    } catch (const std::exception& error) {
        context_.options.warn(printable(fmt::format("a call on room \"{}\" failed: {}", spec_.name, error.what())));
    }
    run_guarded([] {});
}

void RoomRunner::release_players(const script::PlayerMove& move,
                                 const std::function<void(std::vector<MovingPlayer>&)>& done) {
    const auto players = std::make_shared<std::vector<MovingPlayer>>();
    run_guarded([&] {
        if (!usable()) return;
        for (room::Departure& departure : host_->room().release(move, Clock::now()))
            players->push_back({static_cast<net::Peer*>(departure.link)->shared_from_this(), std::move(departure)});
    });
    // This room's last packets have been flushed by now, so none of the next room's can overtake them.
    for (const MovingPlayer& player : *players) player.peer->leave_room();
    context_.network_tasks.post([players, done] { done(*players); });
}

// Reports changes to the lobby and the status, and starts ticking when the first player joins.
void RoomRunner::publish_status(Time now) {
    room::Room& room = host_->room();
    const room::Occupancy occupancy = room.occupancy();
    script_bytes_ = room.game().scripts().bytes();
    const bool saved = occupancy.empty() && host_->saved();
    if (occupancy != reported_ || saved != reported_saved_) {
        reported_ = occupancy;
        reported_saved_ = saved;
        context_.network_tasks.post([&lobby = context_.lobby, id = id_, occupancy, saved, now] {
            lobby.report_occupancy(id, occupancy, now);
            lobby.report_saved(id, saved);
        });
    }
    const std::scoped_lock lock(mutex_);
    if (!schedule_ && !occupancy.empty()) {
        schedule_.emplace(room.world().def().tick_rate, now);
        last_tick_ = now;
        next_read_ = now + read_interval(occupancy);
    }
    status_->players = occupancy.players;
    status_->spectators = occupancy.spectators;
    status_->max_players = occupancy.max_players;
    status_->ticking = schedule_.has_value();
    status_->tick = room.world().tick();
}

void RoomRunner::set_demand(double demand) {
    thread_->load = std::max(0.0, thread_->load + demand - demand_.exchange(demand));
}

double RoomRunner::attributed_load() const {
    // No room sheds anything below this, however the load is shared.
    constexpr double light_load = 0.5;
    if (thread_->load < light_load) return thread_->load;
    std::vector<double> demands;
    demands.reserve(thread_->runners.size());
    for (const RoomRunner* runner : thread_->runners) demands.push_back(runner->demand_);
    return fair_load(demands, demand_);
}

void RoomRunner::close_host(bool server_stops) {
    process_queue();
    if (failure_) process_queue();  // for the messages after the one that threw
    run_guarded([&] {
        if (usable()) host_->before_close(Clock::now());
    });
    run_guarded([&] {
        if (!host_) return;
        const std::unique_ptr<RoomHost> host = std::move(host_);
        if (server_stops) return host->room().shut_down(Clock::now());
        host->room().close(Clock::now(), close_reason());
    });
    schedule_.reset();
    set_demand(0);
    script_bytes_ = 0;
    const std::scoped_lock lock(mutex_);
    status_.reset();
}

void RoomRunner::close(bool server_stops) {
    close_host(server_stops);
    queue_->close();
    std::erase(thread_->runners, this);
    context_.network_tasks.post([&context = context_, id = id_] { context.on_closed(id); });
}

}  // namespace helipad::hosting
