#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <numbers>

#include <absl/strings/escaping.h>
#include <nlohmann/json.hpp>

#include "core/base/little_endian.hpp"
#include "server/base/disk_files.hpp"
#include "server/formats/import/gltf/import.hpp"
#include "server/formats/import/level/editor_file.hpp"
#include "tests/formats/import/level/import_helpers.hpp"

namespace helipad::formats {
namespace {

using nlohmann::json;

// Four corners, then twelve indices of a byte each: a tetrahedron that reaches 2, 4 and 6 along the axes.
std::string wedge_buffer(float reach = 2) {
    const std::array<float, 12> corners{0, 0, 0, reach, 0, 0, 0, 4, 0, 0, 0, 6};
    std::string bytes(sizeof corners, '\0');
    std::memcpy(bytes.data(), corners.data(), sizeof corners);
    return bytes + std::string{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
}

std::string data_uri(const std::string& bytes) {
    return "data:application/octet-stream;base64," + absl::Base64Escape(bytes);
}

// The first node is the scene's root.
json scene_of(std::string_view nodes = R"([{"mesh": 0}])") {
    json asset = json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.2158605, 0, 1], "baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"uri": "absent.png"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 48, "componentType": 5121, "count": 12, "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": 60}], "buffers": [{"byteLength": 60}]})");
    asset["buffers"][0]["uri"] = data_uri(wedge_buffer());
    asset["nodes"] = json::parse(nodes);
    return asset;
}

json with(json asset, const char* pointer, const json& value) {
    asset[json::json_pointer(pointer)] = value;
    return asset;
}

std::string as_glb(json asset) {
    asset["buffers"][0].erase("uri");
    std::string text = asset.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    std::string bytes = "glTF";
    for (const std::size_t word : {std::size_t{2}, 28 + text.size() + 60, text.size()})
        bytes += uint32_bytes(static_cast<std::uint32_t>(word));
    bytes += "JSON" + text;
    bytes += uint32_bytes(60);
    return bytes + std::string("BIN\0", 4) + wedge_buffer();
}

ImportedLevel level_in(std::string bytes, const ImportRequest& request) {
    DiskFiles disk;
    return parse_gltf(std::move(bytes), request, disk);
}

ImportedLevel level_from(const json& asset) {
    return level_in(asset.dump(), {"scene.gltf"});
}

auto asset_fails_with(const json& asset, std::initializer_list<std::string_view> words) {
    return throws_input_error([&] { level_from(asset); }, words);
}

bool has_vertex(const sim::EntityDef& def, Vec3 wanted) {
    return std::ranges::any_of(def.shape.mesh->vertices,
                               [&](Vec3 it) { return distance(def.pose * it, wanted) < 1e-5; });
}

// Negative if its triangles face inwards.
double volume_of(const Mesh& mesh) {
    double volume = 0;
    for (const Triangle& face : mesh.triangles)
        volume += dot(mesh.vertices[face[0]], cross(mesh.vertices[face[1]], mesh.vertices[face[2]])) / 6;
    return volume;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(gltf_scenes)

BOOST_FIXTURE_TEST_CASE(a_buffer_may_be_embedded_external_or_binary, TempLevelFolder) {
    const auto buffer = write("données/a b.bin", wedge_buffer());
    const auto external = write("b.gltf", with(scene_of(), "/buffers/0/uri", "donn%C3%A9es/a%20b.bin").dump());
    write("100%.bin", wedge_buffer());
    const auto unescaped = write("d.gltf", with(scene_of(), "/buffers/0/uri", "100%.bin").dump());
    DiskFiles disk;
    for (const auto& file : {write("a.gltf", "\xef\xbb\xbf\r\n" + scene_of().dump(1)), external, unescaped,
                             write("c.glb", as_glb(scene_of()))}) {
        const sim::EntityDef def = import_gltf({file}, disk).entities.at(0).def;
        BOOST_TEST((def.kind == sim::EntityKind::solid && def.shape.type == ShapeType::mesh));
        BOOST_TEST(is_near(def.pose.position, {1, 2, 3}));
        BOOST_TEST(volume_of(*def.shape.mesh) == 8, boost::test_tools::tolerance(1e-9));
        BOOST_TEST(def.color.value() == 0xff8000U);
    }
    BOOST_TEST(disk.dependencies().at(2) == buffer);
}

BOOST_AUTO_TEST_CASE(transforms_nest_and_a_mirror_keeps_faces_outwards) {
    const json asset = scene_of(R"([{"translation": [10, 0, 0], "rotation": [0, 1, 0, 1], "children": [1, 2]},
        {"name": "mirrored", "mesh": 0, "scale": [-1, 2, 1]},
        {"name": "moved", "mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1]}])");
    const ImportedLevel level =
        level_in(asset.dump(), {.file = "scene.gltf", .pose = {{0, 100, 0}}, .scale = {1, 1, 3}});
    const sim::EntityDef& mirrored = entity_named(level, "mirrored").def;
    for (const Vec3 corner : {Vec3{10, 100, 0}, Vec3{10, 100, 6}, Vec3{10, 108, 0}, Vec3{16, 100, 0}})
        BOOST_TEST(has_vertex(mirrored, corner));
    BOOST_TEST(volume_of(*mirrored.shape.mesh) == 48, boost::test_tools::tolerance(1e-9));
    const sim::EntityDef& moved = entity_named(level, "moved").def;
    BOOST_TEST(is_near(moved.pose.position, {18, 102, -3}));
    BOOST_TEST(is_near(moved.pose.rotation * forward_axis, {-1, 0, 0}));
}

BOOST_AUTO_TEST_CASE(strips_and_fans_are_triangles_and_those_without_area_are_dropped) {
    const auto triangles = [](int mode) {
        const ImportedLevel level = level_from(with(scene_of(), "/meshes/0/primitives/0/mode", mode));
        return level.entities.at(0).def.shape.mesh->triangles.size();
    };
    // Of the ten in 0 2 1 0 1 3 0 3 2 1 2 3, these have three different corners.
    BOOST_TEST(triangles(5) == 7U);
    BOOST_TEST(triangles(6) == 6U);
    const json twice = with(scene_of(), "/meshes/0/primitives/1", {{"attributes", {{"POSITION", 0}}}, {"mode", 5}});
    const ImportedLevel level = level_from(twice);
    BOOST_TEST(level.entities.at(0).def.shape.mesh->triangles.size() == 6U);
    BOOST_TEST(level.entities[0].def.shape.mesh->vertices.size() == 4U);
}

BOOST_AUTO_TEST_CASE(the_triangles_of_a_strip_all_face_one_way) {
    const json strip = {{"attributes", {{"POSITION", 0}}}, {"mode", 5}};
    const ImportedLevel level = level_from(with(scene_of(), "/meshes/0/primitives/0", strip));
    const std::vector<Triangle> wanted{{0, 1, 2}, {2, 1, 3}};
    BOOST_TEST((level.entities.at(0).def.shape.mesh->triangles == wanted));
}

// The buffer's byte 53 is a 3, and its floats from the sixth on are 0, 0 and 4.
BOOST_AUTO_TEST_CASE(a_sparse_accessor_replaces_some_corners) {
    const json sparse = json::parse(R"({"count": 1, "values": {"bufferView": 0, "byteOffset": 20},
        "indices": {"bufferView": 0, "byteOffset": 53, "componentType": 5121}})");
    const ImportedLevel level = level_from(with(scene_of(), "/accessors/0/sparse", sparse));
    BOOST_TEST(spans(level.entities.at(0).def, {0, 0, 0}, {2, 4, 4}));
}

BOOST_AUTO_TEST_CASE(extras_are_keys_and_what_moves_takes_its_children_along) {
    const ImportedLevel level = level_from(scene_of(R"([{"children": [1, 3]},
        {"name": "lift", "mesh": 0, "children": [2], "extras": {"kind": "Platform", "follow.speed": 2, "carries": 0}},
        {"name": "rail", "mesh": 0, "translation": [0, 1, 0]},
        {"name": "craft", "extras": {"kind": "helicopter"}, "children": [4, 5]},
        {"mesh": 0}, {"mesh": 0, "translation": [8, 0, 0]}])"));
    BOOST_TEST(level.entities.size() == 3U);
    BOOST_TEST(entity_named(level, "lift").keys == R"({"carries":false,"follow":{"speed":2},"kind":"Platform"})");
    BOOST_TEST(entity_named(level, "rail").parent.value() == 0U);
    BOOST_TEST(is_near(entity_named(level, "rail").def.pose.position, {0, 1, 0}));
    BOOST_TEST(spans(entity_named(level, "craft").def, {0, 0, 0}, {10, 4, 6}));
}

BOOST_AUTO_TEST_CASE(what_a_world_file_makes_a_helicopter_takes_its_children_along) {
    const json scene = scene_of(R"([{"name": "Heli", "mesh": 0, "children": [1]}, {"name": "Rotor", "mesh": 0}])");
    const ImportedLevel level =
        level_in(scene.dump(), {.file = "a.gltf", .kinds = {{"Heli", sim::EntityKind::helicopter}}});
    BOOST_TEST((level.entities.at(1).parent == 0U));
}

BOOST_AUTO_TEST_CASE(an_empty_that_is_given_motion_moves_its_meshes_and_other_extras_are_listed) {
    const ImportedLevel level =
        level_from(scene_of(R"([{"name": "room", "extras": {"climbable": true}, "children": [1]},
        {"name": "wheel", "extras": {"spin": [0, 1, 0]}, "children": [2]}, {"mesh": 0}])"));
    BOOST_TEST(entity_named(level, "wheel").keys == R"({"spin":[0,1,0]})");
    BOOST_TEST(level.skipped.at(0).source.place == "room");
}

BOOST_AUTO_TEST_CASE(names_mark_spawn_points_hulls_and_what_to_leave_out) {
    json asset = scene_of(R"([{"children": [1, 2, 3, 5, 6, 7, 8]},
        {"name": "Spawn.001", "translation": [1, 2, 3], "rotation": [0, 1, 0, 1]},
        {"name": "rock-convcolonly.002", "mesh": 0}, {"name": "sky-noimp", "children": [4]}, {"mesh": 0},
        {"name": "eye", "camera": 0}, {"name": "sun", "extensions": {"KHR_lights_punctual": {"light": 0}}},
        {"name": "hero", "mesh": 0, "skin": 0}, {"name": "wire", "mesh": 1}])");
    asset["meshes"][1] = with(asset["meshes"][0], "/primitives/0/mode", 1);
    asset["animations"][0]["name"] = "wave";
    const ImportedLevel level = level_from(asset);
    BOOST_TEST(is_near(level.spawn_points.at(0).point.position, {1, 2, 3}));
    BOOST_TEST(level.spawn_points[0].point.yaw == std::numbers::pi / 2, boost::test_tools::tolerance(1e-9));
    BOOST_TEST(level.entities.size() == 1U);
    BOOST_TEST((entity_named(level, "rock.002").def.shape.type == ShapeType::convex));
    std::string skipped;
    for (const SkippedItem& it : level.skipped) skipped += it.source.place + " ";
    BOOST_TEST(skipped == "node-0/sky-noimp node-0/eye node-0/sun node-0/hero node-0/wire wave ");
}

// Unity's (1, 2, 3) is exported as (-1, 2, 3), and its scripts know it as our (1, 2, -3).
BOOST_AUTO_TEST_CASE(a_half_turn_puts_a_scene_from_unity_where_its_scripts_expect_it) {
    const json asset =
        with(scene_of(R"([{"name": "spawn", "translation": [-1, 2, 3]}])"), "/asset/generator", "UnityGLTF");
    const ImportedLevel level = level_in(asset.dump(), {.file = "scene.gltf", .pose = {.rotation = {0, 1, 0, 0}}});
    BOOST_TEST(is_near(level.spawn_points.at(0).point.position, {1, 2, -3}));
    BOOST_TEST(is_near(yaw_rotation(level.spawn_points[0].point.yaw) * forward_axis, forward_axis));
}

BOOST_AUTO_TEST_CASE(what_cannot_be_read_is_named) {
    const json good = scene_of();
    BOOST_TEST(asset_fails_with(with(good, "/buffers/0/uri", "gone.bin"), {"gone.bin", "missing"}));
    BOOST_TEST(asset_fails_with(with(good, "/asset/version", "1.0"), {"glTF 1.0", "2.0"}));
    BOOST_TEST(
        asset_fails_with(with(good, "/extensionsRequired/0", "KHR_draco_mesh_compression"), {"Draco", "without"}));
    BOOST_TEST(
        asset_fails_with(with(good, "/extensionsRequired/0", "EXT_meshopt_compression"), {"meshopt", "without"}));
    BOOST_TEST(asset_fails_with(with(good, "/accessors/0/componentType", 5122), {"quantized"}));
    BOOST_TEST(asset_fails_with(with(good, "/accessors/0/count", 3), {"meshes[0]", "index past"}));
    BOOST_TEST(asset_fails_with(with(good, "/accessors/0/count", 6), {"does not fit"}));
    BOOST_TEST(asset_fails_with(with(good, "/nodes/0/mesh", 7), {"meshes[7]"}));
    BOOST_TEST(asset_fails_with(with(good, "/meshes/0/primitives", good["meshes"][0]["primitives"][0]), {"no list"}));
    BOOST_TEST(
        throws_input_error([&] { level_in(as_glb(good).replace(4, 1, "\1").substr(0, 200), {"a.glb"}); }, {"glTF 1"}));
    const std::string not_finite = data_uri(wedge_buffer(std::numeric_limits<float>::quiet_NaN()));
    BOOST_TEST(asset_fails_with(with(good, "/buffers/0/uri", not_finite), {"node-0", "not finite"}));
    BOOST_TEST(throws_input_error([&] { level_in(as_glb(good).substr(0, 200), {"a.glb"}); }, {"cut short"}));
}

BOOST_AUTO_TEST_CASE(what_would_grow_without_bound_is_refused) {
    BOOST_TEST(asset_fails_with(scene_of(R"([{"children": [1]}, {"children": [0]}])"), {"cycle"}));
    json chain = scene_of("[]");
    for (int i = 1; i < 1000; ++i) chain["nodes"].push_back({{"children", {i}}});
    BOOST_TEST(asset_fails_with(chain, {"deeper", "128"}));
    BOOST_TEST(asset_fails_with(with(scene_of(), "/accessors/0/count", 2'000'000'000), {"24000000"}));
    BOOST_TEST(asset_fails_with(with(scene_of(), "/accessors/1/count", 2'000'000'000), {"2000000 triangles"}));
    BOOST_TEST(throws_input_error([] { level_in(repeated("[", 100'000), {"a.gltf"}); }, {"deeper"}));
}

BOOST_AUTO_TEST_CASE(a_value_of_the_wrong_type_is_passed_over_or_refused_and_nothing_else) {
    const json good = scene_of(R"([{"name": "a", "mesh": 0, "scale": [1, 1, 1], "extras": {"kind": "crate"}}])");
    const json leaves = good.flatten();
    int refusals = 0;
    for (const auto& [leaf, value] : leaves.items()) {
        for (const std::string& pointer : {leaf, leaf.substr(0, leaf.rfind('/'))}) {
            for (const json& wrong : {json(-1), json("a"), json::array({1})}) {
                try {
                    level_from(with(good, pointer.c_str(), wrong));
                } catch (const InputError&) {
                    ++refusals;
                }
            }
        }
    }
    BOOST_TEST(refusals > 100);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::formats
