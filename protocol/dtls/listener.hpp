#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/time.hpp"
#include "protocol/dtls/certificate.hpp"
#include "protocol/dtls/session.hpp"

namespace helipad::protocol {

// The server's side of the cookie exchange. Until a client has shown that it can receive at its address, nothing is
// kept for it, and it is sent fewer bytes than it sent.
class DtlsListener {
public:
    struct Result {
        bool noise = false;
        std::unique_ptr<DtlsSession> session;  // once the address is proved; its handshake is under way
    };

    // Throws CertificateError.
    explicit DtlsListener(const Certificate& certificate);

    // For later sessions. Throws CertificateError, and then changes nothing.
    void set_certificate(const Certificate& certificate);

    // For a datagram that belongs to no session. `address` is any bytes that identify its sender, and
    // `transmit` sends there, for as long as the session lives.
    Result receive(std::string_view datagram, std::string_view address, const ByteSink& transmit, Time now);

private:
    [[nodiscard]] std::string make_cookie(std::string_view address, std::string_view random, std::int64_t period) const;

    std::shared_ptr<SSL_CTX> context_;
    std::string secret_;
    std::unique_ptr<DtlsSession> next_;  // answers every hello, until one has a good cookie
};

}  // namespace helipad::protocol
