#include <numbers>

#include "tests/formats/import/godot/godot_fixture.hpp"

namespace helipad::formats {
namespace {

std::string value_track(std::string_view path, std::string_view times, std::string_view values,
                        std::string_view transitions = {}) {
    return fmt::format(R"(tracks/0/type = "value"
tracks/0/path = NodePath("{}")
tracks/0/keys = {{"times": PackedFloat32Array({}), "transitions": PackedFloat32Array({}), "values": [{}]}}
)",
                       path, times, transitions, values);
}

// The body "Lift" hangs 10 px to the right of "Arm", and "Car" 10 px below a follower on a 200 px path.
std::string animated(std::string_view animation, std::string_view player = {}, std::string_view follower = {}) {
    return fmt::format(R"([sub_resource type="RectangleShape2D" id="box"]
[sub_resource type="Curve2D" id="curve"]
_data = {{"points": PackedVector2Array(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 100)}}
[sub_resource type="Animation" id="go"]
length = 4.0
loop_mode = 1
{}
[sub_resource type="AnimationLibrary" id="all"]
_data = {{&"go": SubResource("go")}}
[node name="Level" type="Node2D"]
[node name="Arm" type="Node2D" parent="."]
[node name="Lift" type="CharacterBody2D" parent="Arm"]
[node name="S" type="CollisionShape2D" parent="Arm/Lift"]
position = Vector2(10, 0)
shape = SubResource("box")
[node name="Rail" type="Path2D" parent="."]
position = Vector2(500, 0)
scale = Vector2(2, 2)
curve = SubResource("curve")
[node name="Follow" type="PathFollow2D" parent="Rail"]
cubic_interp = false
{}
[node name="Remote" type="RemoteTransform2D" parent="Rail/Follow"]
remote_path = NodePath("../../../Car")
update_scale = false
[node name="Car" type="AnimatableBody2D" parent="."]
[node name="S" type="CollisionShape2D" parent="Car"]
position = Vector2(0, 10)
shape = SubResource("box")
[node name="Animator" type="AnimationPlayer" parent="."]
libraries = {{"": SubResource("all")}}
autoplay = "go"
{})",
                       animation, follower, player);
}

std::string rise(std::string_view transitions = {}) {
    return value_track("Arm:position", "0, 2", "Vector2(0, 0), Vector2(0, -100)", transitions);
}

BOOST_FIXTURE_TEST_SUITE(movement, GodotFixture)

BOOST_AUTO_TEST_CASE(a_track_wraps_holds_or_comes_back) {
    load(animated(rise()));
    BOOST_TEST((entity("Lift").def.kind == sim::EntityKind::platform && entity("Lift").def.track->keys.size() == 3U));
    BOOST_TEST(near(pose_at("Lift", 1).position, {1, 5, 0}));
    BOOST_TEST(near(pose_at("Lift", 7.5).position, {1, 2.5, 0}));
    load(animated(rise() + "tracks/0/loop_wrap = false"));
    BOOST_TEST(near(pose_at("Lift", 3.9).position, {1, 10, 0}));
    BOOST_TEST(near(pose_at("Lift", 4.1).position, {1, 0.5, 0}));
    load(animated(rise() + "loop_mode = 2", "speed_scale = 2.0"));
    BOOST_TEST(near(pose_at("Lift", 2.5).position, {1, 10, 0}));
    BOOST_TEST(near(pose_at("Lift", 3.75).position, {1, 2.5, 0}));
}

BOOST_AUTO_TEST_CASE(curved_tracks_are_kept_to_a_millimetre) {
    load(animated(rise("2, 1")));
    for (int i = 0; i < 100; ++i) BOOST_TEST(near(pose_at("Lift", i * 0.02).position, {1, i * i / 1000.0, 0}, 0.001));
    // Between two alternating keys, Catmull-Rom is 3t^2 - 2t^3.
    load(animated(rise() + "tracks/0/interp = 2"));
    BOOST_TEST(near(pose_at("Lift", 0.5).position, {1, 1.5625, 0}, 0.001));
    load(animated(R"(tracks/0/type = "bezier"
tracks/0/path = NodePath("Arm:position:x")
tracks/0/keys = {"points": PackedFloat32Array(0, 0, 0, 1, 0, 100, -1, 0, 0, 0), "times": PackedFloat32Array(0, 3)})"));
    BOOST_TEST(near(pose_at("Lift", 0.75).position, {2.5625, 0, 0}, 0.001));
}

BOOST_AUTO_TEST_CASE(a_first_key_that_lasts_an_instant_is_never_shown) {
    load(animated(value_track("Lift:position", "0, 0.001, 2, 4",
                              "Vector2(-90, 0), Vector2(0, 0), Vector2(0, -100), Vector2(0, 0)"),
                  "root_node = NodePath(\"../Arm\")"));
    for (const double seconds : {0.0, 4.0, 8.0}) BOOST_TEST(near(pose_at("Lift", seconds).position, {1, 0, 0}));
    BOOST_TEST(near(entity("Lift").def.pose.position, {1, 0, 0}));
}

BOOST_AUTO_TEST_CASE(a_steady_turn_is_a_spin_and_any_other_is_a_track) {
    load(animated(value_track("Arm:rotation", "0, 4", "0.0, 6.2831853")));
    BOOST_TEST(near(entity("Lift").def.spin, {0, 0, -std::numbers::pi / 2}));
    BOOST_TEST(near(pose_at("Lift", 1).position, {0, -1, 0}, 0.001));
    load(animated(value_track("Arm:rotation", "0, 2", "0.0, 1.0")));
    BOOST_TEST(near(pose_at("Lift", 1).position, {std::cos(0.5), -std::sin(0.5), 0}, 0.001));
    BOOST_TEST(angle_between(pose_at("Lift", 1).rotation,
                             rotation_from_vector({0, 0, -0.5}) * entity("Lift").def.pose.rotation) < 0.001);
}

BOOST_AUTO_TEST_CASE(an_animation_that_does_not_loop_is_named) {
    load(animated(rise() + "loop_mode = 0"));
    BOOST_TEST(!entity("Lift").def.track);
    BOOST_TEST(has_warning("Arm/Lift", "\"go\" does not both loop and autoplay"));
}

BOOST_AUTO_TEST_CASE(a_follower_takes_its_speed_from_metadata) {
    load(animated("", "", "progress = 10.0\nmetadata/speed = 20"));
    BOOST_TEST(level.paths.at(0).path->curve.length() == 200, boost::test_tools::tolerance(1e-6));
    BOOST_TEST((entity("Car").def.follow->path == level.paths[0].path));
    // Heading down the screen, its own down is to the left.
    BOOST_TEST(near(pose_at("Car", 1).position, {49, -6, 0}));
    load(animated("", "", "rotates = false"));
    BOOST_TEST(near(pose_at("Car", 1).position, {50, -1, 0}));
    BOOST_TEST(has_warning("Car", "metadata `speed`"));
}

BOOST_AUTO_TEST_CASE(a_follower_may_be_animated) {
    load(animated(value_track("Rail/Follow:progress_ratio", "0, 2", "0.0, 1.0"), "", "rotates = false"));
    BOOST_TEST_REQUIRE(entity("Car").def.follow.has_value());
    BOOST_TEST(near(pose_at("Car", 3).position, {50, -11, 0}));
    load(animated(value_track("Rail/Follow:progress", "0, 1", "0.0, 50.0"), "", "rotates = false"));
    BOOST_TEST(near(pose_at("Car", 2.5).position, {50, -6, 0}, 0.001));
}

BOOST_AUTO_TEST_CASE(in_3d_a_library_may_be_a_file_and_a_shape_off_the_path) {
    write("moves.tres", R"([gd_resource type="AnimationLibrary" format=3]
[sub_resource type="Animation" id="1"]
length = 2.0
loop_mode = 1
tracks/0/type = "position_3d"
tracks/0/path = NodePath("%Lift")
tracks/0/keys = PackedFloat32Array(0, 1, 0, 0, 0, 1, 1, 0, 4, 2)
[resource]
_data = {"up": SubResource("1")})");
    load(R"([ext_resource path="res://moves.tres" id="1"]
[sub_resource type="BoxShape3D" id="box"]
[sub_resource type="Curve3D" id="curve"]
_data = {"points": PackedVector3Array(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 10, 0, 0)}
[node name="Level" type="Node3D"]
[node name="Lift" type="AnimatableBody3D" parent="."]
unique_name_in_owner = true
[node name="S" type="CollisionShape3D" parent="Lift"]
shape = SubResource("box")
[node name="Animator" type="AnimationPlayer" parent="."]
libraries/moves = ExtResource("1")
autoplay = &"moves/up"
[node name="Rail" type="Path3D" parent="."]
curve = SubResource("curve")
[node name="Follow" type="PathFollow3D" parent="Rail"]
cubic_interp = false
[node name="Car" type="AnimatableBody3D" parent="Rail/Follow"]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, -2)
metadata/speed = 3
[node name="S" type="CollisionShape3D" parent="Rail/Follow/Car"]
shape = SubResource("box"))");
    BOOST_TEST(near(pose_at("Lift", 1.5).position, {0, 2, 1}));
    BOOST_TEST(spans(bounds_of(entity("Car").def.shape, pose_at("Car", 1)), {4.5, 0.5, -0.5}, {5.5, 1.5, 0.5}));
    BOOST_TEST(entity("Car").keys.empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::formats
