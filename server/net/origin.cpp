#include "server/net/origin.hpp"

#include <algorithm>

namespace helipad::net {
namespace {

constexpr std::string_view after_scheme = "://";

bool is_word(std::string_view text, std::string_view punctuation) {
    return !text.empty() && std::ranges::all_of(text, [&](char c) {
        return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || punctuation.find(c) != std::string_view::npos;
    });
}

}  // namespace

std::optional<std::string> normal_origin(std::string_view text) {
    std::string origin(text);
    for (char& c : origin) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    if (origin.ends_with('/')) origin.pop_back();
    const std::size_t split = origin.find(after_scheme);
    if (split == std::string::npos) return std::nullopt;
    const std::string scheme = origin.substr(0, split);
    if ((scheme == "http" && origin.ends_with(":80")) || (scheme == "https" && origin.ends_with(":443"))) {
        origin.erase(origin.rfind(':'));
    }
    const std::string_view host = std::string_view(origin).substr(split + after_scheme.size());
    if (!is_word(scheme, "+-.") || !is_word(host, "-._:[]")) return std::nullopt;
    return origin;
}

bool origin_allowed(std::string_view origin, std::string_view host, std::span<const std::string> also_allowed) {
    if (std::ranges::find(also_allowed, any_origin) != also_allowed.end()) return true;
    const std::optional<std::string> page = normal_origin(origin);
    if (!page) return false;
    // The scheme is the page's own, as a proxy may have ended TLS on the way here.
    const std::string server = page->substr(0, page->find(after_scheme)).append(after_scheme).append(host);
    return page == normal_origin(server) || std::ranges::find(also_allowed, *page) != also_allowed.end();
}

}  // namespace helipad::net
