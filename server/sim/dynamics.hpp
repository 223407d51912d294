#pragma once

#include <cstdint>

#include "server/sim/impacts.hpp"
#include "server/sim/scene.hpp"

namespace helipad::sim {

// Keeps a scene's physics in step with its entities. It starts small, and is made anew, larger, when room runs short.
class Dynamics {
public:
    explicit Dynamics(PhysicsFactory make_physics) : make_physics_(make_physics) {}

    // Moves the loose bodies on by one tick.
    void step(Scene& scene);

    // Without a solver, the scene must hold no dynamic bodies.
    [[nodiscard]] bool has_solver() const { return make_physics_ != nullptr; }
    [[nodiscard]] std::uint64_t overflows() const { return overflows_; }

private:
    void start(Scene& scene);

    PhysicsFactory make_physics_;
    Impacts impacts_;
    std::size_t contacts_ = 0;
    std::uint64_t overflows_ = 0;
};

}  // namespace helipad::sim
