#pragma once

#include <algorithm>

#include "tests/support/virtual_network.hpp"

namespace helipad::testing {

// The client has exactly what is within the radius, give or take the margin, and within 1 cm and 0.5 degrees.
// It can hold only while its newest snapshot is of this tick, or nothing moves.
inline bool matches_server(const TestClient& test_client, const sim::World& world) {
    const client::Scene scene = test_client.client->latest();
    const sim::Entity* viewer = world.find(sim::EntityId{test_client.id()});
    if (viewer == nullptr || test_client.client->status() != client::Status::playing) return false;
    const auto gap = [&](const sim::Entity& entity) {
        return distance(entity.bounds, viewer->pose.position) - world.def().interest_radius;
    };
    const auto matches_entity = [&](const client::SceneEntity& seen) {
        const sim::Entity* real = world.find(sim::EntityId{seen.id});
        return real != nullptr && gap(*real) <= 2 && distance(seen.pose.position, real->pose.position) < 0.01 &&
               angle_between(seen.pose.rotation, real->pose.rotation) < 0.0087 && seen.seat == real->seat;
    };
    const auto is_present_if_in_range = [&](const sim::Entity* real) {
        return gap(*real) > 0 || scene.find(static_cast<std::uint32_t>(real->id)) != nullptr;
    };
    return std::ranges::all_of(scene.entities, matches_entity) &&
           std::ranges::all_of(world.entities(), is_present_if_in_range);
}

}  // namespace helipad::testing
