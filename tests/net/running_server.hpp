#pragma once

#include <functional>
#include <future>
#include <memory>
#include <string>
#include <thread>
#include <utility>

#include "server/net/server.hpp"

namespace helipad::testing {

// A room and nothing else, but for what a test does before each tick.
class BareTenant final : public net::Tenant {
public:
    BareTenant(sim::WorldDef world, const room::RoomOptions& options) : room_(std::move(world), options) {}
    room::Room& room() override { return room_; }
    void before_tick(Time /*now*/) override { each_tick(); }

    std::function<void()> each_tick = [] {};

private:
    room::Room room_;
};

// A real server on a free port of loopback, on a thread of its own. Its first room is "main".
class RunningServer {
public:
    explicit RunningServer(net::ServerOptions options = {}, const sim::WorldDef& world = weightless(),
                           const net::Handlers& ops = {})
        : server_(certificate_, completed(std::move(options), world)), thread_([this, ops] { server_.run({}, ops); }) {}
    RunningServer(const RunningServer&) = delete;
    RunningServer& operator=(const RunningServer&) = delete;
    ~RunningServer() { stop(); }

    static sim::WorldDef weightless() { return {.name = "void", .gravity = 0}; }

    [[nodiscard]] std::uint16_t port() const { return server_.port(); }
    [[nodiscard]] std::string fingerprint() const { return certificate_.fingerprint(); }
    net::Server* operator->() { return &server_; }

    // Returns when the task has run on the room's thread.
    void visit(const std::string& room, const std::function<void(BareTenant*)>& task) {
        const auto done = std::make_shared<std::promise<void>>();
        server_.visit(room, [&task, done](net::Tenant* tenant) {
            task(static_cast<BareTenant*>(tenant));
            done->set_value();
        });
        done->get_future().wait();
    }

    const net::Server& stop() {
        server_.stop();
        if (thread_.joinable()) thread_.join();
        return server_;
    }

private:
    static net::ServerOptions completed(net::ServerOptions options, const sim::WorldDef& world) {
        options.worlds.push_back({world.name, world.max_players, world.max_spectators});
        options.rooms.insert(options.rooms.begin(), {.name = "main", .world = world.name, .permanent = true});
        if (options.open_room) return options;
        options.open_room = [world](const net::RoomSpec& /*spec*/, const room::RoomOptions& room_options) {
            return std::make_unique<BareTenant>(world, room_options);
        };
        return options;
    }

    protocol::Certificate certificate_ = protocol::Certificate::self_signed();
    net::Server server_;
    std::thread thread_;
};

}  // namespace helipad::testing
