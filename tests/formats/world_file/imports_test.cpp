#include <boost/test/unit_test.hpp>
#include <fmt/ranges.h>

#include "server/base/disk_files.hpp"
#include "server/formats/summary.hpp"
#include "server/formats/world_file/world_bounds.hpp"
#include "tests/formats/world_file_fixture.hpp"

namespace helipad::formats {
namespace {

// A body of one box, a metre across.
std::string body(std::string_view name, std::string_view parent, std::string_view properties = "") {
    const std::string path = parent == "." ? std::string(name) : fmt::format("{}/{}", parent, name);
    return fmt::format(R"([node name="{}" type="StaticBody3D" parent="{}"]
{}
[node name="Shape" type="CollisionShape3D" parent="{}"]
shape = SubResource("box")
)",
                       name, parent, properties, path);
}

std::string moved_to(double x, double y, double z) {
    return fmt::format("transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, {}, {}, {})\n", x, y, z);
}

struct ImportFixture : WorldFileFixture {
    // Heli has its cabin at [4, 1, 0] and its tail at [4, 1, 2].
    void write_scene(const std::string& more = "") const {
        write("levels/yard.tscn", R"([gd_scene format=3]
[sub_resource type="BoxShape3D" id="box"]
[sub_resource type="Curve3D" id="line"]
_data = {"points": PackedVector3Array(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 10, 0, 0), "tilts": PackedFloat32Array(0, 0)}
[node name="Yard" type="Node3D"]
[node name="Route" type="Path3D" parent="."]
curve = SubResource("line")
[node name="East" type="Node3D" parent="."]
[node name="West" type="Node3D" parent="."]
[node name="Sun" type="DirectionalLight3D" parent="."]
)" + body("Wall", "East") + body("Wall", "West") +
                                      body("Heli", ".", moved_to(4, 1, 0)) + R"(
[node name="Tail" type="CollisionShape3D" parent="Heli"]
shape = SubResource("box")
)" + moved_to(0, 0, 2) + more);
    }
    ImportFixture() { write_scene(); }

    const std::string import = "[[import]]\nfile = 'levels/yard.tscn'\n";
};

const sim::EntityDef& part_of(const sim::WorldDef& world, std::string_view whole) {
    const auto found = std::ranges::find(world.entities, whole, &sim::EntityDef::parent);
    BOOST_TEST_REQUIRE((found != world.entities.end()), whole << " has no part");
    return *found;
}

BOOST_FIXTURE_TEST_SUITE(imports, ImportFixture)

BOOST_AUTO_TEST_CASE(settings_beside_a_script_never_become_data) {
    write("levels/safe.js", "");
    const std::string secret = "metadata/settings = {\"code\": \"sesame\", \"tries\": 3}\n";
    write_scene(body("Own", ".", secret + "metadata/script = \"safe.js\"") + body("Given", ".", secret) +
                body("Missing", ".", secret + "metadata/script = \"absent.js\"") + body("Plain", ".", secret));
    const sim::WorldDef world = load(import + "entity.Given = { script = 'levels/safe.js', settings.tries = 4 }").def;
    BOOST_TEST(entity_named(world, "Own").settings == R"({"code":"sesame","tries":3})");
    BOOST_TEST(entity_named(world, "Given").settings == R"({"code":"sesame","tries":4})");
    for (const char* name : {"Own", "Given", "Missing"})
        BOOST_TEST(entity_named(world, name).data.find("sesame") == std::string::npos, name);
    expect_contains(entity_named(world, "Plain").data, "sesame");
}

BOOST_AUTO_TEST_CASE(a_taken_name_falls_back_to_the_node_path_or_a_number) {
    const sim::WorldDef world = load("entity = [{ name = 'Heli' }]\n" + import + import + "position = [0, 0, 50]").def;
    expect_near(entity_named(world, "Heli").pose.position, {});
    expect_near(entity_named(world, "Heli#2").pose.position, {4, 1, 0});
    expect_near(entity_named(world, "Heli#3").pose.position, {4, 1, 50});
    expect_near(entity_named(world, "West/Wall#2").pose.position, {0, 0, 50});
    expect_near(part_of(world, "Heli#3").pose.position, {0, 0, 2});
    BOOST_TEST((world.paths[0]->name == "Route" && world.paths[1]->name == "Route#2"));
}

BOOST_AUTO_TEST_CASE(an_overlong_name_keeps_its_end) {
    std::string name;
    for (int i = 0; i < 60; ++i) name += "港";
    write_scene(body(name + "1", "."));
    BOOST_TEST((entity_named(load(import).def, "..." + name.substr(0, 123) + "1").kind == sim::EntityKind::solid));
}

BOOST_AUTO_TEST_CASE(the_world_file_makes_a_node_a_helicopter) {
    write("fly.js", "");
    const sim::WorldDef world =
        load(import + "[import.entity.Heli]\nkind = 'helicopter'\nscript = 'fly.js'\ncolor = '#102030'").def;
    const sim::EntityDef& heli = entity_named(world, "Heli");
    BOOST_TEST((heli.kind == sim::EntityKind::helicopter && heli.seats.size() == 1 && heli.script));
    expect_near(heli.pose.position, {4, 1, 0});
    expect_near(heli.shape.size, {1, 1, 1});
    expect_near(part_of(world, "Heli").pose.position, {0, 0, 2});
    BOOST_TEST((part_of(world, "Heli").color == 0x102030U));
}

BOOST_AUTO_TEST_CASE(a_part_made_dynamic_or_a_reparented_entity_stays_in_place) {
    const sim::WorldDef dynamic = load(import + "entity.'Heli/Tail' = { kind = 'crate', name = 'tail' }").def;
    BOOST_TEST(entity_named(dynamic, "tail").parent.empty());
    expect_near(entity_named(dynamic, "tail").pose.position, {4, 1, 2});

    const sim::WorldDef reparented =
        load("entity = [{ name = 'ship', position = [1, 0, 0], rotation = [0, 1, 0, 0] }]\n" + import +
             "entity = { Heli.parent = 'ship', 'Heli/Tail'.name = 'tail' }")
            .def;
    expect_near(entity_named(reparented, "Heli").pose.position, {-3, 1, 0});
    expect_near(entity_named(reparented, "tail").pose.position, {-3, 1, -2});
    BOOST_TEST(entity_named(reparented, "tail").parent == "ship");
}

BOOST_AUTO_TEST_CASE(a_short_name_means_all_that_share_it_and_a_path_goes_over_it) {
    const sim::WorldDef world = load(import + R"([import.entity]
        "West/Wall" = { mass = 7 }
        Wall = { kind = "crate", mass = 3 }
        Heli = { skip = true })")
                                    .def;
    BOOST_TEST(world.entities.size() == 2U);
    BOOST_TEST(entity_named(world, "East/Wall").mass == 3);
    BOOST_TEST(entity_named(world, "West/Wall").mass == 7);
}

BOOST_AUTO_TEST_CASE(references_go_both_ways_and_an_editors_stay_within_its_own_import) {
    write_scene(body("Lift", ".", R"(metadata/follow = {"path": "Route", "speed": 2})") +
                body("Tram", ".", R"(metadata/follow = {"path": "rails"})"));
    const sim::WorldDef world = load(R"(path = [{ name = "rails", points = [{}, { position = [0, 0, 9] }] }]
        entity = [{ name = "flag", parent = "Lift" }]
        spawner = [{ name = "birds", path = "Route#2" }]
        )" + import + import + "entity.Lift.follow.speed = 5")
                                    .def;
    BOOST_TEST((entity_named(world, "Lift").kind == sim::EntityKind::platform));
    BOOST_TEST(entity_named(world, "Lift").follow->speed == 2);
    BOOST_TEST(entity_named(world, "Lift#2").follow->speed == 5);
    BOOST_TEST(entity_named(world, "Lift#2").follow->path == world.spawners[0].path);
    BOOST_TEST(entity_named(world, "Tram").follow->path->name == "rails");
}

BOOST_AUTO_TEST_CASE(a_games_own_keys_go_to_data) {
    write_scene(body("Chest", ".", R"(metadata/kind = "treasure"
metadata/color = "red"
metadata/script = "open.lua"
metadata/speed = 3
metadata/climbable = true)"));
    const LoadedWorld world = load(import + "entity.Chest.data = { speed = 4, gold = 9 }");
    const sim::EntityDef& chest = entity_named(world.def, "Chest");
    BOOST_TEST(chest.data == R"({"color":"red","gold":9,"kind":"treasure","script":"open.lua","speed":4})");
    BOOST_TEST(chest.climbable);
    BOOST_TEST_REQUIRE(world.warnings.size() == 2U);
    expect_contains(world.warnings[0], "yard.tscn:28: Chest: kind");
}

BOOST_AUTO_TEST_CASE(an_editors_script_is_relative_to_its_file_or_its_project) {
    write("project.godot", "");
    write("levels/near.js", "// near");
    write("far.js", "// far");
    write_scene(body("A", ".", R"(metadata/script = "near.js")") +
                body("B", ".", R"(metadata/script = "res://far.js")"));
    const LoadedWorld world = load(import);
    BOOST_TEST(entity_named(world.def, "A").script->source == "// near");
    BOOST_TEST(entity_named(world.def, "B").script->source == "// far");
    for (const char* file : {"w.toml", "project.godot", "levels/yard.tscn", "levels/near.js", "far.js"})
        BOOST_TEST(std::ranges::count(world.files, folder / file) == 1, file);
}

BOOST_AUTO_TEST_CASE(a_failed_load_lists_the_files_it_requested) {
    write("w.toml", import + "entity.Heli.script = 'new.js'");
    DiskFiles disk;
    BOOST_CHECK_THROW(load_world(folder / "w.toml", disk), InputError);
    for (const char* file : {"w.toml", "levels/yard.tscn", "new.js"})
        BOOST_TEST(std::ranges::count(disk.dependencies(), folder / file) == 1, file);
}

BOOST_AUTO_TEST_CASE(a_mistake_names_the_file_that_holds_it) {
    expect_contains(load_error(import + "entity.Helli.mass = 1"),
                    R"(w.toml:3: import.entity."Helli": the file has no entity named "Helli"; did you mean "Heli"?)");
    expect_contains(load_error(import + "entity.Sun.mass = 1"), "since that was skipped");
    expect_contains(load_error(import + "entity.Heli.color = 'red'"), "w.toml:3");
    expect_contains(load_error(import + "[[import.entity]]"), "[import.entity.NAME]");
    expect_contains(load_error(import + "scale = 0"), "1 keeps its size");
    expect_contains(load_error("import = [{ file = 'a.fbx' }]"), "export it");
    expect_contains(load_error(import + "scale = 2000\nentity.Heli.kind = 'crate'"),
                    "Heli: its size in metres must be from 0 to 1000");
    write_scene(body("Far", ".", moved_to(0, 2e5, 0)));
    expect_contains(load_error(import), "yard.tscn:28: Far: its position");
    write_scene(body("Lost", ".", R"(metadata/follow = {"path": "Rout"})"));
    expect_contains(load_error(import), R"(yard.tscn:28: Lost: follow.path: no path is named "Rout")");
}

BOOST_AUTO_TEST_CASE(the_world_file_says_what_layers_and_tiles_are) {
    write("map.tmx", R"(<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="set" tilewidth="16" tileheight="16" tilecount="2" columns="2">
          <tile id="0" type="rock"/><tile id="1" type="vine"/></tileset>
        <layer name="front" width="2" height="1"><data encoding="csv">1,2</data></layer>
        <layer name="back" width="2" height="1"><data encoding="csv">1,1</data></layer></map>)");
    const sim::WorldDef world = load(R"([[import]]
        file = "map.tmx"
        layer = { front = { solid = true, depth = 3 }, back = { skip = true } }
        tile.vine = { solid = false, climbable = true, data = { grip = 2 } })")
                                    .def;
    BOOST_TEST_REQUIRE(world.tile_layers.size() == 1U);
    const TileLayer& front = world.tile_layers[0];
    BOOST_TEST((front.depth == 3 && front.at({0, 0})->solid));
    BOOST_TEST((!front.at({1, 0})->solid && front.at({1, 0})->climbable && front.at({1, 0})->data == R"({"grip":2})"));
}

BOOST_AUTO_TEST_CASE(the_summary_groups_what_was_skipped_and_the_json_lists_it) {
    std::string sprites;
    for (int i = 0; i < 500; ++i) sprites += fmt::format("[node name=\"Leaf{}\" type=\"Sprite3D\" parent=\".\"]\n", i);
    write_scene(sprites);
    const LoadedWorld world = load(import);
    const std::string text = summary_text(world.def, world.imports);
    expect_contains(text, "understood: 1 path, 1 part, 3 solids");
    expect_contains(text, "skipped: 501");
    BOOST_TEST(std::ranges::count(text, '\n') < 16);
    expect_contains(summary_json(world.def, world.imports), R"("place":"Leaf499")");
}

BOOST_AUTO_TEST_CASE(keys_bring_in_what_would_be_skipped) {
    write_scene(R"([node name="Vine" type="Area3D" parent="."]
[node name="Shape" type="CollisionShape3D" parent="Vine"]
shape = SubResource("box")
)");
    BOOST_TEST(entity_named(load(import + "[import.entity.Vine]\nclimbable = true\n").def, "Vine").climbable);

    write("map.tmx", R"(<map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
<objectgroup name="Things"><object id="1" name="Heli" class="vehicle" width="16" height="16"/></objectgroup>
<objectgroup name="Collision"><object id="2" name="Wall" x="32" width="16" height="16"/></objectgroup></map>)");
    const sim::WorldDef world = load("[[import]]\nfile = 'map.tmx'\n[import.entity.Heli]\nkind = 'helicopter'\n").def;
    BOOST_TEST(entity_named(world, "Heli").seats.size() == 1U);
    BOOST_TEST((entity_named(world, "Wall").kind == sim::EntityKind::solid));
}

BOOST_AUTO_TEST_CASE(only_a_marker_that_could_be_a_start_is_one) {
    const auto marker = [](std::string_view name, double x) {
        return fmt::format("[node name=\"{}\" type=\"Marker3D\" parent=\".\"]\n", name) + moved_to(x, 1, 0);
    };
    const std::string others = marker("EnemySpawn", 7) + marker("Treasure", 8);
    const std::string player = "[node name=\"Player\" type=\"CharacterBody3D\" parent=\".\"]\n" + moved_to(2, 1, 0);
    for (const auto& [scene, x] :
         {std::pair{others, 8.0}, {others + player, 2.0}, {others + player + marker("Start2", 3), 3.0}}) {
        write_scene(scene);
        const sim::WorldDef world = load(import).def;
        BOOST_TEST_REQUIRE(world.spawn_points.size() == 1U);
        BOOST_TEST(world.spawn_points[0].position.x == x);
    }
}

BOOST_FIXTURE_TEST_CASE(a_file_that_ends_in_json_or_xml_is_a_tiled_map, WorldFileFixture) {
    const auto says_so = [](const InputError& error) {
        return std::string_view(error.what()).find("no Tiled map") != std::string_view::npos;
    };
    for (const char* name : {"w.json", "w.XML"}) {
        write(name, "[[entity]]\nname = 'rock'\n");
        BOOST_CHECK_EXCEPTION(load_world(folder / name), InputError, says_so);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::formats
