#pragma once

#include <optional>
#include <string>

#include <CLI/CLI.hpp>

namespace helipad::cli {

// An empty name is most likely an unset shell variable, and must not pass for the default.
template <typename Text>
CLI::Option* add_file(CLI::App& command, const std::string& option, Text& name, const std::string& help) {
    return command.add_option(option, name, help)->type_name("FILE")->check([](const std::string& given) {
        return std::string(given.empty() ? "the file's name is empty" : "");
    });
}

inline void add_world(CLI::App& command, std::optional<std::string>& file) {
    add_file(command, "--world", file, "The world file; without it, the built-in harbour")->envname("HELIPAD_WORLD");
}

}  // namespace helipad::cli
