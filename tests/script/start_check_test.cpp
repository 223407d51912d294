#include "server/script/start_check.hpp"

#include "tests/script/script_fixture.hpp"

namespace helipad::testing {
namespace {

std::string start_error(const std::string& toml) {
    return script::find_start_error(world_from(toml)).value_or("");
}

// What comes before the line that names a script.
const std::vector<std::string> script_holders{"", "[[entity]]\nname = 'a'\n", "[[template]]\nname = 'a'\n",
                                              "[[path]]\nname = 'edge'\npoints = [{}, { position = [9, 0, 0] }]\n"
                                              "[[spawner]]\nname = 'a'\npath = 'edge'\n[spawner.entity]\n"};

BOOST_AUTO_TEST_SUITE(start_check)

BOOST_AUTO_TEST_CASE(a_script_that_fails_as_it_starts_is_named_with_its_line_and_member) {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"let x = ;", "SyntaxError"},
        {"helipad.onJion(() => {});", R"(helipad.onJion is not a function; did you mean "onJoin"?)"},
        {"'港'; $.onStart(() => $.getPositon ());", R"($.getPositon is not a function; did you mean "getPosition"?)"},
        {"$.onStart(() => { $.groupState.x; V(1, 2, 3).normalise(); });", ": normalise is not a function"},
        {"helipad.publicstate.best = Math.max(1, 2);",
         R"(helipad.publicstate is undefined; did you mean "publicState"?)"},
        {"helipad.settings.door.code;", "helipad.settings.door is undefined"},
        {"$.onStart(async () => { await 0; helipda.tick; });", "helipda"},
        {"$.onStart(() => { throw new Error('no gate'); });", "onStart threw Error: no gate"},
    };
    for (const std::string& holder : script_holders) {
        for (const auto& [source, words] : mistakes) {
            const std::string error = start_error(holder + js(fmt::format("\n\n{}", source)));
            BOOST_TEST((contains(error, ".js:3: ") && contains(error, words)), holder << source << ": " << error);
        }
        BOOST_TEST(contains(start_error(holder + js("for (;;);")), "in the top level, one callback passed the budget"));
    }
    BOOST_TEST(!start_error(js(std::string(500'000, '('))).empty());
    BOOST_TEST(!contains(start_error(js("$.fly();")), "did you mean"));
}

BOOST_AUTO_TEST_CASE(later_callbacks_are_not_run) {
    for (const std::string& holder : script_holders)
        BOOST_TEST(start_error(holder + js("$.onUpdate(() => null.x); helipad.onJoin(() => null.x);")) == "");
}

BOOST_AUTO_TEST_CASE(a_template_may_count_on_a_game_that_is_under_way) {
    for (const char* act :
         {"$.groupState.round.number", "$.getOwner().getPosition().x", "$.itemTemplateId.id",
          "$.getItemsNear(V(0, 0, 0), 5)[0].id", "helipad.find('boss').id", "[null, {}][$.getPosition().x].v",
          "({ fast() {} })[$.groupState.mode]()", "Object.keys($.groupState)[0].length"}) {
        const std::string script = js(fmt::format("$.onStart(() => $.log({}));", act));
        BOOST_TEST(start_error("[[template]]\nname = 'a'\n" + script) == "");
    }
    BOOST_TEST(start_error(js("$.groupState.round.number;")) != "");
    BOOST_TEST(start_error("[[template]]\nname = 'a'\n" + js("$.groupState.round; helipad.publicStat.x = 1;")) != "");
}

BOOST_AUTO_TEST_CASE(the_log_of_a_running_game_names_the_member_too) {
    ScriptFixture fixture(js("helipad.onJoin((player) => player.respwan());"));
    fixture.join("ada");
    fixture.run(1);
    BOOST_TEST(mentions(fixture.warnings, "onJoin threw TypeError: player.respwan is not a function"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
