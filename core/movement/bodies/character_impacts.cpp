#include "core/movement/bodies/character_impacts.hpp"

#include "core/movement/bodies/dynamic_bodies.hpp"
#include "core/movement/characters/character_movement.hpp"
#include "core/movement/collision/capsule_sweeper.hpp"
#include "core/movement/collision/plane_constraint.hpp"

namespace helipad::sim {
namespace {

// A body is stopped this far off, so that what friction or a slope adds within the step does not reach the character.
constexpr double impact_margin = 0.02;

// One body and one character, before the step.
class ImpactSolver {
public:
    ImpactSolver(EntityStore& store, SimEntity& body, const Velocities& frame, SimEntity& character)
        : store_(store), body_(body), frame_(frame), character_(character) {
        const SimEntity* const deck = store.find(character.carrier);
        if (deck != nullptr) carry_ = deck->velocity_at(character.pose.position);
    }

    // `piece` is the body or one of its parts.
    void resolve(const SimEntity& piece) {
        if (!piece.solid() || piece.def->one_way || !collides(piece.def->filter, character_.def->filter)) return;
        if (!find_contact(piece) || passes_through_character()) return;
        const Vec3 arm = point_ - centre_of(body_);
        const Vec3 velocity = body_velocity() + cross(body_.dynamic->own_spin + frame_.spin, arm);
        const Vec3 fall = up_axis * (body_.gravity_scale() * store_.gravity * store_.dt);
        // What the character does to run into the body is its own push.
        const double closing = dot(velocity + fall - carry_, normal_) - std::max(dot(own_velocity(), normal_), 0.0);
        const double excess = closing - separation_ / store_.dt;
        if (closing <= sweep_tolerance || excess <= 0) return;
        if (body_.def->script) {
            store_.character_contacts.push_back(
                {body_.id, character_.id, point_, -normal_, character_.velocity - body_velocity(), -separation_});
        }
        exchange_momentum(excess, arm);
    }

private:
    [[nodiscard]] bool airborne() const { return character_.stance == Stance::airborne; }
    [[nodiscard]] Vec3 body_velocity() const { return body_.own_velocity + frame_.velocity; }
    [[nodiscard]] Vec3 own_velocity() const {
        return character_.character_state->momentum + walking_velocity(store_, character_);
    }

    bool find_contact(const SimEntity& piece) {
        const CharacterDef& config = store_.character;
        const Capsule capsule{character_.pose.position - up_axis * impact_margin, config.radius + impact_margin,
                              height_of(character_) + 2 * impact_margin};
        Gap gap = gap_between(capsule, piece.def->shape, piece.pose);
        if (gap.distance < -impact_margin - max_overlap) return false;
        const Vec3 motion = (carry_ + own_velocity() - body_velocity()) * store_.dt;
        // If its path misses, it may still turn into the character.
        const auto impact = gap.distance > 0 ? sweep(capsule, motion, piece.def->shape, piece.pose) : std::nullopt;
        if (impact) gap = impact->gap;
        const double approach = std::max(-dot(motion, gap.normal), 0.0);
        separation_ = impact ? approach * impact->fraction
                             : std::max(gap.distance, -impact_margin / 4) + (gap.distance > 0 ? approach : 0);
        point_ = gap.point;
        normal_ = gap.normal;

        // What comes along the floor would be pressed into it by the round foot, and lose little of its speed.
        constexpr double least_sideways = 0.2;
        const double sideways = length(horizontal(normal_));
        if (!airborne() && normal_.y > 0 && sideways > least_sideways) {
            normal_ = horizontal(normal_) / sideways;
            separation_ /= sideways;
        }
        return true;
    }

    // A floor or a ladder would let a character hold up any weight.
    [[nodiscard]] bool passes_through_character() const {
        constexpr double from_above = -0.7;
        const bool braced = character_.stance == Stance::climbing || (!airborne() && normal_.y < from_above);
        return braced && body_.def->mass > character_mass;
    }

    void exchange_momentum(double speed, Vec3 arm) {
        const std::optional<Plane>& plane = body_.def->plane;
        // The side of a capsule is upright, and tips nothing over.
        if (std::abs(normal_.y) < sweep_tolerance) arm.y = 0;
        const Vec3 slowing = along_plane(plane, normal_) / body_.def->mass;
        const Vec3 turning = about_normal(plane, spin_from_impulse(body_, about_normal(plane, cross(arm, normal_))));
        Vec3 pushing = along_plane(store_.character.plane, airborne() ? normal_ : horizontal(normal_)) / character_mass;
        if (character_.stance == Stance::climbing) pushing = {};
        // One that is lifted is carried, and takes no momentum for that.
        const double lifting = airborne() || normal_.y < 0 ? 0 : normal_.y * normal_.y / character_mass;
        const double inverse_mass = dot(slowing + cross(turning, arm) + pushing, normal_) + lifting;
        // If neither can move along the normal, the body passes through.
        constexpr double least_share = 0.01;
        if (inverse_mass < least_share / std::max(body_.def->mass, character_mass)) return;
        const double impulse = speed / inverse_mass;
        body_.own_velocity -= slowing * impulse;
        store_.edit_body(body_).own_spin -= turning * impulse;
        add_momentum(store_, character_, pushing * impulse);
    }

    EntityStore& store_;
    SimEntity& body_;
    const Velocities& frame_;
    SimEntity& character_;
    Vec3 carry_;

    Vec3 point_;
    Vec3 normal_;            // towards the character
    double separation_ = 0;  // how far they may close along it
};

}  // namespace

void CharacterImpacts::start_step(EntityStore& store) {
    indexed_ = false;
    store.character_contacts.clear();
}

void CharacterImpacts::index_characters(const EntityStore& store) {
    characters_.clear();
    boxes_.clear();
    for (SimEntity* character : store.all(MoveType::character)) {
        if (character->seat) continue;
        characters_.push_back(character);
        boxes_.push_back(expanded(character->bounds, impact_margin + length(character->velocity) * store.dt));
    }
    index_.rebuild(boxes_);
}

void CharacterImpacts::resolve(EntityStore& store, SimEntity& body, const Velocities& frame) {
    const double speed = length(body.own_velocity + frame.velocity) +
                         length(body.dynamic->own_spin + frame.spin) * distance(body.bounds.min, body.bounds.max) / 2;
    if (speed == 0) return;
    if (!std::exchange(indexed_, true)) index_characters(store);
    hits_.clear();
    index_.find(expanded(body.bounds, speed * store.dt), hits_);
    const auto distance_to = [&](std::uint32_t hit) {
        return std::pair(distance(characters_[hit]->pose.position, body.pose.position), hit);
    };
    std::ranges::sort(hits_, {}, distance_to);
    for (const std::uint32_t hit : hits_) {
        if (characters_[hit]->carrier == body.id) continue;
        ImpactSolver solver(store, body, frame, *characters_[hit]);
        solver.resolve(body);
        for (const SimEntity* part : body.children) solver.resolve(*part);
    }
}

void slow_body_underfoot(EntityStore& store, const SimEntity& character, SimEntity& body) {
    const Vec3 velocity = horizontal(body.own_velocity);
    if (body.def->mass >= character_mass || (velocity == Vec3{} && body.dynamic->own_spin == Vec3{})) return;
    const double share = character_mass / (character_mass + body.def->mass);
    const Vec3 way = normalized(velocity);
    const double excess = length(velocity) - std::clamp(dot(character.velocity, way), 0.0, length(velocity));
    set_body_velocity(store, body, store.find(body.carrier), body.own_velocity - way * (excess * share),
                      body.dynamic->own_spin * (1 - share));
}

}  // namespace helipad::sim
