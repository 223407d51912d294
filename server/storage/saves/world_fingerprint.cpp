#include "server/storage/saves/world_fingerprint.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <string_view>

#include <fmt/format.h>

#include "server/storage/common/block_file.hpp"

namespace helipad::storage {
namespace {

class FingerprintHasher {
public:
    template <typename... Values>
    FingerprintHasher& operator()(const Values&... values) {
        (add(values), ...);
        return *this;
    }
    [[nodiscard]] std::uint32_t value() const { return value_; }

private:
    void add(std::string_view text) { value_ = crc32_of(";", crc32_of(text, value_)); }
    // In millionths, as another build may differ in the last bits.
    void add(double number) {
        constexpr double most = 1e18;
        const fmt::format_int digits(std::llround(std::clamp(number * 1e6, -most, most)));
        add(std::string_view(digits.data(), digits.size()));
    }
    void add(Vec3 v) { (*this)(v.x, v.y, v.z); }
    void add(const Pose& p) { (*this)(p.position, p.rotation.x, p.rotation.y, p.rotation.z, p.rotation.w); }
    void add(const Plane& p) { (*this)(p.kind == PlaneKind::wall, p.origin, p.yaw, p.pixels_per_meter); }

    std::uint32_t value_ = 0;
};

// Whatever else the file says of an entity is never saved, so there the file always wins.
std::uint32_t fingerprint_of(const sim::EntityDef& entity) {
    const Bounds extent = bounds_of(entity.shape, {});
    FingerprintHasher hasher;
    hasher(name_of(entity.kind), entity.parent, extent.min, extent.max, entity.pose, entity.velocity, entity.spin);
    if (const auto& f = entity.follow) {
        hasher(f->path->name, f->speed, f->progress, f->loop, f->ping_pong, f->wait, f->cubic, f->rotates, f->h_offset,
               f->v_offset);
    }
    if (entity.track) {
        hasher(entity.track->start);
        for (const Track::Keyframe& key : entity.track->keys) hasher(key.seconds, key.position);
    }
    if (entity.plane) hasher(*entity.plane);
    return hasher.value();
}

std::uint32_t fingerprint_of(const Path& path) {
    FingerprintHasher hasher;
    hasher(path.bake_interval);
    if (path.plane) hasher(*path.plane);
    for (const CurvePoint& anchor : path.anchors) hasher(anchor.position, anchor.in, anchor.out);
    return hasher.value();
}

std::uint32_t fingerprint_of(const sim::Joint& joint) {
    FingerprintHasher hasher;
    hasher(sim::joint_type_names.at(static_cast<std::size_t>(joint.type)), joint.frame_a, joint.frame_b,
           joint.winch.length, joint.winch.speed);
    if (joint.limits) hasher("limits", joint.limits->min, joint.limits->max);
    if (const auto& motor = joint.motor)
        hasher(motor->speed, motor->target.has_value(), motor->target.value_or(0), motor->force.value_or(-1));
    return hasher.value();
}

void add_script(FingerprintHasher& hasher, const std::shared_ptr<const sim::ScriptDef>& script) {
    hasher(script ? script_file_name(*script) : std::string());
}

}  // namespace

std::uint32_t script_fingerprint(const sim::ScriptDef& script) {
    std::uint32_t fingerprint = crc32_of(script.source);
    for (const auto& module : script.modules) fingerprint = crc32_of(module->source, fingerprint);
    return fingerprint;
}

std::string script_file_name(const sim::ScriptDef& script) {
    return std::filesystem::path(script.file).filename().string();
}

WorldFingerprint::WorldFingerprint(const sim::WorldDef& def) : tick_rate(def.tick_rate) {
    FingerprintHasher all;
    all(tick_rate);
    for (const sim::EntityDef& entity : def.entities) {
        all(entity.name, entities[entity.name] = fingerprint_of(entity));
        add_script(all, entity.script);
    }
    // An end that the file puts elsewhere takes its joint with it.
    for (const auto& [name, a, b, joint, part_a, part_b] : def.joints)
        all(name, joints[name] =
                      FingerprintHasher()(fingerprint_of(joint), a, a.empty() ? 0 : entities.at(a), b, entities.at(b))
                          .value());
    for (const auto& path : def.paths) all(path->name, paths[path->name] = fingerprint_of(*path));
    for (const TileLayer& layer : def.tile_layers) {
        LayerNames& names = layers.emplace_back(LayerNames{layer.name});
        all(layer.name, layer.plane, layer.tile_size.x, layer.tile_size.y);
        for (const Tile& tile : layer.tiles) all(names.tiles.emplace_back(tile.name));
    }
    for (const sim::SpawnerDef& spawner : def.spawners) {
        spawners.push_back({spawner.name, spawner.interval});
        add_script(all(spawner.name, spawner.interval), spawner.entity.script);
    }
    for (const sim::EntityDef& entity : def.templates)
        add_script(all(entity.name, fingerprint_of(entity)), entity.script);
    for (const Plane& plane : def.planes) all(plane.name);
    add_script(all, def.script);
    for (const auto& script : def.scripts) all(script->source);
    for (const sim::ScriptDef& controller : def.controller_files) all(controller.source);
    digest = all.value();
}

}  // namespace helipad::storage
