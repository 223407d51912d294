#pragma once

#include <map>
#include <optional>
#include <stdexcept>
#include <string>

#include "client_sample/library/scene.hpp"
#include "protocol/entity_state.hpp"

// From the wire's values to geometry's. Each throws BadMessage for what no honest server sends.
namespace helipad::client {

struct BadMessage : std::runtime_error {
    using std::runtime_error::runtime_error;
};

double finite(double number);
double positive(double number);

template <typename Number>
Vec3 vec3_from(const google::protobuf::RepeatedField<Number>& list) {
    if (list.empty()) return {};
    if (list.size() != 2 && list.size() != 3) throw BadMessage("a vector of the wrong length");
    return {finite(list[0]), finite(list[1]), list.size() == 3 ? finite(list[2]) : 0};
}

template <typename Number>
Quat quat_from(const google::protobuf::RepeatedField<Number>& list) {
    if (list.empty()) return {};
    if (list.size() != 4) throw BadMessage("a rotation of the wrong length");
    const Quat rotation{finite(list[0]), finite(list[1]), finite(list[2]), finite(list[3])};
    if (rotation == Quat{0, 0, 0, 0}) throw BadMessage("a rotation of zero length");
    return normalized(rotation);
}

Plane plane_from(const v1::Plane& plane);
std::shared_ptr<const Path> path_from(const v1::Path& path, const Terrain& terrain);
TileLayer layer_from(const v1::TileLayer& layer, const Terrain& terrain);
Chunk chunk_from(const v1::TileChunk& chunk, const Terrain& terrain);
Shape shape_from(const v1::Shape& shape);
Motion motion_from(const v1::Motion& motion, const Terrain& terrain);
Placement placement_from(const protocol::EntityState& state);

}  // namespace helipad::client
