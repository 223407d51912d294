#include "protocol/dtls/session.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include <openssl/err.h>
#include <openssl/ssl.h>

#include "core/wire/limits.hpp"
#include "protocol/dtls/certificate.hpp"

namespace helipad::protocol {
namespace {

constexpr std::size_t record_header_bytes = DTLS1_RT_HEADER_LENGTH;
// OpenSSL keeps a 16 kB buffer for each record that comes early. An honest client needs five records in all.
constexpr std::size_t max_handshake_records = 64;

std::size_t read_big_endian(std::string_view bytes, std::size_t offset, std::size_t size) {
    std::size_t number = 0;
    for (const char byte : bytes.substr(offset, size)) number = number << 8U | static_cast<unsigned char>(byte);
    return number;
}

std::size_t record_type(std::string_view record) {
    return read_big_endian(record, 0, 1);
}

std::size_t record_epoch(std::string_view record) {
    return read_big_endian(record, 3, 2);
}

// 0 unless the datagram is whole records, of the two epochs that a session without renegotiation has.
std::size_t count_records(std::string_view datagram) {
    if (datagram.size() > max_received_datagram_bytes) return 0;
    std::size_t records = 0;
    for (; !datagram.empty(); ++records) {
        if (datagram.size() <= record_header_bytes) return 0;
        const std::size_t type = record_type(datagram);
        const std::size_t size = record_header_bytes + read_big_endian(datagram, 11, 2);
        if (type < SSL3_RT_CHANGE_CIPHER_SPEC || type > SSL3_RT_APPLICATION_DATA) return 0;
        if (read_big_endian(datagram, 1, 1) != DTLS1_VERSION_MAJOR || record_epoch(datagram) > 1) return 0;
        if (size > datagram.size()) return 0;
        datagram.remove_prefix(size);
    }
    return records;
}

// Checking is much cheaper than clearing.
void clear_openssl_errors() {
    if (ERR_peek_error() != 0) ERR_clear_error();
}

// OpenSSL's own first timeout is one second, which a player would notice.
unsigned int next_timeout_us(SSL* /*ssl*/, unsigned int last_us) {
    return std::clamp(2 * last_us, 250'000U, 1'000'000U);
}

}  // namespace

// The BIO between OpenSSL and a session. Unlike BIO_s_dgram_mem, it needs no buffers of its own.
struct DtlsSession::DatagramBio {
    static DtlsSession& session(BIO* bio) { return *static_cast<DtlsSession*>(BIO_get_data(bio)); }

    static int read(BIO* bio, char* buffer, int capacity) {
        BIO_clear_retry_flags(bio);
        const auto datagram = std::exchange(session(bio).incoming_, {}).substr(0, static_cast<std::size_t>(capacity));
        if (datagram.empty()) {
            BIO_set_retry_read(bio);
            return -1;
        }
        std::ranges::copy(datagram, buffer);
        return static_cast<int>(datagram.size());
    }

    static int write(BIO* bio, const char* bytes, int size) {
        session(bio).transmit_({bytes, static_cast<std::size_t>(size)});
        return size;
    }

    static long control(BIO* /*bio*/, int command, long /*number*/, void* /*pointer*/) {
        return command == BIO_CTRL_FLUSH ? 1 : 0;
    }

    static const BIO_METHOD* method() {
        static const BIO_METHOD* const shared = [] {
            BIO_METHOD* made = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "helipad datagrams");
            require_openssl(made != nullptr && BIO_meth_set_read(made, read) == 1 &&
                            BIO_meth_set_write(made, write) == 1 && BIO_meth_set_ctrl(made, control) == 1);
            return made;
        }();
        return shared;
    }
};

std::shared_ptr<SSL_CTX> DtlsSession::make_context() {
    std::shared_ptr<SSL_CTX> owner(SSL_CTX_new(DTLS_method()), SSL_CTX_free);
    SSL_CTX* context = owner.get();
    // AEAD suites only: under CBC, one damaged record ends the session. ChaCha20 saves 8 bytes a packet.
    require_openssl(context != nullptr && SSL_CTX_set_min_proto_version(context, DTLS1_2_VERSION) == 1 &&
                    SSL_CTX_set_max_proto_version(context, DTLS1_2_VERSION) == 1 &&
                    SSL_CTX_set_cipher_list(context, "ECDHE+CHACHA20:ECDHE+AES128+AESGCM:ECDHE+AESGCM:!PSK") == 1 &&
                    SSL_CTX_set_max_send_fragment(context, max_datagram_bytes) == 1);
    SSL_CTX_set_options(
        context, SSL_OP_NO_QUERY_MTU | SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET | SSL_OP_CIPHER_SERVER_PREFERENCE);
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS | SSL_MODE_NO_AUTO_CHAIN);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    return owner;
}

DtlsSession::DtlsSession(SSL_CTX& context, ByteSink transmit)
    : ssl_(SSL_new(&context), SSL_free), transmit_(std::move(transmit)) {
    require_openssl(ssl_ != nullptr);
    BIO* bio = BIO_new(DatagramBio::method());
    require_openssl(bio != nullptr);
    BIO_set_data(bio, this);
    BIO_set_init(bio, 1);
    SSL_set_bio(ssl_.get(), bio, bio);
    SSL_set_app_data(ssl_.get(), this);
    SSL_set_mtu(ssl_.get(), max_datagram_bytes);
    DTLS_set_timer_cb(ssl_.get(), next_timeout_us);
}

DtlsSession::~DtlsSession() = default;

DtlsSession& DtlsSession::from_ssl(const SSL& ssl) {
    return *static_cast<DtlsSession*>(SSL_get_app_data(&ssl));
}

bool DtlsSession::receive(std::string_view datagram, const ByteSink& deliver) {
    const std::size_t records = count_records(datagram);
    if (records == 0) return false;

    incoming_ = datagram;
    // A read that would find nothing costs nearly as much as one that finds a packet.
    std::size_t max_packets = records;
    if (state_ == State::handshaking) {
        max_packets += max_handshake_records;  // those that overtook the handshake's end
        handshake_records_ += records;
        if (SSL_is_server(ssl_.get()) == 1 && handshake_records_ > max_handshake_records) {
            state_ = State::failed;
            problem_ = "the handshake has too many records";
        } else {
            continue_handshake();
        }
    }
    const bool delivered = read_packets(deliver, max_packets);
    incoming_ = {};
    return delivered || record_type(datagram) != SSL3_RT_APPLICATION_DATA;
}

void DtlsSession::continue_handshake() {
    // The queue of errors belongs to the thread, so one session's error would read as fatal to the next.
    ERR_clear_error();
    const int result = SSL_do_handshake(ssl_.get());
    if (result == 1) {
        state_ = State::open;
    } else {
        handle_ssl_result(result);
    }
}

bool DtlsSession::read_packets(const ByteSink& deliver, std::size_t max_packets) {
    std::array<char, max_received_datagram_bytes> packet;
    bool delivered = false;
    for (; max_packets > 0 && state_ == State::open; --max_packets) {
        clear_openssl_errors();
        const int size = SSL_read(ssl_.get(), packet.data(), static_cast<int>(packet.size()));
        if (size <= 0) {
            handle_ssl_result(size);
            break;
        }
        delivered = true;
        deliver({packet.data(), static_cast<std::size_t>(size)});
    }
    return delivered;
}

void DtlsSession::handle_ssl_result(int result) {
    const int error = SSL_get_error(ssl_.get(), result);
    if (error == SSL_ERROR_WANT_READ) return;
    if (error == SSL_ERROR_ZERO_RETURN) {
        close();
    } else if (state_ != State::rejected) {
        state_ = State::failed;
        problem_ = take_openssl_error();
    }
}

bool DtlsSession::send(std::string_view packet) {
    if (state_ != State::open || packet.empty() || packet.size() > max_packet_bytes) return false;
    clear_openssl_errors();
    return SSL_write(ssl_.get(), packet.data(), static_cast<int>(packet.size())) > 0;
}

void DtlsSession::retransmit() {
    if (state_ != State::handshaking) return;
    ERR_clear_error();
    if (DTLSv1_handle_timeout(ssl_.get()) < 0) {
        state_ = State::failed;
        problem_ = take_openssl_error();
    }
}

void DtlsSession::close() {
    if (state_ == State::open) {
        ERR_clear_error();
        SSL_shutdown(ssl_.get());
    }
    if (state_ == State::open || state_ == State::handshaking) state_ = State::closed;
}

std::string DtlsSession::peer_fingerprint() const {
    const X509* certificate = SSL_get0_peer_certificate(ssl_.get());
    return certificate != nullptr ? fingerprint_of(*certificate) : std::string();
}

std::string_view DtlsSession::cipher() const {
    return SSL_get_cipher_name(ssl_.get());
}

std::string_view DtlsSession::hello_random(std::string_view datagram) {
    constexpr std::size_t fragment_offset_at = record_header_bytes + 6;
    constexpr std::size_t random_at = record_header_bytes + DTLS1_HM_HEADER_LENGTH + 2;
    const bool hello = datagram.size() >= random_at + SSL3_RANDOM_SIZE && record_type(datagram) == SSL3_RT_HANDSHAKE &&
                       record_epoch(datagram) == 0 &&
                       read_big_endian(datagram, record_header_bytes, 1) == SSL3_MT_CLIENT_HELLO &&
                       read_big_endian(datagram, fragment_offset_at, 3) == 0 && count_records(datagram) > 0;
    return hello ? datagram.substr(random_at, SSL3_RANDOM_SIZE) : std::string_view();
}

bool DtlsSession::is_well_formed(std::string_view datagram) {
    return count_records(datagram) > 0;
}

bool DtlsSession::is_new_hello(std::string_view datagram) const {
    // A late copy of this session's own hello has a good cookie, and must not replace the session.
    const std::string_view random = hello_random(datagram);
    return !random.empty() && random != hello_random_;
}

}  // namespace helipad::protocol
