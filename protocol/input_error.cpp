#include "protocol/input_error.hpp"

#include <fmt/format.h>

#include "protocol/text.hpp"

namespace helipad {

std::string located(const std::filesystem::path& file, std::size_t line, std::string_view message) {
    const std::string place = line == 0 ? file.string() : fmt::format("{}:{}", file.string(), line);
    return protocol::printable(fmt::format("{}: {}", place, message));
}

InputError::InputError(std::string_view message) : std::runtime_error(protocol::printable(message)) {}

InputError::InputError(const std::filesystem::path& file, std::size_t line, std::string_view message)
    : std::runtime_error(located(file, line, message)) {}

}  // namespace helipad
