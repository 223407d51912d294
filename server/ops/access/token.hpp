#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "server/ops/access/token_keys.hpp"

// JSON Web Tokens that admit a player.
namespace helipad::ops {

using WallTime = std::chrono::system_clock::time_point;

inline constexpr std::size_t max_token_bytes = 4096;

// What an account service's tokens look like.
struct TokenRules {
    std::optional<std::string> audience;  // without one, `aud` may be missing, or hold "helipad"
    std::optional<std::string> issuer;    // without one, any
    std::string id_claim = "sub";         // the player's name
};

struct Claims {
    std::string player;
    std::optional<std::string> room;  // nothing for any
    std::string json;                 // all of a verified token's claims
};

// Why a token is refused. The client is told this, so it quotes nothing from the token.
struct TokenError {
    std::string reason;
};

// With the first key that can sign. Throws InputError if none can, and for claims that verify_token would refuse.
std::string make_token(const TokenKeys& keys, const Claims& claims, WallTime expiry, const TokenRules& rules = {});

std::variant<Claims, TokenError> verify_token(const TokenKeys& keys, std::string_view text, WallTime now,
                                              const TokenRules& rules = {});

}  // namespace helipad::ops
