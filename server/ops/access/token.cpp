#include "server/ops/access/token.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <jwt-cpp/base.h>
#include <nlohmann/json.hpp>

#include "protocol/input_error.hpp"
#include "protocol/limits.hpp"
#include "protocol/text.hpp"

namespace helipad::ops {
namespace {

using Json = nlohmann::json;
using Base64 = jwt::alphabet::base64url;

constexpr const char* our_audience = "helipad";

std::string encode_part(const std::string& bytes) {
    return jwt::base::trim<Base64>(jwt::base::encode<Base64>(bytes));
}

// Only the one spelling that encode_part would give.
std::optional<std::string> decode_part(std::string_view part) {
    try {
        std::string bytes = jwt::base::decode<Base64>(jwt::base::pad<Base64>(std::string(part)));
        return encode_part(bytes) == part ? std::optional(std::move(bytes)) : std::nullopt;
    } catch (const std::runtime_error&) {
        return std::nullopt;
    }
}

// Anything but an object means that it could not be read.
Json parse_part(std::string_view part) {
    bool too_deep = false;
    const auto watch_depth = [&](int depth, Json::parse_event_t, const Json&) {
        too_deep = too_deep || depth > max_token_depth;
        return !too_deep;
    };
    const Json parsed = Json::parse(decode_part(part).value_or(""), watch_depth, false);
    return too_deep ? Json() : parsed;
}

bool is_name(const std::string& text) {
    return !text.empty() && text.size() <= protocol::max_name_bytes && protocol::printable(text) == text;
}

bool holds_name(const Json& claim) {
    return claim.is_string() && is_name(claim.get<std::string>());
}

std::string not_a_name(std::string_view what) {
    return fmt::format("{} must be text of 1 to {} bytes, without control characters", what, protocol::max_name_bytes);
}

std::optional<std::string> fault_in_times(const Json& claims, WallTime now) {
    const double seconds = std::chrono::duration<double>(now.time_since_epoch()).count();
    const Json expiry = claims.value("exp", Json());
    const Json start = claims.value("nbf", Json(0));
    if (!expiry.is_number()) return "the token needs `exp`, in seconds since 1970";
    if (!start.is_number()) return "the token's `nbf` must be in seconds since 1970";
    if (seconds >= expiry.get<double>()) return "the token has expired";
    if (seconds < start.get<double>()) return "the token is not valid yet";
    return std::nullopt;
}

std::optional<std::string> fault_in_claims(const Json& claims, WallTime now) {
    if (auto fault = fault_in_times(claims, now)) return fault;
    if (!holds_name(claims.value("sub", Json()))) return not_a_name("the token's `sub`");
    if (claims.contains("room") && !holds_name(claims["room"])) return not_a_name("the token's `room`");
    // An account service may sign tokens for other uses with the same key.
    const Json audience = claims.value("aud", Json(our_audience));
    const auto is_ours = [](const Json& name) { return name == our_audience; };
    if (!is_ours(audience) && !(audience.is_array() && std::ranges::any_of(audience, is_ours))) {
        return fmt::format("the token is for another service: its `aud` lacks \"{}\"", our_audience);
    }
    return std::nullopt;
}

}  // namespace

std::string make_token(const TokenKey& key, const Claims& claims, WallTime expiry) {
    if (!key.can_sign()) throw InputError("a public key cannot sign a token: give the private key");
    if (!is_name(claims.player)) throw InputError(not_a_name("the player's name"));
    if (claims.room && !is_name(*claims.room)) throw InputError(not_a_name("the room's name"));
    Json payload{{"sub", claims.player},
                 {"exp", std::chrono::ceil<std::chrono::seconds>(expiry.time_since_epoch()).count()}};
    if (claims.room) payload["room"] = *claims.room;
    const Json header{{"alg", key.algorithm()}, {"typ", "JWT"}};
    const std::string data = encode_part(header.dump()) + '.' + encode_part(payload.dump());
    return data + '.' + encode_part(key.sign(data));
}

std::variant<Claims, TokenFault> read_token(const TokenKey& key, std::string_view token, WallTime now) {
    if (token.size() > max_token_bytes) return TokenFault{fmt::format("a token is at most {} bytes", max_token_bytes)};
    if (std::ranges::count(token, '.') != 2) return TokenFault{"the token is not a signed JWT"};

    // The signature comes first, so that no stranger's JSON is parsed.
    const std::string data(token.substr(0, token.rfind('.')));
    const std::optional<std::string> signature = decode_part(token.substr(data.size() + 1));
    if (!signature || !key.verify(data, *signature)) {
        return TokenFault{fmt::format("the token is not signed with this server's {} key", key.algorithm())};
    }

    const Json header = parse_part(data.substr(0, data.find('.')));
    const Json claims = parse_part(data.substr(data.find('.') + 1));
    if (!header.is_object() || !claims.is_object()) {
        return TokenFault{fmt::format("a token's parts are JSON objects, at most {} deep", max_token_depth)};
    }
    if (header.value("alg", Json()) != key.algorithm() || header.contains("crit")) {
        return TokenFault{fmt::format("the token's header must name {}, and have no `crit`", key.algorithm())};
    }
    if (auto fault = fault_in_claims(claims, now)) return TokenFault{std::move(*fault)};
    Claims read{.player = claims["sub"].get<std::string>()};
    if (claims.contains("room")) read.room = claims["room"].get<std::string>();
    return read;
}

}  // namespace helipad::ops
