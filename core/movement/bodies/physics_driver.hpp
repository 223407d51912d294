#pragma once

#include <cstdint>

#include "core/movement/bodies/character_impacts.hpp"
#include "core/movement/entities/entity_store.hpp"

namespace helipad::sim {

// Keeps the rigid bodies in sync with the entities, and steps them. The physics starts small, and is recreated larger
// when it runs out of capacity.
class PhysicsDriver {
public:
    explicit PhysicsDriver(PhysicsFactory make_physics) : make_physics_(make_physics) {}

    // Moves the dynamic bodies on by one tick.
    void step(EntityStore& store);

    [[nodiscard]] std::uint64_t overflows() const { return overflows_; }

private:
    void create_physics(EntityStore& store);

    PhysicsFactory make_physics_;
    CharacterImpacts impacts_;
    std::size_t contact_capacity_ = 0;
    std::uint64_t overflows_ = 0;
};

}  // namespace helipad::sim
