#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "server/sim/definition.hpp"

// What the subcommands do. Each throws to fail: std::invalid_argument or InputError if the user is at fault.
namespace helipad::cli {

struct ServeOptions {
    std::string bind;
    std::uint16_t port = 0;
    // Both or neither.
    std::filesystem::path certificate;
    std::filesystem::path key;
    std::string log_level;
    bool watch = false;
    std::vector<std::string> allowed_origins;
};

// Throws InputError for the first that does not compile.
void check_scripts(const sim::WorldDef& def);

// Without a file, it serves the built-in world.
void serve(const std::optional<std::filesystem::path>& world_file, const ServeOptions& options);

// Asks the /healthz of a server on this machine that was given this address and port.
void check_health(const std::string& bind, std::uint16_t port);

}  // namespace helipad::cli
