#include <algorithm>

#include "tests/room/json_room.hpp"

namespace helipad::testing {
namespace {

std::string post_toml(std::string_view name, std::string_view position, std::string_view more = "") {
    return entity_toml(name, "solid", "[2, 2, 2]", position, more);
}

// What the scenery has said of an entity, as in "described left entered".
std::string scenery_history(const JsonClient& peer, std::uint32_t id) {
    std::string history;
    for (const v1::Scenery& scenery : peer.all(&v1::ServerMessage::scenery)) {
        if (std::ranges::count(scenery.entities(), id, &v1::Description::id) > 0) history += "described ";
        if (std::ranges::count(scenery.entered(), id) > 0) history += "entered ";
        if (std::ranges::count(scenery.left(), id) > 0) history += "left ";
        if (std::ranges::count(scenery.forgotten(), id) > 0) history += "forgotten ";
    }
    return history;
}

BOOST_AUTO_TEST_SUITE(interest)

BOOST_AUTO_TEST_CASE(the_view_goes_by_bounds_and_includes_parts) {
    JsonRoom fixture("interest_radius = 50\n" + ground_toml() + post_toml("near", "[50.9, 1, 0]") +
                     post_toml("far", "[51.1, 1, 0]") + post_toml("beacon", "[900, 1, 0]", "always_visible = true") +
                     post_toml("hull", "[0, 1, 200]") + post_toml("bow", "[0, 0, -160]", "parent = 'hull'"));
    const JsonClient& ada = fixture.join("ada");
    fixture.run(3);
    for (const char* name : {"ada", "ground", "near", "beacon", "hull", "bow"})
        BOOST_TEST(ada.sees(name).has_value(), name);
    BOOST_TEST(!ada.sees("far"));
}

BOOST_AUTO_TEST_CASE(wavering_at_the_edge_enters_once_and_never_leaves) {
    JsonRoom fixture("interest_radius = 50\n" + ground_toml() + post_toml("post", "[51, 1, 0]"));
    const JsonClient& ada = fixture.join("ada");
    const auto stand_at = [&](double x, int ticks = 3) {
        fixture.place("ada", {x, 0, 0});
        fixture.run(ticks);
    };
    for (int swing = 0; swing < 20; ++swing) stand_at(swing % 2 == 0 ? -1.5 : 1.5);
    BOOST_TEST(scenery_history(ada, 2) == "described ");
    stand_at(-3);
    stand_at(1);
    stand_at(-3, 63 * 60);
    stand_at(1);
    BOOST_TEST(scenery_history(ada, 2) == "described left entered left forgotten described ");
}

BOOST_AUTO_TEST_CASE(what_moves_into_range_is_seen_within_a_tenth_of_the_radius_and_a_teleport_at_once) {
    for (int start = 100; start < 106; ++start) {
        JsonRoom fixture(
            "interest_radius = 60\n" + ground_toml() + post_toml("post", "[0, 1, 500]") +
            entity_toml("train", "platform", "[2, 2, 2]", fmt::format("[{}, 1, 0]", start), "velocity = [-30, 0, 0]"));
        const JsonClient& ada = fixture.join("ada");
        fixture.run(3);
        for (int tick = 0; tick < 200 && !ada.sees("train"); ++tick) fixture.run(1);
        const double gap = fixture.position("train").x - 1;
        BOOST_TEST((gap <= 60 && gap >= 53), gap);
        fixture.place("ada", {0, 0, 440.5});
        fixture.run(3);
        BOOST_TEST(ada.sees("post").has_value());
    }
}

BOOST_AUTO_TEST_CASE(scenery_comes_in_small_pieces_and_near_first) {
    std::string toml = ground_toml();
    for (int index = 1000; index > 0; --index)
        toml += post_toml(std::to_string(index), fmt::format("[{}, 1, 5]", 2 + index / 10.0));
    JsonRoom fixture(toml);
    const JsonClient& ada = fixture.join("ada");
    fixture.run(60);
    std::vector<int> order;
    for (const v1::Scenery& scenery : ada.all(&v1::ServerMessage::scenery)) {
        BOOST_TEST(scenery.ByteSizeLong() < 14'000U);
        for (const v1::Description& entity : scenery.entities()) {
            if (entity.name() != "ada" && entity.name() != "ground") order.push_back(std::stoi(entity.name()));
        }
    }
    BOOST_TEST(order.size() == 1000U);
    BOOST_TEST(std::ranges::is_sorted(order));
}

BOOST_AUTO_TEST_CASE(a_teleport_is_marked_in_one_snapshot) {
    JsonRoom fixture;
    const JsonClient& ada = fixture.join("ada");
    fixture.run(3);
    fixture.place("craft", {9, 0.75, 9});
    fixture.run(3);
    BOOST_TEST(ada.sees("craft")->teleported());
    fixture.run(3);
    BOOST_TEST(!ada.sees("craft")->has_teleported());
}

BOOST_AUTO_TEST_CASE(events_reach_those_near_and_tile_crossings_only_their_player) {
    JsonRoom fixture(ground_toml() + helicopter_toml() + ladder_toml() + spawn_toml("[0, 0, 0]") +
                     spawn_toml("[0, 0, -2]") + spawn_toml("[500, 0, 0]"));
    const JsonClient& ada = fixture.join("ada");
    const JsonClient& climber = fixture.join("climber");
    const JsonClient& hermit = fixture.join("hermit");
    fixture.send_json(ada, R"({"ride":{}})");
    fixture.run(3);
    BOOST_TEST(ada.all(&v1::ServerMessage::event).size() == 1U);
    BOOST_TEST(climber.all(&v1::ServerMessage::event).at(0).has_boarded());
    BOOST_TEST(climber.all(&v1::ServerMessage::event).at(1).tile_entered().tile() == "ladder");
    BOOST_TEST(hermit.all(&v1::ServerMessage::event).empty());
}

BOOST_AUTO_TEST_CASE(a_spectator_roams_without_a_character_where_the_world_allows) {
    constexpr std::string_view spectate = R"({"join":{"spectate":true}})";
    BOOST_TEST(JsonRoom().connect(spectate).goodbye() == v1::Goodbye::SERVER_FULL);

    JsonRoom fixture("max_players = 1\nmax_spectators = 1\n" + ground_toml() + post_toml("far", "[900, 1, 0]"));
    const JsonClient& watcher = fixture.connect(spectate);
    BOOST_TEST(fixture.connect(spectate).goodbye() == v1::Goodbye::SERVER_FULL);
    BOOST_TEST(!fixture.join("ada").closed);
    fixture.run(3);
    BOOST_TEST(watcher.welcome().entity() == 0U);
    BOOST_TEST((watcher.sees("ada") && !watcher.sees("far")));

    fixture.send_json(watcher, R"({"camera":{"position":[880,9,0]}})");
    fixture.send_json(watcher, R"({"camera":{"rotation":[0,0,0,1],"position":["NaN",9,0]}})");
    fixture.send_json(watcher, R"({"jump":{}})");
    fixture.run(4 * 60);
    BOOST_TEST((!watcher.sees("ada") && watcher.sees("far")));
    BOOST_TEST(watcher.refused(v1::Refusal::INVALID_ARGUMENT) == 1U);
    BOOST_TEST(watcher.refused(v1::Refusal::NOT_ALLOWED) == 1U);
    fixture.send_json(watcher, R"({"leave":{}})");
    BOOST_TEST(!fixture.connect(spectate).closed);
}

BOOST_AUTO_TEST_CASE(any_snapshot_rate_is_kept_exactly) {
    for (const auto& [tick_rate, snapshot_rate] : {std::pair{60, 25}, {240, 1}, {7, 7}, {1, 1}}) {
        JsonRoom fixture(fmt::format("tick_rate = {}\nsnapshot_rate = {}\n", tick_rate, snapshot_rate) + ground_toml());
        const JsonClient& ada = fixture.join("ada");
        fixture.run(3 * tick_rate);
        BOOST_TEST(std::ssize(ada.all(&v1::ServerMessage::snapshot)) == 3 * snapshot_rate);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
