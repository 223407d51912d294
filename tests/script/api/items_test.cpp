#include "tests/script/script_fixture.hpp"

namespace helipad::testing {
namespace {

// A crate of 2 kg, whose inertia is 1/3, in empty space.
void play_as_crate(const std::string& source, const std::string& others = "") {
    ScriptFixture fixture("gravity = 0\n" + crate_toml("actor", "[0, 10, 0]", js(source)) + others);
    fixture.play();
}

BOOST_AUTO_TEST_SUITE(items)

BOOST_AUTO_TEST_CASE(a_tick_gives_messages_then_updates_then_physics_updates) {
    ScriptFixture fixture(mob_toml("actor", "[0, 0, 0]", js(R"(
        $.onUpdate(() => $.log("replaced"));
        $.onPhysicsUpdate((dt) => $.log("physics", 1 / dt));
        $.onUpdate((dt) => $.log("update", 1 / dt));
        $.onReceive((type, arg, sender) => $.log(type, arg, sender.userDisplayName), { player: true });
        $.onStart(async () => { await null; $.log("start", $.id); });)")));
    fixture.send_json(fixture.join("ada"), R"({"send_to": {"entity": 1, "type": "honk", "arg": {"loud": [true]}}})");
    fixture.run(1);
    BOOST_TEST(fixture.printed_text() == R"(start 1; honk {"loud":[true]} ada; update 60; physics 60)");
}

BOOST_AUTO_TEST_CASE(a_script_sees_unitys_axes) {
    ScriptFixture fixture("gravity = 0\n" + crate_toml("actor", "[1, 2, 3]", R"(rotation = [0, 1, 0, 1]
velocity = [4, 5, 6]
spin = [1, 2, 3]
)" + js(R"(story({ 0() {
        near($.getPosition(), [1, 2, -3]); near($.getRotation().createEulerAngles(), [0, 270, 0]);
        near($.velocity, [4, 5, -6]); near($.angularVelocity, [-1, -2, 3]);
        $.velocity = V(0, 0, 60); $.angularVelocity = V(0, 1, 0); near($.velocity, [0, 0, 60]);
    } });)")));
    fixture.play();
    BOOST_TEST(distance(fixture.position("actor"), {1, 2, 2}) < 1e-5);
    BOOST_TEST(distance(fixture.entity("actor").spin, {0, -1, 0}) < 1e-5);
}

BOOST_AUTO_TEST_CASE(forces_last_one_step_and_only_in_physics_updates) {
    const auto pushed = [](std::string_view push, std::string_view velocity, std::string_view spin) {
        BOOST_TEST_INFO_SCOPE(push);
        play_as_crate(fmt::format(R"(
            const push = () => {};
            $.onPhysicsUpdate(() => helipad.tick === 40 && push());
            story({{ 0() {{ same(thrown(push).executionNotAllowed, true); }},
                    50() {{ near($.velocity, {}, 1e-4); near($.angularVelocity, {}, 1e-4); }} }});)",
                                  push, velocity, spin));
    };
    pushed("$.addForce(V(0, 0, 120))", "[0, 0, 1]", "[0, 0, 0]");
    pushed("$.addTorque(V(20, 0, 0))", "[0, 0, 0]", "[1, 0, 0]");
    pushed("$.addForceAt(V(0, 0, 120), V(-0.5, 10, 0))", "[0, 0, 1]", "[0, 3, 0]");
}

BOOST_AUTO_TEST_CASE(impulses_wake_a_body_from_its_own_script_or_anothers) {
    for (const std::string_view target : {"$", "$.worldItemReference('other')"}) {
        const auto struck = [&](std::string_view strike, Vec3 velocity, Vec3 spin) {
            BOOST_TEST_INFO_SCOPE(target << strike);
            ScriptFixture fixture(
                "gravity = 0\n" + crate_toml("other", "[0, 0, 0]") +
                crate_toml("self", "[9, 0, 0]", js(fmt::format("story({{ 90() {{ {}.{}; }} }});", target, strike))));
            fixture.play();
            const sim::Entity& body = fixture.entity(target == "$" ? "self" : "other");
            BOOST_TEST(distance(body.velocity, velocity) + distance(body.spin, spin) < 1e-4);
        };
        struck("addImpulsiveForce(V(0, 0, 2))", {0, 0, -1}, {});
        struck("addImpulsiveTorque(V(0, 1, 0))", {}, {0, -3, 0});
        struck("addImpulsiveForceAt(V(2, 0, 0), V(0, 0.5, 0))", {1, 0, 0}, {0, 0, -3});
    }
}

BOOST_AUTO_TEST_CASE(gravity_can_be_turned_off_and_a_gentle_net_force_lifts) {
    ScriptFixture floating(crate_toml("actor", "[0, 10, 0]", js(R"(story({
        0() { same($.useGravity, true); $.useGravity = false; },
        60() { same($.useGravity, false); near($.getPosition(), [0, 10, 0]); $.useGravity = true; },
        120() { near($.velocity, [0, -9.81, 0], 1e-3); } });)")));
    floating.play();
    ScriptFixture lifted(ground_toml() + crate_toml("actor", "[0, 0.5, 0]", js(R"(
        $.onPhysicsUpdate(() => helipad.tick >= 120 && $.addForce(V(0, 2 * 9.91, 0)));
        story({ 240() { near($.getPosition(), [0, 0.7, 0], 0.01); } });)")));
    lifted.play();
}

BOOST_AUTO_TEST_CASE(setting_a_pose_shows_after_the_step_and_stops_a_crate) {
    play_as_crate(R"(story({
        0() { $.velocity = V(5, 0, 0); $.setPosition(V(0, 11, 0)); near($.getPosition(), [0, 10, 0]); },
        1() { near($.getPosition(), [0, 11, 0]); $.setPosition(V(50, 0, 0)); $.velocity = V(60, 0, 0);
              $.setRotation(Quaternion.euler(0, 40, 0)); },
        2() { near($.getPosition(), [51, 0, 0], 1e-4); near($.getRotation().createEulerAngles().y, 40, 1e-3); } });)");
}

BOOST_AUTO_TEST_CASE(what_has_no_physics_refuses_a_velocity_and_a_solid_stays) {
    ScriptFixture fixture(entity_toml("wall", "solid", "[1, 1, 1]", "[0, 0, 0]", js(R"(story({
        0() { same([thrown(() => { $.velocity = V(1, 0, 0); }).name, $.useGravity], ["ClusterScriptError", false]);
              thrown(() => { $.angularVelocity = V(1, 0, 0); }); thrown(() => { $.useGravity = true; });
              $.setPosition(V(1, 0, 0)); },
        1() { near($.getPosition(), [0, 0, 0]); near($.velocity, [0, 0, 0]); } });)")));
    fixture.play();
    BOOST_TEST(mentions(fixture.warnings, "kind = \"platform\""));
}

BOOST_AUTO_TEST_CASE(a_scripted_platform_carries_players_and_crates) {
    ScriptFixture fixture(deck_toml(js(R"($.onUpdate((dt) => {
        if (helipad.time < 1) return;
        $.setPosition($.getPosition().add(V(8 * dt, Math.sin(helipad.time) * dt, helipad.tick === 200 ? 500 : 0)));
        $.setRotation($.getRotation().multiply(Quaternion.euler(0, 30 * dt, 0)));
    });)")) + crate_toml("cargo", "[-5, 0.75, 0]"));
    fixture.join("ada");
    fixture.run(300);
    const Pose deck = fixture.entity("deck").pose;
    BOOST_TEST(deck.position.x == 32, boost::test_tools::tolerance(1e-6));
    BOOST_TEST(fixture.entity("deck").teleports == 1U);
    BOOST_TEST(distance(inverse(deck) * fixture.position("ada"), {3, 0.25, 0}) < 0.02);
    BOOST_TEST(distance(inverse(deck) * fixture.position("cargo"), {-5, 0.75, 0}) < 0.02);
}

BOOST_AUTO_TEST_CASE(turning_a_moving_entity_keeps_its_velocity) {
    ScriptFixture fixture(mob_toml("actor", "[0, 0, 0]", "velocity = [2, 0, 0]\n" + js(R"(story({
        0() { $.setRotation(Quaternion.euler(0, 40, 0)); },
        60() { near($.getPosition(), [2, 0, 0]); near($.getRotation().createEulerAngles().y, 40); } });)")));
    fixture.play();
}

BOOST_AUTO_TEST_CASE(a_collision_is_reported_once_with_what_was_hit) {
    play_as_crate(R"(
        const hits = [];
        $.onCollide((collision) => hits.push(collision));
        story({
          0() { $.velocity = V(0, 0, 4); },
          60() {
            same([hits.length, hits[0].handle, hits[0].collidePoints[0].selfNode === $], [1, null, true]);
            near(hits[0].relativeVelocity, [0, 0, -4], 1e-3); near(hits[0].impulse, [0, 0, -8], 1e-2);
            near(hits[0].collidePoints[0].hit.normal, [0, 0, -1], 1e-3); near(hits[0].collidePoints[0].hit.point.z, 1.5, 0.07);
            $.velocity = V(0, 0, -4);
          },
          120() {
            same([hits.length, hits[1].handle.id, hits[1].object.itemHandle.id], [2, "3", "3"]);
            near(hits[1].impulse, [0, 0, 4], 1e-2);
          } });)",
                  entity_toml("wall", "solid", "[9, 9, 1]", "[0, 10, -2]") + crate_toml("other", "[0, 10, 2]"));

    ScriptFixture thrown_at(ground_toml() + crate_toml("ball", "[-4, 1.5, 0]", "velocity = [30, 0, 0]\n" + js(R"(
        $.onCollide((collision) => $.log(collision.handle?.type, collision.object.playerHandle?.userId));)")));
    thrown_at.join("ada");
    thrown_at.run(15);
    BOOST_TEST(thrown_at.printed_text() == "player ada");
}

BOOST_AUTO_TEST_CASE(queries_find_items_players_and_scenery) {
    ScriptFixture fixture("gravity = 0\n" + mob_toml("actor", "[0, 0.4, 0]", js(R"(story({ 1() {
        const ids = (handles) => handles.map((handle) => handle?.id ?? null), here = $.getPosition();
        same(ids($.getItemsNear(here, 2.6)), ["3"]); same(ids($.getItemsNear(here, 2.4)), []);
        same(ids($.getItemsNear(here, Infinity)), ["3", "4"]);
        same(ids($.getPlayersNear(V(3, 1, 0), 2.5)), ["6"]); same($.getPlayersNear(V(3, 1, 0), 2.1), []);
        same($.getOverlaps().map((overlap) => [overlap.handle?.type, overlap.selfNode === $]), [["player", true]]);

        const first = $.raycast(here, V(0, 0, 5), 10);
        same(first.handle.id, "3"); near(first.hit.point, [0, 0.4, 2.5]); near(first.hit.normal, [0, 0, -1]);
        same($.raycast(here, V(0, 0, 1), 2.4), null); same($.raycast(here, V(0, 1, 0), Infinity), null);
        same(ids($.raycastAll(here, V(0, 0, 1), Infinity).map((result) => result.handle)), ["3", "4", "4"]);
        const floor = $.raycast(V(9, 300, 0), V(0, -1, 0), 1000);
        same(floor.handle, null); near(floor.hit.point, [9, 0, 0]);
        same($.raycast(V(5, 1.2, 0), V(-1, 0, 0), 9).object.playerHandle.id, "6");
        same([$.raycast(V(NaN, 0, 0), V(0, 1, 0), 1), $.getItemsNear(here, NaN)], [null, []]);
    } });)")) + ground_toml() +
                          crate_toml("near", "[0, 0.5, -3]") + mob_toml("far", "[0, 0.5, -90]") +
                          mob_toml("tail", "[0, 0, -2]", "parent = 'far'") + spawn_toml("[0.5, 0, 0]"));
    fixture.join("ada");
    fixture.play();
}

BOOST_AUTO_TEST_CASE(created_items_start_before_their_first_step_and_can_be_destroyed) {
    const std::string ball = "[[template]]\nname = 'ball'\nkind = 'crate'\nvelocity = [0, 0, -6]\n" + js(R"(
        $.onStart(() => $.log($.itemTemplateId, $.getPosition(), $.groupState.mark));
        $.onReceive((type, arg, sender) => { $.log(type, arg.clone(), sender.id); $.destroy(); });)");
    ScriptFixture fixture("gravity = 0\nkill_height = -5\n" + mob_toml("maker", "[0, 0, 0]", "group = 'g'\n" + js(R"(
        let first, second;
        story({
          0() {
            $.groupState.mark = "member";
            first = $.createItem(new WorldItemTemplateId("ball"), V(1, 2, 3), Quaternion.euler(0, 90, 0), { asMember: true });
            second = $.createItem(new ItemTemplateId("ball"), V(9, 0, 0), Quaternion.euler(90, 0, 0));
            same([first.exists(), first.type, $.itemTemplateId], [true, "item", null]);
            same(thrown(() => $.createItem("bal", V(0, 0, 0))).message.includes('"bal"'), true);
          },
          30() { near(helipad.inspect(first).position, [4, 2, 3], 1e-4); first.send("pop", V(7, 8, 9)); },
          70() {
            same([first.exists(), second.exists()], [false, false]);
            first.send("late", 1); first.addImpulsiveForceAt(V(1, 0, 0), V(0, 0, 0)); helipad.destroy(first);
            same([helipad.inspect(first), $.worldItemReference("nothing").exists()], [null, false]);
          } });)")) + ball);
    fixture.play();
    BOOST_TEST(fixture.printed_text() ==
               "ball (1.000, 2.000, 3.000) member; ball (9.000, 0.000, 0.000) undefined; pop (7.000, 8.000, 9.000) 1; "
               "the end");
}

BOOST_AUTO_TEST_CASE(sends_and_operations_are_limited_with_named_errors) {
    const std::string script = js(R"(
        const other = $.worldItemReference("other");
        const allowed = (act) => { let count = 0; while (count < 99) try { act(); ++count; } catch (error) {
          same([error.rateLimitExceeded, error.requestSizeLimitExceeded, error instanceof Error], [true, false, true]);
          return count; } };
        story({
          1() {
            same(thrown(() => other.send("t".repeat(101), 0)).requestSizeLimitExceeded, true);
            same(thrown(() => other.send("t", "x".repeat(999))).requestSizeLimitExceeded, true);
            other.send("not sendable", () => {});
            same(allowed(() => other.send("t".repeat(100), "x".repeat(998))), 5);
            const both = thrown(() => other.send("t", Array(9999).fill(1)));
            same([both.rateLimitExceeded, both.requestSizeLimitExceeded, both.distanceLimitExceeded], [true, true, false]);
            same(allowed(() => other.addImpulsiveForce(V(0, 0, 0))), 10);
            same(allowed(() => $.createItem("dot", V(0, 0, 0))), 10);
          },
          19() { same([allowed(() => other.send("t")), $.groupState.heard], [3, 5]); } });)");
    ScriptFixture fixture(
        js("$.createItem('made', V(0, 0, 0), null, { asMember: true });") +
        mob_toml("other", "[0, 0, 0]", js("$.onReceive(() => { $.groupState.heard = -~$.groupState.heard; });")) +
        "[[template]]\nname = 'dot'\n[[template]]\nname = 'made'\n" + script);
    fixture.play();

    ScriptFixture placed(
        mob_toml("a", "[0, 0, 0]", js("story({ 0() { for (let n = 0; n < 99; n++) $.itemHandle.send('t'); } });")));
    placed.play();

    const std::string sender =
        js("$.onStart(() => { try { $.itemHandle.send('t'); $.log('sent'); } catch { $.log('full'); } });");
    ScriptFixture crowd("[limits]\nroom_send_to = { burst = 1 }\n" + mob_toml("a", "[0, 0, 0]", sender) +
                        mob_toml("b", "[0, 0, 0]", sender));
    crowd.run(1);
    BOOST_TEST(crowd.printed_text() == "sent; full");
}

BOOST_AUTO_TEST_CASE(on_receive_gets_only_the_senders_it_asks_for) {
    const auto received_with = [](std::string_view option) {
        ScriptFixture fixture(mob_toml("actor", "[0, 0, 0]",
                                       js(fmt::format(R"(
            $.onReceive((type, arg, sender) => $.log(sender.type){});
            $.onStart(() => $.itemHandle.send("t", null));)",
                                                      option))));
        fixture.send_json(fixture.join("ada"), R"({"send_to": {"entity": 1}})");
        fixture.run(2);
        return fixture.printed_text();
    };
    BOOST_TEST(received_with("") == "item");
    BOOST_TEST(received_with(", { player: true }") == "player; item");
    BOOST_TEST(received_with(", { player: true, item: false }") == "player");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
