#include <iterator>
#include <random>

#include <rapidcheck.h>

#include "core/movement/collision/capsule.hpp"
#include "core/movement/collision/tile_blocks.hpp"
#include "server/sim/checkpoint/last_positions.hpp"
#include "server/sim/world/world_api.hpp"
#include "tests/sim/levels.hpp"
#include "tests/sim/world_fixture.hpp"

// Fixed geometry never yields.
namespace helipad::sim {

using namespace scenes;

BOOST_AUTO_TEST_SUITE(enclosure)

namespace {

// Six walls around the box. With no thickness, they are meshes.
std::vector<EntityDef> walls_around(const Bounds& room, double thickness) {
    const Vec3 size = room.max - room.min;
    const Vec3 centre = lerp(room.min, room.max, 0.5);
    const std::array axes{Vec3{size.x, 0, 0}, Vec3{0, size.y, 0}, Vec3{0, 0, size.z}};
    std::vector<EntityDef> walls;
    for (std::size_t i = 0; i < 6; ++i) {
        const Vec3 out = axes.at(i % 3) * (i < 3 ? 0.5 : -0.5);
        const Vec3 u = axes.at((i + 1) % 3);
        const Vec3 v = axes.at((i + 2) % 3);
        const auto corner = [&](double a, double b) { return centre + out + u * (a / 3 - 0.5) + v * (b / 3 - 0.5); };
        const Vec3 slab = u + v + (normalized(u) * 2 + normalized(v) * 2 + normalized(axes.at(i % 3))) * thickness;
        const std::string name = "wall" + std::to_string(i);
        walls.push_back(thickness == 0 ? surface(name, sheet(3, 3, corner))
                                       : solid(name, slab, centre + out + normalized(out) * (thickness / 2)));
    }
    return walls;
}

WorldDef room_with(const Bounds& room, double thickness, const std::vector<EntityDef>& contents, Vec3 spawn = {}) {
    std::vector<EntityDef> entities = walls_around(room, thickness);
    entities.insert(entities.end(), contents.begin(), contents.end());
    return world_of(entities, spawn);
}

void set_tiles(World& world, const std::vector<Cell>& cells, TileIndex tile) {
    for (const Cell cell : cells) BOOST_TEST_REQUIRE(WorldApi(world).set_tile(world.def().tile_layers[0], cell, tile));
}

// The entities of kind solid, and the tiles.
std::vector<TileBlock> fixed_solids_of(const World& world) {
    std::vector<TileBlock> blocks;
    for (const Entity* entity : world.entities())
        if (entity->def->kind == EntityKind::solid) blocks.push_back({entity->def->shape, entity->pose, true});
    for (const TileLayer& layer : world.def().tile_layers)
        for (const auto& [chunk, cells] : layer.chunks)
            std::ranges::move(blocks_of(layer, chunk, cells), std::back_inserter(blocks));
    return blocks;
}

bool holds(const Bounds& room, const Bounds& box, double tolerance = 0.005) {
    return encloses(expanded(room, tolerance), box);
}

// A room of any size, build and tick rate, in 3D or seen from the side, in which everything happens at once.
class RandomRoom {
public:
    explicit RandomRoom(std::uint32_t seed) : random_(seed), world_(make_world()) {
        for (const char* name : {"ada", "bob", "cy"}) players_.push_back(*world_.add_character(name));
    }

    void step() {
        for (const EntityId player : players_) play(player);
        if (now_and_then(1.5)) edit_tiles();
        if (!side_on_ && now_and_then(0.5)) move_block();
        if (now_and_then(1)) {
            const Vec3 velocity{between(-40, 40), between(-40, 40), between(-40, 40)};
            WorldApi(world_).set_velocity(world_.find("crate" + std::to_string(random_() % crates))->id, velocity);
        }
        world_.step();
    }

    // What has got out or is in something fixed, if anything.
    std::string fault() {
        const std::string when = " at tick " + std::to_string(world_.tick());
        for (const Entity* body : bodies_of(world_))
            if (distance(room_, body->pose.position) > 0.01) return body->def->name + " is out" + when;
        const std::vector<TileBlock> solids = fixed_solids_of(world_);
        const CharacterDef& rules = world_.def().character;
        for (const EntityId id : players_) {
            const Entity& player = *world_.find(id);
            if (player.seat) continue;
            if (!holds(room_, player.bounds)) return player.def->name + " is out" + when;
            const Capsule capsule{player.pose.position, rules.radius, rules.height};
            for (const TileBlock& block : solids) {
                if (block.solid && gap_between(capsule, block.shape, block.pose).distance < -0.005)
                    return player.def->name + " is in a solid" + when;
            }
        }
        return {};
    }

private:
    static constexpr std::uint32_t crates = 5;

    double between(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }
    bool now_and_then(double a_second) { return between(0, world_.def().tick_rate) < a_second; }
    template <typename Value, std::size_t Count>
    Value one_of(const std::array<Value, Count>& values) {
        return values.at(random_() % Count);
    }
    Vec3 somewhere(double margin) {
        const Bounds box = expanded(room_, -margin);
        return {between(box.min.x, box.max.x), between(box.min.y, box.max.y),
                side_on_ ? 0 : between(box.min.z, box.max.z)};
    }

    std::vector<EntityDef> make_contents() {
        std::vector<EntityDef> contents;
        for (int i = 0; i < 2; ++i) {
            EntityDef craft = helicopter("craft" + std::to_string(i), somewhere(1.4));
            craft.shape.size = {1.8, 1.6, side_on_ ? 1.8 : between(1, 2.8)};
            craft.mass = 400;
            craft.helicopter = {between(5, 30), 80, 32, 5400, 5};
            contents.push_back(craft);
        }
        for (std::uint32_t i = 0; i < crates; ++i) {
            EntityDef load = crate("crate" + std::to_string(i), somewhere(0.6));
            load.shape = {static_cast<ShapeType>(random_() % 4),
                          {between(0.2, 1), between(0.2, 1), between(0.2, 1)},
                          between(0.1, 0.3),
                          between(0.7, 1)};
            load.mass = one_of(std::array{0.4, 20.0, 20.0, 300.0});
            load.grabbable = true;
            contents.push_back(load);
        }
        for (const Vec3 way : {up_axis, right_axis, normalized(somewhere(0) - somewhere(0))}) {
            const Vec3 size = Vec3{3, 3, 3} - way * (way.x + way.y == 1 ? between(2, 2.9) : 0);
            EntityDef press = box("press", EntityKind::platform, size, somewhere(1) - way * 8);
            if (random_() % 3 == 0) press.spin = {0, 0, between(-3, 3)};
            contents.push_back(shuttling(press, way * 16, one_of(std::array{1.0, 3.0, 8.0, 30.0})));
        }
        return contents;
    }

    WorldDef make_world() {
        side_on_ = random_() % 3 == 0;
        const double width = one_of(std::array{6.0, 8.0, 12.0});
        const double height = one_of(std::array{3.0, 4.0, 7.0});
        room_ = {{1, 0, side_on_ ? -1.5 : 1}, {1 + width, height, side_on_ ? 1.5 : 1 + width}};
        std::vector<EntityDef> contents = make_contents();
        WorldDef def;
        if (side_on_) {
            const auto columns = static_cast<std::size_t>(width);
            std::vector rows(static_cast<std::size_t>(height) + 2, "#" + std::string(columns, '.') + "#");
            rows.front() = rows.back() = std::string(columns + 2, '#');
            TileLayer layer = side_view(rows);
            layer.depth = one_of(std::array{1.0, 3.0});
            for (EntityDef& entity : contents)
                if (entity.kind != EntityKind::platform) entity.plane = layer.plane;
            def = side_scroller(layer, {2, 0, 0}, contents);
        } else {
            def = room_with(room_, one_of(std::array{0.0, 0.02, 0.3, 2.0}), contents, {2, 0, 2});
            def.tile_layers = {side_view({})};
            def.tile_layers[0].plane.kind = PlaneKind::floor;
            def.tile_layers[0].depth = one_of(std::array{0.3, 1.0, height});
        }
        def.tick_rate = one_of(std::array{20, 30, 60, 60, 120});
        def.character.walk_speed = one_of(std::array{5.0, 5.0, 15.0});
        if (random_() % 3 == 0) {
            def.character.radius = between(0.15, 0.45);
            def.character.height = between(0.9, 2);
            def.character.step_height = between(0, 0.6);
        }
        return def;
    }

    void play(EntityId player) {
        if (now_and_then(2)) world_.steer(player, {{between(-1, 1), between(-1, 1)}});
        if (now_and_then(1)) world_.look(player, yaw_rotation(between(-pi, pi), between(-1.2, 1.2)));
        if (now_and_then(1)) world_.jump(player);
        if (now_and_then(0.5) && !world_.dismount(player)) world_.ride(player, {});
        if (now_and_then(0.5) && !world_.release(player)) world_.grab(player, {});
    }

    Vec3 anyones_place() {
        return world_.find(one_of(std::array{"ada", "bob", "crate0", "crate1", "craft0"}))->pose.position;
    }

    void move_block() {
        world_.remove(block_);
        EntityDef block = solid("block", {between(0.1, 2), between(0.1, 4), between(0.1, 2)}, anyones_place());
        block.pose.rotation = yaw_rotation(between(-pi, pi), between(-0.5, 0.5));
        block_ = *world_.add(block, "");
    }

    // A patch of tiles appears on someone or something, and the oldest goes.
    void edit_tiles() {
        const Vec3 first = anyones_place() - Vec3{between(0, 1), between(-0.5, 0.5), between(0, 1)};
        const TileLayer& layer = world_.def().tile_layers[0];
        if (patches_.size() == 2) {
            set_tiles(world_, patches_.front(), 0);
            patches_.erase(patches_.begin());
        }
        std::vector<Cell>& cells = patches_.emplace_back();
        for (std::uint32_t i = 0, count = 1 + random_() % 4; i < count; ++i) {
            const Vec3 point = first + right_axis * (i % 2) + (side_on_ ? up_axis : -forward_axis) * (i < 2 ? 0 : 1);
            const Vec2 place = layer.plane.to_pixels(point) * (1.0 / 16);
            if (distance(room_, side_on_ ? point : horizontal(point)) == 0)
                cells.push_back({static_cast<int>(std::floor(place.x)), static_cast<int>(std::floor(place.y))});
        }
        set_tiles(world_, cells, one_of(std::array<TileIndex, 5>{1, 1, 1, 3, 5}));
    }

    std::mt19937 random_;
    bool side_on_ = false;
    Bounds room_;
    World world_;
    EntityId block_ = EntityId::none;
    std::vector<EntityId> players_;
    std::vector<std::vector<Cell>> patches_;
};

constexpr Bounds hangar{{-10, 0, -10}, {10, 3, 10}};

}  // namespace

BOOST_AUTO_TEST_CASE(nothing_gets_out_of_a_closed_room_and_nobody_ends_in_a_solid) {
    BOOST_TEST(rc::check([](std::uint32_t seed) {
        RandomRoom room(seed);
        for (int tick = 0; tick < 600; ++tick) {
            room.step();
            RC_ASSERT(room.fault() == "");
        }
    }));
}

BOOST_AUTO_TEST_CASE(a_pilot_who_gets_out_under_a_ceiling_stays_under_it) {
    for (const double thickness : {0.0, 0.05, 0.5}) {
        // The second is a shaft, with no room beside the helicopter.
        for (const Bounds& room : {hangar, Bounds{{-1.2, 0, -2.7}, {1.2, 6, 2.7}}}) {
            BOOST_TEST_INFO_SCOPE("walls of " << thickness << " m in a room " << room.max.y << " m high");
            WorldFixture game(room_with(room, thickness, {helicopter("craft", {0, 0.75, 0})}));
            BOOST_TEST((game.world.ride(game.id, {}) == RideResult::boarded));
            game.steer(0, 1);
            game.run(300);
            BOOST_TEST(near(game["craft"].bounds.max.y, room.max.y, 0.01));
            game.world.dismount(game.id);
            BOOST_TEST(holds(room, game.ada().bounds));
            BOOST_TEST(game.max_over(120, [&] { return !holds(room, game.ada().bounds); }) == 0);
            BOOST_TEST(game.ada().teleports == 0U);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_pilot_does_not_get_out_between_bars) {
    std::vector entities{ground(), helicopter("craft", {0, 0.75, 0})};
    for (int bar = -10; bar < 10; ++bar) entities.push_back(solid("bar", {0.05, 3, 0.05}, {1.1, 1.5, 0.4 * bar + 0.2}));
    WorldFixture game(world_of(entities, {-2, 0, 0}));
    game.world.ride(game.id, {});
    game.world.dismount(game.id);
    BOOST_TEST(near(game.feet(), {-1.5, 0, 0}, 0.01));
}

BOOST_AUTO_TEST_CASE(a_pilot_with_nowhere_to_stand_returns_to_the_spawn_point) {
    EntityDef craft = helicopter("craft", {0, 0.5, 0});
    craft.shape.size.y = 0.9;
    std::vector entities = walls_around({{-3, 0, -3}, {3, 1, 3}}, 0.1);
    entities.insert(entities.end(), {ground(), craft});
    WorldFixture game(world_of(entities, {20, 0, 0}));
    game.world.place(game["craft"].id, {17, 0.5, 0}, {});
    game.world.ride(game.id, {});
    game.world.place(game["craft"].id, {0, 0.5, 0}, {});
    game.world.dismount(game.id);
    game.run(1);
    BOOST_TEST(near(game.feet(), {20, 0, 0}, 1e-6));
}

BOOST_AUTO_TEST_CASE(one_who_arrives_at_a_taken_spot_stands_beside_it_under_the_ceiling) {
    const Vec3 corner{8.9, 0, 7.4};
    for (const EntityKind kind : {EntityKind::helicopter, EntityKind::platform, EntityKind::solid}) {
        for (const double thickness : {0.0, 0.3}) {
            BOOST_TEST_INFO_SCOPE(name_of(kind) << " within walls of " << thickness << " m");
            WorldFixture game(
                room_with(hangar, thickness, {box("thing", kind, {2, 1.5, 5}, corner + up_axis * 0.75)}, corner));
            BOOST_TEST(near(game.feet(), {7.6, 0, 7.4}, 0.01));
            game.world.place(game.id, corner, {});
            BOOST_TEST(near(game.feet(), {7.6, 0, 7.4}, 0.01));
            // As one who comes back to a saved place.
            LastPositions(std::vector{LastPosition{"ada", {corner}}}).restore_position(game.world, game.id);
            BOOST_TEST(near(game.feet(), {7.6, 0, 7.4}, 0.01));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_spawn_point_deep_in_the_ground_is_not_left_by_its_underside) {
    BOOST_TEST(near(WorldFixture(world_of({solid("ground", {90, 4, 90}, {0, -2, 0})}, {0, -4.5, 0})).feet(), {}, 1e-5));
    BOOST_TEST(near(WorldFixture(world_of({solid("ground", {200, 200, 200}, {})})).feet(), {0, 100, 0}, 1e-5));
}

BOOST_AUTO_TEST_CASE(a_character_whom_a_helicopter_presses_against_a_wall_stays_on_her_side) {
    for (const double thickness : {0.0, 0.3}) {
        for (const double speed : {1.0, 5.0, 40.0}) {
            BOOST_TEST_INFO_SCOPE("a wall of " << thickness << " m at " << speed << " m/s");
            WorldFixture game(room_with(hangar, thickness, {helicopter("craft", {7, 1, 0})}, {9, 0, 0}));
            game.steer(1, 0);
            BOOST_TEST(game.max_over(240, [&] {
                WorldApi(game.world).set_velocity(game["craft"].id, {speed, 0, 0});
                return game.feet().x;
            }) < 9.705);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_tile_that_is_set_on_a_player_or_a_crate_moves_it_to_the_nearest_free_spot) {
    for (const double depth : {1.0, 3.0}) {
        TileLayer layer = side_view({"#########"});
        layer.depth = depth;
        EntityDef load = box("crate", EntityKind::crate, {0.5, 0.5, 0.5}, {6.5, 0.25, 0});
        load.plane = layer.plane;
        WorldFixture game(side_scroller(layer, {3.6, 0, 0}, {load}));
        game.run(90);
        set_tiles(game.world, {{3, -1}, {6, -1}}, 1);
        game.run(60);
        BOOST_TEST(near(game.feet(), {3.6, 1, 0}, 0.01));
        BOOST_TEST(near(game["crate"].pose.position, {6.5, 1.25, 0}, 0.02));
    }
}

BOOST_AUTO_TEST_CASE(new_tiles_put_nothing_over_an_edge) {
    for (const bool side_on : {true, false}) {
        BOOST_TEST_INFO_SCOPE("side on: " << side_on);
        TileLayer layer = side_view({"####..###"});
        layer.depth = 1;
        WorldDef def =
            side_scroller(layer, {3.6, 0, 0}, {box("crate", EntityKind::crate, {0.5, 0.5, 0.5}, {6.4, 0.25, 0})});
        if (!side_on) def.character.plane.reset();
        WorldFixture game(def);
        set_tiles(game.world, {{3, -1}, {3, -2}, {6, -1}, {6, -2}}, 1);
        game.run(60);
        BOOST_TEST(near(game.feet(), {2.7, 0, 0}, 0.01));
        BOOST_TEST(near(game["crate"].pose.position, {7.25, 0.25, 0}, 0.02));
    }
}

BOOST_AUTO_TEST_CASE(new_tiles_beside_a_thin_wall_are_left_on_the_inside) {
    const TileLayer layer = side_view({".#########.", ".#.......#.", ".#.......#.", "###########"});
    WorldFixture game(
        side_scroller(layer, {2.5, 0, 0}, {box("crate", EntityKind::crate, {0.4, 0.4, 0.4}, {2.3, 0.2, 0})}));
    set_tiles(game.world, {{2, -1}, {2, -2}, {3, -1}, {3, -2}, {4, -1}, {4, -2}, {5, -1}, {5, -2}}, 1);
    game.run(1);
    BOOST_TEST(near(game["crate"].pose.position, {6.2, 0.2, 0}, 0.02));
    BOOST_TEST(near(game.feet(), {6.7, 0, 0}, 0.02));
}

BOOST_AUTO_TEST_CASE(one_who_is_walled_in_returns_to_the_spawn_point) {
    WorldFixture game(side_scroller(side_view({"###...", "#.#...", "#.#...", "######"}), {4.5, 0, 0}));
    game.world.place(game.id, {1.5, 0, 0}, {});
    set_tiles(game.world, {{1, -1}}, 1);
    game.run(1);
    BOOST_TEST(near(game.feet(), {4.5, 0, 0}, 1e-6));
}

BOOST_AUTO_TEST_CASE(a_solid_that_is_put_on_a_player_or_a_crate_does_not_take_it_through_a_wall) {
    WorldFixture game(room_with(hangar, 0.05, {crate("crate", {9.4, 0.5, 2})}, {9.6, 0, 0}));
    game.run(90);
    game.world.add(solid("block", {4, 3, 20}, {8, 1.5, 0}), "");
    game.run(30);
    BOOST_TEST(near(game.feet(), {5.7, 0, 0}, 0.01));
    BOOST_TEST(near(game["crate"].pose.position, {5.5, 0.5, 2}, 0.02));
}

BOOST_AUTO_TEST_CASE(a_thing_that_is_let_go_of_stays_on_its_holders_side_of_a_wall) {
    for (const double thickness : {0.0, 0.05}) {
        for (const double size : {0.2, 1.0, 2.5}) {
            BOOST_TEST_INFO_SCOPE("a crate of " << size << " m at a wall of " << thickness << " m");
            EntityDef load = box("crate", EntityKind::crate, {size, size, size}, {6, size / 2, 0});
            load.grabbable = true;
            WorldFixture game(room_with(hangar, thickness, {load}, {9.7, 0, 0}));
            game.world.look(game.id, yaw_rotation(-pi / 2, -0.5));
            BOOST_TEST((game.world.grab(game.id, {}) == GrabResult::grabbed));
            game.run(1);
            game.world.release(game.id);
            game.run(120);
            BOOST_TEST(holds(hangar, game["crate"].bounds, 0.02));
            BOOST_TEST(game["crate"].teleports == 0U);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_body_on_a_plane_is_not_held_by_what_reaches_into_it_from_outside_the_plane) {
    EntityDef puck = crate("puck", {5, 0, 0}, {4, 0, 0});
    puck.plane = Plane{};
    WorldFixture floor(world_of({ground(), puck}));
    floor.run(6);
    BOOST_TEST(near(floor["puck"].pose.position, {5.4, 0, 0}, 0.05));

    puck.plane->kind = PlaneKind::wall;
    puck.pose.position.y = 3;
    WorldFixture wall(world_of({ground(), solid("backdrop", {40, 20, 1}, {0, 10, -0.7}), puck}, {0, 0, 5}));
    wall.run(6);
    BOOST_TEST(near(wall["puck"].pose.position, {5.4, 2.95, 0}, 0.05));
}

BOOST_AUTO_TEST_CASE(a_heavy_body_does_not_press_a_light_one_through_the_floor) {
    for (const double thickness : {0.0, 0.02}) {
        EntityDef pebble = box("pebble", EntityKind::crate, {0.2, 0.2, 0.2}, {5, 0.1, 0});
        pebble.mass = 0.05;
        EntityDef weight = crate("weight", {5, 2, 0}, {0, -10, 0});
        weight.mass = 5000;
        WorldFixture game(room_with(hangar, thickness, {pebble, weight}));
        BOOST_TEST(game.max_over(180, [&] { return -game["pebble"].pose.position.y; }) < 0);
    }
}

BOOST_AUTO_TEST_CASE(a_lift_passes_through_its_riders_at_a_roof) {
    for (const double speed : {1.0, 20.0}) {
        WorldFixture game(world_of({ground(), deck({0, speed, 0}), solid("roof", {20, 0.2, 20}, {0, 3.1, 0}),
                                    crate("crate", {3, 0.5, 0}, {0, speed, 0})}));
        BOOST_TEST(game.max_over(420, [&] { return std::max(game.ada().bounds.max.y, game["crate"].bounds.max.y); }) <
                   3.05);
        BOOST_TEST(near(game.feet(), {}, 1e-3));
        BOOST_TEST(near(game["crate"].pose.position, {3, 0.5, 0}, 0.1));
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::sim
