#include "server/storage/replays/replay.hpp"

#include <csignal>
#include <exception>
#include <functional>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "server/cli/commands.hpp"
#include "server/cli/option_parsing.hpp"
#include "server/cli/serve.hpp"
#include "server/cli/startup_log.hpp"
#include "server/ops/services/hosted_room.hpp"
#include "server/ops/services/room_list.hpp"
#include "server/ops/web_page.hpp"

namespace helipad::cli {
namespace {

constexpr const char* replay_room = "replay";

struct ReplayArguments {
    std::string file;
    bool serve = false;
    AddressArguments address;
};

void replay_offline(storage::Replay& replay) {
    const std::unique_ptr<room::Game> game = replay.start();
    while (replay.apply_next_tick(*game, std::bind_front(&room::Game::reload, game.get()))) {
        game->step();
        // Nobody is listening, and these would pile up.
        game->take_events();
        game->take_notices();
        game->take_terrain_changes();
        if (replay.result().first_mismatch) return;
    }
}

// A room that plays a recording. Like any room, it ticks only while someone is there.
class ReplayRoom final : public hosting::RoomHost {
public:
    // `on_end` gets what went wrong, if anything.
    ReplayRoom(storage::Replay& replay, room::RoomOptions options, std::function<void(std::exception_ptr)> on_end)
        : replay_(replay), room_(replay.start(), std::move(options)), on_end_(std::move(on_end)) {}

    room::Room& room() override { return room_; }

    void before_tick(Time now) override {
        if (!on_end_) return;
        std::exception_ptr error;
        const auto reload = [&](sim::WorldDef def, const room::GameCheckpoint& checkpoint) {
            room_.reload(std::move(def), checkpoint, now);
        };
        try {
            if (replay_.apply_next_tick(room_.game(), reload)) return;
        } catch (const std::exception&) {
            error = std::current_exception();
        }
        std::exchange(on_end_, nullptr)(error);
    }

private:
    storage::Replay& replay_;
    room::Room room_;
    std::function<void(std::exception_ptr)> on_end_;
};

void serve_replay(storage::Replay& replay, const AddressArguments& address, const Log& log) {
    prepare_to_serve();
    const auto certificate = protocol::Certificate::self_signed();
    std::unique_ptr<hosting::Server> server;
    std::exception_ptr failure;
    hosting::ServerOptions options;
    options.bind = address.bind;
    options.port = parse_port(option_label("--port"), address.port, 0);
    options.threads = 1;
    options.worlds = {{replay_room, 0, room::max_replay_spectators}};
    options.rooms = {{.name = replay_room, .world = replay_room, .permanent = true}};
    options.open_room = [&](const room::RoomSpec&, room::RoomOptions room) {
        room.spectators_only = true;
        return std::make_unique<ReplayRoom>(replay, std::move(room), [&](std::exception_ptr error) {
            failure = std::move(error);
            server->stop();
        });
    };
    options.check_access = [](const v1::Join&) { return room::Identity{}; };
    options.on_signal = [&](int signal) {
        if (signal != SIGHUP) server->stop();
    };
    options.on_ready = [&] {
        log.info("the replay runs while someone watches; certificate fingerprint {}", certificate.fingerprint());
        log_listen_addresses(log, *server, options);
    };
    options.info = [&](std::string_view line) { log.write(LogLevel::info, line); };
    options.warn = [&](std::string_view line) { log.write(LogLevel::warning, line); };
    server = std::make_unique<hosting::Server>(certificate, options);

    net::HttpRoutes pages = ops::web_page_routes();
    pages.emplace("/v1/rooms", [&](const net::HttpRequest&, const net::HttpResponder& reply) {
        reply(ops::list_rooms({.worlds = {replay_room}}, server->rooms()));
    });
    server->run(std::move(pages), {});
    if (failure) std::rethrow_exception(failure);
}

void report_result(const storage::Replay::Result& result) {
    if (!result.first_mismatch) {
        std::cout << fmt::format("ticks {} to {} match the recording in all {} hashes{}\n", result.first_tick,
                                 result.last_tick, result.hashes_checked,
                                 result.truncated ? ", up to where it was cut short" : "");
        return;
    }
    std::string message = fmt::format("the replay differs from the recording at tick {}", *result.first_mismatch);
    if (result.last_match) message += fmt::format("; they last agreed at tick {}", *result.last_match);
    if (!result.same_build) message += "; another build made it";
    if (result.script_timeout) {
        message +=
            fmt::format("; a script ran out of time at tick {}, which does not repeat exactly", *result.script_timeout);
    }
    throw std::runtime_error(message);
}

}  // namespace

void add_replay(CLI::App& app, std::optional<Log>& log) {
    const auto given = std::make_shared<ReplayArguments>();
    CLI::App& command = *app.add_subcommand("replay", "Run a recording again; exit with 0 if it matches, else 1");
    command.add_option("file", given->file, "What `serve --record` wrote")->type_name("FILE")->required();
    command.add_flag("--serve", given->serve, "Play it to spectators, from when the first one comes");
    add_address(command, given->address, "With --serve, the address to listen on", "With --serve, the port");
    command.callback([given, &log] {
        log = given->serve ? Log::queued(LogLevel::info, LogFormat::text) : Log(LogLevel::info, LogFormat::text);
        storage::Replay replay(given->file, ops::storage_log(*log));
        if (given->serve) {
            serve_replay(replay, given->address, *log);
        } else {
            replay_offline(replay);
        }
        report_result(replay.result());
    });
}

}  // namespace helipad::cli
