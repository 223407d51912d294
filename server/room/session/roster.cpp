#include "server/room/session/roster.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/wire/limits.hpp"
#include "protocol/json.hpp"
#include "server/room/replication/describe.hpp"
#include "server/room/replication/visibility_checks.hpp"
#include "server/room/session/goodbye.hpp"
#include "server/room/session/random_code.hpp"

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

EncodedMessage message_of(v1::Event event) {
    v1::ServerMessage message;
    *message.mutable_event() = std::move(event);
    return EncodedMessage(std::move(message));
}

}  // namespace

Roster::Roster(RoomContext& context, const RoomOptions& options)
    : context_(context), options_(options), listener_index_(context.world.def().interest_radius) {}

std::variant<Player*, v1::Goodbye> Roster::admit(const v1::Join& join, const std::string& claims, Time now) {
    if (std::optional<v1::Goodbye> goodbye = check_protocol_version(join)) return std::move(*goodbye);
    if (!join.resume().empty()) return resume(join);
    if (would_spectate(join)) return admit_spectator(now);

    const sim::World& world = context_.world;
    if (std::cmp_greater_equal(by_character_.size(), world.def().max_players)) {
        return make_goodbye(v1::Goodbye::SERVER_FULL,
                            fmt::format("the server is full (max_players = {})", world.def().max_players));
    }
    const std::string name = join.name().empty() ? unused_name() : join.name();
    if (world.is_name_taken(name)) return make_goodbye(v1::Goodbye::NAME_TAKEN, name_taken(name).detail);
    std::optional<std::string> refusal;
    const auto character =
        context_.game->join(name, join.has_data() ? protocol::compact_json(join.data()) : "", claims, &refusal);
    if (refusal) return make_goodbye(v1::Goodbye::REFUSED, std::move(*refusal));
    if (!character)
        return make_goodbye(v1::Goodbye::SERVER_FULL, "the server is full: its world holds all the entities it can");

    Player* const player = add_player(*character, now);
    if (!join.display_name().empty()) player->rename(join.display_name());
    return player;
}

std::variant<Player*, v1::Goodbye> Roster::admit_spectator(Time now) {
    const int limit = occupancy().max_spectators;
    if (std::cmp_less(players_.size() - by_character_.size(), limit)) return add_player(sim::EntityId::none, now);
    return make_goodbye(v1::Goodbye::SERVER_FULL,
                        fmt::format("there is no room for a spectator (max_spectators = {})", limit));
}

Player* Roster::add_player(sim::EntityId character, Time now) {
    Player& player = *players_.emplace_back(std::make_unique<Player>(context_, character, options_.make_token(), now));
    by_token_.emplace(player.resume_token(), &player);
    if (!player.is_spectator()) by_character_.emplace(character, &player);
    log(player, "joined");
    return &player;
}

std::variant<Player*, v1::Goodbye> Roster::resume(const v1::Join& join) {
    const auto found = by_token_.find(join.resume());
    if (found != by_token_.end() && join.notices_received() <= found->second->notices_sent()) {
        log(*found->second, "resumed");
        return found->second;
    }
    ++context_.counters.failed_resumes;
    if (found == by_token_.end()) return unknown_resume_token();
    return make_goodbye(v1::Goodbye::RESUME_FAILED, "notices_received counts notices that were never sent");
}

double Roster::seconds_reserved(const v1::Join& join, v1::Goodbye::Reason reason, Time now) const {
    const sim::Entity* same_name = context_.world.find(join.name());
    std::optional<Time> earliest;
    for (const std::unique_ptr<Player>& entry : players_) {
        const Player& player = *entry;
        const bool has_slot = reason == v1::Goodbye::SERVER_FULL && player.is_spectator() == would_spectate(join);
        const bool has_name =
            reason == v1::Goodbye::NAME_TAKEN && same_name != nullptr && same_name->id == player.character();
        if (player.connected() || !(has_slot || has_name)) continue;
        earliest = std::min(earliest.value_or(player.last_heard()), player.last_heard());
    }
    return earliest ? std::max(0.0, to_seconds(*earliest + protocol::resume_window - now)) : 0;
}

// Saves and scripts know a player by name, so a new name must never have been used before.
std::string Roster::unused_name() {
    constexpr std::size_t letters = 8;
    std::string name;
    while (name.empty() || context_.world.is_name_taken(name))
        name =
            "player-" + (options_.random ? random_code(options_.random(), letters) : std::to_string(++unnamed_count_));
    return name;
}

Player& Roster::take_over(Player& older, Time now) {
    const sim::EntityId character = older.character();
    erase_player(older);
    if (character != sim::EntityId::none) {
        v1::ClientMessage stop;
        stop.mutable_steer();
        context_.game->apply(character, stop);
    }
    Player& player = *add_player(character, now);
    log(player, "has replaced its older session");
    return player;
}

void Roster::assign_account(Player& player, const std::string& account) {
    player.set_account(account);
    by_account_[account] = &player;
    if (options_.on_account) options_.on_account(account, true);
}

void Roster::remove(Player& player, std::string_view why) {
    log(player, why);
    const sim::EntityId character = player.character();
    if (player.account() && options_.on_account) options_.on_account(*player.account(), false);
    erase_player(player);
    if (character != sim::EntityId::none) context_.game->leave(character);
}

void Roster::erase_player(Player& player) {
    player.send_refusals(player.last_heard(), true);  // so that they are counted
    if (player.account()) by_account_.erase(*player.account());
    by_character_.erase(player.character());
    by_token_.erase(player.resume_token());
    players_.erase(std::ranges::find(players_, &player, &std::unique_ptr<Player>::get));
}

Player* Roster::find(sim::EntityId character) {
    const auto found = by_character_.find(character);
    return found != by_character_.end() ? found->second : nullptr;
}

Player* Roster::find_named(std::string_view name) {
    const sim::Entity* entity = context_.world.find(name);
    return entity != nullptr ? find(entity->id) : nullptr;
}

Player* Roster::find_account(const std::string& account) {
    const auto found = by_account_.find(account);
    return found != by_account_.end() ? found->second : nullptr;
}

Occupancy Roster::occupancy() const {
    const sim::WorldDef& def = context_.world.def();
    return {.players = static_cast<int>(by_character_.size()),
            .spectators = static_cast<int>(players_.size() - by_character_.size()),
            .max_players = def.max_players,
            .max_spectators = std::max(def.max_spectators, options_.spectators_only ? max_replay_spectators : 0)};
}

void Roster::change_world(Time now) {
    listener_index_ = SpatialIndex(context_.world.def().interest_radius);
    by_character_.clear();
    for (const std::unique_ptr<Player>& player : players_) {
        player->change_world(now);
        if (!player->is_spectator()) by_character_.emplace(player->character(), player.get());
    }
}

void Roster::log(const Player& player, std::string_view what) const {
    if (!options_.log) return;
    const sim::Entity* character = context_.world.find(player.character());
    const std::string who =
        character != nullptr ? "player " + protocol::quoted_json(character->def->name) : "a spectator";
    options_.log(printable(fmt::format("{} {}", who, what)));
}

void Roster::apply_due_inputs(Time now) {
    // In a loop of their own, these checks wait for memory together and not in turn.
    const Tick tick = context_.world.tick();
    due_.clear();
    for (const std::unique_ptr<Player>& player : players_)
        if (player->has_due(tick, now)) due_.push_back(player.get());
    for (Player* player : due_) player->apply_due_inputs(now);
}

void Roster::send_events(Time now) {
    const std::vector<sim::WorldEvent> events = context_.game->take_events();
    if (!events.empty()) index_listeners();
    for (const sim::WorldEvent& event : events) send_event(event, now);
    const std::vector<script::Notice> notices = context_.game->take_notices();
    // A script tells everyone something by sending it to each in turn.
    const script::Notice* last = nullptr;
    std::optional<EncodedMessage> message;
    for (const script::Notice& notice : notices) {
        const auto player = by_character_.find(notice.player);
        if (player == by_character_.end()) continue;
        if (last == nullptr || !notice.says_the_same_as(*last))
            message = message_of(describe(notice, context_.world.tick()));
        last = &notice;
        player->second->send_notice(*message, now);
    }
}

void Roster::index_listeners() {
    listener_bounds_.clear();
    for (const std::unique_ptr<Player>& player : players_) {
        const Vec3 place = player->viewpoint();
        listener_bounds_.push_back({place, place});
    }
    listener_index_.rebuild(listener_bounds_);
}

void Roster::send_event(const sim::WorldEvent& event, Time now) {
    const sim::World& world = context_.world;
    EncodedMessage message = message_of(describe(event, world.tick()));

    const sim::Entity* subject = world.find(std::visit([](const auto& body) { return subject_of(body); }, event));
    const auto* change = std::get_if<sim::SeatChange>(&event);
    if (subject == nullptr && change != nullptr) subject = world.find(change->vehicle);  // its player has left
    if (subject == nullptr) return;
    if (subject->def->kind == sim::EntityKind::character && std::holds_alternative<sim::TileCrossing>(event)) {
        const auto player = by_character_.find(subject->id);
        if (player != by_character_.end()) player->second->send_notice(message, now);
        return;
    }
    const double radius = world.def().interest_radius;
    std::vector<std::uint32_t> near;
    listener_index_.find(expanded(subject->bounds, radius), near);
    for (const std::uint32_t listener : near) {
        if (is_hidden_from(*context_.game, players_[listener]->character(), event)) continue;
        if (distance(subject->bounds, listener_bounds_[listener].min) <= radius)
            players_[listener]->send_notice(message, now);
    }
}

}  // namespace helipad::room
