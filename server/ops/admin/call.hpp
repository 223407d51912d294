#pragma once

#include <functional>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "server/ops/admin/admin.hpp"
#include "server/ops/hosting/hosted_room.hpp"

// What the API's operations have in common.
namespace helipad::ops::admin {

using Json = nlohmann::ordered_json;

// Thrown to answer with an error.
class Failure : public std::runtime_error {
public:
    Failure(unsigned status, const char* code, const std::string& message)
        : std::runtime_error(message), status_(status), code_(code) {}

    [[nodiscard]] net::Response response() const;

private:
    unsigned status_;
    const char* code_;
};

Failure bad_request(const std::string& message);
Failure no_such_room(std::string_view room);

net::Response answer(const Json& body, unsigned status = 200);
// Runs `work`, and answers for whatever it throws.
void guard(const net::Reply& reply, const std::function<void()>& work);

// A request that is authorised and routed. An operation replies once, or throws.
struct Call {
    const Context& context;
    std::string room;     // the path's {room}, decoded
    std::string subject;  // its {player} or {entity}
    std::string query;
    std::string body;
    net::Reply reply;

    // The body, which must be an object; none counts as an empty one.
    [[nodiscard]] Json object() const;
    // The same, with no keys but these.
    [[nodiscard]] Json object(std::initializer_list<std::string_view> keys) const;
    // Goes on in the room's thread, between two ticks.
    void in_room(std::function<void(const Call&, HostedRoom&)> work) const;
};

}  // namespace helipad::ops::admin
