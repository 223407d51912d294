#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/math/pose.hpp"
#include "core/movement/controllers/controller_def.hpp"

// What the simulation and a controller say to each other, all in Helipad's own axes.
namespace helipad::sim {

inline constexpr int max_controller_rays = 32;             // in one step
inline constexpr double max_controller_ray_length = 1000;  // metres; a longer ray is cut to this

struct ControllerInput {
    Vec2 move;       // the steer: +x right, +y forward
    Vec3 direction;  // the same in the world's level axes
    double axis = 0;
    Quat look;  // the camera
    Buttons held = 0, pressed = 0, released = 0;
};

struct ControlledCharacter {
    Pose pose;           // of the feet
    double gravity = 0;  // along +Y, so usually negative
    bool grounded = false;
    bool on_ladder = false;
    std::optional<Vec3> floor, wall;  // normals

    // The controller may change these. They come back finite, and the height above zero, but otherwise unbounded.
    Vec3 velocity;  // relative to the deck
    double height = 0;
    std::optional<double> yaw;  // set by a step that chose a facing, and emptied by one that did not
};

struct ControlledVehicle {
    Pose pose;
    double gravity = 0;
    Vec3 centre_of_mass;  // in the world
    Vec3 velocity;        // of the centre of mass
    Vec3 spin;
    double mass = 0;
    Vec3 inertia;       // principal moments, in kg m²
    Quat inertia_axes;  // from the principal axes to the body's
    bool piloted = false;

    // A step replaces these with its sums, in the world's axes. They are finite, but otherwise unbounded.
    Vec3 force;   // newtons, at the centre of mass
    Vec3 torque;  // newton metres, about it
};

struct ControllerRayHit {
    Vec3 point, normal;
    double distance = 0;
    Vec3 velocity;  // of the surface there, in the same frame as the body's velocity
};

// The world as one body's controller sees it.
class RayCaster {
public:
    virtual ~RayCaster() = default;
    // All are finite, and `direction` is 1 long. It must not throw.
    [[nodiscard]] virtual std::optional<ControllerRayHit> cast(Vec3 from, Vec3 direction, double distance) const = 0;
};

struct ControllerError {
    enum class Kind : std::uint8_t { threw, overran, bad_value };
    Kind kind = Kind::threw;
    std::string message;  // "FILE:LINE: cause", safe to print
};

// One loaded file. It keeps nothing between steps, so one serves every body that has the same source. It is for one
// thread at a time. A step that fails leaves the body and the state as they were, and the next step starts afresh.
class Controller {
public:
    virtual ~Controller() = default;

    [[nodiscard]] virtual const ControllerDeclaration& declaration() const = 0;
    [[nodiscard]] virtual std::optional<ControllerError> step(ControlledCharacter& body, const ControllerInput& input,
                                                              ControllerState& state, double dt,
                                                              const RayCaster& rays) = 0;
    [[nodiscard]] virtual std::optional<ControllerError> step(ControlledVehicle& body, const ControllerInput& input,
                                                              ControllerState& state, double dt,
                                                              const RayCaster& rays) = 0;
};

struct LoadedController {
    std::unique_ptr<Controller> controller;  // null if the file was refused
    std::string error;                       // then "FILE:LINE: cause" or "FILE: cause", safe to print
    bool must_wait = false;                  // it was not refused, but the engine has yet to arrive
};

// How the simulation gets a controller without knowing the engine.
using ControllerLoader = std::function<LoadedController(const ControllerSource&)>;

}  // namespace helipad::sim
