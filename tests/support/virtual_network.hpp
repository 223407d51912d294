#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "client_sample/library/client.hpp"
#include "client_sample/library/link_simulator.hpp"
#include "server/room/room.hpp"
#include "tests/support/client_trace.hpp"

namespace helipad::testing {

sim::WorldDef world_from(std::string_view toml);
// With tokens that can be told apart.
room::RoomOptions room_options(Tick first_tick = 0);
// As a server would give them to a room of this world.
room::RoomOptions with_fixed_scenery(room::RoomOptions options, const sim::WorldDef& def);
// As --watch would, for a room whose scripts have replaced no path.
void reload(room::Room& room, std::string_view toml, Time now);

// The network between one client and the room, into which a test can inject faults.
struct NetworkPath {
    client::LinkConditions conditions;  // each way, for connections made from now on
    bool disconnected = false;          // nothing passes
    bool upstream_blocked = false;      // nothing reaches the server
    int address = 0;                    // changing it breaks the connections made before
    // May change a packet on its way to the client, or drop it by emptying it.
    std::function<void(std::string&)> tamper;

    std::uint64_t bytes_down = 0;
    std::uint64_t packets_down = 0;
    std::size_t largest_packet = 0;
};

// A client that updates and draws at its own frame rate.
struct TestClient {
    NetworkPath route;
    std::unique_ptr<client::Client> client;
    double frame_rate = 60;
    double clock_speed = 1;
    std::function<void()> before_update, after_update;
    std::vector<v1::ServerMessage> messages;  // all so far
    Time next_frame;
    ClientTrace* trace = nullptr;

    // As the client's own, and they go into the trace too.
    void steer(Vec2 direction) const;
    void look(Quat camera) const;
    void jump() const;
    void ride() const;
    void hold(const std::string& button, bool down) const;

    [[nodiscard]] std::uint32_t id() const { return client->welcome().entity(); }
    [[nodiscard]] int count(const std::function<bool(const v1::ServerMessage&)>& test) const;
};

// A room and its clients on a virtual clock, with no sockets between them.
class VirtualNetwork {
public:
    explicit VirtualNetwork(const sim::WorldDef& def, Tick first_tick = 0);
    VirtualNetwork(std::unique_ptr<room::Game> game, room::RoomOptions options);
    ~VirtualNetwork();

    // A connection opens after the three round trips of a DTLS handshake.
    client::Dialer dialer(NetworkPath& route);
    TestClient& add(const std::string& name, client::LinkConditions conditions = {}, client::ClientOptions options = {},
                    ClientTrace* trace = nullptr);

    void run(double seconds);
    // False if it is still untrue after that long.
    bool run_until(const std::function<bool()>& done, double max_seconds);
    // Advances two milliseconds, which divides neither a tick nor a frame evenly.
    void step();

    [[nodiscard]] Time now() const { return now_; }
    [[nodiscard]] const sim::World& world() const { return room.world(); }
    [[nodiscard]] const sim::Entity& entity(std::string_view name) const;

    room::Room room;
    std::function<void()> after_tick;
    bool paused = false;  // the server's process, whose packets wait for it

private:
    struct VirtualLink;
    class VirtualTransport;

    void step_server();
    void update(TestClient& test_client);

    Time start_ = Time{} + std::chrono::hours(1);
    Time now_ = start_;
    Time last_tick_ = start_;
    std::uint64_t seeds_ = 0;
    std::vector<std::shared_ptr<VirtualLink>> links_;
    std::deque<TestClient> clients_;
};

}  // namespace helipad::testing
