#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "server/sim/hasher.hpp"
#include "server/sim/world_scene.hpp"

namespace helipad::sim {

// Puts any entity but a part elsewhere, at rest unless a rule moves it. A character must be on foot.
// A rule goes on from there at tick `since`, but without its path.
void put_at(Scene& scene, Node& node, const Pose& pose, Tick since);

struct Home {
    EntityId entity;
    Pose start;
    bool expendable = false;
    // Where a loose body first came to rest by itself, relative to the deck if it did so on one.
    std::optional<Pose> berth;
    EntityId deck = EntityId::none;
    bool disturbed = false;
    std::uint32_t ticks_away = 0;
};

// Returns to its start whatever falls out of the world, strays beyond it, is trapped in something fixed, or was left
// elsewhere for too long.
class Homes {
public:
    Homes(double kill_height, double world_radius) : kill_height_(kill_height), world_radius_(world_radius) {}

    // Where the node is now is its home. An expendable one is given up when it leaves the world.
    void add(const Node& node, bool expendable);
    // Takes the place of the one that add() has just made, if it made one.
    void restore(const Home& home);
    [[nodiscard]] const Home* find(EntityId entity) const;
    [[nodiscard]] bool is_outside(Vec3 position) const;
    [[nodiscard]] std::optional<Pose> start_of(EntityId entity) const;
    // The node has been moved on purpose, so where it comes to rest next is not where it started.
    void disturb(EntityId entity);
    // Returns what is given up, for the caller to remove.
    [[nodiscard]] std::vector<EntityId> recall(WorldScene& scene);
    void hash(Hasher& hasher) const;

private:
    // False if there is no need to look again until the body is roused.
    bool check(WorldScene& scene, Home& home, std::vector<EntityId>& lost) const;
    static bool is_overdue(WorldScene& scene, const Node& body, Home& home);
    static void send_home(WorldScene& scene, Node& node, Home& home);

    double kill_height_, world_radius_;
    std::vector<Home> homes_;                     // in order of id
    std::vector<std::uint32_t> watched_;          // the places in `homes_` that need a check on each tick
    std::optional<std::uint64_t> watched_as_of_;  // the scene's turnover plus its rousings
};

}  // namespace helipad::sim
