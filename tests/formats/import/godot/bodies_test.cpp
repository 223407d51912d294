#include "tests/formats/import/godot/godot_fixture.hpp"

namespace helipad::formats {
namespace {

// A body, "B", with one shape.
std::string body_with(std::string_view type, std::string_view shape, std::string_view body = {}) {
    return fmt::format(R"([sub_resource type="{0}" id="1"]
{1}
[node name="B" type="StaticBody{3}"]
{2}
[node name="S" type="CollisionShape{3}" parent="."]
shape = SubResource("1"))",
                       type, shape, body, type.substr(type.size() - 2));
}

BOOST_FIXTURE_TEST_SUITE(bodies, GodotFixture)

BOOST_AUTO_TEST_CASE(flat_shapes_keep_their_outlines) {
    load(body_with("CircleShape2D", "radius = 20.0"));
    BOOST_TEST((entity("B").def.shape.type == ShapeType::sphere && entity("B").def.shape.radius == 2));
    load(body_with("CircleShape2D", "", "scale = Vector2(3, -1)"));
    BOOST_TEST(spans(bounds("B"), {-3, -1, -0.5}, {3, 1, 0.5}));
    load(body_with("CapsuleShape2D", "height = 60.0", "rotation = 1.5707963"));
    BOOST_TEST(spans(bounds("B"), {-3, -1, -1}, {3, 1, 1}));
    load(body_with("SegmentShape2D", "b = Vector2(50, 0)"));
    BOOST_TEST(spans(bounds("B"), {0, -0.01, -0.5}, {5, 0.01, 0.5}));
    load(body_with("ConvexPolygonShape2D", "points = PackedVector2Array(0, 0, 40, 0, 40, -20)"));
    BOOST_TEST(spans(bounds("B"), {0, 0, -0.5}, {4, 2, 0.5}));
    load(body_with("WorldBoundaryShape2D", "distance = 10.0", "position = Vector2(0, 50)"));
    BOOST_TEST(spans(bounds("B"), {-1000, -14, -0.5}, {1000, -4, 0.5}));
    load(body_with("SeparationRayShape2D", ""));
    BOOST_TEST(has_warning("S", "no solid shape"));
}

BOOST_AUTO_TEST_CASE(spatial_shapes_follow_their_transforms) {
    // A quarter turn about Y, after doubling x.
    const std::string turned = "transform = Transform3D(0, 0, 1, 0, 1, 0, -2, 0, 0, 10, 20, 30)";
    load(body_with("BoxShape3D", "size = Vector3(3, 1, 2)", turned));
    BOOST_TEST((entity("B").def.shape.type == ShapeType::box && !level.plane));
    BOOST_TEST(spans(bounds("B"), {9, 19.5, 27}, {11, 20.5, 33}));
    load(body_with("CylinderShape3D", "", turned));
    BOOST_TEST(spans(bounds("B"), {9.5, 19, 29}, {10.5, 21, 31}));
    load(body_with("ConvexPolygonShape3D", "points = PackedVector3Array(0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1)", turned));
    BOOST_TEST(spans(bounds("B"), {10, 20, 28}, {11, 21, 30}));
    load(body_with("ConcavePolygonShape3D", "data = PackedVector3Array(0, 0, 0, 1, 0, 0, 0, 0, 1)", turned));
    BOOST_TEST(spans(bounds("B"), {10, 20, 28}, {11, 20, 30}, 0.02));
    load(body_with("HeightMapShape3D", "map_width = 3\nmap_data = PackedFloat32Array(0, 0, 0, 0, 0, 4)"));
    BOOST_TEST(entity("B").def.shape.mesh->triangles.size() == 4U);
    BOOST_TEST(near(entity("B").def.pose * entity("B").def.shape.mesh->vertices.at(5), {1, 4, 0.5}));
    request.pose.position = {0, 5, 0};
    load(body_with("WorldBoundaryShape3D", ""));
    BOOST_TEST(spans(bounds("B"), {-1000, -5, -1000}, {1000, 5, 1000}));
}

BOOST_AUTO_TEST_CASE(further_shapes_are_parts_and_rigid_bodies_are_crates) {
    load(R"([sub_resource type="RectangleShape2D" id="1"]
[node name="Level" type="Node2D"]
[node name="Cart" type="RigidBody2D" parent="."]
position = Vector2(100, 0)
rotation = 1.5707963
mass = 7.0
[node name="Off" type="CollisionShape2D" parent="Cart"]
shape = SubResource("1")
disabled = true
[node name="Bed" type="CollisionShape2D" parent="Cart"]
shape = SubResource("1")
[node name="Nose" type="CollisionPolygon2D" parent="Cart"]
polygon = PackedVector2Array(10, -10, 40, 0, 10, 10)
[node name="Shelf" type="RigidBody2D" parent="."]
freeze = true
[node name="S" type="CollisionShape2D" parent="Shelf"]
shape = SubResource("1")
one_way_collision = true
[node name="Ladder" type="Area2D" parent="."]
metadata/climbable = true
[node name="S" type="CollisionShape2D" parent="Ladder"]
shape = SubResource("1")
[node name="Coin" type="Area2D" parent="."]
[node name="S" type="CollisionShape2D" parent="Coin"]
shape = SubResource("1"))");
    BOOST_TEST((level.entities.size() == 5 && entity("Coin").def.kind == sim::EntityKind::trigger));
    const sim::EntityDef& cart = entity("Cart").def;
    BOOST_TEST(
        (cart.kind == sim::EntityKind::crate && cart.mass == 7 && cart.plane && entity("Cart/Nose").parent == 0U));
    BOOST_TEST(spans(bounds("Cart/Nose"), {9, -4, -0.5}, {11, -1, 0.5}));
    BOOST_TEST((entity("Shelf").def.kind == sim::EntityKind::solid && entity("Shelf").def.one_way));
    BOOST_TEST(entity("Ladder").keys == R"({"climbable":true})");
}

BOOST_AUTO_TEST_CASE(csg_is_added_together_but_not_cut) {
    const std::string scene = R"([node name="Level" type="Node3D"]
[node name="Drawn" type="CSGBox3D" parent="."]
[node name="Floor" type="CSGBox3D" parent="."]
use_collision = true
size = Vector3(8, 1, 6)
[node name="Ramp" type="CSGPolygon3D" parent="Floor"]
polygon = PackedVector2Array(0, 0, 2, 0, 2, 1)
depth = 3.0
)";
    load(scene);
    BOOST_TEST(level.entities.size() == 2U);
    BOOST_TEST(spans(bounds("Floor/Ramp"), {0, 0, -3}, {2, 1, 0}));
    load(scene + "operation = 2");
    BOOST_TEST(level.entities.empty());
    BOOST_TEST(has_warning("Floor", "CSG with a cut"));
}

BOOST_AUTO_TEST_CASE(a_grid_map_places_and_turns_its_items) {
    write("items.tres", R"([gd_resource type="MeshLibrary" format=3]
[sub_resource type="BoxShape3D" id="1"]
[resource]
item/3/shapes = [SubResource("1"), Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0.5, 0, 0)])");
    // Cell (-1, 0, 2) as it is, and cell (0, 1, 0) in orientation 16, a quarter turn to the left.
    load(R"([ext_resource path="res://items.tres" id="1"]
[node name="Grid" type="GridMap"]
mesh_library = ExtResource("1")
data = {"cells": PackedInt32Array(65535, 2, 3, 65536, 0, 1048579)})");
    BOOST_TEST(level.entities.size() == 1U);
    BOOST_TEST(spans(bounds("Grid"), {-1, 0.5, 0}, {1.5, 3.5, 5.5}));
}

BOOST_AUTO_TEST_CASE(a_model_gives_its_colliders_and_the_places_of_its_nodes) {
    // One triangle: (0, 0, 0), (1, 0, 0), (0, 0, 1).
    write("hut.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
"nodes": [{"name": "Floor-col", "mesh": 0, "translation": [0, 2, 0]},
          {"name": "Roof.001", "mesh": 0, "translation": [0, 5, 0]}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
"bufferViews": [{"buffer": 0, "byteLength": 36}],
"buffers": [{"byteLength": 36,
             "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAAAAAIA/"}]})");
    load(R"([ext_resource path="res://hut.gltf" id="1"]
[sub_resource type="BoxShape3D" id="1"]
[node name="Hut" instance=ExtResource("1")]
transform = Transform3D(2, 0, 0, 0, 2, 0, 0, 0, 2, 10, 0, 0)
[node name="Chimney" type="StaticBody3D" parent="Roof_001"]
[node name="S" type="CollisionShape3D" parent="Roof_001/Chimney"]
shape = SubResource("1"))");
    BOOST_TEST((level.entities.size() == 2U && level.skipped.empty()));
    BOOST_TEST(spans(bounds("Hut"), {10, 4, 0}, {12, 4, 2}, 0.02));
    BOOST_TEST(spans(bounds("Chimney"), {9, 9, -1}, {11, 11, 1}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::formats
