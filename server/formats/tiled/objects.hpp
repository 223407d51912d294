#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "server/formats/tiled/model.hpp"
#include "server/formats/tiled/properties.hpp"

namespace helipad::formats::tiled {

enum class Role : std::uint8_t { none, entity, spawn_point, path };

// An object with all that it inherits, and what it is to become.
struct Thing {
    const Object* object = nullptr;
    Vec2 offset;  // its layer's
    std::string name, class_name;
    Role role = Role::none;
    sim::Kind kind = sim::Kind::solid;
    Traits traits;
    Properties keys;
};

// Also turns the map's references to objects into their names, wherever they are.
std::vector<Thing> things_of(Map& map, const LevelRequest& request, Budget& budget);

}  // namespace helipad::formats::tiled
