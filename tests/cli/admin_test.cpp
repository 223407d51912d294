#include <string>

#include <boost/test/unit_test.hpp>

#include "tests/cli/http_clients.hpp"
#include "tests/cli/programs.hpp"
#include "tests/ops/metric_samples.hpp"

namespace helipad::testing {
namespace {

const std::string admin_token = "an-admin-token-for-tests";

struct AdminFixture {
    [[nodiscard]] HttpResult admin(const std::string& method, const std::string& path,
                                   const std::string& body = "") const {
        return http_call(server.port, method + " /v1/admin" + path, "Bearer " + admin_token, body);
    }

    // Such as "404 no_such_room".
    [[nodiscard]] std::string error(const std::string& method, const std::string& path,
                                    const std::string& body = "") const {
        const HttpResult answer = admin(method, path, body);
        return std::to_string(answer.status) + ' ' + answer.json().value("error", answer.body);
    }

    ServerProcess server{heliport, {"--admin-token", admin_token, "--max-rooms", "3"}};
};

BOOST_AUTO_TEST_SUITE(admin_api)

BOOST_AUTO_TEST_CASE(it_is_off_without_a_token_and_moves_with_the_metrics) {
    const ServerProcess plain;
    BOOST_TEST(http_call(plain.port, "GET /v1/admin/rooms", "Bearer " + admin_token).status == 404);
    BOOST_TEST(http_call(plain.port, "GET /metrics").status == 200);

    const ServerProcess split(heliport, {"--admin-token", admin_token, "--ops-port", "0"});
    const auto ops_port =
        static_cast<std::uint16_t>(std::stoi(ServerProcess::word_after(split.process.errors(), "admin on 127.0.0.1:")));
    for (const char* request : {"GET /v1/admin/rooms", "GET /v1/admin/openapi.json", "GET /metrics"}) {
        BOOST_TEST(http_call(split.port, request, "Bearer " + admin_token).status == 404, request);
        BOOST_TEST(http_call(ops_port, request, "Bearer " + admin_token).status == 200, request);
    }
}

BOOST_FIXTURE_TEST_CASE(rooms_are_made_listed_and_closed, AdminFixture) {
    BOOST_TEST(admin("POST", "/rooms", R"({"name": "hall"})").status == 201);
    BOOST_TEST(error("POST", "/rooms", R"({"name": "hall"})") == "409 room_exists");
    const std::string code = admin("POST", "/rooms").json()["name"];
    BOOST_TEST(error("POST", "/rooms") == "409 too_many_rooms");
    const WebSocketClient ada(server.port, {{"name", "ada"}, {"room", code}});

    BOOST_TEST(admin("GET", "/rooms").json()["rooms"].size() == 3U);
    const HttpResult lobby = http_call(server.port, "GET /v1/rooms");
    BOOST_TEST(lobby.json()["rooms"].size() == 2U);
    BOOST_TEST(!lobby.json()["can_create"].get<bool>());
    BOOST_TEST(!contains(lobby.body, code));
    BOOST_TEST(!contains(http_call(server.port, "GET /metrics").body, code));

    BOOST_TEST(admin("DELETE", "/rooms/" + code).status == 200);
    BOOST_TEST(ada.goodbye_reason() == "ROOM_CLOSED");
    BOOST_TEST(error("DELETE", "/rooms/" + code) == "404 no_such_room");
}

BOOST_FIXTURE_TEST_CASE(a_player_is_listed_and_removed_whatever_its_name, AdminFixture) {
    const WebSocketClient client(server.port, {{"name", "a/b 100%é"}});
    BOOST_TEST(admin("GET", "/rooms/world/players").json()["players"][0]["name"].get<std::string>() == "a/b 100%é");
    const std::string name = "a%2Fb%20100%25%C3%A9";
    BOOST_TEST(error("DELETE", "/rooms/world/entities/" + name) == "409 not_allowed");
    BOOST_TEST(admin("DELETE", "/rooms/world/players/" + name).status == 200);
    BOOST_TEST(client.goodbye_reason() == "REMOVED");
    BOOST_TEST(error("DELETE", "/rooms/world/players/" + name) == "404 no_such_player");
}

BOOST_FIXTURE_TEST_CASE(an_entity_is_spawned_placed_seen_and_removed, AdminFixture) {
    const HttpResult spawned =
        admin("POST", "/rooms/world/entities",
              R"({"name": "post", "kind": "solid", "shape": {"type": "sphere", "radius": 2}, "position": [9, 0, 0]})");
    BOOST_TEST_REQUIRE(spawned.status == 201, spawned.body);
    const std::string path = "/rooms/world/entities/" + spawned.json()["id"].dump();
    BOOST_TEST(admin("PUT", path + "/pose", R"({"position": [20, 1, 5], "rotation": [0, 2, 0, 0]})").status == 200);

    const Json post = admin("GET", "/rooms/world/entities/post").json();
    BOOST_TEST(post["position"].dump() == "[20,1,5]");
    BOOST_TEST(post["rotation"].dump() == "[0,1,0,0]");
    BOOST_TEST(post["description"]["shape"]["radius"].get<double>() == 2);
    BOOST_TEST(admin("GET", "/rooms/world/entities").json()["entities"].size() == 3U);
    BOOST_TEST(admin("GET", "/rooms/world/entities?after=2").json()["entities"].size() == 1U);
    BOOST_TEST(contains(WebSocketClient(server.port, {{"name", "ada"}}).socket().wait_for("\"post\""), "sphere"));

    BOOST_TEST(admin("DELETE", path).status == 200);
    BOOST_TEST(error("GET", path) == "404 no_such_entity");
}

BOOST_FIXTURE_TEST_CASE(a_mistake_is_named_and_changes_nothing, AdminFixture) {
    const std::string before = admin("GET", "/rooms/world/entities").body;
    for (const std::string& body :
         Words{"{", "[]", "{}", R"({"position": [1, 2]})", R"({"position": [1e7, 0, 0]})",
               R"({"position": [1e999, 0, 0]})", R"({"position": [0, 0, 0], "rotaton": 1})",
               R"({"position": [0, 0, 0], "rotation": [0, 0, 0, 0]})", "{\"\xff\": 1}", std::string(60'000, '[')}) {
        BOOST_TEST(error("PUT", "/rooms/world/entities/craft/pose", body) == "400 bad_request");
    }
    BOOST_TEST(contains(admin("POST", "/rooms/world/entities", R"({"name": "x", "knid": "crate"})").body, "knid"));
    BOOST_TEST(error("POST", "/rooms", R"({"name": "../up"})") == "400 bad_request");
    BOOST_TEST(error("POST", "/rooms", R"({"world": "moon"})") == "400 bad_request");
    BOOST_TEST(error("POST", "/rooms", R"({"listed": "yes"})") == "400 bad_request");
    BOOST_TEST(error("GET", "/rooms/%4/players") == "400 bad_request");
    BOOST_TEST(error("GET", "/rooms/%ff/players") == "404 no_such_room");
    BOOST_TEST(contains(admin("GET", "/rooms/a+b%2Bc/players").body, "a+b+c"));
    for (const std::string& query : Words{"after", "after=x", "after=%", "before=1", "after=1&after=2"})
        BOOST_TEST(error("GET", "/rooms/world/entities?" + query) == "400 bad_request");
    BOOST_TEST(error("GET", "/room") == "404 not_found");
    BOOST_TEST(error("GET", "/drain") == "405 method_not_allowed");
    BOOST_TEST(error("POST", "/rooms/world/save") == "409 no_data_folder");
    BOOST_TEST(admin("GET", "/rooms/world/entities").body == before);
}

BOOST_FIXTURE_TEST_CASE(a_drained_server_keeps_its_players_and_takes_no_more, AdminFixture) {
    const WebSocketClient ada(server.port, {{"name", "ada"}});
    BOOST_TEST(admin("POST", "/drain").status == 200);
    BOOST_TEST(eventually([&] { return http_call(server.port, "GET /readyz").status == 503; }));
    BOOST_TEST(WebSocketClient(server.port, {{"name", "bob"}}).outcome() == "SHUTTING_DOWN");
    BOOST_TEST(admin("GET", "/rooms/world/players").json()["players"].size() == 1U);
    BOOST_TEST(eventually([&] {
        const std::string metrics = http_call(server.port, "GET /metrics").body;
        return sample(metrics, R"(helipad_refused_joins_total{reason="shutting_down"})") == 1 &&
               sample(metrics, R"(helipad_players{world="world"})") == 1 && sample(metrics, "helipad_draining") == 1 &&
               sample(metrics, R"(helipad_tick_seconds_count{world="world"})") > 0 &&
               sample(metrics, "helipad_sent_bytes_total") > 0;
    }));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
