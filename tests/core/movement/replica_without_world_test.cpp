#include <cmath>
#include <cstdint>

#include <boost/test/unit_test.hpp>

#include "core/movement/replica.hpp"

namespace helipad::sim {
namespace {

constexpr EntityId player{100};
constexpr double gravity = -9.81;

// A replica, and a player with the default speeds, at 60 ticks a second.
struct WithoutWorld {
    EntityId add_box(EntityDef def, Vec3 size, Vec3 position, const Velocities& velocities = {}) {
        def.shape.size = size;
        const EntityId id{++last_id};
        replica.add(id, def, Motion{.start = {position}, .velocity = velocities.velocity, .spin = velocities.spin});
        return id;
    }
    void add_ground() { add_box({}, {100, 1, 100}, {0, -0.5, 0}); }
    void stand(Vec3 position, EntityId deck = EntityId::none) {
        BOOST_TEST_REQUIRE(
            replica.restore(0, player, {.stance = Stance::grounded, .position = position, .carrier = deck}));
    }
    // In a crate of 1 m a side.
    void sit(Vec3 position, Vec3 velocity) {
        const EntityId seat = add_box({.kind = EntityKind::crate, .seats = {Vec3{}}}, {1, 1, 1}, position);
        const VehicleState body{.pose = {position}, .velocity = velocity};
        BOOST_TEST_REQUIRE(replica.restore(0, player, {.stance = Stance::seated, .vehicle = seat, .body = body}));
    }
    void run(int ticks) {
        while (ticks-- > 0) replica.step();
    }
    [[nodiscard]] Vec3 feet() const { return replica.character()->pose.position; }
    [[nodiscard]] bool is(Stance stance) const { return replica.character()->stance == stance; }

    Replica replica{60, gravity, {}};
    std::uint32_t last_id = 0;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(replica_without_world, WithoutWorld)

BOOST_AUTO_TEST_CASE(a_player_walks_until_a_crate_is_in_the_way) {
    add_ground();
    add_box({.kind = EntityKind::crate}, {2, 2, 2}, {0, 1, -9});
    stand({});
    replica.steer({{0, 1}});
    run(60);
    BOOST_TEST(distance(feet(), {0, 0, -5}) < 1e-3);
    run(60);
    BOOST_TEST(distance(feet(), {0, 0, -7.7}) < 1e-3);
}

BOOST_AUTO_TEST_CASE(a_jump_from_tiles_follows_a_parabola) {
    TileLayer floor{.name = "floor", .plane = {.kind = PlaneKind::floor, .pixels_per_meter = 16}};
    floor.tiles = {{.name = "block", .solid = true}};
    floor.set({0, 0}, 1);
    replica.set_layer(floor);
    stand({0.5, 1, 0.5});
    replica.jump();
    run(30);
    BOOST_TEST(distance(feet(), {0.5, 1 + 5 * 0.5 + gravity * 0.5 * 0.5 / 2, 0.5}) < 1e-3);
    run(60);
    BOOST_TEST(is(Stance::grounded));
    BOOST_TEST(distance(feet(), {0.5, 1, 0.5}) < 1e-3);
}

BOOST_AUTO_TEST_CASE(a_deck_that_slides_and_turns_carries_the_player) {
    const EntityId deck = add_box({.kind = EntityKind::platform}, {16, 1, 16}, {0, -0.5, 0}, {{2, 0, 0}, {0, 0.5, 0}});
    stand({3, 0, 0}, deck);
    run(120);
    BOOST_TEST(distance(feet(), Vec3{4, 0, 0} + yaw_rotation(1) * Vec3{3, 0, 0}) < 1e-3);
}

BOOST_AUTO_TEST_CASE(a_player_climbs_a_ladder_and_steps_off_at_its_top) {
    add_ground();
    add_box({}, {10, 4, 40}, {0, 2, -22});
    add_box({.climbable = true}, {1, 4, 0.1}, {0, 2, -1.95});
    stand({});
    replica.steer({{0, 1}});
    run(30);
    BOOST_TEST_REQUIRE(is(Stance::climbing));
    const double height = feet().y;
    run(30);
    BOOST_TEST(std::abs(feet().y - height - 1.5) < 1e-6);
    run(80);
    BOOST_TEST(is(Stance::grounded));
    BOOST_TEST(std::abs(feet().y - 4) < 1e-3);
}

BOOST_AUTO_TEST_CASE(a_passenger_is_predicted_on_a_platform) {
    const EntityId ferry = add_box({.kind = EntityKind::platform, .seats = {up_axis}}, {4, 1, 4}, {}, {{3, 0, 0}});
    BOOST_TEST_REQUIRE(replica.restore(0, player, {.stance = Stance::seated, .vehicle = ferry}));
    run(60);
    BOOST_TEST(distance(feet(), {3, 1, 0}) < 1e-6);
}

BOOST_AUTO_TEST_CASE(a_vehicle_skids_as_far_as_friction_lets_it) {
    add_ground();
    sit({0, 0.5, 0}, {6, 0, 0});
    run(120);
    const double skid = 6 * 6 / (2 * 0.6 * -gravity) - 6.0 / 60 / 2;  // each step brakes before it moves
    BOOST_TEST(distance(feet(), {skid, 0.5, 0}) < 5e-3);
}

BOOST_AUTO_TEST_CASE(a_vehicle_goes_up_through_a_one_way_floor_and_lands_on_it) {
    add_box({.one_way = true}, {9, 0.2, 9}, {0, 1.9, 0});
    sit({}, {0, 10, 0});
    run(180);
    BOOST_TEST(distance(feet(), {0, 2.5, 0}) < 0.01);
}

BOOST_AUTO_TEST_CASE(a_fast_vehicle_stops_at_a_thin_wall) {
    add_box({}, {0.05, 100, 100}, {20, 0, 0});
    sit({}, {300, 0, 0});
    run(30);
    BOOST_TEST(std::abs(feet().x - 19.475) < 0.02);
}

BOOST_AUTO_TEST_CASE(a_vehicle_falls_when_its_floor_is_removed) {
    const EntityId floor = add_box({}, {9, 1, 9}, {0, -0.5, 0});
    sit({0, 0.5, 0}, {});
    run(30);
    replica.remove(floor);
    run(60);
    BOOST_TEST(distance(feet(), {0, 0.5 + gravity / 2 * 61 / 60, 0}) < 1e-3);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::sim
