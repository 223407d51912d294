#include "server/script/api/members.hpp"

// What the prelude makes `$.subNode` from. All but the first take the part's handle first.
namespace helipad::script {
namespace {

// A level's node is named by its path if another has the same name.
JSValue find_part(const NativeCall& call) {
    const sim::Entity* const whole = call.host.world.find(call.script.id());
    if (whole == nullptr) return JS_NULL;
    const std::string name = call.text(call[0]);
    call.script.runtime().spend(whole->parts.size());
    for (const sim::EntityId id : whole->parts) {
        const std::string& own = call.host.world.find(id)->def->name;
        if (own == name || own.ends_with('/' + name)) return call.to_js(EntityHandle{id});
    }
    return JS_NULL;
}

// Its position and rotation relative to the item, and whether it is enabled. Null if it has gone.
JSValue part_state(const NativeCall& call) {
    const sim::Entity* const part = call.host.world.find(NativeCall::handle(call[0]).id);
    if (part == nullptr) return JS_NULL;
    const Pose& pose = part->local_pose;
    return call.to_js(Packer().array().vector(pose.position).rotation(pose.rotation).boolean(!part->disabled).end());
}

template <typename Change>
JSValue change_part_pose(const NativeCall& call, const Change& change) {
    const sim::Entity* const part = call.host.world.find(NativeCall::handle(call[0]).id);
    if (part == nullptr) return JS_UNDEFINED;
    Pose pose = part->local_pose;
    change(pose);
    call.script.runtime().spend(steps_to_send);
    call.host.api.set_part_pose(part->id, pose);
    return JS_UNDEFINED;
}

JSValue set_part_position(const NativeCall& call) {
    return change_part_pose(call, [position = call.vector(call[1])](Pose& pose) { pose.position = position; });
}

JSValue set_part_rotation(const NativeCall& call) {
    return change_part_pose(call, [rotation = call.rotation(call[1])](Pose& pose) { pose.rotation = rotation; });
}

JSValue set_part_enabled(const NativeCall& call) {
    call.script.runtime().spend(steps_to_send);
    call.host.api.set_part_enabled(NativeCall::handle(call[0]).id, call.boolean(call[1]));
    return JS_UNDEFINED;
}

}  // namespace

std::span<const NativeMember> part_members() {
    static constexpr auto members = std::to_array<NativeMember>({
        {"findPart", find_part},
        {"partState", part_state},
        {"setPosition", set_part_position},
        {"setRotation", set_part_rotation},
        {"setEnabled", set_part_enabled},
    });
    return members;
}

}  // namespace helipad::script
