#include <boost/test/unit_test.hpp>

#include "core/wire/limits.hpp"
#include "protocol/helipad.pb.h"
#include "tests/net/running_server.hpp"
#include "tests/support/process.hpp"
#include "tests/support/raw_sockets.hpp"

namespace helipad::testing {
namespace {

using namespace std::chrono_literals;

std::string resume_message(const std::string& welcome) {
    return R"({"join": {"resume": ")" + json_field(welcome, "resume_token") + "\"}}";
}

std::string binary_join(const std::string& name) {
    v1::Request request;
    request.mutable_message()->mutable_join()->set_name(name);
    v1::ClientPacket packet;
    packet.mutable_header()->set_sequence(1);
    packet.mutable_header()->add_fragments()->set_data(static_cast<char>(request.ByteSizeLong()) +
                                                       request.SerializeAsString());
    return packet.SerializeAsString();
}

// Enough in view to fill a socket's buffers within a few snapshots.
sim::WorldDef crowded_world() {
    sim::WorldDef world = RunningServer::weightless();
    for (int index = 0; index < 200; ++index) {
        sim::EntityDef& entity = world.entities.edit().emplace_back();
        entity.name = "post-" + std::to_string(index);
        entity.pose.position = {0, 10 + 0.5 * index, 0};
    }
    return world;
}

BOOST_AUTO_TEST_SUITE(http_routes)

BOOST_AUTO_TEST_CASE(answers_by_path_and_method) {
    const RunningServer server;
    const auto ask = [&](std::string_view request) { return http(server.port(), request); };
    for (const char* request : {"GET /healthz", "GET /readyz", "GET /healthz?verbose=1"}) {
        BOOST_TEST(ask(request).starts_with("HTTP/1.1 200 OK\r\n"));
    }
    BOOST_TEST(ask("GET /healthz") == ask("HEAD /healthz") + "ok\n");
    BOOST_TEST(ask("GET /healthz/").starts_with("HTTP/1.1 404 "));
    BOOST_TEST(ask("POST /absent").starts_with("HTTP/1.1 404 "));
    BOOST_TEST(ask("DELETE /healthz").starts_with("HTTP/1.1 405 "));
    BOOST_TEST(contains(ask("POST /v1/play"), "Allow: GET, HEAD\r\n"));
    BOOST_TEST(ask("GET /v1/play").starts_with("HTTP/1.1 426 "));
}

BOOST_AUTO_TEST_CASE(bad_requests_are_answered_and_counted) {
    RunningServer server;
    BOOST_TEST(http(server.port(), "\x16\x03\x01 hello").starts_with("HTTP/1.1 400 "));
    BOOST_TEST(http(server.port(), "GET /" + std::string(20'000, 'a')).starts_with("HTTP/1.1 431 "));

    const Socket upload = Socket::tcp(server.port());
    upload.write("PUT /healthz HTTP/1.1\r\nContent-Length: 2000000\r\n\r\n" + std::string(2'000'000, 'a'));
    BOOST_TEST(upload.read(12) == "HTTP/1.1 405");
    BOOST_TEST(server.stop().counters().bad_requests == 2U);
}

BOOST_AUTO_TEST_CASE(health_fails_five_seconds_after_the_last_tick_of_a_room_with_players) {
    RunningServer server;
    BOOST_TEST(http(server.port(), "GET /readyz").starts_with("HTTP/1.1 200 "));
    BOOST_TEST(server->healthy(Clock::now() + 1h));

    const Time before = Clock::now();
    const WebSocket ada(server.port());
    ada.join("ada");
    ada.wait_for("\"snapshot\"");
    BOOST_TEST(server->healthy(before + 4s));
    BOOST_TEST(!server->healthy(Clock::now() + 1h));
}

// Answers from another thread, with what it was asked.
net::HttpRoutes echo() {
    return {{"/admin/*", [](const net::HttpRequest& request, net::HttpResponder reply) {
                 const std::string text = request.method + '|' + request.path + '|' + request.query + '|' +
                                          request.authorization + '|' + request.body;
                 std::thread([text, reply = std::move(reply)] { reply({201, text}); }).join();
             }}};
}

std::string exchange(std::uint16_t port, const std::string& request) {
    const Socket socket = Socket::tcp(port);
    socket.write(request);
    return socket.read_to_end();
}

BOOST_AUTO_TEST_CASE(a_subtree_takes_any_method_and_a_bounded_body) {
    const RunningServer server({}, RunningServer::weightless(), echo());
    const auto post = [&](const std::string& rest) {
        return exchange(server.port(), "POST /admin/a%20b?x=1 HTTP/1.1\r\n" + rest);
    };
    BOOST_TEST(
        post("Authorization: Bearer k\r\nContent-Length: 2\r\n\r\nhi").ends_with("POST|/admin/a%20b|x=1|Bearer k|hi"));
    BOOST_TEST(post("Transfer-Encoding: chunked\r\n\r\n1\r\nh\r\n1\r\no\r\n0\r\n\r\n").ends_with("|ho"));
    BOOST_TEST(post("Content-Length: 65536\r\n\r\n" + std::string(65'536, 'a')).starts_with("HTTP/1.1 201 "));
    BOOST_TEST(post("Content-Length: 65537\r\n\r\n").starts_with("HTTP/1.1 413 "));
    BOOST_TEST(
        post("Transfer-Encoding: chunked\r\n\r\n10001\r\n" + std::string(65'537, 'a')).starts_with("HTTP/1.1 413 "));
    BOOST_TEST(http(server.port(), "GET /administration").starts_with("HTTP/1.1 404 "));

    const Socket careful = Socket::tcp(server.port());
    careful.write("PUT /admin/ HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n");
    BOOST_TEST(careful.read(25) == "HTTP/1.1 100 Continue\r\n\r\n");
    careful.write("ok");
    BOOST_TEST(careful.read_to_end().ends_with("|ok"));
}

BOOST_AUTO_TEST_CASE(an_ops_port_takes_the_operators_handlers_off_the_games) {
    RunningServer server({.ops_port = 0}, RunningServer::weightless(), echo());
    const std::uint16_t ops = server->ops_port().value();
    BOOST_TEST(http(ops, "DELETE /admin/x").starts_with("HTTP/1.1 201 "));
    BOOST_TEST(http(ops, "GET /healthz").starts_with("HTTP/1.1 200 "));
    BOOST_TEST(http(ops, "GET /v1/play").starts_with("HTTP/1.1 404 "));
    BOOST_TEST(http(server.port(), "DELETE /admin/x").starts_with("HTTP/1.1 404 "));
}

BOOST_AUTO_TEST_CASE(behind_a_proxy_the_origin_may_match_the_forwarded_host) {
    const RunningServer server;
    const auto status = [&](const std::string& headers) {
        const Socket socket = Socket::tcp(server.port());
        socket.write(
            "GET /v1/play HTTP/1.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nOrigin: https://game.test\r\n" +
            headers + "\r\n\r\n");
        return socket.read(12).substr(9);
    };
    BOOST_TEST(status("Host: game.test") == "101");
    BOOST_TEST(status("Host: 127.0.0.1:7777\r\nX-Forwarded-Host: game.test:443, inner.test") == "101");
    BOOST_TEST(status("Host: 127.0.0.1:7777\r\nX-Forwarded-Host: other.test") == "403");
    BOOST_TEST(status("Host: 127.0.0.1:7777") == "403");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(websocket)

BOOST_AUTO_TEST_CASE(a_text_connection_speaks_json_and_refuses_binary) {
    const RunningServer server;
    const WebSocket ada(server.port());
    BOOST_TEST(json_field(ada.join("ada"), "tick_rate") == "60");
    ada.send(R"({"jump": {}})", WebSocket::Type::binary);
    BOOST_TEST(contains(ada.wait_for("INVALID_ARGUMENT"), "must be text"));
    BOOST_TEST(contains(ada.wait_for("\"snapshot\""), "\"ada\""));
}

BOOST_AUTO_TEST_CASE(a_binary_connection_speaks_packets_and_refuses_text) {
    const RunningServer server;
    const WebSocket ada(server.port());
    ada.send(binary_join("ada"), WebSocket::Type::binary);
    v1::ServerPacket packet;
    BOOST_TEST_REQUIRE(packet.ParseFromString(ada.wait_for("void")));
    BOOST_TEST(packet.header().ack() == 1U);

    const std::string& stream = packet.header().fragments(0).data();
    google::protobuf::io::CodedInputStream input(reinterpret_cast<const std::uint8_t*>(stream.data()),
                                                 static_cast<int>(stream.size()));
    std::ignore = input.ReadLengthAndPushLimit();
    v1::ServerMessage first;
    BOOST_TEST_REQUIRE(first.ParseFromCodedStream(&input));
    BOOST_TEST(first.welcome().world() == "void");

    ada.send("{}");
    BOOST_TEST(packet.ParseFromString(ada.wait_for("must be binary")));
}

BOOST_AUTO_TEST_CASE(a_large_frame_is_refused_by_name_and_a_huge_one_closes_the_socket) {
    RunningServer server;
    {
        const WebSocket ada(server.port());
        ada.join("ada");
        ada.send(R"({"jump": {}})" + std::string(65'536 - 12, ' '));
        ada.wait_for("REQUEST_SIZE_LIMIT_EXCEEDED");
        ada.send(std::string(65'537, ' '));
        BOOST_TEST(ada.wait_for_close().code == 1009);
    }
    BOOST_TEST(server.stop().counters().oversized_frames == 1U);
}

BOOST_AUTO_TEST_CASE(a_normal_close_leaves_and_any_other_end_may_be_resumed) {
    const RunningServer server;
    const auto answer_to_resume = [&](const std::string& name, std::uint16_t close_code) {
        std::string welcome;
        {
            const WebSocket first(server.port());
            welcome = first.join(name);
            if (close_code != 0) {
                first.close(close_code);
                first.wait_for_close();
            }
        }
        const WebSocket second(server.port());
        second.send(resume_message(welcome));
        const std::string answer = second.wait_for("{");
        return contains(answer, "\"refusal\"") ? second.wait_for("\"goodbye\"") : answer;
    };
    BOOST_TEST(contains(answer_to_resume("left", 1000), "RESUME_FAILED"));
    BOOST_TEST(contains(answer_to_resume("reloaded", 1001), "\"welcome\""));
    BOOST_TEST(contains(answer_to_resume("vanished", 0), "\"welcome\""));
}

BOOST_AUTO_TEST_CASE(pongs_keep_a_quiet_player_while_one_that_stops_reading_is_closed_with_a_reason) {
    const RunningServer server({}, crowded_world());
    const WebSocket reader(server.port());
    const WebSocket stalled(server.port(), 4096);
    reader.join("reader");
    stalled.join("stalled");

    // The reader sends nothing but pongs, for longer than a silent client is given.
    const auto tick = [&] { return std::stol(json_field(reader.wait_for("\"snapshot\""), "tick")); };
    const Time until = Clock::now() + protocol::connection_timeout + 1s;
    for (long last = tick(); Clock::now() < until;) {
        const long next = tick();
        BOOST_TEST_REQUIRE(next > std::exchange(last, next));
    }

    int snapshots = 0;
    WebSocket::Frame frame;
    std::string last_message;
    while ((frame = stalled.receive()).type != WebSocket::Type::close) {
        if (frame.type == WebSocket::Type::text) last_message = frame.payload;
        if (contains(frame.payload, "\"snapshot\"")) ++snapshots;
        BOOST_TEST_REQUIRE(snapshots < 50, "the server hoarded snapshots");
    }
    BOOST_TEST(contains(last_message, "\"goodbye\""));
    BOOST_TEST(frame.payload.size() > 2U);
}

BOOST_AUTO_TEST_CASE(sockets_that_say_nothing_time_out) {
    RunningServer server({.limits = {.max_waiting = 4, .timeout = 2s}});
    {
        const WebSocket mute(server.port());
        const Socket half = Socket::tcp(server.port());
        half.write("GET /heal");
        const auto closing = mute.wait_for_close();
        BOOST_TEST(closing.code == 1008);
        BOOST_TEST(contains(closing.reason, "join"));
        BOOST_TEST(half.read_to_end().empty());
    }
    BOOST_TEST(server.stop().counters().timed_out == 2U);
}

BOOST_AUTO_TEST_CASE(stalled_sockets_lock_nobody_out) {
    RunningServer server({.limits = {.max_waiting = 4, .timeout = 1h}});
    std::vector<Socket> stalled;
    while (stalled.size() < 20) stalled.push_back(Socket::tcp(server.port()));
    WebSocket(server.port()).join("ada");
    BOOST_TEST(stalled.front().read_to_end().empty());
    BOOST_TEST(server.stop().counters().crowded_out == 17U);
}

BOOST_AUTO_TEST_CASE(one_that_talks_without_joining_makes_way_and_is_told_to_try_later) {
    const RunningServer server({.limits = {.max_waiting = 1}});
    const WebSocket idler(server.port());
    idler.send(R"({"jump": {}})");
    BOOST_TEST(contains(idler.wait_for("NOT_ALLOWED"), "must be a join"));
    WebSocket(server.port()).join("ada");
    BOOST_TEST(idler.wait_for_close().code == 1013);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
