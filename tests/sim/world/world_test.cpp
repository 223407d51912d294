#include <random>

#include <rapidcheck.h>

#include "core/movement/collision/capsule.hpp"
#include "tests/sim/world_fixture.hpp"

namespace helipad::sim {

using namespace scenes;

BOOST_AUTO_TEST_SUITE(whole_world)

namespace {

WorldDef playground() {
    EntityDef craft = helicopter("craft", {4, 0.75, 3});
    craft.return_after = 2;
    std::vector<EntityDef> pieces = ladder_wall(EntityKind::solid);
    pieces.insert(
        pieces.end(),
        {craft, crate("low", {-2, 0.5, 2}), crate("high", {-2.2, 1.6, 2}), circling(mob("mob", {3, 1, 2}), 3, 4),
         shuttling(box("ferry", EntityKind::platform, {3, 0.3, 3}, {-6, 0.15, 4}), {10, 2, 0}, 3)});
    return world_of(pieces, {}, {tiles(PlaneKind::floor, {"#.*H", "#..#"}, {-6, 6})});
}

// One tick of a restless player.
void send_random_input(WorldFixture& game, std::mt19937& random) {
    std::uniform_real_distribution<double> any(-1, 1);
    switch (random() % 90) {
        case 0:
        case 1:
        case 2:
        case 3:
            game.world.steer(game.id, {{any(random), any(random)}});
            break;
        case 4:
            game.world.look(game.id, yaw_rotation(3 * any(random)));
            break;
        case 5:
        case 6:
            game.world.jump(game.id);
            break;
        case 7:
            if (!game.world.dismount(game.id)) game.world.ride(game.id, {});
            break;
        default:
            break;
    }
    game.world.step();
}

}  // namespace

BOOST_AUTO_TEST_CASE(kinds_are_named_as_in_the_world_file) {
    BOOST_TEST(name_of(EntityKind::helicopter) == "helicopter");
    BOOST_TEST((kind_named("platform") == EntityKind::platform));
    BOOST_TEST(!kind_named("boat").has_value());
}

BOOST_AUTO_TEST_CASE(ids_follow_the_definition_and_are_never_reused) {
    WorldFixture game(world_of({part("mast", "deck", {1, 1, 1}, {4, 1, 0}), deck()}));
    BOOST_TEST((game["mast"].id == EntityId{1} && game["deck"].id == EntityId{2} && game.id == EntityId{3}));
    game.world.remove_character(game.id);
    BOOST_TEST(game.world.find("ada") == nullptr);
    BOOST_TEST((game.world.add_character("deck") == EntityId{4}));
    BOOST_TEST((game["deck"].id == EntityId{2}));
    BOOST_TEST(std::ranges::is_sorted(game.world.entities(), {}, &Entity::id));
}

BOOST_AUTO_TEST_CASE(what_falls_out_or_strays_returns_to_its_start) {
    WorldDef def = world_of({crate("crate", {5, 1, 0}), mob("mob", {0, 20, 0}, {40, 0, 0})}, {0, 2, 0});
    def.kill_height = -10;
    def.world_radius = 50;
    WorldFixture game(def);
    for (const auto& [name, start] : {std::pair{"mob", Vec3{0, 20, 0}}, {"crate", {5, 1, 0}}, {"ada", {0, 2, 0}}}) {
        while (game[name].teleports == 0 && game.world.tick() < 200) game.run(1);
        BOOST_TEST(near(game[name].pose.position, start, 1e-9));
        BOOST_TEST(game[name].teleported_at == game.world.tick());
    }
    BOOST_TEST(near(game.ada().velocity, {}, 1e-9));
    BOOST_TEST(game["mob"].revision == 1U);
}

BOOST_AUTO_TEST_CASE(a_helicopter_that_falls_out_returns_with_its_pilot) {
    WorldDef def = world_of({helicopter("craft", {3, 0, 0})});
    def.kill_height = -10;
    WorldFixture game(def);
    game.world.ride(game.id, {});
    game.steer(0, -1);
    while (game["craft"].teleports == 0 && game.world.tick() < 600) game.run(1);
    BOOST_TEST(near(game.feet(), {3, -0.5, -1}, 1e-6));
    BOOST_TEST((game.ada().stance == Stance::seated && game.ada().teleports == 1));
}

BOOST_AUTO_TEST_CASE(a_vehicle_left_elsewhere_returns_to_its_place_on_the_ship) {
    EntityDef craft = helicopter("craft", {0, 0.75, 0});
    craft.velocity = {2, 0, 0};
    craft.return_after = 3;
    WorldFixture game(world_of({deck({2, 0, 0}), craft, solid("quay", {20, 1, 20}, {0, -0.5, 40})}, {3, 0, 0}));
    game.run(600);
    BOOST_TEST(game["craft"].teleports == 0U);

    game.world.ride(game.id, {});
    game.world.place(game["craft"].id, {0, 0.75, 40}, {});
    game.run(600);
    BOOST_TEST(near(game["craft"].pose.position, {0, 0.75, 40}, 0.01));
    game.world.dismount(game.id);
    game.run(179);
    BOOST_TEST(game["craft"].teleports == 1U);
    game.run(1);
    BOOST_TEST(near(game.on_deck("craft").position, {0, 1, 0}, 0.01));
    BOOST_TEST(game.drift("craft", 300) < 0.005);
}

BOOST_AUTO_TEST_CASE(placing_takes_riders_along_and_a_follower_off_its_path) {
    WorldFixture game(world_of({shuttling(deck(), {10, 0, 0}, 2)}, {3, 0, 0}));
    game.run(30);
    game.world.place(game["deck"].id, {100, -0.25, 0}, yaw_rotation(pi / 2));
    game.run(30);
    BOOST_TEST(near(game["deck"].pose.position, {100, -0.25, 0}, 1e-9));
    BOOST_TEST(!game["deck"].progress.has_value());
    BOOST_TEST(near(game.feet(), {100, 0, -3}, 1e-6));
    BOOST_TEST(game.ada().teleported_at == 31);
}

BOOST_AUTO_TEST_CASE(placing_a_seated_character_frees_its_seat) {
    WorldFixture game(world_of({ground(), helicopter("craft", {3, 0.75, 0})}));
    game.world.ride(game.id, {});
    game.world.place(game.id, {50, 0, 0}, {});
    game.run(10);
    BOOST_TEST(near(game.feet(), {50, 0, 0}, 1e-6));
    BOOST_TEST(game.events<SeatChange>().size() == 2U);
}

BOOST_AUTO_TEST_CASE(the_hash_sees_what_does_not_show_yet) {
    WorldFixture game(playground());
    std::uint64_t last = game.world.hash();
    const auto changed = [&] { return std::exchange(last, game.world.hash()) != game.world.hash(); };
    BOOST_TEST(!changed());
    game.steer(0, 0);
    BOOST_TEST(changed());
    game.world.look(game.id, {});
    BOOST_TEST(changed());
    game.world.jump(game.id);
    BOOST_TEST(changed());
}

BOOST_AUTO_TEST_CASE(any_play_gives_the_same_state_on_every_tick) {
    BOOST_TEST(rc::check([](std::uint32_t seed) {
        WorldFixture first(playground());
        WorldFixture second(playground());
        std::mt19937 first_random(seed);
        std::mt19937 second_random(seed);
        for (int tick = 0; tick < 200; ++tick) {
            send_random_input(first, first_random);
            send_random_input(second, second_random);
            RC_ASSERT(first.world.hash() == second.world.hash());
        }
    }));
}

BOOST_AUTO_TEST_CASE(no_play_ends_below_the_ground_or_not_finite) {
    BOOST_TEST(rc::check([](std::uint32_t seed) {
        WorldFixture game(playground());
        std::mt19937 random(seed);
        for (int tick = 0; tick < 600; ++tick) {
            send_random_input(game, random);
            RC_ASSERT(
                std::ranges::all_of(game.world.entities(), [](const Entity* entity) { return is_finite(*entity); }));
            RC_ASSERT(game.ada().seat.has_value() || game.feet().y > -1e-3);
        }
    }));
}

BOOST_AUTO_TEST_CASE(no_walk_enters_a_solid_however_they_are_heaped) {
    BOOST_TEST(rc::check([](std::uint32_t seed) {
        std::mt19937 random(seed);
        std::uniform_real_distribution<double> any(-1, 1);
        std::vector<EntityDef> pieces{ground()};
        for (int i = 0; i < 30; ++i) {
            const Shape shape{static_cast<ShapeType>(i % 4), {2 + any(random), 1.1 + any(random), 2}, 0.7, 2};
            const Pose pose{{6 * any(random), 1 + 1.5 * any(random), 6 * any(random)},
                            rotation_from_vector({any(random), any(random), any(random)})};
            pieces.push_back({.name = std::to_string(i), .shape = shape, .pose = pose});
        }
        WorldFixture game(world_of(pieces, {0, 8, 0}));
        for (int tick = 0; tick < 600; ++tick) {
            send_random_input(game, random);
            double least = 1;
            for (const EntityDef& piece : pieces)
                least = std::min(least, gap_between({game.feet(), 0.3, 1.8}, piece.shape, piece.pose).distance);
            RC_ASSERT(least > -1e-3);
        }
    }));
}

BOOST_AUTO_TEST_CASE(worlds_share_their_definitions_and_no_later_edit_reaches_them) {
    WorldDef def = world_of({ground()});
    const World first(def);
    const World second(def);
    def.entities.edit().front().name = "floor";
    const World third(def);
    BOOST_TEST(first.entities().front()->def == second.entities().front()->def);
    BOOST_TEST(first.entities().front()->def->name == "ground");
    BOOST_TEST(third.entities().front()->def->name == "floor");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::sim
