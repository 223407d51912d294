#pragma once

#include "server/room/game/game_checkpoint.hpp"

namespace helipad::storage {

// A three-way merge. `before` and `after` are new games of the old files and of the new, just after their scripts have
// started, and `live` takes what differs between them. All three must fit the new files. If the game has changed a
// value too, the game's value stays. But an entity that the edit has moved or removed is always moved or removed, as it
// is when the world file moves it.
void merge_startup_changes(const room::GameCheckpoint& before, const room::GameCheckpoint& after,
                           room::GameCheckpoint& live);

}  // namespace helipad::storage
