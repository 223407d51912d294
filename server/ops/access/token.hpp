#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "server/ops/access/token_key.hpp"

// JSON Web Tokens that admit a player.
namespace helipad::ops {

using WallTime = std::chrono::system_clock::time_point;

inline constexpr std::size_t max_token_bytes = 4096;
inline constexpr int max_token_depth = 8;

struct Claims {
    std::string player;
    std::optional<std::string> room;  // nothing for any
};

// Why a token admits nobody, for its bearer to read. It quotes nothing from the token.
struct TokenFault {
    std::string reason;
};

// Throws InputError for a key that cannot sign, and for claims that read_token would refuse.
std::string make_token(const TokenKey& key, const Claims& claims, WallTime expiry);

std::variant<Claims, TokenFault> read_token(const TokenKey& key, std::string_view token, WallTime now);

}  // namespace helipad::ops
