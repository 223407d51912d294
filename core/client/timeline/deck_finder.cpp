#include "core/client/timeline/deck_finder.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace helipad::client {
namespace {

// In metres. A body takes a deck that is this near below it, and keeps it up to the greater height.
constexpr double capture_height = 2.5;
constexpr double release_height = 6;
// A body this near to the ground rests on it.
constexpr double resting_height = 0.03;
// A probe starts this far up, so that it is clear of what the body rests on.
constexpr double probe_lift = 0.05;
constexpr double tolerance = 0.005;
// So that no scenery makes a frame slow.
constexpr int max_casts_per_body = 256;

// How far a body may come down in that time. One that is on its way down may be falling.
double descent(Vec3 velocity, double seconds) {
    constexpr double falling = -0.5;
    constexpr double gravity = 10;
    return std::max(-velocity.y, 0.0) * seconds + (velocity.y < falling ? gravity * seconds * seconds / 2 : 0);
}

}  // namespace

void DeckFinder::prepare(const ReplicatedWorld& world, const ViewIndex& view, Sampler& sampler,
                         const std::function<bool(const ViewIndex::Entry& root)>& is_deck) {
    constexpr std::uint32_t eviction_interval = 256;
    if (++preparations_ % eviction_interval == 0) tiles_.evict_unused();
    world_ = &world;
    view_ = &view;
    has_decks_ = std::ranges::any_of(view.moving(), [&](std::uint32_t position) {
        const ViewIndex::Entry& entry = view.all()[position];
        return entry.solid && is_deck(view.root_of(entry));
    });
    if (!has_decks_) return;

    movers_.clear();
    boxes_.clear();
    const ViewIndex::Entry* root = nullptr;
    std::optional<Course> course;
    for (const std::uint32_t position : view.moving()) {
        const ViewIndex::Entry& entry = view.all()[position];
        if (!entry.solid) continue;
        if (std::exchange(root, &view.root_of(entry)) != &view.root_of(entry)) course = course_of(*root, sampler);
        if (!course) continue;
        Mover& mover = movers_.emplace_back(Mover{&entry, is_deck(*root), *course});
        std::optional<Bounds> swept;
        for (Pose& pose : mover.course) {
            if (&entry != root) pose = pose * entry.entity->motion->start;
            const Bounds box = loose_bounds(*entry.entity, pose);
            swept = merged(swept.value_or(box), box);
        }
        boxes_.push_back(*swept);
    }
    mover_index_.rebuild(boxes_);
}

std::optional<DeckFinder::Course> DeckFinder::course_of(const ViewIndex::Entry& root, Sampler& sampler) const {
    Course course;
    const double tick_rate = world_->tick_rate();
    if (root.by_rule) {
        for (std::size_t moment = 0; moment < course.size(); ++moment)
            course[moment] =
                pose_by_rule(*root.entity->motion, sampler.tick() + look_ahead[moment] * tick_rate, tick_rate);
        return course;
    }
    const std::optional<Placement> now = sampler.at(root.id);
    if (!now || is_grabbed(*world_, *now)) return std::nullopt;
    for (std::size_t moment = 0; moment < course.size(); ++moment)
        course[moment] = {now->pose.position + now->velocity * look_ahead[moment], now->pose.rotation};
    return course;
}

std::uint32_t DeckFinder::deck_under(const Body& body) {
    if (!has_decks_) return 0;
    const RemoteEntity& entity = *body.entry->entity;
    const Vec3 velocity = body.placement.velocity;
    Pose pose = body.placement.pose;
    pose.position.y += probe_lift + (entity.kind == sim::EntityKind::character ? entity.shape.height / 2 : 0);
    const Bounds box = loose_bounds(entity, pose);

    Bounds region = sim::stretched(box, velocity * look_ahead.back());
    region.min.y -= probe_lift + release_height;
    near_movers_.clear();
    mover_index_.find(region, near_movers_);
    std::erase_if(near_movers_, [&](std::uint32_t mover) { return movers_[mover].entry->root == body.entry->root; });
    if (std::ranges::none_of(near_movers_, [&](std::uint32_t mover) { return movers_[mover].is_deck; })) return 0;

    // Of two that are level, it keeps the deck that it has.
    std::ranges::partition(near_movers_,
                           [&](std::uint32_t mover) { return view_->root_of(*movers_[mover].entry).id == body.deck; });
    casts_left_ = max_casts_per_body;
    for (std::size_t moment = 0; moment < look_ahead.size(); ++moment) {
        // A probe that went down with the body could end up beneath the deck, so it looks further down instead.
        const Vec3 travel = Vec3{velocity.x, std::max(velocity.y, 0.0), velocity.z} * look_ahead[moment];
        const Probe probe{{&entity.shape, {pose.position + travel, pose.rotation}},
                          {box.min + travel, box.max + travel}};
        const double capture = capture_height + descent(velocity, look_ahead[moment]);
        const Hit hit = first_mover(probe, body.deck != 0 ? std::max(capture, release_height) : capture, moment);
        if (hit.mover == nullptr || !hit.mover->is_deck) continue;
        const std::uint32_t deck = view_->root_of(*hit.mover->entry).id;
        if (hit.distance > capture && deck != body.deck) continue;
        // Of a deck and ground that are level, the deck counts, unless the body rests on the ground.
        if (has_fixed_within(probe, std::max(hit.distance - 2 * tolerance, resting_height))) continue;
        // What is on the ground may yet stop short of the deck.
        if (moment > 0 && !body.takes_off && rests_on_ground({{&entity.shape, pose}, box})) break;
        return deck;
    }
    return 0;
}

// How far the body can come down before it stands on the shape, if that is within `limit`.
std::optional<double> DeckFinder::distance_down(const Probe& probe, double limit, const Shape& shape,
                                                const Pose& pose) {
    constexpr double least_upwards = 0.3;
    double travel = limit + probe_lift;
    pieces_ = {{&shape, pose}};
    sim::split_meshes(pieces_, sim::stretched(probe.bounds, up_axis * -travel));
    std::optional<double> nearest;
    for (const sim::Obstacle& piece : pieces_) {
        if (piece.facet != nullptr && probe.bounds.min.y - bounds_of(*piece.facet, pose).max.y > travel) continue;
        if (travel <= 0 || --casts_left_ < 0) break;
        const auto cast = sim::cast_convex(probe.convex, {&shape, pose, piece.facet}, up_axis * -travel, tolerance);
        if (!cast || cast->separation.normal.y < least_upwards) continue;
        nearest = travel * cast->fraction - probe_lift;
        travel = travel * cast->fraction - tolerance;
    }
    return nearest;
}

DeckFinder::Hit DeckFinder::first_mover(const Probe& probe, double limit, std::size_t moment) {
    Hit first;
    for (const std::uint32_t position : near_movers_) {
        const Mover& mover = movers_[position];
        const RemoteEntity& entity = *mover.entry->entity;
        const Bounds region = sim::stretched(probe.bounds, up_axis * -(limit + probe_lift));
        if (!overlaps(region, loose_bounds(entity, mover.course[moment]))) continue;
        const std::optional<double> found = distance_down(probe, limit, entity.shape, mover.course[moment]);
        if (!found) continue;
        first = {&mover, *found};
        limit = *found - 2 * tolerance;
    }
    return first;
}

bool DeckFinder::has_fixed_within(const Probe& probe, double limit) {
    update_fixed();
    const Bounds region = sim::stretched(probe.bounds, up_axis * -(limit + probe_lift));
    near_fixed_.clear();
    fixed_index_.find(region, near_fixed_);
    for (const std::uint32_t position : near_fixed_)
        if (distance_down(probe, limit, fixed_[position]->entity->shape, fixed_[position]->pose)) return true;
    near_tiles_.clear();
    tiles_.find(region, near_tiles_);
    return std::ranges::any_of(near_tiles_, [&](const sim::Obstacle& block) {
        return block.solid && distance_down(probe, limit, *block.shape, block.pose);
    });
}

bool DeckFinder::rests_on_ground(const Probe& probe) {
    return has_fixed_within(probe, resting_height) || first_mover(probe, resting_height, 0).mover != nullptr;
}

void DeckFinder::update_fixed() {
    world_->visit_tile_changes(tile_changes_seen_, [&](const TileLayer& layer, const std::optional<Cell>& chunk) {
        if (chunk) {
            std::ignore = tiles_.update(layer, *chunk);
            return;
        }
        std::ignore = tiles_.remove(layer);
        for (const auto& [place, cells] : layer.chunks) std::ignore = tiles_.update(layer, place);
    });
    if (std::exchange(fixed_revision_, view_->revision()) == view_->revision()) return;
    fixed_.clear();
    boxes_.clear();
    for (const ViewIndex::Entry& entry : view_->all()) {
        if (!entry.fixed || !entry.solid) continue;
        fixed_.push_back(&entry);
        boxes_.push_back(entry.bounds);
    }
    fixed_index_.rebuild(boxes_);
}

}  // namespace helipad::client
