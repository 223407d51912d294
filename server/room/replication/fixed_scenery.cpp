#include "server/room/replication/fixed_scenery.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <span>
#include <stdexcept>
#include <string_view>
#include <tuple>

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <openssl/sha.h>

#include "core/wire/scenery_file.hpp"
#include "server/room/replication/describe.hpp"

namespace helipad::room {
namespace {

using PieceKind = protocol::SceneryPiece::Kind;

// Positions in the definition's entities. Neighbours come together, so that what a client has seen makes few ranges.
std::vector<std::size_t> fixed_entities(const sim::WorldDef& def) {
    constexpr double cell_size = 16;
    boost::unordered_flat_map<std::string_view, const sim::EntityDef*> by_name;
    for (const sim::EntityDef& entity : def.entities) by_name.emplace(entity.name, &entity);
    std::vector<std::tuple<double, double, std::size_t>> found;
    for (std::size_t index = 0; index < def.entities.size(); ++index) {
        const sim::EntityDef& entity = def.entities[index];
        const sim::EntityDef& root = entity.parent.empty() ? entity : *by_name.at(entity.parent);
        // Only its own script or its parent's can hide an entity, so nothing that is hidden gets into a file.
        if (entity.script || root.script || sim::is_dynamic(entity.kind) || entity.face_movement) continue;
        // Thousands of these may pass by a client, and few of them are near it at its next join.
        if (entity.kind == sim::EntityKind::mob && entity.follow) continue;
        const Vec3 position = root.pose.position;
        found.emplace_back(std::floor(position.z / cell_size), std::floor(position.x / cell_size), index);
    }
    std::ranges::sort(found);
    std::vector<std::size_t> indexes;
    indexes.reserve(found.size());
    for (const auto& [z, x, index] : found) indexes.push_back(index);
    return indexes;
}

// Without its id and its parent's, which depend on the room.
v1::Description describe_as_loaded(std::shared_ptr<const sim::EntityDef> def) {
    sim::Entity entity{.def = std::move(def)};
    entity.motion = entity.def->parent.empty() ? sim::motion_of(*entity.def, 0) : Motion{.start = entity.def->pose};
    v1::Description description;
    describe(entity, description);
    return description;
}

// Protobuf would otherwise write the keys of `data` in a new order on every run.
std::string serialize_repeatably(const google::protobuf::MessageLite& message) {
    std::string bytes;
    {
        google::protobuf::io::StringOutputStream sink(&bytes);
        google::protobuf::io::CodedOutputStream stream(&sink);
        stream.SetSerializationDeterministic(true);
        std::ignore = message.SerializeToCodedStream(&stream);  // a string takes all that it is given
    }
    return bytes;
}

// The first 128 bits of its SHA-256.
std::string hash_of(std::string_view bytes) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    if (SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data()) == nullptr)
        throw std::runtime_error("OpenSSL cannot compute SHA-256");
    return fmt::format("{:02x}", fmt::join(std::span(digest).first(digest.size() / 2), ""));
}

template <typename... Functions>
struct PieceVisitor : Functions... {
    using Functions::operator()...;
};
template <typename... Functions>
PieceVisitor(Functions...) -> PieceVisitor<Functions...>;

// Calls visit(message, source) for each piece. A description's source is its position in the definition's entities.
template <typename Visit>
protocol::SceneryFile describe_pieces(const sim::WorldDef& def, const Visit& visit) {
    protocol::SceneryFile file;
    const auto add = [&](PieceKind kind, auto message, const auto& source) {
        message.set_piece(static_cast<std::uint32_t>(file.pieces.size()));
        file.pieces[message.piece()] = {kind, serialize_repeatably(message)};
        visit(message, source);
    };
    for (const TileLayer& layer : def.tile_layers) add(PieceKind::tile_layer, describe(layer), layer);
    for (const auto& path : def.paths) add(PieceKind::path, describe(*path), path);
    for (const TileLayer& layer : def.tile_layers)
        for (const auto& [chunk, cells] : layer.chunks) add(PieceKind::tile_chunk, describe_chunk(layer, chunk), chunk);
    for (const std::size_t index : fixed_entities(def))
        add(PieceKind::description, describe_as_loaded(def.entities.share(index)), index);
    file.hash = hash_of(protocol::write_scenery_file(file));
    return file;
}

}  // namespace

FixedScenery::FixedScenery(const sim::WorldDef& def) : entities_(def.entities), entity_pieces_(entities_.size()) {
    const protocol::SceneryFile file = describe_pieces(
        def, PieceVisitor{
                 [&](const v1::TileLayer& layer, const TileLayer&) { layers_[layer.name()].piece = layer.piece(); },
                 [&](const v1::Path& path, const auto& loaded) { paths_[path.name()] = {loaded, path.piece()}; },
                 [&](const v1::TileChunk& chunk, Cell place) {
                     layers_[chunk.layer()].chunks[place] = {chunk.piece(), {chunk.runs().begin(), chunk.runs().end()}};
                 },
                 [&](const v1::Description& entity, std::size_t index) { entity_pieces_[index] = entity.piece(); }});
    hash_ = file.hash;
    for (const auto& [number, piece] : file.pieces) sizes_.push_back(static_cast<std::uint32_t>(piece.message.size()));
}

std::optional<std::uint32_t> FixedScenery::find(const sim::Entity& entity) const {
    // A definition never changes, and the rest of a description cannot change without the revision.
    const sim::EntityDef* const def = entity.def.get();
    if (std::less{}(def, entities_.begin()) || !std::less{}(def, entities_.end())) return std::nullopt;
    if (entity.revision != 0 || (entity.motion && entity.motion->since != 0)) return std::nullopt;
    return entity_pieces_[static_cast<std::size_t>(def - entities_.begin())];
}

std::optional<std::uint32_t> FixedScenery::find(const Path& path) const {
    const auto& [loaded, piece] = paths_.at(path.name);
    return loaded.get() == &path ? std::optional(piece) : std::nullopt;
}

std::optional<std::uint32_t> FixedScenery::find(const TileLayer& layer) const {
    return layers_.at(layer.name).piece;
}

std::optional<std::uint32_t> FixedScenery::find(const v1::TileChunk& chunk) const {
    const auto& chunks = layers_.at(chunk.layer()).chunks;
    const auto found = chunks.find({chunk.x(), chunk.y()});
    if (found == chunks.end() || !std::ranges::equal(found->second.runs, chunk.runs())) return std::nullopt;
    return found->second.piece;
}

std::string scenery_file(const sim::WorldDef& def) {
    return protocol::write_scenery_file(describe_pieces(def, [](const auto&, const auto&) {}));
}

std::string scenery_json(const sim::WorldDef& def) {
    v1::ServerMessage message;
    v1::Scenery& all = *message.mutable_scenery();
    const protocol::SceneryFile file = describe_pieces(
        def, PieceVisitor{[&](const v1::TileLayer& layer, const auto&) { *all.add_tile_layers() = layer; },
                          [&](const v1::Path& path, const auto&) { *all.add_paths() = path; },
                          [&](const v1::TileChunk& chunk, const auto&) { *all.add_tile_chunks() = chunk; },
                          [&](const v1::Description& entity, const auto&) { *all.add_entities() = entity; }});
    return fmt::format(R"({{"hash":"{}","pieces":{},{})", file.hash, file.pieces.size(),
                       protocol::to_json(message).substr(1));
}

}  // namespace helipad::room
