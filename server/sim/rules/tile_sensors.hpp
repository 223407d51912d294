#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/math/spatial_index.hpp"
#include "core/movement/entities/entity_store.hpp"
#include "server/sim/rules/event.hpp"
#include "server/sim/rules/state_hasher.hpp"

namespace helipad::sim {

// Raises events as characters, and entities with a `tile_sensor`, enter and leave filled cells.
class TileSensors {
public:
    // The layers must outlive it.
    explicit TileSensors(std::span<const TileLayer> layers);

    // Call when tiles have changed.
    void index_tiles();
    // A character, or an entity with a sensor.
    void add(const SimEntity& entity);
    void update(const EntityStore& store, std::vector<WorldEvent>& events);
    void hash(StateHasher& hasher) const;

private:
    static constexpr double cell_size = 16;
    using Cells = std::vector<std::pair<std::uint32_t, Cell>>;  // with their layer's number; sorted

    struct Sensor {
        EntityId entity;
        std::uint32_t layer = 0;  // unused by a character
        std::optional<Pose> sensed_at;
        Cells cells;
    };

    Cells cells_of_character(const SimEntity& character);
    [[nodiscard]] Cells cells_of_sensor(const SimEntity& entity, const TileSensorDef& def, std::uint32_t layer) const;
    void add_filled(Cells& cells, std::uint32_t layer, const Shape2D& shape) const;

    std::span<const TileLayer> layers_;
    SpatialIndex chunks_{cell_size};
    std::vector<std::uint32_t> layer_of_chunk_;
    std::vector<std::uint32_t> near_;
    std::vector<Sensor> sensors_;
};

}  // namespace helipad::sim
