#include <algorithm>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>
#include <system_error>
#include <vector>

#include <fmt/format.h>

#include "server/cli/commands.hpp"
#include "server/cli/file_options.hpp"
#include "server/cli/option_parsing.hpp"
#include "server/cli/serve.hpp"
#include "server/net/http/header_list.hpp"
#include "server/net/http/origin.hpp"

namespace helipad::cli {
namespace {

constexpr std::int64_t max_rooms_limit = 10'000;
constexpr std::int64_t max_threads_limit = 1024;
constexpr std::int64_t max_megabytes = 1'000'000;
constexpr double seconds_per_year = 365.0 * 24 * 60 * 60;

struct ServeArguments {
    std::vector<std::string> worlds;
    bool watch = false;
    std::string max_rooms;
    std::string rooms_per_player;
    std::string room_expiry = "60";
    std::string threads = "0";

    AddressArguments address;
    std::vector<std::string> allowed_origins;
    std::string certificate;
    std::string key;
    bool tls = false;

    ops::AccessOptions access;

    ops::BackendOptions backend;
    std::string backend_timeout = "5";

    std::string data;
    std::string save_interval = "60";
    std::string record;
    std::string record_limit = "256";
    std::string record_total;

    std::string ops_port;
    std::string ops_bind = "127.0.0.1";
    std::string log_level = "info";
    std::string log_format = "text";
    std::string drain = "0";
    bool agones = false;
};

void add_env_flag(CLI::App& command, const std::string& option, bool& on, const std::string& help) {
    command.add_flag(option, on, help)->envname(env_variable_name(option));
}

void add_room_options(CLI::App& command, ServeArguments& given) {
    command.option_defaults()->group("Worlds and rooms");
    add_file(command, "--world", given.worlds, "A world to offer; without any, the built-in harbour. May be repeated")
        ->allow_extra_args(false)
        ->envname("HELIPAD_WORLD");
    add_env_flag(command, "--watch", given.watch, "Reload a world whenever one of its files is saved");
    add_env_option(command, "--max-rooms", "N", given.max_rooms,
                   "Let players fill or make rooms up to this many; by default, one for each world");
    add_env_option(command, "--rooms-per-player", "N", given.rooms_per_player,
                   "How many of those one player or address may make; by default, half of the free ones");
    add_env_option(command, "--room-expiry", "SECONDS", given.room_expiry, "How long such a room may stand empty")
        ->capture_default_str();
    add_env_option(command, "--threads", "N", given.threads, "For rooms; 0 for as many as there are cores to use")
        ->capture_default_str();
}

void add_network_options(CLI::App& command, ServeArguments& given) {
    command.option_defaults()->group("Network");
    add_address(command, given.address, "The address to listen on; :: for all, IPv4 and IPv6",
                "The port, for both UDP and TCP; 0 for any that is free");
    add_env_option(command, "--allow-origin", "ORIGIN", given.allowed_origins,
                   "Let pages from this origin connect too; * for any. May be repeated")
        ->allow_extra_args(false);
    add_file(command, "--cert", given.certificate, "The PEM certificate chain; without it, a self-signed one")
        ->envname("HELIPAD_CERT");
    add_file(command, "--key", given.key, "The certificate's PEM private key")->envname("HELIPAD_KEY");
    add_env_flag(command, "--tls", given.tls, "Speak https and wss on TCP. UDP is always encrypted");
}

void add_access_options(CLI::App& command, ServeArguments& given) {
    command.option_defaults()->group("Access");
    add_secret(command, given.access.password, "Players need this password");
    add_secret(command, given.access.token_key,
               "Players need a JWT under one of these keys: a JWKS, public keys in PEM, or an HS256 secret");
    add_token_rules(command, given.access.token_rules);
    add_secret(command, given.access.admin_token, "Turn on the admin API, for the bearer of this token");
}

void add_backend_options(CLI::App& command, ServeArguments& given) {
    command.option_defaults()->group("Backend");
    add_env_option(command, "--backend", "URL", given.backend.url,
                   "Where scripts' callExternal posts to, by http or https");
    add_secret(command, given.backend.secret, "Send this to the backend as a bearer token");
    add_env_option(command, "--backend-timeout", "SECONDS", given.backend_timeout, "How long one call may take")
        ->capture_default_str();
}

void add_storage_options(CLI::App& command, ServeArguments& given) {
    command.option_defaults()->group("Saves and recordings");
    add_file(command, "--data", given.data, "Keep the rooms' saves, and a self-signed certificate, in this folder")
        ->type_name("DIR")
        ->envname("HELIPAD_DATA");
    add_env_option(command, "--save-interval", "SECONDS", given.save_interval, "How often a running room is saved")
        ->capture_default_str();
    add_file(command, "--record", given.record, "Record every room into this folder, for `replay`")
        ->type_name("DIR")
        ->envname("HELIPAD_RECORD");
    add_env_option(command, "--record-limit", "MB", given.record_limit, "The size at which a recording ends")
        ->capture_default_str();
    add_env_option(command, "--record-total", "MB", given.record_total,
                   "The size of all recordings, past which the oldest are deleted; by default 4096");
}

void add_operation_options(CLI::App& command, ServeArguments& given) {
    command.option_defaults()->group("Operation");
    add_env_option(command, "--ops-port", "PORT", given.ops_port, "Serve metrics and the admin API on this port alone");
    add_env_option(command, "--ops-bind", "ADDRESS", given.ops_bind, "That port's address")->capture_default_str();
    add_env_option(command, "--log-level", "LEVEL", given.log_level, "debug, info, warn or error")
        ->capture_default_str();
    add_env_option(command, "--log-format", "FORMAT", given.log_format, "text or json")->capture_default_str();
    add_env_option(command, "--drain", "SECONDS", given.drain,
                   "After SIGTERM, wait this long at most for players to leave")
        ->capture_default_str();
    add_env_flag(command, "--agones", given.agones, "Report to the Agones sidecar on this machine");
}

LogLevel log_level(const std::string& text) {
    const std::string level = CLI::detail::to_lower(text);
    if (level == "debug") return LogLevel::debug;
    if (level == "info") return LogLevel::info;
    if (level == "warn" || level == "warning") return LogLevel::warning;
    if (level == "error") return LogLevel::error;
    throw std::invalid_argument(
        fmt::format("{} must be debug, info, warn or error, not \"{}\"", option_label("--log-level"), text));
}

LogFormat log_format(const std::string& text) {
    const std::string format = CLI::detail::to_lower(text);
    if (format == "text") return LogFormat::text;
    if (format == "json") return LogFormat::json;
    throw std::invalid_argument(fmt::format("{} must be text or json, not \"{}\"", option_label("--log-format"), text));
}

std::vector<std::string> allowed_origins(const std::vector<std::string>& lists) {
    std::vector<std::string> origins;
    for (const std::string& list : lists) {
        for (const std::string_view text : net::split_list(list)) {
            const auto origin = text == net::any_origin ? std::string(text) : net::normalize_origin(text);
            if (!origin) {
                throw std::invalid_argument(fmt::format("{} must be like https://example.com:8443, or *, not \"{}\"",
                                                        option_label("--allow-origin"), text));
            }
            origins.push_back(*origin);
        }
    }
    return origins;
}

// Commas let one variable name several files, but a file whose own name has a comma comes first.
std::vector<std::filesystem::path> world_files(const std::vector<std::string>& values) {
    std::vector<std::filesystem::path> files;
    for (const std::string& value : values) {
        std::error_code error;
        const std::vector<std::string_view> listed = net::split_list(value);
        if (listed.size() < 2 || std::filesystem::exists(value, error)) {
            files.emplace_back(value);
        } else {
            files.insert(files.end(), listed.begin(), listed.end());
        }
    }
    return files;
}

void check_option_dependencies(const CLI::App& command, const ServeArguments& given) {
    if (given.certificate.empty() != given.key.empty()) {
        throw std::invalid_argument("--cert (HELIPAD_CERT) and --key (HELIPAD_KEY) go together: give both or neither");
    }
    if (given.watch && given.worlds.empty()) {
        throw std::invalid_argument("--watch (HELIPAD_WATCH) needs a file to watch: add --world FILE");
    }
    const auto needs = [&](const char* option, const char* companion) {
        if (command.count(option) == 0 || command.count(companion) > 0) return;
        throw std::invalid_argument(fmt::format("{} has no effect without {}", option_label(option), companion));
    };
    needs("--save-interval", "--data");
    needs("--record-limit", "--record");
    needs("--record-total", "--record");
    if (!given.access.token_key.file) {
        for (const char* rule : {"--token-audience", "--token-issuer", "--token-id-claim"}) needs(rule, "--token-key");
    }
    for (const char* option : {"--backend-secret", "--backend-secret-file", "--backend-timeout"})
        needs(option, "--backend");
    needs("--ops-bind", "--ops-port");
}

hosting::ServerOptions parse_server_options(const CLI::App& command, const ServeArguments& given, std::size_t worlds) {
    hosting::ServerOptions options;
    options.bind = given.address.bind;
    options.port = parse_port(option_label("--port"), given.address.port, 0);
    if (command.count("--ops-port") > 0) options.ops_port = parse_port(option_label("--ops-port"), given.ops_port, 0);
    options.ops_bind = given.ops_bind;
    options.tls = given.tls;
    options.allowed_origins = allowed_origins(given.allowed_origins);
    options.threads =
        static_cast<std::size_t>(parse_integer(option_label("--threads"), given.threads, 0, max_threads_limit));
    options.max_rooms = std::max<std::size_t>(worlds, 1);
    if (command.count("--max-rooms") > 0) {
        options.max_rooms =
            static_cast<std::size_t>(parse_integer(option_label("--max-rooms"), given.max_rooms,
                                                   static_cast<std::int64_t>(options.max_rooms), max_rooms_limit));
    }
    if (command.count("--rooms-per-player") > 0) {
        options.rooms_per_player = static_cast<std::size_t>(
            parse_integer(option_label("--rooms-per-player"), given.rooms_per_player, 0, max_rooms_limit));
    }
    options.room_expiry = parse_seconds(option_label("--room-expiry"), given.room_expiry, 0.1, seconds_per_year);
    return options;
}

std::uint16_t sidecar_port() {
    constexpr const char* variable = "AGONES_SDK_HTTP_PORT";
    const char* text = std::getenv(variable);
    return parse_port(variable, text == nullptr || *text == '\0' ? "9358" : text, 1);
}

ServeOptions serve_options(const CLI::App& command, const ServeArguments& given) {
    check_option_dependencies(command, given);
    ServeOptions options{
        .worlds = {.files = world_files(given.worlds), .watch = given.watch, .keep_files = !given.record.empty()},
        .certificate = given.certificate,
        .key = given.key,
        .access = given.access,
        .backend = given.backend,
        .data = given.data,
        .drain = parse_seconds(option_label("--drain"), given.drain, 0, seconds_per_year)};
    options.server = parse_server_options(command, given, options.worlds.files.size());
    // Less than a shutdown may take, which waits for the calls under way.
    options.backend.timeout = parse_seconds(option_label("--backend-timeout"), given.backend_timeout, 0.01, 15);
    options.persistence.save_interval =
        parse_seconds(option_label("--save-interval"), given.save_interval, 0.001, seconds_per_year);
    options.persistence.record_folder = given.record;
    const std::int64_t megabytes = parse_integer(option_label("--record-limit"), given.record_limit, 1, max_megabytes);
    options.persistence.max_recording_bytes = static_cast<std::uint64_t>(megabytes) << 20U;
    options.recording_total_bytes = std::max(options.recording_total_bytes, options.persistence.max_recording_bytes);
    if (command.count("--record-total") > 0) {
        const std::int64_t total = parse_integer(option_label("--record-total"), given.record_total, 1, max_megabytes);
        options.recording_total_bytes = static_cast<std::uint64_t>(total) << 20U;
    }
    if (given.agones) options.agones_port = sidecar_port();
    return options;
}

}  // namespace

void add_serve(CLI::App& app, std::optional<Log>& log) {
    const auto given = std::make_shared<ServeArguments>();
    CLI::App& command = *app.add_subcommand("serve", "Run worlds, and serve them over UDP and WebSocket");
    add_room_options(command, *given);
    add_network_options(command, *given);
    add_access_options(command, *given);
    add_backend_options(command, *given);
    add_storage_options(command, *given);
    add_operation_options(command, *given);
    command.callback([given, &command, &log] {
        const LogFormat format = log_format(given->log_format);
        log.emplace(LogLevel::error, format);  // for a mistake in the level
        log = Log::queued(log_level(given->log_level), format);
        serve(serve_options(command, *given), *log);
    });
}

}  // namespace helipad::cli
