#pragma once

#include <string>

#include "core/movement/controllers/controller.hpp"

// The numbers that pass between C++ and the prelude, in the scripts' axes. JavaScript sees a Float64Array.
namespace helipad::controller {

struct Frame {
    double is_vehicle = 0;
    double finds_bad_value = 0;  // the step has given one before, so each write is checked
    double dt = 0;
    Vec2 move;
    Vec3 direction;
    double axis = 0;
    Quat look;
    double held = 0, pressed = 0, released = 0;
    Vec3 position;
    Quat rotation;
    Vec3 velocity;
    double gravity = 0;
    sim::ControllerState state{};

    double grounded = 0, on_ladder = 0, height = 0;
    Vec3 floor, wall;  // zero for none

    Vec3 centre, spin, inertia;
    Quat inertia_axes;
    double mass = 0, piloted = 0;

    // A step sets these. It also changes the state, and a character's velocity and height.
    Vec3 facing;  // zero for none
    Vec3 force, torque;
};

struct RayFrame {
    Vec3 from, along;
    double reach = 0;

    double hit = 0;
    Vec3 point, normal, surface_velocity;
    double distance = 0;
};

// JavaScript that declares where each member is, such as `const DT = 1`, and the limits that the prelude checks.
std::string frame_constants();

Frame frame_of(const sim::ControlledCharacter& body, const sim::ControllerInput& input);
Frame frame_of(const sim::ControlledVehicle& body, const sim::ControllerInput& input);
void read_results(const Frame& frame, sim::ControlledCharacter& body);
void read_results(const Frame& frame, sim::ControlledVehicle& body);
void answer(RayFrame& ray, const sim::RayCaster& caster);

}  // namespace helipad::controller
