#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "server/sim/definition.hpp"

namespace helipad::storage {

// What a save notes of the world file, to tell later what has changed. Saves hold these fingerprints, so how they are
// worked out must not change for any world that an earlier release accepts.
struct Outline {
    // Of a definition that has not run yet.
    explicit Outline(const sim::WorldDef& def);

    struct Layer {
        std::string name;
        std::vector<std::string> tiles;
    };
    struct Spawner {
        std::string name;
        double interval;
    };

    int tick_rate;
    std::map<std::string, std::uint32_t, std::less<>> entities, paths;  // fingerprints by name
    std::vector<Layer> layers;
    std::vector<Spawner> spawners;
    std::uint32_t digest = 0;  // of the above, the templates, the planes and the scripts
};

// Without its folder, so that a world may be moved.
std::string file_name_of(const sim::ScriptDef& script);

}  // namespace helipad::storage
