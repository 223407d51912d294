#include <random>

#include "core/movement/collision/capsule.hpp"
#include "server/sim/physics/convex_hull.hpp"
#include "server/sim/world/world_api.hpp"
#include "tests/sim/levels.hpp"
#include "tests/sim/world_fixture.hpp"

namespace helipad::sim {

using namespace scenes;

BOOST_AUTO_TEST_SUITE(meshes)

namespace {

Shape box_hull(Vec3 size, const Pose& pose = {}) {
    std::vector<Vec3> corners;
    for (const double x : {-size.x, size.x})
        for (const double y : {-size.y, size.y})
            for (const double z : {-size.z, size.z}) corners.push_back(pose * (Vec3{x, y, z} / 2));
    return convex_hull(corners).value_or(Shape{});
}

// The same box as a hull, and as a mesh.
std::vector<EntityDef> faceted(const EntityDef& def) {
    std::vector<EntityDef> both(2, def);
    both[0].shape = box_hull(def.shape.size);
    both[1].shape = mesh_shape(*both[0].shape.mesh);
    return both;
}

EntityDef incline(double angle) {
    std::vector<Vec2> line{{-20, 0}};
    for (int i = 0; i < 40; ++i) line.push_back({2 + i * 0.4 * std::cos(angle), i * 0.4 * std::sin(angle)});
    return profile(line);
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_box_of_triangles_is_as_far_away_as_the_box) {
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): repeatable
    const auto any = [&] {
        std::uniform_real_distribution<double> number(-3, 3);
        return Vec3{number(random), number(random), number(random)};
    };
    const EntityDef plain = solid("box", {1, 2, 3}, {});
    for (const EntityDef& def : faceted(plain)) {
        for (int i = 0; i < 2000; ++i) {
            const Pose pose{any(), rotation_from_vector(any())};
            const Capsule capsule{any(), 0.3, 1.8};
            const Gap truth = gap_between(capsule, plain.shape, pose);
            if (truth.distance < 0) continue;
            BOOST_TEST_REQUIRE(near(gap_between(capsule, def.shape, pose).distance, truth.distance, 1e-6));
            const Vec3 motion = any() * 2;
            const auto expected = sweep(capsule, motion, plain.shape, pose);
            const auto found = sweep(capsule, motion, def.shape, pose);
            BOOST_TEST_REQUIRE(near(found ? found->fraction : 2, expected ? expected->fraction : 2, 1e-4));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_character_and_a_crate_cross_a_thousand_triangles_from_either_side) {
    for (const double side : {1.0, -1.0}) {
        std::vector<EntityDef> pieces{crate("crate", {3, 0.498, 0.7}, {110, 0, 0})};
        for (const double start : {0.0, 512.0, 1024.0}) {
            const auto place = [&](double i, double j) { return Vec3{start + i, 0, side * (8 * j - 4)}; };
            pieces.push_back(surface("road", sheet(512, 1, place)));
        }
        WorldFixture game(world_of(pieces, {1, 0, -1}));
        game.steer(1, 0);
        double hop = 0;
        BOOST_TEST(game.max_over(6600, [&] {
            hop = std::max(hop, std::abs(game["crate"].pose.position.y - 0.5));
            return std::abs(game.feet().y) + distance(game.ada().velocity, {5, 0, 0});
        }) < 1e-5);
        BOOST_TEST(hop < 0.005);
        BOOST_TEST(near(game["crate"].pose.position.x, 3 + 110 * 110 / (2 * 0.6 * g), 2));
    }
}

BOOST_AUTO_TEST_CASE(a_slope_is_walked_up_unless_it_is_too_steep) {
    WorldFixture gentle(world_of({incline(0.8)}));
    gentle.steer(1, 0);
    BOOST_TEST(gentle.max_over(120, [&] { return gentle.ada().stance != Stance::grounded; }) == 0);
    BOOST_TEST(near(gentle.feet(), {10, 8 * std::tan(0.8) + 0.3 / std::cos(0.8) - 0.3, 0}, 1e-3));

    for (const double angle : {0.9, 1.2}) {
        WorldFixture steep(world_of({incline(angle)}));
        steep.steer(1, 0.1);
        BOOST_TEST(steep.max_over(240, [&] { return steep.feet().y; }) < 0.01);
        steep.world.place(steep.id, {2 + 8 * std::cos(angle), 8 * std::sin(angle) + 1, 0}, {});
        steep.steer(0, 0);
        steep.run(150);
        BOOST_TEST(near(steep.feet().y, 0, 1e-6));
        BOOST_TEST(near(steep.feet().z, 0, 0.02));
    }
}

BOOST_AUTO_TEST_CASE(hills_are_crossed_at_full_pace_on_the_ground) {
    for (const double heading : {0.0, 0.4, pi / 4, 2.0}) {
        WorldFixture game(world_of({hills()}, {0, 1, 0}));
        game.run(60);
        const Vec3 start = game.feet();
        game.steer(std::cos(heading), std::sin(heading));
        BOOST_TEST(game.max_over(240, [&] { return game.ada().stance != Stance::grounded; }) == 0);
        BOOST_TEST(near(game.feet().x - start.x, 20 * std::cos(heading), 0.01));
        BOOST_TEST(near(game.feet().z - start.z, -20 * std::sin(heading), 0.01));
    }
}

BOOST_AUTO_TEST_CASE(steps_are_as_high_as_on_boxes) {
    for (const double height : {0.2, 0.39, 0.45}) {
        for (const EntityDef& step : faceted(solid("step", {4, height, 9}, {4, height / 2, 0}))) {
            WorldFixture game(world_of({ground(), step}));
            game.steer(0.5, 0);
            game.run(100);
            BOOST_TEST(near(game.feet(), height < 0.4 ? Vec3{25.0 / 6, height, 0} : Vec3{1.7, 0, 0}, 2e-3));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_wall_of_triangles_is_slid_along_and_a_ceiling_stops_a_jump) {
    const EntityDef wall = surface("wall", sheet(100, 5, [](double i, double j) { return Vec3{i - 9, j / 2, -0.3}; }));
    const EntityDef roof = surface("roof", sheet(9, 9, [](double i, double j) { return Vec3{i - 4, 2.3, j - 4}; }));
    WorldFixture game(world_of({ground(), wall, roof}));
    game.world.jump(game.id);
    BOOST_TEST(near(game.max_over(60, [&] { return game.feet().y; }), 0.5, 2e-3));
    game.steer(0.8, 0.6);
    game.run(600);
    BOOST_TEST(near(game.feet(), {40, 0, 0}, 1e-3));
}

BOOST_AUTO_TEST_CASE(a_sheet_stops_what_is_fast_from_either_side) {
    for (const double side : {1.0, -1.0}) {
        const EntityDef wall =
            surface("wall", sheet(4, 4, [](double i, double j) { return Vec3{0, 3 * j, 3 * i - 6}; }));
        WorldDef def =
            world_of({ground(), wall, crate("crate", {side * -9, 2, 3}, {side * 300, 0, 0})}, {side * -9, 0, 0});
        def.character.walk_speed = 300;
        WorldFixture game(def);
        game.steer(side, 0);
        BOOST_TEST(game.max_over(60, [&] { return side * game["crate"].pose.position.x; }) < 0);
        BOOST_TEST(near(game.feet(), {side * -0.3, 0, 0}, 1e-3));
    }
}

BOOST_AUTO_TEST_CASE(moving_and_turning_meshes_and_hulls_carry_their_riders) {
    for (const EntityDef& ship : faceted(shuttling(deck({}, {0, 0.5, 0}), {9, 4, 2}, 3))) {
        for (const EntityDef& cabin : faceted(part("cabin", "deck", {3, 1, 3}, {4, 0.75, 0}))) {
            WorldFixture game(world_of({ship, cabin, crate("crate", {-2, 0.6, 1})}, {4, 1, 0}));
            game.run(180);
            BOOST_TEST(near(game.on_deck("ada").position, {4, 1.25, 0}, 1e-3));
            BOOST_TEST(game.drift("ada", 600) < 1e-3);
            BOOST_TEST(game.drift("crate", 600) < 0.02);
            BOOST_TEST((game["crate"].carrier == game["deck"].id));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_mesh_press_passes_through_a_character) {
    for (const EntityDef& press : faceted(box("press", EntityKind::platform, {3, 1, 3}, {0.4, 3, 0.2}))) {
        EntityDef falling = press;
        falling.velocity = {0, -2, 0};
        WorldFixture game(world_of({ground(), falling}));
        BOOST_TEST(game.max_over(180, [&] { return -game.feet().y; }) < 1e-3);
        BOOST_TEST(near(game.feet(), {}, 0.05));
    }
}

BOOST_AUTO_TEST_CASE(a_hull_has_the_mass_of_its_solid_wherever_its_origin_is) {
    const Pose within{{2, -1, 3}, rotation_from_vector({0.3, 0.9, -0.4})};
    const MassProperties layout = mass_of(box_hull({1, 2, 3}, within));
    BOOST_TEST(near(layout.centre, within.position, 1e-9));
    for (const auto& [axis, expected] : {std::pair{right_axis, 13.0}, {up_axis, 10.0}, {forward_axis, 5.0}}) {
        const Vec3 share = inverse(layout.axes) * (within.rotation * axis);
        BOOST_TEST(
            near(dot(layout.inertia, {share.x * share.x, share.y * share.y, share.z * share.z}), expected / 12, 1e-6));
    }
}

BOOST_AUTO_TEST_CASE(a_convex_crate_turns_about_its_centre_of_mass_and_comes_to_rest) {
    EntityDef rock = crate("rock", {0, 9, 0});
    rock.shape = box_hull({1, 1, 1}, {{3, 0, 0}});
    rock.spin = {0, 2, 0};
    WorldFixture game(world_of({profile({{-9, 0}, {9, 0}}), rock}, {-5, 0, 0}));
    const auto centre = [&] { return game["rock"].pose * Vec3{3, 0, 0}; };
    BOOST_TEST(game.max_over(60, [&] { return std::hypot(centre().x - 3, centre().z); }) < 1e-3);
    game.run(200);
    BOOST_TEST(near(centre(), {3, 0.5, 0}, 0.1));
    BOOST_TEST(length(game["rock"].velocity) == 0);
}

BOOST_AUTO_TEST_CASE(a_convex_helicopter_flies_like_the_box_that_it_is) {
    const Vec3 offset{0.5, 1, -2};
    const EntityDef plain = helicopter("craft", {2, 0.75, 0});
    EntityDef hull = plain;
    hull.shape = box_hull(plain.shape.size, {offset});
    hull.pose.position -= offset;
    const auto flown = [](const EntityDef& craft) {
        WorldFixture game(world_of({hills(), craft}, {0, 1, 0}));
        BOOST_TEST_REQUIRE((game.world.ride(game.id, {}) == RideResult::boarded));
        game.world.place(game["craft"].id, craft.pose.position + up_axis * 20, {});
        game.world.look(game.id, yaw_rotation(1, -0.3));
        game.steer(0, 1);
        game.run(240);
        return game["craft"].pose;
    };
    BOOST_TEST(near(flown(hull) * offset, flown(plain).position, 0.01));
}

BOOST_AUTO_TEST_CASE(flat_and_degenerate_shapes_do_no_harm) {
    const std::vector<Mesh> odd{{},
                                {{{1, 1, 1}}, {{0, 0, 0}}},
                                {{{0, 0, 0}, {1, 1, 1}, {2, 2, 2}}, {{0, 1, 2}}},
                                {{{0, 0, 0}, {1e-6, 0, 0}, {0, 0, 1e-6}}, {{0, 1, 2}}},
                                {{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}}, {{0, 1, 2}, {0, 2, 1}, {0, 1, 2}}}};
    for (const Mesh& mesh : odd) {
        for (const Shape& shape : {mesh_shape(mesh), convex_shape(mesh)}) {
            std::vector<EntityDef> things{ground(), crate("plain", {1, 3, 0})};
            for (const EntityKind kind : {EntityKind::solid, EntityKind::platform, EntityKind::crate,
                                          EntityKind::helicopter, EntityKind::mob}) {
                things.push_back(
                    {.name = std::string(name_of(kind)), .kind = kind, .shape = shape, .pose = {{1, 0.2, 0}}});
                if (kind != EntityKind::solid) things.back().spin = {0, 1, 0};
            }
            WorldFixture game(world_of(things));
            game.steer(0.3, 0);
            game.run(90);
            const auto overlaps = WorldApi(game.world).overlaps_of(game["crate"].id);
            BOOST_TEST(std::ranges::count(overlaps, game["crate"].id) == 0);
            for (const Entity* entity : game.world.entities()) BOOST_TEST(is_finite(*entity));
            BOOST_TEST(game["crate"].pose.position.y > -3);
        }
    }
}

BOOST_AUTO_TEST_CASE(rays_overlaps_and_mobs_go_by_the_triangles_and_not_by_the_box) {
    const Shape wedge =
        convex_hull(std::vector<Vec3>{{0, 0, -1}, {4, 0, -1}, {4, 4, -1}, {0, 0, 1}, {4, 0, 1}, {4, 4, 1}})
            .value_or(Shape{});
    for (const Shape& shape : {wedge, mesh_shape(*wedge.mesh)}) {
        const EntityDef thing{.name = "wedge", .kind = EntityKind::mob, .shape = shape, .pose = {{10, 0, 0}}};
        WorldFixture game(
            world_of({ground(), thing, mob("clear", {10.5, 3, 0}), mob("stuck", {12, 2, 0.5})}, {0, 0, 0}));
        const auto hits = WorldApi(game.world).cast_ray({{13, 9, -0.5}, -up_axis, 20});
        BOOST_TEST_REQUIRE(hits.size() == 1U);
        BOOST_TEST(near(hits[0].point, {13, 3, -0.5}, 1e-5));
        BOOST_TEST(near(hits[0].normal, normalized(Vec3{-1, 1, 0}), 1e-6));
        BOOST_TEST(WorldApi(game.world).overlaps_of(game["clear"].id).empty());
        BOOST_TEST((WorldApi(game.world).overlaps_of(game["wedge"].id) == std::vector{game["stuck"].id}));
        BOOST_TEST(near(game["wedge"].bounds.min, {10, 0, -1}, 1e-9));

        game.steer(1, 0);
        game.run(118);  // the round foot meets the slope at 9.876
        BOOST_TEST(game.events<MobHit>().empty());
        game.run(1);
        BOOST_TEST(game.events<MobHit>().size() == 1U);
    }
}

BOOST_AUTO_TEST_CASE(a_ladder_of_triangles_is_climbed) {
    const std::vector<EntityDef> plain = ladder_wall(EntityKind::solid);
    for (const EntityDef& ladder : faceted(plain[2])) {
        WorldFixture game(world_of({plain[0], plain[1], ladder}));
        game.steer(0, 1);
        game.run(180);
        BOOST_TEST(near(game.feet().y, 4, 1e-3));
        BOOST_TEST(game.feet().z < -4);
    }
}

BOOST_AUTO_TEST_CASE(a_dismount_does_not_go_through_a_sheet) {
    const EntityDef wall = surface("wall", sheet(4, 4, [](double i, double j) { return Vec3{1.1, j, 2 * i - 4}; }));
    WorldFixture game(world_of({profile({{-9, 0}, {9, 0}}), wall, helicopter("craft", {0, 0.75, 0})}, {-3, 0, 0}));
    BOOST_TEST_REQUIRE((game.world.ride(game.id, {}) == RideResult::boarded));
    game.run(30);
    game.world.dismount(game.id);
    BOOST_TEST(near(game.feet(), {-1.5, 0, 0}, 0.01));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::sim
