#include "server/room/session/goodbye.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/wire/limits.hpp"

namespace helipad::room {

v1::Goodbye make_goodbye(v1::Goodbye::Reason reason, std::string detail) {
    v1::Goodbye message;
    message.set_reason(reason);
    message.set_detail(std::move(detail));
    return message;
}

v1::Goodbye shutting_down() {
    return make_goodbye(v1::Goodbye::SHUTTING_DOWN, "the server is shutting down");
}

v1::Goodbye unknown_resume_token() {
    return make_goodbye(v1::Goodbye::RESUME_FAILED, "the resume token is wrong, or its character is gone; join anew");
}

v1::Goodbye replaced_by_newer_session() {
    return make_goodbye(v1::Goodbye::REPLACED, "this player has joined again from elsewhere");
}

v1::Goodbye too_many_refusals() {
    return make_goodbye(v1::Goodbye::TOO_MANY_REFUSALS,
                        fmt::format("more than {} messages were refused in {} s", flood_refusals, flood_seconds));
}

v1::Goodbye timed_out(std::string_view awaited) {
    return make_goodbye(v1::Goodbye::TIMED_OUT,
                        fmt::format("timed out: no {} for {} s", awaited, protocol::connection_timeout.count()));
}

std::optional<v1::Goodbye> check_too_slow(const Connection& connection, Time now) {
    constexpr std::size_t max_backlog_bytes = std::size_t{8} << 20U;
    // With the extra second, a silent client is reported as timed out instead of too slow.
    constexpr Duration max_unread_time = protocol::connection_timeout + std::chrono::seconds(1);
    if (connection.backlog() <= max_backlog_bytes && now - connection.last_read() < max_unread_time)
        return std::nullopt;
    return make_goodbye(v1::Goodbye::TOO_SLOW, "too slow: the client does not read what it is sent");
}

std::optional<v1::Goodbye> check_protocol_version(const v1::Join& join) {
    if (join.protocol() == 0 || join.protocol() == protocol::version) return std::nullopt;
    return make_goodbye(v1::Goodbye::UNSUPPORTED_PROTOCOL, fmt::format("this server speaks protocol version {}, not {}",
                                                                       protocol::version, join.protocol()));
}

}  // namespace helipad::room
