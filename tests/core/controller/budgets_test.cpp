#include "tests/core/controller/fixture.hpp"

namespace helipad::controller {

BOOST_AUTO_TEST_SUITE(budgets)

BOOST_AUTO_TEST_CASE(a_step_that_overruns_is_stopped_and_the_next_one_runs) {
    constexpr const char* operations = "budget of 50000 branches and calls";
    for (const auto& [code, line, words] : {
             std::tuple{"for (let i = 0; ; ++i) Math.sin(i);", 3, operations},
             {"\n\nwhile (true) {}", 5, operations},
             {"\ndo {} while (true);", 4, operations},
             {"const a = []; for (;;) a.push(new Vector3());", 3, operations},
             {"new Array(4e9).includes(1);", 3, operations},
             {"[].concat(new Array(4e9));", 3, operations},
             {"const a = new Array(1000).fill(0); for (;;) a.sort();", 3, operations},
             {"const f = () => f() + 1; f();", 3, "budget of stack"},
             {"for (;;) body.raycast(body.position, body.facing, 1);", 3, "budget of 32 rays"},
             {"Array.from({ length: 4e9 });", 0, "budget of memory"},
             {"let s = 'x'; for (let i = 0; i < 28; ++i) s += s; s.toUpperCase();", 0, "budget of memory"},
         }) {
        BOOST_TEST_CONTEXT(code) {
            Rig rig(with_step("state.n++; if (input.held.jump) { " + std::string(code) + " }"));
            rig.input.held = sim::jump_button;
            rig.check_fails(Kind::overran, line, words);
            rig.input.held = 0;
            rig.step();
            BOOST_TEST(rig.field("n") == 1);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_top_level_that_overruns_is_refused) {
    check_message(load_error("\nfor (;;) Math.sin(1);"), 2, "loading passed the budget of 5000000 branches and calls");
    check_message(load_error("const a = Array.from({ length: 4e9 });"), 0, "loading passed the budget of memory");
}

BOOST_AUTO_TEST_CASE(what_no_count_would_see_is_not_there) {
    for (const char* const code : {"'x'.repeat(1e9);", "'x'.padEnd(1e9);", "'x'.indexOf('y');", "new RegExp('a');",
                                   "BigInt(1);", "JSON.stringify(1);", "eval('1');", "(() => {}).constructor('1');",
                                   "(function* () {}).constructor('1');", "new ArrayBuffer(8);", "Symbol.iterator;"}) {
        BOOST_TEST_CONTEXT(code) Rig(with_step(code)).check_fails(Kind::threw, 3, "cannot use");
    }
    Rig(with_step("[].indexOf.call({ length: 2 ** 53 }, 1);")).check_fails(Kind::threw, 3, "needs an array");
    for (const auto& [code, words] : {std::pair{"2n ** 999999n;", "BigInt"},
                                      {"`${0x1fn}`;", "BigInt"},
                                      {"/(a+)+b/.test('a');", "RegExp"},
                                      {"try { for (;;); } catch {}", "cannot use try"},
                                      {"import('os');", "cannot use import"},
                                      {"<!-- `\n1n; // `", "unexpected <"},
                                      {"--> `\n1n; // `", "unexpected -"}}) {
        check_message(load_error(with_step(code)), 3, words);
    }
}

BOOST_AUTO_TEST_CASE(the_verdict_on_a_step_does_not_depend_on_earlier_steps) {
    Rig rig(with_step("for (let i = 0; i < state.n; ++i);"));
    const auto passes = [&](int turns) {
        rig.state[0] = turns;
        return !rig.try_step();
    };
    int most = 0;
    for (int bit = 1 << 16; bit > 0; bit /= 2) most += passes(most + bit) ? bit : 0;
    BOOST_TEST((most > 10'000 && most < 50'000), most);
    for (int before = 0; before < 12'000; before += 397) {
        BOOST_TEST((passes(before) && passes(most)));
        BOOST_TEST((passes(before) && !passes(most + 1)));
    }
}

BOOST_AUTO_TEST_CASE(garbage_from_earlier_steps_never_fails_a_step) {
    Rig rig(with_step("const ring = [new Array(20000).fill(0)]; ring.push(ring); state.n++;"));
    for (int tick = 0; tick < 200; ++tick) rig.step();
    BOOST_TEST(rig.field("n") == 200);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::controller
