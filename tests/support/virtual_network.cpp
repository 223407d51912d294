#include "tests/support/virtual_network.hpp"

#include <algorithm>
#include <stdexcept>

#include "server/formats/world_loader.hpp"
#include "server/storage/saves/reload.hpp"

namespace helipad::testing {

sim::WorldDef world_from(std::string_view toml) {
    return formats::parse_world(toml, "test.toml").def;
}

room::RoomOptions room_options(Tick first_tick) {
    return {.make_token = [count = 0]() mutable { return "token-" + std::to_string(++count); },
            .first_tick = first_tick};
}

room::RoomOptions with_fixed_scenery(room::RoomOptions options, const sim::WorldDef& def) {
    options.fixed_scenery = std::make_shared<const room::FixedScenery>(def);
    return options;
}

void reload(room::Room& room, std::string_view toml, Time now) {
    const sim::WorldDef def = world_from(toml);
    room.reload(def, storage::checkpoint_for_reload(room.game(), room.world().def(), def).checkpoint, now,
                std::make_shared<const room::FixedScenery>(def));
}

void TestClient::steer(Vec2 direction) const {
    if (trace != nullptr) trace->add_input("steer", {direction.x, direction.y});
    client->steer(direction);
}

void TestClient::look(Quat camera) const {
    if (trace != nullptr) trace->add_input("look", {camera.x, camera.y, camera.z, camera.w});
    client->look(camera);
}

void TestClient::jump() const {
    if (trace != nullptr) trace->add_input("jump");
    client->jump();
}

void TestClient::ride() const {
    if (trace != nullptr) trace->add_input("ride");
    client->ride();
}

void TestClient::hold(const std::string& button, bool down) const {
    if (trace != nullptr) trace->add_button(button, down);
    client->hold(button, down);
}

int TestClient::count(const std::function<bool(const v1::ServerMessage&)>& test) const {
    return static_cast<int>(std::ranges::count_if(messages, test));
}

struct VirtualNetwork::VirtualLink final : room::Link {
    VirtualLink(NetworkPath& path, const Time& clock, std::uint64_t seed)
        : route(path), now(clock), address(path.address), up(seeded(path, seed)), down(seeded(path, seed + 1)) {}

    static client::LinkConditions seeded(const NetworkPath& path, std::uint64_t seed) {
        client::LinkConditions conditions = path.conditions;
        conditions.seed = conditions.seed * 1'000'003 + seed;
        return conditions;
    }

    void send(std::string_view frame) override {
        route.bytes_down += frame.size();
        ++route.packets_down;
        route.largest_packet = std::max(route.largest_packet, frame.size());
        std::string packet(frame);
        if (route.tamper) route.tamper(packet);
        if (passes() && !packet.empty()) down.send(packet, now);
    }
    [[nodiscard]] std::size_t backlog() const override { return 0; }
    void close(std::string_view /*reason*/) override { closed = true; }

    [[nodiscard]] bool passes() const { return !route.disconnected && route.address == address; }

    NetworkPath& route;
    const Time& now;
    int address;
    client::SimulatedPath up, down;
    std::optional<room::ConnectionId> connection;
    bool closed = false;
};

class VirtualNetwork::VirtualTransport final : public client::Transport {
public:
    explicit VirtualTransport(std::shared_ptr<VirtualLink> link) : link_(std::move(link)) { restart_handshake(); }

    std::optional<std::string> receive(Time /*now*/) override {
        if (!open_ && (!link_->passes() || link_->route.upstream_blocked)) restart_handshake();
        open_ = open_ || (link_->passes() && !link_->route.upstream_blocked && link_->now >= opens_at_);
        return link_->down.receive(link_->now);
    }
    void send(std::string_view packet, Time /*now*/) override {
        link_->route.largest_packet = std::max(link_->route.largest_packet, packet.size());
        if (link_->passes() && !link_->route.upstream_blocked) link_->up.send(packet, link_->now);
    }
    [[nodiscard]] State state() const override { return open_ ? State::open : State::connecting; }
    [[nodiscard]] std::string problem() const override { return {}; }

private:
    void restart_handshake() { opens_at_ = link_->now + 6 * link_->route.conditions.delay; }

    std::shared_ptr<VirtualLink> link_;
    Time opens_at_;
    bool open_ = false;
};

VirtualNetwork::VirtualNetwork(const sim::WorldDef& def, Tick first_tick)
    : room(def, with_fixed_scenery(room_options(first_tick), def)) {}

VirtualNetwork::VirtualNetwork(std::unique_ptr<room::Game> game, room::RoomOptions options)
    : room(std::move(game), std::move(options)) {}

VirtualNetwork::~VirtualNetwork() = default;

client::Dialer VirtualNetwork::dialer(NetworkPath& route) {
    return [this, &route] {
        seeds_ += 2;
        return std::make_unique<VirtualTransport>(
            links_.emplace_back(std::make_shared<VirtualLink>(route, now_, seeds_)));
    };
}

TestClient& VirtualNetwork::add(const std::string& name, client::LinkConditions conditions,
                                client::ClientOptions options, ClientTrace* trace) {
    TestClient& test_client = clients_.emplace_back();
    test_client.route.conditions = conditions;
    test_client.next_frame = now_;
    options.join.set_name(name);
    test_client.trace = trace;
    const client::Dialer plain = dialer(test_client.route);
    test_client.client = std::make_unique<client::Client>(trace != nullptr ? trace->start(plain, now_) : plain,
                                                          std::move(options), now_);
    return test_client;
}

void VirtualNetwork::run(double seconds) {
    run_until([] { return false; }, seconds);
}

bool VirtualNetwork::run_until(const std::function<bool()>& done, double max_seconds) {
    for (const Time end = now_ + from_seconds(max_seconds); now_ < end && !done();) step();
    return done();
}

void VirtualNetwork::step() {
    constexpr std::chrono::milliseconds duration{2};
    now_ += duration;
    if (paused) {
        last_tick_ += duration;
    } else {
        step_server();
    }
    for (TestClient& test_client : clients_) {
        if (now_ >= test_client.next_frame) update(test_client);
    }
}

void VirtualNetwork::step_server() {
    for (const std::shared_ptr<VirtualLink>& link : links_) {
        while (const std::optional<std::string> packet = link->up.receive(now_)) {
            if (!link->connection) link->connection = room.connect(*link, room::Encoding::binary, now_);
            if (!link->closed) room.receive(*link->connection, *packet, now_);
        }
    }
    if (const Time due = last_tick_ + from_seconds(1.0 / world().def().tick_rate); now_ >= due) {
        last_tick_ = due;
        room.tick(now_);
        if (after_tick) after_tick();
    }
}

void VirtualNetwork::update(TestClient& test_client) {
    test_client.next_frame += from_seconds(1 / test_client.frame_rate);
    if (test_client.before_update) test_client.before_update();
    test_client.client->update(start_ + from_seconds(to_seconds(now_ - start_) * test_client.clock_speed));
    for (v1::ServerMessage& message : test_client.client->take_messages())
        test_client.messages.push_back(std::move(message));
    if (test_client.trace != nullptr) test_client.trace->add_frame(now_, test_client.client->scene());
    if (test_client.after_update) test_client.after_update();
}

const sim::Entity& VirtualNetwork::entity(std::string_view name) const {
    const sim::Entity* found = world().find(name);
    if (found == nullptr) throw std::runtime_error("no entity is named " + std::string(name));
    return *found;
}

}  // namespace helipad::testing
