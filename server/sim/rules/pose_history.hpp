#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "core/movement/entities/entity_store.hpp"

namespace helipad::sim {

// How the world that one player saw differs from the present one.
struct SeenWorld {
    struct Body {
        SimEntity* entity;
        std::optional<Pose> pose;  // nothing if it had not appeared yet
        double height = 0;
    };

    EntityId viewer = EntityId::none;
    std::vector<Body> bodies;  // in order of id
    // If the player's own deck is among them: how far from its present place that puts the player.
    EntityId own_deck = EntityId::none;
    Vec3 own_offset;

    [[nodiscard]] bool differs(EntityId id) const {
        return std::ranges::binary_search(bodies, id, {}, [](const Body& body) { return body.entity->id; });
    }
};

// The recent poses of the entities that clients draw in the past. Clients draw the others at the present tick.
class PoseHistory {
public:
    // `last_id` is the newest entity's.
    PoseHistory(Tick ticks_to_keep, std::uint32_t last_id) : ticks_to_keep_(ticks_to_keep), last_id_(last_id) {}

    // Call after each step.
    void record(const EntityStore& store, std::uint32_t last_id);
    // What the character's player drew `delay` ticks ago. A rider is on its deck, where the player drew that.
    // `origin` is where the query starts.
    [[nodiscard]] SeenWorld seen_by(const EntityStore& store, const SimEntity& viewer, double delay, Vec3 origin) const;

private:
    struct Sample {
        Tick tick = 0;
        Pose pose;
        EntityId deck = EntityId::none;
        Pose on_deck;
        double height = 0;
        std::uint32_t teleports = 0;
    };
    // An entity without one has lain still throughout.
    struct Track {
        std::deque<Sample> samples;
        Tick appeared = -1;      // if that was since recording began
        Tick last_carried = -1;  // the last tick at which it had a carrier
    };
    class Rewinder;

    void record(const EntityStore& store, const SimEntity& entity);

    Tick ticks_to_keep_;
    std::uint32_t last_id_;
    std::map<EntityId, Track> tracks_;
};

}  // namespace helipad::sim
