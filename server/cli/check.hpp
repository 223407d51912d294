#pragma once

#include <optional>
#include <string>

#include <CLI/CLI.hpp>

#include "server/formats/world_loader.hpp"

namespace helipad::cli {

// Without a file, the built-in world. Prints its warnings, and throws InputError for a fault in it or its scripts.
formats::LoadedWorld load_and_warn(const std::optional<std::string>& file);

void add_check(CLI::App& app);

}  // namespace helipad::cli
