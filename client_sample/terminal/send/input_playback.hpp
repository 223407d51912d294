#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client_sample/library/client.hpp"
#include "client_sample/terminal/common/join_order.hpp"
#include "client_sample/terminal/send/player_inputs.hpp"

namespace helipad::terminal {

// Plays a file of inputs against a server. The first join's tick is the first tick at which an input can take effect.
class InputPlayback {
public:
    // `all_inputs` is from group_inputs_by_player().
    // `base_join` has the room and the secrets for players whose joins have none. If it creates a room, they share it.
    InputPlayback(client::Dialer dialer, std::vector<PlayerInputs> all_inputs, v1::Join base_join = {});

    // What has arrived, as JSON lines.
    std::string update(Time now);

    // Every input has taken effect and has had time to be answered, or else there is a failure.
    [[nodiscard]] bool finished() const;
    [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }
    [[nodiscard]] std::vector<client::Client*> clients() const;

private:
    struct PlaybackClient {
        PlayerInputs player_inputs;
        std::unique_ptr<client::Client> client;
        std::optional<Tick> origin;  // the server's tick for the file's tick 0
        std::size_t inputs_sent = 0;
        std::int64_t unanswered_queries = 0;  // tile queries
        bool leaving = false;
        bool creates_room = false;

        [[nodiscard]] bool ended() const { return client->status() == client::Status::ended; }
        [[nodiscard]] bool has_all_replies() const;
    };

    void start_due_players(Time now);
    void start_clock();
    void send_due_inputs(PlaybackClient& entry);
    void append_messages(PlaybackClient& entry, std::string& lines) const;

    client::Dialer dialer_;
    v1::Join base_join_;
    JoinOrder order_;
    std::deque<PlayerInputs> waiting_;
    std::vector<PlaybackClient> clients_;
    Tick first_tick_;
    bool several_players_;
    std::optional<Tick> origin_;
    Time started_at_;  // when first_tick_ was the tick for inputs
    double tick_rate_ = 0;
    std::optional<std::string> failure_;
};

}  // namespace helipad::terminal
