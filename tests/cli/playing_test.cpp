#include <algorithm>
#include <csignal>
#include <map>
#include <random>

#include <boost/test/unit_test.hpp>

#include "client_sample/library/client.hpp"
#include "client_sample/library/udp_transport.hpp"
#include "tests/cli/programs.hpp"
#include "tests/support/raw_sockets.hpp"

namespace helipad::testing {
namespace {

// Forwards UDP from a port of its own, as Docker and a home router do, and drops what a VPN would.
class Proxy {
public:
    explicit Proxy(std::uint16_t server_port) : server_port_(server_port) {}

    [[nodiscard]] std::uint16_t port() const { return front_.port(); }
    [[nodiscard]] std::size_t largest() const { return largest_; }

    // From now on every client has another address, and the old ones lead nowhere.
    void change_addresses() {
        for (auto& [client, back] : backs_) back = Socket::udp();
    }

    void forward() {
        while (const auto datagram = front_.receive_from()) {
            if (!backs_.contains(datagram->port)) backs_.emplace(datagram->port, Socket::udp());
            if (fits(datagram->bytes)) backs_.at(datagram->port).send_to(server_port_, datagram->bytes);
        }
        for (const auto& [client, back] : backs_) {
            while (const auto datagram = back.receive_from()) {
                if (fits(datagram->bytes)) front_.send_to(client, datagram->bytes);
            }
        }
    }

private:
    bool fits(std::string_view datagram) {
        largest_ = std::max(largest_, datagram.size());
        return datagram.size() <= 1232;
    }

    std::uint16_t server_port_;
    Socket front_ = Socket::udp();
    std::map<std::uint16_t, Socket> backs_;
    std::size_t largest_ = 0;
};

v1::Join join_as(const std::string& name) {
    v1::Join join;
    join.set_name(name);
    return join;
}

struct UdpPlayer {
    UdpPlayer(const client::ServerAddress& server, const v1::Join& join)
        : game(client::udp_dialer({.server = server}), {.join = join}, Clock::now()) {}
    UdpPlayer(std::uint16_t port, const std::string& name) : UdpPlayer({"127.0.0.1", port}, join_as(name)) {}
    UdpPlayer(Proxy& way, const std::string& name) : UdpPlayer(way.port(), name) { proxy = &way; }

    // False if the connection ends first.
    bool until(const std::function<bool()>& condition) {
        eventually([&] {
            if (proxy != nullptr) proxy->forward();
            game.update(Clock::now());
            for (const v1::ServerMessage& message : game.take_messages()) {
                if (message.has_goodbye()) goodbye = message.goodbye().reason();
            }
            return condition() || game.status() == client::Status::ended;
        });
        return condition();
    }

    bool plays() {
        const auto seen = game.stats().snapshots;
        return until([&] { return game.status() == client::Status::playing && game.stats().snapshots > seen + 2; });
    }

    v1::Goodbye::Reason goodbye_reason() {
        until([] { return false; });
        return goodbye;
    }

    [[nodiscard]] client::SceneEntity self() const {
        return game.latest(game.welcome().entity()).value_or(client::SceneEntity{});
    }

    client::Client game;
    Proxy* proxy = nullptr;
    v1::Goodbye::Reason goodbye = v1::Goodbye::REASON_UNSPECIFIED;
};

// Far more than a datagram holds: 2,000 entities with data, of which 400 are falling.
std::string large_world() {
    std::string world(heliport);
    for (int index = 0; index < 2000; ++index) {
        world += "[[entity]]\nname = \"box-" + std::to_string(index) + "\"\nkind = \"" +
                 (index % 5 == 0 ? "crate" : "solid") + "\"\nshape = { type = \"box\", size = [1, 1, 1] }\n" +
                 "position = [" + std::to_string(10 + index % 50 * 2) + ", 20, " + std::to_string(index / 50 * 2) +
                 "]\ndata = { note = \"" + std::string(index % 100 == 0 ? 900 : 10, 'x') + "\" }\n";
    }
    return world;
}

BOOST_AUTO_TEST_SUITE(playing)

BOOST_AUTO_TEST_CASE(port_0_gives_one_port_for_udp_and_tcp) {
    const ServerProcess server;
    UdpPlayer ada(server.port, "ada");
    BOOST_TEST_REQUIRE(ada.plays());
    const WebSocket bob(server.port);
    bob.join("bob");
    BOOST_TEST(contains(bob.wait_for("\"ada\""), "character"));
}

BOOST_AUTO_TEST_CASE(a_server_bound_to_all_answers_from_the_address_that_was_called) {
    for (const char* all : {"0.0.0.0", "::"}) {
        const ServerProcess server(heliport, {"--bind", all});
        BOOST_TEST(UdpPlayer({"127.0.0.2", server.port}, join_as("ada")).plays(), "bound to " << all);
        BOOST_TEST(UdpPlayer({"127.0.0.3", server.port}, join_as("bob")).plays(), "bound to " << all);
        BOOST_TEST(http(server.port, "GET /readyz").starts_with("HTTP/1.1 200 "));
    }
}

BOOST_AUTO_TEST_CASE(a_large_world_arrives_through_another_port_and_a_narrow_path) {
    const ServerProcess server(large_world());
    Proxy proxy(server.port);
    UdpPlayer ada(proxy, "ada");
    BOOST_TEST(ada.until([&] { return ada.game.latest().entities.size() == 2003; }));
    BOOST_TEST(proxy.largest() <= 1200U);
    BOOST_TEST(proxy.largest() > 1000U);
}

BOOST_AUTO_TEST_CASE(a_pilot_whose_address_changes_keeps_character_and_seat) {
    const ServerProcess server;
    Proxy proxy(server.port);
    UdpPlayer ada(proxy, "ada");
    ada.game.ride();
    ada.game.steer({0, 1});
    BOOST_TEST_REQUIRE(ada.until([&] { return ada.self().seat && ada.self().pose.position.y > 2; }));
    const client::SceneEntity before = ada.self();

    const auto resumes = ada.game.stats().resumes;
    proxy.change_addresses();
    BOOST_TEST_REQUIRE(ada.until([&] { return ada.game.stats().resumes > resumes; }));
    BOOST_TEST_REQUIRE(ada.plays());
    BOOST_TEST(ada.self().id == before.id);
    BOOST_TEST(ada.self().carrier == before.carrier);
    BOOST_TEST(ada.self().seat.value_or(9) == 0U);
    BOOST_TEST(ada.game.latest().entities.size() == 3U);  // the ground, the helicopter, and no ghost
}

BOOST_AUTO_TEST_CASE(a_taken_name_another_protocol_and_a_full_server_are_each_named) {
    const ServerProcess server("max_players = 2\n" + std::string(heliport));
    const WebSocket ada(server.port);
    ada.join("ada");
    BOOST_TEST(UdpPlayer(server.port, "ada").goodbye_reason() == v1::Goodbye::NAME_TAKEN);

    const WebSocket future(server.port);
    future.send(R"({"join": {"name": "eve", "protocol": 99}})");
    BOOST_TEST(contains(future.wait_for_close().last_message, "UNSUPPORTED_PROTOCOL"));

    const WebSocket bob(server.port);
    bob.join("bob");
    BOOST_TEST(UdpPlayer(server.port, "cy").goodbye_reason() == v1::Goodbye::SERVER_FULL);
    const WebSocket late(server.port);
    late.send(R"({"join": {"name": "dee"}})");
    const auto closing = late.wait_for_close();
    BOOST_TEST(contains(closing.last_message, "SERVER_FULL"));
    BOOST_TEST(contains(closing.reason, "full"));
}

BOOST_AUTO_TEST_CASE(noise_disturbs_no_player_and_is_logged) {
    ServerProcess server;
    UdpPlayer ada(server.port, "ada");
    BOOST_TEST_REQUIRE(ada.plays());
    const Socket noise = Socket::udp();
    std::mt19937 random(1);
    for (std::string bytes; bytes.size() < 50; bytes += static_cast<char>(random())) noise.send_to(server.port, bytes);
    BOOST_TEST(UdpPlayer(server.port, "bob").plays());
    BOOST_TEST(ada.plays());
    server.process.signal(SIGTERM);
    BOOST_TEST(server.process.wait() == 0);
    BOOST_TEST(std::stoi(ServerProcess::word_after(server.process.errors(), "noise_datagrams=")) >= 50);
}

BOOST_AUTO_TEST_CASE(sigterm_tells_every_client_and_waits_for_no_silent_one) {
    ServerProcess server;
    UdpPlayer ada(server.port, "ada");
    BOOST_TEST_REQUIRE(ada.plays());
    const WebSocket bob(server.port);
    const WebSocket unjoined(server.port);
    const Socket idle = Socket::tcp(server.port);
    bob.join("bob");

    server.process.signal(SIGTERM);
    BOOST_TEST(ada.goodbye_reason() == v1::Goodbye::SHUTTING_DOWN);
    BOOST_TEST(!ada.game.ending().failed);
    BOOST_TEST(server.process.wait() == 0);
    const auto closing = bob.wait_for_close();
    BOOST_TEST(closing.code == 1001);
    BOOST_TEST(contains(closing.last_message, "SHUTTING_DOWN"));
    BOOST_TEST(unjoined.wait_for_close().code == 1001);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(sample_client)

constexpr std::string_view short_flight = R"({"tick": 0, "player": "ada", "join": {"name": "ada"}}
{"tick": 0, "player": "ada", "ride": {}}
{"tick": 0, "player": "ada", "steer": {"y": 1}}
{"tick": 90, "player": "ada", "steer": {"y": 0}}
)";

BOOST_AUTO_TEST_CASE(send_flies_under_the_right_pin_and_refuses_the_wrong_one) {
    const ServerProcess server;
    const Words send{"send", server.address(), "--inputs", server.files.write("flight.jsonl", short_flight), "--pin"};
    Process wrong = start_client(send + Words{std::string(64, '0')});
    BOOST_TEST(wrong.wait() == 1);
    BOOST_TEST(contains(wrong.errors(), server.fingerprint()));
    BOOST_TEST(wrong.output().empty());

    Process right = start_client(send + Words{server.fingerprint()});
    BOOST_TEST_REQUIRE(right.wait() == 0, right.errors());
    const std::string lines = right.output();
    BOOST_TEST(contains(lines, "\"boarded\""));
    const std::size_t position = lines.find("\"position\":[", lines.rfind("\"craft\""));
    BOOST_TEST(std::stod(lines.substr(lines.find(',', position) + 1)) > 2);
}

BOOST_AUTO_TEST_CASE(a_watched_world_reloads_when_saved_and_outlives_a_broken_save) {
    ServerProcess server(heliport, {"--watch"});
    UdpPlayer ada(server.port, "ada");
    BOOST_TEST_REQUIRE(ada.plays());

    std::ignore = server.files.write("world.toml", "gravty = -1\n" + std::string(heliport));
    BOOST_TEST(ada.until([&] { return contains(server.process.errors(), "world.toml:1"); }));
    BOOST_TEST(ada.plays());
    BOOST_TEST(ada.game.welcome().gravity() == -9.81);

    std::ignore = server.files.write("world.toml", "gravity = -1\n" + std::string(heliport));
    BOOST_TEST(ada.until([&] { return ada.game.welcome().gravity() == -1 && ada.self().id != 0; }));
    BOOST_TEST(ada.game.stats().resumes == 0U);
}

BOOST_AUTO_TEST_CASE(a_watched_script_reloads_and_its_syntax_errors_are_located) {
    const TempFolder scripts;
    const std::string world =
        "script = '" + scripts.write("rules.js", "$.log('first');") + "'\n" + std::string(heliport);
    ServerProcess server(world, {"--watch"});
    BOOST_TEST(contains(server.process.errors(), R"(rules.js: "world": first)"));

    std::ignore = scripts.write("rules.js", "\n$.log(;");
    BOOST_TEST(eventually([&] { return contains(server.process.errors(), "rules.js:2: SyntaxError"); }));
    Process check = start_server({"check", "--world", server.files.path("world.toml")});
    BOOST_TEST(check.wait() == 2);
    BOOST_TEST(contains(check.errors(), "rules.js:2: SyntaxError"));

    std::ignore = scripts.write("rules.js", "\n\nhelipad.onJion(() => {});");
    BOOST_TEST(eventually([&] { return contains(server.process.errors(), "helipad.onJion is not a function"); }));
    BOOST_TEST(!contains(server.process.errors(), "reloaded " + server.files.path("world.toml")));
    for (const Words& command : {Words{"check"}, Words{"simulate", "--ticks", "1"}, Words{"serve", "--port", "0"}}) {
        Process refused = start_server(command + Words{"--world", server.files.path("world.toml")});
        BOOST_TEST((refused.wait() == 2 && contains(refused.errors(), "rules.js:3: ")), refused.errors());
    }

    std::ignore =
        scripts.write("rules.js", "helipad.onJoin((player) => { helipad.publicState.newest = player.userId; });");
    UdpPlayer ada(server.port, "ada");
    BOOST_TEST(ada.until([&] { return ada.game.public_state().fields().contains("newest"); }));
}

BOOST_AUTO_TEST_CASE(bots_all_connect) {
    const ServerProcess server;
    Process bots = start_client({"bots", server.address(), "--count", "20", "--seconds", "1", "--json"});
    BOOST_TEST_REQUIRE(bots.wait() == 0, bots.errors());
    BOOST_TEST(std::stoi(json_field(bots.output(), "connected")) == 20);
}

BOOST_AUTO_TEST_CASE(a_server_that_is_not_there_is_named) {
    const Socket silent = Socket::udp();
    const std::string address = "127.0.0.1:" + std::to_string(silent.port());
    const TempFolder files;
    Process client = start_client({"send", address, "--inputs", files.write("flight.jsonl", short_flight)});
    BOOST_TEST(client.wait() == 1);
    BOOST_TEST(contains(client.errors(), "no answer from " + address));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
