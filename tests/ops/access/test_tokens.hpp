#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include <openssl/evp.h>
#include <openssl/hmac.h>

// Tokens of any content, made without the server's code.
namespace helipad::testing {

inline std::string base64url(std::string_view bytes) {
    std::string text(bytes.size() * 2 + 4, '\0');
    text.resize(static_cast<std::size_t>(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                                                         reinterpret_cast<const unsigned char*>(bytes.data()),
                                                         static_cast<int>(bytes.size()))));
    std::erase(text, '=');
    std::ranges::replace(text, '+', '-');
    std::ranges::replace(text, '/', '_');
    return text;
}

inline std::string hs256_token(std::string_view secret, std::string_view claims,
                               std::string_view header = R"({"alg":"HS256"})") {
    const std::string data = base64url(header) + '.' + base64url(claims);
    std::array<char, 32> signature{};
    HMAC(EVP_sha256(), secret.data(), static_cast<int>(secret.size()),
         reinterpret_cast<const unsigned char*>(data.data()), data.size(),
         reinterpret_cast<unsigned char*>(signature.data()), nullptr);
    return data + '.' + base64url({signature.data(), signature.size()});
}

inline std::string unsigned_token(std::string_view claims, const std::string& algorithm = "none") {
    return base64url(R"({"alg":")" + algorithm + "\"}") + '.' + base64url(claims) + '.';
}

// With other claims under the old signature.
inline std::string altered_token(const std::string& token, std::string_view claims) {
    return token.substr(0, token.find('.') + 1) + base64url(claims) + token.substr(token.rfind('.'));
}

}  // namespace helipad::testing
