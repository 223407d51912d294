#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string>

#include <boost/url/parse_query.hpp>
#include <fmt/format.h>

#include "core/base/text.hpp"
#include "protocol/json.hpp"
#include "server/ops/admin/operations.hpp"
#include "server/room/replication/describe.hpp"

namespace helipad::ops::admin {
namespace {

// A listing is made between two ticks, so it must stay short.
constexpr std::size_t entities_per_page = 1000;
constexpr double max_coordinate = 1e6;

std::optional<sim::EntityId> parse_id(std::string_view text) {
    std::uint32_t id = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), id);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return sim::EntityId{id};
}

const sim::Entity& find_entity(const ApiCall& call, const sim::World& world) {
    const std::optional<sim::EntityId> id = parse_id(call.target);
    if (const sim::Entity* entity = id ? world.find(*id) : world.find(call.target)) return *entity;
    // Spawned entities and players' new names are not in the world's index of names.
    for (const sim::Entity* entity : world.entities()) {
        if (!id && entity->def->shown_name() == call.target) return *entity;
    }
    throw ApiError(404, "no_such_entity", fmt::format("the room has no entity \"{}\"", printable(call.target)));
}

void append_state(std::string& json, const sim::Entity& entity, const sim::World& world) {
    protocol::append_json(json, room::to_wire_entity(entity, world.tick()), protocol::Precision::full);
}

net::HttpResponse entity_response(const sim::Entity& entity, const sim::World& world, unsigned status = 200) {
    std::string state;
    append_state(state, entity, world);
    v1::ServerMessage message;
    room::describe(entity, *message.mutable_scenery()->add_entities());
    Json body = Json::parse(state);
    body["description"] = Json::parse(protocol::to_json(message))["scenery"]["entities"][0];
    return json_response(body, status);
}

template <std::size_t Count>
std::array<double, Count> read_numbers(const Json& body, const char* key) {
    const auto usable = [](const Json& item) {
        return item.is_number() && std::abs(item.get<double>()) <= max_coordinate;
    };
    const Json list = body.value(key, Json());
    if (!list.is_array() || list.size() != Count || !std::ranges::all_of(list, usable)) {
        throw bad_request(fmt::format("`{}` must be a list of {} numbers, none beyond a million", key, Count));
    }
    return list.get<std::array<double, Count>>();
}

std::optional<Quat> read_rotation(const Json& body) {
    if (!body.contains("rotation")) return std::nullopt;
    const auto [x, y, z, w] = read_numbers<4>(body, "rotation");
    if (x * x + y * y + z * z + w * w < 1e-12) throw bad_request("`rotation` has zero length");
    return normalized(Quat{x, y, z, w});
}

sim::EntityId read_after(std::string_view query) {
    if (query.empty()) return sim::EntityId::none;
    const auto parameters = boost::urls::parse_query(query);
    const bool only_after = parameters && parameters->size() == 1 && parameters->contains("after");
    const auto id = only_after ? parse_id((*parameters->begin()).value.decode()) : std::nullopt;
    if (!id) throw bad_request("the only parameter is `after`, an entity's id");
    return *id;
}

}  // namespace

void list_entities(const ApiCall& request) {
    request.run_in_room([after = read_after(request.query)](const ApiCall& call, HostedRoom& hosted) {
        const sim::World& world = hosted.room().world();
        const auto all = world.entities();
        const std::ranges::subrange rest(std::ranges::upper_bound(all, after, {}, &sim::Entity::id), all.end());
        net::HttpResponse response{.body = fmt::format(R"({{"tick":{},"entities":[)", world.tick()),
                                   .content_type = "application/json"};
        for (const sim::Entity* entity : rest | std::views::take(entities_per_page)) {
            if (response.body.back() != '[') response.body += ',';
            append_state(response.body, *entity, world);
        }
        response.body += fmt::format("],\"more\":{}}}\n", rest.size() > entities_per_page);
        call.reply(std::move(response));
    });
}

void inspect_entity(const ApiCall& request) {
    request.run_in_room([](const ApiCall& call, HostedRoom& hosted) {
        const sim::World& world = hosted.room().world();
        call.reply(entity_response(find_entity(call, world), world));
    });
}

void spawn_entity(const ApiCall& request) {
    request.run_in_room([recipe = request.json_body().dump()](const ApiCall& call, HostedRoom& hosted) {
        const std::optional<sim::EntityId> id = hosted.room().game().spawn(recipe);
        if (!id) throw ApiError(409, "world_full", "the world holds all the entities that it can");
        hosted.log().info("admin: spawned entity {}", room::wire_id(*id));
        const sim::World& world = hosted.room().world();
        call.reply(entity_response(*world.find(*id), world, 201));
    });
}

void place_entity(const ApiCall& request) {
    const Json body = request.json_body({"position", "rotation"});
    const auto [x, y, z] = read_numbers<3>(body, "position");
    request.run_in_room(
        [position = Vec3{x, y, z}, rotation = read_rotation(body)](const ApiCall& call, HostedRoom& hosted) {
            const sim::World& world = hosted.room().world();
            const sim::Entity& entity = find_entity(call, world);
            if (whole_of(entity) != sim::EntityId::none)
                throw ApiError(409, "not_allowed", "it is a part; place its parent");
            hosted.room().place(entity.id, position, rotation);
            hosted.log().info("admin: placed entity {}", room::wire_id(entity.id));
            call.reply(entity_response(entity, world));
        });
}

void remove_entity(const ApiCall& request) {
    request.run_in_room([](const ApiCall& call, HostedRoom& hosted) {
        const sim::EntityId id = find_entity(call, hosted.room().world()).id;
        if (!hosted.room().game().remove(id))
            throw ApiError(409, "not_allowed", "it is a character; remove its player");
        hosted.log().info("admin: removed entity {}", room::wire_id(id));
        call.reply(json_response(Json::object()));
    });
}

}  // namespace helipad::ops::admin
