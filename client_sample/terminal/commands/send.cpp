#include <cstdio>
#include <stdexcept>
#include <thread>

#include "client_sample/terminal/commands/commands.hpp"
#include "client_sample/terminal/commands/process.hpp"
#include "client_sample/terminal/send/input_playback.hpp"

namespace helipad::terminal {

void run_send(const client::Dialer& dialer, std::vector<PlayerInputs> all_inputs, const v1::Join& base_join) {
    raise_file_limit(all_inputs.size());
    InputPlayback playback(dialer, std::move(all_inputs), base_join);
    bool written = true;
    while (written && !playback.finished() && !interrupted()) {
        const std::string lines = playback.update(Clock::now());
        written = std::fwrite(lines.data(), 1, lines.size(), stdout) == lines.size() && std::fflush(stdout) == 0;
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    leave_all(playback.clients());
    if (playback.failure()) throw std::runtime_error(*playback.failure());
    if (!written) throw std::runtime_error("cannot write to standard output");
}

}  // namespace helipad::terminal
