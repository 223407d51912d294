#include "server/cli/option_parsing.hpp"

#include <cctype>
#include <charconv>
#include <limits>
#include <stdexcept>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "server/cli/file_options.hpp"

namespace helipad::cli {
namespace {

// Nothing for NaN, too.
template <typename Number>
std::optional<Number> parse_in_range(const std::string& text, Number min, Number max) {
    Number number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool whole_text = error == std::errc() && end == text.data() + text.size();
    return whole_text && number >= min && number <= max ? std::optional(number) : std::nullopt;
}

}  // namespace

std::string env_variable_name(std::string_view option) {
    std::string name = "HELIPAD_";
    for (const unsigned char letter : option.substr(2))
        name += letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
    return name;
}

std::string option_label(std::string_view option) {
    return fmt::format("{} ({})", option, env_variable_name(option));
}

std::int64_t parse_integer(std::string_view option, const std::string& text, std::int64_t min, std::int64_t max) {
    if (const auto number = parse_in_range(text, min, max)) return *number;
    throw std::invalid_argument(
        fmt::format("{} must be a whole number from {} to {}, not \"{}\"", option, min, max, text));
}

Duration parse_seconds(std::string_view option, const std::string& text, double min, double max) {
    if (const auto seconds = parse_in_range(text, min, max)) return from_seconds(*seconds);
    throw std::invalid_argument(
        fmt::format("{} must be a number of seconds from {} to {}, not \"{}\"", option, min, max, text));
}

std::uint16_t parse_port(std::string_view option, const std::string& text, std::int64_t min) {
    return static_cast<std::uint16_t>(parse_integer(option, text, min, std::numeric_limits<std::uint16_t>::max()));
}

void add_address(CLI::App& command, AddressArguments& address, const std::string& bind_help,
                 const std::string& port_help) {
    add_env_option(command, "--bind", "ADDRESS", address.bind, bind_help)->capture_default_str();
    add_env_option(command, "--port", "PORT", address.port, port_help)->capture_default_str();
}

void add_secret(CLI::App& command, ops::SecretSource& source, const std::string& help) {
    // As a callback, since CLI11 would take an empty value for none.
    command
        .add_option_function<std::string>(
            source.option, [&source](const std::string& text) { source.text = text; }, help)
        ->type_name("SECRET")
        ->envname(env_variable_name(source.option));
    const std::string file_option = source.option + "-file";
    add_file(command, file_option, source.file, "The same, from a file")->envname(env_variable_name(file_option));
}

void add_token_rules(CLI::App& command, ops::TokenRules& rules) {
    // An empty value is most likely an unset shell variable, and must not turn a check off.
    const auto add = [&](const std::string& option, const std::string& type, auto& value, const std::string& help) {
        const auto take = [option, &value](const std::string& text) {
            if (text.empty() || printable(text) != text)
                throw std::invalid_argument(option_label(option) + " must be one line of text, and not empty");
            value = text;
        };
        command.add_option_function<std::string>(option, take, help)
            ->type_name(type)
            ->envname(env_variable_name(option));
    };
    add("--token-audience", "TEXT", rules.audience, "A token's `aud`; without this, none or helipad");
    add("--token-issuer", "TEXT", rules.issuer, "A token's `iss`; without this, any");
    add("--token-id-claim", "CLAIM", rules.id_claim, "The claim that names the player; without this, sub");
}

}  // namespace helipad::cli
