#include "server/room/game/game_checkpoint.hpp"
#include "tests/storage/persistence_fixture.hpp"

namespace helipad::testing {
namespace {

struct ScriptedRoom : PersistenceFixture {
    ScriptedRoom() { options.record_folder = files.path("recordings"); }

    [[nodiscard]] bool hidden(std::string_view name, std::string_view viewer) const {
        return game->scripts().visibility().hides(game->world(), entity(name).id, entity(viewer).id);
    }
    // Stops the room, and plays its recording without the files in `folder`.
    void check_replay(std::string_view folder) {
        const std::uint64_t hash = game->world().hash();
        stop();
        std::filesystem::remove_all(files.path(folder));
        const ReplayRun replayed(storage::read_bytes(recording));
        BOOST_TEST((!replayed.result.first_mismatch && replayed.game->world().hash() == hash));
    }
};

BOOST_FIXTURE_TEST_SUITE(saves_and_recordings, ScriptedRoom)

BOOST_AUTO_TEST_CASE(a_spawned_templates_settings_are_kept) {
    files.write("safe.js", "$.onUpdate(() => $.log(($.state.seen = helipad.settings.code + helipad.settings.tries)));");
    files.write("world.toml",
                "[[template]]\nname = 'safe'\nscript = 'safe.js'\nsettings = { code = 'old', tries = 3 }");
    start();
    game->spawn(R"({"template": "safe", "settings": {"code": "new"}})");
    run(1);
    restart();
    run(1);
    BOOST_TEST(script_log == std::vector<std::string>({"new3", "new3"}));
    game->spawn(R"({"template": "safe", "settings": {"tries": 4}})");
    run(1);
    BOOST_TEST(script_log.back() == "old4");
    check_replay("world.toml");
}

BOOST_AUTO_TEST_CASE(what_is_hidden_stays_hidden_and_what_was_shown_stays_shown) {
    files.write("hide.js", "helipad.onJoin((player) => helipad.tick < 1 && $.setVisiblePlayers([player]));");
    files.write("show.js",
                "$.setVisiblePlayers([]); helipad.onJoin(() => helipad.tick < 1 && $.clearVisiblePlayers());");
    files.write("later.js", "");
    files.write("world.toml",
                "entity = [{ name = 'hide', script = 'hide.js' }, { name = 'show', script = 'show.js' }, "
                "{ name = 'later', script = 'later.js' }]");
    start();
    join("ada");
    run(2);
    BOOST_TEST(!hidden("hide", "ada"));
    files.write("later.js", "$.setVisiblePlayers([]);");
    restart();
    join("bob");
    run(2);
    BOOST_TEST((hidden("hide", "bob") && !hidden("show", "bob") && hidden("later", "bob")));
    check_replay("world.toml");
}

BOOST_AUTO_TEST_CASE(a_runaway_start_leaves_nothing_in_the_save_and_its_recording_plays) {
    files.write("game.js", "$.onStart(() => { $.state.begun = 1; for (;;) $.createItem('box', new Vector3()); });");
    files.write("world.toml", "script = 'game.js'\n[[template]]\nname = 'box'\nkind = 'crate'");
    start();
    run(2);
    BOOST_TEST(game->checkpoint().scripts.scripts.at(0).state.empty());
    restart();
    run(2);
    BOOST_TEST(count("box") == 0U);
    edit("game.js", "for (;;)", "");
    check_replay("nothing");
    start();
    BOOST_TEST(count("box") == 1U);
}

BOOST_AUTO_TEST_CASE(paths_that_climb_out_of_a_linked_folder_are_loaded_and_recorded) {
    namespace fs = std::filesystem;
    for (const char* folder : {"all/real/game", "all/real/lib", "all/lib", "all/common/sets"})
        fs::create_directories(files.path(folder));
    fs::create_directory_symlink("real/game", files.path("all/link"));
    fs::create_directory_symlink("../../common/sets", files.path("all/real/game/sets"));
    const auto script = [&](const char* file, const char* word) {
        return files.write(file, fmt::format("$.log(($.state.word = '{}')); $.state.stack = new Error().stack;", word));
    };
    script("all/real/lib/g.js", "real");
    script("all/real/tile.js", "project");
    script("all/common/tile.js", "shared");
    const std::string beside_the_link = script("all/lib/g.js", "beside");
    files.write("all/real/project.godot", "config_version=5\n");
    files.write("all/common/sets/thing.tx", R"(<template><object width="16" height="16"><properties>
<property name="kind" value="mob"/><property name="script" type="file" value="../tile.js"/></properties></object></template>)");
    files.write("all/real/game/map.tmx",
                R"(<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
<objectgroup><object id="1" name="thing" template="sets/thing.tx"/></objectgroup></map>)");
    files.write(world_file = "all/link/world.toml",
                fmt::format("script = '../lib/g.js'\nimport = [{{ file = '../game/map.tmx' }}]\n"
                            "entity = [{{ name = 'a', script = '{}' }}, {{ name = 'b', script = 'res://tile.js' }}]",
                            beside_the_link));
    start();
    run(1);
    BOOST_TEST(script_log == std::vector<std::string>({"real", "beside", "project", "shared"}),
               boost::test_tools::per_element());
    check_replay("all");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
