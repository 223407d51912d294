#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "server/formats/world_file/parsing/limits.hpp"
#include "server/sim/world/world_api.hpp"
#include "server/storage/common/block_file.hpp"
#include "server/storage/saves/save_reader.hpp"
#include "server/storage/saves/saved_joints.hpp"
#include "server/storage/saves/spawn_json.hpp"

namespace helipad::storage {
namespace {

template <typename Message>
Message parsed_save(std::string_view bytes) {
    Message message;
    if (!message.ParseFromString(save_payload(bytes))) fail_invalid("its block is no Save message");
    return message;
}

template <typename Named>
std::map<std::string_view, std::size_t> numbers_by_name(const std::vector<Named>& list) {
    std::map<std::string_view, std::size_t> numbers;
    for (std::size_t number = 0; number < list.size(); ++number) numbers.emplace(list[number].name, number);
    return numbers;
}

void read_spawners(SaveReader& reader, sim::WorldCheckpoint& world) {
    auto numbers = numbers_by_name(reader.def.spawners);
    for (const pb::Spawner& in : reader.save.spawners()) {
        const auto number = numbers.extract(in.name());
        if (number.empty()) {
            reader.add_change_note("spawners dropped, as the file no longer has them", in.name());
            continue;
        }
        const double defined = reader.def.spawners[number.mapped()].interval;
        const double interval = read_number(in.interval(), 1e-4, 1e6, "a spawner's interval");
        world.spawners.push_back({number.mapped(), in.running(), defined == in.defined_interval() ? interval : defined,
                                  read_number(in.phase(), 0, 2, "a spawner's phase"), read_generator(in.random())});
    }
}

std::vector<CurvePoint> read_anchors(const pb::Path& in, const Path& old) {
    const double farthest = 2 * formats::max_distance * (old.plane ? old.plane->pixels_per_meter : 1);
    const auto point = [&](const pb::Vector& vector) { return read_vector(vector, farthest, "a path's point"); };
    if (std::cmp_greater(in.anchors_size(), formats::max_path_points)) fail_invalid("a path has too many points");
    std::vector<CurvePoint> anchors;
    std::size_t baked = 0;
    for (const pb::Anchor& saved : in.anchors()) {
        const CurvePoint anchor{point(saved.position()), point(saved.in()), point(saved.out())};
        if (!anchors.empty()) baked += baked_point_count(anchors.back(), anchor, old.bake_interval);
        if (baked > sim::max_replaced_baked_points) fail_invalid("a path bakes to too many points");
        anchors.push_back(anchor);
    }
    return anchors;
}

void read_paths(SaveReader& reader, sim::WorldCheckpoint& world) {
    std::set<std::string_view> seen;
    for (const pb::Path& in : reader.save.replaced_paths()) {
        const std::string& name = in.replaces().name();
        if (!seen.insert(name).second) fail_invalid("a path is replaced twice");
        const auto old = reader.find_path(name);
        if (!old || reader.fingerprint.paths.at(name) != in.replaces().fingerprint()) {
            reader.add_change_note("replaced paths dropped, as the file has changed or removed them", name);
            continue;
        }
        world.replaced_paths.push_back(
            std::make_shared<const Path>(name, old->plane, read_anchors(in, *old), old->bake_interval));
    }
}

// Reads tile edits by the names of their layers and tiles.
class TileEditReader {
public:
    TileEditReader(SaveReader& reader, sim::WorldCheckpoint& world) : reader_(reader), world_(world) {}

    void read() {
        auto numbers = numbers_by_name(reader_.def.tile_layers);
        for (const pb::TileEdits& in : reader_.save.tile_edits()) {
            if (const auto number = numbers.extract(in.layer()); !number.empty()) {
                read_layer(in, static_cast<std::uint16_t>(number.mapped()));
            } else {
                reader_.add_change_note("layers whose edits are dropped, as the file no longer has them", in.layer());
            }
        }
    }

private:
    void read_layer(const pb::TileEdits& in, std::uint16_t number) {
        const TileLayer& layer = reader_.def.tile_layers[number];
        const auto tiles = numbers_by_name(layer.tiles);
        if (in.x_size() != in.tiles_size() || in.y_size() != in.tiles_size())
            fail_invalid("its tile edits are malformed");
        for (int index = 0; index < in.tiles_size(); ++index) {
            const std::uint32_t saved = in.tiles(index);
            if (std::cmp_greater(saved, in.names_size())) fail_invalid("an edit is to an unknown tile");
            const Cell cell{in.x(index), in.y(index)};
            const auto tile = saved != 0 ? tiles.find(in.names(static_cast<int>(saved) - 1)) : tiles.end();
            if (saved != 0 && tile == tiles.end()) {
                reader_.add_change_note("edited cells dropped, as their tile is gone",
                                        in.names(static_cast<int>(saved) - 1));
            } else if (!has_room_for(number, cell)) {
                reader_.add_change_note("edited cells dropped, as they lie too far beyond their layer", layer.name);
            } else {
                world_.tile_edits.push_back({number, static_cast<TileIndex>(saved != 0 ? tile->second + 1 : 0), cell});
            }
        }
    }

    bool has_room_for(std::uint16_t number, Cell cell) {
        constexpr double last_cell = 1e9;
        const TileLayer& layer = reader_.def.tile_layers[number];
        const Vec2 at{static_cast<double>(cell.x), static_cast<double>(cell.y)};
        const Vec3 corner =
            layer.plane.to_world(layer.offset + Vec2{at.x * layer.tile_size.x, at.y * layer.tile_size.y});
        if (std::max(std::abs(at.x), std::abs(at.y)) > last_cell || length(corner) > 2 * formats::max_distance)
            return false;
        const sim::TerrainChanges::LayerChunk chunk{number, chunk_of(cell)};
        if (layer.chunks.contains(chunk.second) || added_.contains(chunk)) return true;
        return added_.size() < sim::max_added_chunks && added_.insert(chunk).second;
    }

    SaveReader& reader_;
    sim::WorldCheckpoint& world_;
    std::set<sim::TerrainChanges::LayerChunk> added_;
};

std::vector<sim::LastPosition> read_players(const SaveReader& reader) {
    if (std::cmp_greater(reader.save.players_size(), sim::max_remembered_players + sim::max_entities))
        fail_invalid("it has too many players");
    std::vector<sim::LastPosition> players;
    for (const pb::Player& in : reader.save.players()) {
        players.push_back(
            {in.name(), read_pose(in.pose()), reader.checked_id(in.ride()),
             in.has_aboard() ? read_pose(in.aboard()) : Pose{}, in.has_seat() ? std::optional(in.seat()) : std::nullopt,
             read_controller_state(in.controller()),
             in.has_height() ? std::optional(read_number(in.height(), 0, max_saved_coordinate, "a height"))
                             : std::nullopt});
    }
    return players;
}

}  // namespace

OpenedSave read_save(std::string_view bytes, const sim::WorldDef& def, const WorldFingerprint& world_fingerprint) {
    const auto save = parsed_save<pb::Save>(bytes);
    SaveReader reader(save, def, world_fingerprint);
    if (save.epoch() > save.tick()) fail_invalid("its world begins in the future");
    sim::WorldCheckpoint world{save.tick(), reader.convert_tick(save.epoch()), save.last_id(), save.joins()};
    read_entities(reader, world);
    read_joints(reader, world);
    read_spawners(reader, world);
    read_paths(reader, world);
    TileEditReader(reader, world).read();
    script::ScriptCheckpoint scripts = read_scripts(reader, world);
    return {{std::move(world), std::move(scripts), read_players(reader)}, reader.world_changed(), reader.notes()};
}

SaveLabel read_save_label(std::string_view bytes) {
    const pb::Label label = parsed_save<pb::SaveHead>(bytes).label();
    return {
        {label.room(), label.world(), label.listed(), label.permanent()}, label.closed(), label.unix_milliseconds()};
}

room::GameOptions game_options(script::LogCallback script_log) {
    return {.script_log = std::move(script_log), .make_entity = entity_from_spawn_json};
}

}  // namespace helipad::storage
