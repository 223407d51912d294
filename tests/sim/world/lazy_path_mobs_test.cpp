#include <map>
#include <random>

#include "tests/sim/world_fixture.hpp"

namespace helipad::sim {

using namespace scenes;

BOOST_AUTO_TEST_SUITE(lazy_path_mobs)

namespace {

// Mobs of many sorts that swarm around the origin. A script keeps a mob from becoming a lazy mob, and does nothing
// here.
WorldDef swarm(unsigned seed, bool scripted) {
    std::mt19937 random(seed);
    const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
    WorldDef def = world_of({ground()});
    for (int index = 0; index < 60; ++index) {
        std::vector<CurvePoint> anchors;
        for (int point = 0; point < 4; ++point) {
            const Vec3 handle = index % 2 == 0 ? Vec3{between(-90, 90), between(-90, 90), 0} : Vec3{};
            anchors.push_back({{between(-300, 300), between(-300, 300), 0}, -handle, handle});
        }
        if (index % 3 != 0) anchors.push_back(anchors.front());
        EntityDef& added = def.entities.edit().emplace_back(mob("mob" + std::to_string(index), {}));
        if (index % 4 == 0) added.shape = {.size = {2, 0.2, 0.1}};
        added.spin = {0, index % 5 == 0 ? 3.0 : 0.0, 0};
        added.follow = {.path = std::make_shared<const Path>("p", Plane{.origin = {0, 1, 0}}, anchors, between(2, 20)),
                        .speed = between(-700, 700),
                        .loop = index % 7 != 0,
                        .ping_pong = index % 6 == 0,
                        .wait = index % 8 == 0 ? 0.3 : 0,
                        .h_offset = index % 9 == 0 ? 10.0 : 0};
        if (scripted) added.script = std::make_shared<const ScriptDef>();
    }
    return def;
}

std::vector<EntityId> hits_of(WorldFixture& game) {
    std::vector<EntityId> mobs;
    for (const MobHit& hit : game.events<MobHit>()) mobs.push_back(hit.mob);
    return mobs;
}

}  // namespace

BOOST_AUTO_TEST_CASE(lazy_mobs_hit_and_stand_exactly_as_those_moved_on_every_tick) {
    std::size_t hits = 0;
    for (const unsigned seed : {1U, 2U, 3U}) {
        WorldFixture lazy(swarm(seed, false)), eager(swarm(seed, true));
        for (int tick = 0; tick < 900; ++tick) {
            for (WorldFixture* game : {&lazy, &eager}) {
                game->steer(std::sin(tick / 40.0), std::cos(tick / 40.0));
                if (tick % 50 == 0) game->world.place(game->id, {tick % 7 - 3.0, 0, tick % 11 - 5.0}, {});
                if (tick == 400) game->world.place((*game)["mob4"].id, {1, 1, 1}, {});
                game->world.step();
            }
            const std::vector<EntityId> expected = hits_of(eager);
            BOOST_TEST_REQUIRE((hits_of(lazy) == expected), "at tick " << tick);
            hits += expected.size();
            if (tick % 97 < 2) BOOST_TEST_REQUIRE(lazy.world.hash() == eager.world.hash(), "at tick " << tick);
        }
    }
    BOOST_TEST(hits > 100U);
}

BOOST_AUTO_TEST_CASE(an_entity_faces_the_way_of_a_mob_that_nothing_else_asks_for) {
    EntityDef vane = box("vane", EntityKind::platform, {1, 1, 1}, {30, 0, 0});
    vane.face_movement = FacingDef{.smooth = false, .source = "runner"};
    WorldFixture game(world_of({ground(), shuttling(mob("runner", {50, 1, 0}), {2, 0, 0}, 2), vane}));
    game.run(30);
    BOOST_TEST(near(game["vane"].pose.rotation * forward_axis, right_axis, 1e-6));
    game.run(60);
    BOOST_TEST(near(game["vane"].pose.rotation * forward_axis, -right_axis, 1e-6));
}

BOOST_AUTO_TEST_CASE(collected_bounds_hold_every_entity_and_are_rough_but_close) {
    World world(swarm(4, false));
    std::vector<EntityBounds> all;
    int rough = 0;
    for (int tick = 0; tick < 300; ++tick) {
        world.step();
        world.collect_bounds(all);
        BOOST_TEST_REQUIRE(all.size() == 61U);
        for (const EntityBounds& collected : all) {
            const Bounds real = world.find(collected.id)->bounds;
            BOOST_TEST_REQUIRE(distance(collected.bounds, real.min) + distance(collected.bounds, real.max) == 0);
            BOOST_TEST_REQUIRE(distance(real, collected.bounds.max) < 8);
            rough += collected.bounds.max != real.max ? 1 : 0;
        }
    }
    BOOST_TEST(rough > 300 * 20);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::sim
