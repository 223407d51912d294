#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "client_sample/library/client.hpp"

// Helpers for the commands that use the real clock or the operating system.
namespace helipad::terminal {

// From now on SIGINT, SIGTERM and SIGHUP only make interrupted() true, and a closed pipe is a failed write.
void catch_signals();
bool interrupted();

// Raises the limit on open files. Throws std::runtime_error if it cannot be raised far enough.
void raise_file_limit(std::size_t count);

// Returns when the server has confirmed that all have left, or after about a second.
void leave_all(const std::vector<client::Client*>& clients);

// The prefix, a hyphen and six random letters and digits.
std::string random_name(std::string_view prefix);

// Empty if it is not set.
std::string environment_variable(const std::string& name);

// Prints a line on standard error.
void print_message(std::string_view message);

}  // namespace helipad::terminal
