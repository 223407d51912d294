#include "tests/formats/import/godot/godot_fixture.hpp"

namespace helipad::formats {
namespace {

constexpr std::string_view block_scene = R"(
[sub_resource type="RectangleShape2D" id="1"]
[node name="Block" type="StaticBody2D"]
position = Vector2(500, 500)
metadata/color = Color(1, 0.5, 0, 1)
[node name="Shape" type="CollisionShape2D" parent="."]
shape = SubResource("1")
)";

std::string instancing(std::string_view file, int count) {
    std::string scene =
        fmt::format("[ext_resource path=\"{}\" id=\"1\"]\n[node name=\"Root\" type=\"Node2D\"]\n", file);
    for (int i = 0; i < count; ++i)
        scene += fmt::format("[node name=\"N{}\" parent=\".\" instance=ExtResource(\"1\")]\n", i);
    return scene;
}

BOOST_FIXTURE_TEST_SUITE(scenes, GodotFixture)

BOOST_AUTO_TEST_CASE(instances_take_overrides_and_inherit) {
    write_scene("parts/block.tscn", block_scene);
    write_scene("parts/wide.tscn", R"([ext_resource path="block.tscn" id="1"]
[sub_resource type="RectangleShape2D" id="1"]
size = Vector2(60, 20)
[node name="Wide" instance=ExtResource("1")]
metadata/_edit_lock_ = true
metadata/loot = {"at": Vector2i(1, 2)}
[node name="Shape" parent="." index="0"]
shape = SubResource("1"))");
    load(R"([ext_resource path="res://parts/wide.tscn" id="1"]
[ext_resource type="Texture2D" path="res://absent.png" id="2"]
[ext_resource path="res://absent.tscn" id="3"]
[node name="Level" type="Node2D"]
[node name="A" parent="." instance=ExtResource("1")]
position = Vector2(100, 0)
[node name="Shape" parent="A"]
position = Vector2(0, 10)
[node name="B" parent="." instance=ExtResource("1")]
[node name="Lost" parent="." instance=ExtResource("3")]
[editable path="A"])");
    BOOST_TEST(spans(bounds("A"), {7, -2, -0.5}, {13, 0, 0.5}));
    BOOST_TEST(spans(bounds("B"), {47, -51, -0.5}, {53, -49, 0.5}));
    BOOST_TEST(entity("A").keys == R"({"color":"#ff8000","loot":{"at":[1,2]}})");
    BOOST_TEST(has_warning("Lost", "absent.tscn is missing"));
    BOOST_TEST(std::ranges::count(dependencies, folder / "absent.tscn") == 1);
}

BOOST_AUTO_TEST_CASE(transforms_nest_until_something_breaks_the_chain) {
    load(R"([node name="Level" type="Node2D"]
position = Vector2(100, 0)
rotation = 1.5707963
scale = Vector2(2, -3)
[node name="Nested" type="Marker2D" parent="."]
position = Vector2(10, 10)
[node name="Top" type="Marker2D" parent="."]
top_level = true
position = Vector2(10, 10)
[node name="Plain" type="Node" parent="."]
[node name="Skewed" type="Node2D" parent="Plain"]
skew = 0.5235988
[node name="Free" type="Marker2D" parent="Plain/Skewed"]
position = Vector2(0, 20)
[node name="Hud" type="CanvasLayer" parent="."]
[node name="Hidden" type="Marker2D" parent="Hud"])");
    BOOST_TEST_REQUIRE(level.spawn_points.size() == 3U);
    BOOST_TEST(near(level.spawn_points[0].point.position, {13, -2, 0}));
    BOOST_TEST(near(level.spawn_points[1].point.position, {1, -1, 0}));
    BOOST_TEST(near(level.spawn_points[2].point.position, {-1, -1.73205, 0}));
}

BOOST_AUTO_TEST_CASE(encodings_and_line_ends_change_nothing) {
    write_scene("壁/blöck.tscn", block_scene);
    const std::u16string wide =
        u"\ufeff[gd_scene format=3]\r\n\r\n[ext_resource path=\"res://壁/blöck.tscn\" id=\"1\"]\r\n"
        u"[node name=\"地面\" instance=ExtResource(\"1\")]\r\n";
    std::string utf16;
    for (const char16_t unit : wide) utf16 += {static_cast<char>(unit & 0xff), static_cast<char>(unit >> 8)};
    write("a.tscn", utf16);
    write("b.tscn",
          "\xef\xbb\xbf[gd_scene format=3]\r[ext_resource path=\"壁/blöck.tscn\" id=\"1\"]\r"
          "[node name=\"地面\" instance=ExtResource(\"1\")]");
    for (const char* name : {"a.tscn", "b.tscn"}) {
        open(name);
        BOOST_TEST(near(entity("地面").def.pose.position, {50, -50, 0}));
    }
}

BOOST_AUTO_TEST_CASE(without_a_project_the_folders_above_are_tried) {
    std::filesystem::remove(folder / "project.godot");
    write_scene("parts/block.tscn", block_scene);
    write_scene("levels/one.tscn", instancing("res://parts/block.tscn", 1));
    open("levels/one.tscn");
    BOOST_TEST(level.entities.size() == 1U);
    BOOST_TEST(has_warning("project.godot", "res:// is taken to be"));
}

BOOST_AUTO_TEST_CASE(what_cannot_be_read_is_named) {
    write("binary.scn", std::string("RSRC\0\0\0\0", 8));
    write("old.tscn", "[gd_scene load_steps=2 format=2]\n[node name=\"A\" type=\"Spatial\"]\n");
    write("set.tres", "[gd_resource type=\"TileSet\" format=3]\n[resource]\n");
    BOOST_TEST(file_fails_with("binary.scn", "cut short"));
    BOOST_TEST(file_fails_with("old.tscn", "Godot 3"));
    BOOST_TEST(file_fails_with("set.tres", "a resource, not a scene"));
    BOOST_TEST(file_fails_with("absent.tscn", "cannot be read"));
    BOOST_TEST(fails_with(instancing("binary.scn", 1), "binary.scn: this binary"));
    BOOST_TEST(fails_with(instancing("old.tscn", 1), "old.tscn: this file is from Godot 3"));
    BOOST_TEST(fails_with("[node name=\"A\" type=\"Marker2D\"]\nposition = Vector2(nan, 0)",
                          ":3: position: must hold finite"));
}

BOOST_AUTO_TEST_CASE(scenes_that_never_end_are_refused) {
    write_scene("other.tscn", instancing("level.tscn", 1));
    BOOST_TEST(fails_with(instancing("other.tscn", 1), "level.tscn -> other.tscn -> level.tscn"));
    for (int i = 0; i < 70; ++i) write_scene(fmt::format("{}.tscn", i), instancing(fmt::format("{}.tscn", i + 1), 1));
    BOOST_TEST(file_fails_with("0.tscn", "nested more than 64 deep"));
    write_scene("8.tscn", instancing("absent.tscn", 0));
    for (int i = 0; i < 8; ++i) write_scene(fmt::format("{}.tscn", i), instancing(fmt::format("{}.tscn", i + 1), 10));
    BOOST_TEST(file_fails_with("0.tscn", "limit of 250000 nodes"));
    std::string path = ".";
    for (int i = 0; i < 200; ++i) path += "/a";
    BOOST_TEST(fails_with(fmt::format("[node name=\"R\" type=\"Node\"]\n[node name=\"b\" parent=\"{}\"]", path),
                          "more than 128 deep"));
}

BOOST_AUTO_TEST_CASE(the_player_gives_the_spawn_point_and_the_scale) {
    request.plane.reset();
    write("project.godot", "[physics]\n2d/default_gravity=400\n");
    load(R"([sub_resource type="RectangleShape2D" id="1"]
size = Vector2(12, 36)
[node name="Level" type="Node2D"]
metadata/character = {"walk_speed": 4}
[node name="Knight" type="CharacterBody2D" parent="."]
position = Vector2(40, 2)
[node name="Shape" type="CollisionShape2D" parent="Knight"]
shape = SubResource("1")
[node name="Muzzle" type="Marker2D" parent="Knight"])");
    BOOST_TEST(level.entities.empty());
    BOOST_TEST((level.plane->kind == PlaneKind::wall && level.plane->pixels_per_meter == 20));
    BOOST_TEST_REQUIRE(level.spawn_points.size() == 1U);
    BOOST_TEST(near(level.spawn_points[0].point.position, {2, -1, 0}));
    const auto character = settings()["character"];
    BOOST_TEST((character["plane"] == level.plane->name && character["height"] == 1.8 && character["radius"] == 0.3));
    BOOST_TEST((character["walk_speed"] == 4 && settings()["gravity"] == -20));
}

BOOST_AUTO_TEST_CASE(a_floating_player_means_a_floor_unless_metadata_says_otherwise) {
    request.plane.reset();
    const std::string player = "[node name=\"Player\" type=\"CharacterBody2D\" parent=\".\"]\nmotion_mode = 1\n";
    load("[node name=\"Level\" type=\"Node2D\"]\n" + player);
    BOOST_TEST((level.plane->kind == PlaneKind::floor && !settings()["character"].contains("plane")));
    load("[node name=\"Level\" type=\"Node2D\"]\nmetadata/plane = \"wall\"\nmetadata/pixels_per_meter = 7\n" + player);
    BOOST_TEST(
        (level.plane->kind == PlaneKind::wall && level.plane->pixels_per_meter == 7 && !settings().contains("plane")));
}

BOOST_AUTO_TEST_CASE(a_missing_player_still_marks_the_start) {
    load(R"([ext_resource path="res://player.tscn" id="1"]
[node name="Level" type="Node2D"]
[node name="Robot" parent="." instance=ExtResource("1")]
position = Vector2(30, 40))");
    BOOST_TEST(near(level.spawn_points.at(0).point.position, {3, -4, 0}));
    BOOST_TEST(has_warning("Robot", "is missing"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::formats
