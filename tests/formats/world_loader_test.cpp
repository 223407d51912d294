#include "server/formats/world_loader.hpp"

#include <boost/test/unit_test.hpp>

#include "core/base/input_error.hpp"
#include "core/base/text_decoding.hpp"
#include "server/base/disk_files.hpp"
#include "server/formats/summary.hpp"

namespace helipad::formats {
namespace {

using namespace std::string_literals;

sim::WorldDef load_without_warnings(std::string_view toml) {
    LoadedWorld world = parse_world(toml, "w.toml");
    for (const std::string& warning : world.warnings) BOOST_ERROR(warning);
    return std::move(world.def);
}

BOOST_AUTO_TEST_SUITE(world_file)

BOOST_AUTO_TEST_CASE(settings_are_read) {
    const sim::WorldDef world = load_without_warnings(R"(
        name = "港"
        tick_rate = 10.0
        gravity = -2
        seed = 7
        [limits]
        camera = { rate = 1, burst = 20 }
        room_send_to.burst = 9
        [character]
        walk_speed = 2.5
        keep_momentum = false)");
    BOOST_TEST(world.name == "港");
    BOOST_TEST(world.gravity == -2);
    BOOST_TEST(world.seed == 7U);
    BOOST_TEST(world.snapshot_rate == 10);
    BOOST_TEST(world.limits.steer.rate == 10);
    BOOST_TEST(world.limits.camera.burst == 20);
    BOOST_TEST(world.limits.room_send_to.rate == 3000);
    BOOST_TEST(world.limits.room_send_to.burst == 9);
    BOOST_TEST(world.character.walk_speed == 2.5);
    BOOST_TEST(!world.character.keep_momentum);
}

BOOST_AUTO_TEST_CASE(defaults_depend_on_the_kind_and_the_plane) {
    const sim::WorldDef world = load_without_warnings(R"(
        plane = [{ name = "map" }]
        path = [{ name = "air", points = [{}, { position = [8, 0, 0] }] }]
        spawner = [{ name = "birds", path = "air" }]
        entity = [
          { name = "craft", kind = "HELICOPTER" },
          { name = "deck", kind = "platform", follow = { path = "air", progress_ratio = 0.25 } },
          { name = "gull", kind = "mob", follow.path = "air", face_movement = { plane = "map", source = "craft" } },
          { name = "box", kind = "crate", return_after = 5 },
        ])");
    BOOST_TEST(world.paths[0]->bake_interval == 0.2);
    BOOST_TEST(world.entities[0].mass == 1);
    BOOST_TEST((world.entities[0].shape.size == Vec3{1, 0.748, 2.119}));
    BOOST_TEST((world.entities[0].seats == std::vector{Vec3{}}));
    const PathFollow deck = world.entities[1].follow.value_or(PathFollow{});
    BOOST_TEST(!deck.rotates);
    BOOST_TEST(std::abs(deck.progress - 2) < 1e-9);
    BOOST_TEST(world.entities[2].follow.value_or(deck).rotates);
    BOOST_TEST(world.entities[2].face_movement.value_or(sim::FacingDef{}).min_displacement_squared == 1e-4);
    BOOST_TEST(world.entities[3].mass == 20);
    BOOST_TEST(world.entities[3].return_after.value_or(0) == 5);
    BOOST_TEST(world.spawners[0].entity.name == "birds");
    BOOST_TEST(world.spawners[0].max_speed == 250.0 / 32);
}

BOOST_AUTO_TEST_CASE(a_part_may_come_before_its_parent_and_carries_its_data) {
    const sim::WorldDef world = load_without_warnings(R"(
        [[entity]]
        name = "mast"
        parent = "hull"
        color = "#FF8000"
        data = { z = [1, 2.5, true], a = "é\n", day = 2020-01-02 }
        [[entity]]
        name = "hull"
        rotation = [0, 0.71, 0, 0.71])");
    BOOST_TEST(world.entities[0].color.value_or(0) == 0xff8000U);
    BOOST_TEST(world.entities[0].data == R"({"a":"é\n","day":"2020-01-02","z":[1,2.5,true]})");
    BOOST_TEST(std::abs(world.entities[1].pose.rotation.w - std::sqrt(0.5)) < 1e-12);
}

BOOST_AUTO_TEST_CASE(a_cell_is_a_character_of_any_script) {
    const sim::WorldDef world = load_without_warnings(R"(
        plane = [{ name = "map" }]
        path = [{ name = "line", plane = "map", points = [{}, { position = [64, 0] }] }]
        [[tile_layer]]
        name = "ground"
        plane = "map"
        rows = ["....", ".é█.", "..#."]
        legend = { "é" = { name = "ladder", climbable = true }, "█" = { solid = true }, '#' = {} }
        [[entity]]
        name = "probe"
        tile_sensor = { layer = "ground", shapes = [{ radius = 3, position = [5, 0] }] })");
    BOOST_TEST(world.tile_layers[0].at({1, 1})->name == "ladder");
    BOOST_TEST(world.tile_layers[0].at({2, 1})->solid);
    BOOST_TEST(bounds_of(world.entities[0].tile_sensor.value_or(sim::TileSensorDef{}).shapes.at(0)).max.x == 8);
    BOOST_TEST(summary_json(world) ==
               R"({"entities":1,"paths":[{"name":"line","length":64.0}],)"
               R"("tile_layers":[{"name":"ground","tile_size":[16,16],"tiles":3,"bounds":[1,1,2,2]}]})");
    BOOST_TEST(summary_text(world).ends_with("ground: 3 filled cells of 16 x 16 px, from (1, 1) to (2, 2)"));
}

BOOST_AUTO_TEST_CASE(brackets_and_quotes_within_text_and_comments_are_only_text) {
    const sim::WorldDef world = load_without_warnings(R"toml(
        [[entity]]  # don't [ { “
        name = 'a\'
        data = ["\"]", """x = {
"y"""", '''#'''', ""])toml");
    BOOST_TEST(world.entities[0].name == "a\\");
    BOOST_TEST(world.entities[0].data == R"(["\"]","x = {\n\"y\"","#'",""])");
}

BOOST_AUTO_TEST_CASE(text_reads_alike_however_it_was_saved) {
    for (const std::string& bytes :
         {"a\né\n"s, "\xef\xbb\xbf"s + "a\r\né\r\n", "a\ré\r"s, "\xff\xfe"s + "a\0\n\0\xe9\0\n\0"s,
          "\xfe\xff\0a\0\n\0\xe9\0\n"s, "\xff\xfe\0\0a\0\0\0\n\0\0\0\xe9\0\0\0\n\0\0\0"s})
        BOOST_TEST(decode_text(bytes, "w.toml") == "a\né\n");
    BOOST_TEST(decode_text("\xff\xfe\x3d\xd8\x81\xde", "w.toml") == "🚁");
}

BOOST_AUTO_TEST_CASE(no_encoding_is_guessed) {
    for (const auto& [bytes, cause] :
         {std::pair{"a\0\n\0"s, "UTF-16 without a byte order mark"},
          std::pair{"\0a\0\n"s, "UTF-16 without a byte order mark"},
          std::pair{"\xff\xfe\x3d\xd8\n\0"s, "damaged UTF-16"}, std::pair{"\xff\xfe\n"s, "damaged UTF-16"},
          std::pair{"\xff\xfe\0\0\n\0\x11\0"s, "damaged UTF-32"}}) {
        const auto names_cause = [&](const InputError& error) {
            return std::string_view(error.what()).find(cause) != std::string_view::npos;
        };
        BOOST_CHECK_EXCEPTION(decode_text(bytes, "w.toml"), InputError, names_cause);
    }
}

BOOST_AUTO_TEST_CASE(every_example_in_the_manual_loads_without_a_warning) {
    const std::string manual = read_text_file(HELIPAD_SOURCE_DIR "/docs/reference/world-file.md", 1'000'000);
    const std::string fence = "```toml\n";
    std::string examples;
    for (auto at = manual.find(fence); at != std::string::npos; at = manual.find(fence, at)) {
        at += fence.size();
        examples += manual.substr(at, manual.find("```", at) - at);
    }
    BOOST_TEST(load_without_warnings(examples).entities.size() >= 5U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::formats
