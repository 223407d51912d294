#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace helipad::net {

inline constexpr std::string_view any_origin = "*";

// SCHEME://HOST[:PORT] as a browser writes it: in lower case, and without a default port or a final slash.
// Nothing if the text has another form.
std::optional<std::string> normalize_origin(std::string_view text);

// Whether a page from `origin` may open a WebSocket to the server that it called `host`.
bool origin_allowed(std::string_view origin, std::string_view host, std::span<const std::string> also_allowed);

}  // namespace helipad::net
