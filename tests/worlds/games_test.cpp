// Plays the example games and the tutorial's through real clients, on a virtual clock.
#include <fstream>
#include <map>

#include <boost/test/unit_test.hpp>
#include <fmt/format.h>

#include "client_sample/library/prediction.hpp"
#include "client_sample/terminal/controls/flight_controller.hpp"
#include "client_sample/terminal/play/scoreboard.hpp"
#include "client_sample/terminal/query/scene_queries.hpp"
#include "server/formats/world_loader.hpp"
#include "tests/support/process.hpp"
#include "tests/support/virtual_network.hpp"

namespace helipad::testing {
namespace {

sim::WorldDef load_without_warnings(const std::string& file) {
    formats::LoadedWorld loaded = formats::load_world(file);
    for (const std::string& warning : loaded.warnings) BOOST_ERROR(warning);
    return std::move(loaded.def);
}

sim::WorldDef load_example(std::string_view name) {
    return load_without_warnings(fmt::format("{}/server/worlds/{}/world.toml", HELIPAD_SOURCE_DIR, name));
}

// A key of the public state, as a player reads it.
std::string public_state_text(const TestClient& test_client, const std::string& key) {
    const auto& fields = test_client.client->public_state().fields();
    return fields.contains(key) ? terminal::format_value(fields.at(key)) : "";
}

// A key of a player's shared state, as that player reads it.
std::string shared_text(const TestClient& test_client, const std::string& key) {
    std::string text;
    for (const v1::ServerMessage& message : test_client.messages) {
        const v1::SharedChange& change = message.event().shared_changed();
        if (change.entity() == test_client.id() && change.values().fields().contains(key))
            text = terminal::format_value(change.values().fields().at(key));
    }
    return text;
}

std::vector<std::string> script_messages(const TestClient& test_client, std::string_view type) {
    std::vector<std::string> texts;
    for (const v1::ServerMessage& message : test_client.messages) {
        const v1::ScriptMessage& said = message.event().script_message();
        if (said.type() == type) texts.push_back(said.arg().string_value());
    }
    return texts;
}

std::vector<Vec3> positions_of(const TestClient& test_client, std::string_view name_ending) {
    std::vector<Vec3> found;
    for (const client::SceneEntity& entity : test_client.client->latest().entities) {
        if (entity.description->name().ends_with(name_ending)) found.push_back(entity.pose.position);
    }
    return found;
}

BOOST_AUTO_TEST_SUITE(dodge_the_creeps)

struct DodgeFixture {
    DodgeFixture() { network.run(2); }

    bool banner_becomes(std::string_view start, double most_seconds) {
        return network.run_until([&] { return public_state_text(ada, "banner").starts_with(start); }, most_seconds);
    }
    [[nodiscard]] bool on_field(std::string_view name) const {
        const Vec3 feet = network.entity(name).pose.position;
        return std::abs(feet.x) < 7.5 && std::abs(feet.z) < 11.25;
    }

    VirtualNetwork network{load_example("dodge-the-creeps")};
    TestClient& ada = network.add("ada");
};

BOOST_FIXTURE_TEST_CASE(a_round_scores_each_second_and_the_button_starts_another, DodgeFixture) {
    BOOST_TEST((banner_becomes("Press the red button", 1) && positions_of(ada, "creep").empty()));
    ada.client->interact();
    BOOST_TEST((banner_becomes("Get ready… 3", 1) && banner_becomes("Dodge!", 3.1) && on_field("ada")));
    const Time start = network.now();
    BOOST_TEST_REQUIRE(banner_becomes("Game over", 300));
    const auto score = static_cast<int>(to_seconds(network.now() - start));
    network.run(1);
    BOOST_TEST(score > 0);
    BOOST_TEST(public_state_text(ada, "scores") == fmt::format("ada (out) {}", score));
    BOOST_TEST(public_state_text(ada, "record") == fmt::format("{} by ada", score));
    BOOST_TEST((!on_field("ada") && positions_of(ada, "creep").empty()));

    ada.client->interact();
    BOOST_TEST((banner_becomes("Dodge!", 4) && on_field("ada")));
    BOOST_TEST(public_state_text(ada, "scores") == "ada 0");
}

BOOST_FIXTURE_TEST_CASE(a_latecomer_waits_and_a_leaver_is_no_longer_ranked, DodgeFixture) {
    const TestClient& bob = network.add("bob");
    network.run(1);
    ada.client->interact();
    network.run(1);
    const TestClient& cy = network.add("cy");
    network.run(1);
    cy.client->interact();
    bob.client->leave();
    BOOST_TEST(banner_becomes("Dodge!", 1.3));
    BOOST_TEST(public_state_text(cy, "scores") == "ada 0");
    BOOST_TEST((script_messages(cy, "wait").size() == 1 && !on_field("cy")));
    BOOST_TEST_REQUIRE(banner_becomes("Game over", 300));

    cy.client->interact();
    BOOST_TEST((banner_becomes("Dodge!", 4) && on_field("ada") && on_field("cy")));
}

BOOST_FIXTURE_TEST_CASE(nobody_wins_by_leaving_last_or_with_no_points, DodgeFixture) {
    const TestClient& bob = network.add("bob");
    network.run(1);
    ada.client->interact();
    network.run(1);
    const TestClient& cy = network.add("cy");
    for (const TestClient* leaver : {&std::as_const(ada), &bob}) leaver->client->leave();
    network.run(2);
    BOOST_TEST(public_state_text(cy, "banner").starts_with("Game over"));
    BOOST_TEST(public_state_text(cy, "scores") + public_state_text(cy, "record") == "");
}

BOOST_FIXTURE_TEST_CASE(the_best_of_a_crowd_wins_and_each_is_shown_their_own_score, DodgeFixture) {
    std::vector<const TestClient*> crowd{&ada};
    while (crowd.size() < 10) crowd.push_back(&network.add(fmt::format("p{}", crowd.size())));
    network.run(2);
    ada.client->interact();
    BOOST_TEST_REQUIRE(banner_becomes("Dodge!", 4));
    BOOST_TEST_REQUIRE(network.run_until([&] { return public_state_text(ada, "banner").ends_with("again"); }, 600));
    network.run(1);
    const std::string record = public_state_text(ada, "record");
    BOOST_TEST(public_state_text(ada, "banner").starts_with(record.substr(record.find(" by ") + 4)));
    for (const TestClient* player : crowd)
        BOOST_TEST(script_messages(*player, "caught").at(0) ==
                   "Caught! You scored " + shared_text(*player, "your score"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(ring_race)

struct RaceFixture {
    RaceFixture() {
        network.run(2);
        ada.client->ride();
        network.run(1);
        constexpr std::size_t beads_in_ring = 20;
        const std::vector<Vec3> beads = positions_of(ada, "bead");
        rings.resize(beads.size() / beads_in_ring);
        for (std::size_t bead = 0; bead < beads.size(); ++bead) {
            rings.at(bead / beads_in_ring) += beads[bead] / beads_in_ring;
        }
        BOOST_TEST_REQUIRE(rings.size() == 8U);
    }

    void fly_to(Vec3 goal) {
        constexpr double frame = 0.05;
        for (int frames = 0; frames < 1200; ++frames) {
            const auto craft = ada.client->latest(ada.client->latest(ada.id()).value().carrier).value();
            const Vec3 ahead = goal - craft.pose.position;
            if (length(ahead) < 2) return;
            controller.observe(craft, frame);
            const terminal::FlightInput flight_input = controller.input_for(
                craft, {.position = goal, .yaw = terminal::yaw_towards(ahead), .max_descent = 4, .max_tilt = 0.4},
                ada.client->welcome().gravity());
            ada.client->steer({0, flight_input.collective});
            ada.client->look(flight_input.camera);
            network.run(frame);
        }
        BOOST_FAIL("the helicopter never arrived");
    }

    // Past the ring, this far above its centre.
    void cross(std::size_t ring, double above = 0) {
        const Vec3 along = normalized(rings[(ring + 1) % 8] - rings[(ring + 7) % 8]);
        for (const double metres : {-8, 6}) fly_to(rings[ring] + along * metres + up_axis * above);
    }

    VirtualNetwork network{load_example("ring-race")};
    TestClient& ada = network.add("ada");
    terminal::FlightController controller;
    std::vector<Vec3> rings;
};

BOOST_FIXTURE_TEST_CASE(a_lap_through_every_ring_is_timed_and_shown, RaceFixture) {
    cross(0);
    const Time start = network.now();
    for (std::size_t ring = 1; ring <= 8; ++ring) cross(ring % 8);
    BOOST_TEST_REQUIRE(script_messages(ada, "lap").size() == 1U);
    const std::string time = script_messages(ada, "lap")[0].substr(std::string_view("Lap: ").size());
    BOOST_TEST(std::abs(std::stod(time) - to_seconds(network.now() - start)) < 1);
    BOOST_TEST(public_state_text(ada, "best laps") == "ada " + time);
}

BOOST_FIXTURE_TEST_CASE(a_ring_that_is_missed_or_out_of_turn_does_not_count, RaceFixture) {
    cross(0);
    cross(1, 11);
    BOOST_TEST(script_messages(ada, "ring").back() == "You missed ring 1. Turn back to the marker");
    cross(2);
    BOOST_TEST(script_messages(ada, "ring").back() == "You missed ring 1. Turn back to the marker");
    BOOST_TEST(shared_text(ada, "rings") == "0 of 8");
    BOOST_TEST(shared_text(ada, "target").starts_with(fmt::format("x {}", static_cast<int>(rings[1].x))));
}

BOOST_FIXTURE_TEST_CASE(the_clock_is_shown_until_a_fall_into_the_sea_ends_the_lap, RaceFixture) {
    cross(0);
    const double seconds = std::stod(shared_text(ada, "time"));
    network.run(0.5);
    BOOST_TEST(std::abs(std::stod(shared_text(ada, "time")) - seconds - 0.5) < 0.15);
    ada.client->steer({0, -1});
    BOOST_TEST_REQUIRE(network.run_until([&] { return shared_text(ada, "time").empty(); }, 20));
    BOOST_TEST(script_messages(ada, "ring").back() == "You crashed! Start again at the green ring");
}

BOOST_AUTO_TEST_CASE(each_player_who_is_admitted_can_take_a_helicopter) {
    VirtualNetwork network{load_example("ring-race")};
    for (int index = 0; index < network.world().def().max_players; ++index) {
        const TestClient& player = network.add(fmt::format("p{}", index));
        network.run(1.5);
        player.client->ride();
        network.run(0.5);
        BOOST_TEST((network.entity(fmt::format("p{}", index)).seat == 0U));
    }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_CASE(on_cliff_walk_a_barrel_dropped_at_the_wall_does_not_move_the_drawn_player) {
    for (const double x : {42.7, 42.5, 42.3, 42.1}) {
        VirtualNetwork network{load_example("cliff-walk")};
        TestClient& ada =
            network.add("ada", {.delay = std::chrono::milliseconds(75)}, {.predictor = client::make_predictor()});
        const auto place = [&](double at) {
            network.room.place(network.entity("ada").id, {at, -3, 0}, {});
            network.run(1);
        };
        network.run(2);
        place(40.9);
        ada.client->grab();
        network.run(1);
        BOOST_TEST_REQUIRE((network.entity("barrel").carrier == network.entity("ada").id));
        place(x);
        ada.client->release();
        double furthest = 0;
        ada.after_update = [&] {
            const Vec3 drawn = ada.client->scene().find(ada.id())->pose.position;
            furthest = std::max(furthest, distance(drawn, network.entity("ada").pose.position));
        };
        network.run(2);
        BOOST_TEST(furthest < 0.02, "at " << x << " she is drawn " << furthest << " m off");
    }
}

BOOST_AUTO_TEST_SUITE(tutorial)

// Does as the page says, up to the end of a step: each block of code goes on the end of the file that it names.
sim::WorldDef follow_tutorial(int last_step) {
    std::ifstream page(HELIPAD_SOURCE_DIR "/docs/guides/tutorial.md");
    std::map<std::string, std::string> files;
    for (std::string line; std::getline(page, line) && !line.starts_with(fmt::format("## {}.", last_step + 1));) {
        if (line != "```toml" && line != "```js") continue;
        std::getline(page, line);
        std::string& file = files[line.substr(line.find(' ') + 1)];
        while (std::getline(page, line) && line != "```") file += line + "\n";
    }
    const TempFolder folder;
    for (const auto& [name, text] : files) folder.write(name, text);
    return load_without_warnings(folder.path("world.toml"));
}

bool walk_to(VirtualNetwork& network, const TestClient& test_client, std::string_view name) {
    const Vec3 goal = network.entity(name).pose.position;
    const auto arrived = [&] {
        const Vec3 ahead = horizontal(goal - test_client.client->latest(test_client.id()).value().pose.position);
        test_client.client->steer({0, std::min(1.0, length(ahead))}, terminal::yaw_towards(ahead));
        return length(ahead) < 0.75;
    };
    const bool in_time = network.run_until([&] { return arrived() || network.entity(name).pose.position != goal; }, 20);
    network.run(0.3);
    test_client.client->steer({});
    network.run(0.3);
    return in_time;
}

BOOST_AUTO_TEST_CASE(each_step_works_as_far_as_it_goes) {
    for (int step = 1; step <= 3; ++step) {
        VirtualNetwork network(follow_tutorial(step));
        const TestClient& ada = network.add("ada");
        network.run(2);
        BOOST_TEST(script_messages(ada, "hello").at(0) == "Hello, ada");
        if (step == 1) continue;
        BOOST_TEST(walk_to(network, ada, "coin"));
        BOOST_TEST(distance(network.entity("coin").pose.position, {0, 1, -5}) > 0.1);
        BOOST_TEST(public_state_text(ada, "coins") == (step == 3 ? "ada 1" : ""));
    }
}

BOOST_AUTO_TEST_CASE(five_coins_win_and_the_bell_starts_again) {
    VirtualNetwork network(follow_tutorial(4));
    const TestClient& ada = network.add("ada");
    network.run(2);
    for (int coin = 0; coin < 5; ++coin) BOOST_TEST_REQUIRE(walk_to(network, ada, "coin"));
    BOOST_TEST(public_state_text(ada, "banner") == "ada wins!");
    BOOST_TEST(public_state_text(ada, "coins") == "ada 5");
    BOOST_TEST(walk_to(network, ada, "bell"));
    ada.client->interact();
    network.run(1);
    BOOST_TEST(public_state_text(ada, "banner") + public_state_text(ada, "coins") == "");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
