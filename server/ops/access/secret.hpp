#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace helipad::ops {

// Where a secret comes from: an option or its variable, or a file.
struct SecretSource {
    std::string option;  // such as "--password", for errors
    std::optional<std::string> text;
    std::optional<std::filesystem::path> file;

    // Nothing if neither is given. A file's last line ends are not part of it. Throws InputError, without the secret.
    [[nodiscard]] std::optional<std::string> read() const;
    // False for a pipe, such as a shell's <(...), which can be read only once.
    [[nodiscard]] bool can_be_read_again() const;
    // The file, or else the option.
    [[nodiscard]] std::string origin() const { return file ? file->string() : option; }
};

// Its running time does not reveal where the two differ.
bool constant_time_equal(std::string_view given, std::string_view secret);

}  // namespace helipad::ops
