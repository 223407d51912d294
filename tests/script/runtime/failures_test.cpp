#include "tests/script/script_fixture.hpp"

namespace helipad::testing {
namespace {

BOOST_AUTO_TEST_SUITE(failures)

BOOST_AUTO_TEST_CASE(an_exception_is_logged_with_its_place_and_then_only_counted) {
    ScriptFixture fixture(mob_toml("gate", "[0, 0, 0]", js(R"(
        function open(door) {
          return door.x;
        }
        $.onUpdate(() => { open(null); });
        $.onPhysicsUpdate(() => $.log("still here"));)")));
    fixture.run(500);
    BOOST_TEST(fixture.printed.size() == 500U);
    BOOST_TEST_REQUIRE(fixture.warnings.size() == 5U);
    BOOST_TEST(contains(fixture.warnings[0], R"(.js:3: "gate": onUpdate threw TypeError)"), fixture.warnings[0]);
    BOOST_TEST(contains(fixture.warnings[1], "at open ("));
    BOOST_TEST(contains(fixture.warnings[2], ".js:5:"));
    BOOST_TEST(contains(fixture.warnings[4], "100 times"));
}

BOOST_AUTO_TEST_CASE(whatever_is_thrown_and_wherever_the_script_runs_on) {
    for (const std::string_view act :
         {"throw 1;", "throw { toString() { throw 2; } };", "$.onStart(async () => { await 0; null.x; });",
          "$.onStart(() => $.setPosition(5));", "$.onStart(() => $.itemHandle.exists.call({}));", "$.onStart(7);"}) {
        ScriptFixture fixture(
            mob_toml("actor", "[0, 0, 0]", js("$.onUpdate(() => $.log('alive'));" + std::string(act))));
        fixture.run(1);
        BOOST_TEST((mentions(fixture.warnings, " threw ") && fixture.printed_text() == "alive"), act);
    }
}

BOOST_AUTO_TEST_CASE(a_runaway_is_disabled_by_name_and_its_neighbour_runs_on) {
    const std::vector<std::pair<std::string_view, std::string_view>> runaways{
        {"for (;;);", "steps"},
        {"for (;;) try { for (;;); } catch {} finally { continue; }", "steps"},
        {"const again = () => Promise.resolve().then(again) && 0; again();", "budget"},
        {"(async () => { for (;;) await (async () => { for (;;); })().catch(() => {}); })();", "steps"},
        {"/(a+)+$/.test('a'.repeat(60) + 'b');", "budget"},
        {"for (;;) 'x'.repeat(1e6);", "budget"},
        {"const big = Array(2e5).fill(0); for (;;) big.indexOf(1);", "budget"},
        {"const big = new Float64Array(1e6); for (;;) big.fill(1);", "budget"},
        {"Array(2 ** 32 - 1).includes(1);", "steps"},
        {"'a'.repeat(2e6).indexOf('a'.repeat(1e6) + 'b');", "steps"},
        {"const huge = 3n ** 300000n; for (;;) huge * huge;", "budget"},
        {"for (;;) $.raycastAll(V(0, 0, 0), V(1, 1, 1), Infinity);", "budget"},
        {"for (;;) try { $.addForce(V(0, 1, 0)); } catch {}", "budget"},
        {"let tree = []; for (let i = 0; i < 50; ++i) tree = [tree, tree]; for (;;) try { $.state.a = tree; } catch {}",
         "budget"},
        {"throw { toString() { for (;;); } };", "steps"},
        {"const dive = () => dive() + 1; dive();", "stack"},
        {"const fork = () => { try { fork(); fork(); } catch {} }; fork();", "budget"},
        {"const fork = () => { try { fork(); } finally { fork(); } }; fork();", "budget"},
        {"const fork = () => { try { fork(); fork(); } catch {} };"
         "Object.defineProperty(fork, 'name', { value: 'x'.repeat(1e4) }); fork();",
         "budget"},
        {"const kept = []; const dive = (n) => n ? dive(n - 1) + 1 : null.x;"
         "for (;;) try { dive(200); } catch (error) { try { kept.push(error); } catch {} }",
         "budget"},
        {"globalThis[helipad.tick] = new ArrayBuffer(2 ** 24);", "memory"},
        {"for (let list = null; ; ) list = { list, more: [1, 2, 3, 4, 5, 6, 7, 8] };", "memory"},
        {"try { new ArrayBuffer(2 ** 30); } catch {}", "memory"},
        {"for (let text = 'x'; ; ) text += text;", "memory"},
    };
    for (const auto& [source, reason] : runaways) {
        BOOST_TEST_INFO_SCOPE(source);
        ScriptFixture fixture(
            mob_toml("runaway", "[0, 0, 0]", js(fmt::format("$.onUpdate(() => {{ {} }});", source))) +
            mob_toml("neighbour", "[0, 0, 0]", js("$.onUpdate(() => $.log(new ArrayBuffer(2 ** 24).byteLength));")));
        fixture.run(3);
        BOOST_TEST_REQUIRE(!fixture.warnings.empty());
        BOOST_TEST(contains(fixture.warnings[0], R"("runaway": the script is disabled)"), fixture.warnings[0]);
        BOOST_TEST(contains(fixture.warnings[0], reason), fixture.warnings[0]);
        BOOST_TEST(fixture.printed.size() == 3U);

        const JsonClient& ada = fixture.join("ada");
        fixture.send_json(ada, R"({"send_to": {"entity": 1}})");
        fixture.run(1);
        BOOST_TEST(ada.refused(v1::Refusal::NOT_ALLOWED) == 1U);
    }
}

BOOST_AUTO_TEST_CASE(honest_hard_work_and_garbage_are_within_the_budget) {
    ScriptFixture fixture(js(R"(
        const depth = (n) => (n === 0 ? 0 : depth(n - 1) + 1);
        $.onPhysicsUpdate(() => { for (let i = 0; i < 20; ++i) { const knot = { load: new ArrayBuffer(1e5) }; knot.self = knot; } });
        story({ 60() {
          let sum = 0;
          for (let i = 0; i < 1e6; ++i) sum += i;
          same([sum, depth(1000)], [499999500000, 1000]);
        } });)"));
    fixture.play();
}

BOOST_AUTO_TEST_CASE(nan_and_huge_numbers_never_reach_the_physics) {
    const std::string wild = js(R"($.onPhysicsUpdate(() => {
        const numbers = [NaN, Infinity, -Infinity, undefined, 1e308, -1e308, 1e-320, 0, 1];
        const any = () => numbers[Math.floor(helipad.random(numbers.length))];
        const v = () => ({ x: any(), y: any(), z: any(), w: any() }), [ada] = helipad.players();
        const acts = [() => $.addForce(v()), () => $.addTorque(v()), () => $.addForceAt(v(), v()), () => $.addImpulsiveForceAt(v(), v()),
          () => $.setPosition(v()), () => $.setRotation(v()), () => { $.velocity = v(); }, () => { $.angularVelocity = v(); },
          () => ada.addVelocity(v()), () => ada.setPosition(v()), () => ada.setRotation(v()), () => ada.setGravity(any()),
          () => ada.setMoveSpeedRate(any()), () => helipad.place($.itemHandle, v(), v()), () => $.createItem("box", v(), v()),
          () => $.raycastAll(v(), v(), any()), () => $.getItemsNear(v(), any()), () => $.getOverlaps()];
        for (const act of acts) if (helipad.random() < 0.3) try { act(); } catch (error) { same(error.name, "ClusterScriptError"); }
    });)");
    ScriptFixture fixture(ground_toml() + crate_toml("crate", "[2, 1, 0]", wild) +
                          entity_toml("deck", "platform", "[4, 1, 4]", "[0, 0, 0]", wild) +
                          "[[template]]\nname = 'box'\nkind = 'crate'\n");
    fixture.send_json(fixture.join("ada"), R"({"steer": {"y": 1}})");
    for (int tick = 0; tick < 1200; ++tick) {
        fixture.run(1);
        for (const sim::Entity* entity : fixture.room.world().entities()) {
            const double sum = length(entity->pose * up_axis) + length(entity->velocity) + length(entity->spin);
            BOOST_TEST_REQUIRE(std::isfinite(sum), entity->def->name << " at tick " << tick);
        }
    }
    BOOST_TEST(mentions(fixture.warnings, "addForce was ignored: it was given NaN"));
    BOOST_TEST(!mentions(fixture.warnings, " threw "));
    BOOST_TEST(fixture.warnings.size() < 40U);
}

BOOST_AUTO_TEST_CASE(an_item_that_creates_itself_does_not_hold_up_the_tick) {
    const std::string phoenix =
        js("$.onStart(() => { $.log('born'); $.createItem('egg', V(0, 0, 0)); $.destroy(); });");
    ScriptFixture fixture(mob_toml("first", "[0, 0, 0]", phoenix) + "[[template]]\nname = 'egg'\n" + phoenix);
    fixture.run(10);
    BOOST_TEST(fixture.printed.size() == 80U);
    BOOST_TEST(fixture.room.world().entities().size() == 1U);
}

BOOST_AUTO_TEST_CASE(the_log_is_limited_and_escaped) {
    ScriptFixture fixture(
        js(R"($.onUpdate(() => { for (let i = 0; i < 500; ++i) $.log("\x1b[2J\n" + "x".repeat(i ? 1 : 5000)); });)"));
    fixture.run(61);
    BOOST_TEST(fixture.printed.size() == 1100U);
    BOOST_TEST(fixture.printed[0].size() < 2100U);
    BOOST_TEST(fixture.printed[0].find_first_of("\x1b\n") == std::string::npos);
    BOOST_TEST(mentions(fixture.warnings, "10000 dropped"));
}

BOOST_AUTO_TEST_CASE(what_a_stopped_callback_made_is_undone) {
    const std::string rules = js(R"(
        const wall = helipad.tiles("wall"), rain = helipad.spawner("rain");
        rain.stop();
        $.state.kept = $.state.erased = $.groupState.round = helipad.publicState.score = 1;
        story({ 1() { $.createItem("box", V(9, 9, 9)); helipad.players()[0].send("before", 0); },
          2() {
            $.groupState.round = helipad.publicState.score = helipad.publicState.fresh = 2;
            helipad.destroy(helipad.find("witness"));
            rain.start(); rain.interval = 0.001;
            for (let n = 0; ; ++n) {
              $.createItem("box", V(0, 5, 0)); rain.spawn(); wall.set(n, 0, n < 3 ? null : "stone");
              helipad.players()[0].send("during", n); helipad.find("witness").send("during", n);
            }
          } });)");
    const std::string witness = js(R"(
        $.onReceive((type) => fail(type, "no message"));
        story({ 5() {
          const wall = helipad.tiles("wall"), rain = helipad.spawner("rain");
          same([$.groupState.round, { ...helipad.publicState }], [1, { score: 1 }]);
          same([0, 1, 2, 3, 40].map((x) => wall.get(x, 0).tile), ["stone", "ladder", "stone", null, null]);
          same([rain.running, rain.interval, rain.mobs()], [false, 0.5, []]);
        } });)");
    ScriptFixture fixture(rules + ground_toml() + ladder_toml() + mob_toml("witness", "[0, 9, 0]", witness) +
                          "[[path]]\nname = 'edge'\npoints = [{ position = [9, 3, 0] }, { position = [19, 3, 0] }]\n"
                          "[[spawner]]\nname = 'rain'\npath = 'edge'\n[[template]]\nname = 'box'\nkind = 'crate'\n" +
                          js("$.onStart(() => $.log('a box'));"));
    const JsonClient& ada = fixture.join("ada");
    fixture.play();
    BOOST_TEST(mentions(fixture.warnings, "the script is disabled"));
    BOOST_TEST(fixture.printed_text() == "a box; the end");
    BOOST_TEST(fixture.room.world().entities().size() == 4U);  // with the ground, the witness and ada
    BOOST_TEST(ada.all(&v1::ServerMessage::event).size() == 1U);
    BOOST_TEST(fixture.room.public_state() == R"({"score":1})");
}

BOOST_AUTO_TEST_CASE(a_callback_that_only_throws_keeps_what_it_made) {
    ScriptFixture fixture(
        js("$.onStart(() => { $.createItem('box', V(0, 0, 0)); null.x; }); $.onUpdate(() => { for (;;); });") +
        "[[template]]\nname = 'box'\n");
    fixture.run(2);
    BOOST_TEST(mentions(fixture.warnings, "the script is disabled"));
    BOOST_TEST(fixture.room.world().entities().size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_slow_update_and_a_callback_that_cannot_come_are_pointed_out_once) {
    ScriptFixture fixture(
        mob_toml("slow", "[0, 0, 0]", js("$.onRide(() => {}); $.onUpdate(() => { for (let i = 0; i < 6e5; ++i); });")));
    fixture.run(3);
    BOOST_TEST_REQUIRE(fixture.warnings.size() == 2U);
    BOOST_TEST(contains(fixture.warnings[0], "onRide needs rideable = true"));
    BOOST_TEST(contains(fixture.warnings[1], R"("slow": onUpdate took over 500000 steps)"));
}

BOOST_AUTO_TEST_CASE(forms_that_published_scripts_use_are_no_mistake) {
    ScriptFixture fixture(mob_toml("boat", "[0, 0, 0]", "data = { speed = 4 }\n" + js(R"(story({ 1() {
        near(Vector3(1, 2, 3).add(V(1, 1, 1)), [2, 3, 4]);
        same([Vector2(1, 2) instanceof Vector2, Quaternion().w, Quaternion.euler(0, 0, 0).constructor.name], [true, 1, "Quaternion"]);
        same($.getStateCompat("this", "speed", "float"), 4);
        same(helipad.find($.id).id, $.id);
    } });)")));
    fixture.play();
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
