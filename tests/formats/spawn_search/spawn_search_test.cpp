#include "server/formats/spawn_search/spawn_search.hpp"

#include <boost/test/unit_test.hpp>

#include "server/sim/world/world.hpp"
#include "tests/formats/world_file_fixture.hpp"

namespace helipad::formats {
namespace {

struct SpawnSearchFixture : WorldFileFixture {
    // Checks that a character who starts there stays there.
    [[nodiscard]] Vec3 checked_spawn_position(const std::string& toml) const {
        sim::WorldDef def = load(toml).def;
        const std::optional<Vec3> feet = find_spawn_position(def);
        BOOST_TEST_REQUIRE(feet.has_value());
        def.spawn_points = {{*feet}};
        expect_to_stand(def);
        return *feet;
    }

    static void expect_to_stand(const sim::WorldDef& def) {
        sim::World world(def);
        const sim::EntityId ada = world.add_character("ada").value_or(sim::EntityId::none);
        for (int tick = 0; tick < 30; ++tick) world.step();
        BOOST_TEST((world.find(ada)->stance == sim::Stance::grounded));
        BOOST_TEST(distance(world.find(ada)->pose.position, def.spawn_points.at(0).position) < 0.1);
    }
};

BOOST_FIXTURE_TEST_SUITE(spawn_search, SpawnSearchFixture)

BOOST_AUTO_TEST_CASE(on_a_wall_the_start_is_not_on_the_roof_or_in_a_pocket) {
    const Vec3 feet = checked_spawn_position(tile_world(
        "wall", {"####################", "#...#..............#", "#...#..............#", "#####..............#",
                 "#####.......--.....#", "#####............./#", "####################"}));
    BOOST_TEST((feet.y == -6 && feet.x > 5.3 && feet.x < 12 && feet.z == 0));
}

BOOST_AUTO_TEST_CASE(on_a_wall_the_start_is_not_in_a_pit_with_no_way_out) {
    const Vec3 feet = checked_spawn_position(tile_world(
        "wall",
        {"#.....................#", "#.....................#", "#...##................#", "##########............#",
         "##########............#", "##########............#", "#######################"}));
    BOOST_TEST(feet.x < 10);
}

BOOST_AUTO_TEST_CASE(the_start_is_not_within_a_lift) {
    const Vec3 feet =
        checked_spawn_position(tile_world("wall", {"#............#", "#............#", "##############"}) + R"(
        [[entity]]
        name = "lift"
        kind = "platform"
        one_way = true
        shape.size = [4, 0.5, 1]
        position = [3, -1.5, 0]
        velocity = [0, 1, 0])");
    BOOST_TEST(feet.x > 5.3);
}

BOOST_AUTO_TEST_CASE(a_map_that_is_solid_throughout_is_stood_on) {
    BOOST_TEST(checked_spawn_position(tile_world("wall", std::vector(200, std::string(200, '#')))).y == 0);
}

BOOST_AUTO_TEST_CASE(on_a_floor_the_start_is_between_the_walls) {
    const Vec3 feet = checked_spawn_position(
        tile_world("floor", {"#######", "#.....#", "#.###.#", "#.###.#", "#.....#", "#######"}) + R"(
        [[entity]]
        name = "ground"
        shape.size = [7, 1, 6]
        position = [3.5, -0.5, 3])");
    BOOST_TEST(feet.y == 0);
}

BOOST_AUTO_TEST_CASE(in_3d_the_start_is_on_something_broad_and_not_within_anything) {
    const Vec3 feet = checked_spawn_position(R"(entity = [
        { name = "pole", shape = { type = "cylinder", radius = 0.2, height = 30 } },
        { name = "island", shape.size = [20, 6, 20], position = [300, 4, 0], rotation = [0, 0.38, 0, 0.92] },
        { name = "house", shape.size = [6, 4, 6], position = [300, 9, 0] },
        { name = "box", kind = "crate", position = [304, 7.5, 0] }])");
    BOOST_TEST(std::abs(feet.y - 7) < 1e-6);
}

BOOST_AUTO_TEST_CASE(a_top_down_map_gets_a_ground_and_a_start) {
    write("meadow.tmx", R"(<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
        <properties><property name="max_players" type="int" value="3"/><property name="gravity" type="int" value="900"/></properties>
        <tileset firstgid="1" name="set" tilewidth="16" tileheight="16" tilecount="1" columns="1"/>
        <layer name="grass" width="2" height="1"><data encoding="csv">1,1</data></layer></map>)");
    const LoadedWorld bare = load_world(folder / "meadow.tmx");
    BOOST_TEST((bare.def.name == "meadow" && bare.def.max_players == 3 && bare.def.gravity < 0));
    expect_to_stand(bare.def);

    const std::string import = "import = [{ file = 'meadow.tmx' }]\n";
    const sim::WorldDef wrapped = load(import + "max_players = 5").def;
    BOOST_TEST(wrapped.max_players == 5);
    expect_near(wrapped.spawn_points.at(0).position, bare.def.spawn_points.at(0).position);

    const sim::WorldDef own =
        load(import + "entity = [{ name = 'floor', shape.size = [90, 1, 90], position = [0, -0.5, 0] }]").def;
    BOOST_TEST((own.entities.size() == 1 && own.spawn_points.empty()));
}

BOOST_AUTO_TEST_CASE(the_bounds_of_the_world_suit_a_distant_level) {
    write("deep.tscn", R"([gd_scene format=3]
[sub_resource type="BoxShape3D" id="slab"]
size = Vector3(10, 2, 10)
[node name="Deep" type="StaticBody3D"]
[node name="Shape" type="CollisionShape3D" parent="."]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 6000, -2000, 0)
shape = SubResource("slab"))");
    const sim::WorldDef world = load_world(folder / "deep.tscn").def;
    BOOST_TEST(world.kill_height == -2021);
    expect_to_stand(world);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::formats
