#include "server/ops/services/world_catalog.hpp"

#include <chrono>
#include <string>
#include <tuple>

#include <boost/test/unit_test.hpp>

#include "core/base/input_error.hpp"
#include "server/base/disk_files.hpp"
#include "tests/support/process.hpp"

namespace helipad::testing {
namespace {

struct CatalogFixture {
    // Long enough for a save to be seen, and then seen to have ended.
    void poll_files() {
        for (int round = 0; round < 3; ++round) catalog.refresh(now += std::chrono::seconds(1));
    }

    TempFolder files;
    Log log{LogLevel::error, LogFormat::text};
    ops::WorldCatalog catalog{
        {.files = {files.write("a.toml", "name = 'Ring race'"), files.write("b.toml", "name = 'b'")}, .watch = true},
        log};
    Time now;
};

BOOST_FIXTURE_TEST_SUITE(world_catalog, CatalogFixture)

BOOST_AUTO_TEST_CASE(any_world_gets_a_name_that_suits_a_room) {
    BOOST_TEST(ops::world_slug("  Dodge the Creeps! ") == "dodge-the-creeps");
    BOOST_TEST(ops::world_slug("../level_2") == "level_2");
    BOOST_TEST(ops::world_slug("港") == "world");
    BOOST_TEST(ops::world_slug(std::string(64, 'a')) == std::string(32, 'a'));
    BOOST_CHECK_THROW(
        ops::WorldCatalog({.files = {files.path("a.toml"), files.write("c.toml", "name = 'ring-race'")}}, log),
        InputError);
}

BOOST_AUTO_TEST_CASE(only_the_edited_world_is_loaded_again_and_it_keeps_its_name) {
    const auto other = catalog.current_version("b");
    std::ignore = files.write("a.toml", "name = 'renamed'\ngravity = -1");
    poll_files();
    BOOST_TEST(catalog.current_version("ring-race")->world.def.gravity == -1);
    BOOST_TEST(catalog.current_version("b") == other);
}

BOOST_AUTO_TEST_CASE(an_edit_that_changes_nothing_reloads_nothing) {
    const auto before = catalog.current_version("b");
    for (const char* text : {"name = 'b'", "name = ", "name = 'b'"}) {
        std::filesystem::last_write_time(files.write("b.toml", text), {});
        poll_files();
        BOOST_TEST(catalog.current_version("b") == before);
    }
    std::ignore = files.write("b.toml", "name = 'B'");
    poll_files();
    BOOST_TEST(catalog.current_version("b")->files_digest != before->files_digest);
}

// The names of saves hold it. The number is the CRC-32 of "true 19;script = 'rules.js'true 9;$.log(1);".
BOOST_AUTO_TEST_CASE(the_digest_is_that_of_the_bytes_that_were_loaded) {
    std::ignore = files.write("rules.js", "$.log(1);");
    DiskFiles disk;
    formats::load_world(files.write("c.toml", "script = 'rules.js'"), disk);
    std::ignore = files.write("rules.js", "$.log(2);");
    BOOST_TEST(disk.digest() == 1719206213U);
}

BOOST_AUTO_TEST_CASE(a_file_that_made_a_load_fail_is_watched_too) {
    const auto before = catalog.current_version("b");
    std::ignore = files.write("b.toml", "script = 'rules.js'");
    poll_files();
    BOOST_TEST(catalog.current_version("b") == before);
    std::ignore = files.write("rules.js", "$.log(1);");
    poll_files();
    BOOST_TEST(catalog.current_version("b") != before);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
