#include "server/ops/access/token_key.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <system_error>

#include <fmt/format.h>
#include <jwt-cpp/jwt.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>

#include "protocol/input_error.hpp"
#include "server/ops/access/secret.hpp"

namespace helipad::ops {
namespace {

// RFC 7518, section 3.2: no shorter than the hash.
constexpr std::size_t min_hs256_bytes = 32;
constexpr std::size_t es256_signature_bytes = 64;

[[noreturn]] void refuse_key(std::string_view origin, std::string_view cause) {
    ERR_clear_error();
    throw InputError(fmt::format("{}: {}", origin, cause));
}

// Taken for an HS256 secret, a public key would let anyone sign. These are JWK, OpenSSH, and PEM without its frame.
bool looks_like_a_public_key(std::string_view text) {
    constexpr std::array marks{"\"kty\"",      "ssh-ed25519 ", "ssh-rsa ",         "ecdsa-sha2-",    "PUBLIC KEY",
                               "MFkwEwYHKoZI", "MCowBQYDK2Vw", "MEMwBQYDK2VxAzoA", "MIIBIjANBgkqhki"};
    return std::ranges::any_of(marks, [&](const char* mark) { return text.find(mark) != std::string_view::npos; });
}

std::shared_ptr<EVP_PKEY> parse_pem_key(const std::string& pem, bool is_private) {
    const std::shared_ptr<BIO> bio(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
    // Without this, OpenSSL would wait for a password at the terminal.
    const auto no_password = [](char*, int, int, void*) { return -1; };
    return {(is_private ? PEM_read_bio_PrivateKey : PEM_read_bio_PUBKEY)(bio.get(), nullptr, no_password, nullptr),
            EVP_PKEY_free};
}

bool is_p256(const EVP_PKEY& key) {
    std::array<char, 64> group{};
    return EVP_PKEY_get_group_name(&key, group.data(), group.size(), nullptr) == 1 &&
           std::string_view(group.data()) == SN_X9_62_prime256v1;
}

}  // namespace

template <typename Algorithm>
void TokenKey::use(const Algorithm& algorithm) {
    algorithm_ = algorithm.name();
    sign_ = [algorithm](const std::string& data) {
        std::error_code error;
        std::string signature = algorithm.sign(data, error);
        if (error) throw std::system_error(error, "cannot sign");
        return signature;
    };
    verify_ = [algorithm](const std::string& data, const std::string& signature) {
        std::error_code error;
        algorithm.verify(data, signature, error);
        return !error;
    };
}

TokenKey::TokenKey(const std::string& text, std::string_view origin) {
    if (text.find("-----BEGIN") != std::string::npos) {
        take_pem(text, origin);
    } else {
        take_secret(text, origin);
    }
}

bool TokenKey::verify(const std::string& data, const std::string& signature) const {
    if (algorithm_ == "ES256" && signature.size() != es256_signature_bytes) return false;
    const bool right = verify_(data, signature);
    // What is left in this thread's queue would be blamed on the next TLS call.
    ERR_clear_error();
    return right;
}

void TokenKey::take_pem(const std::string& pem, std::string_view origin) {
    can_sign_ = pem.find("PRIVATE KEY-----") != std::string::npos;
    const std::shared_ptr<EVP_PKEY> key = parse_pem_key(pem, can_sign_);
    if (!key) refuse_key(origin, "expected a public key in PEM form, or a private one without a password");
    const std::string public_pem = can_sign_ ? "" : pem;
    const std::string private_pem = can_sign_ ? pem : "";
    try {
        if (is_p256(*key)) {
            use(jwt::algorithm::es256(public_pem, private_pem));
        } else if (EVP_PKEY_is_a(key.get(), "ED25519") == 1 || EVP_PKEY_is_a(key.get(), "ED448") == 1) {
            use(jwt::algorithm::eddsa(public_pem, private_pem, "", "", "EdDSA"));
        } else {
            refuse_key(origin, "a token key is P-256 (for ES256), or Ed25519 or Ed448 (for EdDSA)");
        }
    } catch (const std::system_error& error) {
        refuse_key(origin, fmt::format("the key cannot be used: {}", error.what()));
    }
    ERR_clear_error();
}

void TokenKey::take_secret(const std::string& secret, std::string_view origin) {
    if (looks_like_a_public_key(secret)) {
        refuse_key(origin, "this looks like a public key; give it in PEM form, with its BEGIN and END lines");
    }
    std::error_code ignored;
    if (secret.ends_with(".pem") || secret.ends_with(".key") || std::filesystem::exists(secret, ignored)) {
        refuse_key(origin,
                   "this looks like a file's name, and would be taken for the secret; use the option's -file form");
    }
    if (secret.size() < min_hs256_bytes) {
        refuse_key(origin, fmt::format("an HS256 secret needs at least {} bytes; `openssl rand -hex 32` makes one",
                                       min_hs256_bytes));
    }
    use(jwt::algorithm::hs256(secret));
    // jwt-cpp's own comparison makes no promise about its timing.
    verify_ = [sign = sign_](const std::string& data, const std::string& signature) {
        return same_secret(signature, sign(data));
    };
}

}  // namespace helipad::ops
