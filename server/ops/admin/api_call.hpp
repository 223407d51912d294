#pragma once

#include <functional>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "server/ops/admin/admin.hpp"
#include "server/ops/services/hosted_room.hpp"

// What the API's operations have in common.
namespace helipad::ops::admin {

using Json = nlohmann::ordered_json;

// Thrown to answer with an error.
class ApiError : public std::runtime_error {
public:
    ApiError(unsigned status, const char* code, const std::string& message)
        : std::runtime_error(message), status_(status), code_(code) {}

    [[nodiscard]] net::HttpResponse response() const;

private:
    unsigned status_;
    const char* code_;
};

ApiError bad_request(const std::string& message);
ApiError no_such_room(std::string_view room);

net::HttpResponse json_response(const Json& body, unsigned status = 200);
// Runs `work`, and replies with an error if it throws.
void catch_api_errors(const net::HttpResponder& reply, const std::function<void()>& work);

// A request that is authorised and routed. An operation replies once, or throws.
struct ApiCall {
    const AdminContext& context;
    std::string room;    // the path's {room}, decoded
    std::string target;  // its {player} or {entity}
    std::string query;
    std::string body;
    net::HttpResponder reply;

    // The body, which must be an object; none counts as an empty one.
    [[nodiscard]] Json json_body() const;
    // The same, with no keys but these.
    [[nodiscard]] Json json_body(std::initializer_list<std::string_view> keys) const;
    // Runs `work` on the room's thread, between two ticks.
    void run_in_room(std::function<void(const ApiCall&, HostedRoom&)> work) const;
};

}  // namespace helipad::ops::admin
