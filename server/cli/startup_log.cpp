#include "server/cli/startup_log.hpp"

#include <cstdint>
#include <optional>
#include <string>

#include <fmt/format.h>

#include "server/net/sockets.hpp"

namespace helipad::cli {
namespace {

std::string host_and_port(const std::string& host, std::uint16_t port) {
    if (host.find(':') != std::string::npos) return fmt::format("[{}]:{}", host, port);
    return fmt::format("{}:{}", host, port);
}

bool binds_loopback(const std::string& bind) {
    return net::parse_bind_address(bind).is_loopback();
}

}  // namespace

void log_listen_addresses(const Log& log, const hosting::Server& server, const hosting::ServerOptions& options) {
    const std::string& address = server.address();
    const bool everywhere = address == "::" || address == "0.0.0.0";
    const std::string local = host_and_port(everywhere ? "127.0.0.1" : address, server.port());
    log.info("listening on {} (UDP and TCP{}{})", host_and_port(address, server.port()), options.tls ? " with TLS" : "",
             address == "::" ? ", IPv4 and IPv6" : "");
    if (const auto port = server.ops_port()) {
        log.info("metrics and admin on {}",
                 host_and_port(net::parse_bind_address(options.ops_bind).to_string(), *port));
    }
    log.info(
        "to play: open http{1}://{0}/ in a browser, run helipad-client play {0}, or connect to ws{1}://{0}/v1/play",
        local, options.tls ? "s" : "");
    if (binds_loopback(options.bind)) log.info("only this machine can connect; --bind :: lets others in");
}

void log_token_keys(const Log& log, const ops::AccessControl& access) {
    const std::optional<ops::TokenKeys> keys = access.token_keys();
    if (!keys) return;
    log.info("token keys: {}", ops::describe(*keys));
    for (const std::string& line : keys->skipped) log.warn("token {}", line);
}

void warn_if_exposed(const Log& log, const hosting::ServerOptions& options, const ops::AccessControl& access) {
    const bool guarded = access.needs_password() || access.needs_token();
    if (!binds_loopback(options.bind)) {
        if (!guarded) log.warn("open to all: anyone who can reach this port can join; see --password and --token-key");
        if (!options.tls && (guarded || (access.has_admin() && !options.ops_port))) {
            log.warn("passwords and tokens cross TCP unencrypted: add --tls, unless a proxy in front ends TLS");
        }
    }
    if (options.ops_port && access.has_admin() && !binds_loopback(options.ops_bind)) {
        log.warn("the admin token crosses the ops port unencrypted: keep that port on a private network");
    }
}

}  // namespace helipad::cli
