#include "server/room/roster.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "protocol/json.hpp"
#include "protocol/limits.hpp"
#include "protocol/text.hpp"
#include "server/room/goodbye.hpp"
#include "server/room/random_code.hpp"
#include "server/room/replication/describe.hpp"
#include "server/room/replication/sight.hpp"

namespace helipad::room {
namespace {

sim::EntityId subject_of(const sim::SeatChange& change) {
    return change.player;
}
sim::EntityId subject_of(const sim::MobHit& hit) {
    return hit.player;
}
sim::EntityId subject_of(const sim::TileCrossing& crossing) {
    return crossing.entity;
}

}  // namespace

Roster::Roster(Commons& commons, const RoomOptions& options)
    : commons_(commons), options_(options), listener_index_(commons.world.def().interest_radius) {}

std::variant<Player*, v1::Goodbye> Roster::admit(const v1::Join& join, Time now) {
    if (std::optional<v1::Goodbye> farewell = unsupported_protocol(join)) return std::move(*farewell);
    if (!join.resume().empty()) return resume(join);
    if (would_spectate(join)) return admit_spectator(now);

    const sim::World& world = commons_.world;
    if (std::cmp_greater_equal(by_character_.size(), world.def().max_players)) {
        return goodbye(v1::Goodbye::SERVER_FULL,
                       fmt::format("the server is full (max_players = {})", world.def().max_players));
    }
    const std::string name = join.name().empty() ? unused_name() : join.name();
    if (world.find(name) != nullptr)
        return goodbye(v1::Goodbye::NAME_TAKEN, fmt::format("the name \"{}\" is taken", name));
    const auto character = commons_.game->join(name, join.has_data() ? protocol::compact_json(join.data()) : "");
    if (!character)
        return goodbye(v1::Goodbye::SERVER_FULL, "the server is full: its world holds all the entities it can");

    return enrol(*character, now);
}

std::variant<Player*, v1::Goodbye> Roster::admit_spectator(Time now) {
    const int most = occupancy().max_spectators;
    if (std::cmp_less(players_.size() - by_character_.size(), most)) return enrol(sim::EntityId::none, now);
    return goodbye(v1::Goodbye::SERVER_FULL,
                   fmt::format("there is no room for a spectator (max_spectators = {})", most));
}

Player* Roster::enrol(sim::EntityId character, Time now) {
    Player& player = *players_.emplace_back(std::make_unique<Player>(commons_, character, options_.make_token(), now));
    by_token_.emplace(player.token(), &player);
    if (!player.spectates()) by_character_.emplace(character, &player);
    log(player, "joined");
    return &player;
}

std::variant<Player*, v1::Goodbye> Roster::resume(const v1::Join& join) {
    const auto found = by_token_.find(join.resume());
    if (found != by_token_.end() && join.notices_received() <= found->second->notices_sent()) {
        log(*found->second, "resumed");
        return found->second;
    }
    ++commons_.counters.failed_resumes;
    if (found == by_token_.end()) return unknown_resume_token();
    return goodbye(v1::Goodbye::RESUME_FAILED, "notices_received counts notices that were never sent");
}

double Roster::held_for(const v1::Join& join, v1::Goodbye::Reason reason, Time now) const {
    const sim::Entity* namesake = commons_.world.find(join.name());
    std::optional<Time> earliest;
    for (const std::unique_ptr<Player>& held : players_) {
        const Player& player = *held;
        const bool has_place = reason == v1::Goodbye::SERVER_FULL && player.spectates() == would_spectate(join);
        const bool has_name =
            reason == v1::Goodbye::NAME_TAKEN && namesake != nullptr && namesake->id == player.character();
        if (player.connected() || !(has_place || has_name)) continue;
        earliest = std::min(earliest.value_or(player.last_heard()), player.last_heard());
    }
    return earliest ? std::max(0.0, to_seconds(*earliest + protocol::resume_window - now)) : 0;
}

// Saves and scripts know a player by name, so it must be none that anyone has had before.
std::string Roster::unused_name() {
    constexpr std::size_t letters = 8;
    std::string name;
    while (name.empty() || commons_.world.find(name) != nullptr)
        name = "player-" + (options_.random ? random_code(options_.random(), letters) : std::to_string(++unnamed_));
    return name;
}

Player& Roster::take_over(Player& older, Time now) {
    const sim::EntityId character = older.character();
    strike_off(older);
    if (character != sim::EntityId::none) {
        v1::ClientMessage stop;
        stop.mutable_steer();
        commons_.game->apply(character, stop);
    }
    Player& player = *enrol(character, now);
    log(player, "has replaced its older session");
    return player;
}

void Roster::vouch_for(Player& player, const std::string& account) {
    player.set_account(account);
    by_account_[account] = &player;
    if (options_.on_account) options_.on_account(account, true);
}

void Roster::remove(Player& player, std::string_view why) {
    log(player, why);
    const sim::EntityId character = player.character();
    if (player.account() && options_.on_account) options_.on_account(*player.account(), false);
    strike_off(player);
    if (character != sim::EntityId::none) commons_.game->leave(character);
}

void Roster::strike_off(Player& player) {
    player.send_refusals(player.last_heard(), true);  // so that they are counted
    if (player.account()) by_account_.erase(*player.account());
    by_character_.erase(player.character());
    by_token_.erase(player.token());
    players_.erase(std::ranges::find(players_, &player, &std::unique_ptr<Player>::get));
}

Player* Roster::find_named(std::string_view name) {
    const sim::Entity* entity = commons_.world.find(name);
    const auto found = entity != nullptr ? by_character_.find(entity->id) : by_character_.end();
    return found != by_character_.end() ? found->second : nullptr;
}

Player* Roster::find_account(const std::string& account) {
    const auto found = by_account_.find(account);
    return found != by_account_.end() ? found->second : nullptr;
}

Occupancy Roster::occupancy() const {
    const sim::WorldDef& def = commons_.world.def();
    return {.players = static_cast<int>(by_character_.size()),
            .spectators = static_cast<int>(players_.size() - by_character_.size()),
            .max_players = def.max_players,
            .max_spectators = std::max(def.max_spectators, options_.spectators_only ? replay_audience : 0)};
}

void Roster::change_world(Time now) {
    listener_index_ = SpatialIndex(commons_.world.def().interest_radius);
    by_character_.clear();
    for (const std::unique_ptr<Player>& player : players_) {
        player->change_world(now);
        if (!player->spectates()) by_character_.emplace(player->character(), player.get());
    }
}

void Roster::log(const Player& player, std::string_view what) const {
    if (!options_.log) return;
    const sim::Entity* character = commons_.world.find(player.character());
    const std::string who =
        character != nullptr ? "player " + protocol::quoted_json(character->def->name) : "a spectator";
    options_.log(protocol::printable(fmt::format("{} {}", who, what)));
}

void Roster::apply_due(Time now) {
    // In a loop of their own, these checks wait for memory together and not in turn.
    const Tick tick = commons_.world.tick();
    due_.clear();
    for (const std::unique_ptr<Player>& player : players_)
        if (player->has_due(tick, now)) due_.push_back(player.get());
    for (Player* player : due_) player->apply_due(now);
}

void Roster::tell_events(Time now) {
    const std::vector<sim::Event> events = commons_.game->take_events();
    if (!events.empty()) index_listeners();
    for (const sim::Event& event : events) tell(event, now);
    for (const script::Notice& notice : commons_.game->take_notices()) {
        const auto player = by_character_.find(notice.player);
        if (player == by_character_.end()) continue;
        v1::ServerMessage message;
        *message.mutable_event() = describe(notice, commons_.world.tick());
        player->second->notify(message, now);
    }
}

void Roster::index_listeners() {
    listener_places_.clear();
    for (const std::unique_ptr<Player>& player : players_) {
        const Vec3 place = player->eye();
        listener_places_.push_back({place, place});
    }
    listener_index_.rebuild(listener_places_);
}

void Roster::tell(const sim::Event& event, Time now) {
    const sim::World& world = commons_.world;
    v1::ServerMessage message;
    *message.mutable_event() = describe(event, world.tick());

    const sim::Entity* subject = world.find(std::visit([](const auto& body) { return subject_of(body); }, event));
    const auto* change = std::get_if<sim::SeatChange>(&event);
    if (subject == nullptr && change != nullptr) subject = world.find(change->vehicle);  // its player has left
    if (subject == nullptr) return;
    if (subject->def->kind == sim::Kind::character && std::holds_alternative<sim::TileCrossing>(event)) {
        const auto player = by_character_.find(subject->id);
        if (player != by_character_.end()) player->second->notify(message, now);
        return;
    }
    const double radius = world.def().interest_radius;
    std::vector<std::uint32_t> near;
    listener_index_.find(expanded(subject->bounds, radius), near);
    for (const std::uint32_t listener : near) {
        if (is_hidden_from(*commons_.game, players_[listener]->character(), event)) continue;
        if (distance(subject->bounds, listener_places_[listener].min) <= radius)
            players_[listener]->notify(message, now);
    }
}

}  // namespace helipad::room
