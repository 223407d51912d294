#include "core/base/input_error.hpp"

#include <fmt/format.h>

#include "core/base/text.hpp"

namespace helipad {

std::string format_file_error(const std::filesystem::path& file, std::size_t line, std::string_view message) {
    const std::string place = line == 0 ? file.string() : fmt::format("{}:{}", file.string(), line);
    return printable(fmt::format("{}: {}", place, message));
}

InputError::InputError(std::string_view message) : std::runtime_error(printable(message)) {}

InputError::InputError(const std::filesystem::path& file, std::size_t line, std::string_view message)
    : std::runtime_error(format_file_error(file, line, message)) {}

}  // namespace helipad
