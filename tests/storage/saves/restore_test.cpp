#include "tests/storage/persistence_fixture.hpp"

namespace helipad::testing {

BOOST_FIXTURE_TEST_SUITE(restoring, PersistenceFixture)

BOOST_AUTO_TEST_CASE(a_restored_world_goes_on_as_one_that_never_stopped) {
    PersistenceFixture twin;
    twin.play();
    play();
    for (int round = 0; round < 3; ++round) {
        restart();
        run(50);
        twin.run(50);
    }
    twin.game->leave(twin.entity("ada").id);
    BOOST_TEST(game->world().tick() == 210);
    BOOST_TEST(count("bees") >= 6U);
    BOOST_TEST_REQUIRE(game->world().entities().size() == twin.game->world().entities().size());
    for (const sim::Entity* expected : twin.game->world().entities()) {
        const sim::Entity* found = game->world().find(expected->id);
        BOOST_TEST_REQUIRE(found != nullptr, expected->def->name);
        BOOST_TEST(found->def->name == expected->def->name);
        BOOST_TEST(distance(found->pose.position, expected->pose.position) < 0.01, expected->def->name);
        BOOST_TEST((found->carrier == expected->carrier), expected->def->name);
    }
    BOOST_TEST((entity("cargo").carrier == entity("ferry").id));
    BOOST_TEST(position("guard").y == 30);
    BOOST_TEST((!has("tower") && !has("flag")));
    BOOST_TEST(tile({0, 0}) + "," + tile({1, 0}) + "," + tile({40, 3}) == ",rock,wheat");
}

BOOST_AUTO_TEST_CASE(on_start_rebuilds_variables_and_wipes_nothing) {
    play();
    restart();
    restart();
    BOOST_TEST(command("report") == "7 2 played 3 1 é [true,true,true,true]");
    BOOST_TEST(count("totem") == 2U);
}

BOOST_AUTO_TEST_CASE(random_numbers_go_on_and_those_of_the_start_come_out_the_same) {
    PersistenceFixture twin;
    twin.start();
    const std::string first = twin.command("roll");
    start();
    BOOST_TEST(command("roll") == first);
    restart();
    const std::string second = twin.command("roll");
    BOOST_TEST(command("roll") == second);
    BOOST_TEST(second != first);
}

BOOST_AUTO_TEST_CASE(a_save_before_the_first_tick_still_gets_its_on_start) {
    files.write("game.js",
                R"($.createItem("totem", new Vector3()); $.onStart(() => $.log($.state.n = 5, $.state.n));)");
    start();
    restart();
    run(1);
    BOOST_TEST(count("totem") == 1U);
    BOOST_TEST(script_log == std::vector<std::string>{"5 5"}, boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(a_key_that_was_deleted_stays_so_unless_the_script_was_edited) {
    files.write("game.js", R"($.onStart(() => { $.state.key = 1; $.state.gold = 0; });
        $.onReceive((type) => { if (type === "spend") { delete $.state.key; $.state.gold = 9; }
                                $.log($.state); }, { player: true });)");
    start();
    command("spend");
    restart();
    BOOST_TEST(command("show") == R"({"gold":9})");
    edit("game.js", "$.state.key = 1", "$.state.level = 1");
    restart();
    BOOST_TEST(command("show") == R"({"gold":9,"level":1})");
}

BOOST_AUTO_TEST_CASE(scripts_get_their_queued_calls_and_see_the_players_leave) {
    files.write("seat.js", R"($.onSteer((input) => $.log("steer", input.y));
        $.onRide((on, player) => $.log("ride", on, player.userDisplayName));)");
    files.write("game.js", R"($.onReceive((type) => $.log(type), { player: true });
        helipad.onLeave((player) => $.log("left", player.userDisplayName));)");
    edit("world.toml", "name = \"chopper\"", "name = \"chopper\"\nscript = \"seat.js\"");
    start();
    join("ada");
    place("ada", {10, 0, -7});
    apply_input("ada", R"({"ride":{}})");
    apply_input("ada", R"({"steer":{"y":1}})");
    run(1);
    apply_input("ada", R"({"send_to":{"type":"late"}})");
    script_log.clear();
    restart();
    run(1);
    const std::vector<std::string> expected{"late", "steer 0", "ride false ada", "left ada"};
    BOOST_TEST(script_log == expected, boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(a_platform_stays_where_its_script_has_moved_and_turned_it) {
    files.write("lift.js", R"($.onStart(() => $.setPosition(new Vector3(0, 5, 0)));
        $.onUpdate(() => { if (helipad.tick !== 5) return;
                           $.setPosition(new Vector3(0, 9, 0)); $.setRotation(Quaternion.euler(0, 90, 0)); });)");
    edit("world.toml", "name = \"ferry\"", "name = \"ferry\"\nscript = \"lift.js\"");
    play();
    const Pose pose = entity("ferry").pose;
    restart();
    restart();
    run(10);
    BOOST_TEST(pose.position.y == 9);
    BOOST_TEST((entity("ferry").pose == pose));
}

BOOST_AUTO_TEST_CASE(a_crate_in_flight_keeps_its_velocity_and_its_respawn_point) {
    start();
    place("barrel", {60, 0, 0});  // off the edge
    run(60);
    restart();
    BOOST_TEST(entity("barrel").velocity.y == -9.81, boost::test_tools::tolerance(0.01));
    run(180);
    BOOST_TEST(distance(position("barrel"), {5, 0.5, 5}) < 0.05);
}

BOOST_AUTO_TEST_CASE(what_the_operator_spawns_and_removes_lasts_and_no_id_comes_twice) {
    start();
    const auto box = game->spawn(R"({"kind":"crate","name":"gift","position":[7,0.5,-7],"mass":3})");
    const auto totem = game->spawn(R"({"template":"totem","position":[1,9,3]})");
    const auto gone = game->spawn("{}");
    BOOST_TEST((game->remove(*gone) && game->remove(entity("guard").id) && !game->remove(*gone)));
    restart();
    restart();
    BOOST_TEST(game->world().find(*box)->def->mass == 3);
    BOOST_TEST((game->world().find(*totem)->pose.position == Vec3{1, 9, 3}));
    BOOST_TEST((!has("guard") && game->world().find(*gone) == nullptr));
    join("ada");
    BOOST_TEST((entity("ada").id > *gone && !game->remove(entity("ada").id)));
    BOOST_TEST(contains(input_error_of([&] { game->spawn(R"({"template":"dragon"})"); }), "no [[template]] named"));
    BOOST_TEST(contains(input_error_of([&] { game->spawn(R"({"template":"totem","mass":1})"); }), "remove \"mass\""));
    BOOST_TEST(!input_error_of([&] { game->spawn("[1"); }).empty());
}

BOOST_AUTO_TEST_CASE(the_ring_race_does_not_build_its_rings_again) {
    world_file = HELIPAD_SOURCE_DIR "/server/worlds/ring-race/world.toml";
    start();
    run(2);
    const std::size_t beads = count("bead");
    restart();
    run(2);
    BOOST_TEST((beads > 20 && count("bead") == beads && script_log.empty()));
}

BOOST_AUTO_TEST_CASE(dodge_the_creeps_calls_off_a_round_that_a_restart_has_cut_short) {
    world_file = HELIPAD_SOURCE_DIR "/server/worlds/dodge-the-creeps/world.toml";
    start();
    join("ada");
    place("ada", position("red button") + up_axis);
    apply_input("ada", R"({"interact":{}})");
    const auto banner = [&] { return game->scripts().public_state()->at("banner"); };
    for (run(2); !contains(banner(), "Dodge!") && game->world().tick() < 1000;) run(1);
    BOOST_TEST(contains(banner(), "Dodge!"));
    const std::size_t without_creeps = game->world().entities().size() - 1;
    run(40);
    restart();
    run(120);
    BOOST_TEST(contains(banner(), "Press the red button"));
    BOOST_TEST(game->world().entities().size() <= without_creeps);
    join("ada");
    run(2);
    BOOST_TEST(position("ada").z > 12);  // on the terrace
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::testing
