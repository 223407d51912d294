#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/math/facet_tree.hpp"
#include "core/movement/bodies/physics.hpp"
#include "core/movement/entities/entity.hpp"
#include "core/movement/entities/input.hpp"
#include "core/movement/entities/movement_state.hpp"

namespace helipad::sim {

// What moves an entity.
enum class MoveType : std::uint8_t {
    fixed,      // nothing
    kinematic,  // its motion, or its facing
    dynamic,    // the physics
    remote,     // the server's snapshots, in a replica
    character,  // a player or a bot
    held,       // the character that holds it
    part,       // its parent
};

// A character's state beyond its Entity.
struct CharacterState {
    std::optional<Steer> steer;
    std::optional<Quat> camera;
    ButtonState buttons;
    bool jumping = false;

    double yaw = 0;
    Vec3 momentum;
    std::uint32_t grace = 0;
    std::uint32_t ladder_wait = 0;
    EntityId vehicle = EntityId::none;
    bool trapped = false;  // in something fixed, with no way out, so it must respawn

    void set_steer(Steer wanted) {
        if (const double size = length(wanted.direction); size > 1) wanted.direction = wanted.direction * (1 / size);
        steer = wanted;
    }
    void set_buttons(ButtonBits held) {
        jumping = jumping || (held & ~buttons.held & jump_bit) != 0;
        if ((held & ~buttons.held) != 0) buttons.aim = camera;
        buttons.pressed |= held & ~buttons.held;
        buttons.released |= buttons.held & ~held;
        buttons.held = held;
    }
    void set_camera(Quat rotation) {
        if (rotation != Quat{0, 0, 0, 0}) camera = normalized(rotation);
    }
};

// Whether a dynamic body is clear of fixed geometry. It is held still until that is known.
enum class OverlapState : std::uint8_t { clear, unchecked, trapped };

// A crate's or a helicopter's state beyond its Entity.
struct DynamicState {
    Vec3 own_spin;          // relative to the carrier
    Vec3 lift;              // for each kilogram
    Vec3 pending_velocity;  // the velocity that characters and scripts have pushed into it since its last step
    Vec3 pending_spin;      // the spin that scripts have added since then
    bool touched = false;   // a script has moved or pushed it since then
    bool pushed = false;    // hard enough to count as trying to move it
    std::uint32_t grace = 0;
    bool awake = true;
    bool resting = false;
    OverlapState overlap_state = OverlapState::unchecked;
    std::vector<EntityId> passing_through;  // what squeezed it, and now passes through
};

// As a rotation vector.
inline Vec3 turn_between(Quat from, Quat to) {
    return to == from ? Vec3{} : rotation_vector(to * inverse(from));
}

inline Velocities velocities_between(const Pose& from, const Pose& to, double seconds) {
    return {(to.position - from.position) / seconds, turn_between(from.rotation, to.rotation) / seconds};
}

// An entity as the simulation holds it.
struct SimEntity : Entity {
    // Read-only here. The EntityStore changes these, because bounds, parts, indexes and sleep must follow.
    const Pose& pose = Entity::pose;
    const Vec3& velocity = Entity::velocity;
    const Vec3& spin = Entity::spin;
    const std::optional<Motion>& motion = Entity::motion;

    MoveType move_type = MoveType::fixed;
    bool asleep = false;               // a sleeping body, which ticks skip until it wakes
    bool suspended = false;            // see EntityStore::drop_suspended
    std::uint32_t obstacle_slot = 0;   // its slot in an ObstacleIndex
    SimEntity* root = this;            // a part's parent, or else itself
    std::vector<SimEntity*> children;  // its parts
    Pose previous_pose;                // before this tick's move
    std::int64_t lap = 0;
    std::optional<Quat> rotation_before_turn;  // if it turned after its riders had moved
    std::vector<EntityId> occupants;           // for each seat
    BodyId body = BodyId::none;
    std::unique_ptr<CharacterState> character_state;
    std::unique_ptr<const DynamicState> dynamic;  // see EntityStore::edit_body
    std::unique_ptr<RemoteState> remote_state;
    bool weightless = false;
    std::uint32_t joint_count = 0;
    std::unique_ptr<Tether> tether;  // in a replica

    // Character state that lasts through seats and teleports.
    bool using_item = false;
    EntityId holding = EntityId::none;
    MovementEffects effects;

    [[nodiscard]] bool solid() const {
        return !is_sensor(def->kind) && !is_sensor(root->def->kind) && def->kind != EntityKind::character &&
               root->move_type != MoveType::held && !disabled;
    }
    // Whether a character can stand on it, climb it or sit in it.
    [[nodiscard]] bool touchable() const { return solid() || (!disabled && (def->climbable || !def->seats.empty())); }
    [[nodiscard]] bool is_trigger() const {
        return def->kind == EntityKind::trigger || root->def->kind == EntityKind::trigger;
    }
    [[nodiscard]] double gravity_scale() const { return weightless ? 0 : def->gravity_scale; }
    [[nodiscard]] bool carries() const { return def->carries && root->def->carries; }
    // Whether it can move, and so can be a carrier.
    [[nodiscard]] bool can_move() const {
        if (move_type != MoveType::kinematic) return move_type != MoveType::fixed;
        return def->face_movement || script_driven || def->script || (motion && motion->moves());
    }

    // How far this tick's move takes a point that was fixed to it.
    [[nodiscard]] Vec3 displacement_at(Vec3 point) const {
        if (pose.rotation == previous_pose.rotation) return pose.position - previous_pose.position;
        return pose * (inverse(previous_pose) * point) - point;
    }
    [[nodiscard]] Vec3 rotation_delta() const { return turn_between(previous_pose.rotation, pose.rotation); }
    [[nodiscard]] Vec3 velocity_at(Vec3 point) const { return velocity + cross(spin, point - pose.position); }
};

// Its centre of mass. The origin of a hull or a mesh may lie outside it.
inline Vec3 centre_of(const SimEntity& entity, const Pose& pose) {
    const Shape& shape = entity.def->shape;
    return shape.facets ? pose * shape.facets->mass().centre : pose.position;
}

inline Vec3 centre_of(const SimEntity& entity) {
    return centre_of(entity, entity.pose);
}

}  // namespace helipad::sim
