#include "server/ops/admin/admin.hpp"

#include <array>
#include <cstddef>
#include <ranges>
#include <utility>

#include <boost/url/pct_string_view.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "server/ops/admin/operations.hpp"

namespace helipad::ops::admin {
namespace {

constexpr std::string_view root = "/v1/admin";

void describe_api(const ApiCall& call) {
    call.reply({.content_type = "application/json", .static_body = openapi()});
}

struct ApiRoute {
    std::string_view method;
    std::string_view path;  // below the root
    void (*operation)(const ApiCall&);
};

constexpr std::array routes{
    ApiRoute{"GET", "/openapi.json", describe_api},
    ApiRoute{"POST", "/drain", drain},
    ApiRoute{"GET", "/rooms", list_all_rooms},
    ApiRoute{"POST", "/rooms", create_room},
    ApiRoute{"DELETE", "/rooms/{room}", close_room},
    ApiRoute{"POST", "/rooms/{room}/save", save_room},
    ApiRoute{"POST", "/rooms/{room}/messages", send_message},
    ApiRoute{"GET", "/rooms/{room}/players", list_players},
    ApiRoute{"DELETE", "/rooms/{room}/players/{player}", remove_player},
    ApiRoute{"GET", "/rooms/{room}/entities", list_entities},
    ApiRoute{"POST", "/rooms/{room}/entities", spawn_entity},
    ApiRoute{"GET", "/rooms/{room}/entities/{entity}", inspect_entity},
    ApiRoute{"DELETE", "/rooms/{room}/entities/{entity}", remove_entity},
    ApiRoute{"PUT", "/rooms/{room}/entities/{entity}/pose", place_entity},
};

std::vector<std::string_view> segments_of(std::string_view path) {
    std::vector<std::string_view> segments;
    for (const auto segment : std::views::split(path, '/')) segments.emplace_back(segment.begin(), segment.end());
    return segments;
}

std::string percent_decoded(std::string_view text) {
    const auto encoded = boost::urls::make_pct_string_view(text);
    if (!encoded) throw bad_request("a % in the path must be followed by two hex digits; %25 stands for itself");
    return encoded->decode();
}

// Fills in the call's parameters, whether it matches or not.
bool matches(const ApiRoute& route, const std::vector<std::string_view>& given, ApiCall& call) {
    const std::vector<std::string_view> wanted = segments_of(route.path);
    if (wanted.size() != given.size()) return false;
    for (std::size_t index = 0; index < given.size(); ++index) {
        if (wanted[index].starts_with('{') && !given[index].empty()) {
            (wanted[index] == "{room}" ? call.room : call.target) = percent_decoded(given[index]);
        } else if (wanted[index] != given[index]) {
            return false;
        }
    }
    return true;
}

net::HttpResponse with_header(const ApiError& failure, std::string name, std::string value) {
    net::HttpResponse response = failure.response();
    response.headers.emplace_back(std::move(name), std::move(value));
    return response;
}

void dispatch(const AdminContext& context, const net::HttpRequest& request, const net::HttpResponder& reply) {
    if (!context.access.has_admin())
        throw ApiError(404, "not_found", "the admin API is off; --admin-token turns it on");
    if (!context.access.is_admin(request.authorization)) {
        context.auth_failures.add(request.address, Clock::now());
        const ApiError refusal(401, "unauthorized", "send the admin token, as \"Authorization: Bearer TOKEN\"");
        return reply(with_header(refusal, "WWW-Authenticate", "Bearer"));
    }
    const std::vector<std::string_view> given = segments_of(std::string_view(request.path).substr(root.size()));
    const std::string method = request.method == "HEAD" ? "GET" : request.method;
    ApiCall call{.context = context, .query = request.query, .body = request.body, .reply = reply};
    std::vector<std::string_view> methods;
    for (const ApiRoute& route : routes) {
        if (!matches(route, given, call)) continue;
        if (route.method == method) return route.operation(call);
        methods.push_back(route.method);
    }
    if (methods.empty()) throw ApiError(404, "not_found", "there is no such path; /v1/admin/openapi.json lists them");
    const std::string allowed = fmt::to_string(fmt::join(methods, ", "));
    reply(with_header(ApiError(405, "method_not_allowed", "this path takes " + allowed), "Allow", allowed));
}

}  // namespace

net::HttpRoutes http_routes(const AdminContext& context) {
    const net::HttpHandler handler = [&context](const net::HttpRequest& request, const net::HttpResponder& reply) {
        catch_api_errors(reply, [&] { dispatch(context, request, reply); });
    };
    return {{std::string(root) + "/*", handler}};
}

std::vector<std::string> operations() {
    std::vector<std::string> names;
    names.reserve(routes.size());
    for (const ApiRoute& route : routes) names.push_back(fmt::format("{} {}{}", route.method, root, route.path));
    return names;
}

}  // namespace helipad::ops::admin
