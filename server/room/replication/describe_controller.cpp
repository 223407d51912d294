#include "server/room/replication/describe_controller.hpp"

#include <algorithm>
#include <filesystem>
#include <limits>

namespace helipad::room {
namespace {

template <typename Number>
void add_components(google::protobuf::RepeatedField<Number>& list, Vec3 vector) {
    for (const double component : {vector.x, vector.y, vector.z}) list.Add(static_cast<Number>(component));
}

template <typename Visit>
void for_each_shared_field(const sim::Entity& entity, const Visit& visit) {
    const std::vector<sim::StateField>& fields = entity.def->controller->declaration.state;
    for (std::size_t index = 0; index < fields.size(); ++index)
        if (fields[index].shared) visit(fields[index], entity.controller->state.at(index));
}

}  // namespace

void describe_controller_files(const sim::WorldDef& def, v1::Welcome& out) {
    for (const sim::ScriptDef& script : def.controller_files) {
        v1::ControllerFile& file = *out.add_controller_files();
        file.set_name(std::filesystem::path(script.file).filename().string());  // the folders are the server's business
        file.set_source(script.source);
    }
}

void describe(const sim::ControllerDef& def, v1::Controller& out) {
    out.set_file(def.file_number);
    out.set_data(def.source.data);
    for (const std::string& button : def.declaration.buttons) out.add_buttons(button);
    for (const sim::StateField& field : def.declaration.state) {
        v1::ControllerField& entry = *out.add_state();
        entry.set_name(field.name);
        entry.set_boolean(field.boolean);
        entry.set_shared(field.shared);
    }
}

void describe(const sim::ControllerDef& def, const sim::ControllerStatus& status, v1::OwnController& out) {
    const std::vector<sim::StateField>& fields = def.declaration.state;
    for (std::size_t index = 0; index < fields.size(); ++index) {
        if (status.state.at(index) == 0) continue;
        out.set_nonzero(out.nonzero() | 1U << index);
        if (!fields[index].boolean) out.add_numbers(status.state.at(index));
    }
    out.set_fallback(status.fallback_ticks);
    if (status.walk_velocity != Vec3{}) add_components(*out.mutable_walk_velocity(), status.walk_velocity);
    out.set_height(status.height);
    if (status.floor) add_components(*out.mutable_floor(), *status.floor);
    if (status.wall) add_components(*out.mutable_wall(), *status.wall);
}

void describe_shared_state(const sim::Entity& entity, v1::ControllerUpdate& out) {
    constexpr double largest = std::numeric_limits<float>::max();
    out.set_entity(static_cast<std::uint32_t>(entity.id));
    if (entity.def->kind == sim::EntityKind::character) out.set_height(static_cast<float>(height_of(entity)));
    for_each_shared_field(entity, [&](const sim::StateField& /*field*/, double value) {
        out.add_values(static_cast<float>(std::clamp(value, -largest, largest)));
    });
}

void describe_shared_state(const sim::Entity& entity, v1::Entity& out) {
    if (entity.def->kind == sim::EntityKind::character) out.set_height(height_of(entity));
    auto& values = *out.mutable_controller()->mutable_fields();
    for_each_shared_field(entity, [&](const sim::StateField& field, double value) {
        field.boolean ? values[field.name].set_bool_value(value != 0) : values[field.name].set_number_value(value);
    });
}

}  // namespace helipad::room
