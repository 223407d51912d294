#include "core/client/replication/memory_limit.hpp"

#include <boost/unordered/unordered_flat_set.hpp>

#include "core/client/replication/from_wire.hpp"
#include "core/wire/space_used.hpp"

namespace helipad::client {
namespace {

// Estimates of what the client builds from each, with the entries in its indexes.
constexpr std::uint64_t entity_bytes = 2048;
constexpr std::uint64_t triangle_bytes = 256;
constexpr std::uint64_t anchor_bytes = 192;
constexpr std::uint64_t baked_point_bytes = 40;
constexpr std::uint64_t terrain_piece_bytes = 512;
constexpr std::uint64_t state_bytes = 2 * sizeof(protocol::StateHistory::Entry);

std::uint64_t bytes_for(const wire::Description& description) {
    // Its vertices and keyframes are held again, with more precision.
    return entity_bytes + 3 * std::uint64_t{wire::space_used(description)} +
           triangle_bytes * (description.shape().triangles().size() / 3);
}

std::uint64_t bytes_for(const wire::Path& path) {
    const std::vector<CurvePoint> anchors = anchors_from(path);
    std::uint64_t baked = 0;
    for (std::size_t i = 1; i < anchors.size(); ++i)
        baked += baked_point_count(anchors[i - 1], anchors[i], require_positive(path.bake_interval()));
    return anchor_bytes * anchors.size() + baked_point_bytes * baked;
}

std::uint64_t bytes_for(const Path& path) {
    return terrain_piece_bytes + 3 * path.name.size() + (path.plane ? path.plane->name.size() : 0) +
           anchor_bytes * path.anchors.size() + baked_point_bytes * path.curve.baked_distances().size();
}

// A record of each chunk's last change holds the layer's name too.
std::uint64_t chunk_bytes(const std::string& layer) {
    return terrain_piece_bytes + sizeof(Chunk) + 2 * layer.size();
}

std::uint64_t bytes_for(const TileLayer& layer) {
    std::uint64_t bytes = layer.plane.name.size() + chunk_bytes(layer.name) * (1 + layer.chunks.size());
    for (const Tile& tile : layer.tiles) {
        bytes += sizeof tile + tile.name.size() + tile.data.size();
        for (const TilePolygon& polygon : tile.polygons)
            bytes += sizeof polygon + sizeof(Vec2) * polygon.corners.size();
    }
    return bytes;
}

}  // namespace

std::uint64_t ReplicatedWorld::space_used() const {
    std::uint64_t bytes = wire::space_used(public_state_);
    for (const auto& [id, state] : shared_) bytes += state_bytes + wire::space_used(state);
    for (const wire::Joint& joint : joints_) bytes += wire::space_used(joint);
    // A follower keeps its path, even if that has been replaced.
    boost::unordered_flat_set<const Path*> paths;
    for (const auto& [name, path] : terrain_.paths) paths.insert(path.get());
    for (const auto& [id, slot] : entities_) {
        bytes += bytes_for(*slot.entity.description);
        if (slot.entity.motion && slot.entity.motion->follow) paths.insert(slot.entity.motion->follow->path.get());
    }
    for (const Path* path : paths) bytes += bytes_for(*path);
    for (const auto& [name, plane] : terrain_.planes) bytes += terrain_piece_bytes + 2 * name.size();
    for (const auto& [name, layer] : terrain_.tile_layers) bytes += bytes_for(layer);
    for (const auto& [id, history] : states_) bytes += state_bytes * (1 + history.entries().size());
    return bytes + terrain_piece_bytes * tile_changes_.size();
}

void MemoryLimit::admit(const wire::Scenery& scenery, const ReplicatedWorld& world) {
    std::uint64_t bytes = wire::space_used(scenery);
    bytes += terrain_piece_bytes * (scenery.planes().size() + scenery.paths().size() + scenery.tile_layers().size());
    for (const wire::Description& description : scenery.entities()) bytes += bytes_for(description);
    for (const wire::Path& path : scenery.paths()) bytes += bytes_for(path);
    for (const wire::TileChunk& chunk : scenery.tile_chunks()) bytes += chunk_bytes(chunk.layer());
    admit_bytes(bytes, world);
}

void MemoryLimit::admit(const std::vector<protocol::DecodedState>& states, const ReplicatedWorld& world) {
    admit_bytes(state_bytes * states.size(), world);
}

// Most of what arrives replaces something else. Measuring the world settles that, but is too slow to do each time.
void MemoryLimit::admit_bytes(std::uint64_t bytes, const ReplicatedWorld& world) {
    constexpr std::uint64_t measurements_to_fill = 16;
    added_ += bytes;
    if (added_ < max_bytes_ / measurements_to_fill) return;
    added_ = 0;
    if (world.space_used() + bytes > max_bytes_) throw BadMessage("a world that is too large to hold");
}

}  // namespace helipad::client
