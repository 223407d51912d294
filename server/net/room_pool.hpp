#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "server/net/room_thread.hpp"
#include "server/room/lobby.hpp"

namespace helipad::net {

// The lobby's rooms, spread over threads. It belongs to the network's thread, but for the calls that say otherwise.
class RoomPool final : private room::Lobby::Host {
public:
    using Opened = std::function<void(room::RoomOutcome, std::string detail)>;
    using Closed = std::function<void(room::RoomOutcome)>;

    RoomPool(const ServerOptions& options, Counters& counters, Mailbox& mailbox, int udp_socket);

    // Opens the options' rooms. `on_fatal` hears what one of them throws as it opens, or a permanent room at any time.
    void start(Switchboard& switchboard, std::function<void()> on_ready,
               std::function<void(std::exception_ptr)> on_fatal);
    // Begins to close every room.
    void stop();
    [[nodiscard]] bool empty() const { return berths_.empty(); }
    // Waits for the threads to finish what they were given.
    void join();

    void send_to_room(room::Entrant entrant);
    void open_room(RoomSpec spec, Opened done);
    void close_room(const std::string& name, Closed done);
    void visit(const std::string& name, std::function<void(Tenant*)> task);
    room::Lobby& lobby() { return lobby_; }

    // From any thread.
    [[nodiscard]] std::vector<RoomStatus> rooms() const;
    [[nodiscard]] bool any_stalled(Time now) const;

private:
    struct Berth {
        std::shared_ptr<Station> station;
        std::size_t thread;
        Opened opened;
        Closed closed;
        std::string failure;
    };
    struct Thread {
        std::unique_ptr<RoomThread> runner;
        int rooms = 0;
    };

    void open(room::RoomId room, const RoomSpec& spec) override;
    void close(room::RoomId room) override;
    void release_account(room::RoomId room, const std::string& account) override;

    std::size_t choose_thread();
    void post(room::RoomId room, std::function<void(Station&)> task);
    void on_opened(room::RoomId room);
    void on_failed(room::RoomId room, const std::exception_ptr& thrown, std::string what);
    void on_closed(room::RoomId room);

    const ServerOptions& options_;
    Counters& counters_;
    Mailbox& mailbox_;
    int udp_socket_;
    std::size_t max_threads_;
    room::Lobby lobby_;
    std::optional<StationContext> context_;
    std::function<void()> on_ready_;
    std::function<void(std::exception_ptr)> on_fatal_;
    std::set<room::RoomId> starting_;
    bool stopping_ = false;

    mutable std::mutex mutex_;  // held to add or remove a berth, and by other threads to read one's station
    std::map<room::RoomId, Berth> berths_;
    std::vector<Thread> threads_;
};

}  // namespace helipad::net
