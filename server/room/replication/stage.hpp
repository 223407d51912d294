#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "protocol/state_codec.hpp"
#include "protocol/state_history.hpp"
#include "server/geometry/spatial_index.hpp"
#include "server/room/replication/cast.hpp"
#include "server/room/replication/public_feed.hpp"
#include "server/sim/world.hpp"

namespace helipad::room {

// A piece of scenery that is no entity.
struct TerrainPiece {
    struct TileChunk {
        const TileLayer* layer;
        Cell chunk;
    };
    std::variant<const Plane*, const TileLayer*, std::shared_ptr<const Path>, TileChunk> content;
    Bounds bounds;
    std::uint32_t revision = 0;
};

// The world as all its viewers share it: what is where, and each entity's wire form, made once for all of them.
class Stage {
public:
    explicit Stage(const sim::World& world);

    // Call at each tick on which views are updated. Unless it is `thorough`, places may be a few ticks old.
    void refresh(bool thorough, const script::Visibility& visibility);
    void replace_terrain(const sim::TerrainChanges& changes);

    [[nodiscard]] const sim::World& world() const { return world_; }

    [[nodiscard]] Cast& cast() { return cast_; }

    // Planes, then tile layers, then the pieces that have a place.
    [[nodiscard]] const std::vector<TerrainPiece>& terrain() const { return terrain_; }
    // How many pieces come before those.
    [[nodiscard]] std::uint32_t placeless_pieces() const { return placeless_pieces_; }
    // Grows whenever a piece is added or replaced.
    [[nodiscard]] std::uint64_t terrain_edits() const { return terrain_edits_; }
    // Positions in terrain(). Valid until the next call.
    const std::vector<std::uint32_t>& terrain_in(const Bounds& region);
    [[nodiscard]] std::uint32_t piece_of(const Path& path) const { return path_pieces_.at(path.name); }

    [[nodiscard]] bool hides(sim::EntityId entity, sim::EntityId viewer) const {
        return visibility_->hides(world_, entity, viewer);
    }
    // Such an entity is `detached` for the viewer: it is sent as if nothing carried it.
    [[nodiscard]] bool hides_carrier_of(Slot slot, sim::EntityId viewer) const {
        return !visibility_->restricted().empty() && hides(cast_.at(slot).entity->carrier, viewer);
    }

    // A streamed entity's state, for a client that has it as of tick `held`, or -1. Null if that is no news. Valid
    // until the next call for this entity.
    const protocol::CodedState* news_of(Slot slot, Tick held, bool detached);
    // Its part of a whole snapshot, for a reader who last saw tick `seen`.
    void append_json(std::string& out, Slot slot, Tick seen, bool detached);

    PublicFeed public_feed;

private:
    void index_terrain();

    struct Code {
        Tick made_at = -1;
        Tick held = -1;
        protocol::CodedState state;
    };
    struct Record {
        sim::EntityId id = sim::EntityId::none;
        const sim::Entity* entity = nullptr;
        Tick packed_at = -1;
        Tick changed_at = -1;
        protocol::StateHistory history;
        // Most clients hold one of the last few snapshots. No usual spacing of those is a multiple of five ticks.
        std::array<Code, 5> codes;
        std::string json;
        Tick printed_at = -1;

        [[nodiscard]] std::size_t code_for(Tick held) const { return static_cast<std::size_t>(held) % codes.size(); }
    };

    Record& record_of(Slot slot, bool detached);
    void pack(Record& record, bool detached);

    const sim::World& world_;
    const script::Visibility* visibility_ = nullptr;
    Tick tick_ = 0;  // the world's, at the last refresh

    Cast cast_;
    std::optional<std::uint64_t> turnover_;                            // the world's, at the cast's last refresh
    std::vector<std::unique_ptr<Record>> records_, detached_records_;  // by slot
    Tick next_forgetting_ = 0;

    SpatialIndex terrain_index_;
    std::vector<TerrainPiece> terrain_;
    std::uint32_t placeless_pieces_ = 0;
    std::uint64_t terrain_edits_ = 0;
    boost::unordered_flat_map<std::string, std::uint32_t> path_pieces_;
    std::map<std::pair<const TileLayer*, Cell>, std::uint32_t> chunk_pieces_;

    std::vector<std::uint32_t> found_;
};

}  // namespace helipad::room
