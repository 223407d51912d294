#pragma once

#include <optional>

#include "server/room/game/game.hpp"
#include "server/room/replication/client_view.hpp"

// What refusals and events may tell a client about entities. For a spectator, `character` is EntityId::none.
namespace helipad::room {

// Refuses a message that names a hidden, out-of-view or missing entity, in the same words for all three. A player who
// is not connected has no `view`.
std::optional<Refusal> refuse_if_not_visible(const Game& game, sim::EntityId character, const ClientView* view,
                                             const v1::ClientMessage& message);

// True if the event names something that a script hides from this character.
bool is_hidden_from(const Game& game, sim::EntityId character, const sim::WorldEvent& event);

}  // namespace helipad::room
