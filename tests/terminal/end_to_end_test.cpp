#include <algorithm>
#include <sstream>

#include <boost/test/unit_test.hpp>

#include "client_sample/library/prediction.hpp"
#include "client_sample/terminal/bots/bot_swarm.hpp"
#include "client_sample/terminal/play/play_mode.hpp"
#include "client_sample/terminal/send/input_playback.hpp"
#include "server/formats/world_loader.hpp"
#include "tests/support/virtual_network.hpp"
#include "tests/support/world_toml.hpp"

// The three commands against a real room, on a virtual clock.
namespace helipad::terminal {
namespace {

using namespace std::chrono_literals;
using namespace helipad::testing;

constexpr client::LinkConditions bad_link{.delay = 75ms, .jitter = 20ms, .loss = 0.05};

// Steps the network, and calls `update` after each step.
bool run_with(VirtualNetwork& network, double most_seconds, const std::function<bool()>& update) {
    for (const Time end = network.now() + from_seconds(most_seconds); network.now() < end;) {
        network.step();
        if (update()) return true;
    }
    return false;
}

struct PlayFixture {
    PlayFixture() { wait(2); }

    bool wait_for(std::string_view activity, double most_seconds) {
        return run_with(network, most_seconds, [&] {
            if (++steps % 8 != 0) return false;
            game.update(network.now());
            return game.hud_text().activity == activity;
        });
    }
    void wait(double seconds) { wait_for("", seconds); }
    void type(std::string_view keys) {
        for (const char& key : keys) game.press(parse_key({&key, 1}).value(), network.now());
    }
    [[nodiscard]] Vec3 position_of(std::string_view name) const { return network.entity(name).pose.position; }

    static client::ClientOptions options() {
        client::ClientOptions options{.predictor = client::make_predictor()};
        options.join.set_name("ada");
        return options;
    }

    VirtualNetwork network{formats::load_builtin_world().def};
    NetworkPath route{.conditions = bad_link};
    client::Client client{network.dialer(route), options(), network.now()};
    PlayMode game{client};
    int steps = 0;
};

BOOST_FIXTURE_TEST_SUITE(play, PlayFixture)

BOOST_AUTO_TEST_CASE(from_far_away_one_can_board_and_land_on_the_ship_and_step_out) {
    type("e");
    BOOST_TEST_REQUIRE(wait_for("red helicopter landed on quay", 2));
    type("rr");
    wait(3);
    // As a player would: a few taps towards the helipad, and look again.
    for (int look = 0; look < 8; ++look) {
        const Vec3 way = (position_of("helipad") - position_of("red helicopter")) / 2;
        type("x");
        type(std::string(std::min(std::lround(std::abs(way.x)), 10L), way.x > 0 ? 'd' : 'a'));
        type(std::string(std::min(std::lround(std::abs(way.z)), 10L), way.z > 0 ? 's' : 'w'));
        wait(6);
    }
    type("l");
    BOOST_TEST_REQUIRE(wait_for("red helicopter landed on ship", 15));
    wait(5);
    BOOST_TEST(distance(position_of("red helicopter"), position_of("helipad")) < 4);
    type("e");
    BOOST_TEST(wait_for("riding ship", 3));
}

BOOST_AUTO_TEST_CASE(from_far_away_one_can_ride_the_lift) {
    type("W");
    wait(0.8);
    type("D");
    wait(5.2);
    type("x");
    for (int tenth = 0; tenth < 200 && position_of("lift").y > 1.95; ++tenth) wait(0.1);
    type("S");
    BOOST_TEST_REQUIRE(wait_for("riding lift", 5));
    wait(5);
    BOOST_TEST(position_of("ada").y > 5);
}

BOOST_AUTO_TEST_CASE(a_vehicles_buttons_get_keys_that_tap_and_hold_them) {
    network.room.place(network.entity("ada").id, {-4, 1, -1.8}, {});
    wait(1);
    type("e");
    BOOST_TEST_REQUIRE(wait_for("driving motor boat", 2));
    BOOST_TEST(std::ranges::count_if(game.hud_text().keys, [](const KeyHint& hint) {
                   return hint.keys == "Q" && hint.meaning == "boost";
               }) == 1);
    const auto boosts_after = [&](std::string_view keys, double seconds) {
        type(keys);
        wait(seconds);
        return network.entity("motor boat").controller->state.front() == 1;
    };
    BOOST_TEST(!boosts_after("W", 0.5));
    BOOST_TEST(boosts_after("q", 0.25));
    BOOST_TEST(!boosts_after("", 0.5));
    BOOST_TEST(boosts_after("Q", 1));
    BOOST_TEST(!boosts_after("q", 0.5));
}

BOOST_AUTO_TEST_CASE(from_far_away_one_can_climb_the_wall) {
    type("S");
    wait(2.2);
    type("A");
    wait(7);
    type("W");
    BOOST_TEST_REQUIRE(wait_for("climbing", 3));
    wait(4);
    BOOST_TEST(position_of("ada").y == 5, boost::test_tools::tolerance(0.02));
}

BOOST_AUTO_TEST_SUITE_END()

struct SendFixture {
    // Returns the lines printed.
    std::vector<std::string> send_inputs(std::string_view inputs) {
        InputPlayback playback(network.dialer(route),
                               group_inputs_by_player(protocol::parse_inputs(inputs, "f"), "guest"));
        std::stringstream output;
        BOOST_TEST_REQUIRE(run_with(network, 30, [&] {
            output << playback.update(network.now());
            return playback.finished();
        }));
        failure = playback.failure();
        std::vector<std::string> lines;
        for (std::string line; std::getline(output, line);) lines.push_back(line);
        return lines;
    }

    VirtualNetwork network{
        world_from(ground_toml() + spawn_toml("[0, 0, 0]") + spawn_toml("[10, 0, 0]") + ladder_toml())};
    NetworkPath route;
    std::optional<std::string> failure;
};

auto count_with(const std::vector<std::string>& lines, std::string_view text) {
    return std::ranges::count_if(lines, [&](const std::string& line) { return line.find(text) != std::string::npos; });
}

BOOST_FIXTURE_TEST_SUITE(send, SendFixture)

BOOST_AUTO_TEST_CASE(inputs_keep_their_ticks_and_players_their_order) {
    const auto lines = send_inputs(R"({"tick": 0, "player": "ada", "steer": {"y": -1}}
                                  {"tick": 60, "player": "bob", "steer": {"y": -1}}
                                  {"tick": 240, "player": "ada", "steer": {}}
                                  {"tick": 240, "player": "bob", "steer": {}})");
    BOOST_TEST(distance(network.entity("ada").pose.position, {0, 0, 20}) < 0.05);
    BOOST_TEST(distance(network.entity("bob").pose.position, {10, 0, 15}) < 0.05);
    BOOST_TEST(count_with(lines, R"({"player":"bob","welcome":{)") == 1);
    BOOST_TEST(count_with(lines, R"({"player":)") == std::ssize(lines));
}

BOOST_AUTO_TEST_CASE(it_waits_for_a_merged_refusal) {
    route.conditions = bad_link;
    const auto lines = send_inputs(R"({"tick": 0, "dismount": {}}
                                  {"tick": 5, "dismount": {}})");
    BOOST_TEST(count_with(lines, R"({"refusal":)") == 2);
}

BOOST_AUTO_TEST_CASE(it_waits_for_long_answers) {
    route.conditions = bad_link;
    std::string inputs;
    for (int query = 0; query < 5; ++query) {
        inputs += R"({"tick": 0, "tile_query": {"layer": "wall", "shape": {"type": "rectangle", "size": [960, 960]}}})"
                  "\n";
    }
    BOOST_TEST(count_with(send_inputs(inputs), R"({"tile_answer":)") == 5);
}

BOOST_AUTO_TEST_CASE(a_player_may_leave_and_come_back) {
    const auto lines = send_inputs(R"({"tick": 0, "player": "ada", "join": {}}
                                  {"tick": 30, "player": "ada", "leave": {}}
                                  {"tick": 30, "player": "ada", "join": {}})");
    BOOST_TEST(!failure);
    BOOST_TEST(count_with(lines, R"({"welcome":)") == 2);
}

BOOST_AUTO_TEST_CASE(a_refused_join_is_a_failure) {
    send_inputs(R"({"tick": 0, "join": {"name": "ground"}})");
    BOOST_TEST(failure.value().find("ground") != std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()

struct BotsFixture {
    SwarmReport run(std::size_t count, double seconds) {
        BotSwarm swarm(network.dialer(route), count, "bot");
        run_with(network, seconds, [&] {
            swarm.update(network.now());
            return false;
        });
        failure = swarm.failure();
        return swarm.report();
    }

    // The first and the last spawn point share a helicopter with two seats.
    VirtualNetwork network{world_from("max_players = 3\ninterest_radius = 1000\n" + ground_toml() + helicopter_toml() +
                                      spawn_toml("[0, 0, 0]") + spawn_toml("[100, 0, 0]") + spawn_toml("[6, 0, 0]"))};
    NetworkPath route;
    std::optional<std::string> failure;
};

BOOST_FIXTURE_TEST_SUITE(bots, BotsFixture)

BOOST_AUTO_TEST_CASE(the_report_tells_what_the_server_did) {
    const SwarmReport report = run(3, 20);
    BOOST_TEST(report.connected == 3U);
    BOOST_TEST(report.pilots == 1U);
    BOOST_TEST(report.entities_in_view == 5);
    BOOST_TEST(std::abs(report.pilot_height - network.entity("craft").pose.position.y) < 0.1);
    BOOST_TEST(std::abs(report.pilot_height - 15) < 1);
    BOOST_TEST(std::abs(report.snapshots_per_second - 20) < 0.1);
    BOOST_TEST(std::abs(report.ticks_per_second - 60) < 0.3);
    BOOST_TEST(network.entity("bot-0").pose.position.y > 10);
    BOOST_TEST(network.entity("bot-2").pose.position.y < 2);
}

BOOST_AUTO_TEST_CASE(those_that_fit_play_on_a_full_server) {
    BOOST_TEST(run(200, 2).connected == 3U);
    BOOST_TEST(failure.has_value());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::terminal
