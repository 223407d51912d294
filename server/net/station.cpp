#include "server/net/station.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "protocol/dtls_certificate.hpp"
#include "protocol/text.hpp"
#include "server/room/goodbye.hpp"

namespace helipad::net {
namespace {

constexpr std::chrono::milliseconds tenant_maintenance_interval{200};
constexpr std::chrono::seconds max_tick_gap{5};
constexpr double demand_smoothing = 1.0 / 16;

// Between ticks. A big room spreads its reading, so that little is left for the tick; a slow one still answers soon.
Duration read_interval(const room::Occupancy& occupancy) {
    constexpr int crowd = 256;
    return std::chrono::milliseconds(occupancy.players + occupancy.spectators > crowd ? 4 : 25);
}

}  // namespace

Station::Station(room::RoomId id, RoomSpec spec, const StationContext& context, ThreadShare& thread)
    : id_(id), spec_(std::move(spec)), context_(context), thread_(thread) {}

std::optional<RoomStatus> Station::status() const {
    const std::scoped_lock lock(mutex_);
    return status_;
}

bool Station::stalled(Time now) const {
    const std::scoped_lock lock(mutex_);
    return status_ && status_->ticking && now - last_tick_ >= max_tick_gap;
}

template <typename Work>
void Station::attempt(const Work& work) {
    try {
        work();
        if (usable()) follow_room(Clock::now());
    } catch (const std::exception& error) {
        failed_ = true;
        context_.mailbox.post([&context = context_, id = id_, thrown = std::current_exception(),
                               what = std::string(error.what())] { context.on_failed(id, thrown, what); });
    }
    thread_.outbox.flush();
}

void Station::open() {
    room::RoomOptions options{.make_token = [id = id_] { return room::resume_token(id, protocol::random_token()); },
                              .name = spec_.name};
    options.on_account = [&context = context_, id = id_](const std::string& account, bool present) {
        context.mailbox.post([&context, id, account, present] { context.lobby.report_account(id, account, present); });
    };
    attempt([&] {
        tenant_ = context_.options.open_room(spec_, std::move(options));
        const std::scoped_lock lock(mutex_);
        status_ = RoomStatus{spec_};
    });
    if (usable()) context_.mailbox.post([&context = context_, id = id_] { context.on_opened(id); });
}

std::optional<Time> Station::next_turn() const {
    if (!usable()) return std::nullopt;
    if (!schedule_) {
        // Resting rooms wake together.
        return next_maintenance_ - next_maintenance_.time_since_epoch() % tenant_maintenance_interval +
               tenant_maintenance_interval;
    }
    const Time tick_due = schedule_->due();
    return next_read_ + std::chrono::milliseconds(2) < tick_due ? next_read_ : tick_due;
}

void Station::take_turn() {
    attempt([&] {
        const Time now = Clock::now();
        if (schedule_ && now >= schedule_->due()) {
            tick();
        } else if (schedule_) {
            context_.switchboard.read();
            empty_inbox();
            work_between_ticks_ += Clock::now() - now;
        }
        if (schedule_) next_read_ = Clock::now() + read_interval(reported_);
        if (now < next_maintenance_) return;
        next_maintenance_ = now + tenant_maintenance_interval / (schedule_ ? 1 : 2);
        tenant_->maintain(now);
    });
}

void Station::tick() {
    room::Room& room = tenant_->room();
    const Time began = Clock::now();
    context_.switchboard.read();
    empty_inbox();
    // The last to leave gets one more tick, in which scripts hear of it.
    const bool deserted = room.occupancy().empty();
    tenant_->before_tick(Clock::now());
    room.tick(Clock::now());
    thread_.outbox.flush();

    const Time ended = Clock::now();
    const Duration took = ended - began;
    schedule_->set_rate(room.world().def().tick_rate);
    const Duration period = schedule_->period();
    const std::uint64_t skipped = schedule_->finish_tick(ended);
    const double demand = to_seconds(took + std::exchange(work_between_ticks_, {})) / to_seconds(period);
    set_demand(deserted ? 0 : demand_ + (demand - demand_) * demand_smoothing);
    room.set_load(thread_.load);
    if (deserted) schedule_.reset();

    count(context_.counters.ticks);
    count(context_.counters.skipped_ticks, skipped);
    {
        const std::scoped_lock lock(mutex_);
        last_tick_ = ended;
        ++status_->ticks;
        status_->overruns += took > period ? 1 : 0;
        status_->skipped_ticks += skipped;
    }
    tenant_->after_tick(ended, took);
}

void Station::read_inbox() {
    attempt([&] { empty_inbox(); });
}

void Station::empty_inbox() {
    if (parcels_.parcels.empty()) inbox_->swap(parcels_);  // else the room threw halfway through them
    std::string_view bytes = parcels_.bytes;
    for (Parcel& parcel : parcels_.parcels) {
        if (parcel.entrant) {
            admit(std::exchange(parcel, {}));
        } else if (usable()) {
            parcel.peer->take(parcel, bytes.substr(0, parcel.size));
        }
        bytes.remove_prefix(parcel.size);
    }
    parcels_.parcels.clear();
    parcels_.bytes.clear();
}

void Station::admit(const Parcel& entry) {
    const room::Reservation reservation = entry.entrant->reservation;
    const Time now = Clock::now();
    room::Admission admission = v1::Goodbye::ROOM_CLOSED;
    if (usable()) {
        admission = entry.peer->enter(tenant_->room(), *entry.entrant, thread_.outbox, now);
        reported_ = tenant_->room().occupancy();
    } else {
        const v1::Goodbye farewell =
            room::goodbye(v1::Goodbye::ROOM_CLOSED, "the room has failed; the server's log says why");
        entry.peer->turn_away(*entry.entrant, farewell, thread_.outbox, now);
    }
    if (const auto* reason = std::get_if<v1::Goodbye::Reason>(&admission)) {
        count(context_.counters.refused_joins.at(static_cast<std::size_t>(*reason)));
    }
    context_.mailbox.post([&lobby = context_.lobby, reservation, occupancy = reported_, now] {
        lobby.settle(reservation, occupancy, now);
    });
}

void Station::visit(const std::function<void(Tenant*)>& task) {
    try {
        task(usable() ? tenant_.get() : nullptr);
    } catch (const std::exception& error) {
        context_.options.warn(
            protocol::printable(fmt::format("a call on room \"{}\" failed: {}", spec_.name, error.what())));
    }
    attempt([] {});
}

// Tells the lobby and the status what has changed, and wakes the room for its first player.
void Station::follow_room(Time now) {
    const room::Room& room = tenant_->room();
    const room::Occupancy occupancy = room.occupancy();
    if (std::exchange(reported_, occupancy) != occupancy) {
        context_.mailbox.post(
            [&lobby = context_.lobby, id = id_, occupancy, now] { lobby.report(id, occupancy, now); });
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

void Station::set_demand(double demand) {
    thread_.load = std::max(0.0, thread_.load + demand - std::exchange(demand_, demand));
}

void Station::close(bool server_stops) {
    read_inbox();
    if (failed_) read_inbox();  // for those behind what it threw on
    attempt([&] {
        if (usable()) tenant_->closing(Clock::now());
    });
    attempt([&] {
        if (!tenant_) return;
        const std::unique_ptr<Tenant> tenant = std::move(tenant_);
        if (server_stops) return tenant->room().shut_down(Clock::now());
        tenant->room().close(Clock::now());
    });
    inbox_->close();
    set_demand(0);
    {
        const std::scoped_lock lock(mutex_);
        status_.reset();
    }
    context_.mailbox.post([&context = context_, id = id_] { context.on_closed(id); });
}

}  // namespace helipad::net
