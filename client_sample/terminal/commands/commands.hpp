#pragma once

#include <cstddef>
#include <vector>

#include "client_sample/library/transport.hpp"
#include "client_sample/terminal/send/player_inputs.hpp"

// Each runs until it is done or interrupted, leaves the server, and throws std::runtime_error if it has failed.
namespace helipad::terminal {

struct BotOptions {
    std::size_t count = 1;
    double seconds = 10;
    bool json = false;
    v1::Join base_join;  // the room and the secrets that each bot joins with
};

void run_play(const client::Dialer& dialer, v1::Join join);
void run_send(const client::Dialer& dialer, std::vector<PlayerInputs> all_inputs, const v1::Join& base_join);
void run_bots(const client::Dialer& dialer, const BotOptions& options);

}  // namespace helipad::terminal
