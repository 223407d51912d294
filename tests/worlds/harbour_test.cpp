// Plays the built-in world as a player would.
#include <boost/test/unit_test.hpp>

#include "server/formats/world_loader.hpp"
#include "server/sim/world/world.hpp"

namespace helipad::sim {
namespace {

double yaw_towards(Vec3 direction) {
    return std::atan2(-direction.x, -direction.z);
}

struct HarbourFixture {
    EntityId join(const std::string& name) { return world.add_character(name).value_or(EntityId::none); }
    [[nodiscard]] const Entity& named(std::string_view name) const { return *world.find(name); }
    [[nodiscard]] Vec3 position_of(std::string_view name) const { return named(name).pose.position; }

    // Steps until `done` says so, and returns whether that was in time.
    template <typename Done>
    bool step_until(int seconds, const Done& done) {
        for (int tick = 0; tick < seconds * 60; ++tick) {
            if (done()) return true;
            world.step();
        }
        return false;
    }

    void wait(int seconds) {
        step_until(seconds, [] { return false; });
    }

    bool walk_to(double x, double z) {
        const bool arrived = step_until(20, [&] {
            const Vec3 way = horizontal(Vec3{x, 0, z} - position_of("ada"));
            world.steer(ada, {{0, 1}, yaw_towards(way)});
            return length(way) < 0.2;
        });
        world.steer(ada, {});
        return arrived;
    }

    bool arrives(std::string_view name, Vec3 stop) {
        return step_until(60, [&] { return distance(position_of(name), stop) > 1; }) &&
               step_until(60, [&] { return distance(position_of(name), stop) < 0.02; });
    }

    // Tilts against the error in position and speed, and sinks only once it is over the target.
    void fly_towards(const Entity& craft, Vec3 target, Vec3 target_velocity) {
        const Vec3 way = horizontal(target - craft.pose.position);
        Vec3 push = way * 0.5 + horizontal(target_velocity - craft.velocity) * 1.4;
        if (length(push) > 4) push = normalized(push) * 4;
        world.look(ada, yaw_rotation(yaw_towards(push), -length(push) / 9.81) * yaw_rotation(-yaw_towards(push)));
        const double height = (length(way) < 2 ? target.y : 12) - craft.pose.position.y;
        world.steer(ada, {{0, std::clamp((std::clamp(height, -1.5, 4.0) - craft.velocity.y) * 0.4, -1.0, 1.0)}});
    }

    World world{formats::load_builtin_world().def};
    EntityId ada = join("ada");
};

BOOST_FIXTURE_TEST_SUITE(harbour, HarbourFixture)

BOOST_AUTO_TEST_CASE(it_loads_without_a_warning) {
    BOOST_TEST(formats::load_builtin_world().warnings.empty());
}

BOOST_AUTO_TEST_CASE(every_player_starts_on_the_ground_beside_a_helicopter) {
    std::vector<EntityId> players{ada};
    while (players.size() < world.def().spawn_points.size()) players.push_back(join(std::to_string(players.size())));
    wait(1);
    for (std::size_t i = 0; i < players.size(); ++i) {
        BOOST_TEST((world.find(players[i])->stance == Stance::grounded));
        BOOST_TEST(distance(world.find(players[i])->pose.position, world.def().spawn_points[i].position) < 0.05);
        BOOST_TEST((world.ride(players[i], std::nullopt) == RideResult::boarded));
    }
}

BOOST_AUTO_TEST_CASE(the_ferry_takes_a_walker_to_the_lighthouse) {
    BOOST_TEST_REQUIRE((walk_to(3, 15) && walk_to(-22, 15) && walk_to(-22, 1)));
    BOOST_TEST_REQUIRE(arrives("ferry", {-22, 0.8, -5.05}));
    BOOST_TEST_REQUIRE(walk_to(-22, -5));
    BOOST_TEST_REQUIRE(arrives("ferry", {-14, 0.8, -34.95}));
    BOOST_TEST((named("ada").carrier == named("ferry").id));
    BOOST_TEST_REQUIRE((walk_to(-14, -43) && walk_to(-28, -52) && walk_to(-28, -55.2)));
    wait(1);
    BOOST_TEST(std::abs(position_of("ada").y - 16) < 0.05);
}

BOOST_AUTO_TEST_CASE(the_lift_takes_a_walker_to_the_roof) {
    BOOST_TEST_REQUIRE((walk_to(3, 15) && walk_to(29, 17)));
    BOOST_TEST_REQUIRE(arrives("lift", {29, 1.9, 20.95}));
    BOOST_TEST_REQUIRE(walk_to(29, 21));
    BOOST_TEST_REQUIRE(arrives("lift", {29, 11.87, 20.95}));
    BOOST_TEST_REQUIRE(walk_to(29, 28));
    BOOST_TEST(std::abs(position_of("ada").y - 12) < 0.05);
}

BOOST_AUTO_TEST_CASE(three_ladders_lead_up_the_wall) {
    BOOST_TEST_REQUIRE((walk_to(3, 31) && walk_to(-32, 31) && walk_to(-32, 18)));
    wait(1);
    BOOST_TEST(std::abs(position_of("ada").y - 11) < 0.05);
}

BOOST_AUTO_TEST_CASE(a_walker_can_step_onto_the_turntable) {
    BOOST_TEST_REQUIRE((walk_to(3, 15) && walk_to(12, 14) && walk_to(12, 9)));
    wait(1);
    BOOST_TEST((named("ada").carrier == named("turntable").id));
}

BOOST_AUTO_TEST_CASE(whoever_falls_into_the_sea_is_soon_back) {
    BOOST_TEST_REQUIRE((walk_to(5, 15) && walk_to(5, -0.8)));
    BOOST_TEST(step_until(2, [&] { return position_of("ada").z > 20; }));
}

BOOST_AUTO_TEST_CASE(a_pilot_lands_on_the_ship_and_sails_with_it) {
    BOOST_TEST_REQUIRE((world.ride(ada, std::nullopt) == RideResult::boarded));
    const Entity& craft = named("red helicopter");
    const auto on_pad = [&] { return inverse(named("helipad").pose) * craft.pose.position; };
    BOOST_TEST_REQUIRE(step_until(40, [&] {
        fly_towards(craft, position_of("helipad"), named("ship").velocity);
        return length(horizontal(on_pad())) < 3 && on_pad().y < 1.25;
    }));
    world.look(ada, {});
    world.steer(ada, {{0, -1}});
    wait(2);
    BOOST_TEST_REQUIRE(world.dismount(ada));
    wait(2);
    const Vec3 parked = on_pad();
    wait(30);
    BOOST_TEST(std::abs(parked.y - 1.2) < 0.05);
    BOOST_TEST(distance(on_pad(), parked) < 0.02);
    BOOST_TEST((named("ada").carrier == named("ship").id));
}

BOOST_AUTO_TEST_CASE(a_driver_crosses_the_quay_and_gets_out) {
    BOOST_TEST_REQUIRE((walk_to(3, 15) && walk_to(-16, 14)));
    BOOST_TEST_REQUIRE((world.ride(ada, std::nullopt) == RideResult::boarded));
    world.steer(ada, {{0, 1}});
    BOOST_TEST_REQUIRE(step_until(3, [&] { return position_of("car").x > -10; }));
    BOOST_TEST_REQUIRE(world.dismount(ada));
    wait(3);
    BOOST_TEST((named("ada").stance == Stance::grounded && named("ada").teleports <= 1));
    BOOST_TEST(length(named("car").velocity) < 0.01);
}

BOOST_AUTO_TEST_CASE(the_boat_leaves_from_the_jetty_which_a_jump_leads_back_up_from) {
    BOOST_TEST_REQUIRE((walk_to(-4, 15) && walk_to(-4, -1.8)));
    BOOST_TEST_REQUIRE((world.ride(ada, std::nullopt) == RideResult::boarded));
    wait(1);
    BOOST_TEST_REQUIRE(world.dismount(ada));
    wait(1);
    BOOST_TEST((named("ada").stance == Stance::grounded && position_of("ada").z < 0));
    BOOST_TEST_REQUIRE((world.ride(ada, std::nullopt) == RideResult::boarded));
    world.steer(ada, {{-0.15, 1}});
    BOOST_TEST(step_until(6, [&] { return position_of("motor boat").x > 15; }));
    world.place(ada, {-4, 1, -0.6}, {});
    wait(1);
    world.jump(ada);
    BOOST_TEST(walk_to(-4, 2));
}

BOOST_AUTO_TEST_CASE(left_alone_for_five_minutes_nothing_falls_or_drifts) {
    wait(300);
    for (const Entity* entity : world.entities()) {
        BOOST_TEST(entity->teleports == 0U, entity->def->name);
        if (is_dynamic(entity->def->kind))
            BOOST_TEST(distance(entity->pose.position, entity->def->pose.position) < 0.1, entity->def->name);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::sim
