#include "server/script/api/members.hpp"

// What the prelude makes `handle.controller` from. Each takes the handle first.
namespace helipad::script {
namespace {

const sim::Entity* controlled_entity(const NativeCall& call) {
    const sim::Entity* entity = call.host.world.find(NativeCall::handle(call[0]).id);
    return entity != nullptr && entity->controller ? entity : nullptr;
}

// Null without a controller.
JSValue controller_fields(const NativeCall& call) {
    const sim::Entity* entity = controlled_entity(call);
    if (entity == nullptr) return JS_NULL;
    Packer out;
    out.array();
    for (const sim::StateField& field : entity->def->controller->declaration.state) out.text(field.name);
    return call.to_js(out.end());
}

// Undefined if there is no such field.
JSValue get_controller_field(const NativeCall& call) {
    const sim::Entity* entity = controlled_entity(call);
    if (entity == nullptr) return JS_UNDEFINED;
    const sim::ControllerDeclaration& declaration = entity->def->controller->declaration;
    const std::optional<std::size_t> field = find_state_field(declaration, call.text(call[1]));
    if (!field) return JS_UNDEFINED;
    const double value = entity->controller->state.at(*field);
    return declaration.state[*field].boolean ? js_boolean(value != 0) : call.to_js(value);
}

JSValue set_controller_field(const NativeCall& call) {
    const sim::Entity* entity = controlled_entity(call);
    if (entity == nullptr) return JS_UNDEFINED;
    const sim::ControllerDeclaration& declaration = entity->def->controller->declaration;
    const std::optional<std::size_t> field = find_state_field(declaration, call.text(call[1]));
    if (!field) return JS_UNDEFINED;
    const double value =
        declaration.state[*field].boolean ? static_cast<double>(call.boolean(call[2])) : call.number(call[2]);
    call.host.api.set_controller_field(entity->id, *field, value);
    return JS_UNDEFINED;
}

}  // namespace

std::span<const NativeMember> controller_members() {
    static constexpr auto members = std::to_array<NativeMember>({
        {"controllerFields", controller_fields},
        {"getController", get_controller_field},
        {"controller", set_controller_field},
    });
    return members;
}

}  // namespace helipad::script
