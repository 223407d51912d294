#include "server/ops/access/token_key.hpp"

#include <array>
#include <cstddef>
#include <string_view>

#include <fmt/format.h>
#include <jwt-cpp/jwt.h>
#include <openssl/err.h>
#include <openssl/evp.h>

#include "core/base/input_error.hpp"
#include "server/ops/access/secret.hpp"

namespace helipad::ops {
namespace {

// RFC 7518, sections 3.2 to 3.4.
constexpr std::size_t min_hs256_bytes = 32;
constexpr int min_rsa_bits = 2048;
constexpr std::size_t es256_signature_bytes = 64;

bool is_p256(const EVP_PKEY& key) {
    std::array<char, 64> group{};
    return EVP_PKEY_get_group_name(&key, group.data(), group.size(), nullptr) == 1 &&
           std::string_view(group.data()) == SN_X9_62_prime256v1;
}

}  // namespace

template <typename Algorithm>
TokenKey::TokenKey(const Algorithm& algorithm, bool can_sign)
    : name_(algorithm.name()),
      can_sign_(can_sign),
      sign_(std::bind_front(&Algorithm::sign, algorithm)),
      verify_(std::bind_front(&Algorithm::verify, algorithm)) {}

TokenKey TokenKey::from_pem(const std::string& pem) {
    const bool is_private = pem.find("PRIVATE KEY-----") != std::string::npos;
    const std::string public_pem = is_private ? "" : pem;
    const std::string private_pem = is_private ? pem : "";
    try {
        const auto key =
            is_private ? jwt::helper::load_private_key_from_string(pem) : jwt::helper::load_public_key_from_string(pem);
        if (is_p256(*key.get())) return {jwt::algorithm::es256(public_pem, private_pem), is_private};
        if (EVP_PKEY_is_a(key.get(), "ED25519") == 1 || EVP_PKEY_is_a(key.get(), "ED448") == 1)
            return {jwt::algorithm::eddsa(public_pem, private_pem, "", "", "EdDSA"), is_private};
        if (EVP_PKEY_is_a(key.get(), "RSA") != 1)
            throw InputError("a token key is RSA (for RS256), P-256 (for ES256), or Ed25519 or Ed448 (for EdDSA)");
        if (EVP_PKEY_get_bits(key.get()) < min_rsa_bits)
            throw InputError(fmt::format("an RSA key needs at least {} bits", min_rsa_bits));
        return {jwt::algorithm::rs256(public_pem, private_pem), is_private};
    } catch (const std::system_error&) {
        ERR_clear_error();
        throw InputError("expected a public key or a certificate in PEM form, or a private key without a password");
    }
}

TokenKey TokenKey::from_secret(const std::string& secret) {
    if (secret.size() < min_hs256_bytes) {
        throw InputError(
            fmt::format("an HS256 secret needs at least {} bytes; `openssl rand -hex 32` makes one", min_hs256_bytes));
    }
    TokenKey key(jwt::algorithm::hs256(secret), true);
    // jwt-cpp's own comparison makes no promise about its timing.
    key.verify_ = [sign = key.sign_](const std::string& data, const std::string& signature, std::error_code& error) {
        if (!constant_time_equal(signature, sign(data, error)))
            error = jwt::error::signature_verification_error::invalid_signature;
    };
    return key;
}

void TokenKey::verify(const std::string& data, const std::string& signature, std::error_code& error) const {
    if (name_ == "ES256" && signature.size() != es256_signature_bytes) {
        error = jwt::error::signature_verification_error::invalid_signature;
        return;
    }
    verify_(data, signature, error);
    // What is left in this thread's queue would be blamed on the next TLS call.
    ERR_clear_error();
}

}  // namespace helipad::ops
