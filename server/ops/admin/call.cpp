#include "server/ops/admin/call.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "protocol/input_error.hpp"
#include "protocol/text.hpp"

namespace helipad::ops::admin {

net::Response Failure::response() const {
    return answer({{"error", code_}, {"message", protocol::printable(what())}}, status_);
}

Failure bad_request(const std::string& message) {
    return {400, "bad_request", message};
}

Failure no_such_room(std::string_view room) {
    return {404, "no_such_room", fmt::format("there is no room \"{}\"", protocol::printable(room))};
}

net::Response answer(const Json& body, unsigned status) {
    return {.status = status,
            .body = body.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n',
            .content_type = "application/json"};
}

void guard(const net::Reply& reply, const std::function<void()>& work) {
    try {
        work();
    } catch (const Failure& failure) {
        reply(failure.response());
    } catch (const InputError& error) {
        reply(bad_request(error.what()).response());
    } catch (const std::exception& error) {
        reply(Failure(500, "failed", error.what()).response());
    }
}

Json Call::object() const {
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
        throw bad_request(fmt::format("the body is not JSON: {}", protocol::json_error_cause(error)));
    }
}

Json Call::object(std::initializer_list<std::string_view> keys) const {
    Json parsed = object();
    for (const auto& item : parsed.items()) {
        if (std::ranges::find(keys, item.key()) != keys.end()) continue;
        throw bad_request(fmt::format("there is no key `{}`; the keys are {}", protocol::printable(item.key()),
                                      fmt::join(keys, ", ")));
    }
    return parsed;
}

void Call::in_room(std::function<void(const Call&, HostedRoom&)> work) const {
    context.server.visit(room, [call = *this, work = std::move(work)](net::Tenant* tenant) {
        guard(call.reply, [&] {
            if (tenant == nullptr) throw no_such_room(call.room);
            work(call, dynamic_cast<HostedRoom&>(*tenant));
        });
    });
}

}  // namespace helipad::ops::admin
