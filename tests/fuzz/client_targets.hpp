#pragma once

#include <string_view>

// What a server sends, through helipad.h. Each is false if the client had no character to draw at the end.
namespace helipad::testing {

// The parts are whole packets.
bool play_server_packets(std::string_view input);

// A part is a letter and then a ServerMessage, or a ServerPacket without its header. The framing is always valid, so
// that changes to the input reach the world and the prediction.
inline constexpr char message_part = 'M';
inline constexpr char packet_part = 'P';
bool play_server_messages(std::string_view input);

}  // namespace helipad::testing
