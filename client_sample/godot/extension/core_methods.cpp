#include "client_sample/godot/extension/core_methods.hpp"

#include <algorithm>
#include <cstring>

namespace helipad::godot {
namespace {

Variant error_of(HelipadResult result) {
    return result == HELIPAD_OK ? Variant() : Variant::of_text(helipad_last_error());
}

template <typename... Items>
Variant array_of(Items... items) {
    std::array list{std::move(items)...};
    return Variant::of_array(list);
}

// name, data, room, create or null, password, token, scenery, spectate, no prediction, delay, jitter, loss
Variant create(Core& core, const Arguments& given) {
    const std::array texts{given[0].text(), given[1].text(), given[2].text(),
                           given[3].text(), given[4].text(), given[5].text()};
    const std::vector<std::uint8_t> scenery = given[6].bytes();
    const HelipadOptions options{.interface_version = HELIPAD_INTERFACE_VERSION,
                                 .name = texts[0].c_str(),
                                 .data = texts[1].empty() ? nullptr : texts[1].c_str(),
                                 .room = texts[2].c_str(),
                                 .create = given[3].is_null() ? nullptr : texts[3].c_str(),
                                 .password = texts[4].c_str(),
                                 .token = texts[5].c_str(),
                                 .scenery = {scenery.data(), static_cast<std::uint32_t>(scenery.size())},
                                 .spectate = given[7].number() != 0,
                                 .no_prediction = given[8].number() != 0,
                                 .link = {given[9].number(), given[10].number(), given[11].number()}};
    helipad_destroy(std::exchange(core, {}).client);
    return error_of(helipad_create(&options, &core.client));
}

Variant socket_received(Core& core, const Arguments& given) {
    const std::vector<std::uint8_t> packet = given[1].bytes();
    return error_of(
        helipad_socket_received(core.client, given[0].id(), packet.data(), static_cast<std::uint32_t>(packet.size())));
}

// x, y, yaw or null, axis
Variant steer(Core& core, const Arguments& given) {
    const double yaw = given[2].number();
    return error_of(helipad_steer(core.client, given[0].number(), given[1].number(),
                                  given[2].is_null() ? nullptr : &yaw, given[3].number()));
}

// The four numbers of the rotation, and those of the position if there is one.
Variant look(Core& core, const Arguments& given) {
    const HelipadQuat rotation{given[0].number(), given[1].number(), given[2].number(), given[3].number()};
    const HelipadVec3 position{given[4].number(), given[5].number(), given[6].number()};
    return error_of(helipad_look(core.client, &rotation, given[4].is_null() ? nullptr : &position));
}

// id, layer, shape, x, y, rotation, scale, radius, width, height, and the points as the bytes of doubles
Variant query_tiles(Core& core, const Arguments& given) {
    const std::string layer = given[1].text();
    const std::string shape = given[2].text();
    const std::vector<std::uint8_t> bytes = given[10].bytes();
    std::vector<double> points(bytes.size() / sizeof(double));
    if (!points.empty()) std::memcpy(points.data(), bytes.data(), points.size() * sizeof(double));
    const HelipadTileQuery query{given[0].id(),     layer.c_str(),     shape.c_str(),
                                 given[3].number(), given[4].number(), given[5].number(),
                                 given[6].number(), given[7].number(), given[8].number(),
                                 given[9].number(), points.data(),     static_cast<std::uint32_t>(points.size() / 2)};
    return error_of(helipad_query_tiles(core.client, &query));
}

// Gives the state, the type, socket and packet of each command, and each of the server's messages as JSON.
Variant update(Core& core, const Arguments& given) {
    HelipadUpdate result{};
    if (helipad_update(core.client, given[0].number(), &result) != HELIPAD_OK) result.state = HELIPAD_STATE_ENDED;
    std::vector<Variant> commands;
    for (const HelipadCommand& command : std::span(result.commands, result.command_count)) {
        commands.push_back(Variant::of_int(command.type));
        commands.push_back(Variant::of_int(command.socket));
        commands.push_back(Variant::of_bytes(command.packet));
    }
    std::vector<Variant> messages;
    for (std::uint32_t index = 0; index < result.event_count; ++index) {
        const char* json = nullptr;
        if (helipad_get_event_json(core.client, index, &json) == HELIPAD_OK) messages.push_back(Variant::of_text(json));
    }
    return array_of(Variant::of_int(result.state), Variant::of_array(commands), Variant::of_array(messages));
}

const HelipadEntity* find_entity(const Core& core, std::uint32_t id) {
    const auto found = std::ranges::lower_bound(core.entities, id, {}, &HelipadEntity::id);
    return found != core.entities.end() && found->id == id ? &*found : nullptr;
}

Transform transform_of(const HelipadEntity& entity) {
    return Transform::of(entity.position, entity.rotation);
}

// It is not left to GDScript, where this loop would take half of the addon's time.
void move_followers(const Core& core) {
    const Builtin call = string_name("call");
    for (const HelipadEntity& entity : core.entities) {
        const auto found = entity.changes != 0 ? core.followers.find(entity.id) : core.followers.end();
        if (found == core.followers.end()) continue;
        const Variant place = Variant::of_transform(transform_of(entity) * found->second.origin);
        found->second.move.call(call, &place);
    }
}

// Gives the tick, the id and last transform of each entity that is gone, and the ids that are described and teleported.
Variant scene(Core& core, const Arguments& /*given*/) {
    HelipadScene result{};
    helipad_get_scene(core.client, &result);
    std::vector<Variant> gone;
    for (const std::uint32_t id : std::span(result.gone, result.gone_count)) {
        core.followers.erase(id);
        const HelipadEntity* const entity = find_entity(core, id);
        if (entity == nullptr) continue;
        gone.push_back(Variant::of_int(id));
        gone.push_back(Variant::of_transform(transform_of(*entity)));
    }
    const std::span entities(result.entities, result.entity_count);
    core.entities.assign(entities.begin(), entities.end());
    std::vector<Variant> described;
    std::vector<Variant> teleported;
    for (const HelipadEntity& entity : entities) {
        if ((entity.changes & HELIPAD_CHANGE_DESCRIBED) != 0) described.push_back(Variant::of_int(entity.id));
        if ((entity.changes & HELIPAD_CHANGE_TELEPORTED) != 0) teleported.push_back(Variant::of_int(entity.id));
    }
    move_followers(core);
    return array_of(Variant::of_float(result.tick), Variant::of_array(gone), Variant::of_array(described),
                    Variant::of_array(teleported));
}

// id, a Callable or null, origin
Variant follow(Core& core, const Arguments& given) {
    if (given[1].is_null())
        core.followers.erase(given[0].id());
    else
        core.followers.insert_or_assign(given[0].id(), Follower{given[1].copy(), given[2].transform()});
    return {};
}

Variant transform(Core& core, const Arguments& given) {
    const HelipadEntity* const entity = find_entity(core, given[0].id());
    return entity != nullptr ? Variant::of_transform(transform_of(*entity)) : Variant();
}

// Gives the velocity, carrier, seat and stance that an entity has in the last scene, or null.
Variant entity_state(Core& core, const Arguments& given) {
    const HelipadEntity* const entity = find_entity(core, given[0].id());
    if (entity == nullptr) return {};
    return array_of(Variant::of_vector(entity->velocity), Variant::of_int(entity->carrier),
                    Variant::of_int(entity->seat), Variant::of_int(entity->stance));
}

// Gives the height and then the name and value of each field, or null.
Variant controller(Core& core, const Arguments& given) {
    HelipadController state{};
    if (helipad_get_controller(core.client, given[0].id(), &state) != HELIPAD_OK) return {};
    std::vector<Variant> items;
    items.push_back(Variant::of_float(state.height));
    for (const HelipadControllerField& field : std::span(state.fields, state.field_count)) {
        items.push_back(Variant::of_text(field.name));
        items.push_back(field.boolean ? Variant::of_bool(field.value != 0) : Variant::of_float(field.value));
    }
    return Variant::of_array(items);
}

// Gives the predicted body, and why the client has ended.
Variant status(Core& core, const Arguments& /*given*/) {
    HelipadStatus result{};
    const bool known = helipad_get_status(core.client, &result) == HELIPAD_OK;
    return array_of(Variant::of_int(result.body), Variant::of_text(known ? result.ending : helipad_last_error()));
}

// Gives the round trip, loss, last correction, corrections, bytes received and resumes.
Variant stats(Core& core, const Arguments& /*given*/) {
    HelipadStats result{};
    helipad_get_stats(core.client, &result);
    const auto count = [](std::uint64_t number) { return Variant::of_int(static_cast<std::int64_t>(number)); };
    return array_of(Variant::of_float(result.round_trip), Variant::of_float(result.loss),
                    Variant::of_float(result.last_correction), count(result.corrections), count(result.bytes_received),
                    count(result.resumes));
}

Variant scenery(Core& core, const Arguments& /*given*/) {
    HelipadBytes bytes{};
    helipad_get_scenery(core.client, &bytes);
    return Variant::of_bytes(bytes);
}

Variant hold(Core& core, const Arguments& given) {
    return error_of(helipad_hold(core.client, given[0].text().c_str(), given[1].number() != 0));
}

Variant use(Core& core, const Arguments& given) {
    return error_of(helipad_use(core.client, given[0].number() != 0));
}

Variant rename_player(Core& core, const Arguments& given) {
    return error_of(helipad_rename(core.client, given[0].text().c_str()));
}

Variant send_to(Core& core, const Arguments& given) {
    return error_of(helipad_send_to(core.client, given[0].id(), given[1].text().c_str(), given[2].text().c_str()));
}

template <HelipadResult (*Function)(HelipadClient)>
Variant with_nothing(Core& core, const Arguments& /*given*/) {
    return error_of(Function(core.client));
}

template <HelipadResult (*Function)(HelipadClient, std::uint32_t)>
Variant with_id(Core& core, const Arguments& given) {
    return error_of(Function(core.client, given[0].id()));
}

template <HelipadResult (*Function)(HelipadClient, std::uint32_t, const char*)>
Variant with_reason(Core& core, const Arguments& given) {
    return error_of(Function(core.client, given[0].id(), given[1].text().c_str()));
}

}  // namespace

const Variant& Arguments::operator[](std::size_t index) const {
    // It is never destroyed, since Godot may be gone by then.
    static const Variant* const null = new Variant;
    return index < values.size() ? *static_cast<const Variant*>(values[index]) : *null;
}

std::span<const CoreMethod> core_methods() {
    static constexpr auto methods = std::to_array<CoreMethod>({
        {"create", create},
        {"socket_opened", with_id<helipad_socket_opened>},
        {"socket_received", socket_received},
        {"socket_closed", with_reason<helipad_socket_closed>},
        {"socket_rejected", with_reason<helipad_socket_rejected>},
        {"steer", steer},
        {"look", look},
        {"hold", hold},
        {"jump", with_nothing<helipad_jump>},
        {"ride", with_id<helipad_ride>},
        {"dismount", with_nothing<helipad_dismount>},
        {"interact", with_id<helipad_interact>},
        {"grab", with_id<helipad_grab>},
        {"release", with_nothing<helipad_release>},
        {"use", use},
        {"rename", rename_player},
        {"send_to", send_to},
        {"query_tiles", query_tiles},
        {"leave", with_nothing<helipad_leave>},
        {"update", update},
        {"scene", scene},
        {"follow", follow},
        {"transform", transform},
        {"entity_state", entity_state},
        {"controller", controller},
        {"status", status},
        {"stats", stats},
        {"scenery", scenery},
    });
    return methods;
}

}  // namespace helipad::godot
