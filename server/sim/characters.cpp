#include "server/sim/characters.hpp"

#include <numbers>

#include "server/sim/bodies.hpp"
#include "server/sim/impacts.hpp"
#include "server/sim/ladders.hpp"
#include "server/sim/mover.hpp"
#include "server/sim/one_way.hpp"
#include "server/sim/planar.hpp"
#include "server/sim/seats.hpp"
#include "server/sim/turning.hpp"

namespace helipad::sim {
namespace {

constexpr double turning_speed = 10;         // as a smooth facing's rotation_speed
constexpr double ladder_wait_seconds = 0.4;  // or a jump with the steer held would take hold again at once
constexpr double skid_braking = 20;          // metres a second squared

void take_to_the_air(const Scene& scene, Node& character) {
    if (character.stance == Stance::climbing) character.walker->ladder_wait = scene.ticks_in(ladder_wait_seconds);
    character.stance = Stance::airborne;
    character.walker->grace = character.carrier == EntityId::none ? 0 : scene.ticks_in(scene.character.carry_grace);
}

// The steer in the world's axes.
Vec3 wish_of(const CharacterDef& rules, const Walker& walker) {
    if (!walker.steer) return {};
    const Vec2 direction = walker.steer->direction;
    if (rules.plane) return cross(up_axis, rules.plane->normal()) * direction.x;
    const double heading = walker.steer->yaw ? *walker.steer->yaw : yaw_of(walker.camera.value_or(Quat{}));
    return yaw_rotation(heading) * Vec3{direction.x, 0, -direction.y};
}

// One character's tick on foot.
class Stride {
public:
    Stride(Scene& scene, Node& node, std::vector<Obstacle>& obstacles)
        : scene_(scene),
          rules_(scene.character),
          node_(node),
          walker_(*node.walker),
          obstacles_(obstacles),
          start_(node.pose.position) {}

    void run() {
        node_.previous = node_.pose;
        if (walker_.trapped) return;
        if (rules_.plane) return_to_wall();
        read_steer();
        if (walker_.ladder_wait > 0) --walker_.ladder_wait;
        const bool drops = walker_.jumping && drop_through();
        if (walker_.jumping && node_.stance != Stance::airborne) jump();
        if (node_.stance == Stance::grounded && node_.effects.gravity > 0) leave_ground();
        find_carry();
        if (drops && fall_) fall_->y -= drop_depth;

        Mover mover(rules_, {}, start_);
        gather_obstacles(mover);
        const double slack = node_.stance == Stance::grounded ? standing_slack : falling_slack;
        open_one_ways(obstacles_, mover.capsule(), drops ? -drop_depth : slack);
        if (node_.stance != Stance::climbing) make_ladder_tops_solid(mover);
        if (!mover.pass_through_deep_overlaps()) return move_out(mover.feet());
        drift(mover);
        if (!mover.make_room(max_overlap)) return move_out(mover.feet());
        if (!use_ladder(mover)) walk(mover);
        publish(mover.feet());
    }

private:
    [[nodiscard]] bool airborne() const { return node_.stance == Stance::airborne; }

    // Something fixed has appeared where it is.
    void move_out(Vec3 feet) { stand_at(scene_, node_, feet, walker_.yaw); }

    // A script or a deck that starts over may have put it anywhere.
    void return_to_wall() {
        start_ = onto(rules_.plane, start_);
        walker_.momentum = along(rules_.plane, walker_.momentum);
    }

    // On a ladder, the steer's larger part says whether it climbs or leaves; a diagonal climbs.
    void read_steer_along(const Plane& wall, Vec2 direction) {
        constexpr double least_steer = 0.2;
        constexpr double diagonal = 0.9;
        const bool sideways = std::abs(direction.x) * diagonal > std::abs(direction.y);
        if (!sideways && std::abs(direction.y) >= least_steer) forward_ = direction.y;
        lets_go_ = sideways && std::abs(direction.x) >= least_steer;
        if (direction.x != 0) walker_.yaw = yaw_along_wall(wall, direction.x > 0);
    }

    void read_steer() {
        if (!walker_.steer || walker_.steer->direction == Vec2{}) return;
        const Vec2 direction = walker_.steer->direction;
        wish_ = wish_of(rules_, walker_);
        if (rules_.plane) return read_steer_along(*rules_.plane, direction);
        forward_ = direction.y;
    }

    bool drop_through() {
        constexpr double steering_down = -0.5;
        if (node_.stance != Stance::grounded || !walker_.steer || walker_.steer->direction.y >= steering_down)
            return false;
        const Node* const deck = scene_.find(node_.carrier);
        const double travel = deck != nullptr ? length(deck->travel_of(start_)) : 0;
        const Bounds region = expanded(node_.bounds, max_overlap + travel);
        find_obstacles(region);
        split_meshes(obstacles_, region);
        if (!can_drop(obstacles_, scene_.capsule_at(start_))) return false;
        take_to_the_air(scene_, node_);
        return true;
    }

    void jump() {
        if (node_.effects.jump_rate == 0) return;
        take_to_the_air(scene_, node_);
        walker_.momentum += up_axis * (rules_.jump_speed * node_.effects.jump_rate);
    }

    void leave_ground() {
        node_.stance = Stance::airborne;
        walker_.grace = node_.carrier == EntityId::none ? 0 : scene_.ticks_in(rules_.carry_grace);
    }

    void hold_on(Stance stance, const Obstacle& support) {
        node_.stance = stance;
        const EntityId deck = carrier_of(support);
        if (std::exchange(node_.carrier, deck) != deck && deck != EntityId::none && support.node->whole->loose)
            step_on(scene_, node_, *support.node->whole);
        walker_.momentum = {};
        walker_.grace = 0;
    }

    void find_carry() {
        const Node* deck = scene_.find(node_.carrier);
        if (deck == nullptr) {
            node_.carrier = EntityId::none;
        } else if (airborne() && walker_.grace == 0) {
            if (rules_.keep_momentum) walker_.momentum += travel_with(*deck) / scene_.dt;
            node_.carrier = EntityId::none;
        } else {
            if (airborne()) --walker_.grace;
            carry_ = travel_with(*deck);
            if (!rules_.plane) walker_.yaw += deck->turn().y;
        }
        // The mean velocity of the tick, which puts every tick on the true parabola.
        if (airborne()) fall_ = (walker_.momentum + half_pull()) * scene_.dt;
    }

    [[nodiscard]] Vec3 half_pull() const {
        return up_axis * ((node_.effects.gravity ? *node_.effects.gravity : scene_.gravity) * scene_.dt / 2);
    }
    [[nodiscard]] double walk_speed() const { return rules_.walk_speed * node_.effects.walk_rate; }
    [[nodiscard]] Vec3 skid() const { return airborne() ? Vec3{} : walker_.momentum; }

    [[nodiscard]] Vec3 travel_with(const Node& deck) const { return along(rules_.plane, deck.travel_of(start_)); }

    void find_obstacles(const Bounds& region) {
        scene_.find_obstacles(region, obstacles_);
        for (Obstacle& obstacle : obstacles_) {
            if (obstacle.node == nullptr) continue;
            const Node& whole = *obstacle.node->whole;
            if (whole.id == node_.carrier || firmness_of(obstacle) != Firmness::loose) {
                obstacle.travel = travel_with(whole);
            } else {
                meet_body(obstacle, whole);
            }
        }
    }

    // A body that tumbles comes at the character at its own height. A light one has had its effect as an impact.
    void meet_body(Obstacle& obstacle, const Node& body) const {
        constexpr double least_mass_to_push = character_mass / 7;
        Vec3 point = start_;
        point.y = std::clamp(body.previous.position.y, point.y, point.y + rules_.height);
        obstacle.travel = along(rules_.plane, body.travel_of(point));
        obstacle.pushes = body.def->mass >= least_mass_to_push;
        if (obstacle.pushes) return;
        // It counts as coming no faster than the character goes.
        const Vec3 own = carry_ + fall_.value_or(Vec3{});
        const Vec3 normal = gap_between(scene_.capsule_at(start_ + obstacle.travel), obstacle).normal;
        obstacle.travel -=
            normal * std::max(dot(obstacle.travel, normal) - std::max(dot(own, normal), dot(carry_, normal)), 0.0);
    }

    void gather_obstacles(Mover& mover) {
        const Vec3 feet = start_;
        const Vec3 motion = carry_ + fall_.value_or(Vec3{});
        const double run = (std::max(walk_speed(), rules_.climb_speed) + length(skid())) * scene_.dt;
        const double rise = mover.rise_within(run);
        Bounds region = expanded(merged(node_.bounds, bounds_of(scene_.capsule_at(feet + motion))), run + max_overlap);
        region.min.y -= rise;
        region.max.y += rise + mover.climb_within(run);

        // Whatever it meets may send it off its course, among other things, which may do the same.
        constexpr int most_searches = 4;
        Bounds within;
        double needed = most_leverage * max_overlap;
        for (int search = 0; search < most_searches && needed > leeway_; ++search) {
            leeway_ = needed;
            within = expanded(region, leeway_);
            find_obstacles(within);
            for (const Obstacle& obstacle : obstacles_)
                needed = std::max(needed, most_leverage * distance(obstacle.travel, motion));
        }
        split_meshes(obstacles_, within);
        mover.set_obstacles(obstacles_);
    }

    void drift(Mover& mover) {
        constexpr double touching = 1e-3;
        const Mover::Drift drift = mover.drift(carry_, fall_, leeway_);
        if (!airborne()) {
            own_motion_ = mover.feet() - (start_ + carry_);
        } else if (drift.landed || (drift.hit && drift.motion.y <= carry_.y + graze && mover.settle(touching))) {
            node_.stance = Stance::grounded;
            walker_.momentum = {};
        } else {
            const Vec3 mean = drift.hit ? (drift.motion - carry_) / scene_.dt : walker_.momentum + half_pull();
            walker_.momentum = at_most(mean + half_pull(), max_speed);
        }
    }

    [[nodiscard]] std::optional<Hold> find_hold(const Mover& mover) const {
        if (node_.stance == Stance::climbing) return lets_go_ ? std::nullopt : keep_hold(mover);
        if (rules_.plane) return take_hold_from_side(mover, forward_, node_.stance == Stance::grounded);
        return take_hold(mover, forward_, normalized(wish_));
    }

    // True if the character spends the rest of this tick on a ladder.
    bool use_ladder(Mover& mover) {
        const bool climbing = node_.stance == Stance::climbing;
        if (!climbing && walker_.ladder_wait > 0) return false;
        const auto hold = find_hold(mover);
        if (!hold) {
            if (climbing) leave_ground();
            return false;
        }
        const Vec3 start = mover.feet();
        hold_on(Stance::climbing, *hold->ladder);
        const double rise = forward_ * rules_.climb_speed * scene_.dt;
        if ((rules_.plane && line_up(mover, *hold, rise)) || climb(mover, *hold, rise)) {
            own_motion_ += mover.feet() - start;
            return true;
        }
        if (forward_ > 0) step_off_top(mover, *hold, normalized(wish_));
        node_.stance = Stance::grounded;
        make_ladder_tops_solid(mover);
        return false;
    }

    void walk(Mover& mover) {
        const Vec3 start = mover.feet();
        const Vec3 skidding = skid();
        const Vec3 motion = wish_ * (walk_speed() * scene_.dt) + skidding * scene_.dt;
        std::optional<Hit> wall;
        if (motion != Vec3{}) wall = airborne() ? mover.slide(motion) : mover.walk(motion);
        Vec3 walked{mover.feet().x - start.x, 0, mover.feet().z - start.z};
        if (!rules_.plane && wish_ != Vec3{} && dot(walked, walked) > FacingDef{}.min_displacement_squared) {
            walker_.yaw = turned_towards(walker_.yaw, std::atan2(-walked.x, -walked.z), turning_speed * scene_.dt);
        }
        if (!airborne()) {
            if (const auto floor = mover.settle(mover.rise_within(length(motion)))) {
                hold_on(Stance::grounded, *floor->obstacle);
                // A slope counts towards the velocity, and a step or the side of a crevice does not.
                const Vec3 surface = floor->gap.surface;
                if (mover.walkable(surface)) walked.y = -dot(walked, surface) / surface.y;
            } else {
                leave_ground();
            }
        }
        own_motion_ += walked;
        if (skidding != Vec3{}) {
            walker_.momentum = at_most(skidding, std::max(0.0, length(skidding) - skid_braking * scene_.dt));
            own_motion_ -= walker_.momentum * scene_.dt;
        }
        if (wall) push(*wall);
    }

    void push(const Hit& wall) {
        Node* const node = wall.obstacle->node;
        if (node == nullptr || node->whole->role != Role::loose || node->whole->id == node_.carrier) return;
        const Vec3 direction = normalized(Vec3{-wall.gap.normal.x, 0, -wall.gap.normal.z});
        shove(scene_, *node->whole, direction, dot(wish_, direction) * walk_speed());
    }

    void publish(Vec3 feet) {
        constexpr double standing_still = 1e-7;
        if (std::abs(walker_.yaw) > std::numbers::pi) walker_.yaw = std::remainder(walker_.yaw, 2 * std::numbers::pi);
        const Pose pose{feet, yaw_rotation(walker_.yaw)};
        node_.own_velocity = walker_.momentum;
        if (length(own_motion_) > standing_still) node_.own_velocity += own_motion_ / scene_.dt;
        const Node* deck = scene_.find(node_.carrier);
        const Vec3 velocity =
            node_.own_velocity + (deck != nullptr ? along(rules_.plane, deck->velocity_at(feet)) : Vec3{});
        scene_.move(node_, pose, {velocity, turn_between(node_.previous.rotation, pose.rotation) / scene_.dt});
    }

    Scene& scene_;
    const CharacterDef& rules_;
    Node& node_;
    Walker& walker_;
    std::vector<Obstacle>& obstacles_;

    Vec3 start_;  // where its feet start the tick
    Vec3 wish_;
    double forward_ = 0;
    bool lets_go_ = false;  // of a ladder
    Vec3 carry_;
    std::optional<Vec3> fall_;
    double leeway_ = 0;  // how far off its course the obstacles are known
    Vec3 own_motion_;    // apart from the carry and the fall
};

}  // namespace

Vec3 walking_velocity(const Scene& scene, const Node& character) {
    return wish_of(scene.character, *character.walker) * (scene.character.walk_speed * character.effects.walk_rate);
}

void add_momentum(const Scene& scene, Node& character, Vec3 velocity) {
    velocity = along(scene.character.plane, velocity);
    if (velocity == Vec3{}) return;
    if (character.stance == Stance::grounded && velocity.y <= 0) {
        velocity.y = 0;
    } else if (character.stance != Stance::airborne) {
        take_to_the_air(scene, character);
    }
    character.walker->momentum = at_most(character.walker->momentum + velocity, max_speed);
}

void move_characters(Scene& scene) {
    Scene::for_each(scene.all(Role::walker), [&](Node& character) {
        if (character.seat) {
            character.previous = character.pose;
            follow_seat(scene, character);
        } else {
            Stride(scene, character, scene.nearby).run();
        }
        character.walker->jumping = false;
    });
}

}  // namespace helipad::sim
