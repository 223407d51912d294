#include <string>
#include <utility>
#include <vector>

#include "server/sim/world/world.hpp"
#include "tests/formats/import/tiled/maps.hpp"

namespace helipad::formats {
namespace {

// The pixel under a pebble of 2 pixels, a second after it was let go at `from`.
Vec2 landing_pixel(const ImportedLevel& level, Vec2 from) {
    sim::WorldDef def;
    for (const LevelLayer& it : level.layers) def.tile_layers.push_back(it.layer);
    for (const LevelEntity& it : level.entities) def.entities.edit().push_back(it.def);
    def.entities.edit().push_back({.name = "pebble",
                                   .kind = sim::EntityKind::crate,
                                   .shape = {.size = {0.125, 0.125, 0.125}},
                                   .pose = {level.plane->to_world(from), {}}});
    sim::World world(std::move(def));
    for (int tick = 0; tick < 60; ++tick) world.step();
    return level.plane->to_pixels(world.find("pebble")->pose.position) + Vec2{0, 1};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(tile_collision)

// The tile's cell spans pixels 40 to 56 and 0 to 16, and its collider is at its bottom right, or mirrored at its left.
BOOST_AUTO_TEST_CASE(an_off_centre_collider_is_hit_where_a_tile_query_finds_its_tile) {
    const std::string tiles = tileset_xml(shaped_tile(0, R"(<object x="10" y="6" width="6" height="10"/>)"));
    for (const bool mirrored : {false, true}) {
        const std::string gid = mirrored ? "2147483649" : "1";
        const ImportedLevel layer = on_wall(tiles + R"(<group offsetx="8">)" + row_xml(3, "0,0," + gid) + "</group>");
        const ImportedLevel object =
            on_wall(tiles + fmt::format(R"(<objectgroup><object x="40" y="16" gid="{}"/></objectgroup>)", gid));
        const double over = mirrored ? 43 : 53;
        for (const ImportedLevel* level : {&layer, &object}) {
            BOOST_TEST(length(landing_pixel(*level, {over, 2}) - Vec2{over, 6}) < 0.5);
            BOOST_TEST(landing_pixel(*level, {96 - over, 2}).y > 32);
        }
        const TileLayer& ground = layer.layers.at(0).layer;
        const auto cells =
            ground.cells_under(Shape2D::circle(1).transformed(landing_pixel(layer, {over, 2}), 0, 1)).value();
        BOOST_TEST_REQUIRE((cells == std::vector<Cell>{{2, 0}}));
        BOOST_TEST(ground.at(cells[0])->name == "set:0");
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::formats
