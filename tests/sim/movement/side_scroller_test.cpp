#include "tests/sim/levels.hpp"
#include "tests/sim/world_fixture.hpp"

namespace helipad::sim {

using namespace scenes;

BOOST_AUTO_TEST_SUITE(side_scrollers)

namespace {

EntityDef kept_to(EntityDef def, const Plane& plane) {
    def.plane = plane;
    return def;
}

TileLayer turned(TileLayer layer, double yaw) {
    layer.plane.yaw = yaw;
    layer.plane.origin = {3, 0, -7};
    return layer;
}

Vec3 spot(const TileLayer& layer, double x, double y) {
    return layer.plane.to_world({x * 16, y * -16});
}

TileLayer tower() {
    return side_view({"###H###", "...H...", "===H===", "...H...", "...H...", "#######"});
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_character_runs_along_any_wall_whatever_its_camera_and_faces_that_way) {
    for (const double yaw : {0.0, 0.7, pi / 2, -2.5}) {
        const TileLayer layer = turned(side_view({std::string(30, '#')}), yaw);
        WorldFixture game(side_scroller(layer, spot(layer, 10, 0) + layer.plane.normal() * 5));
        BOOST_TEST(near(game.feet(), spot(layer, 10, 0), 1e-9));
        game.world.look(game.id, yaw_rotation(2));
        game.world.steer(game.id, {{-0.6, 0.8}, 1.0});
        game.run(60);
        BOOST_TEST(near(game.feet(), spot(layer, 7, 0), 1e-6));
        BOOST_TEST(near(game.ada().pose.rotation * forward_axis, yaw_rotation(yaw) * -right_axis, 1e-9));
    }
}

BOOST_AUTO_TEST_CASE(nothing_pushes_a_character_off_its_wall) {
    EntityDef wedge = solid("wedge", {1, 4, 6}, {12, 2, 0});
    wedge.pose.rotation = yaw_rotation(0.8);
    EntityDef ram = box("ram", EntityKind::platform, {3, 1, 1}, {4, 1, -2});
    ram.velocity = {0, 0, 3};
    WorldFixture game(
        side_scroller(side_view({std::string(30, '#')}), {3, 0, 0}, {wedge, ram, deck({0, 0, 1}, {0, 0.1, 0})}));
    BOOST_TEST(game.max_over(90, [&] { return std::abs(game.feet().z) + std::abs(game.ada().velocity.z); }) < 1e-9);
    game.steer(1, 0);
    BOOST_TEST(game.max_over(200, [&] { return std::abs(game.feet().z); }) < 1e-9);
    BOOST_TEST(near(game.feet().x, 12 - 0.8 / std::cos(0.8), 1e-3));
}

BOOST_AUTO_TEST_CASE(slopes_keep_the_pace_and_the_feet_on_the_ground) {
    const TileLayer layer = side_view({"...../P\\../\\......", "..../###\\/##\\.....", "##################"});
    for (const double way : {1.0, -1.0}) {
        WorldFixture game(side_scroller(layer, {9 - way * 7.5, 0, 0}));
        game.steer(way, 0);
        BOOST_TEST(game.max_over(180, [&] {
            return std::abs(game.ada().velocity.x - 5 * way) + (game.ada().stance != Stance::grounded);
        }) < 1e-3);
        BOOST_TEST(near(game.feet(), {9 + way * 7.5, 0, 0}, 1e-3));
    }
}

BOOST_AUTO_TEST_CASE(polygons_are_where_the_layers_offset_puts_them_even_beyond_their_chunk) {
    TileLayer layer = side_view({std::string(31, '.') + "W"});
    layer.offset = {8, -16};
    WorldFixture game(side_scroller(layer, {35.2, 3, 0}, {crate("crate", {34, 3, 0})}));
    game.run(120);
    BOOST_TEST(near(game.feet(), {35.2, 0.5, 0}, 1e-6));
    BOOST_TEST(near(game["crate"].pose.position.y, 1, 0.01));
}

BOOST_AUTO_TEST_CASE(a_polygon_on_a_floor_is_a_slanting_wall) {
    TileLayer layer = side_view({"/"});
    layer.plane.kind = PlaneKind::floor;
    layer.plane.pixels_per_meter = 4;
    WorldFixture game(world_of({ground()}, {0, 0, 0}, {layer}));
    game.steer(std::sqrt(0.5), -std::sqrt(0.5));
    game.run(90);
    const double stop = 2 - 0.3 * std::sqrt(0.5);
    BOOST_TEST(near(game.feet(), {stop, 0, stop}, 1e-3));
}

BOOST_AUTO_TEST_CASE(a_character_and_a_crate_cross_a_thousand_seams_of_any_kind) {
    for (const std::string_view pattern : {"#", "P", "T", "=", "#T=P"}) {
        BOOST_TEST_INFO_SCOPE(pattern);
        std::string row;
        while (row.size() < 1100) row += pattern;
        constexpr double speed = 110;
        constexpr double start = 3;
        WorldFixture game(
            side_scroller(side_view({row}), {1, 0, 0}, {crate("crate", {start, 0.498, 0}, {speed, 0, 0})}));
        game.steer(1, 0);
        double hop = 0;
        BOOST_TEST(game.max_over(12'000, [&] {
            hop = std::max(hop, std::abs(game["crate"].pose.position.y - 0.5));
            return std::abs(game.feet().y) + distance(game.ada().velocity, {5, 0, 0});
        }) < 1e-5);
        BOOST_TEST(hop < 0.005);
        BOOST_TEST(near(game["crate"].pose.position.x, start + speed * speed / (2 * 0.6 * g), 2));
    }
}

BOOST_AUTO_TEST_CASE(a_crate_slides_down_a_slope_of_tiles_as_down_one_slab) {
    std::vector<std::string> rows;
    rows.reserve(50);
    for (std::size_t row = 0; row < 50; ++row) rows.push_back(std::string(row, '#') + "\\");
    EntityDef slider = crate("crate", Vec3{2, 47, 0} + Vec3{1, 1, 0} * (0.499 * std::sqrt(0.5)));
    slider.pose.rotation = rotation_from_vector({0, 0, -pi / 4});
    WorldFixture game(side_scroller(side_view(rows), {0.5, 60, 0}, {slider}));
    game.run(300);
    BOOST_TEST(near(length(game["crate"].velocity), g * std::sqrt(0.5) * (1 - 0.6) * 5, 0.15));
    BOOST_TEST(length(game["crate"].spin) < 0.05);
}

BOOST_AUTO_TEST_CASE(a_one_way_floor_is_jumped_through_stood_on_and_dropped_through) {
    for (const double x : {4.5, 31.9}) {
        WorldFixture game(side_scroller(side_view({std::string(40, '='), std::string(40, '#')}), {x, 0, 0}));
        BOOST_TEST(near(game.feet().y, 0, 1e-9));
        game.world.jump(game.id);
        BOOST_TEST(near(game.max_over(90, [&] { return game.feet().y; }), 25 / (2 * g), 1e-3));
        BOOST_TEST(near(game.feet(), {x, 1, 0}, 1e-6));
        game.steer(0, -1);
        game.run(10);
        BOOST_TEST(near(game.feet().y, 1, 1e-6));
        game.world.jump(game.id);
        BOOST_TEST(game.max_over(60, [&] { return game.feet().y; }) < 1);
        BOOST_TEST(near(game.feet(), {x, 0, 0}, 1e-6));
        game.world.jump(game.id);  // on solid ground it is a jump
        game.run(10);
        BOOST_TEST(game.feet().y > 0.5);
    }
}

BOOST_AUTO_TEST_CASE(one_way_things_are_passed_from_the_side) {
    EntityDef block = solid("block", {2, 0.35, 2}, {9, 0.175, 0});
    block.one_way = true;
    WorldFixture game(side_scroller(side_view({"....==......", "############"}), {1, 0, 0}, {block}));
    game.steer(1, 0);
    BOOST_TEST(game.max_over(120, [&] { return std::abs(game.feet().y); }) < 1e-9);
    BOOST_TEST(near(game.feet().x, 11, 1e-6));
}

BOOST_AUTO_TEST_CASE(a_one_way_lift_picks_up_only_what_is_above_it) {
    for (const double start : {-1.0, 0.8}) {
        EntityDef lift = tracked(solid("lift", {3, 0.2, 2}, {2, start, 0}), {0, 6, 0}, 3);
        lift.one_way = true;
        WorldFixture game(side_scroller(side_view({"#####"}), {2, 0, 0}, {lift}));
        game.run(150);
        BOOST_TEST(near(game.feet().y, start < 0 ? 4.1 : 0, 1e-6));
        game.steer(0, -1);
        game.world.jump(game.id);
        game.run(200);
        BOOST_TEST(near(game.feet().y, 0, 1e-6));
    }
}

BOOST_AUTO_TEST_CASE(crates_pass_one_way_floors_from_below_and_rest_on_them) {
    EntityDef shelf = solid("shelf", {3, 0.25, 3}, {12, 1.875, 0});
    shelf.one_way = true;
    WorldFixture game(
        side_scroller(side_view({"==========", "..........", "##############"}), {0.5, 0, 0},
                      {shelf, crate("tossed", {3, 0.5, 0}, {0, 8, 0}), crate("weak", {5, 0.5, 0}, {0, 5.9, 0}),
                       crate("dropped", {8, 20, 0}), crate("shelved", {12, 0.5, 0}, {0, 8, 0})}));
    game.run(300);
    for (const char* name : {"tossed", "dropped", "shelved"})
        BOOST_TEST(near(game[name].pose.position.y, 2.5, 0.01), name);
    BOOST_TEST(near(game["weak"].pose.position.y, 0.5, 0.01));
}

BOOST_AUTO_TEST_CASE(up_and_down_climb_a_ladder_through_its_hole) {
    WorldFixture game(side_scroller(tower(), {2.9, 0, 0}));
    game.steer(0, 1);
    game.run(30);
    BOOST_TEST((game.ada().stance == Stance::climbing));
    BOOST_TEST(near(game.feet().y, 1.5, 1e-6));
    game.run(100);
    BOOST_TEST((game.ada().stance == Stance::grounded));
    BOOST_TEST(near(game.feet().y, 5, 2e-3));

    game.world.place(game.id, {3.05, 5, 0}, {});
    game.steer(0, -1);
    game.run(130);
    BOOST_TEST((game.ada().stance == Stance::grounded));
    BOOST_TEST(near(game.feet().y, 0, 1e-6));
}

BOOST_AUTO_TEST_CASE(a_ladder_leads_down_through_a_one_way_floor) {
    EntityDef floor = solid("floor", {7, 0.2, 2}, {3.5, 2.9, 0});
    floor.one_way = true;
    WorldFixture game(side_scroller(side_view({"...H...", "...H...", "...H...", "======="}), {3.5, 3, 0}, {floor}));
    game.steer(0, -1);
    game.run(120);
    BOOST_TEST((game.ada().stance == Stance::grounded));
    BOOST_TEST(near(game.feet(), {3.5, 0, 0}, 1e-6));
}

BOOST_AUTO_TEST_CASE(a_step_aside_or_a_jump_leaves_a_ladder) {
    for (const bool jumps : {false, true}) {
        WorldFixture game(side_scroller(tower(), {3.5, 0, 0}));
        game.steer(0, 1);
        game.run(20);
        game.steer(jumps ? 0 : 1, 0);
        if (jumps) game.world.jump(game.id);
        game.run(2);
        BOOST_TEST((game.ada().stance == Stance::airborne));
    }
}

BOOST_AUTO_TEST_CASE(a_crate_keeps_to_its_wall_and_turns_only_about_the_normal) {
    for (const double yaw : {0.0, 0.7}) {
        const TileLayer layer = turned(side_view({"\\.........#", "#\\........#", "###########"}), yaw);
        EntityDef thrown = kept_to(crate("crate", spot(layer, 1, 5), {1, 0, 2}), layer.plane);
        thrown.pose.rotation = yaw_rotation(yaw);
        thrown.spin = {3, 2, 1};
        WorldFixture game(side_scroller(layer, spot(layer, 9, 0), {thrown}));
        const Vec3 normal = layer.plane.normal();
        BOOST_TEST(game.max_over(400, [&] {
            const Pose& pose = game["crate"].pose;
            return std::abs(dot(pose.position - layer.plane.origin, normal)) +
                   distance(pose.rotation * -forward_axis, normal);
        }) < 1e-4);
        BOOST_TEST(length(game["crate"].velocity) == 0);
        BOOST_TEST(game["crate"].pose.position.y < 1.5);
    }
}

BOOST_AUTO_TEST_CASE(a_crate_on_a_floor_plane_keeps_its_height) {
    EntityDef puck = kept_to(crate("puck", {0, 2, 0}, {3, 5, 0}), {.name = "floor"});
    puck.spin = {1, 1, 1};
    WorldFixture game(world_of({ground(), puck}, {9, 0, 9}));
    game.run(60);
    BOOST_TEST(near(game["puck"].pose.position, {3, 2, 0}, 1e-4));
    BOOST_TEST(angle_between(game["puck"].pose.rotation, yaw_rotation(1)) < 1e-3);
}

BOOST_AUTO_TEST_CASE(a_helicopter_banks_along_its_wall_and_is_left_on_it) {
    const TileLayer layer = side_view({std::string(90, '#')});
    WorldFixture game(side_scroller(layer, {8, 0, 0}, {kept_to(helicopter("craft", {10, 0.75, 0}), layer.plane)}));
    BOOST_TEST_REQUIRE((game.world.ride(game.id, {}) == RideResult::boarded));
    game.world.look(game.id, yaw_rotation(2, -1));
    game.steer(0, 1);
    game.run(120);
    game.steer(1, 0);
    game.run(180);
    BOOST_TEST(near(game["craft"].pose.rotation * up_axis, {std::sin(0.45), std::cos(0.45), 0}, 0.02));
    BOOST_TEST(game["craft"].velocity.x > 5);
    game.steer(0, 0);
    game.run(180);
    BOOST_TEST(near(game["craft"].pose.rotation * up_axis, up_axis, 0.02));
    game.world.dismount(game.id);
    BOOST_TEST(game.feet().z == 0);
    BOOST_TEST(game.feet().x > game["craft"].pose.position.x + 1.3);
}

BOOST_AUTO_TEST_CASE(a_track_carries_its_rider_and_takes_it_along_on_a_jump) {
    EntityDef platform = deck();
    platform.track =
        std::make_shared<const Track>(Track{{{0, {0, -0.25, 0}}, {1, {4, 2, 0}}, {1, {50, 9, 0}}, {2, {47, 5, 0}}}});
    WorldFixture game(world_of({platform, crate("crate", {3, 0.5, 0}, {4, 2.25, 0})}));
    game.run(30);
    const Vec3 crate_at = game.on_deck("crate").position;
    BOOST_TEST(game.drift("ada", 400) < 1e-6);
    BOOST_TEST(game.ada().teleports == 7U);
    BOOST_TEST(game.max_over(400, [&] { return length(game.ada().velocity); }) < 5.01);
    BOOST_TEST(near(game.on_deck("crate").position, crate_at, 0.02));
}

BOOST_AUTO_TEST_CASE(tiles_are_still_solid_after_nothing_was_near_them_for_long) {
    WorldFixture game(side_scroller(side_view({std::string(200, 'T')}), {1, 0, 0}, {crate("crate", {3, 0.5, 0})}));
    for (const double x : {150.0, 1.0}) {
        game.run(1300);
        game.world.place(game.id, {x, 1, 0}, {});
        game.world.place(game["crate"].id, {x + 2, 2, 0}, {});
        game.run(90);
        BOOST_TEST(near(game.feet().y, 0, 1e-6));
        BOOST_TEST(near(game["crate"].pose.position.y, 0.5, 0.01));
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::sim
