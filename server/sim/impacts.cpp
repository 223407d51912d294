#include "server/sim/impacts.hpp"

#include "server/sim/bodies.hpp"
#include "server/sim/characters.hpp"
#include "server/sim/mover.hpp"
#include "server/sim/planar.hpp"

namespace helipad::sim {
namespace {

// A body is stopped this far off, so that what friction or a slope adds within the step does not reach the character.
constexpr double standoff = 0.02;

// One body and one character, before the step.
class Strike {
public:
    Strike(Scene& scene, Node& body, const Twist& frame, Node& character)
        : scene_(scene), body_(body), frame_(frame), character_(character) {
        const Node* const deck = scene.find(character.carrier);
        if (deck != nullptr) carry_ = deck->velocity_at(character.pose.position);
    }

    // `piece` is the body or one of its parts.
    void resolve(const Node& piece) {
        if (!piece.solid() || piece.def->one_way || !find_contact(piece) || passes()) return;
        const Vec3 arm = point_ - centre_of(body_);
        const Vec3 velocity = body_velocity() + cross(body_.loose->own_spin + frame_.spin, arm);
        const Vec3 pull = up_axis * (body_.weightless ? 0 : scene_.gravity * scene_.dt);
        // What the character does to run into the body is its own push.
        const double closing = dot(velocity + pull - carry_, normal_) - std::max(dot(own_velocity(), normal_), 0.0);
        const double excess = closing - separation_ / scene_.dt;
        if (closing <= graze || excess <= 0) return;
        if (body_.def->script) {
            scene_.character_contacts.push_back(
                {body_.id, character_.id, point_, -normal_, character_.velocity - body_velocity(), -separation_});
        }
        exchange(excess, arm);
    }

private:
    [[nodiscard]] bool airborne() const { return character_.stance == Stance::airborne; }
    [[nodiscard]] Vec3 body_velocity() const { return body_.own_velocity + frame_.velocity; }
    [[nodiscard]] Vec3 own_velocity() const {
        return character_.walker->momentum + walking_velocity(scene_, character_);
    }

    bool find_contact(const Node& piece) {
        const CharacterDef& rules = scene_.character;
        const Capsule capsule{character_.pose.position - up_axis * standoff, rules.radius + standoff,
                              rules.height + 2 * standoff};
        Gap gap = gap_between(capsule, piece.def->shape, piece.pose);
        if (gap.distance < -standoff - max_overlap) return false;
        const Vec3 motion = (carry_ + own_velocity() - body_velocity()) * scene_.dt;
        // If its path misses, it may still turn into the character.
        const auto impact = gap.distance > 0 ? sweep(capsule, motion, piece.def->shape, piece.pose) : std::nullopt;
        if (impact) gap = impact->gap;
        const double approach = std::max(-dot(motion, gap.normal), 0.0);
        separation_ = impact ? approach * impact->fraction
                             : std::max(gap.distance, -standoff / 4) + (gap.distance > 0 ? approach : 0);
        point_ = gap.point;
        normal_ = gap.normal;

        // What comes along the floor would be pressed into it by the round foot, and lose little of its speed.
        constexpr double least_sideways = 0.2;
        const double sideways = length(level(normal_));
        if (!airborne() && normal_.y > 0 && sideways > least_sideways) {
            normal_ = level(normal_) / sideways;
            separation_ /= sideways;
        }
        return true;
    }

    // A floor or a ladder would let a character hold up any weight.
    [[nodiscard]] bool passes() const {
        constexpr double from_above = -0.7;
        const bool braced = character_.stance == Stance::climbing || (!airborne() && normal_.y < from_above);
        return braced && body_.def->mass > character_mass;
    }

    void exchange(double speed, Vec3 arm) {
        const std::optional<Plane>& plane = body_.def->plane;
        // The side of a capsule is upright, and tips nothing over.
        if (std::abs(normal_.y) < graze) arm.y = 0;
        const Vec3 slowing = along(plane, normal_) / body_.def->mass;
        const Vec3 turning = about(plane, spin_from(body_, about(plane, cross(arm, normal_))));
        Vec3 shoving = along(scene_.character.plane, airborne() ? normal_ : level(normal_)) / character_mass;
        if (character_.stance == Stance::climbing) shoving = {};
        // One that is lifted is carried, and takes no momentum for that.
        const double lifting = airborne() || normal_.y < 0 ? 0 : normal_.y * normal_.y / character_mass;
        const double give = dot(slowing + cross(turning, arm) + shoving, normal_) + lifting;
        // What neither can move along passes.
        constexpr double least_share = 0.01;
        if (give < least_share / std::max(body_.def->mass, character_mass)) return;
        const double impulse = speed / give;
        body_.own_velocity -= slowing * impulse;
        scene_.edit_body(body_).own_spin -= turning * impulse;
        add_momentum(scene_, character_, shoving * impulse);
    }

    Scene& scene_;
    Node& body_;
    const Twist& frame_;
    Node& character_;
    Vec3 carry_;

    Vec3 point_;
    Vec3 normal_;            // towards the character
    double separation_ = 0;  // how far they may close along it
};

}  // namespace

void Impacts::start_step(Scene& scene) {
    indexed_ = false;
    scene.character_contacts.clear();
}

void Impacts::index_characters(const Scene& scene) {
    characters_.clear();
    boxes_.clear();
    for (Node* character : scene.all(Role::walker)) {
        if (character->seat) continue;
        characters_.push_back(character);
        boxes_.push_back(expanded(character->bounds, standoff + length(character->velocity) * scene.dt));
    }
    index_.rebuild(boxes_);
}

void Impacts::resolve(Scene& scene, Node& body, const Twist& frame) {
    const double speed = length(body.own_velocity + frame.velocity) +
                         length(body.loose->own_spin + frame.spin) * distance(body.bounds.min, body.bounds.max) / 2;
    if (speed == 0) return;
    if (!std::exchange(indexed_, true)) index_characters(scene);
    hits_.clear();
    index_.find(expanded(body.bounds, speed * scene.dt), hits_);
    const auto distance_to = [&](std::uint32_t hit) {
        return std::pair(distance(characters_[hit]->pose.position, body.pose.position), hit);
    };
    std::ranges::sort(hits_, {}, distance_to);
    for (const std::uint32_t hit : hits_) {
        if (characters_[hit]->carrier == body.id) continue;
        Strike strike(scene, body, frame, *characters_[hit]);
        strike.resolve(body);
        for (const Node* part : body.pieces) strike.resolve(*part);
    }
}

void step_on(Scene& scene, const Node& character, Node& body) {
    const Vec3 velocity = level(body.own_velocity);
    if (body.def->mass >= character_mass || (velocity == Vec3{} && body.loose->own_spin == Vec3{})) return;
    const double share = character_mass / (character_mass + body.def->mass);
    const Vec3 way = normalized(velocity);
    const double excess = length(velocity) - std::clamp(dot(character.velocity, way), 0.0, length(velocity));
    set_body_velocity(scene, body, scene.find(body.carrier), body.own_velocity - way * (excess * share),
                      body.loose->own_spin * (1 - share));
}

}  // namespace helipad::sim
