#include "client_sample/terminal/playback.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "protocol/json.hpp"
#include "protocol/text.hpp"

namespace helipad::terminal {

using client::Status;

namespace {

bool names_a_room(const v1::Join& join) {
    return join.has_create() || !join.room().empty();
}

// What the file gives wins over the command line.
v1::Join with_admission(const v1::Join& own, v1::Join admission) {
    if (names_a_room(own)) {
        admission.clear_room();
        admission.clear_create();
    }
    admission.MergeFrom(own);
    return admission;
}

}  // namespace

Playback::Playback(client::Dialer dialer, std::vector<Visit> script, v1::Join admission)
    : dialer_(std::move(dialer)),
      admission_(std::move(admission)),
      first_tick_(script.at(0).join_tick),
      several_players_(std::ranges::any_of(script, [&](const Visit& v) { return v.player != script[0].player; })) {
    std::ranges::move(script, std::back_inserter(waiting_));
}

// The server merges refusals for up to a second, and a resent notice takes another round trip. Long answers are paced.
bool Playback::Actor::has_seen_it_all() const {
    if (!origin) return false;
    const client::ClientStats stats = client->stats();
    const Tick last = *origin + (visit.inputs.empty() ? visit.join_tick : visit.inputs.back().tick);
    const double grace = unanswered > 0 ? 10 : 1.1 + 2 * stats.round_trip;
    return stats.snapshot_tick - last > std::lround(grace * client->welcome().tick_rate());
}

void Playback::start_due_visits(Time now) {
    const double ticks_played = origin_ ? to_seconds(now - started_) * tick_rate_ : 0;
    while (!waiting_.empty() && static_cast<double>(waiting_.front().join_tick - first_tick_) <= ticks_played) {
        Visit& visit = waiting_.front();
        const auto holds_the_name = [&](const Actor& actor) { return actor.visit.player == visit.player; };
        if (std::ranges::any_of(actors_, holds_the_name)) return;
        const bool creates = admission_.has_create() && !names_a_room(visit.join);
        const auto is_creating = [](const Actor& actor) { return actor.creates; };
        if (creates && std::ranges::any_of(actors_, is_creating)) return;
        client::ClientOptions options{
            .join = with_admission(visit.join, admission_), .report_snapshots = true, .thin_inputs = false};
        auto client = std::make_unique<client::Client>(order_.next(dialer_), std::move(options), now);
        actors_.push_back({std::move(visit), std::move(client)});
        actors_.back().creates = creates;
        waiting_.pop_front();
    }
}

// Those who join first share a start, so that their ticks mean the same.
void Playback::start_clock() {
    Tick latest = 0;
    for (const Actor& actor : actors_) {
        if (actor.client->status() != Status::playing) return;
        latest = std::max(latest, actor.client->input_tick());
        tick_rate_ = actor.client->welcome().tick_rate();
    }
    origin_ = latest - first_tick_;
}

void Playback::act(Actor& actor) {
    client::Client& client = *actor.client;
    if (client.status() != Status::playing || actor.leaving) return;
    // A later player's join takes time, and its inputs keep their distance from it.
    if (!actor.origin) actor.origin = std::max(*origin_, client.input_tick() - actor.visit.join_tick);

    const Tick horizon = client.input_tick() + 2 * Tick{client.welcome().tick_rate()};
    for (; actor.inputs_sent < actor.visit.inputs.size(); ++actor.inputs_sent) {
        const Visit::Input& input = actor.visit.inputs[actor.inputs_sent];
        if (*actor.origin + input.tick > horizon) break;
        client.send_at(std::max(*actor.origin + input.tick, client.input_tick()), input.message);
        if (input.message.has_tile_query()) ++actor.unanswered;
    }
    if (actor.visit.leave_tick && client.stats().snapshot_tick > *actor.origin + *actor.visit.leave_tick) {
        actor.leaving = true;
        client.leave();
    }
}

void Playback::print(Actor& actor, std::string& lines) const {
    for (const v1::ServerMessage& message : actor.client->take_messages()) {
        if (message.has_tile_answer()) --actor.unanswered;
        if (message.refusal().message() == "tile_query") actor.unanswered -= message.refusal().count();
        std::string line = protocol::to_json(message);
        if (several_players_) {
            const char* comma = message.body_case() == v1::ServerMessage::BODY_NOT_SET ? "" : ",";
            line.insert(1, fmt::format(R"("player":{}{})", protocol::quoted_json(actor.visit.player), comma));
        }
        lines += line + '\n';
    }
}

std::string Playback::update(Time now) {
    start_due_visits(now);
    std::string lines;
    bool start_later = false;  // those who waited for the room's code have yet to join
    for (Actor& actor : actors_) {
        actor.client->update(now);
        print(actor, lines);
        if (actor.creates && admission_.has_create() && actor.client->status() == Status::playing) {
            admission_.clear_create();
            admission_.set_room(actor.client->welcome().room());
            start_later = true;
        }
        if (actor.ended() && !actor.leaving && !failure_) {
            failure_ = actor.client->ending().reason;
            if (several_players_) failure_ = fmt::format("{}: {}", protocol::printable(actor.visit.player), *failure_);
        }
    }
    if (failure_) return lines;
    std::erase_if(actors_, [](const Actor& actor) { return actor.ended(); });

    if (!origin_ && !start_later) {
        started_ = now;
        start_clock();
    }
    if (origin_) {
        for (Actor& actor : actors_) act(actor);
    }
    return lines;
}

bool Playback::finished() const {
    const auto done = [](const Actor& actor) { return !actor.visit.leave_tick && actor.has_seen_it_all(); };
    return failure_ || (waiting_.empty() && std::ranges::all_of(actors_, done));
}

std::vector<client::Client*> Playback::clients() const {
    std::vector<client::Client*> clients;
    clients.reserve(actors_.size());
    for (const Actor& actor : actors_) clients.push_back(actor.client.get());
    return clients;
}

}  // namespace helipad::terminal
