#pragma once

#include <string_view>
#include <vector>

#include "server/formats/import/tiled/object_roles.hpp"

namespace helipad::formats::tiled {

struct ViewGuess {
    PlaneKind kind = PlaneKind::floor;
    std::string_view reason;
};

// Tells a side view from a top-down one, mostly by where the solids lie.
ViewGuess guess_view(const TiledMap& map, const ImportRequest& request, const ImportedLevel& level,
                     const std::vector<ClassifiedObject>& objects);

}  // namespace helipad::formats::tiled
