#include <charconv>
#include <memory>
#include <stdexcept>
#include <string>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "client_sample/library/link_simulator.hpp"
#include "client_sample/library/udp_transport.hpp"
#include "client_sample/terminal/commands/commands.hpp"
#include "client_sample/terminal/commands/join_options.hpp"
#include "client_sample/terminal/commands/process.hpp"
#include "core/base/text.hpp"

namespace helipad::terminal {
namespace {

constexpr int exit_failure = 1;
constexpr int exit_bad_input = 2;

struct ClientArguments {
    std::string address;
    std::string pin;
    bool verify = false;
    bool insecure = false;
    std::string ca_file;
    double delay_ms = 0, jitter_ms = 0;
    double loss_percent = 0, duplicate_percent = 0, reorder_percent = 0;
    std::uint64_t seed = 1;
    std::string name = random_name("guest");
    std::string inputs;
    JoinOptions join_options;
    BotOptions bots;
};

// CLI::Range lets NaN through.
template <typename Number>
CLI::Validator range_validator(Number least, Number most) {
    const auto check = [=](const std::string& text) -> std::string {
        Number value{};
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error == std::errc{} && end == text.data() + text.size() && value >= least && value <= most) return "";
        return fmt::format("'{}' is not a {} from {} to {}", text,
                           std::is_integral_v<Number> ? "whole number" : "number", least, most);
    };
    return {check, ""};
}

void add_join_options(CLI::App& command, JoinOptions& options) {
    const std::string group = "Room and access (by default, any room with space)";
    auto* room = command.add_option("--room", options.room, "Join the room with this name or code");
    room->type_name("NAME")->group(group);
    command.add_option("--create", "Make an unlisted room, of this world or the first on offer")
        ->type_name("[WORLD]")
        ->expected(0, 1)
        ->excludes(room)
        ->group(group);
    const auto add = [&](const char* name, auto& value, const char* type, const char* variable, const char* help) {
        command.add_option(name, value, fmt::format("{} (or {})", help, variable))->type_name(type)->group(group);
    };
    add("--password", options.password.text, "TEXT", "HELIPAD_PASSWORD", "The server's password");
    add("--password-file", options.password.file, "FILE", "HELIPAD_PASSWORD_FILE", "A file that holds it");
    add("--token", options.token.text, "JWT", "HELIPAD_TOKEN", "A token that admits this player");
    add("--token-file", options.token.file, "FILE", "HELIPAD_TOKEN_FILE", "A file that holds it");
}

void add_trust_options(CLI::App& command, ClientArguments& arguments) {
    const std::string group = "Certificate (by default any, but beyond loopback only a verified one is sent secrets)";
    auto* pin = command.add_option("--pin", arguments.pin, "Accept only this SHA-256, as the server logs it");
    pin->type_name("FINGERPRINT")->group(group);
    auto* verify = command.add_flag("--verify", arguments.verify, "Require a trusted certificate for HOST");
    verify->excludes(pin)->group(group);
    command.add_option("--ca", arguments.ca_file, "The authorities to trust (PEM), instead of the system's")
        ->type_name("FILE")
        ->needs(verify)
        ->group(group);
    command.add_flag("--insecure", arguments.insecure, "Send the password or token to whoever answers")
        ->excludes(pin, verify)
        ->group(group);
}

void add_link_options(CLI::App& command, ClientArguments& arguments) {
    const std::string group = "A simulated bad network (each applies each way)";
    const auto add = [&](const char* name, double& value, const char* unit, double most, const char* help) {
        command.add_option(name, value, help)->type_name(unit)->check(range_validator(0.0, most))->group(group);
    };
    add("--delay", arguments.delay_ms, "MS", 1000, "Delay every packet: 75 adds 150 ms to the round trip");
    add("--jitter", arguments.jitter_ms, "MS", 1000, "Vary the delay by up to this, more or less");
    add("--loss", arguments.loss_percent, "PERCENT", 100, "Drop this share of packets");
    add("--duplicate", arguments.duplicate_percent, "PERCENT", 100, "Deliver this share twice");
    add("--reorder", arguments.reorder_percent, "PERCENT", 100, "Hold this share back for others to overtake");
    command.add_option("--seed", arguments.seed, "Seed the simulated network's chances (default 1)")
        ->type_name("N")
        ->check(range_validator<std::uint64_t>(0, UINT64_MAX))
        ->group(group);
}

void add_commands(CLI::App& app, ClientArguments& arguments) {
    CLI::App* play = app.add_subcommand("play", "Walk and fly, on a map in the terminal");
    play->add_option("--name", arguments.name, "Your character's name (default: a random one)")->type_name("NAME");

    CLI::App* send = app.add_subcommand("send", "Play a file of inputs, and print what arrives as JSON lines");
    send->add_option("--inputs", arguments.inputs, "JSON lines, as for `helipad-server simulate`")
        ->type_name("FILE")
        ->required();

    CLI::App* bots = app.add_subcommand("bots", "Make load with bots that walk and fly, and report what they saw");
    bots->add_option("--count", arguments.bots.count, "How many")
        ->type_name("N")
        ->check(range_validator(1, 20'000))
        ->required();
    bots->add_option("--seconds", arguments.bots.seconds, "How long they play, once all have joined")
        ->type_name("S")
        ->check(range_validator(0.1, 1e7))
        ->required();
    bots->add_flag("--json", arguments.bots.json, "Report as one line of JSON");

    for (CLI::App* command : {play, send, bots}) {
        command->add_option("SERVER", arguments.address, "HOST:PORT, such as 127.0.0.1:7777")
            ->type_name("")
            ->required();
        add_join_options(*command, arguments.join_options);
        add_trust_options(*command, arguments);
        add_link_options(*command, arguments);
    }
}

client::Dialer make_dialer(const ClientArguments& arguments, bool pinned) {
    client::UdpOptions udp{
        .server = client::parse_address(arguments.address), .fingerprint = arguments.pin, .ca_file = arguments.ca_file};
    if (pinned) udp.trust = client::Trust::pin;
    if (arguments.verify) udp.trust = client::Trust::verify;
    if (arguments.insecure) udp.trust = client::Trust::insecure;
    udp.on_unverified = [](std::string_view fingerprint) {
        print_message(
            fmt::format("the server's certificate is unverified; to insist on it, add --pin {}", fingerprint));
    };
    udp.advice =
        "If the server's log shows the same, give it with --pin; for an authority of your own, add --verify --ca FILE; "
        "or take the risk with --insecure";
    client::Dialer dialer = client::udp_dialer(udp);
    if (arguments.delay_ms + arguments.jitter_ms + arguments.loss_percent + arguments.duplicate_percent +
            arguments.reorder_percent ==
        0) {
        return dialer;
    }
    const client::LinkConditions conditions{.delay = from_seconds(arguments.delay_ms / 1000),
                                            .jitter = from_seconds(arguments.jitter_ms / 1000),
                                            .loss = arguments.loss_percent / 100,
                                            .duplication = arguments.duplicate_percent / 100,
                                            .reordering = arguments.reorder_percent / 100,
                                            .seed = arguments.seed};
    // Shared, because copies would all use the same random numbers.
    auto shared = std::make_shared<client::Dialer>(client::with_conditions(std::move(dialer), conditions));
    return [shared] { return (*shared)(); };
}

void run_command(const CLI::App& command, ClientArguments arguments) {
    if (const CLI::Option* create = command.get_option("--create"); create->count() > 0) {
        arguments.join_options.create = create->results().front();
    }
    v1::Join join = make_join(arguments.join_options, environment_variable);
    arguments.bots.base_join = join;
    std::vector<PlayerInputs> all_inputs;
    if (command.get_name() == "send")
        all_inputs = group_inputs_by_player(protocol::read_inputs(arguments.inputs), arguments.name);
    const client::Dialer dialer = make_dialer(arguments, command.count("--pin") > 0);
    catch_signals();
    if (command.get_name() == "send") {
        run_send(dialer, std::move(all_inputs), join);
    } else if (command.get_name() == "bots") {
        run_bots(dialer, arguments.bots);
    } else {
        join.set_name(arguments.name);
        run_play(dialer, std::move(join));
    }
}

int fail(const std::exception& error, int status) {
    print_message(printable(error.what()));
    return status;
}

int run(int argc, char** argv) {
    CLI::App app("The sample client for Helipad servers.", "helipad-client");
    app.set_version_flag("--version", "helipad-client " HELIPAD_VERSION);
    app.require_subcommand(0, 1);
    ClientArguments arguments;
    add_commands(app, arguments);
    try {
        app.parse(argc, argv);
        if (app.get_subcommands().empty()) throw CLI::RequiredError("A command (play, send or bots)");
        run_command(*app.get_subcommands().front(), arguments);
        return 0;
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        std::string_view problem = error.what();
        // Some of CLI11's messages start with the program's name, and some do not.
        if (const std::string prefix = app.get_name() + ": "; problem.starts_with(prefix))
            problem.remove_prefix(prefix.size());
        print_message(printable(problem) + "\nRun with --help to see the options.");
        return exit_bad_input;
    } catch (const InputError& error) {
        return fail(error, exit_bad_input);
    } catch (const std::invalid_argument& error) {
        return fail(error, exit_bad_input);
    } catch (const std::exception& error) {
        return fail(error, exit_failure);
    }
}

}  // namespace
}  // namespace helipad::terminal

int main(int argc, char** argv) {
    return helipad::terminal::run(argc, argv);
}
