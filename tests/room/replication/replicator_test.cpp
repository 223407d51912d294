#include <set>

#include <boost/test/unit_test.hpp>
#include <fmt/format.h>

#include "tests/support/matches_server.hpp"
#include "tests/support/world_toml.hpp"

namespace helipad::testing {

BOOST_AUTO_TEST_SUITE(replicator)

namespace {

std::string spinner_toml(std::string_view name, std::string_view position) {
    return entity_toml(name, "crate", "[1, 1, 1]", position, "spin = [0, 2, 0]");
}

// How often in two seconds the player sees each of these turn, and then how many snapshots it gets.
std::vector<int> updates_of(VirtualNetwork& network, TestClient& player, const std::vector<std::string>& names) {
    std::vector<std::set<double>> turns(names.size());
    player.after_update = [&] {
        for (std::size_t index = 0; index < names.size(); ++index) {
            const auto seen = player.client->latest(static_cast<std::uint32_t>(network.entity(names[index]).id));
            if (seen) turns[index].insert(seen->pose.rotation.y + 3 * seen->pose.rotation.w);
        }
    };
    const std::uint64_t before = player.client->stats().snapshots;
    network.run(2);
    player.after_update = nullptr;
    std::vector<int> counts;
    counts.reserve(turns.size() + 1);
    for (const std::set<double>& seen : turns) counts.push_back(static_cast<int>(seen.size()) - 1);
    counts.push_back(static_cast<int>(player.client->stats().snapshots - before));
    return counts;
}

bool about(const std::vector<int>& counts, const std::vector<int>& expected) {
    return std::ranges::equal(counts, expected, [](int a, int b) { return std::abs(a - b) <= 1; });
}

}  // namespace

BOOST_AUTO_TEST_CASE(an_overloaded_room_sheds_far_detail_first_and_takes_it_back) {
    VirtualNetwork network(
        world_from("gravity = 0\n" + spinner_toml("near", "[5, 0, 0]") + spinner_toml("far", "[99, 0, 0]")));
    TestClient& ada = network.add("ada");
    const auto run_under_load = [&](double load, double seconds) {
        network.room.set_load(load);
        network.run(seconds);
        network.room.set_load(0.85);
    };
    run_under_load(0.8, 1);
    BOOST_TEST(about(updates_of(network, ada, {"near", "far"}), {40, 40, 40}));
    BOOST_TEST(network.room.counters().shed_snapshots == 0U);

    run_under_load(1.1, 0.3);
    BOOST_TEST(about(updates_of(network, ada, {"near", "far"}), {40, 20, 40}));
    BOOST_TEST(network.room.counters().shed_snapshots >= 40U);

    run_under_load(1.1, 5);
    BOOST_TEST(about(updates_of(network, ada, {"near", "far"}), {5, 2, 10}));
    BOOST_TEST(ada.client->stats().resumes == 0U);

    run_under_load(0.3, 9);
    const std::uint64_t shed = network.room.counters().shed_snapshots;
    BOOST_TEST(about(updates_of(network, ada, {"near", "far"}), {40, 40, 40}));
    BOOST_TEST(network.room.counters().shed_snapshots == shed);
}

BOOST_AUTO_TEST_CASE(a_room_that_can_just_afford_full_detail_returns_to_it_after_a_burst) {
    room::LoadShedder shedder;
    for (int tick = 0; tick < 120; ++tick) shedder.update(1.2, 1.0 / 60);
    BOOST_TEST(shedder.detail().snapshot_stride == 4U);
    for (int tick = 0; tick < 4 * 60; ++tick) shedder.update(shedder.detail().full() ? 0.85 : 0.78, 1.0 / 60);
    BOOST_TEST(shedder.detail().full());
}

BOOST_AUTO_TEST_CASE(one_that_cannot_tries_ever_more_seldom) {
    room::LoadShedder shedder;
    int overloaded_ticks = 0;
    for (int tick = 0; tick < 120 * 60; ++tick) {
        overloaded_ticks += tick >= 60 * 60 && shedder.detail().full() ? 1 : 0;
        shedder.update(shedder.detail().full() ? 1.1 : 0.7, 1.0 / 60);
    }
    BOOST_TEST(overloaded_ticks > 0);
    BOOST_TEST(overloaded_ticks < 70);
}

BOOST_AUTO_TEST_CASE(a_large_room_spreads_its_snapshots_over_the_ticks_and_each_is_right) {
    std::string toml = "max_players = 140\ninterest_radius = 10\n" + ground_toml() +
                       "[[path]]\nname = 'p'\npoints = [{ position = [-60, 3, 4] }, { position = [60, 3, 4] }]\n"
                       "[[spawner]]\nname = 's'\npath = 'p'\ninterval = 0.11\nlifetime = 0.7\nspeed = 1\n";
    for (int index = 0; index < 140; ++index)
        toml += spawn_toml(fmt::format("[{}, 0, {}]", index % 14 * 8 - 56, index / 14 * -8));
    VirtualNetwork network(world_from(toml));
    std::vector<TestClient*> players;
    for (int index = 0; index < 140; ++index) {
        players.push_back(&network.add(fmt::format("guest-{}", index)));
        players.back()->frame_rate = index < 134 ? 10 : 250;
    }
    network.run(1);
    std::set<Tick> phases;
    for (TestClient* player : std::span(players).subspan(134)) {
        player->client->steer({0, -1});
        const std::uint64_t before = player->client->stats().snapshots;
        network.run(0.25);
        BOOST_TEST(player->client->stats().snapshots - before == 5U);
        phases.insert(player->client->stats().snapshot_tick % 3);
        BOOST_TEST(network.run_until([&] { return matches_server(*player, network.world()); }, 0.5));
    }
    BOOST_TEST((phases == std::set<Tick>{1, 2}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::testing
