#include "server/sim/homes.hpp"

#include <numeric>

#include "server/sim/bodies.hpp"
#include "server/sim/characters.hpp"
#include "server/sim/platforms.hpp"
#include "server/sim/seats.hpp"

namespace helipad::sim {
namespace {

bool is_elsewhere(const Pose& pose, const Pose& home) {
    constexpr double metres = 1;
    constexpr double upright = 0.7;  // the cosine of its tilt
    return distance(pose.position, home.position) > metres ||
           dot(pose.rotation * up_axis, home.rotation * up_axis) < upright;
}

// Its crew goes home with it, but there may be no room there for what stands on it.
void drop_standing_riders(Scene& scene, const Node& body) {
    for (Node* rider : scene.all(Role::walker))
        if (rider->carrier == body.id && !rider->seat) rider->carrier = EntityId::none;
}

}  // namespace

void put_at(Scene& scene, Node& node, const Pose& pose, Tick since) {
    if (node.motion) {
        const Vec3 velocity = node.motion->routed() ? Vec3{} : node.motion->velocity;
        replace_motion(scene, node, {since, pose, velocity, node.motion->spin});
        return;
    }
    scene.teleport(node, pose);
    if (node.walker) {
        appear_at(scene, node, pose.position, yaw_of(pose.rotation));
    } else if (node.loose) {
        scene.edit_body(node) = {.lift = node.loose->lift};
        set_body_velocity(scene, node, nullptr, {}, {});
    }
}

void Homes::add(const Node& node, bool expendable) {
    // A follower cannot stray, and what starts outside has nowhere to return to.
    const bool roams =
        node.motion ? !node.motion->routed() && node.motion->velocity != Vec3{} : node.role != Role::part;
    if (expendable || (roams && !is_outside(node.pose.position))) homes_.push_back({node.id, node.pose, expendable});
}

void Homes::restore(const Home& home) {
    if (!homes_.empty() && homes_.back().entity == home.entity) homes_.pop_back();
    homes_.push_back(home);
}

const Home* Homes::find(EntityId entity) const {
    const auto home = std::ranges::lower_bound(homes_, entity, {}, &Home::entity);
    return home != homes_.end() && home->entity == entity ? &*home : nullptr;
}

std::optional<Pose> Homes::start_of(EntityId entity) const {
    const Home* const home = find(entity);
    return home != nullptr ? std::optional(home->start) : std::nullopt;
}

void Homes::disturb(EntityId entity) {
    const auto home = std::ranges::lower_bound(homes_, entity, {}, &Home::entity);
    if (home != homes_.end() && home->entity == entity) home->disturbed = true;
}

bool Homes::is_outside(Vec3 position) const {
    return position.y < kill_height_ || !(length(position) <= world_radius_);
}

bool Homes::is_overdue(WorldScene& scene, const Node& body, Home& home) {
    const bool occupied = is_occupied(body);
    if (!home.berth && !home.disturbed && body.loose->resting) {
        const Node* deck = scene.find(body.carrier);
        home.berth = deck != nullptr ? inverse(deck->pose) * body.pose : body.pose;
        home.deck = body.carrier;
    }
    // It was flown off before it had settled.
    if (occupied && body.carrier == EntityId::none && is_elsewhere(body.pose, home.start)) home.disturbed = true;
    if (!body.def->return_after) return false;

    const Node* deck = scene.find(home.deck);
    const Pose berth = home.berth.value_or(home.start);
    const bool away = !occupied && is_elsewhere(body.pose, deck != nullptr ? deck->pose * berth : berth);
    home.ticks_away = away ? home.ticks_away + 1 : 0;
    return away && home.ticks_away >= scene.ticks_in(*body.def->return_after);
}

void Homes::send_home(WorldScene& scene, Node& node, Home& home) {
    const Node* deck = scene.find(home.deck);
    put_at(scene, node, deck != nullptr && home.berth ? deck->pose * *home.berth : home.start, scene.tick + 1);
    if (deck != nullptr) {
        scene.edit_body(node).grace = scene.ticks_in(scene.character.carry_grace);
        set_body_velocity(scene, node, deck, {}, {});
    }
    home.ticks_away = 0;
    home.disturbed = false;
}

bool Homes::check(WorldScene& scene, Home& home, std::vector<EntityId>& lost) const {
    Node* const node = scene.find(home.entity);
    if (node == nullptr) {
        home.entity = EntityId::none;
        return false;
    }
    if (node->seat || node->role == Role::held) return true;
    const bool trapped = node->loose
                             ? node->loose->clearance == Clearance::trapped && is_elsewhere(node->pose, home.start)
                             : node->walker && node->walker->trapped;
    if (trapped && node->loose) drop_standing_riders(scene, *node);
    if (home.expendable && is_outside(node->pose.position)) {
        lost.push_back(home.entity);
    } else if (trapped || is_outside(node->pose.position) || (node->loose && is_overdue(scene, *node, home))) {
        send_home(scene, *node, home);
    }
    return !node->dormant || node->def->return_after;
}

std::vector<EntityId> Homes::recall(WorldScene& scene) {
    const std::uint64_t upheavals = scene.turnover + scene.rousings;
    const bool afresh = std::exchange(watched_as_of_, upheavals) != upheavals;
    if (afresh) {
        watched_.resize(homes_.size());
        std::iota(watched_.begin(), watched_.end(), 0);
    }
    std::vector<EntityId> lost;
    std::size_t kept = 0;
    for (const std::uint32_t place : watched_)
        if (check(scene, homes_[place], lost)) watched_[kept++] = place;
    watched_.resize(kept);
    if (afresh && std::erase_if(homes_, [](const Home& home) { return home.entity == EntityId::none; }) > 0)
        watched_as_of_.reset();
    return lost;
}

void Homes::hash(Hasher& hasher) const {
    for (const Home& home : homes_)
        hasher(home.entity, home.start, home.berth, home.deck, home.disturbed, home.ticks_away);
}

}  // namespace helipad::sim
