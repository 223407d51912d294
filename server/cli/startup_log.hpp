#pragma once

#include "server/base/log.hpp"
#include "server/hosting/server.hpp"
#include "server/ops/access/access_control.hpp"

// What a server tells its operator as it starts.
namespace helipad::cli {

// Where it listens, and how to get there.
void log_listen_addresses(const Log& log, const hosting::Server& server, const hosting::ServerOptions& options);

// Which keys admit players, and which of their file do not.
void log_token_keys(const Log& log, const ops::AccessControl& access);

// What others could do or read, if it listens beyond loopback.
void warn_if_exposed(const Log& log, const hosting::ServerOptions& options, const ops::AccessControl& access);

}  // namespace helipad::cli
