#include <tuple>
#include <vector>

#include "tests/core/controller/fixture.hpp"

namespace helipad::controller {

BOOST_AUTO_TEST_SUITE(statelessness)

BOOST_AUTO_TEST_CASE(keeping_something_outside_state_is_an_error_on_its_line) {
    const std::string only_state = "only `state` lasts";
    for (const auto& [top_level, code, words] : std::vector<std::tuple<std::string, std::string, std::string>>{
             {"let count = 0;", "count++;", "changed count, a variable declared outside it on line 1"},
             {"var last;", "last = body.position;", "changed last"},
             {"if (true) { var deep = 0; }", "deep += dt;", "changed deep"},
             {"let [a, { b }] = [0, { b: 0 }];", "--b;", "changed b"},
             {"function f() {}", "f = 1;", "changed f"},
             {"let count = 0; class Helper {}", "count++;", "changed count"},
             {"const memory = { inner: { n: 0 } };", "memory.inner.n++;", only_state},
             {"const list = [];", "list.push(1);", only_state},
             {"const DOWN = new Vector3(0, -1, 0);", "DOWN.multiplyScalar(2);", only_state},
             {"function f() {}", "f.count = 1;", only_state},
             {"function f() {}", "f.prototype.count = 1;", only_state},
             {"", "this.count = 1;", only_state},
             {"", "this.state.n = 1;", only_state},
             {"", "data.count = 1;", only_state},
             {"", "globalThis.count = 1;", only_state},
             {"", "count = 1;", "count"},
             {"", "Math.count = 1;", only_state},
             {"", "Object.prototype.count = 1;", only_state},
             {"", "Vector3.prototype.add.count = 1;", only_state},
             {"", "[].map.count = 1;", only_state},
             {"", "body.raycast.count = 1;", only_state},
             {"", "(function* () {}).constructor.count = 1;", only_state},
             {"", "body.count = 1;", "body has no \"count\""},
             {"", "input.count = 1;", "input has no \"count\""},
             {"", "input.held.count = 1;", "input.held has no \"count\""},
             {"", "state.count = 1;", "state has no \"count\"; it has n, on"},
             {"", "delete state.n;", "TypeError"},
             {"", "Object.defineProperty(state, 'n', { writable: false });", "cannot use Object.defineProperty"},
             {"", "Date.now();", "cannot use Date"},
             {"", "new Date();", "cannot use Date"},
             {"", "performance.now();", "cannot use performance"},
             {"", "Math.random();", "cannot use Math.random"},
             {"", "Promise.resolve();", "cannot use Promise"},
             {"", "helipad.tick;", "cannot use helipad"},
         }) {
        BOOST_TEST_CONTEXT(top_level << code) {
            Rig rig(with_step(code, top_level));
            for (int tick = 0; tick < 2; ++tick) rig.check_fails(Kind::threw, 3, words);
        }
    }
}

BOOST_AUTO_TEST_CASE(what_only_holds_state_is_refused_at_load) {
    for (const auto& [top_level, words] : {std::pair{"const seen = new Map();", "cannot use Map"},
                                           {"const seen = new Float64Array(1);", "cannot use Float64Array"},
                                           {"function* count() { yield 1; }", "cannot use yield"},
                                           {"async function later() {}", "cannot use async"},
                                           {"const seed = Math.random();", "cannot use Math.random"}}) {
        check_message(load_error(with_step("", top_level)), 1, words);
    }
}

BOOST_AUTO_TEST_CASE(what_cannot_be_frozen_starts_afresh_in_every_step) {
    for (const char* const top_level : {
             "const next = (() => { let n = 0; return () => ++n; })();",
             "const next = (n => () => ++n)(0);",
             "const next = ((n = 0, f = () => ++n) => f)();",
             "function make() { const box = { n: 0 }; return { f() { return ++box.n; } }; } const next = make().f;",
             "let next; { let n = 0; next = () => ++n; }",
             "let next; label: { let n = 0; next = () => ++n; }",
             "let next; for (let n = 0; !next; ) 0, next = () => ++n;",
             "const next = function () { return ++this.n; }.bind({ n: 0 });",
             "class C { #n = 0; f() { return ++this.#n; } } const c = new C(), next = () => c.f();",
             "const { next } = { __proto__: { box: { n: 0 } }, next() { return ++super.box.n; } }, o = { next };",
             "let n = 5; const twin = () => ++n, next = (n => () => ++n)(0);",
         }) {
        Rig rig(with_step("state.n = next.call({});", top_level));
        for (int tick = 0; tick < 3; ++tick) rig.step();
        BOOST_TEST(rig.field("n") == 1, top_level);
    }
}

BOOST_AUTO_TEST_CASE(a_loop_in_the_step_does_not_make_the_top_level_run_again) {
    // This top level is within the budget of loading, and past that of a step.
    Rig rig(with_step("for (const part of [1, 2]) state.n += part;", "for (let i = 0; i < 60000; ++i);"));
    rig.step();
    BOOST_TEST(rig.field("n") == 3);
}

BOOST_AUTO_TEST_CASE(one_players_step_leaves_nothing_for_the_next) {
    Rig rig(with_step(R"(
        if (input.held.sprint) {
          Object.freeze(state); Object.freeze(body.velocity); body.facing = new Vector3(1, 0, 0); body.height = 1;
          count = 9;
          while (input.held.jump);
          throw new Error("stop");
        }
        state.n = count; body.velocity.x += 1;)",
                      "let count = 4;"));
    for (const sim::Buttons held : {2U, 3U}) {
        rig.input.held = held;
        BOOST_TEST(rig.try_step().has_value());
        rig.input.held = 0;
        rig.step();
        BOOST_TEST(rig.field("n") == 4);
        BOOST_TEST((rig.character.height == 1.8 && !rig.character.yaw));
    }
    BOOST_TEST(rig.character.velocity.x == 2);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::controller
