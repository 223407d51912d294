#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace helipad::ops {

// What tokens are signed with. The key alone decides the algorithm.
class TokenKey {
public:
    // A P-256 (ES256) or Ed25519 or Ed448 (EdDSA) key in PEM, or else an HS256 secret. Throws InputError, which names
    // `origin` and never quotes the text.
    TokenKey(const std::string& text, std::string_view origin);

    // As a token's header spells it.
    [[nodiscard]] const std::string& algorithm() const { return algorithm_; }
    // False for a public key.
    [[nodiscard]] bool can_sign() const { return can_sign_; }
    [[nodiscard]] std::string sign(const std::string& data) const { return sign_(data); }
    [[nodiscard]] bool verify(const std::string& data, const std::string& signature) const;

private:
    void take_pem(const std::string& pem, std::string_view origin);
    void take_secret(const std::string& secret, std::string_view origin);
    template <typename Algorithm>
    void use(const Algorithm& algorithm);

    std::string algorithm_;
    bool can_sign_ = true;
    std::function<std::string(const std::string& data)> sign_;
    std::function<bool(const std::string& data, const std::string& signature)> verify_;
};

}  // namespace helipad::ops
