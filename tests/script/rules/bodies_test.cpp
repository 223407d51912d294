#include "tests/script/script_fixture.hpp"

namespace helipad::testing {
namespace {

std::string floor_toml(std::string_view more) {
    return entity_toml("floor", "solid", "[200, 1, 200]", "[0, -0.5, 0]", more);
}

BOOST_AUTO_TEST_SUITE(bodies)

BOOST_AUTO_TEST_CASE(a_crate_slides_as_far_as_its_friction_allows) {
    for (const double friction : {0.1, 0.4}) {
        const std::string surface = fmt::format("friction = {}\n", friction);
        ScriptFixture fixture(floor_toml(surface) +
                              crate_toml("crate", "[0, 0.5, 0]", surface + "velocity = [4, 0, 0]"));
        fixture.run(300);
        BOOST_TEST(std::abs(fixture.position("crate").x / (16 / (2 * friction * 9.81)) - 1) < 0.04);
    }
}

BOOST_AUTO_TEST_CASE(a_bounce_of_a_half_rises_a_quarter_as_high) {
    ScriptFixture fixture(floor_toml("") + crate_toml("crate", "[0, 8.5, 0]", "bounce = 0.5"));
    fixture.run(80);
    double highest = 0;
    for (int tick = 0; tick < 70; ++tick) {
        fixture.run(1);
        highest = std::max(highest, fixture.position("crate").y - 0.5);
    }
    BOOST_TEST(std::abs(highest - 2) < 0.25);
}

BOOST_AUTO_TEST_CASE(gravity_is_scaled_and_locked_axes_hold) {
    ScriptFixture fixture(crate_toml("balloon", "[0, 0, 0]", "gravity_scale = -0.5") +
                          crate_toml("puck", "[9, 0, 0]",
                                     "lock_position = ['y']\nlock_rotation = ['x', 'z']\n"
                                     "velocity = [1, 5, 0]\nspin = [1, 1, 1]"));
    fixture.run(60);
    BOOST_TEST(std::abs(fixture.position("balloon").y - 9.81 / 4) < 0.06);
    BOOST_TEST(distance(fixture.position("puck"), {10, 0, 0}) < 0.01);
    BOOST_TEST(angle_between(fixture.entity("puck").pose.rotation, yaw_rotation(1)) < 0.01);
}

BOOST_AUTO_TEST_CASE(a_conveyor_carries_crates_and_players_and_stays) {
    ScriptFixture fixture(floor_toml("surface_velocity = [2, 0, 0]") + crate_toml("crate", "[0, 0.5, 5]"));
    fixture.join("ada");
    fixture.run(120);
    const double crate = fixture.position("crate").x;
    const double ada = fixture.position("ada").x;
    fixture.run(120);
    BOOST_TEST(std::abs(fixture.position("crate").x - crate - 4) < 0.02);
    BOOST_TEST(std::abs(fixture.position("ada").x - ada - 4) < 0.02);
    BOOST_TEST(fixture.position("floor").x == 0);
}

BOOST_AUTO_TEST_CASE(layers_choose_what_collides_and_what_a_ray_hits) {
    ScriptFixture fixture(js(R"(story({ 120() {
            const height = (options) => $.raycast(V(20, 9, 0), V(0, -1, 0), 20, options)?.hit.point.y;
            near(height(), 3, 1e-3); near(height({ layers: [1] }), 0, 1e-3); near(height({ layers: [2, 5] }), 3, 1e-3);
            same(height({ layers: [7] }), undefined);
            thrown(() => height({ layers: [33] }));
        } });)") + "character.collision_mask = 1\n" +
                          spawn_toml("[-9, 4, 0]") + floor_toml("") +
                          entity_toml("net", "solid", "[60, 1, 60]", "[0, 2.5, 0]", "collision_layer = 2") +
                          crate_toml("caught", "[0, 4, 0]") +
                          crate_toml("through", "[4, 4, 0]", "collision_mask = [1]"));
    fixture.join("ada");
    fixture.play();
    BOOST_TEST(std::abs(fixture.position("caught").y - 3.5) < 0.03);
    BOOST_TEST(std::abs(fixture.position("through").y - 0.5) < 0.03);
    BOOST_TEST(std::abs(fixture.position("ada").y) < 0.03);
}

BOOST_AUTO_TEST_CASE(a_sub_node_moves_and_disables_its_part) {
    for (const char* kind : {"solid", "platform"}) {
        ScriptFixture fixture(ground_toml() + entity_toml("frame", kind, "[1, 1, 1]", "[10, 0.5, 0]", js(R"(
            const shelf = $.subNode('shelf'), top = (x) => $.raycast(V(x, 9, 0), V(0, -1, 0)).hit.point.y;
            story({
                1() { near(top(13), 2, 1e-3); shelf.setPosition(V(6, 2, 0)); },
                3() { near(top(13), 0, 1e-3); near(top(16), 3, 1e-3); near(shelf.getGlobalPosition(), [16, 2.5, 0], 1e-4);
                      helipad.place(helipad.find('crate'), V(16, 3.5, 0)); },
                120() { near(top(16), 4, 0.03); shelf.setEnabled(false); same(shelf.getEnabled(), false); },
                240() { near(top(16), 1, 0.03); shelf.setEnabled(true); },
                242() { near(top(16), 3, 1e-3); },
            });)")) + entity_toml("shelf", "solid", "[2, 1, 2]", "[3, 1, 0]", "parent = 'frame'") +
                              crate_toml("crate", "[0, 0.5, 0]"));
        fixture.play();
    }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(triggers)

const std::string crossings = R"(
    helipad.onEnter((handle, zone) => $.log('in', handle.userId ?? handle.id, zone.id));
    helipad.onExit((handle, zone) => $.log('out', handle.userId ?? handle.id, zone.id));)";

BOOST_AUTO_TEST_CASE(a_trigger_hears_players_and_bodies_and_stops_nothing) {
    ScriptFixture fixture(
        ground_toml() +
        entity_toml("zone", "trigger", "[2, 2, 2]", "[0, 2, -4]",
                    js(crossings + "$.onStart(() => same($.raycast(V(0, 2, 0), V(0, 0, 1)), null));")) +
        crate_toml("crate", "[0, 5, -4]", "collision_mask = 1") +
        entity_toml("post", "solid", "[0.1, 4, 0.1]", "[0.9, 2, -4]"));
    fixture.run(120);
    BOOST_TEST(std::abs(fixture.position("crate").y - 0.5) < 0.03);
    fixture.place("crate", {9, 0.5, 0});
    const JsonClient& ada = fixture.join("ada");
    fixture.send_json(ada, R"({"steer": {"y": 1}})");
    fixture.run(120);
    BOOST_TEST(fixture.printed_text() == "in 3 2; out 3 2; in ada 2; out ada 2");
    BOOST_TEST(fixture.warnings.empty());
}

BOOST_AUTO_TEST_CASE(what_leaves_the_world_exits_and_what_is_fast_is_not_missed) {
    ScriptFixture fixture(js(crossings) + "gravity = 0\n" + entity_toml("zone", "trigger", "[0.2, 9, 9]", "[0, 0, 0]") +
                          crate_toml("bullet", "[-23, 3, 0]", "velocity = [400, 0, 0]"));
    fixture.run(10);
    const JsonClient& ada = fixture.join("ada");
    fixture.run(5);
    fixture.send_json(ada, R"({"leave": {}})");
    fixture.run(5);
    BOOST_TEST(fixture.printed_text() == "in 2 1; out 2 1; in ada 1; out ada 1");
}

BOOST_AUTO_TEST_CASE(a_pilot_stays_in_the_vehicles_own_trigger) {
    ScriptFixture fixture(js(crossings) + ground_toml() + helicopter_toml() +
                          entity_toml("aura", "trigger", "[9, 9, 9]", "[0, 0, 0]", "parent = 'craft'"));
    const JsonClient& ada = fixture.join("ada");
    fixture.run(5);
    fixture.send_json(ada, R"({"ride": {}})");
    fixture.run(5);
    BOOST_TEST((fixture.entity("ada").seat == 0 && fixture.printed_text() == "in ada 3"));
}

BOOST_AUTO_TEST_CASE(a_pilot_and_a_held_item_count_too) {
    ScriptFixture fixture(js(crossings) + ground_toml() + entity_toml("zone", "trigger", "[9, 9, 9]", "[50, 0, 0]") +
                          helicopter_toml() + crate_toml("box", "[-2, 0.5, 0]", "grabbable = true"));
    const JsonClient& ada = fixture.join("ada");
    const JsonClient& bob = fixture.join("bob");
    fixture.send_json(ada, R"({"ride": {}})");
    fixture.send_json(bob, R"({"grab": {}})");
    fixture.run(5);
    fixture.place("craft", {50, 1, 0});
    fixture.run(5);
    fixture.place("bob", {47, 0, 0});
    fixture.run(5);
    BOOST_TEST(fixture.printed_text() == "in 3 2; in ada 2; in 4 2; in bob 2");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
