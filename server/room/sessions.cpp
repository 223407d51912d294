#include "server/room/sessions.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "protocol/limits.hpp"
#include "server/geometry/prefetch.hpp"
#include "server/room/goodbye.hpp"

namespace helipad::room {
namespace {

// Beside the check on each packet, and the one when the silence would be too long.
constexpr std::chrono::milliseconds check_interval{250};
// Twice the longest tick. A room that has not ticked for longer was held up, alone or with the whole server.
constexpr std::chrono::seconds longest_tick_gap{2};

std::optional<v1::Goodbye> reason_to_close(const Player& player, const Connection& connection, Time now) {
    if (player.leaving()) return goodbye(v1::Goodbye::LEFT, "left");
    if (player.flooding()) return too_many_refusals();
    if (now - player.last_heard() >= protocol::connection_timeout) return timed_out("traffic");
    return too_slow(connection, now);
}

std::string log_words(const v1::Goodbye& farewell) {
    return farewell.reason() == v1::Goodbye::LEFT ? "left" : "was disconnected: " + farewell.detail();
}

}  // namespace

// `read` gives the arrivals. The player is touched before that, so that the waits for its memory and for the
// connection's overlap.
template <typename Read>
void Sessions::take(const Session& session, const Read& read, Time now) {
    Player& player = *session.player;
    // These two hints save about 2% in the crowd benchmark.
    prefetch_bytes(session.connection, 1024);
    prefetch(&player);
    player.heard(now);
    for (Arrival& arrival : read()) player.take(std::move(arrival));
    player.apply_due(now);
    close_if_finished(session, now);
}

ConnectionId Sessions::connect(Link& link, Encoding encoding, Time now) {
    const ConnectionId id{++connections_made_};
    visitors_.try_emplace(id, link, encoding, commons_.world.def().tick_rate, now);
    return id;
}

Admission Sessions::enter(Visitor visitor, const Pass& pass, Time now) {
    excuse_pause(now);
    return seat(ConnectionId{++connections_made_}, std::move(visitor), pass, now);
}

void Sessions::receive(ConnectionId id, std::string_view frame, Time now) {
    excuse_pause(now);
    const Tick tick = commons_.world.tick();
    if (const std::optional<Session> session = find(id)) {
        take(*session, [&] { return session->connection->read(frame, tick, now, commons_.counters); }, now);
    } else if (const auto visitor = visitors_.find(id); visitor != visitors_.end()) {
        visitor->second.receive(frame, tick, now, commons_.counters);
        attend_to(visitor, now);
    }
}

void Sessions::keep_alive(ConnectionId id, Time now) {
    if (const std::optional<Session> session = find(id)) session->player->heard(now);
}

void Sessions::refuse_frame(ConnectionId id, std::string_view detail, Time now) {
    excuse_pause(now);
    if (const std::optional<Session> session = find(id)) {
        take(*session, [&] { return std::vector{Arrival{.fault = invalid(std::string(detail))}}; }, now);
    } else if (const auto visitor = visitors_.find(id); visitor != visitors_.end()) {
        visitor->second.refuse_frame(detail, commons_.world.tick(), commons_.counters);
        attend_to(visitor, now);
    }
}

void Sessions::disconnect(ConnectionId id, Departure departure) {
    visitors_.erase(id);
    const std::optional<Session> session = find(id);
    if (!session) return;
    Player& player = *session->player;
    forget(*session);
    depart(player, departure, departure == Departure::left ? "left" : "dropped, and may resume");
}

void Sessions::begin_tick(Time now) {
    excuse_pause(now);
    paused_from_ = now + longest_tick_gap;
}

// While the room stood still, nobody could be heard or could read, so that time counts towards no deadline.
void Sessions::excuse_pause(Time now) {
    if (now <= paused_from_) return;
    const Duration pause = now - std::exchange(paused_from_, now);
    for (const std::unique_ptr<Player>& player : roster_.players()) player->excuse(pause, now);
}

std::optional<Sessions::Session> Sessions::find(ConnectionId id) const {
    const auto found = by_id_.find(id);
    return found != by_id_.end() ? std::optional(found->second) : std::nullopt;
}

void Sessions::attend_to(Visitors::iterator visitor, Time now) {
    if (const std::optional<v1::Goodbye> farewell = visitor->second.reason_to_close(now)) {
        if (farewell->reason() == v1::Goodbye::TOO_SLOW) ++commons_.counters.slow_clients;
        visitors_.extract(visitor).mapped().close(*farewell, commons_.world.tick(), now);
    } else if (visitor->second.join() != nullptr) {
        auto node = visitors_.extract(visitor);
        seat(node.key(), std::move(node.mapped()), {}, now);
    }
}

Admission Sessions::seat(ConnectionId id, Visitor visitor, const Pass& pass, Time now) {
    v1::Join join = *visitor.join();
    const bool resumes = !join.resume().empty();
    if (pass.player) join.set_name(*pass.player);
    Player* older = pass.player && !resumes ? roster_.find_account(*pass.player) : nullptr;
    const bool takes_over = older != nullptr && older->spectates() == roster_.would_spectate(join);

    Player* player = nullptr;
    if (!takes_over) {
        auto admission = roster_.admit(join, now);
        if (auto* farewell = std::get_if<v1::Goodbye>(&admission)) {
            const double wait = roster_.held_for(join, farewell->reason(), now);
            if (wait > 0) {
                farewell->mutable_detail()->append(
                    fmt::format("; a player who has dropped may resume for another {:.0f} s", wait));
            }
            visitor.turn_away(*farewell, wait, commons_.world.tick(), now, commons_.counters);
            return farewell->reason();
        }
        player = std::get<Player*>(admission);
    }
    if (older != nullptr) player = make_way(player, *older, now);
    if (pass.player && !resumes) roster_.vouch_for(*player, *pass.player);
    const v1::Goodbye resumed = goodbye(v1::Goodbye::REPLACED, "another connection has resumed this player");
    if (hang_up(*player, resumed, now)) roster_.log(*player, log_words(resumed));

    auto [connection, behind_join] = visitor.admit();
    const Session session{id, connection.get(), player};
    members_.push_back({session, std::move(connection), now});
    by_id_.emplace(id, session);
    by_player_.emplace(player, session);
    player->attach(*session.connection, join, now);
    for (std::vector<Arrival>& arrivals : behind_join) {
        if (by_id_.contains(id)) take(session, [&] { return std::move(arrivals); }, now);
    }
    return id;
}

// Ends an account's older session. Its place goes to the newcomer, unless that has been admitted to another.
Player* Sessions::make_way(Player* admitted, Player& older, Time now) {
    if (admitted != nullptr) {
        expel(older, replaced_by_newer_session(), now);
        return admitted;
    }
    hang_up(older, replaced_by_newer_session(), now);
    return &roster_.take_over(older, now);
}

void Sessions::close_if_finished(const Session& session, Time now) {
    Player& player = *session.player;
    const std::optional<v1::Goodbye> farewell = reason_to_close(player, *session.connection, now);
    if (!farewell) return;
    const v1::Goodbye::Reason reason = farewell->reason();
    if (reason == v1::Goodbye::TOO_SLOW) ++commons_.counters.slow_clients;
    hang_up(player, *farewell, now);
    const bool may_resume = reason == v1::Goodbye::TIMED_OUT || reason == v1::Goodbye::TOO_SLOW;
    depart(player, may_resume ? Departure::dropped : Departure::left, log_words(*farewell));
}

void Sessions::expel(Player& player, const v1::Goodbye& farewell, Time now) {
    hang_up(player, farewell, now);
    depart(player, Departure::left, log_words(farewell));
}

bool Sessions::hang_up(Player& player, const v1::Goodbye& farewell, Time now) {
    const auto found = by_player_.find(&player);
    if (found == by_player_.end()) return false;
    player.send_refusals(now, true);
    found->second.connection->close(farewell, commons_.world.tick(), now);
    forget(found->second);
    return true;
}

void Sessions::forget(Session session) {
    session.player->detach();
    by_player_.erase(session.player);
    by_id_.erase(session.id);
    members_.erase(std::ranges::find(members_, session.id, [](const Member& member) { return member.session.id; }));
}

void Sessions::depart(Player& player, Departure departure, std::string_view why) {
    if (departure == Departure::left) {
        roster_.remove(player, why);
    } else {
        roster_.log(player, why);
    }
}

void Sessions::close_finished(Time now) {
    for (auto next = visitors_.begin(); next != visitors_.end();) attend_to(next++, now);
    std::vector<Session> due;
    for (Member& member : members_) {
        const Player& player = *member.session.player;
        if (now < member.next_check && !player.leaving() && !player.flooding()) continue;
        member.next_check = std::min(now + check_interval, player.last_heard() + protocol::connection_timeout);
        due.push_back(member.session);
    }
    for (const Session& session : due) close_if_finished(session, now);
    if (members_.size() < roster_.players().size()) remove_absent(now);
}

void Sessions::remove_absent(Time now) {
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

void Sessions::close_all(const v1::Goodbye& farewell, Time now) {
    for (auto& [id, visitor] : std::exchange(visitors_, {})) visitor.close(farewell, commons_.world.tick(), now);
    while (!members_.empty()) expel(*members_.front().session.player, farewell, now);
}

const std::vector<Viewer>& Sessions::gather_viewers(Time now) {
    for (auto& [id, visitor] : visitors_) visitor.flush(commons_.world.tick(), now);
    viewers_.clear();
    for (const auto& [session, connection, next_check] : members_) {
        session.player->send_refusals(now);
        viewers_.push_back({session.connection, session.player->eye()});
    }
    return viewers_;
}

}  // namespace helipad::room
