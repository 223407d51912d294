#pragma once

#include <span>

#include "server/formats/imports.hpp"

// What an editor's level lacks to be played. None of this touches a world without imports.
namespace helipad::formats {

// Which of them no file has set.
struct OpenBounds {
    bool kill_height = false, world_radius = false;
};

// Lays one under each map for which the importer chose a floor, unless the world has one there.
void add_grounds(std::span<Import> imports, Draft& draft);
void fit_bounds(std::span<const Import> imports, OpenBounds open, sim::WorldDef& world);
// If the world file has none: those of the levels, or else a good place to stand.
void supply_spawn_points(std::span<Import> imports, Draft& draft);

}  // namespace helipad::formats
