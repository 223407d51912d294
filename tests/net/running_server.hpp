#pragma once

#include <functional>
#include <future>
#include <memory>
#include <string>
#include <thread>
#include <utility>

#include "server/hosting/server.hpp"

namespace helipad::testing {

// Holds only a room, and a function that a test runs before each tick.
class BareRoomHost final : public hosting::RoomHost {
public:
    BareRoomHost(sim::WorldDef world, const room::RoomOptions& options) : room_(std::move(world), options) {}
    room::Room& room() override { return room_; }
    void before_tick(Time /*now*/) override { each_tick(); }

    std::function<void()> each_tick = [] {};

private:
    room::Room room_;
};

// A real server on a free port of loopback, on a thread of its own. Its first room is "main".
class RunningServer {
public:
    explicit RunningServer(hosting::ServerOptions options = {}, const sim::WorldDef& world = weightless(),
                           const net::HttpRoutes& ops = {})
        : server_(certificate_, completed(std::move(options), world)), thread_([this, ops] { server_.run({}, ops); }) {}
    RunningServer(const RunningServer&) = delete;
    RunningServer& operator=(const RunningServer&) = delete;
    ~RunningServer() { stop(); }

    static sim::WorldDef weightless() { return {.name = "void", .gravity = 0}; }

    [[nodiscard]] std::uint16_t port() const { return server_.port(); }
    [[nodiscard]] std::string fingerprint() const { return certificate_.fingerprint(); }
    hosting::Server* operator->() { return &server_; }

    // Returns when the task has run on the room's thread.
    void run_in_room(const std::string& room, const std::function<void(BareRoomHost*)>& task) {
        const auto done = std::make_shared<std::promise<void>>();
        server_.run_in_room(room, [&task, done](hosting::RoomHost* host) {
            task(static_cast<BareRoomHost*>(host));
            done->set_value();
        });
        done->get_future().wait();
    }

    const hosting::Server& stop() {
        server_.stop();
        if (thread_.joinable()) thread_.join();
        return server_;
    }

private:
    static hosting::ServerOptions completed(hosting::ServerOptions options, const sim::WorldDef& world) {
        options.worlds.push_back({world.name, world.max_players, world.max_spectators});
        options.rooms.insert(options.rooms.begin(), {.name = "main", .world = world.name, .permanent = true});
        if (options.open_room) return options;
        options.open_room = [world](const room::RoomSpec& /*spec*/, const room::RoomOptions& room_options) {
            return std::make_unique<BareRoomHost>(world, room_options);
        };
        return options;
    }

    protocol::Certificate certificate_ = protocol::Certificate::self_signed();
    hosting::Server server_;
    std::thread thread_;
};

}  // namespace helipad::testing
