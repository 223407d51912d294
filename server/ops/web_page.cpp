#include "server/ops/web_page.hpp"

#include <string>
#include <vector>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "server/net/http/header_list.hpp"
#include "server/ops/web_files.hpp"

namespace helipad::ops {
namespace {

constexpr const char* content_security_policy =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

// As in "q=0.000".
bool is_zero_weight(std::string_view parameter) {
    return boost::istarts_with(parameter, "q=0") && parameter.find_first_not_of("0.", 2) == std::string_view::npos;
}

bool accepts_gzip(std::string_view accepted) {
    bool accepts_any = false;
    for (const std::string_view item : net::split_list(accepted)) {
        const std::vector<std::string_view> parts = net::split_list(item, ';');
        if (parts.empty()) continue;
        if (boost::iequals(parts.front(), "gzip")) return !is_zero_weight(parts.back());
        if (parts.front() == "*") accepts_any = !is_zero_weight(parts.back());
    }
    return accepts_any;
}

net::HttpResponse serve_web_file(const WebFile& file, const net::HttpRequest& request) {
    const bool gzip = accepts_gzip(request.accept_encoding);
    const std::string tag = fmt::format("\"{}{}\"", file.hash, gzip ? "-gzip" : "");
    net::HttpResponse response{
        .content_type = std::string(file.content_type),
        // Every name but the page's holds a hash of the content.
        .cache_control = file.path == "/" ? "no-cache" : "public, max-age=31536000, immutable",
        .headers = {{"ETag", tag}, {"Vary", "Accept-Encoding"}, {"Content-Security-Policy", content_security_policy}}};
    if (request.if_none_match == "*" || request.if_none_match.find(tag) != std::string_view::npos) {
        response.status = 304;
        return response;
    }
    if (gzip) response.headers.emplace_back("Content-Encoding", "gzip");
    response.static_body = gzip ? file.gzipped : file.plain;
    return response;
}

}  // namespace

net::HttpRoutes web_page_routes() {
    net::HttpRoutes routes;
    for (const WebFile& file : web_files()) {
        routes.emplace(file.path, [&file](const net::HttpRequest& request, const net::HttpResponder& reply) {
            reply(serve_web_file(file, request));
        });
    }
    return routes;
}

}  // namespace helipad::ops
