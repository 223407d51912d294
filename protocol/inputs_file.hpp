#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/input_error.hpp"
#include "protocol/helipad.pb.h"

// The JSON lines that `simulate` and `send` play.
namespace helipad::protocol {

// An operator command that moves an entity.
struct PlaceCommand {
    std::string entity;
    std::array<double, 3> position{};
    std::optional<std::array<double, 4>> rotation;
};

struct InputLine {
    std::string origin;  // FILE:LINE
    std::int64_t tick = 0;
    std::string player;  // empty if left out
    std::optional<PlaceCommand> place;
    std::string text;  // the message as a JSON client would send it; empty if `place` is set

    // Throws InputError if `text` is no client message.
    [[nodiscard]] v1::ClientMessage message() const;
};

// In tick order. Both throw InputError.
std::vector<InputLine> read_inputs(const std::filesystem::path& file);
std::vector<InputLine> parse_inputs(std::string_view text, const std::string& file_name);

// Throws InputError for the first message of a player who has no join.
void require_joins(const std::vector<InputLine>& lines);

}  // namespace helipad::protocol
