#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/math/spatial_index.hpp"
#include "core/wire/state_codec.hpp"
#include "core/wire/state_history.hpp"
#include "protocol/helipad.pb.h"
#include "server/room/replication/interest_index.hpp"
#include "server/room/replication/level_removals.hpp"
#include "server/room/replication/public_state_differ.hpp"
#include "server/room/replication/public_state_encoder.hpp"
#include "server/room/replication/shared_changes.hpp"
#include "server/sim/world/world.hpp"

namespace helipad::room {

// A piece of scenery other than an entity: a plane, a tile layer, a path or a chunk of tiles.
struct TerrainPiece {
    struct ChunkRef {
        const TileLayer* layer;
        Cell chunk;
    };
    std::variant<const Plane*, const TileLayer*, std::shared_ptr<const Path>, ChunkRef> content;
    Bounds bounds;
    std::uint32_t revision = 0;
};

// What all viewers of a world share: the interest index, the terrain, and each entity's encoded state, which is
// computed once for all of them.
class SnapshotCache {
public:
    explicit SnapshotCache(const sim::World& world);

    // Call on each tick on which views are updated. Unless `full` is set, positions may be a few ticks old.
    void refresh(bool full, const script::ScriptSystem& scripts);
    void replace_terrain(const sim::TerrainChanges& changes);

    [[nodiscard]] const sim::World& world() const { return world_; }

    [[nodiscard]] const script::ScriptSystem& scripts() const { return *scripts_; }

    [[nodiscard]] InterestIndex& interest() { return interest_; }
    [[nodiscard]] LevelRemovals& level_removals() { return level_removals_; }

    // First the global pieces, which are planes and tile layers, and then the pieces that have bounds.
    [[nodiscard]] const std::vector<TerrainPiece>& terrain() const { return terrain_; }
    // Every client is sent the global pieces, wherever it is.
    [[nodiscard]] std::uint32_t global_piece_count() const { return global_piece_count_; }
    // Grows whenever a piece is added or replaced.
    [[nodiscard]] std::uint64_t terrain_edits() const { return terrain_edits_; }
    // Positions in terrain(). Valid until the next call.
    const std::vector<std::uint32_t>& terrain_in(const Bounds& region);
    [[nodiscard]] std::uint32_t piece_of(const Path& path) const { return path_pieces_.at(path.name); }

    [[nodiscard]] bool hides(sim::EntityId entity, sim::EntityId viewer) const {
        return visibility_->hides(world_, entity, viewer);
    }
    // Such an entity is `detached` for the viewer: it is sent as if nothing carried it.
    [[nodiscard]] bool hides_carrier_of(InterestSlot slot, sim::EntityId viewer) const {
        return !visibility_->restricted().empty() && hides(interest_.at(slot).entity->carrier, viewer);
    }

    // A streamed entity's state, encoded against the state of `baseline_tick`, or whole for -1. Null if it has not
    // changed since then. Valid until the next call for this entity.
    const protocol::EncodedState* encode_delta(InterestSlot slot, Tick baseline_tick, bool detached);
    // Appends the entity's part of a JSON snapshot, for a client that last saw tick `seen`.
    void append_json(std::string& out, InterestSlot slot, Tick seen, bool detached);

    struct SharedControllerState {
        v1::ControllerUpdate update;
        std::uint32_t revision = 0;  // a new one for each change, and never 0
        Tick updated_at = -1;
    };
    // Null if the entity has no controller.
    const SharedControllerState* shared_controller_state(InterestSlot slot);

    PublicStateDiffer public_differ;
    PublicStateEncoder public_encoder;
    SharedChanges shared_changes;

private:
    void index_terrain();

    struct CachedDelta {
        Tick encoded_at = -1;
        Tick baseline_tick = -1;
        protocol::EncodedState state;
    };
    struct EntityRecord {
        sim::EntityId id = sim::EntityId::none;
        const sim::Entity* entity = nullptr;
        Tick updated_at = -1;
        Tick changed_at = -1;
        protocol::StateHistory history;
        // Most clients hold one of the last few snapshots. No usual spacing of those is a multiple of five ticks.
        std::array<CachedDelta, 5> deltas;
        std::string json;
        Tick printed_at = -1;
        std::unique_ptr<SharedControllerState> controller;

        [[nodiscard]] std::size_t delta_index(Tick baseline_tick) const {
            return static_cast<std::size_t>(baseline_tick) % deltas.size();
        }
    };

    EntityRecord& record_of(InterestSlot slot, bool detached);
    void update_history(EntityRecord& record, bool detached);

    const sim::World& world_;
    const script::ScriptSystem* scripts_ = nullptr;
    const script::Visibility* visibility_ = nullptr;
    Tick tick_ = 0;  // the world's, at the last refresh

    InterestIndex interest_;
    std::optional<std::uint64_t> add_remove_count_;  // the world's, at the interest index's last refresh
    std::vector<std::unique_ptr<EntityRecord>> records_, detached_records_;  // by slot
    Tick next_prune_ = 0;
    std::uint32_t controller_revision_ = 0;

    SpatialIndex terrain_index_;
    std::vector<TerrainPiece> terrain_;
    std::uint32_t global_piece_count_ = 0;
    std::uint64_t terrain_edits_ = 0;
    boost::unordered_flat_map<std::string, std::uint32_t> path_pieces_;
    std::map<std::pair<const TileLayer*, Cell>, std::uint32_t> chunk_pieces_;

    std::vector<std::uint32_t> found_;
    LevelRemovals level_removals_{world_};
};

}  // namespace helipad::room
