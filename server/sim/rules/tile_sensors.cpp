#include "server/sim/rules/tile_sensors.hpp"

namespace helipad::sim {

TileSensors::TileSensors(std::span<const TileLayer> layers) : layers_(layers) {
    index_tiles();
}

void TileSensors::index_tiles() {
    for (Sensor& sensor : sensors_) sensor.sensed_at.reset();
    layer_of_chunk_.clear();
    std::vector<Bounds> boxes;
    for (std::uint32_t layer = 0; layer < layers_.size(); ++layer) {
        for (const auto& [chunk, cells] : layers_[layer].chunks) {
            boxes.push_back(layers_[layer].chunk_bounds(chunk));
            layer_of_chunk_.push_back(layer);
        }
    }
    chunks_.rebuild(boxes);
}

void TileSensors::add(const SimEntity& entity) {
    if (const auto& sensor = entity.def->tile_sensor) {
        const auto layer = std::ranges::find(layers_, sensor->layer, &TileLayer::name);
        if (layer != layers_.end())
            sensors_.push_back({entity.id, static_cast<std::uint32_t>(layer - layers_.begin())});
    } else if (entity.character_state && !layers_.empty()) {
        sensors_.push_back({entity.id});
    }
}

void TileSensors::add_filled(Cells& cells, std::uint32_t layer, const Shape2D& shape) const {
    for (const Cell cell : layers_[layer].cells_under(shape).value_or(std::vector<Cell>{}))
        if (layers_[layer].at(cell) != nullptr) cells.emplace_back(layer, cell);
}

TileSensors::Cells TileSensors::cells_of_character(const SimEntity& character) {
    constexpr double near_enough = 0.1;
    near_.clear();
    chunks_.find(expanded(character.bounds, near_enough), near_);
    for (std::uint32_t& chunk : near_) chunk = layer_of_chunk_[chunk];
    std::ranges::sort(near_);
    near_.erase(std::ranges::unique(near_).begin(), near_.end());

    // A hair thinner, or rounding would decide whether it is in the tiles that it leans or stands on.
    constexpr double epsilon = 1e-3;
    Shape shape = character.def->shape;
    shape.height = height_of(character);
    const Pose centre{character.pose.position + up_axis * (shape.height / 2)};
    shape.radius = std::max(shape.radius - epsilon, shape.radius / 2);
    shape.height = std::max(shape.height - 2 * epsilon, shape.height / 2);
    Cells cells;
    for (const std::uint32_t layer : near_) add_filled(cells, layer, project_onto(layers_[layer].plane, shape, centre));
    return cells;
}

TileSensors::Cells TileSensors::cells_of_sensor(const SimEntity& entity, const TileSensorDef& def,
                                                std::uint32_t layer) const {
    const Plane& plane = layers_[layer].plane;
    Cells cells;
    if (def.shapes.empty()) add_filled(cells, layer, project_onto(plane, entity.def->shape, entity.pose));
    for (const Shape2D& shape : def.shapes) {
        add_filled(cells, layer,
                   shape.transformed(plane.to_pixels(entity.pose.position), plane.heading_of(entity.pose.rotation), 1));
    }
    std::ranges::sort(cells);
    cells.erase(std::ranges::unique(cells).begin(), cells.end());
    return cells;
}

void TileSensors::update(const EntityStore& store, std::vector<WorldEvent>& events) {
    std::erase_if(sensors_, [&](const Sensor& sensor) { return store.find(sensor.entity) == nullptr; });
    for (Sensor& sensor : sensors_) {
        const SimEntity& entity = *store.find(sensor.entity);
        if (std::exchange(sensor.sensed_at, entity.pose) == entity.pose) continue;
        const auto& def = entity.def->tile_sensor;
        Cells cells = def ? cells_of_sensor(entity, *def, sensor.layer) : cells_of_character(entity);
        const auto report = [&](const Cells& these, const Cells& but_not, bool entered) {
            for (const auto& cell : these) {
                if (std::ranges::binary_search(but_not, cell)) continue;
                events.emplace_back(TileCrossing{sensor.entity, &layers_[cell.first], cell.second, entered});
            }
        };
        report(sensor.cells, cells, false);
        report(cells, sensor.cells, true);
        sensor.cells = std::move(cells);
    }
}

void TileSensors::hash(StateHasher& hasher) const {
    for (const Sensor& sensor : sensors_) hasher(sensor.entity, sensor.cells);
}

}  // namespace helipad::sim
