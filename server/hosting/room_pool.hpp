#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "server/hosting/room_thread.hpp"
#include "server/room/join/lobby.hpp"

namespace helipad::hosting {

// Runs the lobby's rooms on a pool of threads. It belongs to the network thread, except for the calls that say
// otherwise.
class RoomPool final : private room::Lobby::RoomManager {
public:
    using RoomOpenedCallback = std::function<void(room::RoomOutcome, std::string detail)>;
    using RoomClosedCallback = std::function<void(room::RoomOutcome)>;

    RoomPool(const ServerOptions& options, net::NetworkCounters& counters, net::NetworkTaskQueue& network_tasks,
             int udp_socket);

    // Opens the rooms in the options. `on_fatal` gets what one of them throws as it opens, and what a permanent room
    // throws at any time. A lack of memory is fatal only if it keeps a world's own room from opening.
    void start(net::UdpDemux& demux, std::function<void()> on_ready, std::function<void(std::exception_ptr)> on_fatal);
    // Call this often: it expires rooms, evens out the threads' loads, and opens again what has failed.
    void maintain(Time now);
    // Begins to close every room.
    void stop();
    [[nodiscard]] bool empty() const { return entries_.empty(); }
    // Waits for the threads to finish what they were given.
    void join_threads();

    void send_to_room(room::AdmittedConnection admitted);
    void open_room(RoomSpec spec, RoomOpenedCallback done);
    void close_room(const std::string& name, RoomClosedCallback done);
    void run_in_room(const std::string& name, std::function<void(RoomHost*)> task);
    room::Lobby& lobby() { return lobby_; }

    // From any thread.
    [[nodiscard]] std::vector<RoomStatus> rooms() const;
    [[nodiscard]] bool any_stalled(Time now) const;

private:
    using RunnerTask = std::function<void(RoomRunner&)>;
    struct RoomEntry {
        std::shared_ptr<RoomRunner> runner;
        std::size_t thread = 0;
        RoomOpenedCallback opened;
        bool has_opened = false;
        std::vector<std::function<void(bool opened)>> waiting_moves;
        RoomClosedCallback closed;
        std::optional<RoomFailure> failure;  // until it has opened again
        std::optional<Time> reopen_at;
        // While the room is between two threads, its tasks wait here.
        std::optional<std::vector<RunnerTask>> deferred_tasks;
    };
    struct ThreadEntry {
        std::unique_ptr<RoomThread> worker;
        int rooms = 0;
    };

    void open(room::RoomId room, const RoomSpec& spec) override;
    void close(room::RoomId room) override;
    void release_account(room::RoomId room, const std::string& account) override;

    ThreadEntry& thread_at(std::size_t index);
    std::size_t choose_thread();
    // Opens a room on the loader thread, and then moves it to the least loaded thread.
    void load(room::RoomId room);
    void balance_threads();
    [[nodiscard]] bool is_open(room::RoomId room) const;  // not closing
    // Without `thread`, the room moves to the least loaded one.
    void begin_move(room::RoomId room, std::optional<std::size_t> thread);
    void finish_move(room::RoomId room, std::size_t thread);
    void assign(room::RoomId room, std::size_t thread);
    void post(room::RoomId room, RunnerTask task);
    void finish_starting(room::RoomId room);
    void on_opened(room::RoomId room);
    void on_failed(room::RoomId room, const RoomFailure& failure);
    void on_low_memory(const RoomFailure& shortage);
    void on_closed(room::RoomId room);
    // A script's move of players: these three follow each other.
    void reserve_for_players(room::RoomId from, const script::PlayerMove& move);
    void release_players(room::RoomId from, room::RoomId to, const script::PlayerMove& move);
    void admit_players(room::RoomId to, int reserved, std::vector<MovingPlayer>& players);
    void keep_players(room::RoomId room, const script::PlayerMove& move, const std::string& reason);

    const ServerOptions& options_;
    net::NetworkCounters& counters_;
    net::NetworkTaskQueue& network_tasks_;
    int udp_socket_;
    std::size_t max_threads_;
    room::Lobby lobby_;
    std::optional<RunnerContext> context_;
    std::function<void()> on_ready_;
    std::function<void(std::exception_ptr)> on_fatal_;
    std::set<room::RoomId> starting_;
    Time next_balance_;
    bool started_ = false;
    bool stopping_ = false;

    mutable std::mutex mutex_;  // held to add or remove an entry, and by other threads to read an entry's runner
    std::map<room::RoomId, RoomEntry> entries_;
    std::vector<ThreadEntry> threads_;
    // Opening a room takes long and reads the disk, so once rooms are running it happens on a loader thread.
    static constexpr std::size_t loader_index = SIZE_MAX;
    ThreadEntry loader_;
};

}  // namespace helipad::hosting
