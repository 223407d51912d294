#include "server/sim/probe.hpp"

#include "server/sim/facet_gaps.hpp"
#include "server/sim/jolt_physics.hpp"
#include "server/sim/reach.hpp"

namespace helipad::sim {
namespace {

// In the units of a script's steps.
constexpr std::uint64_t effort_a_search = 20;
constexpr std::uint64_t effort_a_shape = 5;

double distance_to(const Obstacle& obstacle, Vec3 point) {
    return gap_between({point, 0, 0}, *obstacle.shape, obstacle.pose).distance;
}

EntityId id_of(const Obstacle& obstacle) {
    return obstacle.node != nullptr ? obstacle.node->id : EntityId::none;
}

// A ladder of tiles, which only a character can touch.
bool is_thin_air(const Obstacle& obstacle) {
    return obstacle.node == nullptr && !obstacle.solid;
}

}  // namespace

void Probe::gather(Extras& extras, const Bounds& region) {
    if (std::exchange(extras.made_at, scene_.changes) != scene_.changes) {
        std::vector<Bounds> boxes;
        boxes.reserve(extras.nodes.size());
        for (const Node* node : extras.nodes) boxes.push_back(node->bounds);
        extras.index.rebuild(boxes);
        effort_ += boxes.size();
    }
    hits_.clear();
    extras.index.find(region, hits_);
    std::ranges::sort(hits_);
    for (const std::uint32_t hit : hits_) {
        Node* const node = extras.nodes[hit];
        const Pose pose =
            node->walker ? Pose{node->pose.position + up_axis * (node->def->shape.height / 2)} : node->pose;
        found_.push_back({&node->def->shape, pose, node});
    }
    effort_ += effort_a_search + effort_a_shape * found_.size();
}

void Probe::gather_characters(const Bounds& region) {
    if (characters_.made_at != scene_.changes) {
        characters_.nodes.assign(scene_.all(Role::walker).begin(), scene_.all(Role::walker).end());
    }
    gather(characters_, region);
}

void Probe::gather_things(const Bounds& region) {
    if (intangibles_.made_at != scene_.changes) {
        std::vector<Node*>& nodes = intangibles_.nodes;
        nodes.clear();
        for (Node* mob : scene_.mobs())
            if (!mob->touchable() && mob->whole->role != Role::held) nodes.push_back(mob);
        for (const Rovers::Rover& rover : scene_.rovers().all()) nodes.push_back(&scene_.node_of(rover));
        for (Node* held : scene_.all(Role::held)) {
            nodes.push_back(held);
            nodes.insert(nodes.end(), held->pieces.begin(), held->pieces.end());
        }
    }
    scene_.find_obstacles(region, found_);
    std::erase_if(found_, is_thin_air);
    gather(intangibles_, region);
}

void Probe::gather_all(const Bounds& region) {
    gather_things(region);
    gather_characters(region);
}

std::vector<EntityId> Probe::characters_near(Vec3 centre, double radius) {
    found_.clear();
    gather_characters(expanded({centre, centre}, radius));
    std::vector<EntityId> near;
    for (const Obstacle& character : found_)
        if (distance_to(character, centre) <= radius) near.push_back(character.node->id);
    return near;
}

std::vector<Node*> Probe::things_near(Vec3 centre, double radius) {
    gather_things(expanded({centre, centre}, radius));
    std::vector<std::pair<double, Node*>> ranked;
    for (const Obstacle& thing : found_) {
        if (thing.node == nullptr) continue;
        if (const double gap = distance_to(thing, centre); gap <= radius) ranked.emplace_back(gap, thing.node);
    }
    std::ranges::stable_sort(ranked, {}, &std::pair<double, Node*>::first);
    std::vector<Node*> near;
    near.reserve(ranked.size());
    for (const auto& [gap, node] : ranked) near.push_back(node);
    return near;
}

std::vector<Node*> Probe::within_reach_of(const Node& character, bool (*wanted)(const Node&)) {
    const CharacterDef& rules = scene_.character;
    std::vector<Node*> near = things_near(character.pose.position + up_axis * (rules.height / 2), rules.ride_reach);
    std::erase_if(near, [&](const Node* thing) { return !wanted(*thing) || !is_in_sight(scene_, character, *thing); });
    return near;
}

std::vector<EntityId> Probe::overlaps_of(const Node& node) {
    constexpr std::uint64_t effort_a_pair = 50;
    gather_all(node.bounds);
    std::vector<EntityId> others;
    for (const Obstacle& other : found_) {
        if (other.node != nullptr && other.node->whole == node.whole) continue;
        const auto reaches_into = [&](const Node* piece) {
            effort_ += effort_a_pair;
            return overlap_deeply(piece->def->shape, piece->pose, *other.shape, other.pose);
        };
        if (reaches_into(&node) || std::ranges::any_of(node.pieces, reaches_into)) others.push_back(id_of(other));
    }
    return others;
}

// In stretches that double, so that a long ray searches a large box only if it gets that far.
std::vector<RayHit> Probe::cast_ray(Vec3 origin, Vec3 direction, double reach, bool all) {
    constexpr double first_stretch = 16;
    constexpr std::size_t most_chunks = 4;
    constexpr double farthest = 1e6;
    constexpr double margin = 1e-3;
    reach = direction == Vec3{} ? 0 : std::min(reach, farthest);
    std::vector<RayHit> hits;
    double from = 0;
    while (from < reach && (all || hits.empty())) {
        double to = std::min(std::max(2 * from, first_stretch), reach);
        const auto stretch = [&] {
            return expanded(Segment{origin + direction * from, origin + direction * to}.bounds(), margin);
        };
        // Or a slanting ray would have the blocks of a whole map made.
        while (to - from > first_stretch && scene_.terrain.near(stretch()).size() > most_chunks) to = (from + to) / 2;
        gather_all(stretch());
        for (const Obstacle& obstacle : found_) {
            if (distance_to(obstacle, origin) < 0) continue;
            const double span = reach + margin;
            const auto impact = sweep({origin, 0, 0}, direction * span, *obstacle.shape, obstacle.pose);
            const double along = impact ? impact->fraction * span : -1;
            if (along < from || (to < reach ? along >= to : along > reach)) continue;
            hits.push_back({id_of(obstacle), origin + direction * along, impact->gap.normal, along});
        }
        from = to;
    }
    std::ranges::stable_sort(hits, {}, &RayHit::distance);
    if (!all && hits.size() > 1) hits.resize(1);
    return hits;
}

}  // namespace helipad::sim
