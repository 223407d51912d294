#include <charconv>
#include <iostream>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "protocol/input_error.hpp"
#include "protocol/inputs_file.hpp"
#include "protocol/text.hpp"
#include "server/cli/check.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/file_options.hpp"
#include "server/cli/simulate.hpp"
#include "server/net/header_list.hpp"
#include "server/net/origin.hpp"

namespace helipad::cli {
namespace {

constexpr std::string_view error_prefix = "helipad-server: ";
constexpr int exit_failure = 1;
constexpr int exit_bad_input = 2;
constexpr std::int64_t max_simulated_ticks = 1'000'000'000'000;

// All are text, and checked here: CLI11 would ignore a bad value in the environment, and read 010 as eight.
struct Arguments {
    std::optional<std::string> world;
    std::string bind = "127.0.0.1";
    std::string port = "7777";
    std::string certificate;
    std::string key;
    std::string log_level = "info";
    bool watch = false;
    std::vector<std::string> allowed_origins;
    std::string ticks;
    std::string every = "1";
    std::optional<std::string> inputs;
};

std::int64_t whole_number(std::string_view option, const std::string& text, std::int64_t least, std::int64_t most) {
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || number < least || number > most) {
        throw std::invalid_argument(
            fmt::format("{} must be a whole number from {} to {}, not \"{}\"", option, least, most, text));
    }
    return number;
}

std::uint16_t port_number(const std::string& text, std::int64_t least) {
    return static_cast<std::uint16_t>(
        whole_number("--port (HELIPAD_PORT)", text, least, std::numeric_limits<std::uint16_t>::max()));
}

std::string log_level(const std::string& text) {
    std::string level = CLI::detail::to_lower(text);
    if (level == "info" || level == "warn" || level == "warning" || level == "error" || level == "debug") return level;
    throw std::invalid_argument(
        fmt::format("--log-level (HELIPAD_LOG_LEVEL) must be debug, info, warn or error, not \"{}\"", text));
}

std::vector<std::string> allowed_origins(const std::vector<std::string>& lists) {
    std::vector<std::string> origins;
    for (const std::string& list : lists) {
        for (const std::string_view text : net::split_list(list)) {
            const auto origin = text == net::any_origin ? std::string(text) : net::normal_origin(text);
            if (!origin) {
                throw std::invalid_argument(fmt::format(
                    "--allow-origin (HELIPAD_ALLOW_ORIGIN) must be like https://example.com:8443, or *, not \"{}\"",
                    text));
            }
            origins.push_back(*origin);
        }
    }
    return origins;
}

void add_address(CLI::App& command, Arguments& arguments, const std::string& bind_help, const std::string& port_help) {
    command.add_option("--bind", arguments.bind, bind_help)
        ->type_name("ADDRESS")
        ->envname("HELIPAD_BIND")
        ->capture_default_str();
    command.add_option("--port", arguments.port, port_help)
        ->type_name("PORT")
        ->envname("HELIPAD_PORT")
        ->capture_default_str();
}

void add_serve(CLI::App& app, Arguments& arguments) {
    CLI::App& command = *app.add_subcommand("serve", "Run a world, and serve it over UDP and WebSocket");
    add_world(command, arguments.world);
    add_address(command, arguments, "The address to listen on; :: for all, IPv4 and IPv6",
                "The port, for both UDP and TCP; 0 for any that is free");
    add_file(command, "--cert", arguments.certificate,
             "The PEM certificate chain for UDP; without it, a self-signed one")
        ->envname("HELIPAD_CERT");
    add_file(command, "--key", arguments.key, "The certificate's PEM private key")->envname("HELIPAD_KEY");
    command.add_flag("--watch", arguments.watch, "Reload the world whenever one of its files is saved")
        ->envname("HELIPAD_WATCH");
    command
        .add_option("--allow-origin", arguments.allowed_origins,
                    "Let pages from this origin connect too; * for any. May be repeated")
        ->type_name("ORIGIN")
        ->allow_extra_args(false)
        ->envname("HELIPAD_ALLOW_ORIGIN");
    command.add_option("--log-level", arguments.log_level, "debug, info, warn or error")
        ->type_name("LEVEL")
        ->envname("HELIPAD_LOG_LEVEL")
        ->capture_default_str();
    command.callback([&arguments] {
        if (arguments.certificate.empty() != arguments.key.empty()) {
            throw std::invalid_argument(
                "--cert (HELIPAD_CERT) and --key (HELIPAD_KEY) go together: give both or neither");
        }
        if (arguments.watch && !arguments.world) {
            throw std::invalid_argument("--watch (HELIPAD_WATCH) needs a file to watch: add --world FILE");
        }
        serve(arguments.world, {.bind = arguments.bind,
                                .port = port_number(arguments.port, 0),
                                .certificate = arguments.certificate,
                                .key = arguments.key,
                                .log_level = log_level(arguments.log_level),
                                .watch = arguments.watch,
                                .allowed_origins = allowed_origins(arguments.allowed_origins)});
    });
}

void add_simulate(CLI::App& app, Arguments& arguments) {
    CLI::App& command =
        *app.add_subcommand("simulate", "Run a world offline at full speed, and print it as JSON lines");
    add_world(command, arguments.world);
    command.add_option("--ticks", arguments.ticks, "How many ticks to run")->type_name("N")->required();
    add_file(command, "--inputs", arguments.inputs, "Players' messages as JSON lines, in tick order");
    command.add_option("--every", arguments.every, "Print every K-th tick")->type_name("K")->capture_default_str();
    command.callback([&arguments] {
        const SimulateOptions options{.ticks = whole_number("--ticks", arguments.ticks, 0, max_simulated_ticks),
                                      .every = whole_number("--every", arguments.every, 1, max_simulated_ticks),
                                      .inputs = arguments.inputs};
        simulate(load_and_warn(arguments.world).def, options, std::cout);
    });
}

void add_health(CLI::App& app, Arguments& arguments) {
    CLI::App& command = *app.add_subcommand("health", "Exit with 0 if the server on this machine is healthy, else 1");
    add_address(command, arguments, "The address that the server was given", "The server's port");
    command.callback([&arguments] {
        check_health(arguments.bind, port_number(arguments.port, 1));
        std::cout << "healthy\n";
    });
}

int fail(int status, std::string_view message) {
    std::cerr << error_prefix << message << '\n';
    return status;
}

int run(int argc, char** argv) {
    CLI::App app("An authoritative server for shared physics worlds.", "helipad-server");
    app.set_version_flag("--version", "helipad-server " HELIPAD_VERSION);
    app.require_subcommand(0, 1);
    Arguments arguments;
    add_serve(app, arguments);
    add_check(app);
    add_simulate(app, arguments);
    add_health(app, arguments);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        std::string_view message = error.what();
        if (message.starts_with(error_prefix)) message.remove_prefix(error_prefix.size());
        return fail(exit_bad_input, protocol::printable(message) + "\nRun with --help for the options.");
    }
    if (app.get_subcommands().empty()) return fail(exit_bad_input, "name a subcommand\n" + app.help());
    return std::cout.flush() ? 0 : fail(exit_failure, "cannot write to standard output");
}

}  // namespace
}  // namespace helipad::cli

int main(int argc, char** argv) {
    using namespace helipad;
    try {
        return cli::run(argc, argv);
    } catch (const InputError& error) {
        return cli::fail(cli::exit_bad_input, error.what());
    } catch (const std::invalid_argument& error) {
        return cli::fail(cli::exit_bad_input, protocol::printable(error.what()));
    } catch (const std::exception& error) {
        return cli::fail(cli::exit_failure, protocol::printable(error.what()));
    }
}
