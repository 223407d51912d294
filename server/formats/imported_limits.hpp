#pragma once

#include <cstddef>
#include <string>

#include "server/formats/level/level.hpp"
#include "server/formats/sections.hpp"

// Holds what importers make to the limits of what is typed. Each `vet_` throws InputError that names the source.
namespace helipad::formats {

void vet_plane(const Source& source, const Plane& plane);
// Counts it towards the draft's totals.
void vet_path(const Source& source, const Path& path, Draft& draft);
void vet_spawn_point(const Source& source, const sim::SpawnPoint& point, const sim::WorldDef& world);
// Returns what it had to leave out of its tiles, or nothing.
std::string vet_layer(const Source& source, TileLayer& layer);
// False if it has no extent. One that is merely too thin is thickened.
bool vet_shape(const Source& source, Shape& shape);
// A stretch of a track that is too fast becomes a jump.
void vet_entity(const Source& source, sim::EntityDef& entity);

// Stops a file of many imports before they fill the memory.
class LevelTotals {
public:
    // The limit that this level passes, or nothing.
    std::string add(const Level& level);

private:
    std::size_t entities_ = 0, triangles_ = 0, chunks_ = 0, baked_points_ = 0;
};

}  // namespace helipad::formats
