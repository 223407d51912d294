#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <openssl/types.h>

namespace helipad::protocol {

// A certificate, key or authority that cannot be used. The message names the file.
class CertificateError : public std::invalid_argument {
public:
    using std::invalid_argument::invalid_argument;
};

// A server's certificate, with its key and the authorities between it and a root.
class Certificate {
public:
    // With a new P-256 key.
    static Certificate self_signed();
    // Both are PEM, and the chain starts with the server's own certificate. Throws CertificateError.
    static Certificate from_files(const std::filesystem::path& chain_file, const std::filesystem::path& key_file);

    // The chain and then the secret key. from_files() reads it back from one file, named twice.
    [[nodiscard]] std::string pem() const;
    [[nodiscard]] std::string fingerprint() const;
    // Throws CertificateError if OpenSSL finds it too weak.
    void install(SSL_CTX& context) const;

private:
    Certificate() = default;

    std::vector<std::shared_ptr<X509>> chain_;
    std::shared_ptr<EVP_PKEY> key_;
    std::string origin_ = "the self-signed certificate";
};

// Every certificate in a PEM file, and at least one. Throws CertificateError.
std::vector<std::shared_ptr<X509>> read_certificates(const std::filesystem::path& file);

// SHA-256, as `openssl x509 -fingerprint -sha256` prints it: AB:CD:...
std::string fingerprint_of(const X509& certificate);
// The same form, from 64 hex digits in any letter case, with or without colons.
std::optional<std::string> parse_fingerprint(std::string_view text);

// 128 bits from OpenSSL's secure source, in hex.
std::string random_token();
// 64 bits from the same.
std::uint64_t random_number();

// Why the last OpenSSL call on this thread failed. It empties OpenSSL's queue of errors.
std::string take_openssl_error();
// For calls that fail only when memory or randomness runs out: throws std::runtime_error.
void require_openssl(bool succeeded);

}  // namespace helipad::protocol
