#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client_sample/library/client.hpp"
#include "client_sample/terminal/bots/bot_inputs.hpp"
#include "client_sample/terminal/common/join_order.hpp"

namespace helipad::terminal {

struct SwarmReport {
    std::size_t connected = 0;
    // These three describe the connected bots at the end.
    std::size_t pilots = 0;
    double pilot_height = 0;
    double entities_in_view = 0;
    // Averages over every bot that joined, each measured over the time that it played.
    double snapshots_per_second = 0;
    double ticks_per_second = 0;
};

// Bots that join in order, and start their routine when all are in.
class BotSwarm {
public:
    // Bot i is called NAME-i. If `base_join` makes a room, the first bot does, and the rest follow it there.
    BotSwarm(client::Dialer dialer, std::size_t count, std::string name, v1::Join base_join = {});

    // Call it every few milliseconds: the bots' frames are spread out, as those of real players would be.
    void update(Time now);

    // When the routine started.
    [[nodiscard]] std::optional<Time> started() const { return started_; }
    [[nodiscard]] bool all_ended() const;
    // Why the first bot failed. No more try to join after that.
    [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }
    [[nodiscard]] SwarmReport report() const;
    [[nodiscard]] std::vector<client::Client*> clients() const;

private:
    struct StatsSample {
        Time time;
        std::uint64_t snapshots = 0;
        Tick tick = 0;
    };
    struct Bot {
        std::unique_ptr<client::Client> client;
        Time next_frame_at;
        std::int64_t frame = 0;
        std::optional<StatsSample> first;
        StatsSample last;
        bool has_new_snapshot = false;
        std::optional<BotFlightState> flight;
    };

    void join_bots(Time now);
    void start(Time now);
    void poll(Bot& bot, Time now);
    static void refresh_flight_state(Bot& bot);
    void run_frame(std::size_t index, Time now);

    client::Dialer dialer_;
    JoinOrder order_;
    std::size_t count_;
    std::string name_;
    v1::Join base_join_;
    std::vector<Bot> bots_;
    std::size_t first_joining_ = 0;  // the bots before this one have had a snapshot, or ended
    std::optional<Time> started_;
    std::optional<std::string> failure_;
};

}  // namespace helipad::terminal
