#include "server/formats/world_file/imports.hpp"

namespace helipad::formats {
namespace {

using sim::JointType;

// Sets `body` to the name of the entity, or of its parent and then `part` to its own.
sim::JointEnd joint_end(std::size_t index, const WorldDraft& draft, std::string& body, std::string& part) {
    const auto& entities = draft.world.entities;
    const sim::EntityDef& entity = entities[index];
    const sim::EntityDef& whole = entity.parent.empty() ? entity : entities[draft.entities.index_of(entity.parent)];
    const Pose start = sample(sim::motion_of(whole, 0), 0).pose;
    body = whole.name;
    if (&whole != &entity) part = entity.name;
    return {&whole == &entity ? start : start * entity.pose, start, whole.kind};
}

sim::JointMotor read_motor(const TomlValue& value) {
    const TomlTable table(value, {"speed", "target", "force"});
    sim::JointMotor motor{.speed = parse_number(table.require("speed"), plus_or_minus(sim::max_joint_speed))};
    if (const auto target = table.find("target"))
        motor.target = parse_number(*target, plus_or_minus(sim::max_rope_length));
    if (const auto force = table.find("force")) motor.force = parse_number(*force, up_to(1e12));
    return motor;
}

void read_axis_keys(const TomlTable& table, sim::JointSpec& spec) {
    table.read("axis", spec.axis, plus_or_minus(max_distance));
    if (length(spec.axis) < 1e-9) table.value_or_table("axis").fail("must have a direction, such as [0, 1, 0]");
    if (const auto limits = table.find("limits")) {
        const auto [min, max] = parse_vec2(*limits, plus_or_minus(max_distance));
        spec.limits = {min, max};
        if (const auto error = sim::find_limits_error(spec.type, *spec.limits))
            limits->fail(*error + (spec.type == JointType::hinge ? "; they are in radians" : ""));
    }
    if (const auto motor = table.find("motor")) spec.motor = read_motor(*motor);
    if (spec.type == JointType::hinge && spec.motor && std::abs(spec.motor->target.value_or(0)) > sim::max_hinge_angle)
        table.require("motor").fail("a hinge's target is at most half a turn to each side; it is in radians");
}

sim::JointSpec read_spec(const TomlTable& table) {
    sim::JointSpec spec{
        static_cast<JointType>(parse_choice(table.require("type"), {"rope", "hinge", "slider", "ball", "fixed"}))};
    if (const auto anchor = table.find("anchor_a")) spec.anchor_a = parse_vec3(*anchor, plus_or_minus(max_distance));
    if (const auto anchor = table.find("anchor_b")) spec.anchor_b = parse_vec3(*anchor, plus_or_minus(max_distance));
    if (spec.type == JointType::rope) {
        if (const auto length = table.find("length")) spec.length = parse_number(*length, up_to(sim::max_rope_length));
        table.read("winch_speed", spec.winch_speed, up_to(sim::max_joint_speed));
    } else {
        table.warn_if_present({"length", "winch_speed"}, "here; it is for a rope");
    }
    if (spec.type == JointType::hinge || spec.type == JointType::slider) {
        read_axis_keys(table, spec);
    } else {
        table.warn_if_present({"axis", "limits", "motor"}, "here; it is for a hinge or a slider");
    }
    return spec;
}

void add_imported_joint(const LevelJoint& joint, LevelImport& import, NameRegistry& names, WorldDraft& draft) {
    const auto& indices = import.entity_indices;
    if (!indices.contains(joint.b) || (joint.a && !indices.contains(*joint.a)))
        return import.skip(joint.source, "one of its bodies is left out");
    sim::JointDef def;
    const sim::JointEnd a = joint.a ? joint_end(indices.at(*joint.a), draft, def.a, def.part_a) : sim::JointEnd{};
    const sim::JointEnd b = joint_end(indices.at(joint.b), draft, def.b, def.part_b);
    if (def.a == def.b) return import.skip(joint.source, "both its ends are on one body");
    if (auto error = sim::find_ends_error(a.body_kind, *b.body_kind)) return import.skip(joint.source, *error);
    if (draft.world.joints.size() == sim::max_joints)
        fail_at(joint.source, "it passes the limit of " + std::to_string(sim::max_joints) + " joints");
    if (!(length(*joint.spec.anchor_b) < max_distance)) fail_at(joint.source, "it is too far from the origin");
    sim::JointSpec spec = joint.spec;
    spec.anchor_b = inverse(b.pose) * *spec.anchor_b;
    spec.axis = inverse(a.pose.rotation) * spec.axis;
    def.name = names.add_unique(joint.name);
    def.joint = sim::make_joint(spec, a, b);
    def.joint.defined = true;
    draft.world.joints.push_back(std::move(def));
    ++import.report.joints;
}

}  // namespace

void read_joints(const TomlTable& root, std::span<LevelImport> imports, WorldDraft& draft) {
    NameRegistry names("joint");
    for (const TomlValue& value : root.list("joint", sim::max_joints)) {
        const TomlTable table(value, {"name", "type", "a", "b", "anchor_a", "anchor_b", "axis", "length", "winch_speed",
                                      "limits", "motor"});
        sim::JointDef def{names.add(table)};
        const sim::JointSpec spec = read_spec(table);
        const auto named = table.find("a");
        const sim::JointEnd a =
            named ? joint_end(draft.entities.find(*named), draft, def.a, def.part_a) : sim::JointEnd{};
        const sim::JointEnd b = joint_end(draft.entities.find(table.require("b")), draft, def.b, def.part_b);
        if (def.a == def.b) table.require("b").fail("is on the same body as a");
        if (const auto error = sim::find_ends_error(a.body_kind, *b.body_kind)) value.fail(*error);
        def.joint = sim::make_joint(spec, a, b);
        def.joint.defined = true;
        draft.world.joints.push_back(std::move(def));
    }
    for (LevelImport& import : imports)
        for (const LevelJoint& joint : import.level.joints) add_imported_joint(joint, import, names, draft);
}

}  // namespace helipad::formats
