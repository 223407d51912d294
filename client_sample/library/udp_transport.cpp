#include "client_sample/library/udp_transport.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <stdexcept>
#include <utility>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <fmt/format.h>

#include "core/base/text.hpp"
#include "protocol/dtls/certificate.hpp"
#include "protocol/dtls/connector.hpp"

namespace helipad::client {
namespace {

namespace asio = boost::asio;
using asio::ip::udp;
using protocol::DtlsSession;

constexpr std::chrono::milliseconds answer_timeout{3750};
// A server that has answered is there, and may just be busy with a crowd.
constexpr std::chrono::milliseconds handshake_timeout{8000};
constexpr std::size_t max_addresses = 8;
// So that a stream of noise cannot hold up the caller's frame.
constexpr int max_reads_per_call = 64;

// What the connections of one dialer share.
struct DialerState {
    asio::io_context io{1};  // never run: the sockets are polled
    std::string name;
    std::vector<udp::endpoint> addresses;
    std::optional<udp::endpoint> last_answered;
    protocol::DtlsConnector connector;
    UdpOptions options;
    // Of the first certificate that was accepted.
    std::string fingerprint;
    bool verified = false;
    std::optional<std::string> why_no_secrets;
};

bool is_trusted_address(const UdpOptions& options, const udp::endpoint& address) {
    return options.trust_loopback && is_loopback(address.address().to_string());
}

// A socket and a session to one of the server's addresses.
class ConnectAttempt {
public:
    ConnectAttempt(DialerState& dialer_state, udp::endpoint address)
        : socket_(dialer_state.io), address_(std::move(address)) {
        if (socket_.open(address_.protocol(), error_) || socket_.non_blocking(true, error_) ||
            socket_.connect(address_, error_)) {
            return;
        }
        session_ = dialer_state.connector.connect([this](std::string_view datagram) {
            boost::system::error_code error;
            socket_.send(asio::buffer(datagram), 0, error);
            record_error(error);
        });
    }

    // Reads until a packet has come or the socket is empty.
    void poll(std::deque<std::string>& packets) {
        if (!session_) return;
        std::array<char, protocol::max_received_datagram_bytes + 1> buffer;
        for (int reads = 0; reads < max_reads_per_call && packets.empty(); ++reads) {
            boost::system::error_code error;
            const std::size_t size = socket_.receive(asio::buffer(buffer), 0, error);
            if (error == asio::error::would_block) break;
            record_error(error);
            const auto keep = [&](std::string_view packet) { packets.emplace_back(packet); };
            if (!error && session_->receive({buffer.data(), size}, keep)) answered_ = true;
        }
        session_->retransmit();
    }

    [[nodiscard]] bool answered() const { return answered_; }
    [[nodiscard]] const boost::system::error_code& error() const { return error_; }
    [[nodiscard]] const udp::endpoint& address() const { return address_; }
    // Only once answered.
    [[nodiscard]] DtlsSession& session() { return *session_; }

private:
    // Anyone can forge an ICMP error, and routes come back, so errors count only until the server has answered.
    void record_error(const boost::system::error_code& error) {
        if (error && error != asio::error::would_block && !answered_) error_ = error;
    }

    udp::socket socket_;
    udp::endpoint address_;
    boost::system::error_code error_;
    bool answered_ = false;
    std::unique_ptr<DtlsSession> session_;
};

class UdpTransport final : public Transport {
public:
    explicit UdpTransport(std::shared_ptr<DialerState> dialer_state) : dialer_state_(std::move(dialer_state)) {
        // The addresses of one name may be different servers, so go back to the same one while it answers.
        const auto& last_address = dialer_state_->last_answered;
        for (const udp::endpoint& address : last_address ? std::vector{*last_address} : dialer_state_->addresses) {
            candidates_.push_back(std::make_unique<ConnectAttempt>(*dialer_state_, address));
        }
    }
    UdpTransport(const UdpTransport&) = delete;
    UdpTransport& operator=(const UdpTransport&) = delete;
    ~UdpTransport() override {
        if (chosen_) chosen_->session().close();
    }

    std::optional<std::string> receive(Time now) override {
        if (!started_) started_ = now;
        if (packets_.empty() && (state_ == State::connecting || state_ == State::open)) advance(now);
        if (packets_.empty()) return std::nullopt;
        std::string packet = std::move(packets_.front());
        packets_.pop_front();
        return packet;
    }

    void send(std::string_view packet, Time /*now*/) override {
        if (state_ == State::open) chosen_->session().send(packet);
    }

    // It stays open until the queued packets are read, since one of them may be the goodbye.
    [[nodiscard]] State state() const override { return packets_.empty() ? state_ : State::open; }
    [[nodiscard]] std::string problem() const override { return problem_; }
    [[nodiscard]] std::optional<std::string> why_no_secrets() const override { return dialer_state_->why_no_secrets; }

private:
    void advance(Time now) {
        if (chosen_) {
            chosen_->poll(packets_);
        } else {
            choose_address();
        }
        if (chosen_) check_session_state();
        if (state_ != State::connecting || now - *started_ < (chosen_ ? handshake_timeout : answer_timeout)) return;
        set_lost(chosen_ ? fmt::format("{} answered, but the handshake did not finish in time", dialer_state_->name)
                         : fmt::format("no answer from {}. Is the server running, and is its port open for UDP?",
                                       dialer_state_->name));
    }

    // A ClientHello is cheap for a server, so every address gets one, and the first to answer wins.
    void choose_address() {
        for (auto& candidate : candidates_) {
            candidate->poll(packets_);
            if (!candidate->answered()) continue;
            chosen_ = std::move(candidate);
            candidates_.clear();
            return;
        }
        const auto failed = [](const auto& candidate) { return candidate->error().failed(); };
        const auto refused = [](const auto& candidate) {
            return candidate->error() == asio::error::connection_refused;
        };
        if (!std::ranges::all_of(candidates_, failed)) return;
        set_lost(std::ranges::any_of(candidates_, refused)
                     ? fmt::format("no server is listening for UDP at {}", dialer_state_->name)
                     : fmt::format("cannot reach {}: {}", dialer_state_->name, candidates_.front()->error().message()));
    }

    void check_session_state() {
        const DtlsSession& session = chosen_->session();
        switch (session.state()) {
            case DtlsSession::State::handshaking:
                break;
            case DtlsSession::State::open:
                if (state_ == State::connecting) open();
                break;
            case DtlsSession::State::closed:
                set_lost(fmt::format("{} closed the connection", dialer_state_->name));
                break;
            case DtlsSession::State::failed:
                set_lost(fmt::format("DTLS with {} failed: {}", dialer_state_->name, session.problem()));
                break;
            case DtlsSession::State::rejected:
                reject(session.problem());
                break;
        }
    }

    void open() {
        const DtlsSession& session = chosen_->session();
        if (dialer_state_->fingerprint.empty()) accept_first_certificate();
        // This handshake may have begun before the first one ended.
        if (dialer_state_->verified ? !session.why_unverified().empty()
                                    : session.peer_fingerprint() != dialer_state_->fingerprint) {
            return reject("its fingerprint is " + session.peer_fingerprint());
        }
        state_ = State::open;
        dialer_state_->last_answered = chosen_->address();
    }

    void accept_first_certificate() {
        DialerState& server = *dialer_state_;
        const UdpOptions& options = server.options;
        const std::string& verify_error = chosen_->session().why_unverified();
        server.fingerprint = chosen_->session().peer_fingerprint();
        server.verified = verify_error.empty();
        // A resume token must reach no server but the one that gave it, which may have renewed its certificate.
        if (server.verified) {
            server.connector.require_verification();
        } else {
            server.connector.pin(server.fingerprint);
        }
        if (options.on_fingerprint) options.on_fingerprint(server.fingerprint);
        if (server.verified || options.trust == Trust::pin) return;
        if (options.on_unverified) options.on_unverified(server.fingerprint);
        if (options.trust == Trust::insecure || is_trusted_address(options, chosen_->address())) return;
        server.why_no_secrets = fmt::format(
            "no password or token was sent to {}, since nothing proves who answers there ({}). Its certificate's "
            "fingerprint is {}. {}",
            server.name, verify_error, server.fingerprint, options.advice);
    }

    void reject(std::string_view cause) {
        state_ = State::rejected;
        packets_.clear();
        problem_ = fmt::format(
            "the certificate of {} {}: {}", dialer_state_->name,
            dialer_state_->fingerprint.empty() ? "is not trusted" : "has changed, as when a server restarts", cause);
    }

    void set_lost(std::string problem) {
        if (!chosen_) dialer_state_->last_answered.reset();
        state_ = State::lost;
        problem_ = std::move(problem);
    }

    std::shared_ptr<DialerState> dialer_state_;
    std::vector<std::unique_ptr<ConnectAttempt>> candidates_;
    std::unique_ptr<ConnectAttempt> chosen_;
    std::deque<std::string> packets_;
    std::optional<Time> started_;
    State state_ = State::connecting;
    std::string problem_;
};

std::vector<udp::endpoint> resolve(asio::io_context& io, const ServerAddress& server) {
    boost::system::error_code error;
    std::vector<udp::endpoint> addresses;
    udp::resolver resolver(io);
    for (const auto& entry :
         resolver.resolve(server.host, std::to_string(server.port), udp::resolver::numeric_service, error)) {
        if (addresses.size() < max_addresses && std::ranges::count(addresses, entry.endpoint()) == 0) {
            addresses.push_back(entry.endpoint());
        }
    }
    if (addresses.empty()) {
        throw std::runtime_error(
            fmt::format("cannot find the host \"{}\": {}", printable(server.host), error.message()));
    }
    return addresses;
}

void set_trust(protocol::DtlsConnector& connector, const UdpOptions& options) {
    if (options.trust == Trust::verify) connector.verify(options.server.host, options.ca_file);
    if (options.trust != Trust::pin) return;
    const auto fingerprint = protocol::parse_fingerprint(options.fingerprint);
    if (!fingerprint) {
        throw std::invalid_argument(
            fmt::format("\"{}\" is not a fingerprint: expected the 64 hex digits that the server logs as it starts",
                        printable(options.fingerprint)));
    }
    connector.pin(*fingerprint);
}

}  // namespace

Dialer udp_dialer(const UdpOptions& options) {
    auto dialer_state = std::make_shared<DialerState>();
    set_trust(dialer_state->connector, options);
    dialer_state->name = printable(to_string(options.server));
    dialer_state->addresses = resolve(dialer_state->io, options.server);
    dialer_state->options = options;
    const auto is_trusted = [&](const udp::endpoint& address) { return is_trusted_address(options, address); };
    if (options.trust == Trust::any && !std::ranges::all_of(dialer_state->addresses, is_trusted))
        dialer_state->connector.try_to_verify(options.server.host, options.ca_file);
    return [dialer_state] { return std::make_unique<UdpTransport>(dialer_state); };
}

}  // namespace helipad::client
