#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include <Jolt/Jolt.h>

#include <Jolt/Physics/PhysicsSystem.h>

namespace helipad::sim {

// The contacts of bodies that are put in one spot grow with the square of their number. So a body that is placed deep
// in many others collides with no dynamic body until there is room for it. That keeps the number of contacts linear.
class OverlapLimit {
public:
    explicit OverlapLimit(JPH::PhysicsSystem& system) : system_(system) {}

    void add_arrival(JPH::BodyID body) { arrivals_.push_back(body); }
    // Call once before each step, with the last one's number of contacts between dynamic bodies.
    void update(std::size_t contacts);

private:
    void isolate_arrivals();
    [[nodiscard]] bool overlaps_more_than(const JPH::Body& body, int most) const;

    JPH::PhysicsSystem& system_;
    std::vector<JPH::BodyID> arrivals_;
    std::deque<JPH::BodyID> isolated_;  // in the order of their next turns
};

}  // namespace helipad::sim
