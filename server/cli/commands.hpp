#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <CLI/CLI.hpp>

#include "server/base/log.hpp"
#include "server/ops/services/world_catalog.hpp"

// The subcommands. Each throws to fail: std::invalid_argument or InputError if the user is at fault.
namespace helipad::cli {

using ops::check_scripts;

// Commands that serve set `log`, so that main() prints a final error in the same format, and without blocking.
void add_serve(CLI::App& app, std::optional<Log>& log);
void add_token(CLI::App& app);
void add_replay(CLI::App& app, std::optional<Log>& log);

// Asks the /healthz of a server on this machine that was given this address and port.
void check_health(const std::string& bind, std::uint16_t port);

}  // namespace helipad::cli
