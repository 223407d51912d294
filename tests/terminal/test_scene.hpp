#pragma once

#include <deque>
#include <memory>
#include <string>

#include "client_sample/terminal/query/scene_queries.hpp"

namespace helipad::testing {

// A scene made by hand. The player is entity 1.
struct TestScene {
    TestScene() { add("ada", "character", {}, {}); }

    // Returns the id.
    std::uint32_t add(const std::string& name, const std::string& kind, Vec3 size, Vec3 position, Quat rotation = {}) {
        const auto id = static_cast<std::uint32_t>(scene.entities.size() + 1);
        const auto& description = descriptions.emplace_back(std::make_shared<v1::Description>());
        description->set_id(id);
        description->set_name(name);
        description->set_kind(kind);
        scene.entities.push_back({{.pose = {position, rotation}}, id, description, {.size = size}});
        return id;
    }

    void seat(std::uint32_t character, std::uint32_t vehicle) {
        entity(character).carrier = vehicle;
        entity(character).seat = 0;
    }

    client::SceneEntity& entity(std::uint32_t id) { return scene.entities.at(id - 1); }
    v1::Description& description(std::uint32_t id) { return *descriptions.at(id - 1); }
    [[nodiscard]] terminal::PlayerContext context() const {
        return terminal::player_context(scene, terrain, 1).value();
    }

    client::Scene scene;
    client::Terrain terrain;
    std::deque<std::shared_ptr<v1::Description>> descriptions;
};

}  // namespace helipad::testing
