#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/movement/entities/entity.hpp"

// What scripts ask of the server around them, and what it tells them.
namespace helipad::script {

// For a call's request, and for its reply.
inline constexpr std::size_t max_backend_bytes = std::size_t{64} << 10U;

struct BackendCall {
    std::uint64_t id;
    std::string request;
};

struct PlayerKick {
    sim::EntityId player;
    std::string reason;
};

struct PlayerMove {
    std::vector<sim::EntityId> players;
    std::string room, world;          // either may be empty
    std::optional<std::string> data;  // JSON, in place of what each player joined with
};

using ServerRequest = std::variant<BackendCall, PlayerKick, PlayerMove>;

// These depend on more than the world, so recordings hold them.
struct ExternalEvent {
    // Recordings hold these numbers.
    enum class Kind : std::uint8_t { backend_reply, backend_error, admin_message, move_failure };
    Kind kind;
    std::uint64_t id = 0;  // of the call, or of the player who stays
    std::string text;      // the response, the message's type, or the reason
    std::string json;      // the message's argument
};

}  // namespace helipad::script
