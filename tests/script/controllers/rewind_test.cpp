#include "tests/script/controllers/controller_fixture.hpp"

namespace helipad::testing {
namespace {

// At each press of "sprint", it logs what the script's `look(seen, player)` returns.
std::string rules_that_look(std::string_view look) {
    return js(
        fmt::format("const round = (number) => Math.round(number * 100) / 100;"
                    "const look = {};"
                    "helipad.onButton((player, name, down) => name === 'sprint' && down && "
                    "  $.log(look(helipad.asSeenBy(player), player)));",
                    look));
}

// How far to ada's right a ray along the world's x first meets something, 5 m in front of her.
const std::string distance_along_x =
    "(seen, ada) => { const from = ada.getPosition().add(V(0, 0.8, 5)); const found = seen.raycast(from, V(1, 0, 0), "
    "99);"
    "  return found ? round(found.hit.point.x - from.x) : 'nothing'; }";

struct Range : ControllerFixture {
    explicit Range(const std::string& toml) : ControllerFixture(toml), bob(join("bob")) {
        ada.measured_round_trip = std::nullopt;
        place("bob", position("ada") + Vec3{0, 0, -5});
    }

    std::string look_back(double ticks) {
        hold("");
        send_json(ada, fmt::format(R"({{"buttons":{{"held":["sprint"],"view_tick":{}}}}})",
                                   static_cast<double>(room.world().tick()) - ticks));
        run(1);
        return printed.empty() ? fmt::format("{}", fmt::join(warnings, "\n")) : printed.back();
    }
    // To 5 m/s, and to x = 6.29.
    void let_bob_run() {
        send_json(bob, R"({"steer":{"x":1}})");
        run(90);
    }

    JsonClient& bob;
};

BOOST_AUTO_TEST_SUITE(rewinding)

BOOST_AUTO_TEST_CASE(a_ray_finds_a_runner_where_he_was_but_no_further_back_than_max_rewind) {
    for (const auto& [ticks, expected] :
         {std::pair{0.0, "5.99"}, {-9.0, "5.99"}, {12.5, "4.95"}, {30.0, "3.49"}, {80.0, "3.49"}}) {
        Range game(rules_that_look(distance_along_x) + character_toml() + ground_toml());
        game.let_bob_run();
        BOOST_TEST(game.look_back(ticks) == expected);
    }
    Range never("max_rewind = 0\n" + rules_that_look(distance_along_x) + character_toml() + ground_toml());
    never.let_bob_run();
    BOOST_TEST(never.look_back(12) == "5.99");
}

BOOST_AUTO_TEST_CASE(a_client_cannot_choose_an_older_past_than_its_delay_allows) {
    // The round trip, 0.12 s of slack and two snapshot intervals.
    for (const auto& [round_trip, expected] : {std::pair{0.0, "4.89"}, {0.1, "4.39"}}) {
        Range game(rules_that_look(distance_along_x) + character_toml() + ground_toml());
        game.ada.measured_round_trip = round_trip;
        game.let_bob_run();
        BOOST_TEST(game.look_back(30) == expected);
    }
}

BOOST_AUTO_TEST_CASE(a_rider_is_rewound_in_the_frame_of_his_deck_whatever_moves_that) {
    for (const std::string& movement :
         {std::string("velocity = [9, 0, 0]"), js("$.onUpdate(() => $.setPosition(V(9 * helipad.time, 0, 0)));")}) {
        Range game(rules_that_look(distance_along_x) + character_toml() + deck_toml(movement));
        game.let_bob_run();
        BOOST_TEST(game.look_back(24) == "3.99");
    }
}

BOOST_AUTO_TEST_CASE(a_player_aims_from_where_she_was_drawn_on_a_deck_that_is_drawn_in_the_past) {
    const std::string ahead =
        "(seen, ada) => round(seen.raycast(ada.getPosition().add(V(0, 1, 0)), V(0, 0, 1), 99).hit.point.x - "
        "ada.getPosition().x)";
    const std::string shore = entity_toml("shore", "solid", "[900, 9, 1]", "[0, 0, -40]");
    for (const auto& [movement, expected] :
         {std::pair{std::string("velocity = [9, 0, 0]"), "0"},
          {js("$.onUpdate(() => $.setPosition(V(9 * helipad.time, 0, 0)));"), "-3"}}) {
        Range game(rules_that_look(ahead) + character_toml() + shore + deck_toml(movement));
        game.let_bob_run();
        BOOST_TEST(game.look_back(20) == expected);
    }
}

BOOST_AUTO_TEST_CASE(a_press_keeps_its_aim_and_its_view_against_later_messages_of_the_same_tick) {
    Range game(
        rules_that_look("(seen, ada) => [helipad.inspect(ada).camera.w, (" + distance_along_x + ")(seen, ada)]") +
        character_toml() + ground_toml());
    game.let_bob_run();
    game.send_json(
        game.ada, fmt::format(R"({{"buttons":{{"held":["sprint"],"view_tick":{},"camera":{{"rotation":[0,0,0,1]}}}}}})",
                              game.room.world().tick() - 30));
    game.send_json(game.ada, R"({"camera":{"rotation":[0,1,0,0]}})");
    game.hold("");
    game.run(1);
    BOOST_TEST(game.printed_text() == "[1,3.49]");
    // Without a view_tick, the earlier one no longer counts.
    game.hold(R"("sprint")");
    game.run(1);
    BOOST_TEST(game.printed.back() == "[0,6.07]");
}

BOOST_AUTO_TEST_CASE(what_moves_by_a_rule_is_not_rewound_and_a_crate_is) {
    const std::string ahead =
        "(seen) => [1, 4].map((y) => round(seen.raycast(V(0, y, 9), V(1, 0, 0), 99).hit.point.x))";
    Range game("gravity = 0\n" + rules_that_look(ahead) + character_toml() + ground_toml() +
               mob_toml("gull", "[1, 1, -9]", "velocity = [6, 0, 0]") +
               crate_toml("box", "[1, 4, -9]", "velocity = [6, 0, 0]"));
    game.run(60);
    BOOST_TEST(game.look_back(20) == "[6.5,4.5]");
}

BOOST_AUTO_TEST_CASE(the_height_is_rewound_too) {
    Range game(
        rules_that_look("(seen) => seen.raycastAll(V(0, 1.5, -3), V(0, 0, 1), 99).map((hit) => hit.handle.userId)") +
        character_toml() + ground_toml());
    game.run(30);
    game.send_json(game.bob, R"({"buttons":{"held":["crouch"]}})");
    game.run(10);
    BOOST_TEST(game.look_back(15) == R"(["bob"])");
    BOOST_TEST(game.look_back(5) == "[]");
}

BOOST_AUTO_TEST_CASE(it_finds_neither_the_viewer_nor_who_had_not_come_nor_who_has_gone) {
    Range game(rules_that_look("(seen) => seen.getPlayersNear(V(0, 1, 0), 9).map((player) => player.userId)") +
               character_toml() + ground_toml());
    game.run(30);
    game.join("cy");
    game.run(10);
    BOOST_TEST(game.look_back(20) == R"(["bob"])");
    game.send_json(game.bob, R"({"leave":{}})");
    game.run(1);
    BOOST_TEST(game.look_back(5) == R"(["cy"])");
}

BOOST_AUTO_TEST_CASE(a_teleport_leaves_nobody_in_between) {
    Range game(rules_that_look(distance_along_x) + character_toml() + ground_toml());
    game.place("bob", {2, 0, -5});
    game.run(30);
    game.place("bob", {40, 0, -5});
    game.run(5);
    BOOST_TEST(game.look_back(4.5) == "1.7");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
