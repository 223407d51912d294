#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "server/geometry/prefetch.hpp"
#include "server/sim/capsule.hpp"
#include "server/sim/node.hpp"
#include "server/sim/obstacles.hpp"
#include "server/sim/terrain.hpp"

namespace helipad::sim {

// The entities and tiles that movement works on: all of them in a World, and some in a Replica.
// Every list is in order of id.
class Scene {
public:
    Scene(int ticks_a_second, double pull, CharacterDef characters, Tick first_tick);
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;
    virtual ~Scene() = default;

    Node& add(EntityId id, std::shared_ptr<const EntityDef> def, Role role, const Pose& pose,
              const std::optional<Motion>& motion = {});
    Node& add_part(EntityId id, std::shared_ptr<const EntityDef> def, Node& parent);
    // With its parts.
    void remove(Node& node);
    void set_role(Node& node, Role role);
    // Makes sure that every tick moves it.
    void make_kinematic(Node& node);
    // Call when the chunk has changed. The layer must outlive the scene, or be removed from it.
    void update_chunk(const TileLayer& layer, Cell chunk);
    void remove_layer(const TileLayer& layer);

    // The node wakes, and its bounds, its parts and the index of obstacles follow.
    void move(Node& node, const Pose& pose, const Twist& twist);
    // Likewise, with the velocity and spin that it has.
    void move(Node& node, const Pose& pose) { move(node, pose, {node.velocity, node.spin}); }
    // Puts a node elsewhere without its travelling there, and whatever rides it too.
    void teleport(Node& node, const Pose& pose);
    // Turns a character that is on foot.
    void set_yaw(Node& node, double yaw);
    // These two are for a dynamic body, in the world's axes. They leave the index of obstacles alone, so that many
    // scripts can move and look around in one tick.
    void set_velocity(Node& body, Vec3 velocity);
    void set_spin(Node& body, Vec3 spin);
    void set_motion(Node& node, const Motion& motion);
    // From now on no motion says where it is.
    void clear_motion(Node& node);
    // The vehicle wakes.
    void set_occupant(Node& vehicle, std::uint32_t seat, EntityId occupant);
    // The only way to change a dynamic body's own state. The body wakes.
    Loose& edit_body(Node& body) {
        rouse(body);
        return const_cast<Loose&>(*body.loose);
    }
    // Whatever rides the node goes on by itself, as fast as it went.
    void release_riders(const Node& node);
    // Its rigid body is made again, from the node, before the next step.
    void renew_body(Node& node);
    // Takes in the bodies that the physics has woken.
    void collect_woken();
    // Call when restless bodies have been marked as dormant.
    void drop_dormant();

    // A suspended node is as it was last placed.
    [[nodiscard]] Node* find(EntityId id) const;
    [[nodiscard]] std::size_t size() const { return nodes_.size(); }
    [[nodiscard]] std::span<Node* const> all(Role role) const { return roles_.at(static_cast<std::size_t>(role)); }
    // The loose bodies that are not dormant.
    [[nodiscard]] std::span<Node* const> restless() const { return restless_; }
    // Replaces the contents of `found`.
    void find_obstacles(const Bounds& region, std::vector<Obstacle>& found);

    // For a loop over one of those lists that reads most of each node. It fetches the next ones from memory meanwhile.
    static void for_each(std::span<Node* const> nodes, const auto& visit) {
        const auto early = [](const Node* node) { prefetch(node); };
        const auto late = [](const Node* node) {
            if (node->walker) return prefetch(node->walker.get());
            prefetch(node->def.get());
            prefetch(node->loose.get());
            if (node->motion && node->motion->follow) prefetch(node->motion->follow->path.get());
        };
        for (Node* node : looking_ahead(nodes, early, late)) visit(*node);
    }

    [[nodiscard]] Capsule capsule_at(Vec3 feet) const { return {feet, character.radius, character.height}; }
    [[nodiscard]] std::uint32_t ticks_in(double seconds) const;
    [[nodiscard]] double seconds_between(Tick from, Tick to) const {
        return static_cast<double>(to - from) / tick_rate;
    }

    const int tick_rate;
    const double dt;
    const double gravity;
    const CharacterDef character;
    Tick tick;                   // during a step, the one that it starts from
    std::uint64_t changes = 0;   // grows whenever a node is added, moved or removed
    std::uint64_t rousings = 0;  // and this whenever a dormant one is roused

    Terrain terrain;
    std::vector<Contact> character_contacts;  // of loose bodies that have a script, in this tick, by body
    std::vector<Obstacle> nearby;             // for whoever moves, so that a tick need not allocate

    // There is physics only while something is loose.
    std::unique_ptr<Physics> physics;
    std::vector<EntityId> bodies_to_make;
    bool terrain_to_make = false;  // also under bodies that sleep

protected:
    // A subclass may mark kinematic nodes that touch nothing as suspended, and then places them itself. This takes
    // them out of all(). One is resumed as soon as the scene is asked to change it.
    void drop_suspended();

private:
    virtual void on_added(Node& /*node*/) {}
    virtual void on_removing(Node& /*node*/) {}
    virtual void on_resumed(Node& /*node*/) {}

    Node& create(EntityId id, std::shared_ptr<const EntityDef> def, Role role, Node* parent);
    [[nodiscard]] Node*& shortcut_to(EntityId id) const {
        return shortcuts_[static_cast<std::size_t>(id) & (shortcuts_.size() - 1)];
    }
    void moved(Node& node);
    void rouse(Node& node);
    void resume(Node& node);
    void drop_body(BodyId& body);
    void touch_index(const Node& node);
    void index_fixed();
    void index_moving();

    boost::unordered_flat_map<EntityId, std::unique_ptr<Node>> nodes_;
    // The node last found for each value of an id's low bits. Nodes that were made together lie together here.
    mutable std::vector<Node*> shortcuts_{nullptr};
    std::array<std::vector<Node*>, static_cast<std::size_t>(Role::part) + 1> roles_;
    std::vector<Node*> restless_;

    ObstacleIndex fixed_, moving_;
    bool fixed_stale_ = true;
    bool moving_stale_ = true;
};

// These two keep a list of nodes in order of id.
template <typename Pointer>
void insert_by_id(std::vector<Pointer>& list, Node& node) {
    list.insert(std::ranges::upper_bound(list, node.id, {}, &Entity::id), &node);
}

template <typename Pointer>
void erase_by_id(std::vector<Pointer>& list, const Node& node) {
    const auto found = std::ranges::lower_bound(list, node.id, {}, &Entity::id);
    if (found != list.end() && *found == &node) list.erase(found);
}

}  // namespace helipad::sim
