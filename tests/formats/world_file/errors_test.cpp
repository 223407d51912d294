#include <random>

#include <boost/test/unit_test.hpp>
#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "server/base/disk_files.hpp"
#include "server/formats/world_loader.hpp"

namespace helipad::formats {
namespace {

using namespace std::string_literals;

// Its next line is the seventh.
constexpr std::string_view opening = R"(plane = [{ name = "map" }]
path = [{ name = "route", plane = "map", points = [{}, { position = [64, 0] }] }]
tile_layer = [{ name = "ground", plane = "map" }]
[[entity]]
name = "deck"
kind = "platform"
)";

struct ErrorCase {
    std::string text;
    std::string_view explanation;
};

template <typename Action>
std::string error_of(const Action& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "no error";
}

std::string error_in(const std::string& toml) {
    return error_of([&] { parse_world(toml, "w.toml"); });
}

void expect_message(const std::string& message, std::string_view start, std::string_view words) {
    BOOST_TEST((message.starts_with(start) && message.find(words) != std::string::npos),
               "wanted " << start << " and `" << words << "`, got: " << message);
}

std::string repeated(std::string_view text, std::size_t times) {
    std::string result;
    for (std::size_t i = 0; i < times; ++i) result += text;
    return result;
}

BOOST_AUTO_TEST_SUITE(world_file_errors)

BOOST_AUTO_TEST_CASE(a_mistake_in_an_entity_names_its_line_and_the_fix) {
    for (const auto& [line, explanation] : std::vector<ErrorCase>{
             {"positon = [0, 0, 0]", R"(entity.positon: unknown key; did you mean "position"?)"},
             {"size = [1, 2, 3]", "did you mean shape = { size = ... }?"},
             {"pos = [0, 0, 0]", R"(did you mean "position"?)"},
             {"texture = 0.5", "entity.texture: unknown key. Known here: name, kind"},
             {"gravity = -3", "above the first [header]"},
             {"position = [0, 0]", "entity.position: must be a list of 3 numbers"},
             {"position = [0, nan, 0]", "finite"},
             {"position = [0, 0, 0]]", "closes nothing"},
             {"position = [0, 0, 0", "never closed"},
             {"rotation = [0, 0, 0, 0]", "zero length"},
             {"mass = -1", "entity.mass: must be from 0.001 to 1000000000, not -1"},
             {R"(mass = "5")", R"(must be a number, not the text "5")"},
             {"mass = .5", "0.5"},
             {"mass = 1,5", "fractions take a point"},
             {"velocity = [400, 400, 0]", "past the limit of 500"},
             {"carries = False", "lower case"},
             {"parent = hull", R"(write "hull")"},
             {"parent = floor", R"(write "floor")"},
             {"data = { 'ö' = 'é', a = nest }", R"(write "nest")"},
             {"parent = 'hull", "closing quote"},
             {"mass\u00a0= 1", "plain letters, spaces"},
             {"mass = −1", "minus signs"},
             {"parent = “hull”", "straight quotes"},
             {R"(parent = "deck")", "part of itself"},
             {R"(parent = "\u001b[2J")", R"("\u001b[2J" holds a control character)"},
             {R"(kind = "mob")", "give each key once"},
             {R"(shape = { type = "cube" })", "not one of box, sphere, capsule, cylinder"},
             {R"(shape = { type = "capsule", radius = 2 })", "at least 4"},
             {"shape = { size = [1, 0, 1] }", "entity.shape.size"},
             {"shape = {\n}", "close on its own line"},
             {R"(follow = { path = "ruote" })", R"(no path is named "ruote"; did you mean "route"?)"},
             {"follow = { speed = 1 }", R"("path" is missing)"},
             {R"(follow = { path = "route", progress = 1, progress_ratio = 1 })", "only one"},
             {R"(face_movement = { source = "dock" })", R"(did you mean "deck"?)"},
             {R"(tile_sensor = { layer = "ground", shapes = [{ radius = 600 }] })", "4096 cells"},
             {R"(color = "#ff00gg")", "#rrggbb"},
             {"color = #ff0000", "text goes in quotes"},
             {"data = { a = inf }", "finite"},
             {"data = 9007199254740993", "rounded"},
             {"data = " + repeated("[", 17) + repeated("]", 17), "limit of 16"},
             {"data = '" + repeated("x", 16'383) + "'", "limit of 16384"},
             {R"(script = "absent.js")", "absent.js"},
             {R"(script = "")", "must name a JavaScript file"},
             {R"(script = "/")", "folder"},
             {"seats = []\nrideable = true", "the pilot's seat"},
             {"grabbable = true\nparent = 'deck'", "cannot be picked up"},
             {"forward_camera = '" + repeated("x", 101) + "'", "100 bytes"},
         })
        expect_message(error_in(std::string(opening) + line + "\n"), "w.toml:7: ", explanation);
}

BOOST_AUTO_TEST_CASE(a_mistake_in_another_section_names_its_line_and_the_fix) {
    const std::string map = "plane = [{ name = 'map' }]\n";
    const std::string route = "path = [{ name = 'p' }]\n";
    for (const auto& [text, explanation] : std::vector<ErrorCase>{
             {"\nformat = 2\nfuture = 1", "reads format 1"},
             {"\ntick_rate = 59.5", "whole number"},
             {"tick_rate = 10\nsnapshot_rate = 20", "tick_rate of 10"},
             {"[character]\nmax_slope = 45", "45 degrees are 0.785398"},
             {"[limits]\ncamera = { burst = 0 }", "limits.camera.burst"},
             {"\n[entity]\nname = 'a'", "write [[entity]]"},
             {"\n[[entity]]\nkind = 'mob'", R"("name" is missing)"},
             {"[[import]]\nfile = 'absent.tmx'", "No such file"},
             {"path = [{ name = 'p' },\n[[entity]]", "a [ above is never closed"},
             {"\nname = \"\"\"a\ntick_rate = 30\n", "closing quote"},
             {"\nname = '''a\ntick_rate = 30\n", "closing quote"},
             {"\nname = \"\"\"a\\ b\"\"\"", "double the backslash"},
             {"\n[[]]", "not valid TOML"},
             {"\nentity = [{ name = 'a' }, { name = 'a' }]", "rename one"},
             {"\nentity = [{ name = 'a', parent = 'b' }, { name = 'b', parent = 'a' }]", "is a part itself"},
             {"\npath = [{ name = 'p', points = [{ position = [1, 2] }] }]", "give the path a plane"},
             {"kill_height = -5\nspawn_point = [{ position = [0, -6, 0] }]", "below the kill_height"},
             {map + "tile_layer = [{ name = 't', plane = 'map', rows = ['.x'] }]", "row 1, column 2"},
             {map + "tile_layer = [{ name = 't', plane = 'map', legend = { ab = {} } }]", "one character"},
             {route + "spawner = [{ name = 's', path = 'p', interval = 0.001, lifetime = 100 }]", "100000 entities"},
             {route + "spawner = [{ name = 's', path = 'p', speed = [2, 1] }]", "swap"},
             {"\nname = 'caf\xe9'", "not UTF-8"},
             {"#\n#\0"s, "no text file"},
         })
        expect_message(error_in(text), "w.toml:2: ", explanation);
}

BOOST_AUTO_TEST_CASE(what_is_past_a_limit_is_refused) {
    const std::string zigzag = repeated("{}, { position = [9000, 0, 0] },", 2000);
    for (const auto& [text, explanation] : std::vector<ErrorCase>{
             {repeated("a.", 100'000) + "a = 1", "dots in one key"},
             {"[" + repeated("a.", 100'000) + "a]", "dots in one key"},
             {"a = " + repeated("[", 100'000), "limit of 32"},
             {"a = [" + repeated("0,", 3'000'000) + "]", "3000000 values"},
             {repeated("a.b = 1\n", 200'001), "200000 dotted keys"},
             {"entity = [" + repeated("{},", 100'001) + "]", "limit of 100000"},
             {"path = [{ name = 'p', bake_interval = 0.001, points = [" + zigzag + "] }]", "4000000 baked points"},
             {"# nothing", "no keys"},
         })
        expect_message(error_in(text), "w.toml:", explanation);
}

BOOST_AUTO_TEST_CASE(strings_and_comments_neither_count_towards_a_limit_nor_hide_what_follows) {
    const std::string dots(40, '.');
    for (const char* form : {"#{}'", "'{}\\'", R"("\"{}#")", "'''\n{}''''", R"("""{}\"""{{""""")"}) {
        const std::string item = fmt::format(fmt::runtime(form), dots);
        const std::string start = std::string(opening) + "data = [" + item + "\n]\n";
        BOOST_TEST(error_in(start) == "no error");
        expect_message(error_in(start + repeated("a.", 32) + "a = 1"), "w.toml:", "dots in one key");
    }
}

BOOST_AUTO_TEST_CASE(what_cannot_be_read_is_named) {
    const std::string folder = HELIPAD_SOURCE_DIR "/server/worlds";
    expect_message(error_of([&] { load_world(folder); }), folder, "is a folder");
    expect_message(error_of([&] { load_world(folder + "/absent.toml"); }), folder + "/absent.toml", "No such file");
    expect_message(error_of([&] { read_text_file(folder + "/harbour.toml", 100); }), folder, "limit of 100 bytes");
}

BOOST_AUTO_TEST_CASE(what_is_probably_unintended_is_a_warning) {
    const std::string route = "path = [{ name = 'p', points = [{}, { position = [1, 0, 0] }] }]\n";
    const auto with = [&](std::string_view keys) {
        return route + fmt::format("entity = [{{ name = 'a', {} }}]", keys);
    };
    for (const auto& [text, explanation] : std::vector<ErrorCase>{
             {with("velocity = [1, 0, 0]"), R"(write kind = "platform")"},
             {with("kind = 'platform', mass = 5"), "entity.mass: has no effect on a platform"},
             {with("kind = 'mob', follow.path = 'p', position = [0, 1, 0]"), "the path places the entity"},
             {with("shape.radius = 2"), "has no effect on a box"},
             {with("rotation = [0, 90, 0, 1]"), "no unit quaternion"},
             {with("kind = 'helicopter', mass = 800"), "swing for minutes"},
             {"\nspawn_point = [{ yaw = 90 }]", "90 degrees are 1.5708"},
             {"plane = [{ name = 'm' }]\ntile_layer = [{ name = 't', plane = 'm', rows = ['..', '.'] }]",
              "row 2 has 1"},
         }) {
        const std::vector<std::string> warnings = parse_world(text, "w.toml").warnings;
        BOOST_TEST_REQUIRE(warnings.size() == 1U, text);
        expect_message(warnings[0], "w.toml:2: ", explanation);
    }
    BOOST_TEST(length(parse_world(with("velocity = [1, 0, 0]"), "w.toml").def.entities[0].velocity) == 0);
}

BOOST_AUTO_TEST_CASE(a_damaged_world_loads_or_is_refused_with_its_line) {
    const std::string harbour = read_text_file(HELIPAD_SOURCE_DIR "/server/worlds/harbour.toml", 1'000'000);
    const std::vector<std::string> typos{"",  "[", "]", "{",  "}", "\"",  "'''", "\\",
                                         "=", ",", ".", "\n", "-", "e99", "é",   ":"};
    std::mt19937 engine(3);
    int refused = 0;
    for (int round = 0; round < 500; ++round) {
        std::string text = harbour;
        const std::size_t at = engine() % text.size();
        const std::size_t cut = engine() % 4;
        const std::string error = error_in(text.replace(at, cut, typos[engine() % typos.size()]));
        if (error == "no error") continue;
        ++refused;
        BOOST_TEST((error.starts_with("w.toml:") && error[7] >= '1' && error[7] <= '9'), error);
    }
    BOOST_TEST(refused > 250);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::formats
