#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "server/hosting/server_options.hpp"
#include "server/hosting/tick_schedule.hpp"
#include "server/net/room_queue.hpp"
#include "server/net/send_batch.hpp"
#include "server/net/udp/udp_demux.hpp"
#include "server/room/join/lobby.hpp"

namespace helipad::hosting {

// What a room has thrown.
struct RoomFailure {
    std::exception_ptr exception;
    std::string cause;
    bool out_of_memory = false;
};

// A player who has left one room for another.
struct MovingPlayer {
    std::shared_ptr<net::Peer> peer;
    room::Departure departure;
};

// What all room runners share.
struct RunnerContext {
    const ServerOptions& options;
    net::NetworkCounters& counters;
    net::UdpDemux& demux;
    net::NetworkTaskQueue& network_tasks;
    // These belong to the network thread, so only tasks in `network_tasks` may use them.
    room::Lobby& lobby;
    std::function<void(room::RoomId)> on_opened;
    std::function<void(room::RoomId, const RoomFailure&)> on_failed;
    std::function<void(const RoomFailure&)> on_low_memory;
    std::function<void(room::RoomId)> on_closed;
    std::function<void(room::RoomId, const script::PlayerMove&)> on_move_requested;
};

class RoomRunner;

// What the rooms of one thread share.
struct ThreadContext {
    net::SendBatch send_batch;
    std::vector<const RoomRunner*> runners;
    std::atomic<double> load = 0;  // the share of the thread's time that they need
};

// Runs one room on its thread. It passes queued messages to the room, ticks it while anyone is there, and reports its
// status.
class RoomRunner {
public:
    RoomRunner(room::RoomId id, RoomSpec spec, const RunnerContext& context);

    // From any thread.
    [[nodiscard]] room::RoomId id() const { return id_; }
    [[nodiscard]] const RoomSpec& spec() const { return spec_; }
    [[nodiscard]] const std::shared_ptr<net::RoomQueue>& queue() const { return queue_; }
    // Nothing unless the room is open.
    [[nodiscard]] std::optional<RoomStatus> status() const;
    [[nodiscard]] bool stalled(Time now) const;
    // Its part of its thread's load.
    [[nodiscard]] double demand() const { return demand_; }
    [[nodiscard]] std::size_t script_bytes() const { return script_bytes_; }

    // Call each on the thread concerned. Between a detach and the next attach, the runner must not be used.
    void attach_to_thread(ThreadContext& thread);
    void detach_from_thread();

    // On its thread. What the room throws is reported, and the room can then only be closed.
    void open();
    void run_due_work();
    void process_queue();
    void run_task(const std::function<void(RoomHost*)>& task);
    // Takes the players out of the room, and then gives them to `done` on the network thread.
    void release_players(const script::PlayerMove& move, const std::function<void(std::vector<MovingPlayer>&)>& done);
    // Saves the room and fails it, unless there is enough memory by now.
    void evict_for_memory(const RoomFailure& shortage);
    // For a room that has failed: disconnects its players, and refuses joins until open() is called again.
    void suspend();
    void close(bool server_stops);
    // Nothing unless the room is open, and on a thread.
    [[nodiscard]] std::optional<Time> next_run_time() const;

private:
    template <typename Work>
    void run_guarded(const Work& work);
    [[nodiscard]] bool usable() const { return host_ != nullptr && !failure_; }
    void tick();
    void dispatch_messages();
    void admit(const net::InboundMessage& message);
    void publish_status(Time now);
    void set_demand(double demand);
    [[nodiscard]] double attributed_load() const;
    void check_memory();
    void fail(RoomFailure failure);
    void close_host(bool server_stops);
    [[nodiscard]] std::string close_reason() const;

    room::RoomId id_;
    RoomSpec spec_;
    const RunnerContext& context_;
    ThreadContext* thread_ = nullptr;
    std::shared_ptr<net::RoomQueue> queue_ = std::make_shared<net::RoomQueue>();
    net::RoomQueue::MessageBatch inbound_;
    std::unique_ptr<RoomHost> host_;
    std::optional<RoomFailure> failure_;

    std::optional<TickSchedule> schedule_;  // while it ticks
    Time next_read_;
    Time next_maintenance_;
    room::Occupancy reported_;
    bool reported_saved_ = true;
    Duration work_between_ticks_{};
    std::atomic<double> demand_ = 0;
    std::atomic<std::size_t> script_bytes_ = 0;

    mutable std::mutex mutex_;  // for the rest
    std::optional<RoomStatus> status_;
    Time last_tick_;
};

}  // namespace helipad::hosting
