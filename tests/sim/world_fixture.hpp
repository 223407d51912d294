#pragma once

#include <numbers>
#include <ostream>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "server/sim/world/world.hpp"
#include "tests/support/world_defs.hpp"

namespace helipad::sim {

inline constexpr double pi = std::numbers::pi;
inline constexpr double g = 9.81;
inline constexpr double dt = 1.0 / 60;

// The crates and helicopters that nobody holds.
inline std::vector<const Entity*> bodies_of(const World& world) {
    std::vector<const Entity*> bodies;
    for (const Entity* entity : world.entities()) {
        const Entity* const carrier = world.find(entity->carrier);
        const bool held = carrier != nullptr && carrier->def->kind == EntityKind::character;
        if (is_dynamic(entity->def->kind) && !held) bodies.push_back(entity);
    }
    return bodies;
}

// A world with one player, Ada.
struct WorldFixture {
    explicit WorldFixture(WorldDef def, Tick first_tick = 0)
        : world(std::move(def), first_tick), id(world.add_character("ada").value_or(EntityId::none)) {}

    const Entity& operator[](std::string_view name) const {
        const Entity* entity = world.find(name);
        BOOST_TEST_REQUIRE(entity != nullptr);
        return *entity;
    }
    [[nodiscard]] const Entity& ada() const { return *world.find(id); }
    [[nodiscard]] Vec3 feet() const { return ada().pose.position; }
    // In the frame of the entity named "deck".
    [[nodiscard]] Pose on_deck(std::string_view name) const {
        return inverse((*this)["deck"].pose) * (*this)[name].pose;
    }

    void steer(double x, double y) { world.steer(id, {{x, y}}); }
    void run(int ticks) {
        for (int i = 0; i < ticks; ++i) world.step();
    }
    // The greatest that `measure` gives after any of the ticks.
    template <typename Measure>
    double max_over(int ticks, Measure measure) {
        double result = -1e300;
        for (int i = 0; i < ticks; ++i) {
            world.step();
            const auto value = static_cast<double>(measure());
            if (!(value <= result) && !std::isnan(result)) result = value;
        }
        return result;
    }
    // How far an entity strays on the deck.
    double drift(std::string_view name, int ticks) {
        const Vec3 start = on_deck(name).position;
        return max_over(ticks, [&] { return distance(on_deck(name).position, start); });
    }
    template <typename Wanted>
    std::vector<Wanted> events() {
        std::vector<Wanted> found;
        for (const WorldEvent& event : world.take_events())
            if (const auto* wanted = std::get_if<Wanted>(&event)) found.push_back(*wanted);
        return found;
    }

    World world;
    EntityId id;
};

inline boost::test_tools::predicate_result near(Vec3 actual, Vec3 expected, double tolerance) {
    boost::test_tools::predicate_result result(distance(actual, expected) <= tolerance);
    result.message() << "(" << actual.x << ", " << actual.y << ", " << actual.z << ") is not (" << expected.x << ", "
                     << expected.y << ", " << expected.z << ")";
    return result;
}

inline boost::test_tools::predicate_result near(double actual, double expected, double tolerance) {
    boost::test_tools::predicate_result result(std::abs(actual - expected) <= tolerance);
    result.message() << actual << " is not " << expected;
    return result;
}

inline bool is_finite(const Entity& entity) {
    const Quat& q = entity.pose.rotation;
    return std::isfinite(length(entity.pose.position) + length(entity.velocity) + length(entity.own_velocity) +
                         length(entity.spin) + q.x + q.y + q.z + q.w);
}

// A slab whose top rises towards -Z at `angle`, through the point `foot`.
inline EntityDef ramp(double angle, Vec3 foot) {
    EntityDef def = scenes::solid("ramp", {10, 1, 60}, {});
    def.pose.rotation = yaw_rotation(0, angle);
    def.pose.position = foot - def.pose.rotation * up_axis * 0.5;
    return def;
}

// A wall 4 m high whose face is at z = -2, with a ladder up it.
inline std::vector<EntityDef> ladder_wall(EntityKind ladder_kind) {
    EntityDef ladder = scenes::box("ladder", ladder_kind, {1, 4, 0.1}, {0, 2, -1.95});
    ladder.climbable = true;
    return {scenes::ground(), scenes::solid("wall", {10, 4, 40}, {0, 2, -22}), ladder};
}

}  // namespace helipad::sim
