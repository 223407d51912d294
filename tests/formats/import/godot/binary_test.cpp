#include <random>

#include "tests/formats/import/godot/godot_fixture.hpp"

namespace helipad::formats {
namespace {

// Godot 4.6 has saved these from the text scenes beside them.
std::string saved_scene(std::string_view name) {
    return DiskFiles().read(std::filesystem::path(HELIPAD_SOURCE_DIR) / "tests/fuzz/seeds" / name, 1U << 20U);
}

std::string with_word(std::string bytes, std::size_t offset, std::uint32_t word) {
    for (std::size_t i = 0; i < 4; ++i) bytes[offset + i] = static_cast<char>(word >> (8 * i));
    return bytes;
}

BOOST_FIXTURE_TEST_SUITE(binary, GodotFixture)

BOOST_AUTO_TEST_CASE(a_binary_scene_gives_what_its_text_gives) {
    for (const auto& [text, binary] :
         {std::pair("space.tscn", "space.scn"), {"space.tscn", "space_packed.scn"}, {"side.tscn", "side.scn"}}) {
        write("level.tscn", saved_scene(fmt::format("godot/{}", text)));
        open("level.tscn");
        const ImportedLevel expected = level;
        write("level.scn", saved_scene(fmt::format("godot_binary/{}", binary)));
        open("level.scn");
        BOOST_TEST_REQUIRE((level.entities.size() == expected.entities.size() && !level.entities.empty()));
        for (const LevelEntity& each : expected.entities) {
            BOOST_TEST(near(entity(each.def.name).def.pose.position, each.def.pose.position));
            BOOST_TEST(entity(each.def.name).keys == each.keys);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_faulty_file_is_refused_by_name) {
    const auto fails = [&](const std::string& bytes, std::string_view words) {
        write("level.scn", bytes);
        return file_fails_with("level.scn", fmt::format("level.scn: {}", words));
    };
    const std::string plain = saved_scene("godot_binary/space.scn");
    const std::string packed = saved_scene("godot_binary/space_packed.scn");
    for (const std::string& bytes : {plain, packed})
        for (std::size_t size = 4; size + 8 < bytes.size(); size += 37)
            BOOST_TEST(fails(bytes.substr(0, size), "this binary Godot file is cut short or corrupt"));
    BOOST_TEST(fails(with_word(plain, 20, 7), "this binary file is from Godot 4.6 (format 7), which is newer"));
    BOOST_TEST(fails(with_word(plain, 12, 3), "this file is from Godot 3"));
    BOOST_TEST(
        fails(with_word(packed, 12, 0xf0000000), "the scene's files are together larger than the limit of 128 MiB"));
    BOOST_TEST(fails(with_word(plain, 0, 0), "this is no Godot file"));
}

BOOST_AUTO_TEST_CASE(a_damaged_file_is_read_or_refused) {
    const std::string plain = saved_scene("godot_binary/space.scn");
    std::mt19937 random(1);  // NOLINT(*-msc51-cpp, *-msc32-c)
    int refused = 0;
    for (int trial = 0; trial < 300; ++trial) {
        const std::size_t offset = random() % (plain.size() - 4);
        write("level.scn", with_word(plain, offset, static_cast<std::uint32_t>(random() >> (random() % 32))));
        refused += file_fails_with("level.scn", "level.scn") ? 1 : 0;
    }
    BOOST_TEST(refused > 50);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::formats
