#include "tests/sim/world_fixture.hpp"

namespace helipad::sim {

using namespace scenes;

BOOST_AUTO_TEST_SUITE(helicopters)

namespace {

// Ada has boarded "craft", and may have done so in mid-air.
struct FlightFixture : WorldFixture {
    explicit FlightFixture(WorldDef def) : WorldFixture(std::move(def)) {
        BOOST_TEST_REQUIRE((world.ride(id, {}) == RideResult::boarded));
    }
    [[nodiscard]] const Entity& craft() const { return (*this)["craft"]; }
};

WorldDef world_in_mid_air(EntityDef craft = helicopter("craft", {0, 200, 0})) {
    return world_of({std::move(craft)}, {3, 200, 0});
}

}  // namespace

BOOST_AUTO_TEST_CASE(climbs_as_the_equations_say) {
    FlightFixture flight(world_in_mid_air());
    flight.steer(0, 0.5);
    double lift = 0;
    double speed = 0;
    double height = 200;
    for (int tick = 0; tick < 900; ++tick) {
        lift += (800 * (0.5 * 6 + g) - lift) * dt * 2;
        speed += ((lift - speed * std::abs(speed) * 30) / 800 - g) * dt;
        height += speed * dt;
    }
    flight.run(900);
    BOOST_TEST(near(flight.craft().pose.position, {0, height, 0}, 0.01));
    BOOST_TEST(near(flight.craft().velocity.y, std::sqrt(800 * 3.0 / 30), 0.01));
}

BOOST_AUTO_TEST_CASE(turns_to_the_camera_the_short_way) {
    FlightFixture flight(world_in_mid_air());
    const Quat camera = yaw_rotation(1);
    flight.world.look(flight.id, {-camera.x, -camera.y, -camera.z, -camera.w});
    double yaw = 0;
    double rate = 0;
    for (int tick = 0; tick < 300; ++tick) {
        rate += (std::sin((1 - yaw) / 2) * 4 * 800 - rate * std::abs(rate) * 3000) / (800 * (4 + 25) / 12.0) * dt;
        yaw += rate * dt;
    }
    flight.run(300);
    BOOST_TEST(near(yaw_of(flight.craft().pose.rotation), yaw, 1e-3));
}

BOOST_AUTO_TEST_CASE(only_the_pilot_flies_it) {
    FlightFixture alone(world_in_mid_air());
    FlightFixture crewed(world_in_mid_air());
    const EntityId bob = crewed.world.add_character("bob").value_or(EntityId::none);
    BOOST_TEST((crewed.world.ride(bob, {}) == RideResult::boarded));
    BOOST_TEST((crewed["bob"].seat == 1U));
    crewed.world.steer(bob, {{0, -1}});
    crewed.world.look(bob, yaw_rotation(2));
    alone.run(120);
    crewed.run(120);
    BOOST_TEST((alone.craft().pose == crewed.craft().pose));
    BOOST_TEST(near(crewed["bob"].pose.position, crewed.craft().pose * Vec3{0, -0.5, 1}, 1e-9));
}

BOOST_AUTO_TEST_CASE(leaving_drops_the_lift_and_the_controls_and_keeps_the_velocity) {
    FlightFixture flight(world_in_mid_air());
    flight.steer(0, 1);
    flight.world.look(flight.id, yaw_rotation(0, -0.3));
    flight.run(300);
    const Vec3 seat = flight.feet();
    const Vec3 velocity = flight.craft().velocity;
    BOOST_TEST(flight.world.dismount(flight.id));
    BOOST_TEST(!flight.world.dismount(flight.id));
    BOOST_TEST(near(flight.ada().velocity, velocity, 1e-9));
    BOOST_TEST(distance(flight.feet(), seat) < 3);
    BOOST_TEST(!flight.world.movement_state(flight.id).steering);
    BOOST_TEST(!flight.world.movement_state(flight.id).looking);
    flight.run(1);
    BOOST_TEST(near(flight.ada().velocity, velocity - up_axis * (g * dt), 1e-6));
    BOOST_TEST(
        near(flight.craft().velocity, velocity * (1 - length(velocity) * 30 / 800 * dt) - up_axis * (g * dt), 1e-4));
}

BOOST_AUTO_TEST_CASE(boarding_and_leaving_stay_close_to_the_vehicle_on_a_far_moving_ship) {
    EntityDef craft = helicopter("craft", {0, 0.75, 0});
    craft.velocity = {40, 0, 0};
    craft.helicopter.drag = 1;  // the air has one tick to slow it, before it touches the deck
    WorldFixture game(world_of({deck({40, 0, 0}), craft}, {3, 0, 0}));
    game.run(600);
    game.world.ride(game.id, {});
    BOOST_TEST(near(game.on_deck("ada").position, {0, 0.5, -1}, 0.02));
    BOOST_TEST((game.ada().carrier == game["craft"].id));
    BOOST_TEST(game.drift("ada", 120) < 1e-3);
    game.world.dismount(game.id);
    BOOST_TEST(near(game.on_deck("ada").position, {1.5, 0.25, 0}, 0.02));
    BOOST_TEST(game.drift("ada", 120) < 0.01);

    const auto changes = game.events<SeatChange>();
    BOOST_TEST_REQUIRE(changes.size() == 2U);
    BOOST_TEST((changes[0].boarded && !changes[1].boarded && changes[1].vehicle == game["craft"].id));
}

BOOST_AUTO_TEST_CASE(a_dismount_avoids_walls) {
    // There is room beyond the wall on the right, but no way there.
    FlightFixture flight(
        world_of({ground(), helicopter("craft", {0, 0.75, 0}), solid("wall", {0.05, 4, 20}, {1.1, 2, 0})}, {-3, 0, 0}));
    flight.run(30);
    flight.world.dismount(flight.id);
    BOOST_TEST(near(flight.feet(), {-1.5, 0, 0}, 0.02));
}

BOOST_AUTO_TEST_CASE(boarding_is_refused_with_the_reason) {
    EntityDef single = helicopter("near", {4, 0.75, 0});
    single.seats.resize(1);
    WorldFixture game(world_of({ground(), single, helicopter("far", {-5.5, 0.75, 0})}));
    World& world = game.world;
    const EntityId bob = world.add_character("bob").value_or(EntityId::none);
    BOOST_TEST((world.ride(game.id, game["ground"].id) == RideResult::not_a_vehicle));
    BOOST_TEST((world.ride(game.id, EntityId{999}) == RideResult::not_a_vehicle));
    BOOST_TEST((world.ride(game.id, game["far"].id) == RideResult::out_of_reach));
    BOOST_TEST((world.ride(game.id, {}) == RideResult::boarded));
    BOOST_TEST((world.ride(game.id, {}) == RideResult::already_seated));
    BOOST_TEST((world.ride(bob, {}) == RideResult::no_free_seat));
    world.remove_character(game.id);
    BOOST_TEST((world.ride(bob, {}) == RideResult::boarded));
}

BOOST_AUTO_TEST_CASE(a_bench_on_a_ferry_can_be_sat_on) {
    EntityDef bench = part("bench", "deck", {2, 0.5, 1}, {0, 0.5, -2});
    bench.seats = {{0.5, 0.25, 0}};
    WorldFixture game(world_of({deck({2, 0, 0}, {0, 0.2, 0}), bench}));
    BOOST_TEST((game.world.ride(game.id, {}) == RideResult::boarded));
    game.run(120);
    BOOST_TEST(near(game.on_deck("ada").position, {0.5, 0.75, -2}, 1e-6));
    BOOST_TEST((game.ada().carrier == game["deck"].id));
    game.world.dismount(game.id);
    game.run(60);
    BOOST_TEST(near(game.on_deck("ada").position, {1.5, 0.25, -2}, 0.01));
}

BOOST_AUTO_TEST_CASE(rides_a_ship_piloted_or_not_then_takes_off_and_lands_again) {
    for (const EntityDef& ship : {deck({6, 0, 0}), circling(deck(), 40, 4), shuttling(deck(), {0, 5, 0}, 2)}) {
        WorldFixture game(world_of({ship, helicopter("craft", {0, 0.75, 0})}, {-4, 0, 0}));
        game.run(120);
        BOOST_TEST(game.drift("craft", 600) < 1e-3);
        BOOST_TEST_REQUIRE((game.world.ride(game.id, {}) == RideResult::boarded));
        BOOST_TEST(game.drift("craft", 900) < 1e-3);
        BOOST_TEST((game["craft"].own_velocity == Vec3{}));

        game.steer(0, 1);
        game.run(40);
        BOOST_TEST(game.on_deck("craft").position.y > 1.2);
        BOOST_TEST((game["craft"].carrier == EntityId::none));
        game.steer(0, -1);
        game.run(300);
        BOOST_TEST(near(game.on_deck("craft").position.y, 1, 0.01));
        BOOST_TEST(game.drift("craft", 300) < 1e-3);
    }
}

BOOST_AUTO_TEST_CASE(the_weakest_climb_leaves_the_ground) {
    FlightFixture flight(world_of({ground(), helicopter("craft", {0, 0.75, 0})}, {3, 0, 0}));
    flight.run(600);
    flight.steer(0, 0.02);
    flight.run(300);
    BOOST_TEST(flight.craft().pose.position.y > 1.5);
}

BOOST_AUTO_TEST_CASE(drag_stops_a_body_but_never_reverses_it) {
    EntityDef craft = helicopter("craft", {9, 200, 0});
    craft.velocity = {50, 0, 0};
    craft.spin = {0, 20, 0};
    craft.helicopter.drag = craft.helicopter.angular_drag = 1e9;
    WorldFixture game(world_of({craft}));
    game.run(1);
    BOOST_TEST(near(game["craft"].velocity, {0, -g * dt, 0}, 1e-5));
    BOOST_TEST(near(game["craft"].spin, {}, 1e-5));
}

BOOST_AUTO_TEST_CASE(no_constants_blow_it_up) {
    const auto extreme = [](unsigned bits, unsigned bit) { return (bits >> bit & 1U) != 0 ? 1e300 : 1e-300; };
    for (unsigned bits = 0; bits < 64; ++bits) {
        EntityDef craft = helicopter("craft", {0, 0.75, 0});
        craft.mass = extreme(bits, 0);
        craft.helicopter = {extreme(bits, 1), extreme(bits, 2), extreme(bits, 3), extreme(bits, 4), extreme(bits, 5)};
        FlightFixture flight(world_of({ground(), craft, crate("crate", {0, 2, 0})}, {3, 0, 0}));
        flight.steer(0, 1);
        flight.world.look(flight.id, yaw_rotation(2, 1));
        const auto broken = [&] {
            return !is_finite(flight.craft()) || !is_finite(flight.ada()) || !is_finite(flight["crate"]);
        };
        BOOST_TEST(flight.max_over(90, broken) == 0, "constants " << bits);
    }
}

BOOST_AUTO_TEST_CASE(extreme_steers_and_cameras_leave_the_state_finite) {
    const std::vector<Quat> cameras{
        yaw_rotation(0, pi / 2), yaw_rotation(1, -pi / 2), {1e38, 1e38, 0, 1e38}, {0, 1e-300, 0, 0}, {0, 0, 0, 0}};
    for (const bool flying : {false, true}) {
        WorldFixture game(world_of({ground(), helicopter("craft", {4, 0.75, 0})}));
        if (flying) game.world.ride(game.id, {});
        for (const Quat camera : cameras) {
            for (const Steer& steer : {Steer{{1e38, -1e38}}, Steer{{0, 1e-300}}, Steer{{0, 1}, 1e38}, Steer{{0, 1}}}) {
                game.world.look(game.id, camera);
                game.world.steer(game.id, steer);
                BOOST_TEST(game.max_over(20, [&] { return !is_finite(game.ada()) || !is_finite(game["craft"]); }) == 0);
                if (!flying) BOOST_TEST(length(game.ada().velocity) <= 5 + 1e-6);
            }
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::sim
