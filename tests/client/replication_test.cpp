#include <map>

#include <boost/test/unit_test.hpp>
#include <rapidcheck.h>

#include "core/wire/limits.hpp"
#include "server/formats/world_loader.hpp"
#include "tests/support/crowd_world.hpp"
#include "tests/support/matches_server.hpp"
#include "tests/support/prediction_trial.hpp"
#include "tests/support/world_toml.hpp"

namespace helipad::testing {
namespace {

std::string crate_toml(int index, Vec3 at, std::string_view more = "") {
    return entity_toml(fmt::format("crate-{}", index), "crate", "[1, 1, 1]",
                       fmt::format("[{}, {}, {}]", at.x, at.y, at.z), more);
}

// Counts the bytes of states and of the stream that reach a client.
struct PayloadCounter {
    explicit PayloadCounter(NetworkPath& route) {
        route.tamper = [this](std::string& bytes) {
            v1::ServerPacket packet;
            BOOST_TEST_REQUIRE(packet.ParseFromString(bytes));
            payload_bytes += packet.snapshot().states().size();
            for (const v1::Fragment& fragment : packet.header().fragments()) payload_bytes += fragment.data().size();
        };
    }
    std::size_t payload_bytes = 0;
};

BOOST_AUTO_TEST_SUITE(replication)

BOOST_AUTO_TEST_CASE(the_harbour_is_decoded_as_the_server_has_it) {
    VirtualNetwork network(formats::load_builtin_world().def);
    TestClient& ada = network.add("ada");
    ada.frame_rate = 500;
    ada.client->ride();
    ada.client->steer({0, 0.3});
    ada.client->look(yaw_rotation(1, -0.2));
    network.run(2);
    int compared = 0;
    ada.after_update = [&] {
        if (ada.client->stats().snapshot_tick != network.world().tick()) return;
        const client::Scene scene = ada.client->latest();
        for (const client::SceneEntity& seen : scene.entities) {
            const sim::Entity& real = *network.world().find(sim::EntityId{seen.id});
            BOOST_TEST_REQUIRE(distance(seen.pose.position, real.pose.position) < 0.02, real.def->name);
            BOOST_TEST_REQUIRE(angle_between(seen.pose.rotation, real.pose.rotation) < 0.0087, real.def->name);
            BOOST_TEST_REQUIRE(seen.progress.has_value() == real.progress.has_value(), real.def->name);
            ++compared;
        }
    };
    network.run(8);
    BOOST_TEST(compared > 10'000);
    BOOST_TEST(ada.client->terrain().tile_layers.begin()->second.chunks ==
               network.world().find_layer(ada.client->terrain().tile_layers.begin()->first)->chunks);
}

BOOST_AUTO_TEST_CASE(what_rests_rides_or_follows_a_rule_costs_nothing) {
    const std::string route = "[[path]]\nname = 'p'\npoints = [{ position = [0, 9, 0] }, { position = [9, 9, 0] }]\n";
    VirtualNetwork network(world_from(
        route + deck_toml("velocity = [1, 0, 0]\nspin = [0, 0.3, 0]") + crate_toml(0, {-4, 0.75, 2}) +
        entity_toml("bat", "mob", "[1, 1, 1]", "[0, 0, 0]", "follow = { path = 'p', speed = 2, ping_pong = true }")));
    TestClient& ada = network.add("ada");
    network.run(4);
    const PayloadCounter counter(ada.route);
    network.run(10);
    BOOST_TEST(counter.payload_bytes == 0U);
    BOOST_TEST(network.run_until([&] { return matches_server(ada, network.world()); }, 0.2));
}

BOOST_AUTO_TEST_CASE(something_still_for_70000_ticks_moves_again_near_the_32_bit_limit) {
    const std::string toml = "tick_rate = 240\nsnapshot_rate = 10\n" + ground_toml() + crate_toml(0, {5, 0.5, 0});
    VirtualNetwork network(world_from(toml), (Tick{1} << 32) - 35'000);
    TestClient& ada = network.add("ada");
    network.run(70'000 / 240.0);
    network.room.place(network.entity("crate-0").id, {9, 2, 0}, {});
    ada.client->ride();
    network.run(3);
    BOOST_TEST(matches_server(ada, network.world()));
    BOOST_TEST(ada.count(&v1::ServerMessage::has_refusal) == 1);
    BOOST_TEST(ada.client->stats().resumes == 0U);
}

BOOST_AUTO_TEST_CASE(any_pattern_of_loss_and_reordering_converges) {
    std::string toml = "interest_radius = 12\n" + ground_toml() + helicopter_toml();
    for (int index = 0; index < 8; ++index) toml += crate_toml(index, {index * 4.0 - 16, 1.0 + index, 6});
    const sim::WorldDef def = world_from(toml);
    BOOST_TEST(rc::check([&] {
        const auto below = [](int limit) { return *rc::gen::resize(100, rc::gen::inRange(0, limit)); };
        VirtualNetwork network(def);
        TestClient& ada =
            network.add("ada", {from_seconds(below(120) / 1e3), from_seconds(below(60) / 1e3), below(30) / 1e2,
                                below(40) / 1e2, below(40) / 1e2, *rc::gen::arbitrary<std::uint64_t>()});
        TestClient& bob = network.add("bob");
        RC_ASSERT(network.run_until([&] { return ada.id() != 0 && bob.id() != 0; }, 5));
        bob.client->ride();
        for (int turn = 0; turn < 12; ++turn) {
            ada.route.disconnected = below(4) == 0;
            ada.route.address += below(12) == 0 ? 1 : 0;
            network.room.place(network.entity(fmt::format("crate-{}", below(8))).id,
                               {below(40) - 20.0, 2, 6.0 + 2 * turn}, {});
            network.room.place(network.entity("ada").id, {below(12) - 4.0, 0, -4}, {});
            network.run(below(500) / 1e3);
        }
        ada.route.disconnected = false;
        bob.client->dismount();
        network.run(2);
        RC_ASSERT(network.run_until(
            [&] { return matches_server(ada, network.world()) && ada.count(&v1::ServerMessage::has_event) >= 2; }, 10));
        RC_ASSERT(ada.count(&v1::ServerMessage::has_event) == 2);
    }));
}

BOOST_AUTO_TEST_CASE(a_short_budget_favours_the_near_and_starves_nothing) {
    std::string toml = "gravity = 0\n";
    for (int index = 0; index < 600; ++index) {
        toml +=
            crate_toml(index, {3.0 + index % 40 * 3, 3.0 * static_cast<int>(index / 40), 0}, "spin = [0.3, 1, 0.5]");
    }
    VirtualNetwork network(world_from(toml));
    TestClient& ada = network.add("ada", {.loss = 0.35});
    network.run(25);

    std::map<std::uint32_t, Quat> last;
    std::map<std::uint32_t, int> updates;
    ada.frame_rate = 20;
    ada.after_update = [&] {
        for (const client::SceneEntity& seen : ada.client->latest().entities) {
            if (std::exchange(last.try_emplace(seen.id, seen.pose.rotation).first->second, seen.pose.rotation) !=
                seen.pose.rotation) {
                ++updates[seen.id];
            }
        }
    };
    const std::uint64_t before = ada.route.bytes_down;
    network.run(15);
    BOOST_TEST((ada.route.bytes_down - before) / 15 < 12'000U);
    BOOST_TEST(updates.size() == 600U);
    BOOST_TEST(updates[1] > 3 * updates[600]);
}

BOOST_AUTO_TEST_CASE(a_hundred_joins_on_one_tick_all_succeed_and_share_a_bounded_amount_of_scenery) {
    VirtualNetwork network(world_from(crowd_toml(0.8, 1)));
    std::vector<TestClient*> test_clients;
    test_clients.reserve(100);
    for (int index = 0; index < 100; ++index) test_clients.push_back(&network.add(fmt::format("guest-{}", index)));
    network.run(2.5);

    std::map<std::uint64_t, std::size_t> made_on_tick;
    for (const TestClient* test_client : test_clients) {
        BOOST_TEST_REQUIRE(test_client->client->welcome().tick() == 0U);
        BOOST_TEST_REQUIRE(test_client->client->latest().entities.size() > 20U);
        BOOST_TEST_REQUIRE(test_client->route.largest_packet <= protocol::max_packet_bytes);
        for (const auto& message : test_client->messages)
            made_on_tick[message.scenery().tick()] += message.scenery().ByteSizeLong();
    }
    for (const auto& [tick, bytes] : made_on_tick) BOOST_TEST(bytes < 150'000U);
    BOOST_TEST(made_on_tick.rbegin()->second < 30'000U);
}

BOOST_AUTO_TEST_CASE(a_late_joiner_sees_a_pilot_in_the_seat_from_the_first_frame) {
    VirtualNetwork network(world_from(ground_toml() + helicopter_toml()));
    TestClient& pilot = network.add("pilot");
    pilot.client->ride();
    pilot.client->steer({0, 0.5});
    pilot.client->look(yaw_rotation(1, -0.3));
    network.run(3);
    TestClient& late = network.add("late", bad_network(), with_prediction());
    int frames = 0;
    late.after_update = [&] {
        const client::Scene scene = late.client->scene();
        const client::SceneEntity* rider = scene.find(pilot.id());
        if (rider == nullptr) return;
        BOOST_TEST_REQUIRE(distance(rider->pose.position, scene.find(2)->pose * Vec3{0, -0.5, -1}) < 0.005);
        ++frames;
    };
    network.run(3);
    BOOST_TEST(frames > 100);
}

BOOST_AUTO_TEST_CASE(corrupt_packets_are_dropped_and_counted) {
    VirtualNetwork network(world_from(ground_toml()));
    TestClient& ada = network.add("ada");
    ada.client->steer({0, 1});
    network.run(1);
    int count = 0;
    ada.route.tamper = [&](std::string& bytes) {
        v1::ServerPacket packet;
        if (++count > 9 || !packet.ParseFromString(bytes)) return;
        if (count % 3 == 0) packet.mutable_header()->set_ack(1'000'000);
        if (count % 3 == 1) packet.mutable_snapshot()->mutable_states()->resize(1);
        bytes = packet.SerializeAsString();
        if (count % 3 == 2) bytes.pop_back();
    };
    network.run(1);
    ada.client->steer({0, 0});
    network.run(1);
    BOOST_TEST(ada.client->stats().corrupt_packets == 6U);
    BOOST_TEST(ada.client->stats().false_acks == 3U);
    BOOST_TEST(matches_server(ada, network.world()));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
