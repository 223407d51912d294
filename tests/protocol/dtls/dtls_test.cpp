#include <algorithm>
#include <deque>
#include <random>
#include <utility>

#include <boost/test/unit_test.hpp>

#include "core/wire/limits.hpp"
#include "protocol/dtls/connector.hpp"
#include "protocol/dtls/listener.hpp"
#include "tests/support/process.hpp"

namespace helipad::testing {
namespace {

using namespace std::chrono_literals;
using protocol::Certificate;
using protocol::CertificateError;
using protocol::DtlsConnector;
using protocol::DtlsSession;
using DtlsState = DtlsSession::State;
using Packets = std::vector<std::string>;

// A client and a server, and the datagrams between them.
struct DtlsPair {
    explicit DtlsPair(const Certificate& certificate = Certificate::self_signed(), const DtlsConnector& connector = {})
        : listener(certificate), client(connector.connect(into(to_server))) {}

    protocol::ByteSink into(std::deque<std::string>& queue) {
        return [this, &queue](std::string_view datagram) {
            largest = std::max(largest, datagram.size());
            if (sent++ != lost_datagram) queue.emplace_back(datagram);
        };
    }

    static std::string take(std::deque<std::string>& queue) {
        BOOST_TEST_REQUIRE(!queue.empty());
        std::string datagram = std::move(queue.front());
        queue.pop_front();
        return datagram;
    }

    bool give_server(std::string_view datagram, std::string_view address = "here", Time now = {}) {
        if (server && !server->is_new_hello(datagram)) {
            return server->receive(datagram, [this](std::string_view packet) { server_got.emplace_back(packet); });
        }
        auto [noise, session] = listener.receive(datagram, address, into(to_client), now);
        if (session) server = std::move(session);
        return !noise;
    }

    bool give_client(std::string_view datagram) {
        return client->receive(datagram, [this](std::string_view packet) { client_got.emplace_back(packet); });
    }

    void exchange() {
        while (!to_server.empty() || !to_client.empty()) {
            while (!to_server.empty()) give_server(take(to_server));
            while (!to_client.empty()) give_client(take(to_client));
        }
    }

    std::string hello_with_cookie() {
        give_server(take(to_server));
        give_client(take(to_client));
        return take(to_server);
    }

    [[nodiscard]] bool open() const {
        return client->state() == DtlsState::open && server && server->state() == DtlsState::open;
    }

    std::deque<std::string> to_server, to_client;
    Packets server_got, client_got;
    std::size_t largest = 0;
    int sent = 0;
    int lost_datagram = -1;
    protocol::DtlsListener listener;
    std::unique_ptr<DtlsSession> client, server;
};

// An authority, and a certificate of its signing for the given names.
struct SignedCertificate {
    explicit SignedCertificate(const std::string& names) {
        make_certificate(files, "authority", {"-addext", "basicConstraints=critical,CA:TRUE"});
        make_certificate(
            files, "server",
            {"-CA", authority, "-CAkey", files.path("authority.key"), "-addext", "subjectAltName=" + names});
    }
    [[nodiscard]] Certificate load() const {
        return Certificate::from_files(files.path("server.pem"), files.path("server.key"));
    }

    TempFolder files;
    std::string authority = files.path("authority.pem");
};

std::string certificate_error(const std::string& chain, const std::string& key) {
    try {
        Certificate::from_files(chain, key);
    } catch (const CertificateError& error) {
        return error.what();
    }
    return "none";
}

BOOST_AUTO_TEST_SUITE(dtls)

BOOST_AUTO_TEST_CASE(carries_the_largest_packet_both_ways_under_chacha20) {
    DtlsPair pair;
    pair.exchange();
    BOOST_TEST_REQUIRE(pair.open());
    BOOST_TEST(pair.client->cipher() == "ECDHE-ECDSA-CHACHA20-POLY1305");

    const std::string largest(protocol::max_packet_bytes, 'x');
    BOOST_TEST(pair.client->send(largest));
    BOOST_TEST(!contains(pair.to_server.front(), "xxxxxxxx"));
    BOOST_TEST(pair.server->send(largest));
    BOOST_TEST(!pair.server->send(largest + 'x'));
    pair.exchange();
    BOOST_TEST(pair.server_got == Packets{largest});
    BOOST_TEST(pair.client_got == Packets{largest});
    BOOST_TEST(pair.largest == protocol::max_packet_bytes + 29);
}

BOOST_AUTO_TEST_CASE(an_unproved_address_gets_fewer_bytes_than_it_sent_and_no_session) {
    DtlsPair pair;
    const std::string hello = DtlsPair::take(pair.to_server);
    int answers = 0;
    for (std::size_t size = 25; size <= hello.size(); ++size) {
        // Cut short, with the lengths of the record and of the fragment to match.
        std::string cut = hello.substr(0, size);
        for (const auto& [at, length] : {std::pair{11U, size - 13}, std::pair{23U, size - 25}}) {
            cut[at] = static_cast<char>(length >> 8U);
            cut[at + 1] = static_cast<char>(length);
        }
        if (!pair.give_server(cut)) continue;
        ++answers;
        BOOST_TEST(DtlsPair::take(pair.to_client).size() < size);
        BOOST_TEST(pair.to_client.empty());
    }
    BOOST_TEST(answers > 50);
    BOOST_TEST(!pair.server);
}

BOOST_AUTO_TEST_CASE(a_cookie_is_good_for_one_address_and_under_a_minute) {
    DtlsPair pair;
    const std::string hello = pair.hello_with_cookie();
    pair.give_server(hello, "elsewhere");
    BOOST_TEST(!pair.server);
    pair.give_server(hello, "here", Time(60s));
    BOOST_TEST(!pair.server);
    pair.give_server(hello, "here", Time(59s));
    BOOST_TEST(static_cast<bool>(pair.server));
}

BOOST_AUTO_TEST_CASE(the_handshake_survives_the_loss_of_any_datagram) {
    DtlsPair whole;
    whole.exchange();
    BOOST_TEST_REQUIRE(whole.sent >= 6);

    std::deque<DtlsPair> pairs(static_cast<std::size_t>(whole.sent));
    for (int index = 0; DtlsPair& pair : pairs) pair.lost_datagram = index++;
    pairs.front().to_server.clear();  // the first hello has gone out already
    for (DtlsPair& pair : pairs) {
        pair.exchange();
        BOOST_TEST(!pair.open());
    }
    BOOST_TEST(eventually([&] {
        for (DtlsPair& pair : pairs) {
            pair.client->retransmit();
            if (pair.server) pair.server->retransmit();
            pair.exchange();
        }
        return std::ranges::all_of(pairs, &DtlsPair::open);
    }));
}

BOOST_AUTO_TEST_CASE(damaged_forged_and_repeated_datagrams_are_dropped) {
    DtlsPair pair;
    pair.exchange();
    pair.client->send("steer");
    const std::string datagram = DtlsPair::take(pair.to_server);

    for (std::size_t bit = 0; bit < 8 * datagram.size(); ++bit) {
        std::string damaged = datagram;
        damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ (1 << bit % 8));
        pair.give_server(damaged);
        BOOST_TEST(!pair.give_server(datagram.substr(0, bit / 8)));
        BOOST_TEST_REQUIRE(pair.open(), "ended by bit " << bit << ": " << pair.server->problem());
    }
    std::mt19937 random(1);
    for (unsigned size = 1; size <= 1487; ++size) {
        for (const char type : {'\x14', '\x15', '\x16', '\x17'}) {
            std::string forged =
                type + datagram.substr(1, 10) + static_cast<char>(size >> 8U) + static_cast<char>(size);
            forged[4] = static_cast<char>(random() % 2);  // the epoch
            while (forged.size() < 13 + size) forged += static_cast<char>(random());
            pair.give_server(forged);
            BOOST_TEST_REQUIRE(pair.open(), "ended by " << size << " bytes: " << pair.server->problem());
        }
    }
    BOOST_TEST(pair.server_got.empty());
    BOOST_TEST(pair.give_server(datagram));
    BOOST_TEST(!pair.give_server(datagram));
    BOOST_TEST(pair.server_got == Packets{"steer"});
}

BOOST_AUTO_TEST_CASE(a_late_copy_of_the_hello_leaves_the_session_and_a_new_hello_replaces_it) {
    DtlsPair pair;
    const std::string hello = pair.hello_with_cookie();
    pair.give_server(hello);
    pair.exchange();
    pair.give_server(hello);
    pair.client->send("first");
    pair.exchange();

    pair.client = DtlsConnector().connect(pair.into(pair.to_server));
    pair.exchange();
    pair.client->send("second");
    pair.exchange();
    BOOST_TEST(pair.server_got == (Packets{"first", "second"}));
}

BOOST_AUTO_TEST_CASE(a_handshake_with_endless_records_fails) {
    DtlsPair pair;
    const std::string hello = pair.hello_with_cookie();
    for (int copy = 0; copy < 100; ++copy) pair.give_server(hello);
    BOOST_TEST((pair.server->state() == DtlsState::failed));
}

BOOST_AUTO_TEST_CASE(closing_comes_after_the_last_packet) {
    DtlsPair pair;
    pair.exchange();
    pair.server->send("goodbye");
    pair.server->close();
    BOOST_TEST(!pair.server->send("more"));
    pair.exchange();
    BOOST_TEST(pair.client_got == Packets{"goodbye"});
    BOOST_TEST((pair.client->state() == DtlsState::closed));
}

BOOST_AUTO_TEST_CASE(a_pin_accepts_one_certificate_and_its_failure_harms_no_other_session) {
    const Certificate right = Certificate::self_signed();
    const Certificate wrong = Certificate::self_signed();
    DtlsConnector connector;
    connector.pin(right.fingerprint());
    DtlsPair accepted(right, connector);
    DtlsPair refused(wrong, connector);
    accepted.exchange();
    refused.exchange();
    BOOST_TEST((refused.client->state() == DtlsState::rejected));
    BOOST_TEST(contains(refused.client->problem(), wrong.fingerprint()));

    accepted.client->send("still here");
    accepted.exchange();
    BOOST_TEST(accepted.open());
    BOOST_TEST(accepted.client->peer_fingerprint() == right.fingerprint());
}

BOOST_AUTO_TEST_CASE(verifying_needs_the_authority_and_the_name) {
    const SignedCertificate game("DNS:game.test,IP:127.0.0.1");
    const SignedCertificate other("DNS:game.test");
    const auto accepts = [&](const std::string& host, const std::string& authority) {
        DtlsConnector connector;
        connector.verify(host, authority);
        DtlsPair pair(game.load(), connector);
        pair.exchange();
        BOOST_TEST(pair.open() != (pair.client->state() == DtlsState::rejected));
        return pair.open();
    };
    BOOST_TEST(accepts("game.test", game.authority));
    BOOST_TEST(accepts("127.0.0.1", game.authority));
    BOOST_TEST(!accepts("other.test", game.authority));
    BOOST_TEST(!accepts("127.0.0.2", game.authority));
    BOOST_TEST(!accepts("game.test", other.authority));
    BOOST_TEST(!accepts("game.test", ""));
}

BOOST_AUTO_TEST_CASE(a_long_certificate_is_split_to_fit_datagrams) {
    std::string names = "DNS:game.test";
    for (int index = 0; index < 200; ++index) names += ",DNS:room-" + std::to_string(index) + ".game.test";
    DtlsPair pair(SignedCertificate(names).load());
    pair.exchange();
    BOOST_TEST(pair.open());
    BOOST_TEST(pair.largest <= 1200U);
    BOOST_TEST(pair.largest > 1100U);
}

BOOST_AUTO_TEST_CASE(fingerprints_are_as_openssl_prints_them) {
    const SignedCertificate game("DNS:game.test");
    const std::string expected = fingerprint_by_openssl(game.files.path("server.pem"));
    BOOST_TEST(game.load().fingerprint() == expected);

    std::string bare;
    for (const char letter : expected) {
        if (letter != ':') bare += static_cast<char>(std::tolower(letter));
    }
    BOOST_TEST(protocol::parse_fingerprint(bare).value_or("") == expected);
    for (const std::string& bad : {std::string(), bare.substr(1), bare + "0", "g" + bare.substr(1)}) {
        BOOST_TEST(!protocol::parse_fingerprint(bad));
    }
}

BOOST_AUTO_TEST_CASE(a_bad_certificate_or_key_is_named_with_its_fault) {
    const SignedCertificate game("DNS:game.test");
    const std::string chain = game.files.path("server.pem");
    const std::string key = game.files.path("server.key");
    const std::string cut = game.files.write("cut.pem", game.files.read("server.pem").substr(0, 200));
    BOOST_TEST(contains(certificate_error(game.files.path("absent.pem"), key), "absent.pem: No such file"));
    BOOST_TEST(contains(certificate_error(game.files.path(""), key), "folder"));
    BOOST_TEST(contains(certificate_error(cut, key), "cut.pem: certificate 1 is damaged"));
    BOOST_TEST(contains(certificate_error(key, key), "server.key: expected a certificate"));
    BOOST_TEST(contains(certificate_error(chain, chain), "server.pem: expected a private key"));
    BOOST_TEST(contains(certificate_error(game.authority, key), "server.key: this is not the key of"));
}

BOOST_AUTO_TEST_CASE(tokens_are_128_bits_of_hex_and_differ) {
    const std::string token = protocol::random_token();
    BOOST_TEST(token.size() == 32U);
    BOOST_TEST(token.find_first_not_of("0123456789abcdef") == std::string::npos);
    BOOST_TEST(token != protocol::random_token());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
