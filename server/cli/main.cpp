#include <cstdlib>
#include <exception>
#include <iostream>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "core/base/input_error.hpp"
#include "core/base/text.hpp"
#include "server/cli/check.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/file_options.hpp"
#include "server/cli/option_parsing.hpp"
#include "server/cli/simulate.hpp"

namespace helipad::cli {
namespace {

constexpr std::string_view error_prefix = "helipad-server: ";
constexpr int exit_failure = 1;
constexpr int exit_bad_input = 2;
constexpr std::int64_t max_simulated_ticks = 1'000'000'000'000;

struct SimulateArguments {
    std::optional<std::string> world;
    std::string ticks;
    std::string every = "1";
    std::optional<std::string> inputs;
};

void add_simulate(CLI::App& app) {
    const auto given = std::make_shared<SimulateArguments>();
    CLI::App& command =
        *app.add_subcommand("simulate", "Run a world offline at full speed, and print it as JSON lines");
    add_world(command, given->world);
    command.add_option("--ticks", given->ticks, "How many ticks to run")->type_name("N")->required();
    add_file(command, "--inputs", given->inputs, "Players' messages as JSON lines, in tick order");
    command.add_option("--every", given->every, "Print every K-th tick")->type_name("K")->capture_default_str();
    command.callback([given] {
        const SimulateOptions options{.ticks = parse_integer("--ticks", given->ticks, 0, max_simulated_ticks),
                                      .every = parse_integer("--every", given->every, 1, max_simulated_ticks),
                                      .inputs = given->inputs};
        simulate(load_and_warn(given->world).def, options, std::cout);
    });
}

void add_health(CLI::App& app) {
    const auto address = std::make_shared<AddressArguments>();
    CLI::App& command = *app.add_subcommand("health", "Exit with 0 if the server on this machine is healthy, else 1");
    add_address(command, *address, "The address that the server was given", "The server's port");
    command.callback([address] {
        check_health(address->bind, parse_port(option_label("--port"), address->port, 1));
        std::cout << "healthy\n";
    });
}

int fail(int status, std::string_view message, const std::optional<Log>& log = {}) {
    if (!log) {
        std::cerr << error_prefix << message << '\n';
    } else if (log->format() == LogFormat::json) {
        log->write(LogLevel::error, message);
    } else {
        log->write_plain(std::string(error_prefix).append(message));
    }
    return status;
}

// The standard handler would lose the lines that are still queued, and would wait for a reader.
void log_crashes(const std::optional<Log>& log) {
    static const std::optional<Log>& crash_log = log;
    std::set_terminate([] {
        std::string cause = "aborted";
        try {
            if (std::current_exception()) throw;
        } catch (const std::exception& error) {
            cause += ": " + printable(error.what());
        } catch (...) {
            cause += " by an unknown exception";
        }
        fail(exit_failure, cause, crash_log);
        if (crash_log) crash_log->flush();
        std::abort();
    });
}

int fail_with_usage(std::string_view message) {
    if (message.starts_with(error_prefix)) message.remove_prefix(error_prefix.size());
    return fail(exit_bad_input, printable(message) + "\nRun with --help for the options.");
}

// CLI11 would quote them all, and what follows a misspelt option may be a secret.
std::string describe_extras(const CLI::App& app) {
    const std::vector<std::string> extras = app.remaining(true);
    const std::string first = extras.empty() ? "" : extras.front();
    if (first.starts_with("--")) return "there is no option " + first.substr(0, first.find_first_of("= "));
    if (app.got_subcommand("serve") || app.got_subcommand("token")) {
        return "an argument belongs to no option; a value with spaces needs quotes";
    }
    return "this argument was not expected: " + first;
}

int run(int argc, char** argv, std::optional<Log>& log) {
    CLI::App app("An authoritative server for shared physics worlds.", "helipad-server");
    app.set_version_flag("--version", "helipad-server " HELIPAD_VERSION);
    app.require_subcommand(0, 1);
    add_serve(app, log);
    add_check(app);
    add_simulate(app);
    add_replay(app, log);
    add_token(app);
    add_health(app);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ExtrasError&) {
        return fail_with_usage(describe_extras(app));
    } catch (const CLI::ParseError& error) {
        return fail_with_usage(error.what());
    }
    if (app.get_subcommands().empty()) return fail(exit_bad_input, "name a subcommand\n" + app.help());
    return std::cout.flush() ? 0 : fail(exit_failure, "cannot write to standard output", log);
}

int run_or_fail(int argc, char** argv, std::optional<Log>& log) {
    try {
        return run(argc, argv, log);
    } catch (const InputError& error) {
        return fail(exit_bad_input, error.what(), log);
    } catch (const std::invalid_argument& error) {
        return fail(exit_bad_input, printable(error.what()), log);
    } catch (const std::exception& error) {
        return fail(exit_failure, printable(error.what()), log);
    }
}

}  // namespace
}  // namespace helipad::cli

int main(int argc, char** argv) {
    static std::optional<helipad::Log> log;
    helipad::cli::log_crashes(log);
    const int status = helipad::cli::run_or_fail(argc, argv, log);
    if (log) log->flush();
    return status;
}
