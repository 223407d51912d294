#include "server/net/http/origin.hpp"

#include <algorithm>

#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>

namespace helipad::net {

std::optional<std::string> normalize_origin(std::string_view text) {
    const auto parsed = boost::urls::parse_absolute_uri(text);
    if (!parsed) return std::nullopt;
    boost::urls::url url(*parsed);
    if (url.has_userinfo() || url.has_query() || !url.encoded_segments().empty()) return std::nullopt;
    // A URL may hold a star, but it would be taken for a wildcard and match nothing.
    if (url.host().empty() || url.host().find('*') != std::string::npos) return std::nullopt;
    if (url.has_port() && url.port_number() == 0) return std::nullopt;
    if (url.port_number() == boost::urls::default_port(url.scheme_id())) url.remove_port();
    return std::string(url.normalize().encoded_origin());
}

bool origin_allowed(std::string_view origin, std::string_view host, std::span<const std::string> also_allowed) {
    if (std::ranges::find(also_allowed, any_origin) != also_allowed.end()) return true;
    const std::optional<std::string> page = normalize_origin(origin);
    if (!page) return false;
    // The scheme is the page's own, as a proxy may have ended TLS on the way here.
    const std::string server = std::string(boost::urls::url_view(*page).scheme()).append("://").append(host);
    return page == normalize_origin(server) || std::ranges::find(also_allowed, *page) != also_allowed.end();
}

}  // namespace helipad::net
