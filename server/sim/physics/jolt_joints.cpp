#include "server/sim/physics/jolt_joints.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <Jolt/Physics/Constraints/ConstraintPart/AxisConstraintPart.h>
#include <Jolt/Physics/Constraints/DistanceConstraint.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SliderConstraint.h>

#include "core/movement/bodies/joints.hpp"
#include "server/sim/physics/jolt_shapes.hpp"

namespace helipad::sim {
namespace {

// Jolt's own distance constraint has no motor. Changing its length would move a load without giving it speed.
class RopeConstraint final : public JPH::TwoBodyConstraint {
public:
    RopeConstraint(JPH::Body& a, JPH::Body& b, const JPH::DistanceConstraintSettings& settings)
        : TwoBodyConstraint(a, b, settings), on_a_(settings.mPoint1), on_b_(settings.mPoint2) {}

    void SetupVelocityConstraint(float seconds) override {
        const JPH::Vec3 start = mBody1->GetCenterOfMassTransform() * on_a_;
        const JPH::Vec3 end = mBody2->GetCenterOfMassTransform() * on_b_;
        along_ = (end - start).NormalizedOr(JPH::Vec3::sAxisY());
        const double allowed = max_separation_speed(rope, (end - start).Length(), seconds);
        part_.CalculateConstraintProperties(*mBody1, end - mBody1->GetCenterOfMassPosition(), *mBody2,
                                            end - mBody2->GetCenterOfMassPosition(), along_,
                                            static_cast<float>(-std::min(allowed, 2 * max_speed)));
    }
    void ResetWarmStart() override { part_.Deactivate(); }
    void WarmStartVelocityConstraint(float ratio) override { part_.WarmStart(*mBody1, *mBody2, along_, ratio); }
    bool SolveVelocityConstraint(float seconds) override {
        return part_.IsActive() && part_.SolveVelocityConstraint(*mBody1, *mBody2, along_, -max_force * seconds, 0);
    }
    bool SolvePositionConstraint(float /*seconds*/, float /*baumgarte*/) override { return false; }

    [[nodiscard]] JPH::EConstraintSubType GetSubType() const override { return JPH::EConstraintSubType::User1; }
    void NotifyShapeChanged(const JPH::BodyID& /*body*/, JPH::Vec3Arg /*shift*/) override {}
    [[nodiscard]] JPH::Ref<JPH::ConstraintSettings> GetConstraintSettings() const override { return nullptr; }
    [[nodiscard]] JPH::Mat44 GetConstraintToBody1Matrix() const override { return JPH::Mat44::sTranslation(on_a_); }
    [[nodiscard]] JPH::Mat44 GetConstraintToBody2Matrix() const override { return JPH::Mat44::sTranslation(on_b_); }
#ifdef JPH_DEBUG_RENDERER
    void DrawConstraint(JPH::DebugRenderer* /*renderer*/) const override {}
#endif

    RopeStep rope;
    float max_force = 0;

private:
    JPH::Vec3 on_a_, on_b_;
    JPH::Vec3 along_ = JPH::Vec3::sAxisY();
    JPH::AxisConstraintPart part_;
};

// One end of a joint, relative to its body's centre of mass.
struct ConstraintEnd {
    ConstraintEnd(const JPH::PhysicsSystem& system, BodyId id, const Pose& frame)
        : body(id != BodyId::none ? find_body(system, to_jolt(id)) : &JPH::Body::sFixedToWorld),
          point(to_jolt(frame.position) - body->GetShape()->GetCenterOfMass()),
          axis(to_jolt(frame.rotation * right_axis)),
          normal(to_jolt(frame.rotation * up_axis)) {}

    JPH::Body* body;
    JPH::Vec3 point, axis, normal;
};

template <typename Settings>
void set_points(Settings& settings, const ConstraintEnd& a, const ConstraintEnd& b) {
    // More than for contacts, or a heavy load would stretch a chain of light links.
    constexpr JPH::uint velocity_steps = 20;
    constexpr JPH::uint position_steps = 4;
    settings.mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
    settings.mPoint1 = a.point;
    settings.mPoint2 = b.point;
    settings.mNumVelocityStepsOverride = velocity_steps;
    settings.mNumPositionStepsOverride = position_steps;
}

template <typename Settings>
JPH::TwoBodyConstraint* make_on_axis(Settings& settings, const Joint& joint, const ConstraintEnd& a,
                                     const ConstraintEnd& b) {
    set_points(settings, a, b);
    settings.mNormalAxis1 = a.normal;
    settings.mNormalAxis2 = b.normal;
    if (joint.limits) {
        settings.mLimitsMin = static_cast<float>(joint.limits->min);
        settings.mLimitsMax = static_cast<float>(joint.limits->max);
    }
    return settings.Create(*a.body, *b.body);
}

JPH::TwoBodyConstraint* make_constraint(const Joint& joint, const ConstraintEnd& a, const ConstraintEnd& b) {
    switch (joint.type) {
        case JointType::rope: {
            JPH::DistanceConstraintSettings settings;
            set_points(settings, a, b);
            return new RopeConstraint(*a.body, *b.body, settings);
        }
        case JointType::hinge: {
            JPH::HingeConstraintSettings settings;
            settings.mHingeAxis1 = a.axis;
            settings.mHingeAxis2 = b.axis;
            return make_on_axis(settings, joint, a, b);
        }
        case JointType::slider: {
            JPH::SliderConstraintSettings settings;
            settings.mSliderAxis1 = a.axis;
            settings.mSliderAxis2 = b.axis;
            return make_on_axis(settings, joint, a, b);
        }
        case JointType::ball: {
            JPH::PointConstraintSettings settings;
            set_points(settings, a, b);
            return settings.Create(*a.body, *b.body);
        }
        case JointType::fixed:
            break;
    }
    JPH::FixedConstraintSettings settings;
    set_points(settings, a, b);
    settings.mAxisX1 = a.axis;
    settings.mAxisX2 = b.axis;
    settings.mAxisY1 = a.normal;
    settings.mAxisY2 = b.normal;
    return settings.Create(*a.body, *b.body);
}

float motor_speed(const Joint& joint, const JointMotor& motor, double position) {
    constexpr double approach_rate = 8;  // each second, of the way that is left
    if (!motor.target) return static_cast<float>(motor.speed);
    const double top = std::abs(motor.speed);
    const bool wraps = joint.type == JointType::hinge && !joint.limits;
    const double way =
        wraps ? std::remainder(*motor.target - position, 2 * std::numbers::pi) : *motor.target - position;
    return static_cast<float>(std::clamp(way * approach_rate, -top, top));
}

// A body on a plane cannot turn about two of its axes. A constraint that holds those would invert a singular matrix.
void allow_slight_turns(JPH::Body& body) {
    if (!body.IsDynamic()) return;
    JPH::MotionProperties& properties = *body.GetMotionProperties();
    const JPH::Vec3 inverse = properties.GetInverseInertiaDiagonal();
    if (inverse.ReduceMin() > 0) return;
    properties.SetInverseInertia(JPH::Vec3::sMax(inverse, JPH::Vec3::sReplicate(inverse.ReduceMax() / 100)),
                                 properties.GetInertiaRotation());
}

void drive_constraint(JPH::TwoBodyConstraint& constraint, const BodyJoint& body_joint) {
    const Joint& joint = *body_joint.joint;
    if (joint.type != JointType::rope && joint.type != JointType::ball)
        for (JPH::Body* body : {constraint.GetBody1(), constraint.GetBody2()}) allow_slight_turns(*body);
    const JointMotor motor = joint.motor.value_or(JointMotor{});
    const auto force = static_cast<float>(std::min(motor.force.value_or(body_joint.max_force), body_joint.max_force));
    const JPH::EMotorState state = joint.motor ? JPH::EMotorState::Velocity : JPH::EMotorState::Off;
    if (joint.type == JointType::rope) {
        auto& rope = static_cast<RopeConstraint&>(constraint);
        rope.rope = body_joint.rope;
        rope.max_force = force;
    } else if (joint.type == JointType::hinge) {
        auto& hinge = static_cast<JPH::HingeConstraint&>(constraint);
        hinge.GetMotorSettings().SetTorqueLimit(force);
        hinge.SetMotorState(state);
        hinge.SetTargetAngularVelocity(motor_speed(joint, motor, hinge.GetCurrentAngle()));
    } else if (joint.type == JointType::slider) {
        auto& slider = static_cast<JPH::SliderConstraint&>(constraint);
        slider.GetMotorSettings().SetForceLimit(force);
        slider.SetMotorState(state);
        slider.SetTargetVelocity(motor_speed(joint, motor, slider.GetCurrentPosition()));
    }
}

}  // namespace

void JoltJoints::remove_if(const auto& is_gone) {
    std::erase_if(entries_, [&](auto& item) {
        if (!is_gone(item.second)) return false;
        system_.RemoveConstraint(item.second.constraint);
        return true;
    });
}

void JoltJoints::update(std::span<const BodyJoint> joints) {
    for (auto& [id, entry] : entries_) entry.wanted = false;
    for (const BodyJoint& body_joint : joints) {
        const Joint& joint = *body_joint.joint;
        Entry& entry = entries_[joint.id];
        if (entry.constraint == nullptr) {
            entry.constraint =
                make_constraint(joint, {system_, body_joint.a, joint.frame_a}, {system_, body_joint.b, joint.frame_b});
            system_.AddConstraint(entry.constraint);
        }
        entry.wanted = true;
        drive_constraint(*entry.constraint, body_joint);
    }
    remove_if([](const Entry& entry) { return !entry.wanted; });
}

void JoltJoints::remove_those_of(JPH::BodyID body) {
    remove_if([&](const Entry& entry) {
        return entry.constraint->GetBody1()->GetID() == body || entry.constraint->GetBody2()->GetID() == body;
    });
}

}  // namespace helipad::sim
