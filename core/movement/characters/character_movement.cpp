#include "core/movement/characters/character_movement.hpp"

#include <numbers>

#include "core/movement/bodies/character_impacts.hpp"
#include "core/movement/bodies/dynamic_bodies.hpp"
#include "core/movement/characters/character_controller.hpp"
#include "core/movement/characters/ladders.hpp"
#include "core/movement/characters/seats.hpp"
#include "core/movement/characters/turning.hpp"
#include "core/movement/collision/capsule_sweeper.hpp"
#include "core/movement/collision/free_space.hpp"
#include "core/movement/collision/one_way.hpp"
#include "core/movement/collision/plane_constraint.hpp"

namespace helipad::sim {
namespace {

constexpr double turning_speed = 10;         // as a smooth facing's rotation_speed
constexpr double ladder_wait_seconds = 0.4;  // or a jump with the steer held would take hold again at once
constexpr double skid_deceleration = 20;     // metres a second squared

void become_airborne(const EntityStore& store, SimEntity& character) {
    if (character.stance == Stance::climbing)
        character.character_state->ladder_wait = store.ticks_in(ladder_wait_seconds);
    character.stance = Stance::airborne;
    character.character_state->grace = character.carrier == EntityId::none ? 0 : store.carry_grace_ticks();
}

// One character's tick on foot.
class CharacterStep {
public:
    CharacterStep(EntityStore& store, SimEntity& entity, std::vector<Obstacle>& obstacles)
        : store_(store),
          config_(store.character),
          entity_(entity),
          state_(*entity.character_state),
          obstacles_(obstacles),
          start_(entity.pose.position) {}

    void run() {
        entity_.previous_pose = entity_.pose;
        if (state_.trapped) return;
        if (config_.plane) return_to_wall();
        read_steer();
        if (state_.ladder_wait > 0) --state_.ladder_wait;
        const bool drops = state_.jumping && drop_through();
        if (drops) state_.jumping = false;
        if (store_.has_conveyors && entity_.stance == Stance::grounded) conveyor_ = conveyor_velocity();
        if (!entity_.controller || !follow_controller()) follow_steer();
        if (airborne()) leave_conveyor();
        compute_carry_and_fall();
        if (drops && fall_) fall_->y -= drop_depth;

        CapsuleSweeper sweeper(config_, {}, start_);
        if (entity_.controller) sweeper.set_height(entity_.controller->height);
        gather_obstacles(sweeper);
        const double slack = entity_.stance == Stance::grounded ? standing_tolerance : falling_tolerance;
        disable_overlapped_one_ways(obstacles_, sweeper.capsule(), drops ? -drop_depth : slack);
        if (entity_.stance != Stance::climbing) make_ladder_tops_solid(sweeper);
        if (!sweeper.pass_through_deep_overlaps()) return move_to_free_spot(sweeper.feet());
        carry_and_fall(sweeper);
        if (!sweeper.depenetrate(max_overlap)) return move_to_free_spot(sweeper.feet());
        if (!use_ladder(sweeper)) walk(sweeper);
        if (entity_.controller) finish_controlled_move(entity_, sweeper, wanted_height_, floor_);
        write_back(sweeper.feet());
    }

private:
    [[nodiscard]] bool airborne() const { return entity_.stance == Stance::airborne; }

    // Something fixed has appeared where it is.
    void move_to_free_spot(Vec3 feet) { place_character(store_, entity_, feet, state_.yaw); }

    // A script or a deck that starts over may have put it anywhere.
    void return_to_wall() {
        start_ = snap_to_wall(config_.plane, start_);
        state_.momentum = along_plane(config_.plane, state_.momentum);
    }

    // On a ladder, the steer's larger part says whether it climbs or leaves; a diagonal climbs.
    void read_steer_along(const Plane& wall, Vec2 direction) {
        constexpr double least_steer = 0.2;
        constexpr double diagonal = 0.9;
        const bool sideways = std::abs(direction.x) * diagonal > std::abs(direction.y);
        if (!sideways && std::abs(direction.y) >= least_steer) forward_ = direction.y;
        releases_ladder_ = sideways && std::abs(direction.x) >= least_steer;
        if (direction.x != 0) state_.yaw = yaw_along_wall(wall, direction.x > 0);
    }

    void read_steer() {
        if (!state_.steer || state_.steer->direction == Vec2{}) return;
        const Vec2 direction = state_.steer->direction;
        wish_ = wish_direction(config_, state_);
        if (config_.plane) return read_steer_along(*config_.plane, direction);
        forward_ = direction.y;
    }

    bool drop_through() {
        constexpr double steering_down = -0.5;
        if (entity_.stance != Stance::grounded || !state_.steer || state_.steer->direction.y >= steering_down)
            return false;
        const SimEntity* const deck = store_.find(entity_.carrier);
        const double travel = deck != nullptr ? length(deck->displacement_at(start_)) : 0;
        const Bounds region = expanded(entity_.bounds, max_overlap + travel);
        find_obstacles(region);
        split_meshes(obstacles_, region);
        if (!can_drop_through(obstacles_, store_.capsule_at(start_, entity_))) return false;
        become_airborne(store_, entity_);
        return true;
    }

    // The built-in movement.
    void follow_steer() {
        walk_direction_ = wish_;
        walk_speed_ = config_.walk_speed * entity_.effects.walk_rate;
        if (entity_.controller) set_height(config_.height);
        if (state_.jumping && !airborne()) jump(config_.jump_speed);
        if (entity_.stance == Stance::grounded && entity_.effects.gravity > 0) leave_ground();
    }

    bool follow_controller() {
        const std::optional<ControllerRequest> request = run_character_controller(store_, entity_);
        if (!request) return false;
        controlled_ = true;
        walk_direction_ = normalized(entity_.controller->walk_velocity);
        walk_speed_ = std::min(length(entity_.controller->walk_velocity) * entity_.effects.walk_rate, max_speed);
        if (airborne()) {
            state_.momentum.y = request->rise;
        } else if (request->rise > 0) {
            jump(request->rise);
        }
        set_height(request->height);
        chosen_yaw_ = request->yaw;
        return true;
    }

    // It shrinks at once, and grows after the move.
    void set_height(double height) {
        wanted_height_ = height;
        entity_.controller->height = std::min(entity_.controller->height, height);
    }

    void jump(double speed) {
        if (entity_.effects.jump_rate == 0) return;
        become_airborne(store_, entity_);
        state_.momentum += up_axis * (speed * entity_.effects.jump_rate);
    }

    void leave_ground() {
        entity_.stance = Stance::airborne;
        state_.grace = entity_.carrier == EntityId::none ? 0 : store_.carry_grace_ticks();
    }

    void attach_to(Stance stance, const Obstacle& support) {
        entity_.stance = stance;
        const EntityId deck = carrier_of(support);
        if (std::exchange(entity_.carrier, deck) != deck && deck != EntityId::none && support.entity->root->dynamic)
            slow_body_underfoot(store_, entity_, *support.entity->root);
        state_.momentum = {};
        state_.grace = 0;
    }

    // It is looked up in each tick, so that prediction needs no state for it.
    [[nodiscard]] Vec3 conveyor_velocity() const {
        constexpr double right_below = 0.05;
        const SimEntity* const deck = store_.find(entity_.carrier);
        const Vec3 feet = deck != nullptr ? start_ + displacement_with(*deck) : start_;
        std::vector<Obstacle> solids = solids_around(store_, feet);
        CapsuleSweeper sweeper(config_, solids, feet);
        sweeper.set_height(height_of(entity_));
        const auto floor = sweeper.snap_to_floor(right_below);
        const SimEntity* const belt = floor ? floor->obstacle->entity : nullptr;
        if (belt == nullptr || !belt->def->surface) return {};
        return along_plane(config_.plane, belt->pose.rotation * clamp_length(belt->def->surface->velocity, max_speed));
    }

    void leave_conveyor() {
        if (config_.keep_momentum) state_.momentum += horizontal(conveyor_);
        conveyor_ = {};
    }

    void compute_carry_and_fall() {
        const SimEntity* deck = store_.find(entity_.carrier);
        if (deck == nullptr) {
            entity_.carrier = EntityId::none;
        } else if (airborne() && state_.grace == 0) {
            if (config_.keep_momentum) state_.momentum += displacement_with(*deck) / store_.dt;
            entity_.carrier = EntityId::none;
        } else {
            if (airborne()) --state_.grace;
            carry_ = displacement_with(*deck);
            if (!config_.plane) state_.yaw += deck->rotation_delta().y;
        }
        carry_ += conveyor_ * store_.dt;
        // The mean velocity of the tick, which puts every tick on the true parabola.
        if (airborne()) fall_ = (state_.momentum + half_gravity_step()) * store_.dt;
    }

    [[nodiscard]] Vec3 half_gravity_step() const {
        if (controlled_) return {};
        return up_axis * ((entity_.effects.gravity ? *entity_.effects.gravity : store_.gravity) * store_.dt / 2);
    }
    [[nodiscard]] Vec3 skid() const { return airborne() ? Vec3{} : state_.momentum; }

    [[nodiscard]] Vec3 displacement_with(const SimEntity& deck) const {
        return along_plane(config_.plane, deck.displacement_at(start_));
    }

    void find_obstacles(const Bounds& region) {
        store_.find_obstacles(region, config_.filter, obstacles_);
        for (Obstacle& obstacle : obstacles_) {
            if (obstacle.entity == nullptr) continue;
            const SimEntity& root = *obstacle.entity->root;
            if (root.id == entity_.carrier || squeeze_priority_of(obstacle) != SqueezePriority::dynamic) {
                obstacle.travel = displacement_with(root);
            } else {
                set_body_travel(obstacle, root);
            }
        }
    }

    // A body that tumbles comes at the character at its own height. A light one has had its effect as an impact.
    void set_body_travel(Obstacle& obstacle, const SimEntity& body) const {
        constexpr double least_mass_to_push = character_mass / 7;
        Vec3 point = start_;
        point.y = std::clamp(body.previous_pose.position.y, point.y, point.y + height_of(entity_));
        obstacle.travel = along_plane(config_.plane, body.displacement_at(point));
        obstacle.pushes = body.def->mass >= least_mass_to_push;
        if (obstacle.pushes) return;
        // It counts as coming no faster than the character goes.
        const Vec3 own = carry_ + fall_.value_or(Vec3{});
        const Vec3 normal = gap_between(store_.capsule_at(start_ + obstacle.travel, entity_), obstacle).normal;
        obstacle.travel -=
            normal * std::max(dot(obstacle.travel, normal) - std::max(dot(own, normal), dot(carry_, normal)), 0.0);
    }

    void gather_obstacles(CapsuleSweeper& sweeper) {
        const Vec3 feet = start_;
        const Vec3 motion = carry_ + fall_.value_or(Vec3{});
        const double run = (std::max(walk_speed_, config_.climb_speed) + length(skid())) * store_.dt;
        const double rise = sweeper.rise_within(run);
        Bounds region =
            expanded(merged(entity_.bounds, bounds_of(store_.capsule_at(feet + motion, entity_))), run + max_overlap);
        region.min.y -= rise;
        region.max.y += rise + sweeper.climb_within(run);
        if (entity_.controller) region.max.y += wanted_height_ - entity_.controller->height;

        // Whatever it meets may send it off its course, among other things, which may do the same.
        constexpr int most_searches = 4;
        Bounds within;
        double needed = max_push_ratio * max_overlap;
        for (int search = 0; search < most_searches && needed > search_margin_; ++search) {
            search_margin_ = needed;
            within = expanded(region, search_margin_);
            find_obstacles(within);
            for (const Obstacle& obstacle : obstacles_)
                needed = std::max(needed, max_push_ratio * distance(obstacle.travel, motion));
        }
        split_meshes(obstacles_, within);
        sweeper.set_obstacles(obstacles_);
    }

    void carry_and_fall(CapsuleSweeper& sweeper) {
        constexpr double touching = 1e-3;
        const CapsuleSweeper::MoveResult moved = sweeper.move_with_obstacles(carry_, fall_, search_margin_);
        if (!airborne()) {
            own_motion_ = sweeper.feet() - (start_ + carry_) + conveyor_ * store_.dt;
        } else if (moved.landed ||
                   (moved.hit && moved.motion.y <= carry_.y + sweep_tolerance && sweeper.snap_to_floor(touching))) {
            entity_.stance = Stance::grounded;
            state_.momentum = {};
        } else {
            const Vec3 mean = moved.hit ? (moved.motion - carry_) / store_.dt : state_.momentum + half_gravity_step();
            state_.momentum = clamp_length(mean + half_gravity_step(), max_speed);
        }
    }

    [[nodiscard]] std::optional<LadderGrip> find_grip(const CapsuleSweeper& sweeper) const {
        if (entity_.stance == Stance::climbing) return releases_ladder_ ? std::nullopt : current_ladder_grip(sweeper);
        if (config_.plane) return grab_ladder_from_side(sweeper, forward_, entity_.stance == Stance::grounded);
        return grab_ladder(sweeper, forward_, normalized(wish_));
    }

    // True if the character spends the rest of this tick on a ladder.
    bool use_ladder(CapsuleSweeper& sweeper) {
        const bool climbing = entity_.stance == Stance::climbing;
        if (!climbing && state_.ladder_wait > 0) return false;
        const auto grip = find_grip(sweeper);
        if (!grip) {
            if (climbing) leave_ground();
            return false;
        }
        const Vec3 start = sweeper.feet();
        attach_to(Stance::climbing, *grip->ladder);
        const double rise = forward_ * config_.climb_speed * store_.dt;
        if ((config_.plane && align_with_ladder(sweeper, *grip, rise)) || climb_ladder(sweeper, *grip, rise)) {
            own_motion_ += sweeper.feet() - start;
            return true;
        }
        if (forward_ > 0) step_off_ladder_top(sweeper, *grip, normalized(wish_));
        entity_.stance = Stance::grounded;
        make_ladder_tops_solid(sweeper);
        return false;
    }

    void walk(CapsuleSweeper& sweeper) {
        const Vec3 start = sweeper.feet();
        const Vec3 skidding = skid();
        const Vec3 motion = walk_direction_ * (walk_speed_ * store_.dt) + skidding * store_.dt;
        std::optional<ObstacleHit> wall;
        if (motion != Vec3{}) wall = airborne() ? sweeper.slide(motion) : sweeper.walk(motion);
        Vec3 walked{sweeper.feet().x - start.x, 0, sweeper.feet().z - start.z};
        if (!config_.plane && walk_direction_ != Vec3{} && dot(walked, walked) > FacingDef{}.min_displacement_squared) {
            state_.yaw = lerp_angle(state_.yaw, std::atan2(-walked.x, -walked.z), turning_speed * store_.dt);
        }
        if (!airborne()) {
            if (const auto floor = sweeper.snap_to_floor(sweeper.rise_within(length(motion)))) {
                attach_to(Stance::grounded, *floor->obstacle);
                // A slope counts towards the velocity, and a step or the side of a crevice does not.
                const Vec3 surface = floor->gap.surface;
                if (sweeper.walkable(surface)) {
                    walked.y = -dot(walked, surface) / surface.y;
                    floor_ = surface;
                }
            } else {
                leave_ground();
            }
        }
        own_motion_ += walked;
        if (skidding != Vec3{}) {
            state_.momentum = clamp_length(skidding, std::max(0.0, length(skidding) - skid_deceleration * store_.dt));
            own_motion_ -= state_.momentum * store_.dt;
        }
        if (wall) push(*wall);
        if (wall && controlled_)
            stop_at_wall(*entity_.controller, wall->gap.normal, motion, horizontal(walked),
                         wall->obstacle->travel - carry_);
    }

    void push(const ObstacleHit& wall) {
        SimEntity* const entity = wall.obstacle->entity;
        if (entity == nullptr || entity->root->move_type != MoveType::dynamic || entity->root->id == entity_.carrier)
            return;
        const Vec3 direction = normalized(Vec3{-wall.gap.normal.x, 0, -wall.gap.normal.z});
        push_body(store_, *entity->root, direction, dot(walk_direction_, direction) * walk_speed_);
    }

    void write_back(Vec3 feet) {
        constexpr double standing_still = 1e-7;
        if (chosen_yaw_) {
            state_.yaw = config_.plane ? yaw_along_wall(*config_.plane, std::sin(*chosen_yaw_ - config_.plane->yaw) < 0)
                                       : *chosen_yaw_;
        }
        if (std::abs(state_.yaw) > std::numbers::pi) state_.yaw = std::remainder(state_.yaw, 2 * std::numbers::pi);
        const Pose pose{feet, yaw_rotation(state_.yaw)};
        entity_.own_velocity = state_.momentum;
        if (length(own_motion_) > standing_still) entity_.own_velocity += own_motion_ / store_.dt;
        const SimEntity* deck = store_.find(entity_.carrier);
        const Vec3 velocity =
            entity_.own_velocity + (deck != nullptr ? along_plane(config_.plane, deck->velocity_at(feet)) : Vec3{});
        store_.move(entity_, pose, {velocity, turn_between(entity_.previous_pose.rotation, pose.rotation) / store_.dt});
    }

    EntityStore& store_;
    const CharacterDef& config_;
    SimEntity& entity_;
    CharacterState& state_;
    std::vector<Obstacle>& obstacles_;

    Vec3 start_;  // where its feet start the tick
    Vec3 wish_;
    Vec3 walk_direction_;
    double walk_speed_ = 0;
    double forward_ = 0;
    bool releases_ladder_ = false;
    Vec3 carry_;
    Vec3 conveyor_;  // the velocity of the surface that it stands on
    std::optional<Vec3> fall_;
    double search_margin_ = 0;  // how far off its course the obstacles are known
    Vec3 own_motion_;           // apart from the carry and the fall
    Vec3 floor_ = up_axis;

    bool controlled_ = false;  // its controller has run in this tick
    double wanted_height_ = 0;
    std::optional<double> chosen_yaw_;
};

}  // namespace

Vec3 wish_direction(const CharacterDef& config, const CharacterState& character_state) {
    if (!character_state.steer) return {};
    const Vec2 direction = character_state.steer->direction;
    if (config.plane) return cross(up_axis, config.plane->normal()) * direction.x;
    const double heading =
        character_state.steer->yaw ? *character_state.steer->yaw : yaw_of(character_state.camera.value_or(Quat{}));
    return yaw_rotation(heading) * Vec3{direction.x, 0, -direction.y};
}

Vec3 walking_velocity(const EntityStore& store, const SimEntity& character) {
    if (character.controller && character.controller->fallback_ticks == 0)
        return character.controller->walk_velocity * character.effects.walk_rate;
    return wish_direction(store.character, *character.character_state) *
           (store.character.walk_speed * character.effects.walk_rate);
}

void add_momentum(const EntityStore& store, SimEntity& character, Vec3 velocity) {
    velocity = along_plane(store.character.plane, velocity);
    if (velocity == Vec3{}) return;
    if (character.stance == Stance::grounded && velocity.y <= 0) {
        velocity.y = 0;
    } else if (character.stance != Stance::airborne) {
        become_airborne(store, character);
    }
    character.character_state->momentum = clamp_length(character.character_state->momentum + velocity, max_speed);
}

void move_characters(EntityStore& store) {
    EntityStore::for_each(store.all(MoveType::character), [&](SimEntity& character) {
        if (character.seat) {
            character.previous_pose = character.pose;
            snap_to_seat(store, character);
        } else {
            CharacterStep(store, character, store.nearby).run();
        }
        CharacterState& state = *character.character_state;
        state.jumping = false;
        state.buttons.pressed = state.buttons.released = 0;
        state.buttons.aim.reset();
    });
}

}  // namespace helipad::sim
