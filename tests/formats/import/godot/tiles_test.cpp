#include <array>
#include <cmath>
#include <set>
#include <utility>
#include <vector>

#include "tests/formats/import/godot/godot_fixture.hpp"

namespace helipad::formats {
namespace {

using Corners = std::set<std::pair<double, double>>;

// Tiles 0:0, a full block; 1:0, a lopsided slope; 2:0, an off-centre ledge; and 3:0, a ladder.
std::string tile_set(std::string_view more = {}) {
    return fmt::format(R"([gd_resource type="TileSet" format=3]
[ext_resource path="res://spot.tscn" id="1"]
[sub_resource type="TileSetAtlasSource" id="atlas"]
0:0/0 = 0
0:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-10, -10, 10, -10, 10, 10, -10, 10)
1:0/0 = 0
1:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-10, 10, 10, 10, 10, 0)
1:0/1 = 1
1:0/1/flip_h = true
1:0/1/physics_layer_0/polygon_0/points = PackedVector2Array(10, 10, -10, 10, -10, 0)
2:0/size_in_atlas = Vector2i(2, 1)
2:0/0 = 0
2:0/0/texture_origin = Vector2i(5, 5)
2:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(2, -10, 18, -10, 18, -6, 2, -6)
2:0/0/physics_layer_0/polygon_0/one_way = true
3:0/0 = 0
3:0/0/custom_data_0 = "rungs"
3:0/0/custom_data_1 = true
3:0/0/custom_data_2 = 3
[sub_resource type="TileSetScenesCollectionSource" id="scenes"]
scenes/1/scene = ExtResource("1")
[resource]
tile_size = Vector2i(20, 20)
physics_layer_0/collision_layer = 1
custom_data_layer_0/name = "name"
custom_data_layer_0/type = 4
custom_data_layer_1/name = "ladder"
custom_data_layer_1/type = 1
custom_data_layer_2/name = "damage"
custom_data_layer_2/type = 2
sources/5 = SubResource("atlas")
sources/6 = SubResource("scenes")
{})",
                       more);
}

// Each cell is x, y, source, atlas x, atlas y and alternative.
std::string layer_of(const std::vector<std::array<int, 6>>& cells, std::string_view more = {}) {
    std::string bytes = "0, 0";
    for (const auto& cell : cells)
        for (const int field : cell) bytes += fmt::format(", {}, {}", field & 0xff, field >> 8 & 0xff);
    return fmt::format(R"([ext_resource path="res://set.tres" id="1"]
[node name="Map" type="TileMapLayer"]
tile_set = ExtResource("1")
tile_map_data = PackedByteArray({})
{})",
                       bytes, more);
}

struct TileMapFixture : GodotFixture {
    TileMapFixture() { write("set.tres", tile_set()); }

    [[nodiscard]] const Tile& tile(Cell cell) const {
        const Tile* found = level.layers.at(0).layer.at(cell);
        BOOST_TEST_REQUIRE(found != nullptr);
        return *found;
    }
    [[nodiscard]] Corners corners(Cell cell) const {
        Corners result;
        for (const Vec2 corner : tile(cell).polygons.at(0).corners)
            result.emplace(std::round(corner.x), std::round(corner.y));
        return result;
    }
};

BOOST_FIXTURE_TEST_SUITE(tiles, TileMapFixture)

BOOST_AUTO_TEST_CASE(a_slope_has_eight_flips) {
    const std::array<Corners, 8> expected{{{{0, 20}, {20, 20}, {20, 10}},
                                           {{20, 20}, {0, 20}, {0, 10}},
                                           {{0, 0}, {20, 0}, {20, 10}},
                                           {{20, 0}, {0, 0}, {0, 10}},
                                           {{20, 0}, {20, 20}, {10, 20}},
                                           {{0, 0}, {0, 20}, {10, 20}},
                                           {{20, 20}, {20, 0}, {10, 0}},
                                           {{0, 20}, {0, 0}, {10, 0}}}};
    std::vector<std::array<int, 6>> cells{{-1, -1, 5, 1, 0, 1}};
    for (int flips = 0; flips < 8; ++flips) cells.push_back({flips, 0, 5, 1, 0, flips << 12});
    load(layer_of(cells));
    for (int flips = 0; flips < 8; ++flips) BOOST_TEST((corners({flips, 0}) == expected.at(flips)), "flips " << flips);
    // An alternative's polygon is saved as it is drawn.
    BOOST_TEST((corners({-1, -1}) == expected[1]));
}

BOOST_AUTO_TEST_CASE(an_off_centre_collider_lies_where_a_body_with_that_polygon_does) {
    load(layer_of({{3, 2, 5, 2, 0, 0}}, R"(position = Vector2(100, 0)
[node name="Twin" type="StaticBody2D" parent="."]
position = Vector2(70, 50)
[node name="P" type="CollisionPolygon2D" parent="Twin"]
polygon = PackedVector2Array(2, -10, 18, -10, 18, -6, 2, -6))"));
    const TileLayer& layer = level.layers.at(0).layer;
    BOOST_TEST((layer.offset == Vec2{100, 0} && tile({3, 2}).polygons.at(0).one_way));
    BOOST_TEST((corners({3, 2}) == Corners{{12, 0}, {28, 0}, {28, 4}, {12, 4}}));
    BOOST_TEST(spans(bounds("Twin"), {17.2, -4.4, -0.5}, {18.8, -4, 0.5}));
    BOOST_TEST((layer.cells_under(Shape2D::circle(1).transformed({175, 42}, 0, 1)) == std::vector<Cell>{{3, 2}}));
}

BOOST_AUTO_TEST_CASE(custom_data_names_tiles_and_only_used_ones_are_kept) {
    load(layer_of({{0, 0, 5, 3, 0, 0}, {1, 0, 5, 0, 0, 0}, {2, 0, 5, 0, 0, 0}, {3, 0, 5, 9, 9, 0}}));
    BOOST_TEST(level.layers.at(0).layer.tiles.size() == 2U);
    BOOST_TEST((tile({0, 0}).name == "rungs" && tile({0, 0}).climbable && !tile({0, 0}).solid));
    BOOST_TEST(tile({0, 0}).data == R"({"damage":3})");
    BOOST_TEST((tile({1, 0}).solid && tile({1, 0}).polygons.empty() && tile({1, 0}).data == R"({"damage":0})"));
    BOOST_TEST(has_warning("Map", "no longer has"));
}

BOOST_AUTO_TEST_CASE(a_layer_may_be_scaled_turned_or_switched_off) {
    load(layer_of({{2, 0, 5, 1, 0, 0}}, "scale = Vector2(-2, 2)"));
    BOOST_TEST((corners({-3, 0}) == Corners{{40, 40}, {0, 40}, {0, 20}}));
    load(layer_of({{2, 0, 5, 1, 0, 0}}, "rotation = 1.5707964"));
    BOOST_TEST((corners({-1, 2}) == Corners{{0, 0}, {0, 20}, {10, 20}}));
    load(layer_of({{0, 0, 5, 0, 0, 0}}, "rotation = 0.7853982"));
    BOOST_TEST(near(entity("Map").def.pose.position, {0, -1.41421, 0}));
    BOOST_TEST(has_warning("Map", "tile queries do not see it"));
    load(layer_of({{0, 0, 5, 0, 0, 0}}, "collision_enabled = false"));
    BOOST_TEST(!tile({0, 0}).solid);
    load(layer_of({{0, 0, 5, 0, 0, 0}}, "enabled = false"));
    BOOST_TEST(level.layers.empty());
}

BOOST_AUTO_TEST_CASE(the_older_node_has_several_layers) {
    load(R"([ext_resource path="res://set.tres" id="1"]
[node name="Map" type="TileMap"]
tile_set = ExtResource("1")
format = 2
layer_0/tile_data = PackedInt32Array(-65534, 65541, 268435456)
layer_1/name = "Front"
layer_1/tile_data = PackedInt32Array(0, 5, 0))");
    BOOST_TEST((corners({2, -1}) == Corners{{20, 20}, {0, 20}, {0, 10}}));
    BOOST_TEST(level.layers.at(1).layer.name == "Front");
}

BOOST_AUTO_TEST_CASE(a_tile_may_be_a_scene) {
    write_scene("spot.tscn", R"([node name="Spot" type="Marker2D"])");
    load(layer_of({{2, 1, 6, 0, 0, 1}}));
    BOOST_TEST(near(level.spawn_points.at(0).point.position, {5, -3, 0}));
}

BOOST_AUTO_TEST_CASE(from_the_side_a_character_fits_one_tile_and_jumps_three) {
    request.plane.reset();
    load(layer_of({{0, 0, 5, 2, 0, 0}}));
    const double side = 20 / level.plane->pixels_per_meter;
    const double speed = settings()["character"]["jump_speed"];
    BOOST_TEST(settings()["character"]["height"].get<double>() < side);
    BOOST_TEST(speed * speed / (-2 * settings()["gravity"].get<double>()) > 3.1 * side);
}

BOOST_AUTO_TEST_CASE(an_unusable_tile_set_is_reported) {
    const std::string scene = layer_of({{0, 0, 5, 0, 0, 0}});
    for (const auto& [shape, word] : {std::pair{1, "isometric"}, {2, "half-offset"}, {3, "hexagonal"}}) {
        write("set.tres", tile_set(fmt::format("tile_shape = {}", shape)));
        BOOST_TEST(fails_with(scene, word));
    }
    write("set.tres", "RSCC");
    BOOST_TEST(fails_with(scene, "binary"));
    std::filesystem::remove(folder / "set.tres");
    BOOST_TEST(fails_with(scene, "set.tres is missing"));
    BOOST_TEST(fails_with(layer_of({}, "tile_map_data = PackedByteArray(0, 0, 1)"), "middle of a cell"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::formats
