#include "server/storage/replays/recorded_world.hpp"
#include "tests/storage/persistence_fixture.hpp"

// The files in version1 were written by the first release with saves. Every later one must open them as they are.
namespace helipad::testing {

BOOST_FIXTURE_TEST_SUITE(format_version_1, PersistenceFixture)

BOOST_AUTO_TEST_CASE(its_save_opens) {
    std::filesystem::create_directories(files.path("data/rooms/main"));
    files.write("data/rooms/main/0000000001-00000000.save", version1("village.save"));
    start();
    BOOST_TEST(!contains(storage_log.text(), "the world has changed"), storage_log.text());
    BOOST_TEST(game->world().tick() == 120);
    BOOST_TEST(position("ferry").x == 6, boost::test_tools::tolerance(1e-3));
    BOOST_TEST(distance(position("cargo") - position("ferry"), {2, 1, 2}) < 0.5);
    BOOST_TEST(distance(position("barrel"), {-5, 0.5, -5}) < 0.05);
    BOOST_TEST(distance(position("guard"), {0, 30, -4}) < 0.01);
    BOOST_TEST((!has("tower") && count("totem") == 2U && count("gift") == 1U && count("bees") == 6U));
    BOOST_TEST(tile({0, 0}) + "," + tile({1, 0}) + "," + tile({40, 3}) == ",rock,wheat");
    BOOST_TEST(command("report") == "7 3 played 3 1 é [true,true,true,true]");
    BOOST_TEST(distance(position("ada"), {12, 0, 3}) < 0.02);
    join("bob");
    BOOST_TEST(distance(position("bob") - position("ferry"), {-2, 0.5, -1}) < 0.02);
}

// It starts from that save. Its hashes hold only for the build that made it.
BOOST_AUTO_TEST_CASE(its_recording_replays) {
    ReplayRun replayed(version1("village.recording"));
    BOOST_TEST((replayed.result.first_tick == 120 && replayed.result.last_tick == 240 && !replayed.result.truncated));
    BOOST_TEST(contains(replayed.storage_log.text(), "7 3 played 3 1 é"));
    const sim::World& world = replayed.game->world();
    BOOST_TEST(distance(world.find("ada")->pose.position, {12, 0, -2}) < 0.1);  // after a second's walk
    BOOST_TEST((world.find("tower") != nullptr && world.find("guard") == nullptr && world.find("bob") == nullptr));
}

// Then, a reload began everything afresh under new ids, which the recorded inputs go by.
BOOST_AUTO_TEST_CASE(its_recording_of_a_reload_replays) {
    ReplayRun replayed(version1("reload.recording"));
    BOOST_TEST((replayed.result.last_tick == 75 && !replayed.result.truncated));
    BOOST_TEST(contains(replayed.storage_log.text(), "8 1 played 3 1 é [true,true,true,true]"));
    BOOST_TEST(distance(replayed.game->world().find("ada")->pose.position, {2.4167, 0, 0}) < 0.01);
}

// Both import from Godot, Tiled and glTF, by relative and absolute paths and through a symbolic link. The second has a
// ".." after a link, and so lists its links.
BOOST_AUTO_TEST_CASE(its_recordings_of_imported_levels_replay) {
    for (const char* recording : {"imports.recording", "links.recording"}) {
        ReplayRun replayed(version1(recording));
        BOOST_TEST((replayed.result.last_tick > 0 && !replayed.result.truncated));
        BOOST_TEST(!contains(replayed.storage_log.text(), "differently"), replayed.storage_log.text());
        BOOST_TEST(contains(replayed.storage_log.text(), "(/tmp/studio/shared/rules.js"), replayed.storage_log.text());
        const sim::World& world = replayed.game->world();
        for (const char* name : {"Block", "Rock", "wedge", "ramp", "chest"})
            BOOST_TEST((world.find(name) != nullptr), name);
        BOOST_TEST((world.find_layer("field")->at({0, 0}) != nullptr));
    }
}

// Its world file is called world.json, and is UTF-16 without a byte order mark.
BOOST_AUTO_TEST_CASE(its_recording_of_a_file_that_is_now_refused_replays) {
    ReplayRun replayed(version1("guessed.recording"));
    BOOST_TEST((replayed.result.last_tick > 0 && !replayed.result.truncated));
    BOOST_TEST((replayed.game->world().find("café") != nullptr));
}

BOOST_AUTO_TEST_CASE(its_recorded_godot_project_may_be_utf16_without_a_mark) {
    std::string project;
    for (const char letter : std::string_view("[physics]\n3d/default_gravity=3.5\n")) project += {letter, '\0'};
    const FileTree tree{
        .files = {{"yard.tscn", "/game/yard.tscn", "[gd_scene format=3]\n[node name=\"Yard\" type=\"Node3D\"]"},
                  {"project.godot", "/game/project.godot", project}}};
    BOOST_TEST(storage::load_recorded_world(storage::recorded_world(tree, 0)).gravity == -3.5);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::testing
