#include "server/room/room.hpp"

#include <set>
#include <utility>

#include "server/room/replication/describe.hpp"
#include "server/room/replication/replicator.hpp"
#include "server/room/session/goodbye.hpp"
#include "server/room/session/room_info.hpp"
#include "server/room/session/roster.hpp"
#include "server/room/session/session_manager.hpp"

namespace helipad::room {

struct Room::State {
    State(std::unique_ptr<Game> game, RoomOptions room_options)
        : options(std::move(room_options)), context(std::move(game), options) {}

    void handle(script::BackendCall call, Time /*now*/) {
        if (options.call_backend) return options.call_backend(std::move(call));
        context.game->deliver({script::ExternalEvent::Kind::backend_error, call.id, "the server has no --backend"});
    }

    void handle(const script::PlayerKick& kick, Time now) {
        if (Player* player = roster.find(kick.player))
            sessions.kick(*player, make_goodbye(v1::Goodbye::REMOVED, kick.reason), now);
    }

    void handle(script::PlayerMove move, Time /*now*/) {
        std::erase_if(move.players, [&](sim::EntityId player) { return !moving.insert(player).second; });
        if (move.players.empty()) return;
        if (options.move_players) return options.move_players(std::move(move));
        fail_move(move.players, "there is no other room");
    }

    void fail_move(const std::vector<sim::EntityId>& players, const std::string& reason) {
        for (const sim::EntityId player : players) {
            moving.erase(player);
            if (roster.find(player) != nullptr)
                context.game->deliver({script::ExternalEvent::Kind::move_failure, wire_id(player), reason});
        }
    }

    // A replay has what came of them already.
    void handle_requests(Time now) {
        for (script::ServerRequest& request : context.game->take_requests())
            if (!options.spectators_only) std::visit([&](auto& body) { handle(std::move(body), now); }, request);
    }

    std::set<sim::EntityId> moving;  // the players whose move is being prepared
    RoomOptions options;
    RoomContext context;
    Roster roster{context, options};
    std::optional<Replicator> replicator{std::in_place, *context.game, context.counters, options.snapshots};
    SessionManager sessions{context, roster};
    RoomInfoSender room_info;
    double load = 0;
};

Room::Room(std::unique_ptr<Game> game, RoomOptions options)
    : state_(std::make_unique<State>(std::move(game), std::move(options))) {}

Room::Room(sim::WorldDef def, const RoomOptions& options)
    : Room(std::make_unique<Game>(std::move(def), GameOptions{.script_log = options.script_log,
                                                              .first_tick = options.first_tick,
                                                              .check_memory = options.check_memory}),
           options) {}

Room::~Room() = default;

ConnectionId Room::connect(Link& link, Encoding encoding, Time now) {
    return state_->sessions.connect(link, encoding, now);
}

JoinResult Room::enter(PendingConnection&& pending, const Identity& identity, Time now) {
    // An empty room does not tick, but a script that refuses joins may be waiting for its backend.
    if (occupancy().empty() && game().scripts().decides_joins()) tick(now);
    const JoinResult result = state_->sessions.enter(std::move(pending), identity, now);
    if (occupancy().empty()) state_->handle_requests(now);
    return result;
}

void Room::receive(ConnectionId connection, std::string_view frame, Time now) {
    state_->sessions.receive(connection, frame, now);
}

void Room::keep_alive(ConnectionId connection, Time now) {
    state_->sessions.keep_alive(connection, now);
}

void Room::refuse_frame(ConnectionId connection, std::string_view detail, Time now) {
    state_->sessions.refuse_frame(connection, detail, now);
}

void Room::disconnect(ConnectionId connection, DisconnectReason reason) {
    state_->sessions.disconnect(connection, reason);
}

bool Room::remove_player(std::string_view name, Time now) {
    Player* player = state_->roster.find_named(name);
    if (player == nullptr) return false;
    state_->sessions.kick(*player, make_goodbye(v1::Goodbye::REMOVED, "removed by the server's operator"), now);
    return true;
}

void Room::release_account(const std::string& account, Time now) {
    if (Player* player = state_->roster.find_account(account)) {
        state_->sessions.kick(*player, replaced_by_newer_session(), now);
    }
}

std::vector<Departure> Room::release(const script::PlayerMove& move, Time now) {
    std::vector<Departure> departures;
    for (const sim::EntityId character : move.players) {
        state_->moving.erase(character);
        Player* const player = state_->roster.find(character);
        if (player == nullptr) continue;
        if (std::optional<Departure> departure = state_->sessions.release(*player, move.data, now)) {
            departures.push_back(std::move(*departure));
        } else {
            fail_move({character}, "the player is not connected");
        }
    }
    return departures;
}

void Room::fail_move(const std::vector<sim::EntityId>& players, const std::string& reason) {
    state_->fail_move(players, reason);
}

void Room::place(sim::EntityId entity, Vec3 position, std::optional<Quat> rotation) {
    state_->context.game->place(entity, position, rotation);
}

void Room::reload(sim::WorldDef def, const GameCheckpoint& checkpoint, Time now,
                  std::shared_ptr<const FixedScenery> fixed_scenery) {
    State& state = *state_;
    state.roster.send_events(now);
    state.context.game->reload(std::move(def), checkpoint);
    state.options.fixed_scenery = std::move(fixed_scenery);
    state.context.on_world_changed(state.options);
    state.replicator.emplace(*state.context.game, state.context.counters, state.options.snapshots);
    state.roster.change_world(now);
}

void Room::set_reload_error(std::string error) {
    state_->room_info.set_reload_error(std::move(error));
}

void Room::tick(Time now) {
    State& state = *state_;
    state.sessions.begin_tick(now);
    state.roster.apply_due_inputs(now);
    state.sessions.close_finished(now);
    state.context.game->step();
    state.roster.send_events(now);
    state.handle_requests(now);
    state.room_info.update(state.roster, state.context.world, state.options);
    state.replicator->send(state.sessions.collect_viewers(now), now, state.load);
}

void Room::set_load(double busy_share) {
    state_->load = busy_share;
}

void Room::shut_down(Time now) {
    state_->sessions.close_all(shutting_down(), now);
}

void Room::close(Time now, std::string why) {
    state_->sessions.close_all(make_goodbye(v1::Goodbye::ROOM_CLOSED, std::move(why)), now);
}

Game& Room::game() {
    return *state_->context.game;
}

const sim::World& Room::world() const {
    return state_->context.world;
}

std::string Room::public_state() const {
    return public_state_json(state_->context.game->scripts().public_state());
}

std::vector<PlayerInfo> Room::players() const {
    std::vector<PlayerInfo> list;
    for (const std::unique_ptr<Player>& entry : state_->roster.players()) {
        const Player& player = *entry;
        const sim::Entity* character = world().find(player.character());
        list.push_back({.name = character != nullptr ? character->def->name : "",
                        .display_name = character != nullptr ? character->def->display_name : "",
                        .character = player.character(),
                        .connected = player.connected(),
                        .quality = player.quality()});
    }
    return list;
}

Occupancy Room::occupancy() const {
    return state_->roster.occupancy();
}

std::size_t Room::connections() const {
    return state_->sessions.size();
}

const RoomCounters& Room::counters() const {
    return state_->context.counters;
}

}  // namespace helipad::room
