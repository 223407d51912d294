#include <algorithm>
#include <csignal>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include <boost/test/unit_test.hpp>
#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/cli/http_clients.hpp"
#include "tests/cli/programs.hpp"

namespace helipad::testing {
namespace {

// Stands in for the Agones sidecar, on a free port of loopback. It refuses connections until it is started.
class MockSidecar {
public:
    MockSidecar() : listener_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof address;
        BOOST_REQUIRE(::bind(listener_, reinterpret_cast<sockaddr*>(&address), size) == 0);
        BOOST_REQUIRE(::getsockname(listener_, reinterpret_cast<sockaddr*>(&address), &size) == 0);
        port_ = ntohs(address.sin_port);
    }
    MockSidecar(const MockSidecar&) = delete;
    MockSidecar& operator=(const MockSidecar&) = delete;
    ~MockSidecar() {
        ::shutdown(listener_, SHUT_RDWR);
        if (thread_.joinable()) thread_.join();
        ::close(listener_);
    }

    // Takes connections, and never answers.
    void hang() const { ::listen(listener_, 64); }
    void start() {
        hang();
        thread_ = std::thread([this] {
            for (int peer = 0; (peer = ::accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0; ::close(peer))
                serve(peer);
        });
    }

    [[nodiscard]] Process start_game(const Words& options) const {
        return start_server(Words{"serve", "--port", "0", "--agones"} + options,
                            {"AGONES_SDK_HTTP_PORT=" + std::to_string(port_)});
    }

    [[nodiscard]] bool receives(const std::string& request) const {
        return eventually([&] {
            const std::scoped_lock lock(mutex_);
            return std::ranges::count(received_, request) > 0;
        });
    }

    void set_game_server(const Json& object) {
        const std::scoped_lock lock(mutex_);
        game_server_ = object.dump();
        received_.clear();
    }

private:
    void serve(int peer) {
        std::string head;
        for (char letter = 0; !head.ends_with("\r\n\r\n") && ::read(peer, &letter, 1) == 1;) head += letter;
        std::string body(
            contains(head, "Content-Length") ? std::stoul(ServerProcess::word_after(head, "Content-Length: ")) : 0,
            ' ');
        if (!body.empty()) ::recv(peer, body.data(), body.size(), MSG_WAITALL);
        const std::scoped_lock lock(mutex_);
        received_.push_back(head.substr(0, head.find("HTTP/")) + body);
        const std::string answer =
            fmt::format("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n{:x}\r\n{}\r\n0\r\n\r\n",
                        game_server_.size(), game_server_);
        ::send(peer, answer.data(), answer.size(), MSG_NOSIGNAL);
    }

    int listener_;
    std::uint16_t port_ = 0;
    mutable std::mutex mutex_;
    std::vector<std::string> received_;
    std::string game_server_ = "{}";
    std::thread thread_;
};

BOOST_FIXTURE_TEST_SUITE(sidecar, MockSidecar)

BOOST_AUTO_TEST_CASE(a_server_waits_for_its_sidecar_is_used_and_shuts_down) {
    Process server = start_game({"--room-expiry", "0.2"});
    const std::uint16_t port = ServerProcess::wait_for_port(server);
    BOOST_TEST(eventually([&] { return contains(server.errors(), "waiting for the Agones sidecar"); }));
    start();
    BOOST_TEST(receives("POST /ready {}"));
    BOOST_TEST(receives("POST /health {}"));

    WebSocketClient ada(port, {{"name", "ada"}});
    BOOST_TEST(receives("POST /allocate {}"));
    BOOST_TEST(receives(R"(PATCH /v1beta1/counters/players {"count":"1"})"));
    ada.leave();
    BOOST_TEST(server.wait() == 0);
    BOOST_TEST(receives("POST /shutdown {}"));
}

BOOST_AUTO_TEST_CASE(a_server_in_use_hears_of_a_second_allocation_and_of_an_update) {
    start();
    Process server = start_game({});
    const WebSocketClient ada(ServerProcess::wait_for_port(server), {{"name", "ada"}});
    const std::string count = R"(PATCH /v1beta1/counters/players {"count":"1"})";
    BOOST_TEST(receives(count));
    Json object{{"status", {{"state", "Allocated"}}}};
    object["object_meta"]["annotations"]["agones.dev/last-allocated"] = "2026-03-14T09:26:53.589793238Z";
    set_game_server(object);
    BOOST_TEST(receives(count));
    object["object_meta"]["labels"]["helipad-retiring"] = "true";
    set_game_server(object);
    BOOST_TEST(receives(R"(PATCH /v1beta1/counters/players {"capacity":"1"})"));
}

BOOST_AUTO_TEST_CASE(a_sidecar_that_hangs_stops_neither_the_game_nor_its_end) {
    hang();
    Process server = start_game({});
    WebSocketClient ada(ServerProcess::wait_for_port(server), {{"name", "ada"}});
    BOOST_TEST(contains(ada.socket().wait_for("\"snapshot\""), "ada"));
    ada.leave();
    server.signal(SIGTERM);
    BOOST_TEST(server.wait() == 0);
    BOOST_TEST(contains(server.errors(), "not told of the shutdown"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
