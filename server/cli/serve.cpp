#include <csignal>
#include <cstdlib>
#include <memory>
#include <utility>

#include <absl/log/globals.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include "protocol/input_error.hpp"
#include "protocol/text.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/file_watch.hpp"
#include "server/formats/world_file.hpp"
#include "server/net/server.hpp"
#include "server/ops/web_page.hpp"

namespace helipad::cli {
namespace {

spdlog::logger make_logger(const std::string& level) {
    spdlog::logger log("helipad", std::make_shared<spdlog::sinks::stderr_color_sink_st>());
    log.set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %^%l%$ %v", spdlog::pattern_time_type::utc);
    log.set_level(spdlog::level::from_str(level));
    return log;
}

void handle_signals_while_loading() {
    // A log whose reader has gone is no reason to end the game.
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
    // There is nobody to tell yet, and a container's first process would ignore these by default.
    for (const int signal : {SIGTERM, SIGINT}) std::ignore = std::signal(signal, [](int) { std::_Exit(0); });
}

std::string host_and_port(const std::string& host, std::uint16_t port) {
    if (host.find(':') != std::string::npos) return fmt::format("[{}]:{}", host, port);
    return fmt::format("{}:{}", host, port);
}

void announce(spdlog::logger& log, const net::Server& server) {
    const std::string& address = server.address();
    const bool everywhere = address == "::" || address == "0.0.0.0";
    const std::string local = host_and_port(everywhere ? "127.0.0.1" : address, server.port());
    log.info("listening on {} (UDP and TCP{})", host_and_port(address, server.port()),
             address == "::" ? ", IPv4 and IPv6" : "");
    log.info("to play: open http://{0}/ in a browser, run helipad-client play {0}, or connect to ws://{0}/v1/play",
             local);
    if (address.starts_with("127.") || address == "::1") {
        log.info("only this machine can connect; --bind :: lets others in");
    }
}

void reload(room::Room& room, const std::filesystem::path& file, FileWatch& watch, spdlog::logger& log, Time now) {
    try {
        formats::LoadedWorld loaded = formats::load_world(file);
        for (const std::string& warning : loaded.warnings) log.warn("{}", warning);
        watch.follow(loaded.files);  // even if a script among them is about to fail
        check_scripts(loaded.def);
        room.reload(std::move(loaded.def), now);
        log.info("reloaded {}", protocol::printable(file.string()));
    } catch (const InputError& error) {
        log.error("not reloaded, and the world runs on as it was: {}", error.what());
    } catch (const std::length_error& error) {
        log.error("not reloaded, and the world runs on as it was: {}", error.what());
    }
}

}  // namespace

void check_scripts(const sim::WorldDef& def) {
    if (const std::optional<std::string> error = script::find_syntax_error(def)) throw InputError(*error);
}

void serve(const std::optional<std::filesystem::path>& world_file, const ServeOptions& options) {
    handle_signals_while_loading();
    // Protobuf logs each string that is not UTF-8, which would let any client flood the log.
    absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
    spdlog::logger log = make_logger(options.log_level);
    const bool self_signed = options.certificate.empty();
    const auto certificate = self_signed ? protocol::Certificate::self_signed()
                                         : protocol::Certificate::from_files(options.certificate, options.key);

    formats::LoadedWorld loaded = world_file ? formats::load_world(*world_file) : formats::load_builtin_world();
    for (const std::string& warning : loaded.warnings) log.warn("{}", warning);
    check_scripts(loaded.def);
    const auto log_script = [&](script::Severity severity, std::string_view line) {
        log.log(severity == script::Severity::info ? spdlog::level::info : spdlog::level::warn, "{}", line);
    };
    room::Room room(std::move(loaded.def), {.make_token = protocol::random_token,
                                            .log = [&](std::string_view line) { log.info("{}", line); },
                                            .script_log = log_script});

    FileWatch watch(loaded.files);
    const auto reload_if_saved = [&](Time now) {
        if (options.watch && world_file && watch.saved(now)) reload(room, *world_file, watch, log, now);
    };

    const sim::WorldDef& world = room.world().def();
    net::Server server(room, certificate,
                       {.bind = options.bind,
                        .port = options.port,
                        .limits = net::Limits::for_players(world.max_players + world.max_spectators),
                        .allowed_origins = options.allowed_origins,
                        .stop_on_signals = true,
                        .before_tick = reload_if_saved,
                        .warn = [&](std::string_view line) { log.warn("{}", line); }});
    log.info("Helipad {} runs \"{}\" at {} ticks a second, for up to {} players", HELIPAD_VERSION,
             protocol::printable(world.name), world.tick_rate, world.max_players);
    log.info("certificate fingerprint {}{}", certificate.fingerprint(),
             self_signed ? " (self-signed, and new at every start)" : "");
    announce(log, server);

    net::Routes routes = server.probes();
    routes.merge(ops::web_page());
    server.run(std::move(routes));
    const net::Counters& totals = server.counters();
    log.debug("{} datagrams in and {} out, {} DTLS handshakes, {} HTTP requests, {} WebSockets",
              totals.datagrams_received, totals.datagrams_sent, totals.handshakes, totals.http_requests,
              totals.websockets);
    const room::Counters& seen = room.counters();
    log.info(
        "packets dropped: {} malformed, {} stale, {} with a false acknowledgement; inputs: {} frames late, {} too "
        "early; "
        "{} failed resumes; {} slow clients; {} steps short of room for contacts",
        seen.malformed_packets, seen.stale_packets, seen.false_acks, seen.late_frames, seen.early_frames,
        seen.failed_resumes, seen.slow_clients, room.world().contact_overflows());
    log.info("stopped after {} ticks", totals.ticks);
}

}  // namespace helipad::cli
