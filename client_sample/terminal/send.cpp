#include <cstdio>
#include <stdexcept>
#include <thread>

#include "client_sample/terminal/commands.hpp"
#include "client_sample/terminal/playback.hpp"
#include "client_sample/terminal/process.hpp"

namespace helipad::terminal {

void run_send(const client::Dialer& dialer, std::vector<Visit> script, const v1::Join& admission) {
    allow_sockets(script.size());
    Playback playback(dialer, std::move(script), admission);
    bool written = true;
    while (written && !playback.finished() && !interrupted()) {
        const std::string lines = playback.update(Clock::now());
        written = std::fwrite(lines.data(), 1, lines.size(), stdout) == lines.size() && std::fflush(stdout) == 0;
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    leave_together(playback.clients());
    if (playback.failure()) throw std::runtime_error(*playback.failure());
    if (!written) throw std::runtime_error("cannot write to standard output");
}

}  // namespace helipad::terminal
