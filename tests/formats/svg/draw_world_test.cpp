#include "server/formats/svg/draw_world.hpp"

#include <random>

#include <boost/test/unit_test.hpp>
#include <pugixml.hpp>

#include "tests/formats/world_file_fixture.hpp"

namespace helipad::formats {
namespace {

std::string query_svg(const std::string& svg, const char* query) {
    pugi::xml_document document;
    BOOST_TEST_REQUIRE(static_cast<bool>(document.load_string(svg.c_str())));
    return pugi::xpath_query(query).evaluate_string(document);
}

BOOST_FIXTURE_TEST_SUITE(svg_drawing, WorldFileFixture)

// The level is 14 m wide, so a metre is 100 pixels, within a margin of 48.
BOOST_AUTO_TEST_CASE(a_side_scroller_is_drawn_from_the_side_with_its_slopes_and_ledges) {
    const sim::WorldDef world = load(tile_world("wall", {"/.-..........H", "..............", "..............",
                                                         "..............", "##############"}) +
                                     "[[spawn_point]]\nposition = [5, -4, 0]")
                                    .def;
    const std::string svg = draw_world(world);
    BOOST_TEST(query_svg(svg, "//path[@class='tile']/@d") ==
               "M48 448 1448 448 1448 548 48 548zM48 148 148 48 148 148z");
    BOOST_TEST(query_svg(svg, "//path[@class='top-edge']/@d") == "M248 48 348 48");
    BOOST_TEST(query_svg(svg, "//path[@class='ladder']/@d") == "M1348 48 1448 48 1448 148 1348 148z");
    BOOST_TEST(query_svg(svg, "//text[last()]") == "2 m");
    BOOST_TEST(query_svg(draw_world(world, DrawingView::above), "//title") == "world, from above");
}

BOOST_AUTO_TEST_CASE(a_3d_world_with_a_wall_of_tiles_is_drawn_from_above_and_not_for_its_sea) {
    const std::string svg = draw_world(load_builtin_world().def);
    BOOST_TEST(query_svg(svg, "//title") == "harbour, from above");
    BOOST_TEST(std::stod(query_svg(svg, "//text[last()]")) <= 20);
}

BOOST_AUTO_TEST_CASE(names_stay_text) {
    const std::string svg = draw_world(load(R"(name = "</title>&"
        entity = [{ name = "<script>'\"\uFFFF", position = [9, 0, 0] }])")
                                           .def);
    BOOST_TEST(query_svg(svg, "//title") == "</title>&, from above");
    BOOST_TEST(query_svg(svg, "//text[@class='name']") == "<script>'\"\uFFFD");
}

BOOST_AUTO_TEST_CASE(a_million_cells_of_noise_make_a_small_picture) {
    sim::WorldDef world = load(tile_world("wall", {})).def;
    std::mt19937 random(1);
    for (std::int32_t y = 0; y < 1000; ++y)
        for (std::int32_t x = 0; x < 1000; ++x) world.tile_layers[0].set({x, y}, static_cast<TileIndex>(random() % 5));
    const std::string svg = draw_world(world);
    BOOST_TEST(svg.size() < 1'000'000U);
    BOOST_TEST(!query_svg(svg, "//path[@class='tile']/@d").empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::formats
