#include "core/client/replication/from_wire.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "core/client/json/value_text.hpp"

namespace helipad::client {
namespace {

// Far beyond any world, and small enough that products and quotients of such numbers stay finite.
constexpr double max_magnitude = 1e15;

template <typename Piece>
const Piece& find_by_name(const std::map<std::string, Piece>& pieces, const std::string& name) {
    const auto found = pieces.find(name);
    if (found == pieces.end()) throw BadMessage("a reference to scenery that was never sent");
    return found->second;
}

Vec2 vec2_from(const std::vector<double>& list) {
    const Vec3 vector = vec3_from(list);
    return {vector.x, vector.y};
}

template <typename Number>
Vec3 point_at(const std::vector<Number>& list, int index) {
    return {require_finite(list[3 * index]), require_finite(list[3 * index + 1]), require_finite(list[3 * index + 2])};
}

std::shared_ptr<const Track> track_from(const wire::Track& track) {
    if (track.times().empty() || track.positions_size() != 3 * track.times_size()) {
        throw BadMessage("a track without a position for each time");
    }
    std::vector<Track::Keyframe> keys;
    for (int i = 0; i < track.times_size(); ++i) {
        if (require_finite(track.times(i)) < (i > 0 ? track.times(i - 1) : 0))
            throw BadMessage("a track whose times fall");
        keys.push_back({track.times(i), point_at(track.positions(), i)});
        if (track.rotations_size() != 4 * track.times_size()) continue;
        const auto first = track.rotations().begin() + 4 * std::ptrdiff_t{i};
        keys.back().rotation = quat_from(std::vector(first, first + 4));
    }
    return std::make_shared<const Track>(std::move(keys), require_finite(track.start()));
}

PathFollow follow_from(const wire::Follow& follow, const Terrain& terrain) {
    return {.path = find_by_name(terrain.paths, follow.path()),
            .speed = require_finite(follow.speed()),
            .progress = require_finite(follow.progress()),
            .loop = follow.loop(),
            .ping_pong = follow.ping_pong(),
            .wait = require_finite(follow.wait()),
            .cubic = follow.cubic(),
            .rotates = follow.rotates(),
            .h_offset = require_finite(follow.h_offset()),
            .v_offset = require_finite(follow.v_offset()),
            .tilt = follow.has_tilt() ? track_from(follow.tilt()) : nullptr};
}

TilePolygon polygon_from(const wire::TilePolygon& polygon) {
    if (polygon.points_size() % 2 != 0) throw BadMessage("a tile polygon with half a point");
    TilePolygon result{.one_way = polygon.one_way()};
    for (int i = 0; i < polygon.points_size(); i += 2) {
        result.corners.push_back({require_finite(polygon.points(i)), require_finite(polygon.points(i + 1))});
    }
    return result;
}

Mesh mesh_from(const wire::Shape& shape) {
    if (shape.vertices_size() % 3 != 0 || shape.triangles_size() % 3 != 0) throw BadMessage("a mesh that is cut short");
    Mesh mesh;
    for (int i = 0; i < shape.vertices_size() / 3; ++i) mesh.vertices.push_back(point_at(shape.vertices(), i));
    for (int i = 0; i < shape.triangles_size(); i += 3) {
        const Triangle triangle{shape.triangles(i), shape.triangles(i + 1), shape.triangles(i + 2)};
        if (std::ranges::max(triangle) >= mesh.vertices.size()) throw BadMessage("a triangle without its vertex");
        mesh.triangles.push_back(triangle);
    }
    return mesh;
}

}  // namespace

Tick tick_from(std::uint64_t tick) {
    if (tick >= max_tick) throw BadMessage("a tick that is too large");
    return static_cast<Tick>(tick);
}

double require_finite(double number) {
    if (!std::isfinite(number)) throw BadMessage("a number that is not finite");
    if (std::abs(number) > max_magnitude) throw BadMessage("a number that is too large");
    return number;
}

double require_positive(double number) {
    if (require_finite(number) < 1 / max_magnitude) throw BadMessage("a size that is not positive");
    return number;
}

Plane plane_from(const wire::Plane& plane) {
    return {.name = plane.name(),
            .kind = plane.kind() == "wall" ? PlaneKind::wall : PlaneKind::floor,
            .origin = vec3_from(plane.origin()),
            .yaw = require_finite(plane.yaw()),
            .pixels_per_meter = require_positive(plane.pixels_per_meter())};
}

std::vector<CurvePoint> anchors_from(const wire::Path& path) {
    std::vector<CurvePoint> anchors;
    for (const wire::PathPoint& point : path.points()) {
        anchors.push_back({vec3_from(point.position()), vec3_from(point.in()), vec3_from(point.out())});
    }
    return anchors;
}

std::shared_ptr<const Path> path_from(const wire::Path& path, const Terrain& terrain) {
    const auto plane = path.plane().empty() ? std::nullopt : std::optional(find_by_name(terrain.planes, path.plane()));

    // Baking takes time and memory, so the clients on one thread, such as bots, share identical paths.
    thread_local std::unordered_map<std::string, std::weak_ptr<const Path>> baked;
    thread_local std::size_t next_sweep = 0;
    if (baked.size() >= next_sweep) {
        std::erase_if(baked, [](const auto& entry) { return entry.second.expired(); });
        next_sweep = 2 * baked.size() + 1;
    }
    std::weak_ptr<const Path>& cached = baked[path.SerializeAsString()];
    if (auto shared = cached.lock(); shared && shared->plane == plane) return shared;
    auto baked_path =
        std::make_shared<const Path>(path.name(), plane, anchors_from(path), require_positive(path.bake_interval()));
    cached = baked_path;
    return baked_path;
}

TileLayer layer_from(const wire::TileLayer& layer, const Terrain& terrain) {
    const Vec2 tile_size = vec2_from(layer.tile_size());
    TileLayer result{.name = layer.name(),
                     .plane = find_by_name(terrain.planes, layer.plane()),
                     .tile_size = {require_positive(tile_size.x), require_positive(tile_size.y)},
                     .offset = vec2_from(layer.offset()),
                     .depth = require_positive(layer.depth())};
    for (const wire::Tile& tile : layer.tiles()) {
        result.tiles.push_back(
            {tile.name(), tile.solid(), tile.climbable(), tile.has_data() ? json_of(tile.data()) : ""});
        for (const wire::TilePolygon& polygon : tile.polygons())
            result.tiles.back().polygons.push_back(polygon_from(polygon));
    }
    return result;
}

Chunk chunk_from(const wire::TileChunk& chunk, const Terrain& terrain) {
    const std::size_t tiles = find_by_name(terrain.tile_layers, chunk.layer()).tiles.size();
    constexpr std::int32_t last_chunk = std::numeric_limits<std::int32_t>::max() / chunk_side - 1;
    if (std::min(chunk.x(), chunk.y()) < -last_chunk || std::max(chunk.x(), chunk.y()) > last_chunk)
        throw BadMessage("a tile chunk whose cells cannot be numbered");
    Chunk cells{};
    std::size_t filled = 0;
    for (int run = 0; run + 1 < chunk.runs_size(); run += 2) {
        const std::size_t count = chunk.runs(run);
        const std::uint32_t tile = chunk.runs(run + 1);
        if (count > cells.size() - filled || tile > tiles) throw BadMessage("a tile chunk that does not fit its layer");
        std::fill_n(cells.begin() + static_cast<std::ptrdiff_t>(filled), count, static_cast<TileIndex>(tile));
        filled += count;
    }
    return cells;
}

Shape shape_from(const wire::Shape& shape) {
    if (shape.type() == "sphere") return {.type = ShapeType::sphere, .radius = require_positive(shape.radius())};
    if (shape.type() == "capsule" || shape.type() == "cylinder") {
        return {.type = shape.type() == "capsule" ? ShapeType::capsule : ShapeType::cylinder,
                .radius = require_positive(shape.radius()),
                .height = require_positive(shape.height())};
    }
    if (shape.type() == "convex") return convex_shape(mesh_from(shape));
    if (shape.type() == "mesh") return mesh_shape(mesh_from(shape));
    const Vec3 size = vec3_from(shape.size());
    return {.size = {require_positive(size.x), require_positive(size.y), require_positive(size.z)}};
}

Motion motion_from(const wire::Motion& motion, const Terrain& terrain) {
    Motion result{.since = tick_from(motion.since()),
                  .start = {vec3_from(motion.position()), quat_from(motion.rotation())},
                  .velocity = vec3_from(motion.velocity()),
                  .spin = vec3_from(motion.spin())};
    if (motion.has_follow()) result.follow = follow_from(motion.follow(), terrain);
    if (motion.has_track()) result.track = track_from(motion.track());
    return result;
}

Placement placement_from(const protocol::EntityState& state) {
    const auto [x, y, z] = state.get_position();
    const auto [vx, vy, vz] = state.get_velocity();
    const auto [qx, qy, qz, qw] = state.get_rotation();
    return {.pose = {{x, y, z}, normalized(Quat{qx, qy, qz, qw})},
            .velocity = {vx, vy, vz},
            .carrier = state.status.carrier,
            .seat = state.status.seat != 0 ? std::optional(state.status.seat - 1) : std::nullopt,
            .stance = static_cast<Stance>(state.status.stance),
            .teleports = state.status.teleports};
}

}  // namespace helipad::client
