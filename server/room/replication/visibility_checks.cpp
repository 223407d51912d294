#include "server/room/replication/visibility_checks.hpp"

#include <algorithm>
#include <variant>

#include <fmt/format.h>

#include "core/wire/messages.hpp"

namespace helipad::room {
namespace {

// A view lags the world by up to a snapshot, so what is about to enter it counts too.
bool can_see(const Game& game, sim::EntityId character, const ClientView* view, sim::EntityId id) {
    const sim::World& world = game.world();
    const sim::Entity* entity = world.find(id);
    const script::Visibility& visibility = game.scripts().visibility();
    if (entity == nullptr || visibility.starting.contains(id) || visibility.hides(world, id, character)) return false;
    if (view != nullptr && std::ranges::binary_search(view->visible(), id, {}, &VisibleEntity::id)) return true;
    if (whole_of(*entity) != sim::EntityId::none) entity = world.find(whole_of(*entity));
    return entity->def->always_visible ||
           distance(entity->bounds, world.find(character)->pose.position) <= world.def().interest_radius;
}

}  // namespace

std::optional<Refusal> refuse_if_not_visible(const Game& game, sim::EntityId character, const ClientView* view,
                                             const v1::ClientMessage& message) {
    const std::uint32_t id = protocol::target_of(message);
    if (id == 0 || can_see(game, character, view, sim::EntityId{id})) return std::nullopt;
    const std::string detail = fmt::format("there is no entity {} in view", id);
    return message.has_send_to() ? invalid_argument(detail) : not_allowed(detail);
}

bool is_hidden_from(const Game& game, sim::EntityId character, const sim::WorldEvent& event) {
    const auto hides = [&](sim::EntityId id) { return game.scripts().visibility().hides(game.world(), id, character); };
    if (const auto* change = std::get_if<sim::SeatChange>(&event))
        return change->player != character && hides(change->vehicle);
    if (const auto* hit = std::get_if<sim::MobHit>(&event)) return hides(hit->mob);
    return hides(std::get<sim::TileCrossing>(event).entity);
}

}  // namespace helipad::room
