#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/sim/rovers.hpp"
#include "server/sim/scene.hpp"

namespace helipad::sim {

// The server's scene. It adds what only the rules need: the lists of all entities and of mobs, and lazy path mobs.
class WorldScene final : public Scene {
public:
    using Scene::Scene;

    // These three are not const, because they place the lazy path mobs that they return.
    [[nodiscard]] Node* find(EntityId id) {
        Node* const node = Scene::find(id);
        if (node != nullptr && node->suspended) rovers_.catch_up(*node);
        return node;
    }
    [[nodiscard]] Node& node_of(const Rovers::Rover& rover);
    [[nodiscard]] std::span<const Entity* const> entities();

    // Call after the kinematic nodes have moved. The lazy path mobs move too, and the mobs that can become lazy do.
    void move_rovers();

    [[nodiscard]] const Rovers& rovers() const { return rovers_; }
    // Mobs and their parts, and parts that are mobs, but no lazy ones.
    [[nodiscard]] std::span<Node* const> mobs() const { return mobs_; }

    std::uint64_t turnover = 0;  // grows whenever a node is added or removed

private:
    void on_added(Node& node) override;
    void on_removing(Node& node) override;
    void on_resumed(Node& node) override;

    std::vector<const Entity*> entities_;
    std::vector<Node*> mobs_;
    Rovers rovers_{tick_rate};
};

}  // namespace helipad::sim
