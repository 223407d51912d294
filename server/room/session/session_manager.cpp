#include "server/room/session/session_manager.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "core/base/prefetch.hpp"
#include "core/wire/limits.hpp"
#include "server/room/replication/describe.hpp"
#include "server/room/session/goodbye.hpp"

namespace helipad::room {
namespace {

// Deadlines are also checked on each packet, and when a connection would time out.
constexpr std::chrono::milliseconds deadline_check_interval{250};
// Twice the longest tick. A room that has not ticked for longer was held up, alone or with the whole server.
constexpr std::chrono::seconds max_tick_gap{2};

std::optional<v1::Goodbye> reason_to_close(const Player& player, const Connection& connection, Time now) {
    if (player.leaving()) return make_goodbye(v1::Goodbye::LEFT, "left");
    if (player.flooding()) return too_many_refusals();
    if (now - player.last_heard() >= protocol::connection_timeout) return timed_out("traffic");
    return check_too_slow(connection, now);
}

std::string log_text(const v1::Goodbye& goodbye) {
    return goodbye.reason() == v1::Goodbye::LEFT ? "left" : "was disconnected: " + goodbye.detail();
}

}  // namespace

// `read` returns the decoded messages. The player is accessed first, so that its cache misses overlap with the
// connection's.
template <typename Read>
void SessionManager::handle_messages(const PlayerSession& session, const Read& read, Time now) {
    Player& player = *session.player;
    // These two hints save about 2% in the crowd benchmark.
    prefetch_bytes(session.connection, 1024);
    prefetch(&player);
    player.mark_heard(now);
    for (DecodedMessage& decoded : read()) player.queue_message(std::move(decoded));
    player.apply_due_inputs(now);
    close_if_finished(session, now);
}

ConnectionId SessionManager::connect(Link& link, Encoding encoding, Time now) {
    const ConnectionId id{++last_connection_id_};
    pending_.try_emplace(id, link, encoding, context_.world.def().tick_rate, now);
    return id;
}

JoinResult SessionManager::enter(PendingConnection pending, const Identity& identity, Time now) {
    discount_pause(now);
    return start_session(ConnectionId{++last_connection_id_}, std::move(pending), identity, now);
}

void SessionManager::receive(ConnectionId id, std::string_view frame, Time now) {
    discount_pause(now);
    const Tick tick = context_.world.tick();
    if (const std::optional<PlayerSession> session = find(id)) {
        handle_messages(
            *session, [&] { return session->connection->decode_frame(frame, tick, now, context_.counters); }, now);
    } else if (const auto pending = pending_.find(id); pending != pending_.end()) {
        pending->second.receive(frame, tick, now, context_.counters);
        update_pending(pending, now);
    }
}

void SessionManager::keep_alive(ConnectionId id, Time now) {
    if (const std::optional<PlayerSession> session = find(id)) session->player->mark_heard(now);
}

void SessionManager::refuse_frame(ConnectionId id, std::string_view detail, Time now) {
    discount_pause(now);
    if (const std::optional<PlayerSession> session = find(id)) {
        handle_messages(
            *session, [&] { return std::vector{DecodedMessage{.error = invalid_argument(std::string(detail))}}; }, now);
    } else if (const auto pending = pending_.find(id); pending != pending_.end()) {
        pending->second.refuse_frame(detail, context_.world.tick(), context_.counters);
        update_pending(pending, now);
    }
}

void SessionManager::disconnect(ConnectionId id, DisconnectReason reason) {
    pending_.erase(id);
    const std::optional<PlayerSession> session = find(id);
    if (!session) return;
    Player& player = *session->player;
    erase_session(*session);
    handle_departure(player, reason, reason == DisconnectReason::left ? "left" : "dropped, and may resume");
}

void SessionManager::begin_tick(Time now) {
    discount_pause(now);
    paused_from_ = now + max_tick_gap;
}

// While the room was paused, no client could be heard or sent anything, so that time counts towards no deadline.
void SessionManager::discount_pause(Time now) {
    if (now <= paused_from_) return;
    const Duration pause = now - std::exchange(paused_from_, now);
    for (const std::unique_ptr<Player>& player : roster_.players()) player->discount_pause(pause, now);
}

std::optional<SessionManager::PlayerSession> SessionManager::find(ConnectionId id) const {
    const auto found = by_id_.find(id);
    return found != by_id_.end() ? std::optional(found->second) : std::nullopt;
}

void SessionManager::update_pending(PendingConnections::iterator pending, Time now) {
    if (const std::optional<v1::Goodbye> goodbye = pending->second.reason_to_close(now)) {
        if (goodbye->reason() == v1::Goodbye::TOO_SLOW) ++context_.counters.slow_clients;
        pending_.extract(pending).mapped().close(*goodbye, context_.world.tick(), now);
    } else if (pending->second.join() != nullptr) {
        auto node = pending_.extract(pending);
        start_session(node.key(), std::move(node.mapped()), {}, now);
    }
}

JoinResult SessionManager::start_session(ConnectionId id, PendingConnection pending, const Identity& identity,
                                         Time now) {
    v1::Join join = *pending.join();
    const bool resumes = !join.resume().empty();
    if (identity.player) join.set_name(*identity.player);
    Player* older = identity.player && !resumes ? roster_.find_account(*identity.player) : nullptr;
    const bool takes_over = older != nullptr && older->is_spectator() == roster_.would_spectate(join);

    Player* player = nullptr;
    if (!takes_over) {
        auto result = roster_.admit(join, identity.claims, now);
        if (auto* goodbye = std::get_if<v1::Goodbye>(&result)) {
            const double wait = roster_.seconds_reserved(join, goodbye->reason(), now);
            if (wait > 0) {
                goodbye->mutable_detail()->append(
                    fmt::format("; a player who has dropped may resume for another {:.0f} s", wait));
            }
            pending.reject_join(*goodbye, wait, context_.world.tick(), now, context_.counters);
            return goodbye->reason();
        }
        player = std::get<Player*>(result);
    }
    if (older != nullptr) player = replace_older_session(player, *older, now);
    if (identity.player && !resumes) roster_.assign_account(*player, *identity.player);
    const v1::Goodbye resumed = make_goodbye(v1::Goodbye::REPLACED, "another connection has resumed this player");
    if (close_connection(*player, resumed, now)) roster_.log(*player, log_text(resumed));

    auto [connection, after_join] = pending.hand_off();
    const PlayerSession session{id, connection.get(), player};
    sessions_.push_back({session, std::move(connection), now});
    by_id_.emplace(id, session);
    by_player_.emplace(player, session);
    player->attach(*session.connection, join, now);
    for (std::vector<DecodedMessage>& messages : after_join) {
        if (by_id_.contains(id)) handle_messages(session, [&] { return std::move(messages); }, now);
    }
    return id;
}

// Ends an account's older session. The new connection takes over its slot, unless it has been admitted to another.
Player* SessionManager::replace_older_session(Player* admitted, Player& older, Time now) {
    if (admitted != nullptr) {
        kick(older, replaced_by_newer_session(), now);
        return admitted;
    }
    close_connection(older, replaced_by_newer_session(), now);
    return &roster_.take_over(older, now);
}

void SessionManager::close_if_finished(const PlayerSession& session, Time now) {
    Player& player = *session.player;
    const std::optional<v1::Goodbye> goodbye = reason_to_close(player, *session.connection, now);
    if (!goodbye) return;
    const v1::Goodbye::Reason reason = goodbye->reason();
    if (reason == v1::Goodbye::TOO_SLOW) ++context_.counters.slow_clients;
    close_connection(player, *goodbye, now);
    const bool may_resume = reason == v1::Goodbye::TIMED_OUT || reason == v1::Goodbye::TOO_SLOW;
    handle_departure(player, may_resume ? DisconnectReason::dropped : DisconnectReason::left, log_text(*goodbye));
}

void SessionManager::kick(Player& player, const v1::Goodbye& goodbye, Time now) {
    close_connection(player, goodbye, now);
    handle_departure(player, DisconnectReason::left, log_text(goodbye));
}

bool SessionManager::close_connection(Player& player, const v1::Goodbye& goodbye, Time now) {
    const auto found = by_player_.find(&player);
    if (found == by_player_.end()) return false;
    player.send_refusals(now, true);
    found->second.connection->close(goodbye, context_.world.tick(), now);
    erase_session(found->second);
    return true;
}

std::optional<Departure> SessionManager::release(Player& player, const std::optional<std::string>& data, Time now) {
    const auto found = by_player_.find(&player);
    if (found == by_player_.end()) return std::nullopt;
    player.send_refusals(now, true);
    std::unique_ptr<Connection> connection = erase_session(found->second);
    connection->leave_room();
    connection->view.reset();
    connection->phase.reset();
    connection->requests_before_move = player.requests_received();

    const sim::EntityDef& character = *context_.world.find(player.character())->def;
    v1::Join join;
    join.set_name(character.name);
    join.set_display_name(character.display_name);
    join.set_patches(connection->takes_patches);
    join.set_room_info(connection->wants_room_info);
    set_data(join, data.value_or(character.data));
    join.set_predict(connection->predicts);
    join.set_changes_only(connection->changes_only);
    Identity identity{.player = player.account(), .claims = character.settings};
    roster_.remove(player, "moves to another room");
    Link* const link = &connection->link();
    return Departure{
        link, {std::move(connection), std::move(join), context_.world.def().tick_rate, now}, std::move(identity)};
}

std::unique_ptr<Connection> SessionManager::erase_session(PlayerSession session) {
    session.player->detach();
    by_player_.erase(session.player);
    by_id_.erase(session.id);
    const auto entry = std::ranges::find(sessions_, session.id, [](const SessionEntry& one) { return one.session.id; });
    std::unique_ptr<Connection> connection = std::move(entry->connection);
    sessions_.erase(entry);
    return connection;
}

void SessionManager::handle_departure(Player& player, DisconnectReason reason, std::string_view why) {
    if (reason == DisconnectReason::left) {
        roster_.remove(player, why);
    } else {
        roster_.log(player, why);
    }
}

void SessionManager::close_finished(Time now) {
    for (auto next = pending_.begin(); next != pending_.end();) update_pending(next++, now);
    std::vector<PlayerSession> due;
    for (SessionEntry& entry : sessions_) {
        const Player& player = *entry.session.player;
        if (now < entry.next_check && !player.leaving() && !player.flooding()) continue;
        entry.next_check = std::min(now + deadline_check_interval, player.last_heard() + protocol::connection_timeout);
        due.push_back(entry.session);
    }
    for (const PlayerSession& session : due) close_if_finished(session, now);
    if (sessions_.size() < roster_.players().size()) remove_expired_players(now);
}

void SessionManager::remove_expired_players(Time now) {
    std::vector<Player*> absent;
    for (const std::unique_ptr<Player>& player : roster_.players())
        if (!player->connected()) absent.push_back(player.get());
    for (Player* player : absent) {
        if (player->leaving()) {
            roster_.remove(*player, "left");
        } else if (now - player->last_heard() > protocol::resume_window) {
            roster_.remove(*player, "did not come back");
        }
    }
}

void SessionManager::close_all(const v1::Goodbye& goodbye, Time now) {
    for (auto& [id, pending] : std::exchange(pending_, {})) pending.close(goodbye, context_.world.tick(), now);
    while (!sessions_.empty()) kick(*sessions_.front().session.player, goodbye, now);
}

const std::vector<Viewer>& SessionManager::collect_viewers(Time now) {
    for (auto& [id, pending] : pending_) pending.flush(context_.world.tick(), now);
    viewers_.clear();
    for (const auto& [session, connection, next_check] : sessions_) {
        session.player->send_refusals(now);
        viewers_.push_back({session.connection, session.player->viewpoint()});
    }
    return viewers_;
}

}  // namespace helipad::room
