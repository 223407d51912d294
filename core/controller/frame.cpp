#include "core/controller/frame.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include "core/math/handedness.hpp"

namespace helipad::controller {
namespace {

Frame shared_frame(const Pose& pose, Vec3 velocity, double gravity, const sim::ControllerInput& input) {
    return {.move = input.move,
            .direction = swap_handedness(input.direction),
            .axis = input.axis,
            .look = swap_handedness(input.look),
            .held = static_cast<double>(input.held),
            .pressed = static_cast<double>(input.pressed),
            .released = static_cast<double>(input.released),
            .position = swap_handedness(pose.position),
            .rotation = swap_handedness(pose.rotation),
            .velocity = swap_handedness(velocity),
            .gravity = gravity};
}

}  // namespace

std::string frame_constants() {
#define HELIPAD_SLOT(type, member)                       \
    {                                                    \
        #member, offsetof(type, member) / sizeof(double) \
    }
    // clang-format off
    static constexpr std::pair<const char*, std::size_t> constants[] = {
        HELIPAD_SLOT(Frame, is_vehicle), HELIPAD_SLOT(Frame, finds_bad_value),
        HELIPAD_SLOT(Frame, dt), HELIPAD_SLOT(Frame, move), HELIPAD_SLOT(Frame, direction),
        HELIPAD_SLOT(Frame, axis), HELIPAD_SLOT(Frame, look), HELIPAD_SLOT(Frame, held), HELIPAD_SLOT(Frame, pressed),
        HELIPAD_SLOT(Frame, released), HELIPAD_SLOT(Frame, position), HELIPAD_SLOT(Frame, rotation),
        HELIPAD_SLOT(Frame, velocity), HELIPAD_SLOT(Frame, gravity), HELIPAD_SLOT(Frame, state),
        HELIPAD_SLOT(Frame, grounded), HELIPAD_SLOT(Frame, on_ladder), HELIPAD_SLOT(Frame, height),
        HELIPAD_SLOT(Frame, floor), HELIPAD_SLOT(Frame, wall), HELIPAD_SLOT(Frame, centre), HELIPAD_SLOT(Frame, spin),
        HELIPAD_SLOT(Frame, inertia), HELIPAD_SLOT(Frame, inertia_axes), HELIPAD_SLOT(Frame, mass),
        HELIPAD_SLOT(Frame, piloted), HELIPAD_SLOT(Frame, facing), HELIPAD_SLOT(Frame, force), HELIPAD_SLOT(Frame, torque),
        HELIPAD_SLOT(RayFrame, from), HELIPAD_SLOT(RayFrame, along), HELIPAD_SLOT(RayFrame, reach),
        HELIPAD_SLOT(RayFrame, hit), HELIPAD_SLOT(RayFrame, point), HELIPAD_SLOT(RayFrame, normal),
        HELIPAD_SLOT(RayFrame, surface_velocity), HELIPAD_SLOT(RayFrame, distance),
        {"ray_length", sizeof(RayFrame) / sizeof(double)}, {"max_rays", sim::max_controller_rays},
        {"max_buttons", sim::max_buttons}, {"max_fields", sim::max_state_fields},
        {"max_name", sim::max_controller_name_bytes}};
    // clang-format on
#undef HELIPAD_SLOT
    std::string text;
    for (const auto& [member, value] : constants) {
        std::string name = member;
        for (char& letter : name) letter = letter == '_' ? letter : static_cast<char>(letter - 'a' + 'A');
        text += "const " + name + " = " + std::to_string(value) + ";";
    }
    return text;
}

Frame frame_of(const sim::ControlledCharacter& body, const sim::ControllerInput& input) {
    Frame frame = shared_frame(body.pose, body.velocity, body.gravity, input);
    frame.grounded = body.grounded ? 1 : 0;
    frame.on_ladder = body.on_ladder ? 1 : 0;
    frame.height = body.height;
    frame.floor = swap_handedness(body.floor.value_or(Vec3{}));
    frame.wall = swap_handedness(body.wall.value_or(Vec3{}));
    return frame;
}

Frame frame_of(const sim::ControlledVehicle& body, const sim::ControllerInput& input) {
    Frame frame = shared_frame(body.pose, body.velocity, body.gravity, input);
    frame.is_vehicle = 1;
    frame.centre = swap_handedness(body.centre_of_mass);
    frame.spin = swap_spin_handedness(body.spin);
    frame.inertia = body.inertia;
    frame.inertia_axes = swap_handedness(body.inertia_axes);
    frame.mass = body.mass;
    frame.piloted = body.piloted ? 1 : 0;
    return frame;
}

void read_results(const Frame& frame, sim::ControlledCharacter& body) {
    body.velocity = swap_handedness(frame.velocity);
    body.height = frame.height;
    const Vec3 facing = swap_handedness(frame.facing);
    body.yaw = facing == Vec3{} ? std::nullopt : std::optional(std::atan2(-facing.x, -facing.z));
}

void read_results(const Frame& frame, sim::ControlledVehicle& body) {
    body.force = swap_handedness(frame.force);
    body.torque = swap_spin_handedness(frame.torque);
}

void answer(RayFrame& ray, const sim::RayCaster& caster) {
    constexpr double beyond_any_world = 1e9;
    ray.hit = 0;
    const double size = length(ray.along);
    if (!std::isnormal(size) || !(length(ray.from) < beyond_any_world)) return;
    const auto hit = caster.cast(swap_handedness(ray.from), swap_handedness(ray.along) / size,
                                 std::min(ray.reach, sim::max_controller_ray_length));
    if (!hit) return;
    ray.hit = 1;
    ray.point = swap_handedness(hit->point);
    ray.normal = swap_handedness(hit->normal);
    ray.surface_velocity = swap_handedness(hit->velocity);
    ray.distance = hit->distance;
}

}  // namespace helipad::controller
