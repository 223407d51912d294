#include "server/formats/world_file/import_validation.hpp"

#include <fmt/format.h>

#include "server/formats/world_file/mesh_tools.hpp"
#include "server/formats/world_file/parsing/error_text.hpp"
#include "server/formats/world_file/parsing/json_keys.hpp"
#include "server/formats/world_file/read_entity.hpp"

namespace helipad::formats {
namespace {

void validate_number(const SourceLocation& source, std::string_view what, double number, NumberRange range) {
    if (number >= range.min && number <= range.max) return;
    fail_at(source,
            fmt::format("its {} must be from {:.10g} to {:.10g}, not {:.10g}", what, range.min, range.max, number));
}

void validate_vector(const SourceLocation& source, std::string_view what, Vec3 vector, double limit = max_distance) {
    for (const double number : {vector.x, vector.y, vector.z})
        validate_number(source, what, number, plus_or_minus(limit));
}

void validate_count(const SourceLocation& source, std::string_view what, std::size_t count, std::size_t limit) {
    if (count > limit) fail_at(source, fmt::format("it passes the limit of {} {}", limit, what));
}

bool validate_mesh(const SourceLocation& source, Shape& shape) {
    validate_count(source, "triangles", shape.mesh->triangles.size(), max_triangles);
    for (const Vec3 vertex : shape.mesh->vertices) validate_vector(source, "coordinates in metres", vertex);
    if (shape.type == ShapeType::mesh) shape = mesh_shape(without_degenerate_triangles(*shape.mesh));
    return !shape.mesh->triangles.empty();
}

void validate_follow(const SourceLocation& source, const PathFollow& follow, sim::EntityKind kind) {
    const double scale = units_per_meter(*follow.path);
    validate_number(source, "speed", follow.speed, plus_or_minus(speed_limit(kind) * scale));
    validate_number(source, "progress", follow.progress, plus_or_minus(1e12));
    validate_number(source, "wait", follow.wait, up_to(max_seconds));
    validate_vector(source, "offset", {follow.h_offset, follow.v_offset, 0}, max_distance * scale);
}

Track validated_track(const SourceLocation& source, const Track& track, sim::EntityKind kind) {
    validate_count(source, "keys in a track", track.keys.size(), max_path_points);
    validate_number(source, "track's start in seconds", track.start, plus_or_minus(1e12));
    std::vector<Track::Keyframe> keys;
    for (const Track::Keyframe& key : track.keys) {
        const Track::Keyframe last = keys.empty() ? Track::Keyframe{0, key.position} : keys.back();
        validate_number(source, "track's times in seconds", key.seconds, {last.seconds, max_seconds});
        validate_vector(source, "track's coordinates in metres", key.position);
        const double seconds = key.seconds - last.seconds;
        if (seconds > 0 && distance(key.position, last.position) > speed_limit(kind) * seconds)
            keys.push_back({key.seconds, last.position, key.rotation});
        keys.push_back(key);
    }
    return Track(std::move(keys), track.start);
}

}  // namespace

void validate_plane(const SourceLocation& source, const Plane& plane) {
    validate_vector(source, "plane's origin", plane.origin);
    validate_number(source, "pixels_per_meter", plane.pixels_per_meter, {0.01, 10'000});
}

void validate_path(const SourceLocation& source, const Path& path, WorldDraft& draft) {
    validate_count(source, "paths", draft.world.paths.size() + 1, max_paths);
    validate_count(source, "points in a path", path.anchors.size(), max_path_points);
    validate_number(source, "bake_interval", path.bake_interval, {0.001, 1e6});
    for (const CurvePoint& anchor : path.anchors)
        for (const Vec3 vector : {anchor.position, anchor.in, anchor.out})
            validate_vector(source, "coordinates", vector, max_distance * units_per_meter(path));
    draft.baked_points += path.curve.baked_distances().size();
    validate_count(source, "baked points in all paths; raise their bake_interval", draft.baked_points,
                   max_baked_points);
}

void validate_spawn_point(const SourceLocation& source, const sim::SpawnPoint& point, const sim::WorldDef& world) {
    validate_count(source, "spawn points", world.spawn_points.size() + 1, max_spawn_points);
    validate_vector(source, "position in metres", point.position);
    validate_number(source, "yaw", point.yaw, plus_or_minus(1000));
    if (const std::string why = out_of_bounds(world, point.position); !why.empty()) fail_at(source, why);
}

std::string validate_layer(const SourceLocation& source, TileLayer& layer) {
    const double scale = layer.plane.pixels_per_meter;
    for (const double side : {layer.tile_size.x, layer.tile_size.y})
        validate_number(source, "tile size in metres", side / scale, {min_size, max_distance});
    validate_vector(source, "offset in metres", Vec3{layer.offset.x, layer.offset.y, 0} / scale);
    validate_number(source, "depth", layer.depth, {min_size, max_distance});
    for (const auto& [chunk, cells] : layer.chunks) {
        const Vec2 corner{chunk.x * layer.tile_size.x, chunk.y * layer.tile_size.y};
        validate_vector(source, "cells' coordinates in metres",
                        layer.plane.to_world(layer.offset + corner * chunk_side));
    }
    std::string lost;
    const NumberRange reach = plus_or_minus(max_polygon_reach * std::max(layer.tile_size.x, layer.tile_size.y));
    for (Tile& tile : layer.tiles) {
        tile.name = sanitized_name(tile.name.empty() ? "tile" : tile.name);
        for (const TilePolygon& polygon : tile.polygons)
            for (const Vec2 corner : polygon.corners)
                for (const double pixels : {corner.x, corner.y})
                    validate_number(source, "tiles' corners in pixels", pixels, reach);
        if (tile.data.size() <= max_tile_data_bytes) continue;
        tile.data.clear();
        lost = fmt::format("the data of tile {} is past the limit of {} bytes, and left out", in_quotes(tile.name),
                           max_tile_data_bytes);
    }
    return lost;
}

bool validate_shape(const SourceLocation& source, Shape& shape) {
    if (shape.mesh) return validate_mesh(source, shape);
    std::vector<double*> dimensions{&shape.radius, &shape.height};
    if (shape.type == ShapeType::box) dimensions = {&shape.size.x, &shape.size.y, &shape.size.z};
    if (shape.type == ShapeType::sphere) dimensions = {&shape.radius};
    for (double* dimension : dimensions) {
        validate_number(source, "size in metres", std::abs(*dimension), up_to(max_distance));
        if (*dimension <= 0) return false;
        *dimension = std::max(*dimension, min_size);
    }
    if (shape.type == ShapeType::capsule) shape.height = std::max(shape.height, 2 * shape.radius);
    return true;
}

void validate_entity(const SourceLocation& source, sim::EntityDef& entity) {
    validate_vector(source, "position in metres", entity.pose.position);
    const auto [x, y, z, w] = entity.pose.rotation;
    validate_number(source, "rotation's length", std::sqrt(x * x + y * y + z * z + w * w), {1e-6, 1e6});
    validate_number(source, "size in metres", max_extent(entity.shape), up_to(size_limit(entity.kind)));
    validate_number(source, "speed in metres a second", length(entity.velocity), up_to(speed_limit(entity.kind)));
    validate_number(source, "spin in radians a second", length(entity.spin), up_to(max_body_spin));
    validate_number(source, "mass", entity.mass, {0.001, 1e9});
    validate_number(source, "damping", entity.damping, up_to(1000));
    validate_number(source, "angular_damping", entity.angular_damping, up_to(1000));
    validate_count(source, "bytes of data", entity.data.size(), max_entity_data_bytes);
    if (entity.follow) validate_follow(source, *entity.follow, entity.kind);
    if (entity.track) entity.track = std::make_shared<const Track>(validated_track(source, *entity.track, entity.kind));
}

std::string LevelTotals::add(const ImportedLevel& level) {
    entities_ += level.entities.size();
    for (const LevelEntity& entity : level.entities)
        if (entity.def.shape.type == ShapeType::mesh) triangles_ += entity.def.shape.mesh->triangles.size();
    for (const LevelLayer& layer : level.layers) chunks_ += layer.layer.chunks.size();
    for (const LevelPath& path : level.paths) baked_points_ += path.path->curve.baked_distances().size();
    const auto passed = [](std::size_t limit, std::string_view what) {
        return fmt::format("what is imported passes the limit of {} {} in all", limit, what);
    };
    if (entities_ > sim::max_entities) return passed(sim::max_entities, "entities");
    if (triangles_ > max_triangles) return passed(max_triangles, "triangles");
    if (chunks_ > max_imported_chunks) return passed(max_imported_chunks, "chunks of 32 x 32 cells");
    if (baked_points_ > max_baked_points) return passed(max_baked_points, "baked points");
    return {};
}

}  // namespace helipad::formats
