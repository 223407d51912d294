#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client_sample/library/client.hpp"
#include "client_sample/terminal/join_order.hpp"
#include "client_sample/terminal/script.hpp"

namespace helipad::terminal {

// Plays a script against a server. The first join's tick is the first tick at which an input can take effect.
class Playback {
public:
    // The script is from script_from().
    // `admission` has the room and the secrets of those whose joins name none. If it makes a room, they all share it.
    Playback(client::Dialer dialer, std::vector<Visit> script, v1::Join admission = {});

    // What has arrived, as JSON lines.
    std::string update(Time now);

    // Every input has taken effect and has had time to be answered, or else there is a failure.
    [[nodiscard]] bool finished() const;
    [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }
    [[nodiscard]] std::vector<client::Client*> clients() const;

private:
    struct Actor {
        Visit visit;
        std::unique_ptr<client::Client> client;
        std::optional<Tick> origin;  // the server's tick for the file's tick 0
        std::size_t inputs_sent = 0;
        std::int64_t unanswered = 0;  // tile queries
        bool leaving = false;
        bool creates = false;

        [[nodiscard]] bool ended() const { return client->status() == client::Status::ended; }
        [[nodiscard]] bool has_seen_it_all() const;
    };

    void start_due_visits(Time now);
    void start_clock();
    void act(Actor& actor);
    void print(Actor& actor, std::string& lines) const;

    client::Dialer dialer_;
    v1::Join admission_;
    JoinOrder order_;
    std::deque<Visit> waiting_;
    std::vector<Actor> actors_;
    Tick first_tick_;
    bool several_players_;
    std::optional<Tick> origin_;
    Time started_;  // when first_tick_ was the tick for inputs
    double tick_rate_ = 0;
    std::optional<std::string> failure_;
};

}  // namespace helipad::terminal
