#pragma once

#include <cstdint>
#include <optional>

#include "core/movement/entities/entity.hpp"
#include "core/movement/entities/input.hpp"
#include "core/movement/entities/joint.hpp"

namespace helipad::sim {

// A script's changes to how one character moves.
struct MovementEffects {
    float walk_rate = 1;
    float jump_rate = 1;
    std::optional<float> gravity;
};

// A crate or a helicopter. Vectors are in the world's axes.
struct VehicleState {
    Pose pose;
    Vec3 velocity;  // relative to the carrier
    Vec3 spin;      // likewise
    Vec3 lift;      // for each kilogram
    EntityId carrier = EntityId::none;
    std::uint32_t grace = 0;  // ticks for which the carry outlasts contact
    bool weightless = false;
    std::optional<Tether> tether;
};

// Everything a client needs to predict its player from the end of a tick. Floats are precise enough for it.
struct MovementState {
    Stance stance = Stance::airborne;
    // Whether a steer and a camera are held. Their values are the last that the player sent.
    bool steering = false;
    bool looking = false;
    ButtonBits buttons = 0;
    std::optional<ControllerStatus> controller;     // the character's on foot, and the vehicle's when seated
    const ControllerDef* controller_def = nullptr;  // of that controller, in a state that was captured

    // On foot; zero when seated.
    Vec3 position;  // in the world
    double yaw = 0;
    Vec3 momentum;  // the velocity apart from walking and the carry; on the ground, a skid
    EntityId carrier = EntityId::none;
    std::uint32_t grace = 0;        // ticks for which the carry goes on; zero unless airborne
    std::uint32_t ladder_wait = 0;  // ticks until it can take hold of a ladder again
    MovementEffects effects;

    // Seated.
    EntityId vehicle = EntityId::none;
    std::uint32_t seat = 0;
    std::optional<VehicleState> body;  // absent if the vehicle moves by a Motion, or has joints other than one rope
};

// What a snapshot said of an entity that others move.
struct RemoteState {
    Tick tick = 0;
    Pose pose;          // in the world, at that tick
    Vec3 own_velocity;  // relative to the carrier
    EntityId carrier = EntityId::none;
};

}  // namespace helipad::sim
