#include <memory>
#include <string>

#include <boost/test/unit_test.hpp>
#include <openssl/ssl.h>

#include "client_sample/library/udp_transport.hpp"
#include "tests/net/running_server.hpp"
#include "tests/support/process.hpp"
#include "tests/support/raw_sockets.hpp"

namespace helipad::testing {
namespace {

// A blocking client that trusts anyone.
class TlsClient {
public:
    explicit TlsClient(std::uint16_t port) : socket_(Socket::tcp(port)) {
        SSL_set_fd(session_.get(), socket_.handle());
        BOOST_TEST_REQUIRE(SSL_connect(session_.get()) == 1);
    }

    void write(const std::string& bytes) { SSL_write(session_.get(), bytes.data(), static_cast<int>(bytes.size())); }

    // Or to the end, which must then be an orderly one.
    std::string read_until(std::string_view part) {
        std::string text;
        for (char byte = 0; !text.ends_with(part); text += byte) {
            const int size = SSL_read(session_.get(), &byte, 1);
            if (size == 1) continue;
            BOOST_TEST(SSL_get_error(session_.get(), size) == SSL_ERROR_ZERO_RETURN);
            break;
        }
        return text;
    }

    // Under a mask of zeros.
    void send_frame(char opcode, const std::string& payload) {
        write(std::string{static_cast<char>(0x80 | opcode), static_cast<char>(0x80U | payload.size()), 0, 0, 0, 0} +
              payload);
    }

    [[nodiscard]] std::string fingerprint() const {
        return protocol::fingerprint_of(*SSL_get0_peer_certificate(session_.get()));
    }

private:
    Socket socket_;
    std::shared_ptr<SSL_CTX> context_{SSL_CTX_new(TLS_client_method()), SSL_CTX_free};
    std::shared_ptr<SSL> session_{SSL_new(context_.get()), SSL_free};
};

std::string dtls_fingerprint(std::uint16_t port) {
    std::string found;
    const auto transport = client::udp_dialer(
        {.server = {"127.0.0.1", port}, .on_fingerprint = [&](std::string_view text) { found = text; }})();
    eventually([&] { return !transport->receive(Time{}) && !found.empty(); });
    return found;
}

BOOST_AUTO_TEST_SUITE(tls)

BOOST_AUTO_TEST_CASE(plain_http_gets_only_the_probes) {
    const net::HttpRoutes secret{{"/secret", [](const net::HttpRequest& /*request*/, const net::HttpResponder& reply) {
                                      reply({200, std::string(100'000, 's')});
                                  }}};
    const RunningServer server({.tls = true}, RunningServer::weightless(), secret);
    BOOST_TEST(http(server.port(), "GET /healthz").starts_with("HTTP/1.1 200 "));
    BOOST_TEST(http(server.port(), "GET /readyz").starts_with("HTTP/1.1 200 "));
    BOOST_TEST(contains(http(server.port(), "GET /secret"), "speaks TLS"));
    BOOST_TEST(contains(http(server.port(), "GET /v1/play"), "speaks TLS"));

    TlsClient client(server.port());
    client.write("GET /secret HTTP/1.1\r\n\r\n");
    BOOST_TEST(client.read_until("no such text").ends_with("\r\n\r\n" + std::string(100'000, 's')));
}

BOOST_AUTO_TEST_CASE(a_new_certificate_serves_new_sessions_while_old_ones_go_on) {
    RunningServer server({.tls = true});
    TlsClient ada(server.port());
    BOOST_TEST(ada.fingerprint() == server.fingerprint());
    ada.write(
        "GET /v1/play HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
    BOOST_TEST(ada.read_until("\r\n\r\n").starts_with("HTTP/1.1 101 "));

    const TempFolder files;
    Process openssl({HELIPAD_OPENSSL, "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=rsa", "-keyout",
                     files.path("rsa.key"), "-out", files.path("rsa.pem")});
    BOOST_TEST_REQUIRE(openssl.wait() == 0);
    server->set_certificate(protocol::Certificate::from_files(files.path("rsa.pem"), files.path("rsa.key")));
    const std::string expected = fingerprint_by_openssl(files.path("rsa.pem"));
    BOOST_TEST(TlsClient(server.port()).fingerprint() == expected);
    BOOST_TEST(dtls_fingerprint(server.port()) == expected);

    ada.send_frame(1, R"({"join": {"name": "ada"}})");
    BOOST_TEST(contains(ada.read_until("\"snapshot\""), "\"welcome\""));
    ada.send_frame(8, "\x03\xE8");
    BOOST_TEST(ada.read_until("no such text").ends_with("\x88\x02\x03\xE8"));
}

BOOST_AUTO_TEST_CASE(a_generated_certificate_survives_as_pem) {
    const TempFolder files;
    const auto made = protocol::Certificate::self_signed();
    const std::string file = files.write("kept.pem", made.pem());
    BOOST_TEST(protocol::Certificate::from_files(file, file).fingerprint() == made.fingerprint());
    BOOST_TEST(fingerprint_by_openssl(file) == made.fingerprint());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
