#include "tests/trials/flood/flooders.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <memory>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "client_sample/library/udp_transport.hpp"
#include "core/wire/channel.hpp"
#include "core/wire/limits.hpp"
#include "protocol/dtls/connector.hpp"
#include "protocol/helipad.pb.h"
#include "tests/support/raw_sockets.hpp"

namespace helipad::testing {
namespace {

// Calls `act` at that rate, as far as the machine allows.
template <typename Act>
void repeat(double per_second, const std::stop_token& stop, const Act& act) {
    const Time start = Clock::now();
    for (std::uint64_t done = 0; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
        const auto due = static_cast<std::uint64_t>(to_seconds(Clock::now() - start) * per_second);
        done = std::max(done, due - std::min(due, static_cast<std::uint64_t>(per_second / 10)));
        for (; done < due; ++done) act(done);
    }
}

std::vector<std::string> assorted_junk() {
    std::string hello;
    const auto session = protocol::DtlsConnector().connect([&](std::string_view bytes) { hello = bytes; });
    std::vector<std::string> junk;
    std::mt19937 random(1);
    while (junk.size() < 1000) {
        std::string bytes(14 + random() % 1200, '\0');
        std::ranges::generate(bytes, [&] { return static_cast<char>(random()); });
        junk.push_back(bytes);
        const std::size_t size = bytes.size() - 13;
        bytes.replace(0, 5, std::string("\x17\xFE\xFD\0\x01", 5));
        bytes.replace(11, 2, {static_cast<char>(size >> 8U), static_cast<char>(size)});
        junk.push_back(bytes);
        junk.push_back(hello.substr(0, random() % hello.size()));
        junk.push_back(hello);
    }
    return junk;
}

// A handshake that goes no further than its second hello.
struct StalledHandshake {
    StalledHandshake(const protocol::DtlsConnector& connector, std::uint16_t port)
        : session(connector.connect([this, port](std::string_view bytes) { socket.send_to(port, bytes); })) {}

    bool return_cookie() {
        const auto cookie = socket.receive_from();
        if (!cookie) return false;
        session->receive(cookie->bytes, [](std::string_view /*packet*/) {});
        session.reset();
        return true;
    }

    Socket socket = Socket::udp();
    std::unique_ptr<protocol::DtlsSession> session;
};

// It speaks packets itself, since the client library keeps to the limits.
class OverLimitClient {
public:
    OverLimitClient(const client::Dialer& dial, OverLimitStats& stats) : transport_(dial()), stats_(stats) {
        v1::Request join;
        join.mutable_message()->mutable_join();
        channel_.send(join);
    }

    [[nodiscard]] bool thrown_out() const { return transport_->state() > client::Transport::State::open; }

    // One packet, with the next of eight messages in the proportion of the default limits.
    void act(std::uint64_t turn) {
        const Time now = Clock::now();
        while (const auto bytes = transport_->receive(now)) read(*bytes, now);
        if (transport_->state() != client::Transport::State::open) return;
        v1::Request request;
        v1::ClientMessage& message = *request.mutable_message();
        if (turn % 8 == 0) {
            message.mutable_jump();
        } else if (turn % 8 == 1) {
            for (const float part : {0.F, 0.F, 0.F, 1.F}) message.mutable_camera()->add_rotation(part);
        } else {
            message.mutable_steer()->set_y(turn % 2 == 0 ? 1 : -1);
        }
        channel_.send(request);
        channel_.detect_losses(now);
        v1::ClientPacket packet;
        channel_.write_header(packet, protocol::max_packet_bytes, now);
        transport_->send(packet.SerializeAsString(), now);
        ++stats_.messages;
    }

private:
    void read(const std::string& bytes, Time now) {
        v1::ServerPacket packet;
        if (!packet.ParseFromString(bytes) ||
            channel_.check_header(packet.header()) != protocol::Channel::HeaderStatus::fresh)
            return;
        channel_.accept_header(packet.header(), now);
        while (const auto item = channel_.next_message()) {
            v1::ServerMessage message;
            if (!message.ParseFromString(item->message)) continue;
            stats_.joins += message.has_welcome() ? 1 : 0;
            stats_.refused += message.refusal().count();
        }
    }

    std::unique_ptr<client::Transport> transport_;
    protocol::Channel channel_{protocol::max_server_message_bytes};
    OverLimitStats& stats_;
};

}  // namespace

JunkStats send_junk(std::uint16_t port, int per_second, const std::stop_token& stop) {
    struct Source {
        Socket socket = Socket::udp();
        std::uint64_t sent = 0;
        std::uint64_t received = 0;
    };
    // Each sends one sort, so that junk that is ignored cannot hide answers that are too long.
    std::array<Source, 40> sources;
    const std::vector<std::string> assortment = assorted_junk();
    JunkStats junk;
    repeat(per_second, stop, [&](std::uint64_t turn) {
        Source& source = sources[turn % sources.size()];
        const std::string& bytes = assortment[turn % assortment.size()];
        source.socket.send_to(port, bytes);
        source.sent += bytes.size();
        ++junk.datagrams;
        if (turn / sources.size() % 16 != 0) return;
        while (const auto answer = source.socket.receive_from()) source.received += answer->bytes.size();
        junk.amplified += source.received > source.sent ? 1 : 0;
    });
    for (const Source& source : sources) {
        junk.bytes_sent += source.sent;
        junk.bytes_received += source.received;
    }
    return junk;
}

StallStats stall(std::uint16_t port, int held, const std::stop_token& stop) {
    const protocol::DtlsConnector connector;
    std::deque<StalledHandshake> handshakes;
    std::deque<Socket> requests;
    StallStats stalls;
    repeat(held / 2.0, stop, [&](std::uint64_t turn) {
        if (turn % 16 == 0) {
            for (StalledHandshake& handshake : handshakes) {
                if (handshake.session && handshake.return_cookie()) ++stalls.handshakes;
            }
        }
        if (std::ssize(requests) == held) {
            handshakes.pop_front();
            requests.pop_front();
        }
        handshakes.emplace_back(connector, port);
        requests.emplace_back(Socket::tcp(port)).write("GET /v1/play HTTP/1.1\r\nHost: localhost\r\nUpgra");
        ++stalls.requests;
    });
    return stalls;
}

OverLimitStats exceed_limits(std::uint16_t port, int times_over, const std::stop_token& stop) {
    constexpr int allowed_a_second = 60 + 10 + 10;
    const client::Dialer dial = client::udp_dialer({.server = {"127.0.0.1", port}});
    OverLimitStats over_limit;
    std::unique_ptr<OverLimitClient> flooder;
    repeat(allowed_a_second * times_over, stop, [&](std::uint64_t turn) {
        if (!flooder || flooder->thrown_out()) flooder = std::make_unique<OverLimitClient>(dial, over_limit);
        flooder->act(turn);
    });
    return over_limit;
}

}  // namespace helipad::testing
