#include <numbers>

#include "tests/script/script_fixture.hpp"
#include "tests/storage/persistence_fixture.hpp"

namespace helipad::testing {
namespace {

std::string joint_toml(std::string_view type, std::string_view more) {
    return fmt::format("[[joint]]\nname = 'j'\ntype = '{}'\n{}\n", type, more);
}

const std::string hook = entity_toml("hook", "solid", "[1, 1, 1]", "[0, 20, 0]");

BOOST_AUTO_TEST_SUITE(joints)

BOOST_AUTO_TEST_CASE(a_rope_is_slack_until_it_is_taut_and_then_holds) {
    ScriptFixture fixture(hook + crate_toml("load", "[0, 18, 0]") +
                          joint_toml("rope", "a = 'hook'\nb = 'load'\nlength = 6"));
    fixture.run(30);
    BOOST_TEST(std::abs(fixture.position("load").y - (18 - 9.81 / 8)) < 0.06);
    fixture.run(120);
    BOOST_TEST(std::abs(fixture.position("load").y - 14) < 0.02);
}

BOOST_AUTO_TEST_CASE(a_load_swings_with_a_pendulums_period) {
    ScriptFixture fixture(hook + crate_toml("load", "[0.5, 15.025, 0]") + joint_toml("rope", "a = 'hook'\nb = 'load'"));
    const double period = 2 * std::numbers::pi * std::sqrt(5 / 9.81);
    fixture.run(static_cast<int>(30 * period));
    BOOST_TEST(std::abs(fixture.position("load").x + 0.5) < 0.02);
    fixture.run(static_cast<int>(30 * period));
    BOOST_TEST(std::abs(fixture.position("load").x - 0.5) < 0.03);
}

BOOST_AUTO_TEST_CASE(a_winch_turns_at_its_speed_and_wakes_its_load) {
    ScriptFixture fixture(js(R"(const rope = helipad.joint('j');
        story({
            200() { same([rope.type, rope.length, rope.a.id, rope.b.id], ['rope', 10, '1', '2']);
                    rope.winchSpeed = 2; rope.length = 4; },
            260() { near(rope.position, 8, 0.05); },
            480() { near(rope.position, 4, 0.02); rope.length = 7; },
            660() { near(rope.position, 7, 0.02); rope.destroy(); same([rope.exists(), rope.length], [false, null]); },
            700() { same(helipad.inspect(helipad.find('load')).position.y < 12, true); },
        });)") + hook + crate_toml("load", "[0, 10, 0]") +
                          joint_toml("rope", "a = 'hook'\nb = 'load'"));
    fixture.play();
}

BOOST_AUTO_TEST_CASE(a_hinge_stops_at_its_limit_and_its_motor_at_its_target) {
    ScriptFixture fixture(js(R"(const hinge = helipad.joint('j');
        story({
            120() { near(hinge.position, -0.5 * 180 / Math.PI, 1); hinge.motor = { speed: 45, target: 30 }; },
            150() { near(hinge.position, -0.5 * 180 / Math.PI + 22.5, 2); },
            300() { near(hinge.position, 30, 0.5); near(helipad.inspect(hinge.b).position, [0, 11, Math.sqrt(3)], 0.03); },
        });)") + crate_toml("flap", "[0, 10, -2]") +
                          joint_toml("hinge",
                                     "b = 'flap'\nanchor_b = [0, 0, 2]\naxis = [1, 0, 0]\nlimits = [-0.5, 1]"));
    fixture.play();
}

BOOST_AUTO_TEST_CASE(a_scripts_hinge_turns_as_its_quaternions_do) {
    ScriptFixture fixture(js(R"(const door = helipad.find('door');
        helipad.createJoint('j', { type: 'hinge', b: door, axis: V(0, 1, 0), motor: { speed: 90, target: 60 } });
        story({ 120() { near(helipad.inspect(door).rotation.createEulerAngles().y, 60, 0.5); } });)") +
                          crate_toml("door", "[0, 5, 0]"));
    fixture.play();
}

BOOST_AUTO_TEST_CASE(a_slider_moves_only_along_its_axis_and_a_weak_motor_cannot_lift) {
    ScriptFixture fixture(js(R"(const slider = helipad.joint('j');
        story({
            120() { near(helipad.inspect(slider.b).position, [0, 12, 0], 0.02); slider.motor = { speed: 1, force: 10 }; },
            300() { near(slider.position, -1, 0.03); },
        });)") + crate_toml("lift", "[0, 10, 0]", "velocity = [3, 0, 0]") +
                          joint_toml("slider", "b = 'lift'\nlimits = [-1, 2]\nmotor = { speed = 2 }"));
    fixture.play();
}

BOOST_AUTO_TEST_CASE(a_ball_joint_keeps_a_point_and_a_fixed_one_the_pose) {
    const std::string bodies = hook + crate_toml("load", "[2, 20, 0]");
    ScriptFixture ball(bodies + joint_toml("ball", "a = 'hook'\nb = 'load'"));
    ScriptFixture fixed(bodies + joint_toml("fixed", "a = 'hook'\nb = 'load'"));
    ball.run(40);
    fixed.run(40);
    BOOST_TEST(std::abs(distance(ball.position("load"), {0, 20, 0}) - 2) < 0.02);
    BOOST_TEST(ball.position("load").y < 18.7);
    BOOST_TEST(distance(fixed.position("load"), {2, 20, 0}) < 0.01);
}

BOOST_AUTO_TEST_CASE(a_load_follows_a_moving_platform) {
    ScriptFixture fixture(entity_toml("hook", "platform", "[1, 1, 1]", "[0, 20, 0]", "velocity = [3, 0, 0]") +
                          crate_toml("load", "[0, 16, 0]", "damping = 0.5") +
                          joint_toml("rope", "a = 'hook'\nb = 'load'"));
    fixture.run(900);
    BOOST_TEST(std::abs(distance(fixture.position("load"), fixture.position("hook")) - 4) < 0.03);
}

BOOST_AUTO_TEST_CASE(a_free_hinge_takes_the_short_way_to_any_target) {
    ScriptFixture fixture(js(R"(const hinge = helipad.createJoint('j', { type: 'hinge', b: helipad.find('door'),
                                                                     motor: { speed: 90, target: 270 } });
        story({ 200() { near(hinge.position, -90, 0.5); } });)") +
                          crate_toml("door", "[0, 5, 0]"));
    fixture.play();
}

BOOST_AUTO_TEST_CASE(what_is_joined_is_teleported_together) {
    ScriptFixture fixture(ground_toml() + crate_toml("car", "[0, 0.5, 0]") + crate_toml("trailer", "[2, 0.5, 0]") +
                          joint_toml("ball", "a = 'car'\nb = 'trailer'"));
    fixture.run(10);
    fixture.place("car", {40, 0.5, 0});
    fixture.run(60);
    BOOST_TEST(distance(fixture.position("car"), {40, 0.5, 0}) < 0.03);
    BOOST_TEST(distance(fixture.position("trailer"), {42, 0.5, 0}) < 0.03);
}

BOOST_FIXTURE_TEST_CASE(a_joint_on_a_part_moves_with_it_across_restarts, PersistenceFixture) {
    files.write("crane.js", R"($.onUpdate(() => {
        const x = { 30: 6, 400: 2 }[helipad.tick];
        if (x) $.subNode('trolley').setPosition(new Vector3(x, 0, 0));
    });)");
    for (const char* kind :
         {"'solid'", "'crate'\nlock_position = ['y']\nlock_rotation = ['x', 'y', 'z']\nmass = 1e6"}) {
        std::filesystem::remove_all(files.path("data"));
        files.write(
            "world.toml",
            fmt::format("[[entity]]\nname = 'crane'\nposition = [0, 20, 0]\nscript = 'crane.js'\nkind = {}\n", kind) +
                entity_toml("trolley", "solid", "[1, 1, 1]", "[2, 0, 0]", "parent = 'crane'") +
                crate_toml("load", "[2, 17, 0]", "damping = 2") + joint_toml("rope", "a = 'trolley'\nb = 'load'"));
        start();
        run(10);
        for (const double x : {6, 2, 2}) {
            restart();
            run(380);
            BOOST_TEST(distance(position("load"), {x, 17, 0}) < 0.15, kind << ' ' << x);
        }
        stop();
    }
}

BOOST_AUTO_TEST_CASE(clients_are_told_of_a_rope_and_that_it_broke_with_its_body) {
    ScriptFixture fixture(js(R"(story({
            10() { helipad.joint('j').length = 3; },
            100() { helipad.destroy(helipad.find('hook')); },
            110() { same(helipad.joint('j'), null); },
        });)") + ground_toml() +
                          hook + crate_toml("load", "[0, 15, 0]") +
                          joint_toml("rope", "a = 'hook'\nb = 'load'\nanchor_b = [0, 0.5, 0]"));
    const JsonClient& ada = fixture.join("ada");
    fixture.play();
    std::vector<v1::Joint> told;
    std::vector<std::uint32_t> gone;
    for (const v1::Scenery& scenery : ada.all(&v1::ServerMessage::scenery)) {
        told.insert(told.end(), scenery.joints().begin(), scenery.joints().end());
        gone.insert(gone.end(), scenery.joints_gone().begin(), scenery.joints_gone().end());
    }
    BOOST_TEST_REQUIRE(told.size() >= 2U);
    BOOST_TEST((told[0].name() == "j" && told[0].b() == fixture.id("load") && told[0].anchor_b(1) == 0.5F));
    BOOST_TEST((told[0].length() == 4.5F && std::abs(told.back().length() - 3) < 0.05));
    BOOST_TEST(gone == std::vector{told[0].id()});
}

BOOST_AUTO_TEST_CASE(no_length_or_motor_blows_the_world_up) {
    ScriptFixture fixture(js(R"(const pick = (list) => list[Math.floor(Math.random() * list.length)];
        const bodies = ['light', 'heavy', 'plain'].map((name) => helipad.find(name));
        const number = () => pick([0, -1, 1e-9, 0.3, 7, 1e6, -1e30, 1e300]);
        helipad.every(0.25, () => {
            const name = pick(['p', 'q', 'r']), type = pick(['rope', 'rope', 'hinge', 'slider', 'ball', 'fixed']);
            const b = pick(bodies), a = pick([undefined, ...bodies.filter((body) => body !== b)]);
            helipad.joint(name)?.destroy();
            const joint = helipad.createJoint(name, { type, a, b, anchorB: V(0.3, 0, 0) });
            if (type === 'rope') [joint.length, joint.winchSpeed] = [number(), number()];
            if (type === 'hinge' || type === 'slider') joint.motor = { speed: number(), target: pick([null, number()]) };
        });)") + ground_toml() +
                          entity_toml("light", "crate", "[1, 1, 1]", "[0, 1, 0]", "mass = 0.01") +
                          entity_toml("heavy", "crate", "[1, 1, 1]", "[3, 1, 0]", "mass = 100000") +
                          crate_toml("plain", "[6, 1, 0]"));
    for (int tick = 0; tick < 3600; ++tick) {
        fixture.run(1);
        for (const char* name : {"light", "heavy", "plain"}) {
            const sim::Entity& body = fixture.entity(name);
            BOOST_TEST_REQUIRE((length(body.pose.position) < 6000 && length(body.velocity) < 501), name << tick);
        }
    }
    BOOST_TEST(!mentions(fixture.warnings, " threw "));
}

BOOST_AUTO_TEST_CASE(mistakes_are_named) {
    const std::string bodies = hook + crate_toml("load", "[0, 10, 0]") + mob_toml("ghost", "[5, 0, 0]");
    for (const auto& [joint, words] : std::vector<std::pair<std::string, std::string>>{
             {joint_toml("rope", "a = 'hook'\nb = 'laod'"), "did you mean \"load\""},
             {joint_toml("rope", "a = 'load'\nb = 'load'"), "same body"},
             {joint_toml("rope", "b = 'hook'"), "crate"},
             {joint_toml("rope", "a = 'ghost'\nb = 'load'"), "mob"},
             {joint_toml("rope", "b = 'load'\nlength = -1"), "length"},
             {joint_toml("hinge", "b = 'load'\nlimits = [-90, 90]"), "radians"},
             {joint_toml("hinge", "b = 'load'\naxis = [0, 0, 0]"), "direction"},
             {joint_toml("hinge", "b = 'load'\nmotor = { speed = 1, target = 90 }"), "radians"},
             {joint_toml("spring", "b = 'load'"), "slider"}}) {
        const std::string error = input_error_of([&] { world_from(bodies + joint); });
        BOOST_TEST(contains(error, words), error);
    }
    ScriptFixture fixture(js(R"(story({ 1() {
            const b = helipad.find('load'), create = (options) => thrown(() => helipad.createJoint('k', options)).message;
            for (const options of [{ type: 'glue', b }, { type: 'rope', b, lenght: 1 }, { type: 'rope', b, anchorB: [0, 1, 0] }, { type: 'rope' }, { type: 'rope', a: b, b },
                                   { type: 'rope', b, motor: { speed: 1 } }, { type: 'ball', b: helipad.find('hook') }])
                create(options);
            same(helipad.joint('k'), null);
            helipad.createJoint('k', { type: 'rope', b });
            same(create({ type: 'rope', b }).includes('"k"'), true);
        } });)") + bodies);
    fixture.play();
}

BOOST_FIXTURE_TEST_CASE(joints_are_saved_reloaded_and_replayed, PersistenceFixture) {
    options.record_folder = files.path("recordings");
    files.write("game.js", R"($.onUpdate(() => {
        if (helipad.tick !== 5) return;
        helipad.joint('j').length = 3;
        helipad.joint('cut').destroy();
        helipad.createJoint('made', { type: 'fixed', a: helipad.find('hook'), b: helipad.find('other') });
    });)");
    files.write("world.toml", "script = 'game.js'\n" + ground_toml() + hook + crate_toml("load", "[0, 15, 0]") +
                                  crate_toml("other", "[4, 20, 0]") + crate_toml("dropped", "[-4, 20, 0]") +
                                  joint_toml("rope", "a = 'hook'\nb = 'load'") +
                                  "[[joint]]\nname = 'cut'\ntype = 'fixed'\nb = 'dropped'");
    start();
    run(10);
    const double height = position("other").y;
    restart();
    run(60);
    edit("world.toml", "[4000, 1, 4000]", "[400, 1, 400]");
    reload();
    run(180);
    BOOST_TEST(std::abs(position("load").y - 17) < 0.02);
    BOOST_TEST(std::abs(position("other").y - height) < 0.05);
    BOOST_TEST(position("dropped").y < 1);
    const std::uint64_t hash = game->world().hash();
    stop();
    const ReplayRun replayed(storage::read_bytes(recording));
    BOOST_TEST((!replayed.result.first_mismatch && replayed.game->world().hash() == hash));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
