#include <algorithm>
#include <array>
#include <vector>

#include "tests/formats/import/tiled/encodings.hpp"
#include "tests/formats/import/tiled/maps.hpp"

namespace helipad::formats {
namespace {

std::string tile_name(const ImportedLevel& level, Cell cell) {
    const Tile* tile = level.layers.at(0).layer.at(cell);
    return tile == nullptr ? "" : tile->name;
}

const Tile& tile_in_row(const ImportedLevel& level, int x) {
    const Tile* tile = level.layers.at(0).layer.at({x, 0});
    BOOST_TEST_REQUIRE(tile != nullptr);
    return *tile;
}

bool blocks(const Tile& tile, Vec2 point) {
    return std::ranges::any_of(tile.polygons, [&](const TilePolygon& it) { return encloses(it.corners, point); });
}

bool has_corner(const std::vector<Vec2>& corners, Vec2 wanted) {
    return std::ranges::any_of(corners, [&](Vec2 corner) { return length(corner - wanted) < 1e-6; });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(tile_layers)

BOOST_AUTO_TEST_CASE(every_encoding_gives_the_same_cells) {
    const std::vector<std::uint32_t> gids{1, 0, 0x8000'0002, 0xf000'0003, 4, 0x8000'0000};
    for (const CellFormat format : cell_formats) {
        BOOST_TEST_INFO_SCOPE(format.file());
        const ImportedLevel level = from_text(map_text(format, 3, 2, cells_text(gids, format)));
        std::string names;
        for (int i = 0; i < 6; ++i) names += tile_name(level, {i % 3, i / 3}) + ";";
        BOOST_TEST(names == "set:0;;set:1;set:2;set:3;;");
        BOOST_TEST(tile_in_row(level, 0).solid);
        BOOST_TEST(!tile_in_row(level, 2).solid);
    }
}

BOOST_AUTO_TEST_CASE(chunks_lie_at_negative_coordinates_in_every_encoding) {
    for (const CellFormat format : cell_formats) {
        BOOST_TEST_INFO_SCOPE(format.file());
        const auto pattern = fmt::runtime(format.json ? R"({{"x": {}, "y": {}, "width": 2, "height": 2, "data": {}}})"
                                                      : R"(<chunk x="{}" y="{}" width="2" height="2">{}</chunk>)");
        const std::string first = fmt::format(pattern, -33, -2, cells_text(std::array{1U, 2U, 0U, 3U}, format));
        const std::string second = fmt::format(pattern, 64, -64, cells_text(std::array{0U, 0U, 4U, 0U}, format));
        const std::string chunks = format.json ? fmt::format("[{}, {}]", first, second) : first + second;
        const ImportedLevel level = from_text(map_text(format, 30, 20, chunks, true));
        BOOST_TEST(tile_name(level, {-33, -2}) == "set:0");
        BOOST_TEST(tile_name(level, {-32, -1}) == "set:2");
        BOOST_TEST(tile_name(level, {64, -63}) == "set:3");
        BOOST_TEST(level.layers[0].layer.chunks.size() == 3U);
        BOOST_TEST(from_text(map_text(format, 30, 20, format.json ? "[]" : "\n", true)).layers[0].layer.chunks.empty());
    }
}

BOOST_AUTO_TEST_CASE(cells_may_be_spelled_in_any_way_that_xml_allows) {
    const ImportedLevel level =
        from_text(map_text({false, "xml"}, 4, 1, R"(<tile gid='1'></tile><!-- <tile gid="4"/> -->
        <tile
         gid = "2" /><tile /><tile gid="3" />)"));
    BOOST_TEST(tile_name(level, {1, 0}) == "set:1");
    BOOST_TEST(tile_name(level, {2, 0}) == "");
    BOOST_TEST(tile_name(level, {3, 0}) == "set:2");
}

BOOST_AUTO_TEST_CASE(text_that_looks_like_cells_stays_text) {
    const ImportedLevel level =
        on_wall(R"(<!-- <data> --><objectgroup><object name="sign" type="Solid" width="16" height="16">
        <properties><property name="note"><![CDATA[<data><tile gid="1"/></data>]]></property></properties>
        </object></objectgroup>)");
    BOOST_TEST(level.entities.at(0).keys == R"({"note":"<data><tile gid=\"1\"/></data>"})");
}

// The slope's square corner is at the bottom left, with its long side along the bottom and its short one going up.
BOOST_AUTO_TEST_CASE(all_eight_flips_of_a_slope_hold_on_layers_and_on_objects) {
    const std::string tiles =
        tileset_xml(shaped_tile(0, R"(<object x="0" y="16"><polygon points="0,0 16,0 0,-8"/></object>)"));
    const std::array<std::array<Vec2, 3>, 8> expected{{
        {{{0, 16}, {16, 16}, {0, 8}}},   // as drawn
        {{{16, 0}, {16, 16}, {8, 0}}},   // diagonal
        {{{0, 0}, {16, 0}, {0, 8}}},     // vertical
        {{{16, 16}, {16, 0}, {8, 16}}},  // a quarter turn to the left
        {{{16, 16}, {0, 16}, {16, 8}}},  // horizontal
        {{{0, 0}, {0, 16}, {8, 0}}},     // a quarter turn to the right
        {{{16, 0}, {0, 0}, {16, 8}}},    // a half turn
        {{{0, 16}, {0, 0}, {8, 16}}},    // the other diagonal
    }};
    for (std::uint32_t flips = 0; flips < 8; ++flips) {
        BOOST_TEST_INFO_SCOPE("flips " << flips);
        const std::uint32_t gid = flips << 29U | 1U;
        const ImportedLevel level =
            on_wall(tiles + row_xml(1, std::to_string(gid)) +
                    fmt::format(R"(<objectgroup><object gid="{}" x="0" y="16"/></objectgroup>)", gid));
        const sim::EntityDef& object = level.entities.at(0).def;
        std::vector<Vec2> object_corners;
        for (const Vec3 vertex : object.shape.mesh->vertices)
            object_corners.push_back(level.plane->to_pixels(object.pose * vertex));
        for (const Vec2 corner : expected[flips]) {
            BOOST_TEST(has_corner(tile_in_row(level, 0).polygons.at(0).corners, corner));
            BOOST_TEST(has_corner(object_corners, corner));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_large_tile_stands_on_the_bottom_left_of_its_cell_moved_by_its_offset) {
    const std::string tiles =
        tileset_xml(R"(<tileoffset x="2" y="3"/><tile id="0" type="Solid"/>)", R"(tilewidth="32" tileheight="48")");
    const ImportedLevel level = on_wall(tiles + row_xml(2, "1,536870913"));
    BOOST_TEST(has_corner(tile_in_row(level, 0).polygons.at(0).corners, {2, 19}));
    BOOST_TEST(has_corner(tile_in_row(level, 0).polygons.at(0).corners, {34, -29}));
    BOOST_TEST(has_corner(tile_in_row(level, 1).polygons.at(0).corners, {50, -13}));

    const ImportedLevel fitted = on_wall(tileset_xml(shaped_tile(0, R"(<object width="32" height="16"/>)"),
                                                     R"(tilewidth="32" tileheight="64" tilerendersize="grid")") +
                                         row_xml(1, "1"));
    BOOST_TEST(has_corner(tile_in_row(fitted, 0).polygons.at(0).corners, {16, 4}));
}

// The middles are where tmxrasterizer 1.8.2 draws a mark of the shape's size and place.
BOOST_AUTO_TEST_CASE(a_wide_tile_with_an_offset_flips_as_tiled_draws_it) {
    const std::string tiles =
        tileset_xml(R"(<tileoffset x="3" y="5"/>)" + shaped_tile(0, R"(<object x="24" y="2" width="4" height="4"/>)"),
                    R"(tilewidth="32" tileheight="16")");
    const std::array<Vec2, 8> middles{{{29, 9}, {7, 15}, {29, 17}, {7, -5}, {9, 9}, {15, 15}, {9, 17}, {15, -5}}};
    for (std::uint32_t flips = 0; flips < 8; ++flips) {
        const ImportedLevel level = on_wall(tiles + row_xml(1, std::to_string(flips << 29U | 1U)));
        for (const Vec2 corner : {Vec2{-2, -2}, Vec2{2, 2}})
            BOOST_TEST(has_corner(tile_in_row(level, 0).polygons.at(0).corners, middles[flips] + corner),
                       "flips " << flips);
    }
}

BOOST_AUTO_TEST_CASE(collision_shapes_cover_what_was_drawn) {
    const ImportedLevel level =
        on_wall(tileset_xml(shaped_tile(0, R"(<object x="8" y="0" width="10" height="4" rotation="90"/>)") +
                            shaped_tile(1, R"(<object width="16" height="8"><ellipse/></object>)") +
                            shaped_tile(2, R"(<object width="16" height="8"><capsule/></object>)") +
                            shaped_tile(3, R"(<object><polygon points="0,0 4,0 4,12 16,12 16,16 0,16"/></object>)") +
                            shaped_tile(4, R"(<object width="16" height="16"/><object x="3" y="3"><point/></object>)") +
                            shaped_tile(5, R"(<object width="16" height="4" class="one-way"/>)") +
                            shaped_tile(6, R"(<object><polygon points="0,0 16,16 16,0 0,8"/></object>)")) +
                row_xml(8, "1,2,3,4,5,6,7,2147483655"));
    BOOST_TEST((blocks(tile_in_row(level, 0), {5, 9}) && !blocks(tile_in_row(level, 0), {9, 2})));
    BOOST_TEST((blocks(tile_in_row(level, 1), {8, 0.3}) && !blocks(tile_in_row(level, 1), {4, 0.3})));
    BOOST_TEST((blocks(tile_in_row(level, 2), {4, 0.3}) && !blocks(tile_in_row(level, 2), {0.5, 0.5})));
    BOOST_TEST((blocks(tile_in_row(level, 3), {15, 14}) && !blocks(tile_in_row(level, 3), {6, 10})));
    BOOST_TEST((tile_in_row(level, 4).solid && tile_in_row(level, 4).polygons.empty()));
    BOOST_TEST(tile_in_row(level, 5).polygons.at(0).one_way);
    BOOST_TEST_REQUIRE(level.skipped.size() == 1U);
    BOOST_TEST(level.skipped[0].source.place == "set/tile 6/object 0");
    BOOST_TEST(level.skipped[0].warning);
}

BOOST_AUTO_TEST_CASE(properties_of_every_type_become_data) {
    const ImportedLevel level = on_wall(tileset_xml(R"(<tile id="0" class="ice"><properties>
        <property name="collides" type="bool" value="true"/><property name="grip" type="float" value="0.25"/>
        <property name="hits" type="int" value="-3"/><property name="note">two
lines</property><property name="tint" type="color" value="#ff102030"/>
        <property name="loot" type="class" propertytype="Loot"><properties>
          <property name="coin" type="class"><properties><property name="gold" type="bool" value="false"/></properties></property>
        </properties></property>
        <property name="steps" type="list"><item type="int" value="1"/><item value="b"/></property>
        </properties></tile><tile id="1" type="old">)" +
                                                    property_xml("name", "string", "rope") + "</tile>") +
                                        row_xml(2, "1,2"));
    BOOST_TEST(tile_in_row(level, 0).name == "ice");
    BOOST_TEST(tile_in_row(level, 0).solid);
    BOOST_TEST(
        tile_in_row(level, 0).data ==
        R"({"grip":0.25,"hits":-3,"loot":{"coin":{"gold":false}},"note":"two\nlines","steps":[1,"b"],"tint":"#ff102030"})");
    BOOST_TEST(tile_in_row(level, 1).name == "rope");
    BOOST_TEST(tile_in_row(level, 1).data == "");
}

BOOST_AUTO_TEST_CASE(old_json_keeps_tile_properties_under_their_ids) {
    const ImportedLevel level = from_text(R"({"tilewidth": 16, "tileheight": 16, "properties": {},
        "layers": [{"type": "tilelayer", "width": 2, "height": 1, "data": [1, 2]}],
        "tilesets": [{"firstgid": 1, "name": "set", "tilewidth": 16, "tileheight": 16, "tiles": {"0": {"type": "grass"}},
                      "tileproperties": {"1": {"collides": "true", "data": [7, 8]}}}]})");
    BOOST_TEST(tile_in_row(level, 0).name == "grass");
    BOOST_TEST(tile_in_row(level, 1).solid);
    BOOST_TEST(tile_in_row(level, 1).data == R"({"data":[7,8]})");
}

BOOST_AUTO_TEST_CASE(groups_pass_on_offsets_and_properties_even_when_hidden) {
    const ImportedLevel level = on_wall(tileset_xml() + R"(<group name="a" offsetx="5" offsety="1.5" visible="0">)" +
                                        property_xml("solid", "bool", "true") + R"(<group name="b" offsetx="-2">)" +
                                        row_xml(1, "1", property_xml("depth", "float", "4")) + "</group></group>");
    BOOST_TEST(level.layers.at(0).source.place == "a/b/ground");
    BOOST_TEST((level.layers[0].layer.offset == Vec2{3, 1.5}));
    BOOST_TEST(level.layers[0].keys == R"({"depth":4})");
    BOOST_TEST(tile_in_row(level, 0).solid);
}

BOOST_AUTO_TEST_CASE(a_ladder_makes_a_wall_unless_the_map_says_otherwise) {
    const std::string tiles = tileset_xml(R"(<tile id="1" class="Ladder"/>)");
    BOOST_TEST((from_text(tmx(tiles + row_xml(1, "1"))).plane->kind == PlaneKind::floor));
    const ImportedLevel side = from_text(tmx(tiles + row_xml(1, "2")));
    BOOST_TEST((side.layers[0].layer.plane.kind == PlaneKind::wall));
    BOOST_TEST(side.plane->pixels_per_meter == 16);
    BOOST_TEST(side.settings.find(R"("plane":"map")") != std::string::npos);
    const ImportedLevel configured = from_text(tmx(R"(<properties><property name="plane" value="Floor"/>
        <property name="pixels_per_meter" type="int" value="8"/><property name="character.walk_speed" type="int" value="2"/>
        </properties>)" + tiles + row_xml(1, "2")));
    BOOST_TEST((configured.plane->kind == PlaneKind::floor && configured.plane->pixels_per_meter == 8));
    BOOST_TEST(configured.settings.find(R"("walk_speed":2)") != std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::formats
