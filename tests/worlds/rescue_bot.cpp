#include "tests/worlds/rescue_bot.hpp"

#include <algorithm>
#include <cmath>

#include "client_sample/terminal/query/scene_queries.hpp"

namespace helipad::testing {
namespace {

using client::SceneEntity;

// Each side of the drawbridge, in z.
constexpr double quay_side = 19;
constexpr double island_side = -4;

}  // namespace

void RescueBot::play(double seconds) {
    time_ += seconds;
    scene_ = client_.scene();
    const SceneEntity* const me = scene_.find(client_.welcome().entity());
    if (me == nullptr || find("start") == nullptr) return;
    team_ = team_of(me->id);
    const SceneEntity* const vehicle = me->seat ? scene_.find(me->carrier) : nullptr;
    if (!client_.public_state().fields().contains("time")) return walk_to(*me, find("start")->pose.position);
    if (vehicle != nullptr) return role_ == Role::pilot ? fly(*vehicle, seconds) : drive(*vehicle);
    if (role_ == Role::pilot || role_ == Role::driver) return board(*me, role_ == Role::pilot ? "helicopter" : "truck");
    role_ == Role::runner ? run(*me)
                          : walk_to(*me, {(team_ == "red" ? -9 : 9) + 3 * std::sin(time_), 2, quay_side - 2});
    shoot(*me);
}

const SceneEntity* RescueBot::find(std::string_view name) const {
    const auto found =
        std::ranges::find(scene_.entities, name, [](const auto& one) { return one.description->name(); });
    return found != scene_.entities.end() ? &*found : nullptr;
}

std::string RescueBot::team_of(std::uint32_t id) const {
    const google::protobuf::Struct shared = client_.shared(id);
    return shared.fields().contains("team") ? shared.fields().at("team").string_value() : "";
}

const SceneEntity* RescueBot::nearest_crate(Vec3 from) const {
    const SceneEntity* nearest = nullptr;
    for (const SceneEntity& entity : scene_.entities) {
        const Vec3 position = entity.pose.position;
        if (!entity.description->grabbable() || position.z > 0 || position.z < -28 || position.y > 2.7) continue;
        if (nearest == nullptr || distance(position, from) < distance(nearest->pose.position, from)) nearest = &entity;
    }
    return nearest;
}

bool RescueBot::has_crate(std::uint32_t carrier) const {
    const auto is_held = [&](const SceneEntity& one) { return one.description->grabbable() && one.carrier == carrier; };
    return std::ranges::count(client_.joints(), carrier, &v1::Joint::a) > 0 ||
           std::ranges::any_of(scene_.entities, is_held);
}

Vec3 RescueBot::waypoint(const SceneEntity& body) const {
    const Vec3 here = body.pose.position;
    const double lane = team_ == "red" ? -1.8 : 1.8;
    const bool is_lined_up = std::abs(here.x - lane) < 2 && find("drawbridge")->pose.position.y < 2;
    const bool is_crossing = here.z > 0 && here.z < 14;
    if (has_crate(body.id)) {
        if (here.z > quay_side - 3) return find(team_ + " base")->pose.position;
        return {lane, 2, is_lined_up || is_crossing ? here.z + 6 : island_side};
    }
    const SceneEntity* const crate = nearest_crate(here);
    if (here.z < 0) return crate != nullptr ? crate->pose.position : here;
    return {lane, 2, is_lined_up || is_crossing ? here.z - 6 : quay_side};
}

void RescueBot::walk_to(const SceneEntity& me, Vec3 goal) {
    const Vec3 way = horizontal(goal - me.pose.position);
    client_.steer({0, length(way) > 1 ? 1.0 : 0.0}, terminal::yaw_towards(way));
}

void RescueBot::board(const SceneEntity& me, std::string_view vehicle) {
    const SceneEntity& own = *find(team_ + ' ' + std::string(vehicle));
    walk_to(me, own.pose.position);
    if (distance(me.pose.position, own.pose.position) < 3.5) client_.ride(own.id);
}

void RescueBot::fly(const SceneEntity& craft, double seconds) {
    const Vec3 here = craft.pose.position;
    const SceneEntity* const target = has_crate(craft.id) ? find("ship") : nearest_crate(here);
    terminal::FlightGoal goal{.position = here, .max_descent = 3, .max_tilt = 0.3};
    if (target != nullptr) {
        goal.position = target->pose.position;
        goal.velocity = target->velocity;
    }
    const bool is_near = length(horizontal(goal.position - here)) < 6;
    goal.position.y = is_near && !has_crate(craft.id) ? 8.5 : (team_ == "red" ? 13 : 15.5);
    flight_.observe(craft, seconds);
    const terminal::FlightInput input = flight_.input_for(craft, goal, client_.welcome().gravity());
    client_.steer({0, input.collective});
    client_.look(input.camera);
}

void RescueBot::drive(const SceneEntity& truck) {
    const Vec3 way = inverse(truck.pose.rotation) * horizontal(waypoint(truck) - truck.pose.position);
    const double turn = std::atan2(way.x, -way.z);
    client_.steer({std::clamp(2 * turn, -1.0, 1.0), length(truck.velocity) < 4 ? 0.6 : 0});
}

void RescueBot::run(const SceneEntity& me) {
    walk_to(me, waypoint(me));
    const SceneEntity* const crate = nearest_crate(me.pose.position);
    if (crate != nullptr && !has_crate(me.id) && distance(crate->pose.position, me.pose.position) < 3)
        client_.grab(crate->id);
}

// A runner shoots guards, and a gunner the other team.
void RescueBot::shoot(const SceneEntity& me) {
    const auto is_target = [&](const SceneEntity& other) {
        const bool is_wanted = role_ == Role::runner ? other.description->bot() : team_of(other.id) != team_;
        return other.description->kind() == "character" && is_wanted && !other.seat &&
               distance(other.pose.position, me.pose.position) < (role_ == Role::runner ? 10 : 20);
    };
    const auto target = std::ranges::find_if(scene_.entities, is_target);
    const bool fires = target != scene_.entities.end() && std::fmod(time_, role_ == Role::runner ? 1 : 5) < 0.3;
    if (fires) client_.look(yaw_rotation(terminal::yaw_towards(target->pose.position - me.pose.position)));
    client_.hold("fire", fires);
}

}  // namespace helipad::testing
