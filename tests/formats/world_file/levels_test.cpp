#include <boost/test/unit_test.hpp>

#include "server/base/disk_files.hpp"
#include "server/formats/summary.hpp"
#include "server/sim/world/world.hpp"
#include "tests/formats/world_file_fixture.hpp"

namespace helipad::formats {
namespace {

// With one box, two metres across.
std::string box_node(std::string_view type, std::string_view path, std::string_view properties = "",
                     std::string_view attributes = "") {
    const std::size_t slash = path.rfind('/');
    return fmt::format(
        "[node name=\"{}\" type=\"{}\" parent=\"{}\" {}]\n{}\n[node name=\"Shape\" type=\"CollisionShape3D\" "
        "parent=\"{}\"]\nshape = SubResource(\"box\")\n",
        path.substr(slash + 1), type, slash == std::string_view::npos ? "." : path.substr(0, slash), attributes,
        properties, path);
}

// Rows of cells, in which # is a solid tile and . a drawn one.
std::string map_of(std::initializer_list<std::string_view> rows, std::string_view layer = "tiles",
                   std::string_view more = "") {
    std::string cells;
    for (const std::string_view row : rows)
        for (const char cell : row) cells += cell == '#' ? "1," : cell == '.' ? "2," : "0,";
    cells.pop_back();
    return fmt::format(R"(<map orientation="orthogonal" tilewidth="16" tileheight="16" width="{0}" height="{1}">
<tileset firstgid="1" name="set" tilecount="2" tilewidth="16" tileheight="16"><tile id="0" class="solid"/></tileset>
<layer name="{2}" width="{0}" height="{1}"><data encoding="csv">{3}</data></layer>{4}</map>)",
                       rows.begin()->size(), rows.size(), layer, cells, more);
}

struct LevelFixture : WorldFileFixture {
    void write_level(const std::string& nodes, const std::string& resources = "") const {
        write("project.godot", "config_version=5\n");
        write("level.tscn", "[gd_scene format=3]\n" + resources + R"(
[sub_resource type="BoxShape3D" id="box"]
size = Vector3(2, 2, 2)
[node name="Level" type="Node3D"]
)" + nodes);
    }
    [[nodiscard]] PlaneKind view_of(const std::string& map) const {
        write("map.tmx", map);
        return load("[[import]]\nfile = 'map.tmx'").imports.at(0).plane->kind;
    }

    const std::string import = "[[import]]\nfile = 'level.tscn'\n";
    const std::string start = "[node name=\"Spawn\" type=\"Marker3D\" parent=\".\"]\nposition = Vector3(0, 1, 0)\n";
};

BOOST_FIXTURE_TEST_SUITE(levels, LevelFixture)

BOOST_AUTO_TEST_CASE(colliders_that_cannot_be_reproduced_are_all_listed_until_skipped) {
    write_level(start + box_node("StaticBody3D", "Floor") + R"([node name="House" type="CSGBox3D" parent="."]
use_collision = true
[node name="Door" type="CSGBox3D" parent="House"]
operation = 2
[node name="Ring" type="CSGTorus3D" parent="."]
use_collision = true
[node name="Flag" type="SoftBody3D" parent="."]
metadata/skip = true
[node name="Rock" type="StaticBody3D" parent="."]
[node name="Shape" type="CollisionShape3D" parent="Rock"]
shape = ExtResource("1")
)",
                R"([ext_resource type="Shape3D" path="res://rock.res" id="1"])");
    const std::string error = load_error(import);
    for (const char* words : {"House (CSG with a cut", "Ring (", "Rock/Shape (the file", "Godot addon", "`skip`"})
        expect_contains(error, words);
    BOOST_TEST(error.find("Flag") == std::string::npos);
    const LoadedWorld loaded = load(import + "entity = { House.skip = true, 'R*'.skip = true }");
    BOOST_TEST((loaded.def.entities.size() == 1 && loaded.warnings.empty()));
    DiskFiles disk;
    BOOST_TEST(load_world(folder / "level.tscn", disk, MissingColliders::warn).warnings.size() == 3U);
}

BOOST_AUTO_TEST_CASE(keys_reach_many_nodes_and_the_most_exact_wins) {
    write("coin.tscn", R"([gd_scene format=3]
[sub_resource type="BoxShape3D" id="box"]
[node name="Coin" type="Node3D"]
)" + box_node("Area3D", "Pickup") +
                           box_node("StaticBody3D", "Pickup/Stand"));
    write_level("[node name=\"Walls\" type=\"Node3D\" parent=\".\"]\n" + box_node("StaticBody3D", "Walls/North") +
                    box_node("StaticBody3D", "Walls/South", "", R"(groups=["ivy"])") +
                    box_node("StaticBody3D", "Walls/Gate") + box_node("Area3D", "Gate") +
                    R"([node name="A" parent="." instance=ExtResource("1")])",
                R"([ext_resource type="PackedScene" path="res://coin.tscn" id="1"])");
    const sim::WorldDef world = load(import + R"([import.entity]
North.data = 1
"Walls/*".data = 2
"group:ivy".data = 3
"scene:res://coin.tscn" = { data = 4, spin = [0, 1, 0] })")
                                    .def;
    BOOST_TEST(entity_named(world, "North").data == "1");
    BOOST_TEST(entity_named(world, "South").data == "3");
    BOOST_TEST((entity_named(world, "Pickup").data == "4" && entity_named(world, "Stand").data.empty()));
    BOOST_TEST(
        (entity_named(world, "Pickup").kind == sim::EntityKind::trigger && entity_named(world, "Gate").data == "2"));
    expect_contains(load_error(import + "entity.'group:none'.data = 1"), "no entity that matches \"group:none\"");
}

BOOST_AUTO_TEST_CASE(skip_takes_only_what_it_names) {
    write_level("[node name=\"Props\" type=\"Node3D\" parent=\".\"]\n" + box_node("StaticBody3D", "Props/Wall") +
                box_node("StaticBody3D", "Prop1") + box_node("Area3D", "Pit", "position = Vector3(0, -2e5, 0)") +
                R"([node name="Sign" type="CSGBox3D" parent="Prop1"]
use_collision = true)");
    BOOST_TEST(load(import).def.entities.size() == 3U);
    const sim::WorldDef world = load(import + "entity.'Prop?'.skip = true").def;
    BOOST_TEST((world.entities.size() == 2 && entity_named(world, "Sign").parent.empty()));
    BOOST_TEST(load(import + "entity.Props.skip = true").def.entities.size() == 2U);
}

BOOST_AUTO_TEST_CASE(joints_hold_small_bodies_that_cannot_turn_every_way) {
    for (const char* type : {"hinge", "fixed", "slider"}) {
        for (const char* keys : {"plane = 'side'", "lock_rotation = ['x', 'y']"}) {
            sim::World world(load(fmt::format(R"(gravity = -30
plane = [{{ name = "side", kind = "wall" }}]
entity = [{{ name = "bob", kind = "crate", shape = {{ size = [0.5, 0.5, 1] }}, position = [2, 0, 0], mass = 1, {} }}]
joint = [{{ name = "pin", type = "{}", b = "bob", anchor_b = [-2, 0, 0], axis = [0, 0, 1] }}])",
                                              keys, type))
                                 .def);
            double worst = 0;
            for (int tick = 0; tick < 600; ++tick) {
                world.step();
                worst = std::max(worst, std::abs(length(world.find("bob")->pose.position) - 2));
            }
            BOOST_TEST(worst < 0.05, type << " with " << keys << ": " << worst);
        }
    }
}

BOOST_AUTO_TEST_CASE(layers_decide_who_meets_whom) {
    write_level(box_node("StaticBody3D", "Floor") + box_node("StaticBody3D", "Fence", "collision_layer = 2") +
                box_node("StaticBody3D", "Unused", "collision_layer = 8") + box_node("CharacterBody3D", "Player") +
                box_node("RigidBody3D", "Debris", "collision_layer = 4\ncollision_mask = 3") +
                box_node("RigidBody3D", "Crate") + box_node("RigidBody3D", "Barrel", "collision_layer = 2") +
                box_node("StaticBody3D", "Shelf", "collision_layer = 2\nmetadata/kind = \"platform\""));
    const sim::WorldDef world = load(import + "[[entity]]\nname = 'Deck'\ncollision_mask = 1").def;
    const auto filter = [&](std::string_view name) {
        return name == "Player" ? world.character.filter : entity_named(world, name).filter;
    };
    for (const auto& [a, b] : {std::pair("Player", "Floor"),
                               {"Player", "Crate"},
                               {"Debris", "Floor"},
                               {"Debris", "Fence"},
                               {"Debris", "Crate"},
                               {"Crate", "Floor"},
                               {"Crate", "Barrel"},
                               {"Debris", "Shelf"},
                               {"Player", "Shelf"},
                               {"Player", "Deck"}})
        BOOST_TEST(collides(filter(a), filter(b)), a << " meets " << b);
    for (const auto& [a, b] : {std::pair("Player", "Fence"), {"Player", "Debris"}, {"Crate", "Fence"}})
        BOOST_TEST(!collides(filter(a), filter(b)), a << " passes " << b);
    BOOST_TEST(world.entities.size() == 7U);
}

BOOST_AUTO_TEST_CASE(a_start_over_nothing_is_reported) {
    write_level(start + box_node("StaticBody3D", "Floor", "position = Vector3(0, -80, 0)"));
    BOOST_TEST(load(import).warnings.empty());
    write_level(start + box_node("StaticBody3D", "Floor", "position = Vector3(5, 0, 0)"));
    expect_contains(load(import).warnings.at(0), "Spawn: nothing is under the start");
}

BOOST_AUTO_TEST_CASE(a_floor_that_is_disabled_drops_its_player_and_returns) {
    write_level(start + box_node("StaticBody3D", "Floor") + R"([node name="Player" type="AnimationPlayer" parent="."]
libraries = {"": SubResource("library")}
autoplay = "blink"
)",
                R"([sub_resource type="Animation" id="blink"]
length = 2.0
loop_mode = 1
tracks/0/type = "value"
tracks/0/path = NodePath("Floor/Shape:disabled")
tracks/0/keys = {"times": PackedFloat32Array(0, 1), "update": 1, "values": [false, true]}
[sub_resource type="AnimationLibrary" id="library"]
_data = {"blink": SubResource("blink")})");
    sim::World world(load(import).def);
    const auto height_after = [&](std::string_view name, int ticks) {
        for (int tick = 0; tick < ticks; ++tick) world.step();
        return world.find(name)->pose.position.y;
    };
    BOOST_TEST(world.add_character("ada").has_value());
    BOOST_TEST(height_after("ada", 55) > 0.99);
    BOOST_TEST(height_after("ada", 70) < -2);
    BOOST_TEST(world.add_character("bob").has_value());
    BOOST_TEST(height_after("bob", 40) > 0.99);
}

BOOST_AUTO_TEST_CASE(a_grid_map_of_cubes_is_one_surface) {
    std::string cells;
    for (int x = 0; x < 20; ++x)
        for (int z = 0; z < 20; ++z) cells += fmt::format("{}, {}, 0, ", x, z);
    write("blocks.tres", R"([gd_resource type="MeshLibrary" format=3]
[sub_resource type="BoxShape3D" id="cube"]
size = Vector3(2, 2, 2)
[resource]
item/0/shapes = [SubResource("cube"), Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0)])");
    write_level(fmt::format("[node name=\"Grid\" type=\"GridMap\" parent=\".\"]\nmesh_library = "
                            "ExtResource(\"1\")\ndata = {{\"cells\": PackedInt32Array({})}}",
                            cells),
                R"([ext_resource type="MeshLibrary" path="res://blocks.tres" id="1"])");
    const sim::WorldDef def = load(import + "[[spawn_point]]\nposition = [3, 2, 3]").def;
    std::size_t triangles = 0;
    for (const sim::EntityDef& entity : def.entities) triangles += entity.shape.mesh->triangles.size();
    BOOST_TEST((def.entities.size() == 2 && triangles == std::size_t{2} * (2 * 400 + 4 * 20)));
    sim::World world(def);
    const sim::EntityId ada = *world.add_character("ada");
    for (int tick = 0; tick < 240; ++tick) {
        world.steer(ada, {{1, 0}});
        world.step();
    }
    BOOST_TEST(distance(world.find(ada)->pose.position, {23, 2, 3}) < 0.2);
}

BOOST_AUTO_TEST_CASE(a_side_view_is_told_by_where_its_solids_lie) {
    BOOST_TEST((view_of(map_of({"        ", "        ", "    ### ", "        ", "########"})) == PlaneKind::wall));
    BOOST_TEST((view_of(map_of({"........", "........", "..##....", "........", "###.####"})) == PlaneKind::wall));
    BOOST_TEST((view_of(map_of({"##########", "#        #", "# ####   #", "#        #", "#    ### #", "#        #",
                                "##########"})) == PlaneKind::wall));
    BOOST_TEST((view_of(map_of({"##########", "#....#...#", "#.##.#...#", "#.#..###.#", "#.#......#", "#........#",
                                "##########"})) == PlaneKind::floor));
    BOOST_TEST((view_of(map_of({"........", "..#..##.", ".....##.", ".#......", "...#...."})) == PlaneKind::floor));
    BOOST_TEST((view_of(map_of({"......", "......", "######", "#....#", "#....#", "######"})) == PlaneKind::floor));
    BOOST_TEST((load("[[import]]\nfile = 'map.tmx'\nplane = 'wall'").def.character.plane.has_value()));
    const LoadedWorld loaded = load("[[import]]\nfile = 'map.tmx'");
    expect_contains(summary_text(loaded.def, loaded.imports),
                    R"(for a side-scroller, give the map the property plane = "wall")");
}

BOOST_AUTO_TEST_CASE(layers_are_solid_by_their_names_or_by_the_world_file) {
    const std::string objects =
        R"(<objectgroup name="Rocks"><object id="1" name="rock" x="0" y="0" width="16" height="16"/></objectgroup>)";
    for (const auto& [name, is_solid] : {std::pair("Collision Layer", true),
                                         {"Not collidable", false},
                                         {"Collision triggers", false},
                                         {"grass", false}}) {
        write("map.tmx", map_of({".."}, name, objects));
        BOOST_TEST(load("[[import]]\nfile = 'map.tmx'").def.tile_layers.at(0).tiles.at(0).solid == is_solid, name);
    }
    const sim::WorldDef world = load("[[import]]\nfile = 'map.tmx'\nlayer.Rocks = { solid = true, depth = 3 }").def;
    BOOST_TEST(entity_named(world, "rock").shape.size.y == 3);
}

BOOST_AUTO_TEST_CASE(a_gltf_file_with_colliders_of_its_own_uses_those) {
    write("yard.gltf", R"({"asset": {"version": "2.0"},
"extensions": {"OMI_physics_shape": {"shapes": [{"type": "box", "box": {"size": [4, 1, 4]}}, {"type": "sphere"}]}},
"nodes": [{"name": "Ground", "extensions": {"OMI_physics_body": {"collider": {"shape": 0}}}},
{"name": "Ball", "translation": [0, 3, 0], "children": [2], "extensions": {"OMI_physics_body": {"motion": {"type": "dynamic", "mass": 7}}}},
{"name": "Shape", "extensions": {"OMI_physics_body": {"collider": {"shape": 1.0}}}}]})");
    const sim::WorldDef world = load_world(folder / "yard.gltf").def;
    expect_near(entity_named(world, "Ground").shape.size, {4, 1, 4});
    const sim::EntityDef& ball = entity_named(world, "Ball");
    BOOST_TEST((ball.kind == sim::EntityKind::crate && ball.mass == 7 && ball.shape.type == ShapeType::sphere));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::formats
