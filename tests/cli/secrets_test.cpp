#include <filesystem>
#include <optional>
#include <string>

#include <boost/test/unit_test.hpp>

#include "client_sample/library/client.hpp"
#include "client_sample/library/link_simulator.hpp"
#include "client_sample/library/udp_transport.hpp"
#include "client_sample/terminal/common/join_order.hpp"
#include "tests/cli/http_clients.hpp"
#include "tests/cli/programs.hpp"
#include "tests/ops/metric_samples.hpp"

namespace helipad::testing {
namespace {

// A server with a password and a certificate for 127.0.0.1, whose clients treat it as one that is far away.
struct DistantServer {
    static Words certificate_options(const TempFolder& files) {
        make_certificate(files, "authority", {"-addext", "basicConstraints=critical,CA:TRUE"});
        issue(files);
        return {"--cert",          files.path("game.pem"),
                "--key",           files.path("game.key"),
                "--password-file", files.write("password", "sesame\n")};
    }
    static void issue(const TempFolder& files) {
        make_certificate(files, "game",
                         {"-CA", files.path("authority.pem"), "-CAkey", files.path("authority.key"), "-addext",
                          "subjectAltName=IP:127.0.0.1"});
    }

    [[nodiscard]] client::Dialer dialer(client::UdpOptions options) const {
        options.server = {"127.0.0.1", server.port};
        options.trust_loopback = false;
        return client::udp_dialer(options);
    }
    // "playing", or why not.
    static std::string outcome_of(const client::Dialer& dial, const client::ClientOptions& options) {
        client::Client player(dial, options, Clock::now());
        eventually([&] {
            player.update(Clock::now());
            return player.status() != client::Status::joining;
        });
        return player.status() == client::Status::playing ? "playing" : player.ending().reason;
    }
    static std::string log_in(const client::Dialer& dial) {
        client::ClientOptions options;
        options.join.set_password("sesame");
        return outcome_of(dial, options);
    }

    TempFolder files;
    ServerProcess server{heliport, certificate_options(files)};
};

BOOST_FIXTURE_TEST_SUITE(secrets, DistantServer)

BOOST_AUTO_TEST_CASE(only_this_machines_addresses_are_loopback) {
    for (const char* near : {"127.0.0.1", "127.9.9.9", "::1", "::ffff:127.0.0.1", "0.0.0.0", "::"})
        BOOST_TEST(client::is_loopback(near), near);
    for (const char* far : {"192.0.2.1", "10.0.0.1", "fe80::1", "::ffff:192.0.2.1", "::2", "127.example.com", ""})
        BOOST_TEST(!client::is_loopback(far), far);
}

BOOST_AUTO_TEST_CASE(no_kind_of_secret_goes_to_an_unproven_server) {
    for (const client::Dialer& dial : {dialer({}), client::with_conditions(dialer({}), {})}) {
        for (const auto field : {&v1::Join::mutable_password, &v1::Join::mutable_token, &v1::Join::mutable_resume}) {
            client::ClientOptions options;
            *(options.join.*field)() = "sesame";
            const std::string reason = outcome_of(dial, options);
            BOOST_TEST((contains(reason, server.fingerprint()) && contains(reason, "Trust::pin")), reason);
        }
    }
    // Without a secret the join is sent, and it is the first that the server sees.
    BOOST_TEST(outcome_of(dialer({}), {}) == "this server needs a password");
    const auto refused = [&](const std::string& reason) {
        return sample(http_call(server.port, "GET /metrics").body,
                      "helipad_refused_joins_total{reason=\"" + reason + "\"}");
    };
    BOOST_TEST(eventually([&] { return refused("access_denied") > 0; }));
    BOOST_TEST(refused("access_denied") + refused("resume_failed") == 1);
    BOOST_TEST(!contains(server.process.errors(), "joined"));
}

BOOST_AUTO_TEST_CASE(a_client_that_withholds_its_secret_holds_up_no_other) {
    client::ClientOptions options;
    options.join.set_token("sesame");
    terminal::JoinOrder order;
    client::Client first(order.next(dialer({})), options, Clock::now());
    BOOST_TEST(eventually([&] {
        first.update(Clock::now());
        return first.status() == client::Status::ended;
    }));
    BOOST_TEST(contains(outcome_of(order.next(dialer({})), options), "no password or token was sent"));
}

BOOST_AUTO_TEST_CASE(a_pin_an_authority_or_the_users_word_lets_it_go) {
    BOOST_TEST(log_in(dialer({.trust = client::Trust::pin, .fingerprint = server.fingerprint()})) == "playing");
    BOOST_TEST(log_in(dialer({.trust = client::Trust::verify, .ca_file = files.path("authority.pem")})) == "playing");
    BOOST_TEST(log_in(dialer({.ca_file = files.path("authority.pem")})) == "playing");
    BOOST_TEST(log_in(dialer({.trust = client::Trust::insecure})) == "playing");
    BOOST_TEST(log_in(client::udp_dialer({.server = {"localhost", server.port}})) == "playing");
}

BOOST_AUTO_TEST_CASE(a_renewal_needs_no_signal_and_a_client_that_verifies_follows_it) {
    const client::Dialer verifying = dialer({.ca_file = files.path("authority.pem")});
    const client::Dialer unchecked = dialer({.trust = client::Trust::insecure});
    BOOST_TEST((log_in(verifying) == "playing" && log_in(unchecked) == "playing"));
    const auto serves_the_file = [&] {
        const std::string fingerprint = fingerprint_by_openssl(files.path("game.pem"));
        return eventually(
            [&] { return log_in(dialer({.trust = client::Trust::pin, .fingerprint = fingerprint})) == "playing"; });
    };
    issue(files);
    BOOST_TEST_REQUIRE(serves_the_file());
    BOOST_TEST(log_in(verifying) == "playing");
    BOOST_TEST(contains(log_in(unchecked), "has changed"));

    make_certificate(files, "game");
    BOOST_TEST_REQUIRE(serves_the_file());
    BOOST_TEST(contains(log_in(verifying), "has changed"));
}

BOOST_AUTO_TEST_CASE(a_new_password_needs_no_signal) {
    std::filesystem::rename(files.write("next", "barley\n"), files.path("password"));
    BOOST_TEST_REQUIRE(eventually([&] { return contains(server.process.errors(), "reloaded the secrets"); }));
    BOOST_TEST(WebSocketClient(server.port, {{"password", "barley"}}).outcome() == "welcome");
    BOOST_TEST(WebSocketClient(server.port, {{"password", "sesame"}}).outcome() == "ACCESS_DENIED");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
