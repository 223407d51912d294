#pragma once

#include <optional>
#include <string>

#include "protocol/helipad.pb.h"
#include "server/room/replication/connection.hpp"

namespace helipad::room {

v1::Goodbye make_goodbye(v1::Goodbye::Reason reason, std::string detail);
v1::Goodbye shutting_down();
v1::Goodbye unknown_resume_token();
v1::Goodbye replaced_by_newer_session();
v1::Goodbye too_many_refusals();
// `awaited` names what did not arrive.
v1::Goodbye timed_out(std::string_view awaited);

// Nothing while the client reads what it is sent.
std::optional<v1::Goodbye> check_too_slow(const Connection& connection, Time now);
// Nothing if the join speaks our version.
std::optional<v1::Goodbye> check_protocol_version(const v1::Join& join);

}  // namespace helipad::room
