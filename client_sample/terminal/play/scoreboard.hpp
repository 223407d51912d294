#pragma once

#include <string>

#include "client_sample/terminal/common/canvas.hpp"
#include "protocol/helipad.pb.h"

// What a world's scripts show. All of it is safe to print.
namespace helipad::terminal {

// On one line, without quotes or brackets.
std::string format_value(const google::protobuf::Value& value);

// Writes `banner` across the top, and lists the other keys down the left.
void draw_public_state(Canvas& canvas, const google::protobuf::Struct& state);

}  // namespace helipad::terminal
