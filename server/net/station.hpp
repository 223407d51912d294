#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "server/net/inbox.hpp"
#include "server/net/options.hpp"
#include "server/net/outbox.hpp"
#include "server/net/switchboard.hpp"
#include "server/net/tick_schedule.hpp"
#include "server/room/lobby.hpp"

namespace helipad::net {

// What all stations share.
struct StationContext {
    const ServerOptions& options;
    Counters& counters;
    Switchboard& switchboard;
    Mailbox& mailbox;
    // These are for the network's thread, and so only for tasks in the mailbox.
    room::Lobby& lobby;
    std::function<void(room::RoomId)> on_opened;
    std::function<void(room::RoomId, std::exception_ptr, std::string what)> on_failed;
    std::function<void(room::RoomId)> on_closed;
};

// What the rooms of one thread share.
struct ThreadShare {
    Outbox outbox;
    std::atomic<double> load = 0;  // the share of the thread's time that they need
};

// One room on its thread: it feeds the room from its inbox, ticks it while anyone is there, and reports on it.
class Station {
public:
    Station(room::RoomId id, RoomSpec spec, const StationContext& context, ThreadShare& thread);

    // From any thread.
    [[nodiscard]] room::RoomId id() const { return id_; }
    [[nodiscard]] const RoomSpec& spec() const { return spec_; }
    [[nodiscard]] const std::shared_ptr<Inbox>& inbox() const { return inbox_; }
    // Nothing unless the room is open.
    [[nodiscard]] std::optional<RoomStatus> status() const;
    [[nodiscard]] bool stalled(Time now) const;

    // On its thread. What the room throws is reported, and the room is then only good for closing.
    void open();
    void take_turn();
    void read_inbox();
    void visit(const std::function<void(Tenant*)>& task);
    void close(bool server_stops);
    // Nothing unless the room is open.
    [[nodiscard]] std::optional<Time> next_turn() const;

private:
    template <typename Work>
    void attempt(const Work& work);
    [[nodiscard]] bool usable() const { return tenant_ != nullptr && !failed_; }
    void tick();
    void empty_inbox();
    void admit(const Parcel& entry);
    void follow_room(Time now);
    void set_demand(double demand);

    room::RoomId id_;
    RoomSpec spec_;
    const StationContext& context_;
    ThreadShare& thread_;
    std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();
    Inbox::Contents parcels_;
    std::unique_ptr<Tenant> tenant_;
    bool failed_ = false;

    std::optional<TickSchedule> schedule_;  // while it ticks
    Time next_read_;
    Time next_maintenance_;
    room::Occupancy reported_;
    Duration work_between_ticks_{};
    double demand_ = 0;  // its part of the thread's load

    mutable std::mutex mutex_;  // for the rest
    std::optional<RoomStatus> status_;
    Time last_tick_;
};

}  // namespace helipad::net
