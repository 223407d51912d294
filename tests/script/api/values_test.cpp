#include "tests/script/script_fixture.hpp"

namespace helipad::testing {
namespace {

// Plays the checks in a script's first tick.
CapturedScriptLog check_in_script(const std::string& checks) {
    ScriptFixture fixture(mob_toml("actor", "[1, 2, 3]", js("story({ 0() {" + checks + "} });")));
    fixture.play();
    return {fixture.printed, fixture.warnings};
}

BOOST_AUTO_TEST_SUITE(values)

BOOST_AUTO_TEST_CASE(vectors_change_in_place_and_chain) {
    check_in_script(R"(
        const v = V(1, 2, 3);
        same(v.add(V(1, 1, 1)).addScalar(1).sub(V(1, 0, 0)).subScalar(1) === v, true); near(v, [1, 3, 4]);
        near(v.multiply(V(2, 2, 3)).multiplyScalar(2).divide(V(4, 3, 2)).divideScalar(2).negate(), [-0.5, -2, -6]);
        near(v.clone().set(3, 0, 4).normalize(), [0.6, 0, 0.8]); near(v, [-0.5, -2, -6]);
        near(V(0, 0, 0).normalize(), [0, 0, 0]); near(new Vector3(), [0, 0, 0]);
        near(V(1, 0, 0).cross(V(0, 1, 0)), [0, 0, 1]); near(V(1, 2, 3).dot(V(4, 5, 6)), 32);
        near(V(2, 3, 6).length(), 7); near(V(2, 3, 6).lengthSq(), 49);
        near(V(0, 0, 0).lerp(V(4, 8, 0), 0.25), [1, 2, 0]); near(V(0, 0, 0).lerp(V(4, 8, 0), 7), [4, 8, 0]);
        same([V(1, 2, 3).equals(V(1, 2, 3.000001)), V(1, 2, 3).equals(V(1, 2, 3.001))], [true, false]);

        const u = new Vector2(1, 2), W = (x, y) => new Vector2(x, y);
        near(u.add(W(1, 1)).addScalar(1).sub(W(1, 0)).subScalar(1), [1, 3]);
        near(u.multiply(W(2, 2)).multiplyScalar(2).divide(W(4, 3)).divideScalar(2).negate(), [-0.5, -2]);
        near(u.clone().set(3, 4).normalize(), [0.6, 0.8]); near(W(0, 0).normalize(), [0, 0]);
        same([W(1, 2).cross(W(3, 4)), W(1, 2).dot(W(3, 4)), W(3, 4).length(), W(3, 4).lengthSq()], [-2, 11, 5, 25]);
        near(W(0, 0).lerp(W(4, 8), 0.5), [2, 4]); same([u.equals(W(-0.5, -2)), u.equals(W(0, 0))], [true, false]);)");
}

BOOST_AUTO_TEST_CASE(quaternions_turn_as_in_unity) {
    check_in_script(R"(
        const half = Math.SQRT1_2, right = () => Quaternion.axisAngle(V(0, 2, 0), 90);
        near(right(), [0, half, 0, half]); near(V(0, 0, 1).applyQuaternion(right()), [1, 0, 0]);
        // Z first: +X goes up; then X: up goes forward; then Y: forward goes right.
        near(V(1, 0, 0).applyQuaternion(Quaternion.euler(90, 90, 90)), [1, 0, 0]);
        near(Quaternion.euler(V(30, 45, 60)), [0.3919, 0.2006, 0.3604, 0.8224], 1e-4);
        near(new Quaternion().setFromEulerAngles(V(-10, 200, 30)).createEulerAngles(), [350, 200, 30]);
        near(Quaternion.euler(90, 50, 20).createEulerAngles(), [90, 30, 0], 1e-4);
        near(V(0, 1, 0).applyQuaternion(right().multiply(Quaternion.euler(90, 0, 0))), [1, 0, 0]);
        near(right().invert(), [0, -half, 0, half]); near(right().identity(), [0, 0, 0, 1]);
        near(new Quaternion().set(0, 3, 0, 4).normalize(), [0, 0.6, 0, 0.8]);
        same([new Quaternion(0, 3, 0, 4).length(), new Quaternion(0, 3, 0, 4).lengthSq()], [5, 25]);
        near(right().dot(new Quaternion()), half); same([right().equals(right().clone()), right().equals(new Quaternion())], [true, false]);
        near(new Quaternion().slerp(right(), 1 / 3).createEulerAngles(), [0, 30, 0]);
        near(Quaternion.euler(0, 10, 0).slerp(Quaternion.euler(0, 330, 0), 0.5).createEulerAngles(), [0, 350, 0]);
        const { axis, angle } = new Quaternion().setFromAxisAngle(V(3, 0, 4), 200).toAxisAngle();
        near(axis, [0.6, 0, 0.8]); near(angle, 200);
        for (const to of [V(0, 3, 4), V(-1, 0, 0), V(1, 0, 0)]) {
          same(V(1, 0, 0).applyQuaternion(Quaternion.fromToRotation(V(2, 0, 0), to)).equals(to.normalize()), true);
        }
        near(Quaternion.lookRotation(V(1, 1, 0)).createEulerAngles(), [315, 90, 0]);
        near(Quaternion.lookRotation(V(0, 0, -1)).createEulerAngles(), [0, 180, 0]);
        near(V(0, 1, 0).applyQuaternion(Quaternion.lookRotation(V(0, 0, 1), V(1, 0, 0))), [1, 0, 0]);
        near(Quaternion.lookRotation(V(0, 0, 0)), [0, 0, 0, 1]);)");
}

BOOST_AUTO_TEST_CASE(state_copies_both_ways_and_ignores_what_is_not_sendable) {
    const CapturedScriptLog log = check_in_script(R"(
        same($.state.unset, undefined);
        const given = { list: [V(1, 2, 3), "港", null, undefined], gone: undefined, me: $.itemHandle, yes: true };
        $.state.value = given;
        given.list[0].x = 9;
        $.state.value.list[0].y = 9;
        same($.state.value.list, [V(1, 2, 3), "港", null, null]);
        same(Object.keys($.state.value), ["list", "me", "yes"]);
        same([$.state.value.list[0] instanceof Vector3, $.state.value.me === $.itemHandle], [true, true]);
        $.state.turn = new Quaternion(); $.state[7] = new Vector2(1, 2);
        same([$.state.turn instanceof Quaternion, $.state["7"] instanceof Vector2], [true, true]);

        const cycle = {}; cycle.again = cycle;
        $.state.kept = 1;
        for (const bad of [undefined, () => 1, new Date(), new Map(), [Symbol()], 1n, cycle]) $.state.kept = bad;
        $.state.kept += 1;
        same($.state.kept, 2);
        delete $.state.value;
        same([Object.keys($.state), "kept" in $.state, "value" in $.state], [["7", "kept", "turn"], true, false]);
        same(thrown(() => { $.state.big = "x".repeat(2 ** 20); }).requestSizeLimitExceeded, true);
        same([true, 1, "港", new Vector2(), V(), new Quaternion()].map((v) => $.computeSendableSize(v)), [2, 9, 5, 20, 28, 36]);)");
    BOOST_TEST(mentions(log.warnings, "not Sendable was not stored"));
}

BOOST_AUTO_TEST_CASE(a_change_to_a_copy_that_is_not_assigned_back_is_pointed_out) {
    const auto warnings_of = [](const std::string& act) {
        ScriptFixture fixture(
            js("for (const state of [$.state, $.groupState, helipad.publicState]) {"
               "  state.a = { n: 0, list: [V(1, 2, 3)] }; state.v = V(1, 2, 3); }"
               "$.onUpdate(() => {" +
               act + "});"));
        fixture.run(3);
        return fixture.warnings;
    };
    for (const auto& [act, named] : std::vector<std::pair<std::string, std::string>>{
             {"$.state.a.n = 1;", "$.state.a"},
             {"$.state.a.n++; $.state.v = V(0, 0, $.state.a.n);", "$.state.a"},
             {"$.groupState.a.list.push(1);", "$.groupState.a"},
             {"delete helipad.publicState.a.n;", "helipad.publicState.a"},
             {"$.state.a.list[0].x = 9;", "$.state.a"},
             {"$.state.v.y += 1;", "$.state.v"},
             {"const a = $.state.a; for (let i = 0; i < 200; ++i) $.state.a.n; a.n = 1;", "$.state.a"}}) {
        const std::vector<std::string> warnings = warnings_of(act);
        BOOST_TEST((warnings.size() == 1 && mentions(warnings, "onUpdate changed a copy of " + named + " and")), act);
    }
    for (const char* act :
         {"const a = $.state.a; a.n++; $.state.a.n; $.state.a = a;", "$.state.v = $.state.v.add(V(1, 0, 0));",
          "$.state.v.clone().negate(); $.state.a.list.map((v) => v.x); ({ ...$.state });"})
        BOOST_TEST(warnings_of(act).empty(), act);
}

BOOST_AUTO_TEST_CASE(a_group_shares_its_state_and_items_do_not) {
    const auto writer = [](std::string_view value) {
        return js(fmt::format("$.onStart(() => {{ $.groupState.mark = $.state.mark = '{}'; }});", value));
    };
    ScriptFixture fixture(mob_toml("a", "[0, 0, 0]", writer("red") + "group = 'red'") +
                          mob_toml("b", "[0, 0, 0]", writer("plain")) +
                          mob_toml("c", "[0, 0, 0]", "group = 'red'\n" + js(R"(
        story({ 0() { same([$.groupState.mark, $.state.mark], ["red", undefined]); } });)")));
    fixture.play();
}

BOOST_AUTO_TEST_CASE(scripts_are_sloppy_and_may_shadow_the_globals) {
    ScriptFixture fixture(mob_toml("actor", "[0, 0, 0]", js(R"(
        const Color = 5; class Rect {} let console = 1; var Date2 = Date; function TextAnchor() {}
        undeclared = 010;
        with ({ a: 1 }) undeclared += a;
        $.log(undeclared, V(1, 2, 3), { a: [1] }, $.itemHandle, new Error("oh"), null);)")));
    BOOST_TEST(fixture.printed_text() == R"(9 (1.000, 2.000, 3.000) {"a":[1]} [ItemHandle 1] Error: oh null)");
}

BOOST_AUTO_TEST_CASE(presentation_members_chain_and_say_once_that_they_do_nothing) {
    ScriptFixture fixture(mob_toml("actor", "[0, 5, 0]", js(R"(
        const engine = $.audio("engine"), rotor = $.subNode("rotor");
        for (const name of ["onTextInput", "onExternalCallEnd", "onGiftSent", "onCommentReceived", "onRequestPurchaseStatus",
          "onPurchaseUpdated", "onGetOwnProducts", "onRequestGrantProductResult"]) $[name](() => {});
        story({ 0() {
          engine.play(); engine.attach(rotor); engine.volume *= 0.5; same($.audio("engine").volume, 0.5);
          rotor.setRotation($.subNode("rotor").getRotation().multiply(Quaternion.euler(0, 90, 0)));
          near(rotor.getGlobalRotation().createEulerAngles(), [0, 90, 0]); near(rotor.getGlobalPosition(), [0, 6, -2]);
          rotor.setEnabled(false); same(rotor.getEnabled(), false); $.subNode("sign").setTextAnchor(TextAnchor.MiddleCenter);
          rotor.getUnityComponent("Transform").unityProp.localScale.multiplyScalar(2);
          $.getUnityComponent("Animator").setTrigger("go"); $.material("paint").setBaseColor(1, 0, 0, 1); $.audioLink().setGain(1);
          $.setStateCompat("this", "score", 2.5); same($.getStateCompat("this", "score", "integer"), 2);
          $.sendSignalCompat("this", "bang"); same($.getStateCompat("this", "bang", "signal").getTime(), Date.now());
          same([$.getStateCompat("global", "on", "boolean"), $.isEvent()], [false, false]);

          const [ada] = helipad.players(), effects = new PostProcessEffects();
          effects.bloom.active = true; effects.bloom.intensity.setValue(2); ada.setPostProcessEffects(effects);
          ada.setHumanoidPose($.humanoidAnimation("wave").getSample(0)); ada.requestTextInput("meta", "title");
          $.requestOwner(ada); same(ada.getEventRole(), null);
          near(ada.getHumanoidBonePosition(HumanoidBone.Head), [0, 1.62, 0]); same(HumanoidBone.RightHand, 18);
          near(ada.getHumanoidBoneRotation(HumanoidBone.Head), [0, 0, 0, 1]);

          const services = [[$, "getLatestComments subscribePurchase unsubscribePurchase getOwnProducts"],
            [ada, "requestPurchase requestGrantProduct getAvatarProductId getAccessoryProductIds"]];
          for (const [owner, names] of services) for (const name of names.split(" ")) {
            const error = thrown(() => owner[name]());
            same([error instanceof ClusterScriptError, error.message.startsWith(name + " is a service")], [true, true]);
          }
        } });)")) + mob_toml("rotor", "[0, 1, 2]", "parent = 'actor'"));
    fixture.join("ada");
    fixture.play();
    const auto about_audio = [](const std::string& line) { return line.ends_with("audio has no effect on a server"); };
    BOOST_TEST(std::ranges::count_if(fixture.warnings, about_audio) == 1);
    BOOST_TEST(distance(fixture.position("rotor"), {0, 6, 2}) < 1e-9);
}

BOOST_AUTO_TEST_CASE(there_is_no_clock_but_the_tick_and_no_way_out) {
    ScriptFixture fixture(mob_toml("actor", "[0, 0, 0]", js(R"(story({ 90() {
        same([new Date().toISOString(), Date.now() - Date.UTC(2025, 0)], ["2025-01-01T00:00:01.500Z", 1500]);
        same([new Date(2000, 1, 3, 4).toISOString(), new Date("2000-02-03T04:00").getHours()], ["2000-02-03T04:00:00.000Z", 4]);
        same([Date.parse("1970-01-02"), Date.parse("1970-01-01T01:00+01:00"), Date.parse("Jan 2, 1970")], [864e5, 0, 864e5]);
        same(["std", "os", "require", "fetch", "setTimeout", "performance"].filter((name) => name in globalThis), []);
    } });)")));
    fixture.play();
}

BOOST_AUTO_TEST_CASE(runs_repeat_and_the_hash_covers_state) {
    const std::string dice = js(R"($.onUpdate(() => {
        $.addImpulsiveForce(V(Math.random() - 0.5, helipad.random(), Date.now() % 3 - 1));
        $.state.near = $.getItemsNear($.getPosition(), Infinity);
    });)");
    const auto hashes = [](const std::string& toml) {
        ScriptFixture fixture(toml);
        std::vector<std::uint64_t> result;
        for (int tick = 0; tick < 120; ++tick) {
            fixture.run(1);
            result.push_back(fixture.room.world().hash());
        }
        return result;
    };
    const std::string world = ground_toml() + crate_toml("a", "[0, 1, 0]", dice) + crate_toml("b", "[0, 2, 0]", dice);
    BOOST_TEST(hashes(world) == hashes(world));
    BOOST_TEST(hashes(world).back() != hashes("seed = 2\n" + world).back());
    BOOST_TEST(hashes(js("$.state.a = 1;")).back() != hashes(js("$.state.a = 2;")).back());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
