#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <CLI/CLI.hpp>

#include "core/base/time.hpp"
#include "server/ops/access/secret.hpp"
#include "server/ops/access/token.hpp"

// Options are taken as text and checked here: CLI11 would ignore a bad value in the environment, and read 010 as eight.
// Each check throws std::invalid_argument.
namespace helipad::cli {

// HELIPAD_MAX_ROOMS for --max-rooms.
std::string env_variable_name(std::string_view option);
// Both names, for an error: "--max-rooms (HELIPAD_MAX_ROOMS)".
std::string option_label(std::string_view option);

std::int64_t parse_integer(std::string_view option, const std::string& text, std::int64_t min, std::int64_t max);
Duration parse_seconds(std::string_view option, const std::string& text, double min, double max);
std::uint16_t parse_port(std::string_view option, const std::string& text, std::int64_t min);

// An option that can also be set by an environment variable.
template <typename Text>
CLI::Option* add_env_option(CLI::App& command, const std::string& option, const std::string& type, Text& text,
                            const std::string& help) {
    return command.add_option(option, text, help)->type_name(type)->envname(env_variable_name(option));
}

struct AddressArguments {
    std::string bind = "127.0.0.1";
    std::string port = "7777";
};

void add_address(CLI::App& command, AddressArguments& address, const std::string& bind_help,
                 const std::string& port_help);
// Adds the secret's option, such as --password, and its file form, such as --password-file.
void add_secret(CLI::App& command, ops::SecretSource& source, const std::string& help);
// --token-audience, --token-issuer and --token-id-claim.
void add_token_rules(CLI::App& command, ops::TokenRules& rules);

}  // namespace helipad::cli
