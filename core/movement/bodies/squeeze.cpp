#include "core/movement/bodies/squeeze.hpp"

#include <optional>
#include <set>

namespace helipad::sim {
namespace {

constexpr double pinch_cosine = -0.7;       // the cosine between two normals that pinch
constexpr double min_closing_speed = 1e-3;  // metres a second
constexpr double min_floor_normal_y = 0.7;

Vec3 velocity_of_other(const EntityStore& store, const Touch& touch, Vec3 point) {
    const SimEntity* other = store.find(touch.other);
    return other != nullptr ? other->velocity_at(point) : Vec3{};
}

// Follows a platform's push from body to body, looking for something that does not give way.
class PushChain {
public:
    PushChain(const EntityStore& store, const SimEntity& body, const Touch& push)
        : store_(store), direction_(push.normal), point_(body.pose.position), bodies_{body.id} {
        velocity_ = velocity_of_other(store, push, point_);
    }

    std::optional<Touch> find_blocker() {
        constexpr std::size_t most_bodies = 64;
        for (std::size_t i = 0; i < bodies_.size() && i < most_bodies; ++i) {
            const SimEntity& body = *store_.find(bodies_[i]);
            for (const Touch& touch : store_.physics->touches_of(body.id)) {
                if (dot(touch.normal, direction_) > pinch_cosine || passes_through(body, touch)) continue;
                const SimEntity* other = store_.find(touch.other);
                if (other != nullptr && other->dynamic) {
                    if (std::ranges::find(bodies_, other->id) == bodies_.end()) bodies_.push_back(other->id);
                } else if (dot(velocity_of_other(store_, touch, point_) - velocity_, touch.normal) >
                           min_closing_speed) {
                    return touch;
                }
            }
        }
        return std::nullopt;
    }

private:
    const EntityStore& store_;
    Vec3 direction_, point_, velocity_;
    std::vector<EntityId> bodies_;
};

// A squeeze jolts every dynamic body that is in touch with its victim, directly or not. `crusher` carries them no
// further.
void collect_pile(const EntityStore& store, EntityId victim, EntityId crusher, std::set<EntityId>& caught) {
    std::vector<EntityId> open{victim};
    while (!open.empty()) {
        SimEntity* const body = store.find(open.back());
        open.pop_back();
        if (body == nullptr || !body->dynamic || !caught.insert(body->id).second) continue;
        if (body->carrier == crusher) body->carrier = EntityId::none;
        for (const Touch& touch : store.physics->touches_of(body->id)) open.push_back(touch.other);
    }
}

void clear_finished_passes(EntityStore& store, SimEntity& body) {
    const auto touches = store.physics->touches_of(body.id);
    std::erase_if(store.edit_body(body).passing_through,
                  [&](EntityId other) { return std::ranges::find(touches, other, &Touch::other) == touches.end(); });
}

}  // namespace

bool passes_through(const SimEntity& body, const Touch& touch) {
    return std::ranges::find(body.dynamic->passing_through, touch.other) != body.dynamic->passing_through.end();
}

std::vector<EntityId> resolve_squeezes(EntityStore& store) {
    std::set<EntityId> caught;
    for (SimEntity* body : store.active_bodies()) {
        if (!store.physics->awake(body->body)) continue;
        clear_finished_passes(store, *body);
        const auto touches = store.physics->touches_of(body->id);
        if (touches.size() < 2) continue;
        for (const Touch& push : touches) {
            const SimEntity* platform = store.find(push.other);
            if (platform == nullptr || platform->move_type != MoveType::kinematic ||
                squeeze_priority_of(platform) != SqueezePriority::moving || passes_through(*body, push))
                continue;
            const auto blocker = PushChain(store, *body, push).find_blocker();
            if (!blocker) continue;
            // Between two platforms that move, a body keeps its floor and its carrier.
            const bool keeps_platform = push.normal.y > min_floor_normal_y || body->carrier == platform->id;
            const bool blocker_moves = squeeze_priority_of(store.find(blocker->other)) == SqueezePriority::moving;
            const Touch& gives_way =
                keeps_platform && blocker_moves && blocker->normal.y <= min_floor_normal_y ? *blocker : push;
            store.edit_body(*store.find(gives_way.body)).passing_through.push_back(gives_way.other);
            collect_pile(store, body->id, gives_way.other, caught);
        }
    }
    return {caught.begin(), caught.end()};
}

bool stop_at_fixed(EntityStore& store, SimEntity& body, Pose& pose, Vec3 frame_velocity) {
    constexpr double pressing = -0.3;
    const auto touches = store.physics->touches_of(body.id);
    const double radius = store.physics->inner_radius(body.body);
    const Vec3 from = centre_of(body, body.previous_pose);
    const Vec3 to = centre_of(body, pose);
    const double travel = distance(from, to);
    const bool in_touch = !touches.empty() || body.carrier != EntityId::none;
    const bool deep = std::ranges::any_of(touches, [&](const Touch& touch) { return touch.depth > radius / 2; });
    if (travel <= (deep ? 0 : radius / (in_touch ? 8 : 1))) return false;
    const std::optional<SphereCastHit> wall = store.physics->cast_sphere(body.body, from, to, radius / 5);
    if (!wall) return false;

    DynamicState& state = store.edit_body(body);
    state.overlap_state = OverlapState::unchecked;
    const Vec3 stop = lerp(from, to, wall->fraction);
    const Vec3 slid = to - wall->normal * dot(to - stop, wall->normal);
    const std::optional<SphereCastHit> next = store.physics->cast_sphere(body.body, stop, slid, radius / 5);
    pose.position += lerp(stop, slid, next ? next->fraction : 1) - to;
    body.own_velocity -= wall->normal * std::min(dot(body.own_velocity + frame_velocity, wall->normal), 0.0);
    for (const Touch& touch : touches)
        if (squeeze_priority_of(store.find(touch.other)) != SqueezePriority::fixed &&
            dot(touch.normal, wall->normal) < pressing && !passes_through(body, touch))
            state.passing_through.push_back(touch.other);
    return true;
}

}  // namespace helipad::sim
