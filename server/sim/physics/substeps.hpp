#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>

#include <Jolt/Jolt.h>

#include <Jolt/Physics/PhysicsSystem.h>

#include "core/movement/bodies/physics.hpp"

namespace helipad::sim {

// How far something may go in one step and still count as standing still, to a body with that inner radius.
inline double slow_travel(double inner_radius) {
    constexpr double least = 0.01;  // Jolt finds contacts twice as far ahead
    return std::max(inner_radius / 4, least);
}

// Either way round. `passing` is sorted.
inline bool is_passing(std::span<const Physics::BodyPair> passing, Physics::BodyPair pair) {
    return std::ranges::binary_search(passing, pair) ||
           std::ranges::binary_search(passing, Physics::BodyPair{pair.second, pair.first});
}

// Jolt sweeps a fast body against what stands still. For things that both move, or a platform that moves fast, a step
// is divided at the moments when they meet. Most steps have none, and stay whole.
class Substeps {
public:
    explicit Substeps(JPH::PhysicsSystem& system) : system_(system) {}

    void add(const JPH::Body& dynamic);

    // `passing` is sorted, and `contacts` is how many the last step had.
    void start(double seconds, std::span<const Physics::BodyPair> passing, std::size_t contacts);
    // The length of the next one, for which the system is made ready. Nothing when the step is over.
    std::optional<double> next();
    // Puts what touched nothing where a whole step would have.
    void finish(std::span<const Touch> touches);

private:
    [[nodiscard]] double time_to_next_impact() const;

    JPH::PhysicsSystem& system_;
    double min_inner_radius_ = std::numeric_limits<double>::max();
    std::span<const Physics::BodyPair> passing_;
    double seconds_left_ = 0;
    double last_length_ = 0;   // the length of the substep before
    double missed_fall_ = 0;   // for each unit of gravity
    std::size_t allowed_ = 0;  // how many more there may be
    std::size_t reserve_ = 0;  // once only so many are left, they share the rest of the step evenly
};

}  // namespace helipad::sim
