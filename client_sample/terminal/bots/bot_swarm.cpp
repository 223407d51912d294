#include "client_sample/terminal/bots/bot_swarm.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "client_sample/terminal/bots/bot_inputs.hpp"

namespace helipad::terminal {
namespace {

constexpr Duration bot_frame_time = from_seconds(1.0 / bot_frame_rate);
constexpr std::size_t max_joining = 64;

bool has_ended(const client::Client& client) {
    return client.status() == client::Status::ended;
}

std::optional<BotFlightState> flight_state_of(const client::Client& client,
                                              const std::optional<client::SceneEntity>& self) {
    const auto vehicle = self && self->seat == 0U ? client.latest(self->carrier) : std::nullopt;
    return vehicle ? std::optional(BotFlightState{vehicle->pose.position.y, vehicle->velocity.y}) : std::nullopt;
}

double mean(double sum, std::size_t count) {
    return count == 0 ? 0 : sum / static_cast<double>(count);
}

}  // namespace

BotSwarm::BotSwarm(client::Dialer dialer, std::size_t count, std::string name, v1::Join base_join)
    : dialer_(std::move(dialer)), count_(count), name_(std::move(name)), base_join_(std::move(base_join)) {}

void BotSwarm::join_bots(Time now) {
    if (base_join_.has_create() && first_joining_ > 0) {
        base_join_.clear_create();
        base_join_.set_room(bots_.front().client->welcome().room());
    }
    const std::size_t joining_limit = base_join_.has_create() ? 1 : max_joining;
    while (!failure_ && bots_.size() < count_ && bots_.size() < first_joining_ + joining_limit) {
        client::ClientOptions options{.send_rate = bot_frame_rate,
                                      .thin_inputs = false,  // repeated steers are part of the load
                                      .report_scenery = false};
        options.join = base_join_;
        options.join.set_name(fmt::format("{}-{}", name_, bots_.size()));
        options.join.set_predict(true);
        bots_.push_back({std::make_unique<client::Client>(order_.next(dialer_), std::move(options), now), now});
        bots_.back().client->ride();
    }
    for (std::size_t index = first_joining_; index < bots_.size(); ++index) {
        Bot& bot = bots_[index];
        poll(bot, now);
        if (index == first_joining_ && (has_ended(*bot.client) || bot.client->stats().snapshots > 0)) ++first_joining_;
    }
    if (first_joining_ == bots_.size() && (failure_ || first_joining_ == count_)) start(now);
}

void BotSwarm::start(Time now) {
    started_ = now;
    for (std::size_t index = 0; index < bots_.size(); ++index) {
        bots_[index].next_frame_at = now + bot_frame_time * index / bots_.size();
    }
}

void BotSwarm::poll(Bot& bot, Time now) {
    bot.client->update(now);
    bot.client->take_messages();
    if (has_ended(*bot.client) && !failure_) failure_ = bot.client->ending().reason;
}

void BotSwarm::refresh_flight_state(Bot& bot) {
    client::Client& client = *bot.client;
    const auto self = client.latest(client.welcome().entity());
    bot.flight = flight_state_of(client, self);
    // Only the pilot's seat counts as a free helicopter.
    if (self && self->seat > 0U && bot.frame % bot_frame_rate == 0) client.dismount();
}

void BotSwarm::run_frame(std::size_t index, Time now) {
    constexpr int frames_between_refreshes = 10;  // on foot, where the routine does not depend on them
    Bot& bot = bots_[index];
    client::Client& client = *bot.client;
    if (!has_ended(client)) {
        if (bot.frame % frames_between_refreshes == 0 || (bot.flight && bot.has_new_snapshot))
            refresh_flight_state(bot);
        const BotInputs inputs = bot_inputs(index, ++bot.frame, bot.flight);
        client.steer(inputs.steer);
        if (inputs.camera) client.look(*inputs.camera);
        if (inputs.jump) client.jump();
        poll(bot, now);
    }
    const client::ClientStats stats = client.stats();
    bot.has_new_snapshot = stats.snapshots != bot.last.snapshots;
    bot.last = {now, stats.snapshots, stats.snapshot_tick};
    if (!bot.first && stats.snapshots > 0) bot.first = bot.last;
}

void BotSwarm::update(Time now) {
    if (!started_) join_bots(now);
    for (std::size_t index = 0; index < first_joining_; ++index) {
        Bot& bot = bots_[index];
        if (now < bot.next_frame_at) continue;
        // Frames that were missed are skipped, and the bot keeps its place in the round.
        bot.next_frame_at += bot_frame_time * (1 + (now - bot.next_frame_at) / bot_frame_time);
        if (started_) {
            run_frame(index, now);
        } else {
            poll(bot, now);
        }
    }
}

bool BotSwarm::all_ended() const {
    return started_ && std::ranges::all_of(bots_, [](const Bot& bot) { return has_ended(*bot.client); });
}

SwarmReport BotSwarm::report() const {
    SwarmReport report;
    std::size_t timed = 0;
    for (const Bot& bot : bots_) {
        if (bot.first && bot.last.time > bot.first->time) {
            const double seconds = to_seconds(bot.last.time - bot.first->time);
            report.snapshots_per_second += static_cast<double>(bot.last.snapshots - bot.first->snapshots) / seconds;
            report.ticks_per_second += static_cast<double>(bot.last.tick - bot.first->tick) / seconds;
            ++timed;
        }
        const client::Client& client = *bot.client;
        if (client.status() != client::Status::playing) continue;
        ++report.connected;
        report.entities_in_view += static_cast<double>(client.latest().entities.size());
        if (const auto flight = flight_state_of(client, client.latest(client.welcome().entity()))) {
            ++report.pilots;
            report.pilot_height += flight->height;
        }
    }
    report.pilot_height = mean(report.pilot_height, report.pilots);
    report.entities_in_view = mean(report.entities_in_view, report.connected);
    report.snapshots_per_second = mean(report.snapshots_per_second, timed);
    report.ticks_per_second = mean(report.ticks_per_second, timed);
    return report;
}

std::vector<client::Client*> BotSwarm::clients() const {
    std::vector<client::Client*> clients;
    clients.reserve(bots_.size());
    for (const Bot& bot : bots_) clients.push_back(bot.client.get());
    return clients;
}

}  // namespace helipad::terminal
