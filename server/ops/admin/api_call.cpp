#include "server/ops/admin/api_call.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/input_error.hpp"
#include "core/base/text.hpp"

namespace helipad::ops::admin {

net::HttpResponse ApiError::response() const {
    return json_response({{"error", code_}, {"message", printable(what())}}, status_);
}

ApiError bad_request(const std::string& message) {
    return {400, "bad_request", message};
}

ApiError no_such_room(std::string_view room) {
    return {404, "no_such_room", fmt::format("there is no room \"{}\"", printable(room))};
}

net::HttpResponse json_response(const Json& body, unsigned status) {
    return {.status = status,
            .body = body.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n',
            .content_type = "application/json"};
}

void catch_api_errors(const net::HttpResponder& reply, const std::function<void()>& work) {
    try {
        work();
    } catch (const ApiError& failure) {
        reply(failure.response());
    } catch (const InputError& error) {
        reply(bad_request(error.what()).response());
    } catch (const std::exception& error) {
        reply(ApiError(500, "failed", error.what()).response());
    }
}

Json ApiCall::json_body() const {
    static constexpr int max_depth = 32;
    const auto limit_depth = [](int depth, Json::parse_event_t, const Json&) {
        if (depth > max_depth) throw bad_request(fmt::format("the body is nested more than {} deep", max_depth));
        return true;
    };
    try {
        Json parsed = body.empty() ? Json::object() : Json::parse(body, limit_depth);
        if (!parsed.is_object()) throw bad_request("the body must be a JSON object");
        return parsed;
    } catch (const Json::exception& error) {
        throw bad_request(fmt::format("the body is not JSON: {}", json_error_cause(error)));
    }
}

Json ApiCall::json_body(std::initializer_list<std::string_view> keys) const {
    Json parsed = json_body();
    for (const auto& item : parsed.items()) {
        if (std::ranges::find(keys, item.key()) != keys.end()) continue;
        throw bad_request(
            fmt::format("there is no key `{}`; the keys are {}", printable(item.key()), fmt::join(keys, ", ")));
    }
    return parsed;
}

void ApiCall::run_in_room(std::function<void(const ApiCall&, HostedRoom&)> work) const {
    context.server.run_in_room(room, [call = *this, work = std::move(work)](hosting::RoomHost* host) {
        catch_api_errors(call.reply, [&] {
            if (host == nullptr) throw no_such_room(call.room);
            work(call, dynamic_cast<HostedRoom&>(*host));
        });
    });
}

}  // namespace helipad::ops::admin
