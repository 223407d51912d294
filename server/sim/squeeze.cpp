#include "server/sim/squeeze.hpp"

#include <optional>
#include <set>

namespace helipad::sim {
namespace {

constexpr double opposed = -0.7;        // the cosine between two normals that pinch
constexpr double least_closing = 1e-3;  // metres a second
constexpr double least_up_of_floor = 0.7;

Vec3 velocity_of_other(const Scene& scene, const Touch& touch, Vec3 point) {
    const Node* other = scene.find(touch.other);
    return other != nullptr ? other->velocity_at(point) : Vec3{};
}

// Follows a platform's push from body to body, looking for something that does not give way.
class PushChain {
public:
    PushChain(const Scene& scene, const Node& body, const Touch& push)
        : scene_(scene), direction_(push.normal), point_(body.pose.position), bodies_{body.id} {
        velocity_ = velocity_of_other(scene, push, point_);
    }

    std::optional<Touch> find_anvil() {
        constexpr std::size_t most_bodies = 64;
        for (std::size_t i = 0; i < bodies_.size() && i < most_bodies; ++i) {
            const Node& body = *scene_.find(bodies_[i]);
            for (const Touch& touch : scene_.physics->touches_of(body.id)) {
                if (dot(touch.normal, direction_) > opposed || passes(body, touch)) continue;
                const Node* other = scene_.find(touch.other);
                if (other != nullptr && other->loose) {
                    if (std::ranges::find(bodies_, other->id) == bodies_.end()) bodies_.push_back(other->id);
                } else if (dot(velocity_of_other(scene_, touch, point_) - velocity_, touch.normal) > least_closing) {
                    return touch;
                }
            }
        }
        return std::nullopt;
    }

private:
    const Scene& scene_;
    Vec3 direction_, point_, velocity_;
    std::vector<EntityId> bodies_;
};

// A squeeze jolts every loose body that is in touch with its victim, directly or not. `jaw` carries them no further.
void catch_heap(const Scene& scene, EntityId victim, EntityId jaw, std::set<EntityId>& caught) {
    std::vector<EntityId> open{victim};
    while (!open.empty()) {
        Node* const body = scene.find(open.back());
        open.pop_back();
        if (body == nullptr || !body->loose || !caught.insert(body->id).second) continue;
        if (body->carrier == jaw) body->carrier = EntityId::none;
        for (const Touch& touch : scene.physics->touches_of(body->id)) open.push_back(touch.other);
    }
}

void forget_what_has_passed(Scene& scene, Node& body) {
    const auto touches = scene.physics->touches_of(body.id);
    std::erase_if(scene.edit_body(body).passing,
                  [&](EntityId other) { return std::ranges::find(touches, other, &Touch::other) == touches.end(); });
}

}  // namespace

bool passes(const Node& body, const Touch& touch) {
    return std::ranges::find(body.loose->passing, touch.other) != body.loose->passing.end();
}

std::vector<EntityId> relieve_squeezes(Scene& scene) {
    std::set<EntityId> caught;
    for (Node* body : scene.restless()) {
        if (!scene.physics->awake(body->body)) continue;
        forget_what_has_passed(scene, *body);
        const auto touches = scene.physics->touches_of(body->id);
        if (touches.size() < 2) continue;
        for (const Touch& push : touches) {
            const Node* platform = scene.find(push.other);
            if (platform == nullptr || platform->role != Role::driven || firmness_of(platform) != Firmness::moving ||
                passes(*body, push))
                continue;
            const auto anvil = PushChain(scene, *body, push).find_anvil();
            if (!anvil) continue;
            // Between two platforms that move, a body keeps its floor and its carrier.
            const bool keeps_platform = push.normal.y > least_up_of_floor || body->carrier == platform->id;
            const bool anvil_moves = firmness_of(scene.find(anvil->other)) == Firmness::moving;
            const Touch& gives_way =
                keeps_platform && anvil_moves && anvil->normal.y <= least_up_of_floor ? *anvil : push;
            scene.edit_body(*scene.find(gives_way.body)).passing.push_back(gives_way.other);
            catch_heap(scene, body->id, gives_way.other, caught);
        }
    }
    return {caught.begin(), caught.end()};
}

bool stop_at_fixed(Scene& scene, Node& body, Pose& pose, Vec3 frame_velocity) {
    constexpr double pressing = -0.3;
    const auto touches = scene.physics->touches_of(body.id);
    const double radius = scene.physics->inner_radius(body.body);
    const Vec3 from = centre_of(body, body.previous);
    const Vec3 to = centre_of(body, pose);
    const double travel = distance(from, to);
    const bool in_touch = !touches.empty() || body.carrier != EntityId::none;
    const bool deep = std::ranges::any_of(touches, [&](const Touch& touch) { return touch.depth > radius / 2; });
    if (travel <= (deep ? 0 : radius / (in_touch ? 8 : 1))) return false;
    const std::optional<Obstruction> wall = scene.physics->sweep_fixed(from, to, radius / 5);
    if (!wall) return false;

    Loose& state = scene.edit_body(body);
    state.clearance = Clearance::unchecked;
    const Vec3 stop = lerp(from, to, wall->fraction);
    const Vec3 slid = to - wall->normal * dot(to - stop, wall->normal);
    const std::optional<Obstruction> next = scene.physics->sweep_fixed(stop, slid, radius / 5);
    pose.position += lerp(stop, slid, next ? next->fraction : 1) - to;
    body.own_velocity -= wall->normal * std::min(dot(body.own_velocity + frame_velocity, wall->normal), 0.0);
    for (const Touch& touch : touches)
        if (firmness_of(scene.find(touch.other)) != Firmness::fixed && dot(touch.normal, wall->normal) < pressing &&
            !passes(body, touch))
            state.passing.push_back(touch.other);
    return true;
}

}  // namespace helipad::sim
