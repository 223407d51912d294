#include <csignal>
#include <filesystem>
#include <sstream>
#include <string>
#include <thread>
#include <tuple>

#include <boost/test/unit_test.hpp>
#include <fmt/format.h>
#include <sys/stat.h>

#include "tests/cli/http_clients.hpp"
#include "tests/cli/programs.hpp"
#include "tests/ops/metric_samples.hpp"

namespace helipad::testing {
namespace {

namespace fs = std::filesystem;

const std::string operator_token = "the-token-of-the-operator";
const std::string bearer = "Bearer " + operator_token;

// The name in the certificate that TCP presents.
std::string tls_subject(const ServerProcess& server) {
    Process client({HELIPAD_OPENSSL, "s_client", "-connect", server.address()});
    std::ignore = client.wait();
    return ServerProcess::word_after(client.output(), "subject=CN=");
}

// Of a short visit, during which the operator moves the helicopter.
std::string record_a_session(const TempFolder& files) {
    ServerProcess server(heliport, {"--record", files.path("runs"), "--admin-token", operator_token});
    WebSocketClient ada(server.port, {{"name", "ada"}});
    ada.socket().send(R"({"steer": {"y": 1}})");
    http_call(server.port, "PUT /v1/admin/rooms/world/entities/craft/pose", bearer, R"({"position": [70, 0.75, 0]})");
    while (std::stoi(json_field(ada.socket().wait_for("\"snapshot\""), "tick")) < 30) continue;
    ada.leave();
    BOOST_TEST_REQUIRE(stop(server) == 0);
    return fs::directory_iterator(files.path("runs"))->path();
}

BOOST_AUTO_TEST_SUITE(operating)

BOOST_AUTO_TEST_CASE(each_world_has_a_room_and_one_variable_can_name_them_all) {
    const TempFolder files;
    const std::string worlds =
        files.write("a.toml", "name = 'Ring race'") + ',' + files.write("b.toml", "max_players = 2");
    Process server = start_server({"serve", "--port", "0", "--password", "sesame"}, {"HELIPAD_WORLD=" + worlds});
    const std::uint16_t port = ServerProcess::wait_for_port(server);
    BOOST_TEST(http_call(port, "GET /v1/rooms").json().dump() == Json::parse(R"({
        "worlds": ["ring-race", "world"], "can_create": false, "password": true, "token": false,
        "rooms": [{"name": "ring-race", "world": "ring-race", "players": 0, "max_players": 64},
                  {"name": "world", "world": "world", "players": 0, "max_players": 2}]})")
                                                                     .dump());
    BOOST_TEST(WebSocketClient(port, {{"room", "ring-race"}, {"password", "sesame"}}).welcome("world") == "Ring race");

    const std::string with_comma = files.write("a,b.toml", "name = 'comma'");
    Process single = start_server({"serve", "--port", "0", "--world", with_comma});
    BOOST_TEST(WebSocketClient(ServerProcess::wait_for_port(single), Json::object()).welcome("room") == "comma");
}

BOOST_AUTO_TEST_CASE(an_edit_reloads_every_room_of_its_world) {
    const ServerProcess server(heliport, {"--watch", "--max-rooms", "2"});
    const WebSocketClient ada(server.port, {{"name", "ada"}});
    const WebSocketClient bob(server.port, {{"name", "bob"}, {"create", ""}});
    std::ignore = server.files.write("world.toml", "gravity = -1\n" + std::string(heliport));
    for (const WebSocketClient* client : {&ada, &bob})
        BOOST_TEST(json_field(client->socket().wait_for("welcome"), "gravity") == "-1");
}

BOOST_AUTO_TEST_CASE(a_room_that_cannot_be_saved_is_not_closed) {
    const TempFolder files;
    const ServerProcess server(heliport,
                               {"--data", files.path("data"), "--admin-token", operator_token, "--max-rooms", "2"});
    BOOST_TEST(http_call(server.port, "POST /v1/admin/rooms", bearer, R"({"name": "m", "permanent": true})").status ==
               201);
    fs::remove_all(files.path("data/rooms/m"));
    const std::string in_the_way = files.write("data/rooms/m", "");
    BOOST_TEST(http_call(server.port, "DELETE /v1/admin/rooms/m", bearer).status == 500);
    std::filesystem::remove(in_the_way);
    BOOST_TEST(http_call(server.port, "DELETE /v1/admin/rooms/m", bearer).status == 200);
}

BOOST_AUTO_TEST_CASE(a_restart_keeps_the_certificate_and_the_rooms_that_were_open) {
    const TempFolder files;
    const Words options{"--data", files.path("data"), "--admin-token", operator_token, "--max-rooms", "3"};
    ServerProcess first(heliport, options);
    for (const char* room : {R"({"name": "kept"})", R"({"name": "closed"})"}) {
        http_call(first.port, "POST /v1/admin/rooms", bearer, room);
    }
    http_call(first.port, "PUT /v1/admin/rooms/kept/entities/craft/pose", bearer, R"({"position": [70, 5, 0]})");
    BOOST_TEST(http_call(first.port, "POST /v1/admin/rooms/closed/save", bearer).status == 200);
    BOOST_TEST(sample(http_call(first.port, "GET /metrics").body, "helipad_saves_total") >= 1);
    http_call(first.port, "DELETE /v1/admin/rooms/closed", bearer);

    Process rival = start_server(Words{"serve", "--port", "0"} + options);
    BOOST_TEST(rival.wait() == 2);
    BOOST_TEST(stop(first) == 0);

    const ServerProcess second(heliport, options);
    BOOST_TEST(second.fingerprint() == first.fingerprint());
    BOOST_TEST(static_cast<int>(fs::status(files.path("data/self-signed.pem")).permissions()) == 0600);
    BOOST_TEST(http_call(second.port, "GET /v1/admin/rooms/closed/players", bearer).status == 404);
    const Json craft = http_call(second.port, "GET /v1/admin/rooms/kept/entities/craft", bearer).json();
    BOOST_TEST(craft.at("position").at(0).get<double>() == 70);
}

BOOST_AUTO_TEST_CASE(a_room_that_expired_stays_closed_after_a_restart) {
    const TempFolder files;
    const Words options{"--data", files.path("data"), "--max-rooms", "2"};
    ServerProcess first(heliport, options + Words{"--room-expiry", "0.1"});
    WebSocketClient ada(first.port, {{"create", ""}});
    ada.leave();
    BOOST_TEST(eventually([&] { return http_call(first.port, "GET /v1/rooms").json()["can_create"].get<bool>(); }));
    BOOST_TEST(stop(first) == 0);
    const ServerProcess second(heliport, options);
    BOOST_TEST(WebSocketClient(second.port, {{"room", ada.welcome("room")}}).outcome() == "NO_SUCH_ROOM");
}

BOOST_AUTO_TEST_CASE(a_failed_save_shows_in_the_metrics_and_in_the_exit_status) {
    const TempFolder files;
    ServerProcess server(heliport, {"--data", files.path("data"), "--save-interval", "0.05"});
    fs::rename(files.path("data"), files.path("moved"));
    fs::remove_all(files.path("moved"));
    std::ignore = files.write("data", "no longer a folder");
    WebSocketClient ada(server.port, {{"name", "ada"}});
    BOOST_TEST(eventually(
        [&] { return sample(http_call(server.port, "GET /metrics").body, "helipad_failed_saves_total") > 0; }));
    ada.leave();
    BOOST_TEST(stop(server) == 1);
    BOOST_TEST(start_server({"serve", "--port", "0", "--data", files.path("data")}).wait() == 2);
}

BOOST_AUTO_TEST_CASE(the_ticks_that_catch_up_after_a_pause_count_as_late) {
    ServerProcess server(heliport);
    const auto metric = [&](const char* name) { return sample(http_call(server.port, "GET /metrics").body, name); };
    const auto ticks = [&] { return metric(R"(helipad_tick_seconds_count{world="world"})"); };
    const WebSocketClient ada(server.port, {{"name", "ada"}});
    BOOST_TEST(eventually([&] { return ticks() > metric("helipad_late_ticks_total") + 5; }));
    const double late = metric("helipad_late_ticks_total");
    server.process.signal(SIGSTOP);
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    server.process.signal(SIGCONT);
    BOOST_TEST(eventually([&] { return metric("helipad_late_ticks_total") >= late + 5; }));
}

BOOST_AUTO_TEST_CASE(sighup_takes_new_files_and_keeps_the_old_when_they_are_bad) {
    const TempFolder files;
    make_certificate(files, "first");
    make_certificate(files, "second");
    const ServerProcess server(heliport,
                               {"--tls", "--cert", files.path("first.pem"), "--key", files.path("first.key")});
    BOOST_TEST(start_server({"health", "--port", std::to_string(server.port)}).wait() == 0);

    std::ignore = files.write("first.pem", files.read("second.pem"));
    server.process.signal(SIGHUP);
    BOOST_TEST_REQUIRE(logs(server, "the old certificate stays"));
    BOOST_TEST(tls_subject(server) == "first");

    std::ignore = files.write("first.key", files.read("second.key"));
    server.process.signal(SIGHUP);
    BOOST_TEST_REQUIRE(logs(server, fingerprint_by_openssl(files.path("second.pem"))));
    BOOST_TEST(eventually([&] { return tls_subject(server) == "second"; }));
}

BOOST_AUTO_TEST_CASE(a_drain_ends_with_the_last_player_or_a_second_signal_or_its_time) {
    for (const std::string_view ending : {"leave", "signal", "time"}) {
        ServerProcess server(heliport, {"--drain", ending == "time" ? "0.3" : "600"});
        WebSocketClient ada(server.port, {{"name", "ada"}});
        server.process.signal(SIGTERM);
        BOOST_TEST_REQUIRE(logs(server, "draining"));
        if (ending != "time") BOOST_TEST(WebSocketClient(server.port, {{"name", "bob"}}).outcome() == "SHUTTING_DOWN");
        if (ending == "leave") ada.socket().send(R"({"leave": {}})");
        if (ending == "signal") server.process.signal(SIGTERM);
        BOOST_TEST(ada.goodbye_reason() == (ending == "leave" ? "LEFT" : "SHUTTING_DOWN"));
        ada.leave();
        BOOST_TEST(server.process.wait() == 0);
    }
}

BOOST_AUTO_TEST_CASE(every_line_of_a_json_log_is_json) {
    ServerProcess server(heliport, {"--log-format", "json", "--log-level", "debug"});
    std::ignore = WebSocketClient(server.port, {{"name", R"(a"},{\)"}});
    Process refused = start_server({"serve", "--port", std::to_string(server.port), "--log-format", "json"});
    BOOST_TEST(refused.wait() == 1);
    BOOST_TEST(stop(server) == 0);

    std::istringstream lines(server.process.errors() + refused.errors());
    std::string room_of_the_name;
    Json entry;
    for (std::string line; std::getline(lines, line);) {
        entry = Json::parse(line);
        if (contains(entry["message"].get<std::string>(), "},{")) room_of_the_name = entry["room"];
    }
    BOOST_TEST(room_of_the_name == "world");
    BOOST_TEST(entry["level"].get<std::string>() == "error");
}

BOOST_AUTO_TEST_CASE(a_log_that_nobody_reads_stops_neither_the_room_nor_the_save_nor_the_exit) {
    const TempFolder files;
    // The server holds this pipe open for reading too, and never reads it.
    BOOST_REQUIRE(::mkfifo(files.path("log").c_str(), 0600) == 0);
    std::string world(heliport);
    // Each file may log only so much.
    for (const char* name : {"a", "b", "c", "d"}) {
        files.write(name + std::string(".js"),
                    "$.onUpdate(() => { for (let i = 0; i < 50; i++) $.log('x'.repeat(1900)); });");
        world += fmt::format(
            "[[entity]]\nname = '{0}'\nkind = 'solid'\nscript = '{0}.js'\n"
            "shape = {{ type = 'box', size = [1, 1, 1] }}\nposition = [50, 0, 0]\n",
            name);
    }
    const std::uint16_t port = ServerProcess().port;
    Process server({"/bin/sh", "-c", R"(exec "$@" 2<>"$0" >&2)", files.path("log"), HELIPAD_SERVER, "serve", "--port",
                    std::to_string(port), "--data", files.path("data"), "--world", files.write("world.toml", world)});
    BOOST_TEST_REQUIRE(
        eventually([&] { return start_server({"health", "--port", std::to_string(port)}).wait() == 0; }));
    WebSocketClient ada(port, {{"name", "ada"}});
    BOOST_TEST(eventually([&] {
        std::ignore = ada.socket().wait_for("\"snapshot\"");
        return sample(http_call(port, "GET /metrics").body, "helipad_dropped_log_lines_total") > 0;
    }));
    ada.leave();
    server.signal(SIGTERM);
    BOOST_TEST(server.wait() == 0);
    BOOST_TEST(!fs::is_empty(files.path("data/rooms/world")));
}

BOOST_AUTO_TEST_CASE(wrong_admin_tokens_and_failed_recordings_show_in_the_metrics_and_the_log) {
    const TempFolder files;
    const ServerProcess server(heliport,
                               {"--admin-token", operator_token, "--record", files.path("runs"), "--max-rooms", "2"});
    for (const char* guess : {"", "Bearer guess", "Bearer another"})
        http_call(server.port, "GET /v1/admin/rooms", guess);
    fs::rename(files.path("runs"), files.path("moved"));
    files.write("runs", "no longer a folder");
    BOOST_TEST(http_call(server.port, "POST /v1/admin/rooms", bearer, "{}").status == 201);
    const std::string metrics = http_call(server.port, "GET /metrics").body;
    BOOST_TEST(sample(metrics, "helipad_wrong_admin_tokens_total") == 3);
    BOOST_TEST(sample(metrics, "helipad_failed_recordings_total") >= 1);
    BOOST_TEST(logs(server, "wrong or missing token, from 127.0.0.1"));
    BOOST_TEST(logs(server, "cannot be made"));
}

BOOST_AUTO_TEST_CASE(the_options_for_an_account_service_reach_both_commands) {
    const Words key{"--token-key", std::string(32, 'k')};
    const Words rules{"--token-audience", "game", "--token-issuer", "accounts", "--token-id-claim", "uid"};
    const ServerProcess server(heliport, key + rules);
    const auto outcome_with = [&](const Words& options) {
        Process token = start_server(Words{"token", "--player", "ada"} + key + options);
        BOOST_TEST_REQUIRE(token.wait() == 0);
        return WebSocketClient(server.port, {{"token", ServerProcess::word_after(token.output(), "")}}).outcome();
    };
    BOOST_TEST(outcome_with(rules) == "welcome");
    BOOST_TEST(outcome_with({}) == "ACCESS_DENIED");
    BOOST_TEST(start_server(Words{"serve", "--port", "0"} + rules).wait() == 2);
    BOOST_TEST(start_server(Words{"serve", "--port", "0", "--token-audience", ""} + key).wait() == 2);
}

BOOST_AUTO_TEST_CASE(a_recording_replays_and_can_be_watched) {
    const TempFolder files;
    const std::string recording = record_a_session(files);
    Process replay = start_server({"replay", recording});
    BOOST_TEST(replay.wait() == 0, replay.errors());
    BOOST_TEST(contains(replay.output(), "match the recording"));
    BOOST_TEST(start_server({"replay", files.write("junk", "junk")}).wait() == 2);

    Process showing = start_server({"replay", recording, "--serve", "--port", "0"});
    WebSocketClient watcher(ServerProcess::wait_for_port(showing), {{"name", "watcher"}});
    BOOST_TEST(!contains(watcher.socket().wait_for("\"ada\""), "watcher"));
    BOOST_TEST(watcher.goodbye_reason() == "SHUTTING_DOWN");
    watcher.leave();
    BOOST_TEST(showing.wait() == 0);
    BOOST_TEST(showing.output() == replay.output());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
