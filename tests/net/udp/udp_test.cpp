#include <random>
#include <stdexcept>

#include <boost/test/unit_test.hpp>

#include "client_sample/library/udp_transport.hpp"
#include "protocol/dtls/connector.hpp"
#include "tests/net/running_server.hpp"
#include "tests/support/process.hpp"
#include "tests/support/raw_sockets.hpp"

namespace helipad::testing {
namespace {

using namespace std::chrono_literals;
using client::parse_address;
using client::ServerAddress;
using client::Transport;
using client::udp_dialer;

// The transport's clock stands still, so that a slow machine is not taken for an absent server.
Transport::State settle(Transport& transport) {
    eventually([&] { return !transport.receive(Time{}) && transport.state() != Transport::State::connecting; });
    return transport.state();
}

// A DTLS client that a test moves on by hand.
struct ManualClient {
    explicit ManualClient(std::uint16_t server_port) : port(server_port) { begin(); }

    void begin() {
        session = protocol::DtlsConnector().connect([this](std::string_view bytes) { socket.send_to(port, bytes); });
    }

    std::string next_datagram() {
        std::optional<Socket::Datagram> datagram;
        BOOST_TEST_REQUIRE(eventually([&] {
            datagram = socket.receive_from();
            if (!datagram) session->retransmit();
            return datagram.has_value();
        }));
        return datagram->bytes;
    }

    void step() {
        session->receive(next_datagram(), [](std::string_view /*packet*/) {});
    }

    void run_until(protocol::DtlsSession::State state) {
        while (session->state() != state) step();
    }

    Socket socket = Socket::udp();
    std::uint16_t port;
    std::unique_ptr<protocol::DtlsSession> session;
};

BOOST_AUTO_TEST_SUITE(udp_transport)

BOOST_AUTO_TEST_CASE(addresses_are_read_in_every_form) {
    BOOST_TEST((parse_address("game.test:9") == ServerAddress{"game.test", 9}));
    BOOST_TEST((parse_address("game.test") == ServerAddress{"game.test", 7777}));
    BOOST_TEST((parse_address("[::1]:65535") == ServerAddress{"::1", 65535}));
    BOOST_TEST((parse_address("[::1]") == ServerAddress{"::1", 7777}));
    BOOST_TEST((parse_address("fe80::1%lo") == ServerAddress{"fe80::1%lo", 7777}));
    BOOST_TEST(to_string(parse_address("::1")) == "[::1]:7777");
    for (const char* bad : {"", ":7", "a:", "a:0", "a:65536", "a:-1", "a:7x", "[::1", "[::1]7", "[]:7", "a b",
                            "ws://a:7", "a:7:8", "::1::2"}) {
        BOOST_TEST_CONTEXT(bad) {
            BOOST_CHECK_THROW(parse_address(bad), std::invalid_argument);
        }
    }
}

BOOST_AUTO_TEST_CASE(bad_trust_is_refused_before_any_connection) {
    const TempFolder files;
    BOOST_CHECK_THROW(udp_dialer({.trust = client::Trust::pin, .fingerprint = "AB:CD"}), std::invalid_argument);
    BOOST_CHECK_THROW(udp_dialer({.trust = client::Trust::verify, .ca_file = files.write("ca.pem", "hello")}),
                      std::invalid_argument);
}

BOOST_AUTO_TEST_CASE(a_closed_port_is_lost_without_waiting) {
    const std::uint16_t port = Socket::udp().port();
    const auto transport = udp_dialer({.server = {"127.0.0.1", port}})();
    BOOST_TEST((settle(*transport) == Transport::State::lost));
    BOOST_TEST(transport->problem() == "no server is listening for UDP at 127.0.0.1:" + std::to_string(port));
}

BOOST_AUTO_TEST_CASE(a_silent_port_is_lost_within_four_seconds) {
    const Socket silent = Socket::udp();
    const auto transport = udp_dialer({.server = {"127.0.0.1", silent.port()}})();
    transport->receive(Time{});
    transport->receive(Time(3s));
    BOOST_TEST((transport->state() == Transport::State::connecting));
    transport->receive(Time(3900ms));
    BOOST_TEST((transport->state() == Transport::State::lost));
    BOOST_TEST(contains(transport->problem(), "no answer from 127.0.0.1:"));
}

BOOST_AUTO_TEST_CASE(a_name_leads_to_whichever_of_its_addresses_answers) {
    const RunningServer server;
    // The empty name stands for both ::1 and 127.0.0.1, even where localhost does not.
    for (const char* name : {"localhost", ""}) {
        BOOST_TEST((settle(*udp_dialer({.server = {name, server.port()}})()) == Transport::State::open));
    }
}

BOOST_AUTO_TEST_CASE(a_redial_insists_on_the_first_certificate) {
    std::optional<RunningServer> server(std::in_place);
    const std::uint16_t port = server->port();
    std::vector<std::string> told;
    const auto dial = udp_dialer(
        {.server = {"127.0.0.1", port}, .on_fingerprint = [&](std::string_view text) { told.emplace_back(text); }});
    BOOST_TEST((settle(*dial()) == Transport::State::open));
    BOOST_TEST((settle(*dial()) == Transport::State::open));
    BOOST_TEST(told == std::vector{server->fingerprint()});

    server.emplace(hosting::ServerOptions{.port = port});
    const auto transport = dial();
    BOOST_TEST((settle(*transport) == Transport::State::rejected));
    BOOST_TEST(contains(transport->problem(), "has changed"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(udp_service)

BOOST_AUTO_TEST_CASE(noise_is_counted_and_never_answered) {
    RunningServer server;
    const Socket noise = Socket::udp();
    std::mt19937 random(1);
    for (const std::size_t size : {0U, 1U, 13U, 14U, 60U, 1200U, 1500U, 1501U, 9000U}) {
        std::string bytes;
        while (bytes.size() < size) bytes += static_cast<char>(random());
        noise.send_to(server.port(), bytes);
    }
    ManualClient(server.port()).run_until(protocol::DtlsSession::State::open);
    BOOST_TEST(server.stop().counters().noise_datagrams == 9U);
    BOOST_TEST(!noise.receive_from());
}

BOOST_AUTO_TEST_CASE(ticks_go_on_under_a_flood) {
    const RunningServer server;
    const WebSocket ada(server.port());
    ada.join("ada");
    // Each hello costs the server more than it costs the sender, so the socket is never empty.
    std::string hello;
    const auto session = protocol::DtlsConnector().connect([&](std::string_view bytes) { hello = bytes; });
    const std::jthread flood([&](const std::stop_token& stop) {
        const Socket socket = Socket::udp();
        while (!stop.stop_requested()) socket.send_to(server.port(), hello);
    });
    const auto tick = [&] { return std::stol(json_field(ada.wait_for("\"snapshot\""), "tick")); };
    const long first = tick();
    BOOST_TEST(eventually([&] { return tick() > first + 30; }));
}

BOOST_AUTO_TEST_CASE(a_client_may_begin_again_from_the_same_address) {
    RunningServer server;
    ManualClient client(server.port());
    client.run_until(protocol::DtlsSession::State::open);
    client.begin();
    client.run_until(protocol::DtlsSession::State::open);
    BOOST_TEST(server.stop().counters().handshakes == 2U);
}

BOOST_AUTO_TEST_CASE(stalled_handshakes_lock_nobody_out) {
    RunningServer server({.limits = {.max_waiting = 4, .timeout = 1h}});
    std::vector<std::unique_ptr<ManualClient>> stalled;
    while (stalled.size() < 10) stalled.emplace_back(std::make_unique<ManualClient>(server.port()))->step();
    ManualClient(server.port()).run_until(protocol::DtlsSession::State::open);
    BOOST_TEST(server.stop().counters().crowded_out == 7U);
}

BOOST_AUTO_TEST_CASE(a_session_that_sends_nothing_is_closed) {
    RunningServer server({.limits = {.max_waiting = 4, .timeout = 2s}});
    ManualClient(server.port()).run_until(protocol::DtlsSession::State::closed);
    BOOST_TEST(server.stop().counters().timed_out == 1U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
