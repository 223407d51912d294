#include "server/sim/world/world_api.hpp"
#include "tests/sim/levels.hpp"
#include "tests/sim/world_fixture.hpp"

namespace helipad::sim {

using namespace scenes;

BOOST_AUTO_TEST_SUITE(reach)

namespace {

// Something to ride, grab and interact with.
EntityDef target(Vec3 position, Vec3 size = {0.5, 0.5, 0.5}, EntityKind kind = EntityKind::crate) {
    EntityDef def = box("target", kind, size, position);
    def.seats = {{}};
    def.grabbable = true;
    def.script = std::make_shared<const ScriptDef>();
    return def;
}

// In how many of five ways Ada, at the origin, reaches the target.
int ways_to_reach(std::vector<EntityDef> entities, const std::vector<TileLayer>& layers = {}) {
    entities.push_back(ground());
    const WorldDef def = world_of(entities, {}, layers);
    int ways = 0;
    for (const bool named : {false, true}) {
        WorldFixture rider(def);
        WorldFixture grabber(def);
        const auto id = named ? std::optional(rider["target"].id) : std::nullopt;
        ways += rider.world.ride(rider.id, id) == RideResult::boarded ? 1 : 0;
        ways += grabber.world.grab(grabber.id, id) == GrabResult::grabbed ? 1 : 0;
    }
    WorldFixture game(def);
    return ways + static_cast<int>(std::ranges::count(WorldApi(game.world).within_reach_of(game.id), &game["target"]));
}

EntityDef mesh_wall() {
    return surface("wall", sheet(2, 2, [](double i, double j) { return Vec3{2, 3 * i, 9 * j - 9}; }));
}

}  // namespace

BOOST_AUTO_TEST_CASE(no_kind_of_wall_is_reached_through) {
    const EntityDef gem = target({3.5, 0.25, 0});
    BOOST_TEST(ways_to_reach({gem}) == 5);
    BOOST_TEST(ways_to_reach({gem, solid("wall", {0.01, 6, 20}, {2, 3, 0})}) == 0);
    BOOST_TEST(ways_to_reach({gem, mesh_wall()}) == 0);
    BOOST_TEST(
        ways_to_reach({gem, shuttling(box("door", EntityKind::platform, {0.1, 6, 20}, {2, 3, 0}), up_axis, 1)}) == 0);
    BOOST_TEST(ways_to_reach({gem, solid("left", {1, 6, 9}, {2, 3, -4.5}), solid("right", {1, 6, 9}, {2, 3, 4.5})}) ==
               0);
    TileLayer layer = tiles(PlaneKind::floor, {"#", "#", "#", "#"}, {1, -2});
    layer.depth = 3;
    BOOST_TEST(ways_to_reach({gem}, {layer}) == 0);
    BOOST_TEST(ways_to_reach({target({0, 2.75, 0}), solid("ceiling", {20, 0.1, 20}, {0, 2.45, 0})}) == 0);
}

BOOST_AUTO_TEST_CASE(what_leans_on_the_far_side_of_a_wall_is_out_of_reach) {
    BOOST_TEST(ways_to_reach({target({2.245, 0.25, 0}), mesh_wall()}) == 0);
    BOOST_TEST(ways_to_reach({target({2.25, 0.25, 0}), solid("wall", {0.01, 6, 20}, {2, 3, 0})}) == 0);
}

BOOST_AUTO_TEST_CASE(a_button_in_a_wall_is_reached_from_its_own_side_only) {
    const EntityDef wall = solid("wall", {0.4, 6, 20}, {2, 3, 0});
    BOOST_TEST(ways_to_reach({target({1.9, 1.2, 1}, {0.2, 0.2, 0.2}, EntityKind::solid), wall}) == 5);
    BOOST_TEST(ways_to_reach({target({2.1, 1.2, 1}, {0.2, 0.2, 0.2}, EntityKind::solid), wall}) == 0);
    BOOST_TEST(ways_to_reach({target({3, 0, 0}, {0.5, 0.01, 0.5}, EntityKind::solid)}) == 5);
}

BOOST_AUTO_TEST_CASE(what_can_be_seen_is_reached) {
    const EntityDef gem = target({3.5, 0.25, 0});
    EntityDef ledge = solid("ledge", {20, 0.1, 20}, {0, 2.45, 0});
    ledge.one_way = true;
    BOOST_TEST(ways_to_reach({gem, solid("counter", {0.5, 0.9, 20}, {1, 0.45, 0})}) == 5);
    BOOST_TEST(ways_to_reach({gem, box("load", EntityKind::crate, {1, 3, 3}, {2, 1.5, 0})}) == 5);
    BOOST_TEST(ways_to_reach({target({0, 2.75, 0}), ledge}) == 5);
    BOOST_TEST(ways_to_reach({target({2.3, 2.25, 0}), solid("shelf", {1, 0.1, 3}, {2.3, 1.95, 0})}) == 5);
    BOOST_TEST(ways_to_reach(
                   {target({3, 1, 0}, {1, 1, 1}, EntityKind::platform), part("hull", "target", {2, 2, 2}, {})}) == 5);
}

BOOST_AUTO_TEST_CASE(a_post_does_not_hide_what_is_wider) {
    BOOST_TEST(ways_to_reach({target({3, 0.8, 0}, {1.8, 1.6, 3.6}), solid("post", {0.5, 6, 0.5}, {1.5, 3, 0})}) == 5);
    BOOST_TEST(ways_to_reach({target({3, 0.25, 0}), solid("post", {0.1, 6, 0.1}, {1.5, 3, 0})}) == 5);
}

BOOST_AUTO_TEST_CASE(a_hatch_is_reached_through_and_the_crack_between_two_doors_is_not) {
    for (const double gap : {0.02, 0.04, 0.2}) {
        BOOST_TEST_INFO_SCOPE(gap << " m");
        const EntityDef craft = target({3, 0.8, 0}, {1.8, 1.6, 3.6});
        const int ways = gap > 0.1 ? 5 : 0;
        BOOST_TEST(ways_to_reach({craft, solid("left", {0.2, 6, 8}, {1, 3, -4 - gap / 2}),
                                  solid("right", {0.2, 6, 8}, {1, 3, 4 + gap / 2})}) == ways);
        BOOST_TEST(ways_to_reach({craft, solid("lower", {0.2, 2, 16}, {1, -0.1 - gap / 2, 0}),
                                  solid("upper", {0.2, 2, 16}, {1, 1.9 + gap / 2, 0})}) == ways);
    }
}

BOOST_AUTO_TEST_CASE(the_nearest_vehicle_in_sight_is_boarded) {
    WorldFixture game(
        world_of({ground(), mesh_wall(), helicopter("locked", {3.1, 0.75, 0}), helicopter("free", {-4, 0.75, 0})}));
    game.world.ride(game.id, {});
    BOOST_TEST((game.ada().carrier == game["free"].id));
}

BOOST_AUTO_TEST_CASE(a_seat_within_a_hull_is_boarded_and_one_in_a_locked_cabin_is_not) {
    EntityDef seat = part("seat", "deck", {0.5, 0.5, 0.5}, {3, 0.5, 0});
    seat.seats = {{}};
    WorldFixture cabin(world_of({deck(), seat, part("door", "deck", {0.1, 3, 16}, {2, 1.75, 0})}));
    BOOST_TEST((cabin.world.ride(cabin.id, {}) == RideResult::out_of_reach));
    seat.pose.position = {};
    WorldFixture bus(world_of({ground(), box("deck", EntityKind::platform, {2, 2, 5}, {3, 1, 0}), seat}));
    BOOST_TEST((bus.world.ride(bus.id, {}) == RideResult::boarded));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::sim
