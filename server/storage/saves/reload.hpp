#pragma once

#include "server/storage/saves/save_file.hpp"

namespace helipad::storage {

// The checkpoint for Game::reload: what a restart with `to` would restore, had the game been saved now. A restored
// script's startup code has no effect, so any edit to that code's results is merged into the checkpoint too. `from` is
// the game's definition as it was loaded. Throws InputError.
OpenedSave checkpoint_for_reload(const room::Game& game, const sim::WorldDef& from, const sim::WorldDef& to,
                                 const script::CheckMemory& check_memory = {});

}  // namespace helipad::storage
