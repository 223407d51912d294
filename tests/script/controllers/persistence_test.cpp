#include "tests/script/controllers/controller_fixture.hpp"
#include "tests/storage/persistence_fixture.hpp"

namespace helipad::testing {
namespace {

// Ada has jumped once, and a buoy counts its steps.
struct ControlledVillage : PersistenceFixture {
    explicit ControlledVillage(bool records = false) {
        if (records) options.record_folder = files.path("recordings");
        files.write("runner.js", runner);
        files.write("buoy.js", "export default { state: { steps: 0 }, step(body, input, state) { state.steps++; } };");
        files.write("game.js",
                    "helipad.onButton((player) => { const seen = helipad.asSeenBy(player);"
                    "  player.controller.jumps += 10 * seen.getPlayersNear(new Vector3(0, 0, 0), 1).length; });");
        files.write("world.toml", "script = 'game.js'\n[character]\ncontroller = 'runner.js'\n" + ground_toml() +
                                      crate_toml("buoy", "[9, 0.5, 0]", "controller = 'buoy.js'"));
        start();
        join("ada");
        apply_input("ada", R"({"jump":{}})");
        run(60);
    }
};

BOOST_AUTO_TEST_SUITE(controller_persistence)

BOOST_FIXTURE_TEST_CASE(the_state_of_a_vehicle_and_of_a_returning_player_survives_a_restart, ControlledVillage) {
    restart();
    join("ada");
    BOOST_TEST(field_of(entity("buoy"), "steps") == 60);
    BOOST_TEST(field_of(entity("ada"), "jumps") == 1);
}

BOOST_FIXTURE_TEST_CASE(a_reload_keeps_the_state_and_the_held_buttons_by_name, ControlledVillage) {
    apply_input("ada", R"({"buttons":{"held":["crouch"]}})");
    edit("runner.js", R"(["sprint", "crouch"])", R"(["crouch", "wave", "sprint"])");
    edit("runner.js", "state: { ", "state: { coins: 3, ");
    edit("buoy.js", "steps++", "steps += 2");
    reload();
    run(1);
    BOOST_TEST((field_of(entity("ada"), "jumps") == 1 && field_of(entity("ada"), "coins") == 3));
    BOOST_TEST(height_of(entity("ada")) == 1);
    BOOST_TEST(field_of(entity("buoy"), "steps") == 62);
}

BOOST_FIXTURE_TEST_CASE(a_player_who_crouches_under_a_roof_stays_there_when_placed_reloaded_or_restored,
                        ControlledVillage) {
    edit("world.toml", "[character]", entity_toml("roof", "solid", "[20, 3, 20]", "[0, 2.8, -30]") + "[character]");
    reload();
    apply_input("ada", R"({"buttons":{"held":["crouch"]}})");
    run(5);
    const auto is_under_roof = [&] {
        run(5);
        return distance(entity("ada").pose.position, {0, 0, -30}) < 0.01 && height_of(entity("ada")) == 1;
    };
    place("ada", {0, 0, -30});
    BOOST_TEST(is_under_roof());
    reload();
    BOOST_TEST(is_under_roof());
    restart();
    join("ada");
    BOOST_TEST(is_under_roof());
}

BOOST_AUTO_TEST_CASE(a_recording_with_buttons_and_rewinding_replays_without_its_files) {
    ControlledVillage village(true);
    village.place("ada", {5, 0, 0});
    village.join("bob");
    village.apply_input("bob", R"({"steer":{"y":1}})");
    village.run(40);
    village.apply_input("ada", R"({"buttons":{"held":["sprint"],"view_tick":75}})");
    village.run(5);
    BOOST_TEST(field_of(village.entity("ada"), "jumps") == 11);
    const std::uint64_t hash = village.game->world().hash();
    village.stop();
    std::filesystem::remove(village.files.path("runner.js"));

    const ReplayRun replayed(storage::read_bytes(village.recording));
    BOOST_TEST(!replayed.result.first_mismatch);
    BOOST_TEST(replayed.game->world().hash() == hash);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
