#include "server/storage/saves/saved_joints.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace helipad::storage {
namespace {

void write_joint(pb::Joint& out, const std::string& name, const sim::Joint& joint) {
    out.set_name(name);
    out.set_type(sim::joint_type_names.at(static_cast<std::size_t>(joint.type)));
    out.set_a(id_number(joint.a));
    out.set_b(id_number(joint.b));
    out.set_part_a(id_number(joint.part_a));
    out.set_part_b(id_number(joint.part_b));
    write(*out.mutable_frame_a(), joint.frame_a);
    write(*out.mutable_frame_b(), joint.frame_b);
    out.set_length(joint.winch.length);
    out.set_paid_out(joint.winch.paid_out);
    out.set_winch_speed(joint.winch.speed);
    out.set_defined(joint.defined);
    if (joint.limits) {
        out.mutable_limits()->set_min(joint.limits->min);
        out.mutable_limits()->set_max(joint.limits->max);
    }
    if (!joint.motor) return;
    out.mutable_motor()->set_speed(joint.motor->speed);
    if (joint.motor->target) out.mutable_motor()->set_target(*joint.motor->target);
    if (joint.motor->force) out.mutable_motor()->set_force(*joint.motor->force);
}

sim::JointMotor read_motor(const pb::Motor& in) {
    sim::JointMotor motor{read_number(in.speed(), -sim::max_joint_speed, sim::max_joint_speed, "a motor's speed")};
    if (in.has_target())
        motor.target = read_number(in.target(), -max_saved_coordinate, max_saved_coordinate, "a motor's target");
    if (in.has_force()) motor.force = read_number(in.force(), 0, max_saved_coordinate, "a motor's force");
    return motor;
}

sim::Joint read_joint(const SaveReader& reader, const pb::Joint& in) {
    const auto* const named = std::ranges::find(sim::joint_type_names, in.type());
    if (named == sim::joint_type_names.end()) fail_invalid("a joint is of an unknown type");
    sim::Joint joint{.type = static_cast<sim::JointType>(named - sim::joint_type_names.begin()),
                     .a = reader.checked_id(in.a()),
                     .b = reader.checked_id(in.b()),
                     .frame_a = read_pose(in.frame_a()),
                     .frame_b = read_pose(in.frame_b()),
                     .part_a = reader.checked_id(in.part_a()),
                     .part_b = reader.checked_id(in.part_b()),
                     .winch = {read_number(in.length(), 0, sim::max_rope_length, "a rope's length"),
                               read_number(in.paid_out(), 0, max_saved_coordinate, "a rope's length"),
                               read_number(in.winch_speed(), 0, sim::max_joint_speed, "a winch's speed")},
                     .defined = in.defined()};
    if (in.has_limits()) {
        joint.limits = {in.limits().min(), in.limits().max()};
        if (const auto error = sim::find_limits_error(joint.type, *joint.limits)) fail_invalid(*error);
    }
    if (in.has_motor()) joint.motor = read_motor(in.motor());
    return joint;
}

}  // namespace

void write_joints(pb::Save& save, const sim::WorldCheckpoint& world, const WorldFingerprint& world_fingerprint) {
    for (const auto& [name, joint] : world.joints) write_joint(*save.add_joints(), name, joint);
    for (const auto& [name, fingerprint] : world_fingerprint.joints) {
        pb::Definition& defined = *save.add_defined_joints();
        defined.set_name(name);
        defined.set_fingerprint(fingerprint);
    }
}

void read_joints(SaveReader& reader, sim::WorldCheckpoint& world) {
    if (std::cmp_greater(reader.save.joints_size(), 2 * sim::max_joints)) fail_invalid("it has too many joints");
    std::set<std::string_view> unchanged;
    for (const pb::Definition& old : reader.save.defined_joints()) {
        const auto now = reader.fingerprint.joints.find(old.name());
        if (now != reader.fingerprint.joints.end() && now->second == old.fingerprint()) unchanged.insert(old.name());
    }
    for (const pb::Joint& in : reader.save.joints()) {
        if (!in.defined() || unchanged.contains(in.name())) {
            world.joints.emplace(in.name(), read_joint(reader, in));
        } else if (!reader.fingerprint.joints.contains(in.name())) {
            reader.add_change_note("joints dropped, as the file no longer has them", in.name());
        }
    }
    if (unchanged.size() == reader.def.joints.size()) return;
    const auto ids = sim::defined_ids(world);
    for (const sim::JointDef& def : reader.def.joints) {
        if (unchanged.contains(def.name)) continue;
        reader.add_change_note("joints made as the file now says", def.name);
        if (const auto joint = sim::defined_joint(def, ids)) world.joints.insert_or_assign(def.name, *joint);
    }
}

}  // namespace helipad::storage
