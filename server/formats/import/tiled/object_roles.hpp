#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "server/formats/import/tiled/map_model.hpp"
#include "server/formats/import/tiled/properties.hpp"

namespace helipad::formats::tiled {

enum class ObjectRole : std::uint8_t { none, entity, spawn_point, path };

// An object with all that it inherits, and what it is to become.
struct ClassifiedObject {
    const TiledObject* object = nullptr;
    Vec2 offset;  // its layer's
    std::string name, class_name;
    ObjectRole role = ObjectRole::none;
    sim::EntityKind kind = sim::EntityKind::solid;
    CollisionFlags flags;
    Properties keys;
};

// Also turns the map's references to objects into their names, wherever they are.
std::vector<ClassifiedObject> classify_objects(TiledMap& map, const ImportRequest& request, ImportBudget& budget);

}  // namespace helipad::formats::tiled
