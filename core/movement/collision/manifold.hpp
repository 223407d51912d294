#pragma once

#include <vector>

#include "core/movement/collision/convex.hpp"

// The points at which two convex shapes rest on each other.
namespace helipad::sim {

struct ContactPoint {
    Vec3 on_first, on_second;
};

// Appends the corners of the area where the faces that look at each other are within `max_distance`, or else the
// nearest point.
void add_contact_points(const Convex& first, const Convex& second, const Separation& separation, double max_distance,
                        std::vector<ContactPoint>& points);
// Keeps at most four, that are deep and far apart. `centre` is the first body's centre of mass.
void reduce_contact_points(std::vector<ContactPoint>& points, Vec3 normal, Vec3 centre);

}  // namespace helipad::sim
