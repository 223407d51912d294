#include "client_sample/terminal/send/input_playback.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "protocol/json.hpp"

namespace helipad::terminal {

using client::Status;

namespace {

bool names_a_room(const v1::Join& join) {
    return join.has_create() || !join.room().empty();
}

// What the file gives wins over the command line.
v1::Join merge_join(const v1::Join& own, v1::Join base_join) {
    if (names_a_room(own)) {
        base_join.clear_room();
        base_join.clear_create();
    }
    base_join.MergeFrom(own);
    return base_join;
}

}  // namespace

InputPlayback::InputPlayback(client::Dialer dialer, std::vector<PlayerInputs> all_inputs, v1::Join base_join)
    : dialer_(std::move(dialer)),
      base_join_(std::move(base_join)),
      first_tick_(all_inputs.at(0).join_tick),
      several_players_(
          std::ranges::any_of(all_inputs, [&](const PlayerInputs& v) { return v.player != all_inputs[0].player; })) {
    std::ranges::move(all_inputs, std::back_inserter(waiting_));
}

// The server merges refusals for up to a second, and a resent notice takes another round trip. Long answers are paced.
bool InputPlayback::PlaybackClient::has_all_replies() const {
    if (!origin) return false;
    const client::ClientStats stats = client->stats();
    const Tick last =
        *origin + (player_inputs.inputs.empty() ? player_inputs.join_tick : player_inputs.inputs.back().tick);
    const double grace = unanswered_queries > 0 ? 10 : 1.1 + 2 * stats.round_trip;
    return stats.snapshot_tick - last > std::lround(grace * client->welcome().tick_rate());
}

void InputPlayback::start_due_players(Time now) {
    const double ticks_played = origin_ ? to_seconds(now - started_at_) * tick_rate_ : 0;
    while (!waiting_.empty() && static_cast<double>(waiting_.front().join_tick - first_tick_) <= ticks_played) {
        PlayerInputs& player_inputs = waiting_.front();
        const auto holds_the_name = [&](const PlaybackClient& entry) {
            return entry.player_inputs.player == player_inputs.player;
        };
        if (std::ranges::any_of(clients_, holds_the_name)) return;
        const bool creates = base_join_.has_create() && !names_a_room(player_inputs.join);
        const auto is_creating = [](const PlaybackClient& entry) { return entry.creates_room; };
        if (creates && std::ranges::any_of(clients_, is_creating)) return;
        client::ClientOptions options{
            .join = merge_join(player_inputs.join, base_join_), .report_snapshots = true, .thin_inputs = false};
        auto client = std::make_unique<client::Client>(order_.next(dialer_), std::move(options), now);
        clients_.push_back({std::move(player_inputs), std::move(client)});
        clients_.back().creates_room = creates;
        waiting_.pop_front();
    }
}

// Those who join first share a start, so that their ticks mean the same.
void InputPlayback::start_clock() {
    Tick latest = 0;
    for (const PlaybackClient& entry : clients_) {
        if (entry.client->status() != Status::playing) return;
        latest = std::max(latest, entry.client->input_tick());
        tick_rate_ = entry.client->welcome().tick_rate();
    }
    origin_ = latest - first_tick_;
}

void InputPlayback::send_due_inputs(PlaybackClient& entry) {
    client::Client& client = *entry.client;
    if (client.status() != Status::playing || entry.leaving) return;
    // A later player's join takes time, and its inputs keep their distance from it.
    if (!entry.origin) entry.origin = std::max(*origin_, client.input_tick() - entry.player_inputs.join_tick);

    const Tick horizon = client.input_tick() + 2 * Tick{client.welcome().tick_rate()};
    for (; entry.inputs_sent < entry.player_inputs.inputs.size(); ++entry.inputs_sent) {
        const PlayerInputs::TimedInput& input = entry.player_inputs.inputs[entry.inputs_sent];
        if (*entry.origin + input.tick > horizon) break;
        client.send_at(std::max(*entry.origin + input.tick, client.input_tick()), input.message);
        if (input.message.has_tile_query()) ++entry.unanswered_queries;
    }
    if (entry.player_inputs.leave_tick &&
        client.stats().snapshot_tick > *entry.origin + *entry.player_inputs.leave_tick) {
        entry.leaving = true;
        client.leave();
    }
}

void InputPlayback::append_messages(PlaybackClient& entry, std::string& lines) const {
    for (const v1::ServerMessage& message : entry.client->take_messages()) {
        if (message.has_tile_answer()) --entry.unanswered_queries;
        if (message.refusal().message() == "tile_query") entry.unanswered_queries -= message.refusal().count();
        std::string line = protocol::to_json(message);
        if (several_players_) {
            const char* comma = message.body_case() == v1::ServerMessage::BODY_NOT_SET ? "" : ",";
            line.insert(1, fmt::format(R"("player":{}{})", protocol::quoted_json(entry.player_inputs.player), comma));
        }
        lines += line + '\n';
    }
}

std::string InputPlayback::update(Time now) {
    start_due_players(now);
    std::string lines;
    bool start_later = false;  // those who waited for the room's code have yet to join
    for (PlaybackClient& entry : clients_) {
        const std::string room = entry.client->welcome().room();
        entry.client->update(now);
        // A script has moved the player, to a room with other ticks.
        if (entry.origin && entry.client->welcome().room() != room)
            entry.origin =
                entry.client->input_tick() - first_tick_ - std::lround(to_seconds(now - started_at_) * tick_rate_);
        append_messages(entry, lines);
        if (entry.creates_room && base_join_.has_create() && entry.client->status() == Status::playing) {
            base_join_.clear_create();
            base_join_.set_room(entry.client->welcome().room());
            start_later = true;
        }
        if (entry.ended() && !entry.leaving && !failure_) {
            failure_ = entry.client->ending().reason;
            if (several_players_) failure_ = fmt::format("{}: {}", printable(entry.player_inputs.player), *failure_);
        }
    }
    if (failure_) return lines;
    std::erase_if(clients_, [](const PlaybackClient& entry) { return entry.ended(); });

    if (!origin_ && !start_later) {
        started_at_ = now;
        start_clock();
    }
    if (origin_) {
        for (PlaybackClient& entry : clients_) send_due_inputs(entry);
    }
    return lines;
}

bool InputPlayback::finished() const {
    const auto done = [](const PlaybackClient& entry) {
        return !entry.player_inputs.leave_tick && entry.has_all_replies();
    };
    return failure_ || (waiting_.empty() && std::ranges::all_of(clients_, done));
}

std::vector<client::Client*> InputPlayback::clients() const {
    std::vector<client::Client*> clients;
    clients.reserve(clients_.size());
    for (const PlaybackClient& entry : clients_) clients.push_back(entry.client.get());
    return clients;
}

}  // namespace helipad::terminal
