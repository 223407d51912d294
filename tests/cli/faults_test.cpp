#include <algorithm>
#include <csignal>
#include <filesystem>
#include <string>
#include <tuple>
#include <vector>

#include <boost/test/unit_test.hpp>
#include <fmt/format.h>
#include <sys/stat.h>

#include "tests/cli/http_clients.hpp"
#include "tests/cli/programs.hpp"
#include "tests/ops/metric_samples.hpp"

// What the real server does with its default settings when something goes wrong.
namespace helipad::testing {
namespace {

constexpr std::string_view count_visits = R"(helipad.onJoin((player) => {
  $.state[player.userId] = ($.state[player.userId] ?? 0) + 1;
  player.send("visits", $.state[player.userId]);
});)";

struct FaultFixture {
    [[nodiscard]] std::string world_with(std::string_view script) const {
        return fmt::format("script = '{}'\n{}", files.write("rules.js", script), heliport);
    }
    [[nodiscard]] Words options(const Words& more = {}) const {
        return Words{"--data", files.path("data"), "--admin-token", token, "--max-rooms", "20"} + more;
    }
    [[nodiscard]] HttpResult admin(const ServerProcess& server, const std::string& request,
                                   const std::string& body = "") const {
        return http_call(server.port, request, "Bearer " + token, body);
    }
    [[nodiscard]] bool is_open(const ServerProcess& server, const std::string& room) const {
        return admin(server, fmt::format("GET /v1/admin/rooms/{}/players", room)).status == 200;
    }
    // With 300 MB of memory.
    [[nodiscard]] Process limited_server(const std::string& world) const {
        return Process(Words{"/bin/sh", "-c", "ulimit -d 300000 && exec \"$@\"", "sh", HELIPAD_SERVER, "serve"} +
                       options({"--port", "0", "--threads", "2", "--world", files.write("world.toml", world)}));
    }
    // How often the script has seen this player.
    static std::string play_once(const ServerProcess& server, const Json& join) {
        WebSocketClient client(server.port, join);
        const std::string visits = json_field(client.socket().wait_for("\"visits\""), "arg");
        client.leave();
        return visits;
    }
    static double metric(const ServerProcess& server, const std::string& name) {
        return sample(http_call(server.port, "GET /metrics").body, name);
    }

    TempFolder files;
    std::string token = "the-token-of-the-operator";
};

BOOST_FIXTURE_TEST_SUITE(faults, FaultFixture)

BOOST_AUTO_TEST_CASE(a_player_without_a_name_inherits_nothing) {
    for (const char* visits_of_ada : {"1", "2"}) {
        ServerProcess server(world_with(count_visits), options());
        BOOST_TEST(play_once(server, Json::object()) == "1");
        BOOST_TEST(play_once(server, {{"name", "ada"}}) == visits_of_ada);
        BOOST_TEST(stop(server) == 0);
    }
}

BOOST_AUTO_TEST_CASE(a_reload_keeps_the_state_and_the_save_from_before) {
    const std::string world = world_with(count_visits);
    const ServerProcess server(world, options({"--watch"}));
    const WebSocketClient bob(server.port, {{"name", "bob"}});
    play_once(server, {{"name", "ada"}});
    const auto first_save = [&] {
        return std::ranges::min(std::vector<std::filesystem::path>(
            std::filesystem::directory_iterator(files.path("data/rooms/world")), {}));
    };
    for (int edit = 0; edit < 4; ++edit) {
        std::ignore = server.files.write("world.toml", world + fmt::format("color = '#00000{}'", edit));
        bob.socket().wait_for("welcome");
        BOOST_TEST(admin(server, "POST /v1/admin/rooms/world/save").status == 200);
    }
    BOOST_TEST(first_save().filename().string().starts_with("0000000001-"));
    BOOST_TEST(play_once(server, {{"name", "ada"}}) == "2");
}

BOOST_AUTO_TEST_CASE(a_permanent_room_outlasts_a_kill) {
    ServerProcess first(heliport, options());
    BOOST_TEST(admin(first, "POST /v1/admin/rooms", R"({"name": "hall", "permanent": true})").status == 201);
    first.process.signal(SIGKILL);
    first.process.wait();
    BOOST_TEST(is_open(ServerProcess(heliport, options()), "hall"));
}

BOOST_AUTO_TEST_CASE(a_room_does_not_expire_until_it_is_saved) {
    const ServerProcess server(world_with(count_visits), options({"--room-expiry", "0.1", "--save-interval", "0.3"}));
    WebSocketClient ada(server.port, {{"name", "ada"}, {"create", ""}});
    const std::string code = ada.welcome("room");
    const std::string in_the_way = files.write("data/rooms/" + code, "");
    ada.socket().wait_for("\"visits\"");
    ada.leave();
    BOOST_TEST_REQUIRE(logs(server, "could not be saved"));
    BOOST_TEST_REQUIRE(eventually([&] { return metric(server, "helipad_failed_saves_total") >= 4; }));
    BOOST_TEST(is_open(server, code));

    std::filesystem::remove(in_the_way);
    BOOST_TEST_REQUIRE(logs(server, "has closed"));
    const Json again{{"name", code}, {"permanent", true}};
    BOOST_TEST(admin(server, "POST /v1/admin/rooms", again.dump()).status == 201);
    BOOST_TEST(play_once(server, {{"name", "ada"}, {"room", code}}) == "2");
}

BOOST_AUTO_TEST_CASE(a_hung_disk_does_not_hold_up_the_exit) {
    ServerProcess server(heliport, options());
    BOOST_TEST(admin(server, "POST /v1/admin/rooms/world/save").status == 200);
    // The next save's temporary file becomes a pipe that nobody reads.
    std::string next = std::filesystem::directory_iterator(files.path("data/rooms/world"))->path();
    next.replace(next.rfind("1-"), 1, "2").append(".tmp");
    BOOST_TEST_REQUIRE(::mkfifo(next.c_str(), 0600) == 0);
    BOOST_TEST(stop(server) == 1);
    BOOST_TEST(contains(server.process.errors(), "has not answered"), server.process.errors());
}

#if !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)  // they map terabytes
BOOST_AUTO_TEST_CASE(the_room_that_memory_runs_out_in_fails_alone) {
    std::string world = world_with(count_visits);
    const std::string item = files.write("item.js", "const table = new Uint8Array(1e6); $.onUpdate(() => {});");
    for (int number = 0; number < 50; ++number)
        world += fmt::format("[[entity]]\nname = 'e{0}'\nposition = [{0}, 9, 0]\nscript = '{1}'\n", number, item);
    Process server = limited_server(world);
    const std::uint16_t port = ServerProcess::wait_for_port(server);
    const WebSocketClient ada(port, {{"name", "ada"}});
    const auto make_room = [&] { return http_call(port, "POST /v1/admin/rooms", "Bearer " + token, "{}"); };

    const std::string first = make_room().json().at("name");
    HttpResult answer;
    while ((answer = make_room()).status == 201) continue;
    BOOST_TEST(contains(answer.body, "the server is out of memory"), answer.body);
    BOOST_TEST(WebSocketClient(port, {{"create", ""}}).outcome() == "ROOM_CLOSED");
    BOOST_TEST(http_call(port, "DELETE /v1/admin/rooms/" + first, "Bearer " + token).status == 200);
    BOOST_TEST(make_room().status == 201);

    server.signal(SIGTERM);
    BOOST_TEST(ada.goodbye_reason() == "SHUTTING_DOWN");
    BOOST_TEST(server.wait() == 0);
    BOOST_TEST(!contains(server.errors(), "budget"), server.errors());
}

BOOST_AUTO_TEST_CASE(the_largest_room_gives_way_and_is_saved_first) {
    std::string world = world_with(count_visits);
    const std::string item = files.write("item.js", R"(const kept = [];
        $.onUpdate(() => {
          const mine = helipad.tick % 40 === $.id % 40 && helipad.players().some((player) => player.userId === "hog");
          if (mine) kept.push(new Uint8Array(2e6));
        });)");
    for (int number = 0; number < 40; ++number)
        world += fmt::format("[[entity]]\nname = 'e{0}'\nposition = [{0}, 9, 0]\nscript = '{1}'\n", number, item);
    Process server = limited_server("tick_rate = 30\n" + world);
    const std::uint16_t port = ServerProcess::wait_for_port(server);
    const WebSocketClient ada(port, {{"name", "ada"}});
    const WebSocketClient hog(port, {{"name", "hog"}, {"create", ""}});
    BOOST_TEST(contains(hog.socket().wait_for("\"goodbye\""), "out of memory"));
    server.signal(SIGTERM);
    BOOST_TEST(ada.goodbye_reason() == "SHUTTING_DOWN");
    BOOST_TEST(server.wait() == 0);
    BOOST_TEST(play_once(ServerProcess(world, options()), {{"name", "hog"}, {"room", hog.welcome("room")}}) == "2");
}
#endif

BOOST_AUTO_TEST_CASE(the_log_names_a_slow_script) {
    const ServerProcess server("tick_rate = 240\n" +
                               world_with("$.onUpdate(() => { for (let i = 0; i < 2e6; i++); });"));
    const WebSocketClient ada(server.port, {{"name", "ada"}});
    BOOST_TEST(logs(server, "ms of that in " + files.path("rules.js")));
}

BOOST_AUTO_TEST_CASE(disabled_scripts_are_counted_while_their_room_is_open) {
    const ServerProcess server(world_with("helipad.onJoin(() => { for (;;); });"), options());
    const auto counts = [&](double count) {
        return eventually([&] { return metric(server, R"(helipad_disabled_scripts{world="world"})") == count; });
    };
    const WebSocketClient ada(server.port, {{"name", "ada"}});
    const WebSocketClient bob(server.port, {{"create", ""}});
    BOOST_TEST(counts(2));
    BOOST_TEST(admin(server, "DELETE /v1/admin/rooms/" + bob.welcome("room")).status == 200);
    BOOST_TEST(counts(1));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
