#include <tuple>
#include <vector>

#include <fmt/format.h>

#include "tests/core/controller/fixture.hpp"

namespace helipad::controller {
namespace {

// `count` items, each made by putting its number into `pattern`.
std::string numbered(int count, const std::string& pattern) {
    std::string list;
    for (int i = 0; i < count; ++i) list += fmt::format(fmt::runtime(pattern), i);
    return list;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(loading)

BOOST_AUTO_TEST_CASE(a_file_declares_its_buttons_and_state) {
    const Rig rig("export default { buttons: ['a', 'b_2'], state: { fuel: 0.1, low: true }, step() {} }");
    const sim::ControllerDeclaration wanted{{"jump", "a", "b_2"},
                                            {{"fuel", 0.1, false, false}, {"low", 1, true, true}}};
    BOOST_TEST((rig.controller->declaration() == wanted));
    BOOST_TEST((Rig("export default { step() {} }").controller->declaration() == sim::ControllerDeclaration{}));
}

BOOST_AUTO_TEST_CASE(a_list_of_shared_fields_replaces_the_booleans) {
    const Rig rig("export default { state: { fuel: 1, low: false }, shared: ['fuel'], step() {} }");
    BOOST_TEST(rig.controller->declaration().state.at(0).shared);
    BOOST_TEST(!rig.controller->declaration().state.at(1).shared);
}

BOOST_AUTO_TEST_CASE(the_last_button_and_the_last_field_work) {
    Rig rig("export default { buttons: [" + numbered(31, "'b{}',") + "], state: {" + numbered(32, "f{}: 0,") +
            "}, step(body, input, state) { state.f31 = input.held.b30 && !input.held.b29 ? 7 : 1; } }");
    rig.input.held = 1U << 31U;
    rig.step();
    BOOST_TEST(rig.state.back() == 7);
}

BOOST_AUTO_TEST_CASE(each_way_of_writing_a_file_works) {
    const std::string step = "step(body) { body.height = 2; }";
    for (const std::string& text : std::vector<std::string>{
             "\xEF\xBB\xBF// é\r\nexport default {\r\n" + step + "\r\n};\r\n",
             "// old line ends\rexport default {\r" + step + "\r} // and no last one",
             "// export default 1\n/* export default { */ const s = 'export default \\'', t = `import ${`}${1}`} try`;"
             "export\ndefault {" +
                 step + "}",
             "const controller = {" + step + "}\nexport default controller",
             "export const two = 2\nexport function step(body) { body.height = two }\nexport default { step }",
             "var c = {" + step + "}, other = 1;\nexport {\n other,\n c as default\n};",
             "let h; if (data.h) h = data.h; else h = 2;\nexport default { step: (body) => { body.height = h; } };",
             "export default Object.freeze({ h: 2, get() { return this.h; }, step(b) { b.height = this.get(); } })",
             "const make = (h) => ({ step(body) { body.height = h; } });\nexport default make(2);",
             "const o = Object.assign(Object.create(null), { try: 1, import: 1 });\nexport default { step(body) { " +
                 std::string("const own = { body: { position: {} } }; own.body.position.y = o.try + o.import; ") +
                 "body.height = own.body.position.y; } }",
             "class Walker { " + step + " }\nexport default new Walker();",
             ("const w = [-1, 1].flatMap((x) => [[x, 1]]).concat([]);\n"
              "export default { step(body) { for (const [i, [, y]] of w.entries()) body.height = i + y; } };"),
             ("export default { step(body) { let n = 0; const o = { for: 1, do: 1 };\n"
              "if (n) for (;;); else do n += o.for; while (n < 3); again: for (; n > 2; n -= o.do) continue again;\n"
              "body.height = n; } }"),
             ("const größe = 4 / 2 / 1, data = 1;\nexport default { step(b) { let n = 3; while (n-->0) b.height = "
              "größe; } }"),
         }) {
        BOOST_TEST_CONTEXT(text) {
            Rig rig(text);
            rig.step();
            BOOST_TEST(rig.character.height == 2);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_mistake_in_a_file_is_named_with_its_line) {
    const auto declaring = [](const std::string& member) { return "export default {\n" + member + ",\nstep() {} }"; };
    for (const auto& [text, line, words] : std::vector<std::tuple<std::string, int, std::string>>{
             {"", 1, "no default export"},
             {"// export default {}\nconst c = { step() {} };", 1, "no default export"},
             {"\nmodule.exports = { step() {} };", 2, "write `export default"},
             {"\nexport default { update() {} };", 2, "no function step"},
             {"\nexport default function (body) {}", 2, "must be an object, not a function"},
             {"export default {};\nexport default {};", 2, "already a default export"},
             {"\nimport { a } from './a.js';", 2, "cannot use import"},
             {"\nexport { default } from './a.js';", 2, "another file"},
             {"\r\n\r\nconst a = ;\r\n", 3, "SyntaxError"},
             {"export default {\nstep() {\n};", 1, "{ is never closed"},
             {"const a = [\n1);", 2, "does not match the [ on line 1"},
             {"\n}; (() => {", 2, "closes nothing"},
             {"\nconst a = 'b;\n", 2, "string is never closed"},
             {"\n/* a", 2, "comment is never closed"},
             {"\nconst a = speeed;", 2, "speeed"},
             {"\nreturn;", 2, "outside any function"},
             {declaring("state: { mode: 'idle' }"), 2, "state.mode must be a finite number or a boolean, not the text"},
             {declaring("state: { at: new Vector3() }"), 2, "not an object"},
             {declaring("state: { most: Infinity }"), 2, "not Infinity"},
             {declaring("state: { constructor: 0 }"), 2, "reserves"},
             {declaring("state: [1]"), 2, "must be an object"},
             {declaring("state: {" + numbered(33, "f{}: 0,") + "}"), 2, "33 names, and the limit is 32"},
             {declaring("buttons: [" + numbered(32, "'b{}',") + "]"), 2, "32 names, and the limit is 31"},
             {declaring("buttons: ['a', 'a']"), 2, "\"a\" twice"},
             {declaring("buttons: ['jump']"), 2, "has already"},
             {declaring("buttons: ['wall jump']"), 2, "letters, digits and _"},
             {declaring("buttons: ['']"), 2, "letters, digits and _"},
             {declaring("buttons: 'dash'"), 2, "must be an array"},
             {declaring("button: ['dash']"), 2, "did you mean \"buttons\""},
             {declaring("shared: ['fuel']"), 2, "not in state"},
             {with_step("body.position.y += 1;"), 3, "gives a copy"},
             {with_step("body.facing.set(1, 0, 0);"), 3, "assign body.facing"},
             {with_step("if (dt) input.direction.multiplyScalar(5);"), 3, "input.direction gives a copy"},
             {"\nthrow new Error('a\x1b[2J');", 2, "Error: a\\"},
             {"// \xff", 0, "not UTF-8"},
             {std::string(sim::max_controller_bytes + 1, ' '), 0, "limit of 64 KiB"},
         }) {
        check_message(load_error(text), line, words);
    }
    check_message(load_error(with_step(""), "{"), 0, "data is not JSON");
}

BOOST_AUTO_TEST_CASE(data_is_there_at_the_top_level_and_in_a_step) {
    Rig rig(with_step("state.n = first + data.gears[1] + (data.missing ?? 100);", "const first = data.gears[0];"),
            R"({"gears": [1, 20], "name": "a \"b\" \\"})");
    rig.step();
    BOOST_TEST(rig.field("n") == 121);
}

BOOST_AUTO_TEST_CASE(a_file_of_the_largest_size_loads) {
    std::string text = with_step("state.n = table.length;", "const table = [" + numbered(10'000, "{},") + "];");
    text.resize(sim::max_controller_bytes, ' ');
    Rig rig(text);
    rig.step();
    BOOST_TEST(rig.field("n") == 10'000);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::controller
