#include "server/sim/rules/pose_history.hpp"

#include <iterator>

namespace helipad::sim {
namespace {

constexpr double max_jump_seconds = 1.5;
constexpr int max_deck_depth = 16;
// A query that starts this near to the player is taken to start from the player's eye or weapon.
constexpr double own_reach = 5;

bool is_predicted_by(const SimEntity& viewer, const SimEntity& vehicle) {
    return viewer.seat == 0U && viewer.character_state->vehicle == vehicle.id &&
           (vehicle.controller || (vehicle.def->kind == EntityKind::helicopter && !vehicle.def->script));
}

}  // namespace

void PoseHistory::record(const EntityStore& store, std::uint32_t last_id) {
    for (const MoveType move_type : {MoveType::character, MoveType::held, MoveType::kinematic}) {
        for (const SimEntity* entity : store.all(move_type))
            if (is_streamed(*entity)) record(store, *entity);
    }
    for (const SimEntity* body : store.active_bodies()) record(store, *body);
    last_id_ = last_id;

    constexpr Tick prune_interval = 16;
    if (store.tick % prune_interval != 0) return;
    const Tick oldest = store.tick - ticks_to_keep_;
    std::erase_if(tracks_, [&](const auto& entry) { return entry.second.samples.back().tick < oldest; });
    for (auto& [id, track] : tracks_) {
        while (track.samples.size() > 1 && track.samples[1].tick <= oldest) track.samples.pop_front();
    }
}

void PoseHistory::record(const EntityStore& store, const SimEntity& entity) {
    Track& track = tracks_[entity.id];
    Sample sample{.tick = store.tick, .pose = entity.pose, .height = height_of(entity), .teleports = entity.teleports};
    if (static_cast<std::uint32_t>(entity.id) > last_id_) {
        track.appeared = store.tick;
    } else if (track.samples.empty() || track.samples.back().tick < store.tick - 1) {
        track.samples.push_back(sample);  // where it lay until it woke
        --track.samples.back().tick;
        track.samples.back().pose = entity.previous_pose;
    }

    // Clients keep a jumper over the deck that it has left.
    if (entity.carrier != EntityId::none) track.last_carried = store.tick;
    const bool jumps = entity.carrier == EntityId::none && entity.stance == Stance::airborne &&
                       !track.samples.empty() &&
                       store.seconds_between(track.last_carried, store.tick) < max_jump_seconds;
    if (const SimEntity* deck = store.find(jumps ? track.samples.back().deck : entity.carrier)) {
        sample.deck = deck->id;
        sample.on_deck = inverse(deck->pose) * entity.pose;
    }
    track.samples.push_back(sample);
}

class PoseHistory::Rewinder {
public:
    Rewinder(const PoseHistory& history, const EntityStore& store, EntityId present_deck, double tick)
        : history_(history), store_(store), present_deck_(present_deck), tick_(tick) {}

    [[nodiscard]] SeenWorld::Body body_of(SimEntity& entity, int depth = 0) const {
        const auto track = entity.id != present_deck_ ? history_.tracks_.find(entity.id) : history_.tracks_.end();
        if (track == history_.tracks_.end()) return {&entity, entity.pose, height_of(entity)};
        if (tick_ < static_cast<double>(track->second.appeared)) return {&entity};

        const std::deque<Sample>& samples = track->second.samples;
        const auto after = std::ranges::upper_bound(
            samples, tick_, {}, [](const Sample& sample) { return static_cast<double>(sample.tick); });
        const Sample& before = after == samples.begin() ? *after : *std::prev(after);
        Pose pose = pose_of(before, depth);
        if (after != samples.begin() && after != samples.end() && after->teleports == before.teleports) {
            const Pose next = pose_of(*after, depth);
            const double fraction =
                (tick_ - static_cast<double>(before.tick)) / static_cast<double>(after->tick - before.tick);
            pose = {lerp(pose.position, next.position, fraction), slerp(pose.rotation, next.rotation, fraction)};
        }
        return {&entity, pose, before.height};
    }

private:
    [[nodiscard]] Pose pose_of(const Sample& sample, int depth) const {
        SimEntity* const deck = depth < max_deck_depth ? store_.find(sample.deck) : nullptr;
        const std::optional<Pose> deck_pose = deck != nullptr ? body_of(*deck, depth + 1).pose : std::nullopt;
        return deck_pose ? *deck_pose * sample.on_deck : sample.pose;
    }

    const PoseHistory& history_;
    const EntityStore& store_;
    EntityId present_deck_;  // it is not rewound
    double tick_;
};

SeenWorld PoseHistory::seen_by(const EntityStore& store, const SimEntity& viewer, double delay, Vec3 origin) const {
    SeenWorld seen{viewer.id};
    if (delay <= 0) return seen;
    const auto own = tracks_.find(viewer.id);
    SimEntity* const deck = store.find(own != tracks_.end() ? own->second.samples.back().deck : viewer.carrier);
    // A player is drawn on its deck, and so in the past with it, unless the client predicts that deck.
    const bool aims_from_past =
        deck != nullptr && !is_predicted_by(viewer, *deck) && distance(origin, viewer.pose.position) <= own_reach;
    const Rewinder rewinder(*this, store, deck != nullptr && !aims_from_past ? deck->id : EntityId::none,
                            static_cast<double>(store.tick) - delay);
    if (const std::optional<Pose> past =
            aims_from_past && tracks_.contains(deck->id) ? rewinder.body_of(*deck).pose : std::nullopt) {
        seen.own_deck = deck->id;
        seen.own_offset = *past * (inverse(deck->pose) * origin) - origin;
    }
    for (const auto& [id, track] : tracks_) {
        if (SimEntity* entity = store.find(id)) seen.bodies.push_back(rewinder.body_of(*entity));
    }
    return seen;
}

}  // namespace helipad::sim
