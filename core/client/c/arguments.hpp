#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/client/helipad.h"
#include "core/client/link_simulator.hpp"
#include "core/client/session/client_session.hpp"

// Checks what a caller of helipad.h passes in, and converts it. Each function throws CallError, which gives the `name`.
namespace helipad::client::c {

void require_not_null(const void* pointer, std::string_view name);
double finite_argument(double number, std::string_view name);
// Null is the empty text.
std::string_view text_argument(const char* text, std::string_view name);
std::string_view bytes_argument(HelipadBytes bytes, std::string_view name);

SessionOptions session_options_from(const HelipadOptions& options);
// Nothing if they leave the network as it is.
std::optional<LinkConditions> conditions_from(const HelipadLinkConditions& link);

wire::ClientMessage steer_message(double x, double y, const double* yaw, double axis);
wire::ClientMessage camera_message(const HelipadQuat* rotation, const HelipadVec3* position);
wire::ClientMessage send_to_message(std::uint32_t entity, const char* type, const char* value);
wire::ClientMessage tile_query_message(const HelipadTileQuery* query);

inline HelipadBytes bytes_of(const std::string& bytes) {
    return {reinterpret_cast<const std::uint8_t*>(bytes.data()), static_cast<std::uint32_t>(bytes.size())};
}

}  // namespace helipad::client::c
