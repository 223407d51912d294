#include "server/ops/access/token.hpp"

#include <algorithm>
#include <stdexcept>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <jwt-cpp/traits/nlohmann-json/traits.h>

#include "core/base/input_error.hpp"
#include "core/base/text.hpp"
#include "core/wire/limits.hpp"

namespace helipad::ops {
namespace {

using Json = nlohmann::json;
using JwtTraits = jwt::traits::nlohmann_json;
using DecodedToken = jwt::decoded_jwt<JwtTraits>;
using ClaimContext = jwt::verify_ops::verify_context<JwtTraits>;
using JwtError = jwt::error::token_verification_error;

constexpr const char* default_audience = "helipad";

struct FixedClock {
    WallTime time;
    [[nodiscard]] WallTime now() const { return time; }
};
using Verifier = jwt::verifier<FixedClock, JwtTraits>;

// Only the one spelling that a signer would give.
std::string decode_part(const std::string& part) {
    using Base64 = jwt::alphabet::base64url;
    std::string bytes = jwt::base::decode<Base64>(jwt::base::pad<Base64>(part));
    if (jwt::base::trim<Base64>(jwt::base::encode<Base64>(bytes)) != part) throw std::invalid_argument("not base64url");
    return bytes;
}

std::optional<DecodedToken> decode_token(std::string_view text) {
    try {
        return DecodedToken(std::string(text), decode_part);
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

// Null if it is missing.
Json claim_of(const DecodedToken& token, const std::string& name) {
    return token.has_payload_claim(name) ? token.get_payload_claim(name).to_json() : Json();
}

bool is_name(const std::string& text) {
    return !text.empty() && text.size() <= protocol::max_name_bytes && printable(text) == text;
}

bool holds_name(const Json& claim) {
    return claim.is_string() && is_name(claim.get<std::string>());
}

std::string not_a_name(std::string_view what) {
    return fmt::format("{} must be text of 1 to {} bytes, without control characters", what, protocol::max_name_bytes);
}

// What jwt-cpp would let pass, or would throw for.
std::optional<std::string> find_format_error(const DecodedToken& token) {
    if (!token.has_algorithm() || !token.get_header_claim("alg").to_json().is_string() ||
        token.has_header_claim("crit"))
        return "the token's header must name its `alg`, and have no `crit`";
    const Json expiry = claim_of(token, "exp");
    const Json start = token.has_not_before() ? claim_of(token, "nbf") : Json(0);
    if (!expiry.is_number()) return "the token needs `exp`, in seconds since 1970";
    if (!start.is_number()) return "the token's `nbf` must be in seconds since 1970";
    return std::nullopt;
}

bool may_have_signed(const TokenKey& key, const DecodedToken& token) {
    return key.name() == token.get_algorithm() &&
           (!key.id || !token.has_key_id() || token.get_header_claim("kid").to_json() == *key.id);
}

// jwt-cpp's errors do not say which claim is at fault, so each of these reports an error of its own.
Verifier::verify_check_fn_t failing_with(JwtError own_error, Verifier::verify_check_fn_t check) {
    return [own_error, check = std::move(check)](const ClaimContext& context, std::error_code& error) {
        try {
            check(context, error);
            if (error) error = own_error;
        } catch (const std::exception&) {
            error = own_error;  // a claim that is null, or a list with more than text
        }
    };
}

// In doubles, as jwt-cpp would round the claim to a second, and overflow on a distant one.
bool time_has_passed(const DecodedToken& token, const std::string& claim, WallTime now) {
    const Json time = claim_of(token, claim);
    return time.is_null() || std::chrono::duration<double>(now.time_since_epoch()).count() >= time.get<double>();
}

std::error_code verify(const DecodedToken& token, const TokenKey& key, const TokenRules& rules, WallTime now) {
    const auto passes_if = [](bool holds) {
        return [holds](const ClaimContext&, std::error_code& error) {
            if (!holds) error = JwtError::token_expired;
        };
    };
    Verifier verifier(FixedClock{now});
    verifier.allow_algorithm(key);
    // A fresh token would be refused whenever its service's clock is ahead of ours.
    verifier.with_claim("iat", passes_if(true));
    verifier.with_claim("nbf", passes_if(time_has_passed(token, "nbf", now)));
    verifier.with_claim("exp", passes_if(!time_has_passed(token, "exp", now)));
    // An account service may sign tokens for other uses with the same key.
    if (rules.audience || token.has_audience()) {
        const jwt::verify_ops::is_subset_claim<JwtTraits> check{{rules.audience.value_or(default_audience)}};
        verifier.with_claim("aud", failing_with(JwtError::audience_missmatch, check));
    }
    if (rules.issuer) {
        const jwt::verify_ops::equals_claim<JwtTraits> check{jwt::basic_claim<JwtTraits>(*rules.issuer)};
        verifier.with_claim("iss", failing_with(JwtError::claim_value_missmatch, check));
    }
    std::error_code error;
    verifier.verify(token, error);
    return error;
}

std::optional<std::string> find_verification_error(const DecodedToken& token, const TokenKeys& keys,
                                                   const TokenRules& rules, WallTime now) {
    for (const TokenKey& key : keys.keys) {
        if (!may_have_signed(key, token)) continue;
        const std::error_code error = verify(token, key, rules, now);
        if (!error) return std::nullopt;
        if (error == JwtError::token_expired)
            return time_has_passed(token, "nbf", now) ? "the token has expired" : "the token is not valid yet";
        if (error == JwtError::audience_missmatch) {
            return fmt::format("the token is for another service: its `aud` lacks \"{}\"",
                               rules.audience.value_or(default_audience));
        }
        if (error == JwtError::claim_value_missmatch)
            return fmt::format("the token is from another service: its `iss` is not \"{}\"", *rules.issuer);
    }
    return "the token is not signed with a key that this server has";
}

}  // namespace

std::string make_token(const TokenKeys& keys, const Claims& claims, WallTime expiry, const TokenRules& rules) {
    const auto key = std::ranges::find_if(keys.keys, &TokenKey::can_sign);
    if (key == keys.keys.end()) throw InputError("a public key cannot sign a token: give the private key, in PEM form");
    if (!is_name(claims.player)) throw InputError(not_a_name("the player's name"));
    if (claims.room && !is_name(*claims.room)) throw InputError(not_a_name("the room's name"));
    auto token = jwt::create<JwtTraits>();
    token.set_type("JWT").set_expires_at(std::chrono::ceil<std::chrono::seconds>(expiry));
    token.set_payload_claim(rules.id_claim, Json(claims.player));
    if (claims.room) token.set_payload_claim("room", Json(*claims.room));
    if (rules.audience) token.set_audience(*rules.audience);
    if (rules.issuer) token.set_issuer(*rules.issuer);
    if (key->id) token.set_key_id(*key->id);
    return token.sign(*key);
}

std::variant<Claims, TokenError> verify_token(const TokenKeys& keys, std::string_view text, WallTime now,
                                              const TokenRules& rules) {
    if (text.size() > max_token_bytes) return TokenError{fmt::format("a token is at most {} bytes", max_token_bytes)};
    const std::optional<DecodedToken> token = decode_token(text);
    if (!token) return TokenError{"the token is not a JWT, which is two JSON objects and a signature in base64url"};
    if (auto problem = find_format_error(*token)) return TokenError{std::move(*problem)};
    if (auto problem = find_verification_error(*token, keys, rules, now)) return TokenError{std::move(*problem)};

    const Json player = claim_of(*token, rules.id_claim);
    if (!holds_name(player)) return TokenError{not_a_name(fmt::format("the token's `{}`", rules.id_claim))};
    Claims read{.player = player.get<std::string>(), .json = Json(token->get_payload_json()).dump()};
    if (!token->has_payload_claim("room")) return read;
    const Json room = claim_of(*token, "room");
    if (!holds_name(room)) return TokenError{not_a_name("the token's `room`")};
    read.room = room.get<std::string>();
    return read;
}

}  // namespace helipad::ops
