#pragma once

#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

namespace helipad {

// "FILE:LINE: message", or "FILE: message" for line 0. Safe to print, whatever the message quotes.
std::string format_file_error(const std::filesystem::path& file, std::size_t line, std::string_view message);

// An error in a file or argument that the user gave. `what()` is the whole explanation, and safe to print.
class InputError : public std::runtime_error {
public:
    explicit InputError(std::string_view message);
    InputError(const std::filesystem::path& file, std::size_t line, std::string_view message);
};

}  // namespace helipad
