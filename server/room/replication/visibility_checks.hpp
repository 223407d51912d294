#pragma once

#include <optional>

#include "server/room/game/game.hpp"
#include "server/room/replication/client_view.hpp"

// What refusals and events may tell a client about entities. A spectator's character is none.
namespace helipad::room {

// The same refusal for an entity that is hidden, out of view or not there, if the message names one. A player who is
// not connected has no `view`.
std::optional<Refusal> refuse_if_not_visible(const Game& game, sim::EntityId character, const ClientView* view,
                                             const v1::ClientMessage& message);

// It names something that a script hides from this character.
bool is_hidden_from(const Game& game, sim::EntityId character, const sim::WorldEvent& event);

}  // namespace helipad::room
