#pragma once

#include <functional>
#include <optional>
#include <string>

#include "protocol/message_kinds.hpp"

namespace helipad::terminal {

// A secret from the command line, as text or as a file.
struct SecretOptions {
    std::optional<std::string> text, file;
};

struct JoinOptions {
    std::optional<std::string> room, create;
    SecretOptions password, token;
};

// Returns an environment variable's value, or an empty string if it is not set.
using EnvironmentLookup = std::function<std::string(const std::string& name)>;

// A join with only its room and its secrets. A secret that the command line leaves out comes from the environment.
// Throws InputError or std::invalid_argument, whose messages never quote a secret.
v1::Join make_join(const JoinOptions& options, const EnvironmentLookup& environment);

}  // namespace helipad::terminal
