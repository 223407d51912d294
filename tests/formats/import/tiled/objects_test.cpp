#include "tests/formats/import/tiled/maps.hpp"

namespace helipad::formats {
namespace {

ImportedLevel with_depth(std::string_view depth) {
    return on_wall(R"(<objectgroup><object class="solid" width="16" height="16">)" +
                   property_xml("depth", "int", depth) + "</object></objectgroup>");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(map_objects)

BOOST_AUTO_TEST_CASE(polylines_are_open_paths_and_polygons_closed_ones) {
    const ImportedLevel level = on_wall(R"(<objectgroup offsetx="16">
        <object id="1" name="line" x="16" y="32" rotation="90"><polyline points="0,0 30,0 30,40"/></object>
        <object id="2"><polygon points="0,0 30,0 30,40"/></object></objectgroup>)");
    const Path& line = *level.paths.at(0).path;
    BOOST_TEST(line.curve.length() == 70, boost::test_tools::tolerance(1e-6));
    BOOST_TEST(is_near(line.anchors.back().position, {-8, 62, 0}));
    BOOST_TEST(level.paths.at(1).path->name == "object-2");
    BOOST_TEST(level.paths[1].path->curve.length() == 120, boost::test_tools::tolerance(1e-6));
}

BOOST_AUTO_TEST_CASE(a_class_in_any_case_makes_an_entity_or_a_spawn_point) {
    const ImportedLevel level = on_wall(tileset_xml(R"(<tile id="0" class="MOB"/>)") + R"(<objectgroup name="things">
        <object name="wall" type="Solid" x="16" y="32" width="48" height="16"/>
        <object name="ball" class="crate" x="0" y="0" width="32" height="32"><ellipse/></object>
        <object name="bat" gid="1" x="0" y="0" width="32" height="16"/>
        <object name="rope" class="ladder" width="8" height="64"/>
        <object class="Spawn Point" x="32" y="16" width="16" height="32"/>
        <object name="gem" class="pickup" width="8" height="8"/></objectgroup>
        <objectgroup class="platform"><object name="lift" width="32" height="8" rotation="90"/></objectgroup>)");
    BOOST_TEST(spans(entity_named(level, "wall").def, {1, -3, -0.5}, {4, -2, 0.5}));
    const sim::EntityDef& ball = entity_named(level, "ball").def;
    BOOST_TEST((ball.kind == sim::EntityKind::crate && ball.shape.type == ShapeType::sphere && ball.plane.has_value()));
    BOOST_TEST((entity_named(level, "bat").def.kind == sim::EntityKind::mob));
    BOOST_TEST(spans(entity_named(level, "bat").def, {0, 0, -0.5}, {2, 1, 0.5}));
    BOOST_TEST((entity_named(level, "rope").def.climbable && entity_named(level, "rope").def.one_way));
    BOOST_TEST((entity_named(level, "lift").def.kind == sim::EntityKind::platform));
    BOOST_TEST(spans(entity_named(level, "lift").def, {-0.5, -2, -0.5}, {0, 0, 0.5}));
    BOOST_TEST(is_near(level.spawn_points.at(0).point.position, {2.5, -3, 0}));
    BOOST_TEST_REQUIRE(level.skipped.size() == 1U);
    BOOST_TEST(level.skipped[0].source.place == "things/gem");
    BOOST_TEST(level.skipped[0].why.find("pickup") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_depth_that_is_no_thickness_stays_the_games_own) {
    BOOST_TEST(with_depth("3").entities.at(0).def.shape.size.z == 3);
    const ImportedLevel behind = with_depth("-2");
    BOOST_TEST(behind.entities.at(0).keys == R"({"depth":-2})");
    BOOST_TEST(behind.skipped.at(0).warning);
}

BOOST_AUTO_TEST_CASE(a_concave_solid_is_one_entity_with_parts) {
    const ImportedLevel level = on_wall(R"(<objectgroup><object name="bend" class="solid">
        <polygon points="0,0 16,0 16,48 64,48 64,80 0,80"/></object></objectgroup>)");
    BOOST_TEST_REQUIRE(level.entities.size() == 2U);
    BOOST_TEST(level.paths.empty());
    BOOST_TEST(level.entities[1].parent.value() == 0U);
    const sim::EntityDef& whole = level.entities[0].def;
    const sim::EntityDef& part = level.entities[1].def;
    const Bounds both = merged(bounds_of(whole.shape, whole.pose), bounds_of(part.shape, whole.pose * part.pose));
    BOOST_TEST(is_near(both.min, {0, -5, -0.5}));
    BOOST_TEST(is_near(both.max, {4, 0, 0.5}));
}

BOOST_AUTO_TEST_CASE(a_tile_object_is_aligned_stretched_and_offset_as_it_is_drawn) {
    const ImportedLevel level =
        on_wall(R"(<tileset firstgid="1" name="props" columns="0" tilecount="1" objectalignment="center">
        <tileoffset x="8" y="0"/><tile id="40"><image width="32" height="16" source="absent.png"/>
        <objectgroup><object x="16" y="0" width="16" height="8"/></objectgroup></tile></tileset>
        <objectgroup><object gid="41" x="160" y="160" width="64" height="32"/></objectgroup>)");
    BOOST_TEST(spans(level.entities.at(0).def, {11, -10, -0.5}, {13, -9, 0.5}));
}

BOOST_AUTO_TEST_CASE(a_reference_names_its_object_even_among_namesakes) {
    const ImportedLevel level = on_wall(R"(<objectgroup class="platform">
        <object id="1" name="lift" width="32" height="8"><properties>
          <property name="follow.path" type="object" value="3"/><property name="follow.speed" type="float" value="20"/>
          <property name="color" type="color" value="#ff112233"/><property name="spin" value="[0, 0, 1]"/>
        </properties></object>
        <object id="3" name="route"><polyline points="0,0 50,0"/></object></objectgroup>
        <objectgroup><object id="2" name="route"><polyline points="0,0 10,0"/></object></objectgroup>)");
    BOOST_TEST(level.entities.at(0).keys ==
               R"({"color":"#112233","follow":{"path":"route-3","speed":20},"spin":[0,0,1]})");
    BOOST_TEST(level.paths.at(0).path->name == "route-3");
    BOOST_TEST(level.paths.at(1).path->name == "route");
}

BOOST_FIXTURE_TEST_CASE(templates_and_tilesets_of_either_kind_serve_either_map, TempLevelFolder) {
    write("素材/set.tsx",
          R"(<tileset name="x" tilewidth="32" tileheight="16" tilecount="2"><tile id="1" type="crate"/></tileset>)");
    write("素材/set.tsj",
          R"({"name": "j", "tilewidth": 32, "tileheight": 16, "tilecount": 2, "tiles": [{"id": 1, "type": "crate"}]})");
    write("kit/box.tx",
          R"(<template><tileset firstgid="1" source="..\素材\set.tsj"/><object name="box" gid="2"><properties>
        <property name="mass" type="int" value="5"/><property name="script" type="file" value="js/box.js"/>
        </properties></object></template>)");
    write("kit/box.tj", R"({"type": "template", "tileset": {"firstgid": 1, "source": "../素材/set.tsx"},
        "object": {"name": "box", "gid": 2, "properties": [{"name": "mass", "type": "int", "value": 5},
                                                           {"name": "script", "type": "file", "value": "js/box.js"}]}})");
    const std::string xml = tmx(R"(<objectgroup><object template="../kit/box.tj" x="16"/>
        <object template="../kit/box.tj" name="big" width="64" height="32">)" +
                                property_xml("mass", "int", "9") + "</object></objectgroup>");
    const std::string json = R"({"tilewidth": 16, "tileheight": 16, "layers": [{"type": "objectgroup", "objects": [
        {"template": "../kit/box.tx", "x": 16}, {"template": "../kit/box.tx", "name": "big", "width": 64, "height": 32,
         "properties": [{"name": "mass", "type": "int", "value": 9}]}]}]})";
    for (const auto& file : {write("maps/é.tmx", xml), write("maps/é.json", json)}) {
        DiskFiles disk;
        const ImportedLevel level = import_tiled({file}, disk);
        BOOST_TEST(spans(entity_named(level, "box").def, {1, 0, -1}, {3, 1, 0}));
        BOOST_TEST(entity_named(level, "box").keys == R"({"mass":5,"script":"../kit/js/box.js"})");
        BOOST_TEST(spans(entity_named(level, "big").def, {0, 0, -2}, {4, 1, 0}));
        BOOST_TEST(entity_named(level, "big").keys == R"({"mass":9,"script":"../kit/js/box.js"})");
        BOOST_TEST(disk.dependencies().size() == 3U);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::formats
