#pragma once

#include <functional>
#include <optional>
#include <string>

#include "protocol/messages.hpp"

namespace helipad::terminal {

// What the command line says of a secret.
struct SecretOptions {
    std::optional<std::string> text, file;
};

struct AdmissionOptions {
    std::optional<std::string> room, create;
    SecretOptions password, token;
};

// A variable's value, or nothing if it is not set.
using Environment = std::function<std::string(const std::string& name)>;

// A join with only its room and its secrets. A secret that the command line leaves out comes from the environment.
// Throws InputError or std::invalid_argument, whose messages never quote a secret.
v1::Join admission_from(const AdmissionOptions& options, const Environment& environment);

}  // namespace helipad::terminal
