#include "tests/support/controller_trials.hpp"

#include <algorithm>
#include <cmath>

#include "tests/support/world_toml.hpp"

namespace helipad::testing {

std::vector<Hop> short_hops(int count, std::uint64_t seed, ClientTrace* trace) {
    VirtualNetwork network(world_from(shipped_character_toml("platformer") + ground_toml()));
    TestClient& ada = network.add("ada", bad_network(seed), with_prediction(), trace);
    network.run(4);
    std::vector<Hop> hops;
    network.after_tick = [&] {
        hops.back().on_server = std::max(hops.back().on_server, network.entity("ada").pose.position.y);
    };
    ada.after_update = [&] {
        hops.back().drawn = std::max(hops.back().drawn, ada.client->scene().find(ada.id())->pose.position.y);
    };
    for (int hop = 0; hop < count; ++hop) {
        hops.emplace_back();
        ada.hold("jump", true);
        network.run((3 + hop % 5) / 60.0);
        ada.hold("jump", false);
        network.run(1.2);
    }
    return hops;
}

std::vector<ShootingRange> shooting_ranges() {
    return {{"on the ground", ground_toml()},
            {"on a moving ship", deck_toml("velocity = [6, 0, 2]\nspin = [0, 0.05, 0]")}};
}

int count_hits(const ShootingRange& range, int shots, double aside, std::uint64_t seed, ClientTrace* trace) {
    constexpr int frames_a_shot = 26;
    const PredictionScenario scenario{.world = shipped_character_toml("shooter") + range.level, .script = R"(
        helipad.onButton((player, name, down) => {
          if (name !== "fire" || !down) return;
          const way = new Vector3(0, 0, 1).applyQuaternion(helipad.inspect(player).camera);
          const found = helipad.asSeenBy(player).raycast(player.getPosition().add(new Vector3(0, 1, 0)), way, 99);
          if (found?.handle?.userId === "bob") player.send("hit", 1);
        });)"};
    VirtualNetwork network(scenario.world_def());
    TestClient& ada = network.add("ada", bad_network(seed), with_prediction(), trace);
    TestClient& bob = network.add("bob", bad_network(seed + 100), with_prediction());
    network.run(2);
    network.room.place(network.entity("bob").id, network.entity("ada").pose.position + forward_axis * 15, {});
    int strides = 0;
    bob.before_update = [&] { bob.steer({++strides / 37 % 2 == 0 ? 1.0 : -1.0, 0}); };
    network.run(2);

    // The mouse never rests, so the camera is always over its rate limit.
    int frames = 0;
    ada.before_update = [&] {
        const client::Scene scene = ada.client->scene();
        const Vec3 way = scene.find(bob.id())->pose.position - scene.find(ada.id())->pose.position;
        ada.look(yaw_rotation(std::atan2(-way.x, -way.z) + std::asin(aside / length(way))));
        ++frames;
        ada.hold("fire", frames % frames_a_shot >= frames_a_shot - 6 && frames < shots * frames_a_shot);
    };
    network.run(shots * frames_a_shot / 60.0 + 2);
    return ada.count([](const v1::ServerMessage& message) { return message.event().has_script_message(); });
}

FlightComparison compare_helicopters() {
    sim::World built_in(world_from(ground_toml() + helicopter_toml()));
    sim::World controlled(world_from(ground_toml() + controlled_helicopter_toml()));
    FlightComparison result;
    for (int tick = 0; tick < 12 * 60; ++tick) {
        const Vec3 before = built_in.find("craft")->pose.position;
        for (sim::World* world : {&built_in, &controlled}) {
            if (tick == 0) world->ride(world->add_character("ada").value(), {});
            const sim::EntityId ada = world->find("ada")->id;
            world->steer(ada, {{0, 0.5 + 0.5 * std::cos(tick / 70.0)}});
            if (tick > 90) world->look(ada, yaw_rotation(tick / 100.0, 0.4 * std::sin(tick / 90.0)));
            world->step();
        }
        const Vec3 position = built_in.find("craft")->pose.position;
        result.travelled += distance(before, position);
        result.largest_gap = std::max(result.largest_gap, distance(position, controlled.find("craft")->pose.position));
    }
    return result;
}

}  // namespace helipad::testing
