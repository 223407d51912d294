#include "core/client/c/arguments.hpp"

#include <cmath>
#include <span>
#include <stdexcept>

#include "core/base/text.hpp"
#include "core/client/c/errors.hpp"
#include "core/client/json/value_text.hpp"
#include "core/controller/default_engine.hpp"

namespace helipad::client::c {
namespace {

[[noreturn]] void refuse(std::string_view name, std::string_view problem, HelipadResult code = HELIPAD_ERROR_ARGUMENT) {
    throw CallError(code, std::string(name).append(" ").append(problem));
}

wire::Value json_argument(const char* text, std::string_view name) {
    try {
        std::optional<wire::Value> value = value_from_json(text_argument(text, name), protocol::max_value_depth);
        if (!value) refuse(name, "is nested more than 16 deep", HELIPAD_ERROR_LIMIT);
        return std::move(*value);
    } catch (const std::invalid_argument& error) {
        refuse(name, std::string("is not JSON: ") + error.what());
    }
}

double ranged_argument(double number, double max, std::string_view name) {
    if (finite_argument(number, name) < 0 || number > max) refuse(name, "is out of range");
    return number;
}

wire::ClientMessage checked_input(wire::ClientMessage message) {
    if (const auto error = protocol::find_input_error(message))
        throw CallError(HELIPAD_ERROR_ARGUMENT, std::string(*error));
    return message;
}

}  // namespace

void require_not_null(const void* pointer, std::string_view name) {
    if (pointer == nullptr) refuse(name, "is null");
}

double finite_argument(double number, std::string_view name) {
    if (!std::isfinite(number)) refuse(name, "is not finite");
    return number;
}

std::string_view text_argument(const char* text, std::string_view name) {
    if (text == nullptr) return {};
    std::size_t size = 0;
    while (size <= protocol::max_client_message_bytes && text[size] != '\0') ++size;
    if (size > protocol::max_client_message_bytes) refuse(name, "is longer than 16 KiB", HELIPAD_ERROR_LIMIT);
    if (!is_utf8({text, size})) refuse(name, "is not UTF-8");
    return {text, size};
}

std::string_view bytes_argument(HelipadBytes bytes, std::string_view name) {
    if (bytes.size == 0) return {};
    require_not_null(bytes.data, name);
    return {reinterpret_cast<const char*>(bytes.data), bytes.size};
}

SessionOptions session_options_from(const HelipadOptions& options) {
    SessionOptions session{.predictor =
                               options.no_prediction ? nullptr : make_replica_predictor(controller::load_with_quickjs)};
    session.scenery = bytes_argument(options.scenery, "scenery");
    wire::Join& join = session.join;
    join.set_name(text_argument(options.name, "name"));
    join.set_display_name(text_argument(options.display_name, "display_name"));
    join.set_room_info(options.room_info);
    if (options.data != nullptr) *join.mutable_data() = json_argument(options.data, "data");
    join.set_room(text_argument(options.room, "room"));
    join.set_password(text_argument(options.password, "password"));
    join.set_token(text_argument(options.token, "token"));
    join.set_resume(text_argument(options.resume_token, "resume_token"));
    if (!join.resume().empty()) {
        join.set_notices_received(options.notices_received);
    } else if (options.create != nullptr) {
        join.set_create(text_argument(options.create, "create"));
    }
    join.set_spectate(options.spectate);
    return session;
}

std::optional<LinkConditions> conditions_from(const HelipadLinkConditions& link) {
    constexpr double max_seconds = 10;
    if (link.delay == 0 && link.jitter == 0 && link.loss == 0) return std::nullopt;
    return LinkConditions{.delay = from_seconds(ranged_argument(link.delay, max_seconds, "link.delay")),
                          .jitter = from_seconds(ranged_argument(link.jitter, max_seconds, "link.jitter")),
                          .loss = ranged_argument(link.loss, 1, "link.loss")};
}

wire::ClientMessage steer_message(double x, double y, const double* yaw, double axis) {
    wire::ClientMessage message;
    wire::Steer& steer = *message.mutable_steer();
    steer.set_x(static_cast<float>(x));
    steer.set_y(static_cast<float>(y));
    if (yaw != nullptr) steer.set_yaw(static_cast<float>(*yaw));
    steer.set_additional_axis(static_cast<float>(axis));
    return checked_input(std::move(message));
}

wire::ClientMessage camera_message(const HelipadQuat* rotation, const HelipadVec3* position) {
    require_not_null(rotation, "rotation");
    wire::ClientMessage message;
    wire::Camera& camera = *message.mutable_camera();
    for (const double part : {rotation->x, rotation->y, rotation->z, rotation->w})
        camera.add_rotation(static_cast<float>(part));
    if (position != nullptr) {
        for (const double part : {position->x, position->y, position->z}) camera.add_position(static_cast<float>(part));
    }
    return checked_input(std::move(message));
}

wire::ClientMessage send_to_message(std::uint32_t entity, const char* type, const char* value) {
    require_not_null(type, "type");
    wire::ClientMessage message;
    wire::SendTo& send = *message.mutable_send_to();
    send.set_entity(entity);
    send.set_type(text_argument(type, "type"));
    if (value != nullptr) *send.mutable_arg() = json_argument(value, "value");
    return message;
}

// The server judges the rest, and explains what it refuses.
wire::ClientMessage tile_query_message(const HelipadTileQuery* query) {
    require_not_null(query, "query");
    require_not_null(query->layer, "layer");
    require_not_null(query->shape, "shape");
    if (query->point_count > protocol::max_convex_points)
        refuse("points", "has more than 64 corners", HELIPAD_ERROR_LIMIT);
    if (query->point_count > 0) require_not_null(query->points, "points");

    wire::ClientMessage message;
    wire::TileQuery& out = *message.mutable_tile_query();
    out.set_id(query->id);
    out.set_layer(text_argument(query->layer, "layer"));
    *out.mutable_position() = {finite_argument(query->x, "x"), finite_argument(query->y, "y")};
    out.set_rotation(finite_argument(query->rotation, "rotation"));
    if (query->scale != 0) out.set_scale(finite_argument(query->scale, "scale"));
    wire::QueryShape& shape = *out.mutable_shape();
    shape.set_type(text_argument(query->shape, "shape"));
    shape.set_radius(finite_argument(query->radius, "radius"));
    if (shape.type() == "rectangle") {
        *shape.mutable_size() = {finite_argument(query->width, "width"), finite_argument(query->height, "height")};
    } else {
        shape.set_height(finite_argument(query->height, "height"));
    }
    for (const double number : std::span(query->points, std::size_t{2} * query->point_count))
        shape.add_points(finite_argument(number, "a point"));
    return message;
}

}  // namespace helipad::client::c
