#include "protocol/dtls/listener.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <openssl/err.h>
#include <openssl/hmac.h>
#include <openssl/ssl.h>

namespace helipad::protocol {
namespace {

// This makes the answer 44 bytes, and the shortest hello that gets one has 61.
constexpr std::size_t cookie_bytes = 16;
// A cookie is good for the period that it was made in, and the next.
constexpr std::chrono::seconds cookie_period{30};
// Clients send no certificate, so no handshake message of theirs is large.
constexpr long max_client_handshake_bytes = 4096;

}  // namespace

DtlsListener::DtlsListener(const Certificate& certificate) : secret_(random_token()) {
    set_certificate(certificate);
}

void DtlsListener::set_certificate(const Certificate& certificate) {
    std::shared_ptr<SSL_CTX> context = DtlsSession::make_context();
    certificate.install(*context);
    context_ = std::move(context);
    next_.reset();
    SSL_CTX_set_max_cert_list(context_.get(), max_client_handshake_bytes);

    // A session's cookies_ holds the two good cookies, the newer first.
    SSL_CTX_set_cookie_generate_cb(context_.get(), [](SSL* ssl, unsigned char* cookie, unsigned int* size) {
        std::copy_n(DtlsSession::from_ssl(*ssl).cookies_.begin(), cookie_bytes, cookie);
        *size = cookie_bytes;
        return 1;
    });
    SSL_CTX_set_cookie_verify_cb(context_.get(), [](SSL* ssl, const unsigned char* cookie, unsigned int size) {
        const char* good = DtlsSession::from_ssl(*ssl).cookies_.data();
        return static_cast<int>(size == cookie_bytes && (CRYPTO_memcmp(cookie, good, size) == 0 ||
                                                         CRYPTO_memcmp(cookie, good + cookie_bytes, size) == 0));
    });
}

DtlsListener::Result DtlsListener::receive(std::string_view datagram, std::string_view address,
                                           const ByteSink& transmit, Time now) {
    const std::string_view random = DtlsSession::hello_random(datagram);
    if (random.empty()) return {.noise = true};

    if (!next_) next_.reset(new DtlsSession(*context_, {}));
    const std::int64_t period = now.time_since_epoch() / cookie_period;
    next_->cookies_ = make_cookie(address, random, period) + make_cookie(address, random, period - 1);
    next_->incoming_ = datagram;
    bool answered = false;
    next_->transmit_ = [&](std::string_view answer) {
        answered = true;
        transmit(answer);
    };

    const std::unique_ptr<BIO_ADDR, decltype(&BIO_ADDR_free)> unused(BIO_ADDR_new(), BIO_ADDR_free);
    require_openssl(unused != nullptr);
    ERR_clear_error();
    const int result = DTLSv1_listen(next_->ssl_.get(), unused.get());
    next_->incoming_ = {};
    next_->transmit_ = nullptr;
    if (result < 0) next_.reset();
    if (result <= 0) return {.noise = !answered};

    next_->transmit_ = transmit;
    next_->hello_random_ = random;
    next_->continue_handshake();
    return {.session = std::move(next_)};
}

std::string DtlsListener::make_cookie(std::string_view address, std::string_view random, std::int64_t period) const {
    std::string message = std::to_string(period) + ' ';
    message.append(random).append(address);
    std::array<unsigned char, EVP_MAX_MD_SIZE> mac{};
    require_openssl(HMAC(EVP_sha256(), secret_.data(), static_cast<int>(secret_.size()),
                         reinterpret_cast<const unsigned char*>(message.data()), message.size(), mac.data(),
                         nullptr) != nullptr);
    return {mac.begin(), mac.begin() + cookie_bytes};
}

}  // namespace helipad::protocol
