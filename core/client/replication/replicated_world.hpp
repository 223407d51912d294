#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/container/flat_set.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_node_map.hpp>

#include "core/client/scene.hpp"
#include "core/movement/entities/entity_def.hpp"
#include "core/wire/state_codec.hpp"
#include "core/wire/state_history.hpp"

namespace helipad::client {

// An entity as the server has described it.
struct RemoteEntity {
    std::shared_ptr<const wire::Description> description;
    Shape shape;
    std::optional<Motion> motion;
    std::uint32_t revision = 0;
    sim::EntityKind kind = sim::EntityKind::solid;
    Bounds local_bounds;  // of the shape
};

// The client's copy of the world, built from what the server has sent on one connection.
class ReplicatedWorld {
public:
    ReplicatedWorld() = default;
    explicit ReplicatedWorld(int tick_rate) : tick_rate_(tick_rate) {}

    // Throws BadMessage.
    void apply(const wire::Scenery& scenery);
    // Nothing if the states are corrupt, or refer to a baseline that is missing.
    [[nodiscard]] std::optional<std::vector<protocol::DecodedState>> decode(Tick tick, std::string_view states) const;
    void apply(Tick tick, const std::vector<protocol::DecodedState>& states);

    [[nodiscard]] int tick_rate() const { return tick_rate_; }
    [[nodiscard]] const Terrain& terrain() const { return terrain_; }
    // Pairs of an id and its RemoteEntity, in order of id.
    [[nodiscard]] auto in_view() const {
        return in_view_ | std::views::transform([this](std::uint32_t id) {
                   return std::pair<std::uint32_t, const RemoteEntity&>(id, entities_.at(id).entity);
               });
    }
    // It grows whenever an entity enters the view, leaves it or is described again.
    [[nodiscard]] std::uint64_t view_revision() const { return view_revision_; }
    // Null unless it is in view.
    [[nodiscard]] const RemoteEntity* find(std::uint32_t id) const;
    [[nodiscard]] const protocol::StateHistory* history(std::uint32_t id) const;

    [[nodiscard]] const wire::Struct& public_state() const { return public_state_; }
    // Of an entity in view, or with 0 of the world. Empty if it has none.
    [[nodiscard]] const wire::Struct& shared(std::uint32_t id) const;
    // In order of id.
    [[nodiscard]] const std::vector<wire::Joint>& joints() const { return joints_; }

    // About how many bytes it all takes.
    [[nodiscard]] std::uint64_t space_used() const;

    // Visits each layer that has been replaced, and each chunk that has changed, since the change that is numbered
    // `seen`, and brings that number up to date. It starts at 0.
    void visit_tile_changes(std::uint64_t& seen, const auto& visit) const {
        for (auto change = tile_changes_.upper_bound(seen); change != tile_changes_.end(); ++change) {
            seen = change->first;
            visit(terrain_.tile_layers.at(change->second.layer), change->second.chunk);
        }
    }

private:
    // A layer, or one of its chunks.
    struct TileChange {
        std::string layer;
        std::optional<Cell> chunk;
        friend auto operator<=>(const TileChange&, const TileChange&) = default;
    };
    struct EntitySlot {
        bool in_view = false;
        RemoteEntity entity;
    };

    void set_in_view(std::uint32_t id, EntitySlot& entry, bool in_view);
    void apply_joints(const wire::Scenery& scenery);
    void apply_terrain(const wire::Scenery& scenery);
    void record_tile_change(const TileChange& change);
    void apply_description(const wire::Description& description);
    void drop_states(std::uint32_t id, Tick before);

    int tick_rate_ = 1;
    Terrain terrain_;
    std::map<std::uint64_t, TileChange> tile_changes_;  // the last to each, numbered from 1 as they arrived
    std::map<TileChange, std::uint64_t> tile_change_numbers_;
    wire::Struct public_state_;
    std::map<std::uint32_t, wire::Struct> shared_;
    std::vector<wire::Joint> joints_;
    boost::unordered_node_map<std::uint32_t, EntitySlot> entities_;
    boost::container::flat_set<std::uint32_t> in_view_;
    std::uint64_t view_revision_ = 0;
    // Kept apart from the descriptions, because a state may arrive before its description.
    boost::unordered_flat_map<std::uint32_t, protocol::StateHistory> states_;
    Tick next_sweep_ = 0;
};

// Whether a character holds it. It then collides with nothing.
bool is_grabbed(const ReplicatedWorld& world, const Placement& placement);

}  // namespace helipad::client
