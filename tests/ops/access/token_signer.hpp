#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string>

#include <nlohmann/json.hpp>
#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/pem.h>

#include "tests/ops/access/test_tokens.hpp"
#include "tests/support/process.hpp"

namespace helipad::testing {

// An account service's new key pair, which signs and publishes without the server's code or jwt-cpp.
class TokenSigner {
public:
    // RS256, ES256 or EdDSA.
    TokenSigner(std::string algorithm, std::string id, std::size_t rsa_bits = 2048)
        : algorithm_(std::move(algorithm)),
          id_(std::move(id)),
          key_(algorithm_ == "RS256"   ? EVP_PKEY_Q_keygen(nullptr, nullptr, "RSA", rsa_bits)
               : algorithm_ == "ES256" ? EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256")
                                       : EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"),
               EVP_PKEY_free) {
        const std::shared_ptr<BIO> file(BIO_new_file(files_.path("key").c_str(), "w"), BIO_free);
        PEM_write_bio_PrivateKey(file.get(), key_.get(), nullptr, nullptr, 0, nullptr, nullptr);
    }

    // With an empty `kid`, the header has none.
    [[nodiscard]] std::string token(const nlohmann::json& claims, const std::string& kid) const {
        nlohmann::json header{{"alg", algorithm_}, {"typ", "JWT"}};
        if (!kid.empty()) header["kid"] = kid;
        const std::string data = base64url(header.dump()) + '.' + base64url(claims.dump());
        return data + '.' + base64url(sign(data));
    }
    [[nodiscard]] std::string token(const nlohmann::json& claims) const { return token(claims, id_); }

    [[nodiscard]] nlohmann::json jwk() const {
        nlohmann::json jwk{{"alg", algorithm_}, {"kid", id_}, {"use", "sig"}};
        if (algorithm_ == "RS256") {
            jwk.update({{"kty", "RSA"}, {"n", number(OSSL_PKEY_PARAM_RSA_N, 256)}, {"e", "AQAB"}});
        } else if (algorithm_ == "ES256") {
            jwk.update({{"kty", "EC"},
                        {"crv", "P-256"},
                        {"x", number(OSSL_PKEY_PARAM_EC_PUB_X, 32)},
                        {"y", number(OSSL_PKEY_PARAM_EC_PUB_Y, 32)}});
        } else {
            std::string point(32, '\0');
            std::size_t size = point.size();
            EVP_PKEY_get_raw_public_key(key_.get(), bytes_of(point), &size);
            jwk.update({{"kty", "OKP"}, {"crv", "Ed25519"}, {"x", base64url(point)}});
        }
        return jwk;
    }

    [[nodiscard]] std::string private_pem() const { return files_.read("key"); }
    [[nodiscard]] std::string public_pem() const { return openssl({"pkey", "-pubout", "-in"}); }
    [[nodiscard]] std::string certificate() const { return openssl({"x509", "-new", "-subj", "/CN=accounts", "-key"}); }
    // What the openssl program prints when the key's file follows these arguments.
    [[nodiscard]] std::string openssl(std::vector<std::string> command) const {
        command.insert(command.begin(), HELIPAD_OPENSSL);
        command.push_back(files_.path("key"));
        Process process(command);
        if (process.wait() != 0) throw std::runtime_error(process.errors());
        return process.output();
    }

private:
    static unsigned char* bytes_of(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

    static std::string padded(const BIGNUM* value, int size) {
        std::string bytes(size, '\0');
        BN_bn2binpad(value, bytes_of(bytes), size);
        return bytes;
    }

    [[nodiscard]] std::string number(const char* name, int size) const {
        BIGNUM* value = nullptr;
        EVP_PKEY_get_bn_param(key_.get(), name, &value);
        return base64url(padded(std::shared_ptr<BIGNUM>(value, BN_free).get(), size));
    }

    [[nodiscard]] std::string sign(std::string data) const {
        const std::shared_ptr<EVP_MD_CTX> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
        EVP_DigestSignInit(context.get(), nullptr, algorithm_ == "EdDSA" ? nullptr : EVP_sha256(), nullptr, key_.get());
        std::string signature(512, '\0');
        std::size_t size = signature.size();
        EVP_DigestSign(context.get(), bytes_of(signature), &size, bytes_of(data), data.size());
        if (algorithm_ != "ES256") return signature.substr(0, size);
        const unsigned char* der = bytes_of(signature);
        const std::shared_ptr<ECDSA_SIG> pair(d2i_ECDSA_SIG(nullptr, &der, static_cast<long>(size)), ECDSA_SIG_free);
        return padded(ECDSA_SIG_get0_r(pair.get()), 32) + padded(ECDSA_SIG_get0_s(pair.get()), 32);
    }

    std::string algorithm_, id_;
    std::shared_ptr<EVP_PKEY> key_;
    TempFolder files_;
};

}  // namespace helipad::testing
