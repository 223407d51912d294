#include "server/net/room_pool.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "protocol/dtls_certificate.hpp"
#include "protocol/text.hpp"
#include "server/net/cores.hpp"

namespace helipad::net {

using room::RoomId;
using room::RoomOutcome;

RoomPool::RoomPool(const ServerOptions& options, Counters& counters, Mailbox& mailbox, int udp_socket)
    : options_(options),
      counters_(counters),
      mailbox_(mailbox),
      udp_socket_(udp_socket),
      max_threads_(options.threads != 0 ? options.threads : usable_cores()),
      lobby_({options.worlds, options.max_rooms, options.room_expiry, options.limits.waiting, protocol::random_number},
             *this) {}

void RoomPool::start(Switchboard& switchboard, std::function<void()> on_ready,
                     std::function<void(std::exception_ptr)> on_fatal) {
    on_ready_ = std::move(on_ready);
    on_fatal_ = std::move(on_fatal);
    context_.emplace(options_, counters_, switchboard, mailbox_, lobby_, std::bind_front(&RoomPool::on_opened, this),
                     std::bind_front(&RoomPool::on_failed, this), std::bind_front(&RoomPool::on_closed, this));
    for (const RoomSpec& spec : options_.rooms) {
        const room::Lobby::Opening opening = lobby_.open_at_start(spec, Clock::now());
        if (opening.outcome != RoomOutcome::done) {
            return on_fatal_(std::make_exception_ptr(std::invalid_argument(opening.detail)));
        }
        starting_.insert(opening.room);
    }
    if (starting_.empty()) on_ready_();
}

void RoomPool::stop() {
    stopping_ = true;
    lobby_.drain();
    lobby_.close_all();
}

void RoomPool::join() {
    for (Thread& thread : threads_) thread.runner.reset();
}

void RoomPool::send_to_room(room::Entrant entrant) {
    const RoomId room = entrant.reservation.room;
    auto& peer = static_cast<Peer&>(*entrant.link);
    peer.move_to(berths_.at(room).station->inbox(), std::move(entrant), Clock::now());
    post(room, &Station::read_inbox);
}

void RoomPool::open_room(RoomSpec spec, Opened done) {
    room::Lobby::Opening opening = lobby_.open(std::move(spec), Clock::now());
    if (opening.outcome != RoomOutcome::done) return done(opening.outcome, std::move(opening.detail));
    berths_.at(opening.room).opened = std::move(done);
}

void RoomPool::close_room(const std::string& name, Closed done) {
    const std::optional<RoomId> room = lobby_.find(name);
    if (!room) return done(RoomOutcome::no_such_room);
    berths_.at(*room).closed = std::move(done);
    lobby_.close(*room);
}

void RoomPool::visit(const std::string& name, std::function<void(Tenant*)> task) {
    const std::optional<RoomId> room = lobby_.find(name);
    if (!room) return task(nullptr);
    post(*room, [task = std::move(task)](Station& station) { station.visit(task); });
}

std::vector<RoomStatus> RoomPool::rooms() const {
    const std::scoped_lock lock(mutex_);
    std::vector<RoomStatus> list;
    for (const auto& [room, berth] : berths_) {
        if (std::optional<RoomStatus> status = berth.station->status()) list.push_back(std::move(*status));
    }
    return list;
}

bool RoomPool::any_stalled(Time now) const {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(berths_, [&](const auto& berth) { return berth.second.station->stalled(now); });
}

void RoomPool::open(RoomId room, const RoomSpec& spec) {
    const std::size_t thread = choose_thread();
    ++threads_[thread].rooms;
    {
        const std::scoped_lock lock(mutex_);
        berths_.emplace(
            room, Berth{std::make_shared<Station>(room, spec, *context_, threads_[thread].runner->share()), thread});
    }
    post(room, &Station::open);
}

void RoomPool::close(RoomId room) {
    post(room, [server_stops = stopping_](Station& station) { station.close(server_stops); });
}

void RoomPool::release_account(RoomId room, const std::string& account) {
    post(room, [account](Station& station) {
        station.visit([&](Tenant* tenant) {
            if (tenant != nullptr) tenant->room().release_account(account, Clock::now());
        });
    });
}

// The least loaded, or a new one while there is a core for it.
std::size_t RoomPool::choose_thread() {
    // A room that is new or at rest shows no load, but soon may.
    constexpr double load_of_any_room = 0.02;
    const auto burden = [](const Thread& thread) {
        return thread.runner->share().load + load_of_any_room * thread.rooms;
    };
    const auto least = std::ranges::min_element(threads_, {}, burden);
    if (least != threads_.end() && (least->rooms == 0 || threads_.size() >= max_threads_)) {
        return static_cast<std::size_t>(least - threads_.begin());
    }
    threads_.push_back({std::make_unique<RoomThread>(udp_socket_, mailbox_, counters_)});
    return threads_.size() - 1;
}

void RoomPool::post(RoomId room, std::function<void(Station&)> task) {
    const Berth& berth = berths_.at(room);
    if (const auto& runner = threads_.at(berth.thread).runner) runner->post(berth.station, std::move(task));
}

void RoomPool::on_opened(RoomId room) {
    Berth& berth = berths_.at(room);
    const RoomSpec& spec = berth.station->spec();
    if (!starting_.contains(room))
        options_.info(
            protocol::printable(fmt::format(R"(room "{}" has opened, with the world "{}")", spec.name, spec.world)));
    if (const Opened done = std::exchange(berth.opened, {})) done(RoomOutcome::done, spec.name);
    if (starting_.erase(room) != 0 && starting_.empty() && !stopping_) on_ready_();
}

void RoomPool::on_failed(RoomId room, const std::exception_ptr& thrown, std::string what) {
    Berth& berth = berths_.at(room);
    const RoomSpec& spec = berth.station->spec();
    if (starting_.contains(room) || (spec.permanent && !berth.opened)) return on_fatal_(thrown);
    options_.warn(protocol::printable(fmt::format("room \"{}\" has failed, and is closed: {}", spec.name, what)));
    berth.failure = std::move(what);
    lobby_.fail(room);
}

void RoomPool::on_closed(RoomId room) {
    std::unique_lock lock(mutex_);
    const Berth berth = std::move(berths_.extract(room).mapped());
    lock.unlock();
    --threads_.at(berth.thread).rooms;
    lobby_.closed(room);
    if (!stopping_)
        options_.info(protocol::printable(fmt::format("room \"{}\" has closed", berth.station->spec().name)));
    if (berth.opened) berth.opened(RoomOutcome::failed, berth.failure);
    if (berth.closed) berth.closed(RoomOutcome::done);
}

}  // namespace helipad::net
