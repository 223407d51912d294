#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "server/room/game/game.hpp"
#include "server/room/game/game_checkpoint.hpp"
#include "server/storage/saves/data_folder.hpp"
#include "server/storage/saves/world_fingerprint.hpp"

// Converts between a checkpoint and the bytes of a save.
namespace helipad::storage {

struct SaveLabel {
    DataFolder::SavedRoom room;
    bool closed = false;
    std::int64_t unix_milliseconds = 0;
};

std::string write_save(const room::GameCheckpoint& checkpoint, const WorldFingerprint& world_fingerprint,
                       const SaveLabel& label);

struct OpenedSave {
    room::GameCheckpoint checkpoint;  // it fits the definition
    bool world_changed = false;
    std::vector<std::string> notes;  // what has been dropped, and why; safe to print
};

// Both take any bytes, and throw an InputError that does not name the file. `world_fingerprint` must be that of `def`.
OpenedSave read_save(std::string_view bytes, const sim::WorldDef& def, const WorldFingerprint& world_fingerprint);
SaveLabel read_save_label(std::string_view bytes);

// The options that a recorded game and its replay share.
room::GameOptions game_options(script::LogCallback script_log);

}  // namespace helipad::storage
