#pragma once

#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/client/scene.hpp"
#include "core/wire/entity_state.hpp"

// Converts protocol messages to math types. Each function throws BadMessage for an invalid value.
namespace helipad::client {

struct BadMessage : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Beyond this, a double cannot hold every tick.
inline constexpr std::uint64_t max_tick = std::uint64_t{1} << 53U;

Tick tick_from(std::uint64_t tick);
double require_finite(double number);
double require_positive(double number);

template <typename Number>
Vec3 vec3_from(const std::vector<Number>& list) {
    if (list.empty()) return {};
    if (list.size() != 2 && list.size() != 3) throw BadMessage("a vector of the wrong length");
    return {require_finite(list[0]), require_finite(list[1]), list.size() == 3 ? require_finite(list[2]) : 0};
}

template <typename Number>
Quat quat_from(const std::vector<Number>& list) {
    if (list.empty()) return {};
    if (list.size() != 4) throw BadMessage("a rotation of the wrong length");
    const Quat rotation{require_finite(list[0]), require_finite(list[1]), require_finite(list[2]),
                        require_finite(list[3])};
    if (rotation == Quat{0, 0, 0, 0}) throw BadMessage("a rotation of zero length");
    return normalized(rotation);
}

Plane plane_from(const wire::Plane& plane);
std::vector<CurvePoint> anchors_from(const wire::Path& path);
std::shared_ptr<const Path> path_from(const wire::Path& path, const Terrain& terrain);
TileLayer layer_from(const wire::TileLayer& layer, const Terrain& terrain);
Chunk chunk_from(const wire::TileChunk& chunk, const Terrain& terrain);
Shape shape_from(const wire::Shape& shape);
Motion motion_from(const wire::Motion& motion, const Terrain& terrain);
Placement placement_from(const protocol::EntityState& state);

}  // namespace helipad::client
