#pragma once

#include <cstdint>
#include <vector>

#include "core/math/spatial_index.hpp"
#include "core/movement/entities/entity_store.hpp"

// Characters are not in the physics, but they have a mass to the dynamic bodies that run into them.
namespace helipad::sim {

inline constexpr double character_mass = 70;

// A body that is about to strike a character shares its momentum with it, without bouncing.
class CharacterImpacts {
public:
    void start_step(EntityStore& store);
    // Call for each body that is awake, in order of id, when it has its own velocity for the step. `frame` is its
    // carrier's.
    void resolve(EntityStore& store, SimEntity& body, const Velocities& frame);

private:
    static constexpr double cell_size = 4;

    void index_characters(const EntityStore& store);

    SpatialIndex index_{cell_size};
    bool indexed_ = false;
    std::vector<SimEntity*> characters_;  // those on foot
    std::vector<Bounds> boxes_;
    std::vector<std::uint32_t> hits_;
};

// Call when a character comes to stand on a dynamic body. A light one is stopped, and does not carry it off.
void slow_body_underfoot(EntityStore& store, const SimEntity& character, SimEntity& body);

}  // namespace helipad::sim
