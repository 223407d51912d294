#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "server/sim/world/world_def.hpp"

namespace helipad::storage {

// What a save stores about the world file, to detect later changes. Saves hold these fingerprints, so how they are
// worked out must not change for any world that an earlier release accepts.
struct WorldFingerprint {
    // `def` must be as it was loaded, before any tick.
    explicit WorldFingerprint(const sim::WorldDef& def);

    struct LayerNames {
        std::string name;
        std::vector<std::string> tiles;
    };
    struct SpawnerSummary {
        std::string name;
        double interval;
    };

    int tick_rate;
    std::map<std::string, std::uint32_t, std::less<>> entities, paths, joints;  // fingerprints by name
    std::vector<LayerNames> layers;
    std::vector<SpawnerSummary> spawners;
    std::uint32_t digest = 0;  // of the above, the templates, the planes and the scripts
};

// Of its text, and that of its modules.
std::uint32_t script_fingerprint(const sim::ScriptDef& script);
// Without its folder, so that a world may be moved.
std::string script_file_name(const sim::ScriptDef& script);

}  // namespace helipad::storage
