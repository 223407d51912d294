#pragma once

#include <csignal>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "tests/support/process.hpp"

namespace helipad::testing {

using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

inline Process start_server(const Words& arguments, Words variables = {}) {
    return Process(Words{HELIPAD_SERVER} + arguments, std::move(variables));
}

inline Process start_client(const Words& arguments) {
    return Process(Words{HELIPAD_CLIENT} + arguments);
}

// Flat ground, and a helicopter within reach of where players start.
inline constexpr std::string_view heliport = R"(
[[entity]]
name = "ground"
kind = "solid"
shape = { type = "box", size = [400, 1, 400] }
position = [0, -0.5, 0]

[[entity]]
name = "craft"
kind = "helicopter"
shape = { type = "box", size = [2, 1.5, 5] }
position = [3, 0.75, 0]
mass = 800
helicopter = { power = 8, drag = 30, angular_drag = 3000, power_filter_factor = 4 }
)";

// `helipad-server serve` on port 0, once it has logged the port that it got.
struct ServerProcess {
    explicit ServerProcess(std::string_view world = heliport, const Words& options = {})
        : process(start_server(Words{"serve", "--port", "0", "--world", files.write("world.toml", world)} + options)),
          port(wait_for_port(process)) {}

    static std::uint16_t wait_for_port(Process& server) {
        eventually([&] { return contains(server.errors(), "to play:") || !server.running(); });
        const std::string address = word_after(server.errors(), "listening on ");
        return static_cast<std::uint16_t>(std::stoi(address.substr(address.rfind(':') + 1)));
    }

    static std::string word_after(const std::string& log, std::string_view label) {
        if (!contains(log, label)) throw std::runtime_error("no \"" + std::string(label) + "\" in: " + log);
        const std::size_t start = log.find(label) + label.size();
        return log.substr(start, log.find_first_of(" \n", start) - start);
    }

    [[nodiscard]] std::string address() const { return "127.0.0.1:" + std::to_string(port); }
    [[nodiscard]] std::string fingerprint() const { return word_after(process.errors(), "fingerprint "); }

    TempFolder files;
    Process process;
    std::uint16_t port;
};

inline int stop(ServerProcess& server) {
    server.process.signal(SIGTERM);
    return server.process.wait();
}

inline bool logs(const ServerProcess& server, std::string_view part) {
    return eventually([&] { return contains(server.process.errors(), part); });
}

}  // namespace helipad::testing
