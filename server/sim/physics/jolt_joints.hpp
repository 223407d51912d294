#pragma once

#include <cstdint>
#include <map>
#include <span>

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Constraints/TwoBodyConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include "core/movement/bodies/physics.hpp"

namespace helipad::sim {

// Keeps a constraint for each joint, from step to step, so that the solver starts from its last force.
class JoltJoints {
public:
    explicit JoltJoints(JPH::PhysicsSystem& system) : system_(system) {}

    void update(std::span<const BodyJoint> joints);
    // Call before a body is destroyed.
    void remove_those_of(JPH::BodyID body);

private:
    struct Entry {
        JPH::Ref<JPH::TwoBodyConstraint> constraint;
        bool wanted = false;
    };

    void remove_if(const auto& is_gone);

    JPH::PhysicsSystem& system_;
    std::map<std::uint32_t, Entry> entries_;  // by Joint::id
};

}  // namespace helipad::sim
