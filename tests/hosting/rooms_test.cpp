#include <atomic>
#include <future>
#include <stdexcept>
#include <string>
#include <thread>

#include <boost/test/unit_test.hpp>

#include "client_sample/library/client.hpp"
#include "client_sample/library/udp_transport.hpp"
#include "tests/net/running_server.hpp"
#include "tests/support/process.hpp"
#include "tests/support/raw_sockets.hpp"

namespace helipad::testing {
namespace {

using namespace std::chrono_literals;
using Outcome = hosting::Server::Outcome;

std::string enter(const WebSocket& socket, const std::string& fields) {
    socket.send(R"({"join": {)" + fields + "}}");
    return socket.wait_for("\"welcome\"");
}

void play_until(client::Client& player, const std::function<bool()>& condition) {
    BOOST_TEST_REQUIRE(eventually([&] {
        player.update(Clock::now());
        return condition();
    }));
}

std::pair<Outcome, std::string> open_and_wait(RunningServer& server, room::RoomSpec spec) {
    const auto result = std::make_shared<std::promise<std::pair<Outcome, std::string>>>();
    server->open_room(std::move(spec),
                      [result](Outcome outcome, const std::string& detail) { result->set_value({outcome, detail}); });
    return result->get_future().get();
}

// Rooms whose names begin with "broken" cannot be opened.
hosting::ServerOptions with_broken_rooms() {
    return {.max_rooms = 2, .open_room = [](const room::RoomSpec& spec, const room::RoomOptions& options) {
                if (spec.name.starts_with("broken")) throw std::runtime_error("no such file");
                return std::make_unique<BareRoomHost>(RunningServer::weightless(), options);
            }};
}

BOOST_AUTO_TEST_SUITE(rooms_on_threads)

BOOST_AUTO_TEST_CASE(a_room_ticks_only_while_someone_is_there) {
    RunningServer server;
    BOOST_TEST_REQUIRE(eventually([&] { return server->rooms().size() == 1; }));
    const WebSocket ada(server.port());
    BOOST_TEST(json_field(ada.join("ada"), "tick") == "0");
    ada.wait_for("\"snapshot\"");
    BOOST_TEST(server->rooms().at(0).players == 1);
    ada.close(1000);
    BOOST_TEST_REQUIRE(eventually([&] { return !server->rooms().at(0).ticking; }));

    const Tick rested_at = server->rooms().at(0).tick;
    std::this_thread::sleep_for(100ms);
    BOOST_TEST(json_field(WebSocket(server.port()).join("bob"), "tick") == std::to_string(rested_at));
}

BOOST_AUTO_TEST_CASE(a_room_made_over_udp_is_shared_by_its_code_and_expires) {
    RunningServer server({.threads = 2, .max_rooms = 2, .room_expiry = 1ms});
    client::ClientOptions options;
    options.join.set_name("ada");
    options.join.set_create("");
    client::Client ada(client::udp_dialer({.server = {"127.0.0.1", server.port()}}), options, Clock::now());
    play_until(ada, [&] { return ada.stats().snapshots > 0; });

    const WebSocket bob(server.port());
    enter(bob, R"("room": ")" + ada.welcome().room() + '"');
    BOOST_TEST(contains(bob.wait_for("\"snapshot\""), "\"ada\""));
    BOOST_TEST(!server->rooms().at(1).spec.listed);
    bob.close(1000);
    ada.leave();
    play_until(ada, [&] { return server->rooms().size() == 1; });
}

BOOST_AUTO_TEST_CASE(a_client_that_joins_late_aims_its_inputs_at_the_rooms_tick) {
    RunningServer server({.open_room = [](const room::RoomSpec& /*spec*/, room::RoomOptions options) {
        options.first_tick = 1'000'000;
        return std::make_unique<BareRoomHost>(RunningServer::weightless(), options);
    }});
    client::Client ada(client::udp_dialer({.server = {"127.0.0.1", server.port()}}), {}, Clock::now());
    play_until(ada, [&] { return ada.welcome().tick() != 0; });
    BOOST_TEST(ada.input_tick() >= 1'000'000);
}

BOOST_AUTO_TEST_CASE(a_room_that_hangs_holds_up_neither_another_thread_nor_http) {
    RunningServer server({.threads = 2, .rooms = {{.name = "stuck"}}});
    std::atomic<bool> hanging = false;
    std::promise<void> release;
    server.run_in_room("stuck", [&](BareRoomHost* host) {
        host->each_tick = [&hanging, released = release.get_future().share()] {
            hanging = true;
            released.wait_for(wait_limit);
        };
    });
    const WebSocket ada(server.port());
    enter(ada, R"("room": "stuck")");
    BOOST_TEST(eventually([&] { return hanging.load(); }));

    const WebSocket bob(server.port());
    enter(bob, R"("room": "main")");
    bob.wait_for("\"snapshot\"");
    BOOST_TEST(http(server.port(), "GET /healthz").starts_with("HTTP/1.1 "));
    BOOST_TEST(server->rooms().at(1).ticks == 0U);
    release.set_value();
    server.stop();
}

BOOST_AUTO_TEST_CASE(a_quiet_room_moves_away_from_a_slow_one_with_its_players) {
    RunningServer server({.threads = 2, .rooms = {{.name = "other"}, {.name = "slow"}}});
    const auto thread_of = [&](const std::string& room) {
        std::thread::id id;
        server.run_in_room(room, [&](BareRoomHost* /*host*/) { id = std::this_thread::get_id(); });
        return id;
    };
    BOOST_TEST_REQUIRE(thread_of("main") == thread_of("slow"));
    server.run_in_room("slow", [](BareRoomHost* host) { host->each_tick = [] { std::this_thread::sleep_for(45ms); }; });
    const WebSocket ada(server.port());
    enter(ada, R"("room": "main")");
    client::ClientOptions options;
    options.join.set_room("main");
    client::Client cleo(client::udp_dialer({.server = {"127.0.0.1", server.port()}}), options, Clock::now());
    play_until(cleo, [&] { return cleo.stats().snapshots > 0; });
    const WebSocket bob(server.port());
    enter(bob, R"("room": "slow")");

    play_until(cleo, [&] { return thread_of("main") != thread_of("slow"); });
    const std::uint64_t snapshots = cleo.stats().snapshots;
    play_until(cleo, [&] { return cleo.stats().snapshots > snapshots + 5; });
    ada.send(R"({"dismount": {}})");
    ada.wait_for("\"refusal\"");
}

BOOST_AUTO_TEST_CASE(a_permanent_room_that_runs_out_of_memory_says_so_and_opens_again) {
    RunningServer server({.max_rooms = 2});
    server.run_in_room("main", [](BareRoomHost* host) { host->each_tick = [] { throw std::bad_alloc(); }; });
    const WebSocket ada(server.port());
    ada.join("ada");
    BOOST_TEST(contains(ada.wait_for_close().last_message, "the server is out of memory"));
    BOOST_TEST_REQUIRE(eventually([&] { return server->rooms().empty(); }));
    // No overflow room takes its place meanwhile, or it would have the most players afterwards.
    const WebSocket early(server.port());
    early.send(R"({"join": {}})");
    early.wait_for("{");
    BOOST_TEST_REQUIRE(eventually([&] { return server->rooms().size() == 1; }));
    const WebSocket bob(server.port());
    BOOST_TEST(json_field(bob.join("bob"), "room") == "main");
    bob.wait_for("\"snapshot\"");
}

BOOST_AUTO_TEST_CASE(a_room_that_hangs_as_it_opens_holds_up_no_other) {
    std::promise<void> disk_answers;
    const std::shared_future<void> answer = disk_answers.get_future();
    std::atomic<bool> hanging = false;
    const auto open = [&](const room::RoomSpec& spec, const room::RoomOptions& options) {
        if (spec.name == "stuck") {
            hanging = true;
            answer.wait_for(wait_limit);
            hanging = false;
        }
        return std::make_unique<BareRoomHost>(RunningServer::weightless(), options);
    };
    RunningServer server({.threads = 1, .max_rooms = 2, .open_room = open});
    server->open_room({.name = "stuck"}, [](Outcome /*outcome*/, const std::string& /*detail*/) {});
    BOOST_TEST_REQUIRE(eventually([&] { return hanging.load(); }));
    const WebSocket ada(server.port());
    enter(ada, R"("room": "main")");
    ada.wait_for("\"snapshot\"");
    BOOST_TEST(hanging);
    disk_answers.set_value();
    const WebSocket bob(server.port());
    enter(bob, R"("room": "stuck")");
    bob.wait_for("\"snapshot\"");
}

BOOST_AUTO_TEST_CASE(the_operator_opens_closes_and_drains) {
    RunningServer server(with_broken_rooms());
    BOOST_TEST((open_and_wait(server, {.name = "broken"}) == std::pair{Outcome::failed, std::string("no such file")}));
    BOOST_TEST((open_and_wait(server, {.name = "arena"}) == std::pair{Outcome::done, std::string("arena")}));
    {
        const WebSocket ada(server.port());
        BOOST_TEST(json_field(enter(ada, R"("room": "arena")"), "room") == "arena");
        server->close_room("arena", [](Outcome /*outcome*/) {});
        BOOST_TEST(contains(ada.wait_for_close().last_message, "ROOM_CLOSED"));
    }
    server->drain();
    BOOST_TEST(http(server.port(), "GET /readyz").starts_with("HTTP/1.1 503 "));
    BOOST_TEST(http(server.port(), "GET /healthz").starts_with("HTTP/1.1 200 "));
    BOOST_TEST((open_and_wait(server, {}).first == Outcome::draining));

    server.stop();
    bool found = true;
    server.run_in_room("main", [&](const BareRoomHost* host) { found = host != nullptr; });
    BOOST_TEST(!found);
}

BOOST_AUTO_TEST_CASE(a_room_that_throws_is_closed_alone) {
    RunningServer server({.threads = 1, .rooms = {{.name = "frail"}}});
    server.run_in_room("frail",
                       [](BareRoomHost* host) { host->each_tick = [] { throw std::runtime_error("a bug"); }; });
    const WebSocket ada(server.port());
    enter(ada, R"("room": "frail")");
    BOOST_TEST(contains(ada.wait_for_close().last_message, "ROOM_CLOSED"));
    const WebSocket bob(server.port());
    BOOST_TEST(json_field(bob.join("bob"), "room") == "main");
}

BOOST_AUTO_TEST_CASE(a_first_room_that_cannot_open_ends_the_run) {
    hosting::ServerOptions options = with_broken_rooms();
    options.worlds = {{"void", 1, 0}};
    options.rooms = {{.name = "sound"}, {.name = "broken"}};
    options.on_ready = [] { BOOST_ERROR("it must never be ready"); };
    hosting::Server server(protocol::Certificate::self_signed(), options);
    BOOST_CHECK_THROW(server.run({}, {}), std::runtime_error);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
