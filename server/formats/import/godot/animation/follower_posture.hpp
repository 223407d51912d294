#pragma once

#include <functional>
#include <memory>

#include "core/math/curve.hpp"
#include "core/math/track.hpp"
#include "server/formats/import/godot/scene/properties.hpp"

// How a PathFollow3D is turned. Both give a PathFollow::tilt, or null where it needs none.
namespace helipad::formats::godot {

// By the follower's rotation mode and `use_model_front`, and the up vectors and tilts of its Curve3D.
std::shared_ptr<const Track> tilt_of_follower(const Curve& curve, const GodotObject& resource,
                                              const GodotObject& follower);

// `rotation_at` gives the follower's whole rotation at a share of the curve.
std::shared_ptr<const Track> bake_tilt(const Curve& curve, const std::function<Quat(double)>& rotation_at);

}  // namespace helipad::formats::godot
