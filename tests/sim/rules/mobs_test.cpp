#include <fstream>
#include <map>

#include <nlohmann/json.hpp>

#include "tests/sim/world_fixture.hpp"

namespace helipad::sim {

using namespace scenes;

BOOST_AUTO_TEST_SUITE(mobs)

namespace {

// The rectangle of Dodge the Creeps, at 32 pixels a metre.
WorldDef creeps(EntityDef entity = mob("", {})) {
    const std::vector<CurvePoint> corners{{{0, 0, 0}}, {{480, 0, 0}}, {{480, 720, 0}}, {{0, 720, 0}}, {{0, 0, 0}}};
    const auto path = std::make_shared<const Path>("edge", Plane{.origin = {0, 5, 0}}, corners, 5);
    return {
        .spawners = {{.name = "creeps", .path = path, .interval = 0.1, .lifetime = 0.5, .entity = std::move(entity)}}};
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_follower_is_where_a_client_would_compute_it) {
    WorldFixture game(world_of({circling(mob("mob", {20, 5, 0}), 10, 3)}), Tick{1} << 40);
    game.run(500);
    const Entity& follower = game["mob"];
    BOOST_TEST_REQUIRE(follower.motion.has_value());
    BOOST_TEST((follower.pose == sample(follower.motion.value_or(Motion{}), 500.0 / 60).pose));
    BOOST_TEST(near(follower.progress.value_or(0), 25, 1e-9));
    BOOST_TEST(near(follower.pose.position, {10 + 10 * std::cos(2.5), 5, -10 * std::sin(2.5)}, 0.01));
    BOOST_TEST(near(length(follower.velocity), 3, 0.01));
}

BOOST_AUTO_TEST_CASE(a_spawner_sends_mobs_inwards_for_exactly_their_lifetime) {
    World world(creeps());
    std::map<EntityId, int> ticks_seen;
    for (int tick = 0; tick < 1200; ++tick) {
        world.step();
        for (const Entity* creep : world.entities()) {
            if (ticks_seen[creep->id]++ > 0) continue;
            const auto [x, y, z] = creep->pose.position;
            BOOST_TEST(near(std::min({x, 15 - x, z, 22.5 - z}), 0, 0.02));
            BOOST_TEST(near(length(creep->velocity) * 32, 200, 50));
            BOOST_TEST(near(creep->pose.rotation * right_axis, normalized(creep->velocity), 1e-9));
            BOOST_TEST(creep->def->name == "creeps");
            const Vec3 later = creep->pose.position + normalized(creep->velocity) * 0.5;
            if (distance(Vec3{std::abs(x - 7.5), y, std::abs(z - 11.25)}, Vec3{7.5, 5, 11.25}) > 1) {
                BOOST_TEST(std::min({later.x, 15 - later.x, later.z, 22.5 - later.z}) > 0.3);
            }
        }
    }
    BOOST_TEST(ticks_seen.size() == 200U);
    BOOST_TEST(std::ranges::count_if(ticks_seen, [](const auto& seen) { return seen.second == 30; }) == 195);
}

BOOST_AUTO_TEST_CASE(the_seed_decides_where_they_appear) {
    const auto first_mob = [](std::uint64_t seed) {
        WorldDef def = creeps();
        def.seed = seed;
        World world(def);
        while (world.entities().empty()) world.step();
        return world.entities().front()->pose;
    };
    BOOST_TEST((first_mob(1) == first_mob(1)));
    BOOST_TEST((first_mob(1) != first_mob(2)));
}

BOOST_AUTO_TEST_CASE(a_spawner_of_crates_outgrows_the_first_physics) {
    WorldDef def = creeps(crate("", {}));
    def.entities = {ground()};
    def.spawners[0].interval = 0.01;
    def.spawners[0].lifetime = 3;
    World world(def);
    for (int tick = 0; tick < 300; ++tick) world.step();
    BOOST_TEST(world.entities().size() == 301U);
    for (const Entity* entity : world.entities().subspan(1)) BOOST_TEST(entity->pose.position.y > 0.2);
}

BOOST_AUTO_TEST_CASE(each_touch_is_one_hit_however_slow_or_fast) {
    for (const double speed : {1.0, 400.0}) {
        WorldFixture game(
            world_of({ground(), mob("hit", {-3, 1, 0.65}, {speed, 0, 0}), mob("miss", {-3, 1, 0.75}, {speed, 0, 0})}));
        game.run(360);
        const auto hits = game.events<MobHit>();
        BOOST_TEST_REQUIRE(hits.size() == 1U);
        BOOST_TEST((hits[0].player == game.id && hits[0].mob == game["hit"].id));
        BOOST_TEST(near(game.feet(), {}, 1e-9));
    }
}

BOOST_AUTO_TEST_CASE(a_mob_made_of_parts_hits_as_one_each_time_it_passes) {
    WorldFixture game(world_of({ground(), shuttling(mob("crab", {-4, 1, 0}), {8, 0, 0}, 4),
                                part("claw", "crab", {0.5, 0.5, 0.5}, {0.6, 0, 0})}));
    game.run(360);
    const auto hits = game.events<MobHit>();
    BOOST_TEST(hits.size() == 3U);
    for (const MobHit& hit : hits) BOOST_TEST((hit.mob == game["crab"].id));
}

BOOST_AUTO_TEST_CASE(a_mob_that_is_put_past_a_player_does_not_hit) {
    WorldFixture game(world_of({ground(), mob("mob", {-4, 1, 0})}));
    game.run(1);
    game.world.place(game["mob"].id, {4, 1, 0}, {});
    game.run(1);
    BOOST_TEST(game.events<MobHit>().empty());
}

BOOST_AUTO_TEST_CASE(facing_matches_godot) {
    const auto cases = nlohmann::json::parse(std::ifstream(HELIPAD_SOURCE_DIR "/tests/reference/facing.json"));
    BOOST_TEST_REQUIRE(cases.size() > 20U);
    const Plane plane{.pixels_per_meter = 32};
    for (const auto& run : cases) {
        const auto place = [&](std::size_t i) {
            return plane.to_world({run["positions"][i][0], run["positions"][i][1]});
        };
        EntityDef turner = mob("mob", place(0));
        turner.pose.rotation = plane.rotation_for(run["initial_rotation"]);
        turner.face_movement = {plane, run["mode"] == "smooth", run["rotation_speed"], run["min_displacement_squared"]};
        World world({.tick_rate = static_cast<int>(std::lround(1 / run["dt"].get<double>())), .entities = {turner}});
        for (std::size_t i = 1; i < run["positions"].size(); ++i) {
            world.place(EntityId{1}, place(i), {});
            world.step();
            BOOST_TEST(angle_between(world.find("mob")->pose.rotation, plane.rotation_for(run["rotations"][i])) < 1e-3);
        }
    }
}

BOOST_AUTO_TEST_CASE(without_a_plane_it_turns_its_front_the_way_its_source_moves) {
    EntityDef vane = solid("vane", {1, 1, 1}, {9, 0, 0});
    vane.face_movement = {.smooth = false, .source = "crate"};
    WorldFixture game(world_of({vane, crate("crate", {20, 0, 0}, {3, 0, 4})}));
    game.run(2);
    BOOST_TEST(near(game["vane"].pose.rotation * forward_axis, {0.6, 0, 0.8}, 1e-3));
}

BOOST_AUTO_TEST_CASE(a_deck_that_faces_its_movement_turns_its_riders) {
    EntityDef raft = deck({2, 0, 0});
    raft.face_movement = FacingDef{};
    WorldFixture game(world_of({raft}, {3, 0, 0}));
    BOOST_TEST(game.drift("ada", 180) < 1e-6);
    BOOST_TEST(near(yaw_of(game.ada().pose.rotation), -pi / 2, 1e-3));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::sim
