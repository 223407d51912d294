#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <openssl/types.h>

namespace helipad::protocol {

// The largest datagram that either end reads. Helipad sends less, but another DTLS stack may fill an Ethernet frame.
inline constexpr std::size_t max_received_datagram_bytes = 1500;

// The bytes last only for the call.
using ByteSink = std::function<void(std::string_view bytes)>;

// One end of a DTLS 1.2 connection, without a socket. A DtlsListener or a DtlsConnector makes it.
class DtlsSession {
public:
    enum class State : std::uint8_t {
        handshaking,
        open,
        closed,    // by either end, with close_notify
        failed,    // see problem()
        rejected,  // this end does not trust the other's certificate; see problem()
    };

    DtlsSession(const DtlsSession&) = delete;
    DtlsSession& operator=(const DtlsSession&) = delete;
    ~DtlsSession();

    // Hands the datagram's packets to `deliver`, which may call send() and close(). False if it was noise: not DTLS,
    // or data that is damaged, forged or repeated. Noise never ends an open session.
    bool receive(std::string_view datagram, const ByteSink& deliver);
    // As one datagram. False unless the session is open and the packet has 1 to max_packet_bytes bytes.
    bool send(std::string_view packet);
    // Call this often during the handshake: it repeats what has gone unanswered, by OpenSSL's reading of the real
    // clock.
    void retransmit();
    void close();
    // Where its datagrams go from now on.
    void set_transmit(ByteSink transmit) { transmit_ = std::move(transmit); }
    // Closes without telling the other end.
    void abandon() { state_ = State::closed; }

    [[nodiscard]] State state() const { return state_; }
    [[nodiscard]] const std::string& problem() const { return problem_; }
    // These two need a finished handshake.
    [[nodiscard]] std::string peer_fingerprint() const;
    [[nodiscard]] std::string_view cipher() const;
    // For a client: why the server's certificate was not verified. Empty if it was.
    [[nodiscard]] const std::string& why_unverified() const { return why_unverified_; }
    // For a server: whether the datagram begins another handshake, and so belongs to the listener.
    // Any thread may ask.
    [[nodiscard]] bool is_new_hello(std::string_view datagram) const;
    // Whether it has the form of DTLS at all.
    static bool is_well_formed(std::string_view datagram);

private:
    friend class DtlsListener;
    friend class DtlsConnector;
    struct DatagramBio;

    DtlsSession(SSL_CTX& context, ByteSink transmit);
    // The settings that both ends share.
    static std::shared_ptr<SSL_CTX> make_context();
    // The random number that names a ClientHello's handshake. Empty for any other datagram.
    static std::string_view hello_random(std::string_view datagram);
    static DtlsSession& from_ssl(const SSL& ssl);

    void continue_handshake();
    bool read_packets(const ByteSink& deliver, std::size_t max_packets);
    void handle_ssl_result(int result);

    std::shared_ptr<SSL> ssl_;
    ByteSink transmit_;
    std::string_view incoming_;
    State state_ = State::handshaking;
    std::string problem_;
    std::size_t handshake_records_ = 0;

    // Used only by a server.
    std::string hello_random_;
    std::string cookies_;
    // Used only by a client.
    std::string pinned_fingerprint_;
    bool verifies_ = false;
    bool must_verify_ = false;
    std::string why_unverified_ = "its certificate was not checked";
};

}  // namespace helipad::protocol
