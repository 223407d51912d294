#include "server/room/room.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include <fmt/format.h>

#include "protocol/limits.hpp"
#include "server/room/replication/broadcast.hpp"
#include "server/room/replication/describe.hpp"
#include "server/room/roster.hpp"
#include "server/room/validation.hpp"

namespace helipad::room {
namespace {

constexpr std::size_t most_backlog_bytes = std::size_t{8} << 20U;

// One connection, from before its join.
struct Session {
    ConnectionId id;
    std::unique_ptr<Connection> connection;
    RefusalLedger refusals;  // until it has a player
    Time last_heard;         // or, without a player, when it connected
    Player* player = nullptr;
};

}  // namespace

struct Room::State {
    State(std::unique_ptr<Game> game, RoomOptions room_options)
        : options(std::move(room_options)), commons(std::move(game)) {}

    Session* find(ConnectionId id) {
        const auto found = sessions.find(id);
        return found != sessions.end() ? &found->second : nullptr;
    }

    static void heard(Session& session, Time now) {
        if (session.player == nullptr) return;
        session.last_heard = now;
        session.player->heard(now);
    }

    void receive(Session& session, std::vector<Arrival> arrivals, Time now) {
        heard(session, now);
        for (Arrival& arrival : arrivals) {
            if (session.player != nullptr) {
                session.player->take(std::move(arrival));
            } else if (const std::optional<v1::Goodbye> farewell = greet(session, arrival, now)) {
                close(session, *farewell, now);
                return;
            }
        }
        if (session.player != nullptr) session.player->apply_due(now);
        if (const std::optional<v1::Goodbye> farewell = reason_to_close(session, now)) close(session, *farewell, now);
    }

    // Handles a message from a client that has not joined. Returns a goodbye if that ends the connection.
    std::optional<v1::Goodbye> greet(Session& session, const Arrival& arrival, Time now) {
        const v1::ClientMessage& message = arrival.message;
        if (!arrival.fault && message.has_leave()) return goodbye(v1::Goodbye::LEFT, "left");
        std::optional<Refusal> refusal = arrival.fault ? arrival.fault : validate(message);
        if (!refusal && !message.has_join()) refusal = not_allowed("the first message must be a join");
        if (refusal) {
            session.refusals.add(message.body_case(), std::move(*refusal), commons.world.tick());
            return std::nullopt;
        }

        auto admission = roster.admit(message.join(), now);
        if (auto* farewell = std::get_if<v1::Goodbye>(&admission)) {
            const double wait = roster.held_for(message.join(), farewell->reason(), now);
            if (wait > 0) {
                farewell->mutable_detail()->append(
                    fmt::format("; a player who has dropped may resume for another {:.0f} s", wait));
            }
            session.refusals.add(message.body_case(), {v1::Refusal::NOT_ALLOWED, farewell->detail(), wait},
                                 commons.world.tick());
            return std::move(*farewell);
        }
        Player& player = *std::get<Player*>(admission);
        if (const auto old = session_of.find(&player); old != session_of.end()) {
            close(*old->second, goodbye(v1::Goodbye::REPLACED, "another connection has resumed this player"), now);
        }
        for (const v1::ServerMessage& earlier : session.refusals.take_all()) session.connection->send(earlier);
        session.player = &player;
        session.last_heard = now;
        session_of[&player] = &session;
        player.attach(*session.connection, message.join(), now);
        return std::nullopt;
    }

    static std::optional<v1::Goodbye> reason_to_close(const Session& session, Time now) {
        const Player* player = session.player;
        const auto timeout = protocol::connection_timeout;
        if (player != nullptr && player->leaving()) return goodbye(v1::Goodbye::LEFT, "left");
        if (player != nullptr ? player->flooding() : session.refusals.flooded()) {
            return goodbye(v1::Goodbye::TOO_MANY_REFUSALS,
                           fmt::format("more than {} messages were refused in {} s", flood_refusals, flood_seconds));
        }
        if (now - session.last_heard >= timeout) {
            return goodbye(
                v1::Goodbye::TIMED_OUT,
                fmt::format("timed out: no {} for {} s", player != nullptr ? "traffic" : "join", timeout.count()));
        }
        // The extra second lets plain silence be named as such.
        if (session.connection->backlog() > most_backlog_bytes ||
            now - session.connection->last_read() >= timeout + std::chrono::seconds(1)) {
            return goodbye(v1::Goodbye::TOO_SLOW, "too slow: the client does not read what it is sent");
        }
        return std::nullopt;
    }

    void close(Session& session, const v1::Goodbye& farewell, Time now) {
        const v1::Goodbye::Reason reason = farewell.reason();
        if (reason == v1::Goodbye::TOO_SLOW) ++commons.counters.slow_clients;
        for (const v1::ServerMessage& refusal : session.refusals.take_all()) session.connection->send(refusal);
        if (session.player != nullptr) session.player->send_refusals(now, true);
        session.connection->close(farewell, commons.world.tick(), now);

        const bool may_resume =
            reason == v1::Goodbye::TIMED_OUT || reason == v1::Goodbye::TOO_SLOW || reason == v1::Goodbye::REPLACED;
        end(session, may_resume ? Departure::dropped : Departure::left,
            reason == v1::Goodbye::LEFT ? "left" : "was disconnected: " + farewell.detail());
    }

    void end(Session& session, Departure departure, std::string_view why) {
        Player* player = session.player;
        sessions.erase(ConnectionId{session.id});
        if (player == nullptr) return;
        session_of.erase(player);
        player->detach();
        if (departure == Departure::left) {
            roster.remove(*player, why);
        } else {
            roster.log(*player, why);
        }
    }

    void close_finished(Time now) {
        for (auto next = sessions.begin(); next != sessions.end();) {
            Session& session = (next++)->second;
            if (const std::optional<v1::Goodbye> farewell = reason_to_close(session, now))
                close(session, *farewell, now);
        }
        for (auto next = roster.players().begin(); next != roster.players().end();) {
            Player& player = *next++;
            if (session_of.contains(&player)) continue;
            if (player.leaving()) {
                roster.remove(player, "left");
            } else if (now - player.last_heard() > protocol::resume_window) {
                roster.remove(player, "did not come back");
            }
        }
    }

    void send(Time now) {
        const Tick tick = commons.world.tick();
        viewers.clear();
        for (auto& [id, session] : sessions) {
            if (session.player != nullptr) {
                session.player->send_refusals(now);
                viewers.push_back({session.connection.get(), session.player->eye()});
            } else {
                for (const v1::ServerMessage& refusal : session.refusals.take_due(tick))
                    session.connection->send(refusal);
                session.connection->flush_stream(now);
            }
        }
        broadcast->send(viewers, now);
    }

    RoomOptions options;
    Commons commons;
    Roster roster{commons, options};
    std::optional<Broadcast> broadcast{std::in_place, *commons.game, commons.counters, options.snapshots};
    std::vector<Viewer> viewers;
    std::map<ConnectionId, Session> sessions;
    std::unordered_map<const Player*, Session*> session_of;
    std::uint64_t connections_made = 0;
};

Room::Room(std::unique_ptr<Game> game, RoomOptions options)
    : state_(std::make_unique<State>(std::move(game), std::move(options))) {}

Room::Room(sim::WorldDef def, const RoomOptions& options)
    : Room(std::make_unique<Game>(std::move(def), GameOptions{options.script_log, options.first_tick}), options) {}

Room::~Room() = default;

ConnectionId Room::connect(Link& link, Encoding encoding, Time now) {
    const ConnectionId id{++state_->connections_made};
    auto connection = encoding == Encoding::json ? make_json_connection(link, now) : make_packet_connection(link, now);
    state_->sessions.emplace(id, Session{id, std::move(connection), RefusalLedger(world().def().tick_rate), now});
    return id;
}

void Room::receive(ConnectionId connection, std::string_view frame, Time now) {
    if (Session* session = state_->find(connection)) {
        state_->receive(*session, session->connection->read(frame, world().tick(), now, state_->commons.counters), now);
    }
}

void Room::keep_alive(ConnectionId connection, Time now) {
    if (Session* session = state_->find(connection)) State::heard(*session, now);
}

void Room::refuse_frame(ConnectionId connection, std::string_view detail, Time now) {
    if (Session* session = state_->find(connection)) {
        state_->receive(*session, {Arrival{.fault = invalid(std::string(detail))}}, now);
    }
}

void Room::disconnect(ConnectionId connection, Departure departure) {
    if (Session* session = state_->find(connection)) {
        state_->end(*session, departure, departure == Departure::left ? "left" : "dropped, and may resume");
    }
}

void Room::place(sim::EntityId entity, Vec3 position, std::optional<Quat> rotation) {
    state_->commons.game->place(entity, position, rotation);
}

void Room::reload(sim::WorldDef def, Time now) {
    State& state = *state_;
    state.roster.tell_events(now);
    state.commons.game->reload(std::move(def));
    state.commons.adopt_world();
    state.broadcast.emplace(*state.commons.game, state.commons.counters, state.options.snapshots);
    state.roster.change_world(now);
}

void Room::tick(Time now) {
    for (Player& player : state_->roster.players()) player.apply_due(now);
    state_->close_finished(now);
    state_->commons.game->step();
    state_->roster.tell_events(now);
    state_->send(now);
}

void Room::shut_down(Time now) {
    const v1::Goodbye farewell = goodbye(v1::Goodbye::SHUTTING_DOWN, "the server is shutting down");
    while (!state_->sessions.empty()) state_->close(state_->sessions.begin()->second, farewell, now);
}

Game& Room::game() {
    return *state_->commons.game;
}

const sim::World& Room::world() const {
    return state_->commons.world;
}

std::string Room::public_state() const {
    return public_json(state_->commons.game->scripts().public_state());
}

std::size_t Room::connections() const {
    return state_->sessions.size();
}

const Counters& Room::counters() const {
    return state_->commons.counters;
}

}  // namespace helipad::room
