#include "tests/script/script_fixture.hpp"

namespace helipad::testing {
namespace {

void play(const std::string& source) {
    ScriptFixture(ground_toml() + crate_toml("box", "[0, 0.5, 0]", js(source))).play();
}

BOOST_AUTO_TEST_SUITE(lazy_members)

BOOST_AUTO_TEST_CASE(every_name_has_a_value_and_keeps_it) {
    play(R"(story({ 1() {
      for (const owner of [globalThis, $, helipad]) {
        for (const name of Object.getOwnPropertyNames(owner)) {
          if (name !== "undefined" && owner[name] === undefined) fail(name, "defined");
          if (typeof owner[name] === "function" && owner[name] !== owner[name]) fail(name, "the same twice");
        }
      }
      for (const name of Object.keys(PlayerHandle.prototype)) same(typeof PlayerHandle.prototype[name], "function");
    } });)");
}

BOOST_AUTO_TEST_CASE(a_script_keeps_its_own_globals_when_their_neighbours_load) {
    play(R"(function Set() { return "mine"; }
      var WeakMap = 1, Int8Array = 2, Quaternion = 3;
      class Color {}
      $.audio = 4;
      delete globalThis.WeakSet;
      story({ 1() {
        same([new Map([[1, 2]]).get(1), new Float32Array(3).length, $.getRotation().w, $.isEvent()], [2, 3, 1, false]);
        same([Set(), WeakMap, Int8Array, Quaternion, $.audio, new Color()], ["mine", 1, 2, 3, 4, {}]);
        same("WeakSet" in globalThis, false);
      } });)");
}

BOOST_AUTO_TEST_CASE(what_a_script_does_to_the_built_ins_leaves_the_members_working) {
    for (const char* change :
         {"Math.sin = Math.cos = () => 0;", "function Error() {} function Date() {}",
          "Object.freeze(Object.prototype); Object.freeze(Error.prototype); Object.freeze(helipad);",
          "Object.prototype.get = function () {}; Object.prototype.value = 1;", "Object = { keys: Object.keys };"}) {
        play(std::string(change) + R"(story({ 1() {
          near(Quaternion.euler(0, 90, 0), [0, Math.SQRT1_2, 0, Math.SQRT1_2]);
          same(String($.itemHandle), `[ItemHandle ${$.itemHandle.id}]`);
          const { name, executionNotAllowed, message } = thrown(() => $.getOwnProducts());
          same([name, executionNotAllowed, message.length > 0], ["ClusterScriptError", true, true]);
          same([$.getStateCompat("this", "a", "signal").getTime(), new Color().a], [0, 1]);
          $.itemTemplateId = 1;
          same([helipad.settings === helipad.settings, $.itemTemplateId, Object.keys(Math)], [true, null, []]);
        } });)");
    }
}

BOOST_AUTO_TEST_CASE(a_built_in_that_has_no_room_among_the_globals_is_an_error) {
    const std::string check = "story({ 1() { same(thrown(() => Uint8Array).name, 'TypeError'); } });";
    play("function Atomics() {}" + check);
    play("Object.freeze(globalThis); same(V(1, 2, 3).y, 2);" + check);
}

BOOST_AUTO_TEST_CASE(the_servers_values_are_of_the_scripts_classes_whichever_comes_first) {
    play(
        "story({ 1() { const made = $.getPosition(), item = $.itemHandle;"
        "  same([made instanceof Vector3, item instanceof ItemHandle], [true, true]); } });");
    play(
        "const classes = [Vector3, ItemHandle];"
        "story({ 1() { same([$.getPosition() instanceof classes[0], $.itemHandle instanceof classes[1]], [true, "
        "true]); "
        "} });");
}

BOOST_AUTO_TEST_CASE(a_replaced_built_in_cannot_change_the_state_that_is_being_read) {
    play(R"(const real = Object.setPrototypeOf;
      Object.setPrototypeOf = () => { $.state.x = 1; };
      same(thrown(() => Vector3).message, "state: a replaced built-in cannot use it");
      Object.setPrototypeOf = real;
      story({ 1() { same([V(1, 2, 3).y, $.state.x], [2, undefined]); } });)");
}

BOOST_AUTO_TEST_CASE(entities_with_one_file_share_no_variable_and_no_prototype) {
    const std::string script = js(R"(count = (globalThis.count ?? 0) + 1;
      Vector3.prototype.uses = (Vector3.prototype.uses ?? 0) + 1;
      $.log(count, V(0, 0, 0).uses);)");
    const ScriptFixture game(mob_toml("a", "[0, 0, 0]", script) + mob_toml("b", "[5, 0, 0]", script));
    BOOST_TEST(game.printed_text() == "1 1; 1 1");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
