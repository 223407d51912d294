#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace helipad::net {

struct HttpRequest {
    std::string method;
    std::string path;  // still percent-encoded
    std::string query;
    std::string body;  // at most 64 kB
    // Empty if they were not sent.
    std::string authorization;
    std::string accept_encoding;
    std::string if_none_match;
    std::string address;  // the caller's
};

struct HttpResponse {
    unsigned status = 200;
    std::string body;
    std::string content_type = "text/plain; charset=utf-8";
    std::string cache_control = "no-store";
    std::vector<std::pair<std::string, std::string>> headers;
    // Follows `body` without being copied, so it must outlive the server.
    std::string_view static_body;
};

// Call it once, from any thread, now or later.
using HttpResponder = std::function<void(HttpResponse)>;
// Called on the network thread, so it must not wait.
using HttpHandler = std::function<void(const HttpRequest&, HttpResponder)>;
// By path. A key whose last part is a star takes every path below it, with any method; the others answer GET and HEAD.
using HttpRoutes = std::map<std::string, HttpHandler, std::less<>>;

}  // namespace helipad::net
