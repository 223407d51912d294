#pragma once

#include <cstddef>
#include <string>

#include "server/formats/import/level/level.hpp"
#include "server/formats/world_file/world_draft.hpp"

// Checks imported content against the limits of a world file. Each `validate_` function throws an InputError that names
// the source.
namespace helipad::formats {

void validate_plane(const SourceLocation& source, const Plane& plane);
// Counts it towards the draft's totals.
void validate_path(const SourceLocation& source, const Path& path, WorldDraft& draft);
void validate_spawn_point(const SourceLocation& source, const sim::SpawnPoint& point, const sim::WorldDef& world);
// Returns a message if tile data had to be dropped, and otherwise an empty string.
std::string validate_layer(const SourceLocation& source, TileLayer& layer);
// False if the shape has no size. A shape that is too thin is thickened.
bool validate_shape(const SourceLocation& source, Shape& shape);
// A stretch of a track that is too fast becomes a jump.
void validate_entity(const SourceLocation& source, sim::EntityDef& entity);

// Stops a file of many imports before they fill the memory.
class LevelTotals {
public:
    // Returns a message if this level exceeds a limit, and otherwise an empty string.
    std::string add(const ImportedLevel& level);

private:
    std::size_t entities_ = 0, triangles_ = 0, chunks_ = 0, baked_points_ = 0;
};

}  // namespace helipad::formats
