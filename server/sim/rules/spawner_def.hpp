#pragma once

#include <memory>
#include <string>

#include "core/movement/entities/entity_def.hpp"

namespace helipad::sim {

struct SpawnerDef {
    std::string name;
    std::shared_ptr<const Path> path;
    double interval = 0.5;
    double min_speed = 150;
    double max_speed = 250;
    double spread = 0.785398;
    double lifetime = 10;
    EntityDef entity;  // named after the spawner unless it has a name
};

}  // namespace helipad::sim
