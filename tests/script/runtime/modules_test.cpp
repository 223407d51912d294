#include "tests/script/script_fixture.hpp"
#include "tests/storage/persistence_fixture.hpp"

namespace helipad::testing {
namespace {

struct ModuleFiles {
    [[nodiscard]] std::string world(std::string_view script = "main.js") const {
        return fmt::format("script = '{}'\n", files.path(script));
    }
    [[nodiscard]] std::string load_error(std::string_view script = "main.js") const {
        return input_error_of([&] { world_from(world(script)); });
    }

    TempFolder files;
};

BOOST_FIXTURE_TEST_SUITE(modules, ModuleFiles)

BOOST_AUTO_TEST_CASE(each_entity_has_its_own_copy_of_a_module_which_runs_once) {
    files.write("count.js", "let count = 0; export const next = () => ++count;");
    files.write("twice.js", "import { next } from './count.js'; export default () => [next(), next()];");
    files.write("main.js",
                "import twice from './twice.js';\nimport * as count from './count.js';\n"
                "$.onStart(() => $.log(twice().join(), count.next()));");
    ScriptFixture fixture(world() + mob_toml("other", "[0, 0, 0]", world()));
    fixture.run(1);
    BOOST_TEST(fixture.printed_text() == "1,2 3; 1,2 3");
}

BOOST_AUTO_TEST_CASE(a_file_that_only_mentions_import_stays_sloppy) {
    files.write("main.js", "// import x from './x.js'\nloose = `export ${'import'}`; $.log(loose);");
    ScriptFixture fixture(world());
    fixture.run(1);
    BOOST_TEST(fixture.printed_text() == "export import");
}

BOOST_AUTO_TEST_CASE(imports_that_loop_or_are_missing_are_named) {
    files.write("a.js", "import './b.js';");
    files.write("b.js", "\nimport './a.js';");
    for (const auto& [source, words] : std::vector<std::pair<std::string, std::string>>{
             {"import './a.js';", "a.js imports b.js imports a.js"},
             {"\n\nimport './gone.js';", "main.js:3: cannot import \"./gone.js\""},
             {"import './a';", "its ending"},
             {"export * from 'lodash';", "bundle a package"}}) {
        files.write("main.js", source);
        BOOST_TEST(contains(load_error(), words), load_error());
    }
    files.write("main.ts", "const speed: number = 1;");
    BOOST_TEST(contains(load_error("main.ts"), "esbuild main.ts"), load_error("main.ts"));
}

BOOST_AUTO_TEST_CASE(an_error_names_its_module_or_the_line_that_a_source_map_gives) {
    files.write("plain.js", "export function fall() {\n  null.x;\n}");
    // Its second line came from line 7 of rules.ts.
    files.write("built.js", "export function trip() {\nnull.y;\n}\n//# sourceMappingURL=built.js.map\n");
    files.write("built.js.map", R"({"version": 3, "sources": ["src/rules.ts"], "mappings": "AAAA;AAMA;AACA"})");
    files.write("main.js",
                "import { fall } from './plain.js'; import { trip } from './built.js';\n"
                "helipad.after(0, fall); helipad.after(0, trip);");
    ScriptFixture fixture(world());
    fixture.run(3);
    const std::string log = fmt::format("{}", fmt::join(fixture.warnings, "\n"));
    BOOST_TEST((contains(log, "plain.js:2:") && contains(log, "src/rules.ts:7:") && !contains(log, "built.js")), log);
}

BOOST_FIXTURE_TEST_CASE(a_recording_holds_the_modules, PersistenceFixture) {
    options.record_folder = files.path("recordings");
    files.write("step.js", "export const step = 3;");
    files.write("game.js", "import { step } from './step.js'; $.onUpdate(() => { $.state.n = step * helipad.tick; });");
    files.write("world.toml", "script = 'game.js'\n");
    start();
    run(70);
    const std::uint64_t hash = game->world().hash();
    stop();
    std::filesystem::remove(files.path("step.js"));
    BOOST_TEST(ReplayRun(storage::read_bytes(recording)).game->world().hash() == hash);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(timers)

BOOST_AUTO_TEST_CASE(they_run_on_their_ticks_in_order_and_do_not_drift) {
    ScriptFixture fixture(js(R"(const heard = []; let count = 0;
        const note = (name) => () => heard.push(`${name}${helipad.tick}`);
        helipad.after(0.5, note('a')); helipad.after(0.5, () => null.x); helipad.after(0.5, note('b'));
        helipad.after(0, note('now')); helipad.after(0.1, note('never')).cancel();
        const beat = helipad.every(0.4, () => { note('beat')(); if (helipad.tick > 40) beat.cancel(); });
        helipad.every(0.07, () => count++);
        helipad.after(7.001, () => $.log(heard.join(), count));
        for (const seconds of [-1, NaN, '1']) thrown(() => helipad.after(seconds, () => {}));)"));
    fixture.run(430);
    BOOST_TEST(fixture.printed_text() == "now1,beat24,a30,b30,beat48 100");
    BOOST_TEST(fixture.warnings.at(0).find("a timer threw TypeError") != std::string::npos, fixture.warnings.at(0));
}

BOOST_FIXTURE_TEST_CASE(a_restore_starts_those_of_the_top_level_again_and_loses_the_others, PersistenceFixture) {
    files.write("game.js", R"(helipad.every(1, () => $.log('beat', helipad.tick));
        $.onReceive(() => helipad.after(1, () => $.log('late')), { player: true });)");
    files.write("world.toml", "script = 'game.js'\n");
    start();
    run(89);
    command("go");
    restart();
    run(100);
    BOOST_TEST(script_log == std::vector<std::string>({"beat 60", "beat 150"}));
}

BOOST_AUTO_TEST_CASE(helipads_listeners_add_up_and_clusters_replace) {
    ScriptFixture fixture(js(R"(const second = () => $.log('second');
        helipad.onJoin(() => { $.log('first'); null.x; }); helipad.onJoin(second); helipad.onJoin(second);
        helipad.onLeave(second); helipad.onLeave(null);
        $.onStart(() => $.log('old')); $.onStart(() => $.log('new'));)"));
    const JsonClient& ada = fixture.join("ada");
    fixture.run(2);
    fixture.send_json(ada, R"({"leave": {}})");
    fixture.run(2);
    BOOST_TEST(fixture.printed_text() == "new; first; second");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
