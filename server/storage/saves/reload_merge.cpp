#include "server/storage/saves/reload_merge.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

namespace helipad::storage {
namespace {

using sim::EntityId;

bool same_state(const sim::SavedEntityState* a, const sim::SavedEntityState* b) {
    if (a == nullptr || b == nullptr) return a == b;
    const auto fields = [](const sim::SavedEntityState& state) {
        const Motion motion = state.motion.value_or(Motion{});
        const PathFollow f = motion.follow.value_or(PathFollow{});
        return std::tuple(state.pose, state.velocity, state.spin, state.weightless, state.controller, motion.velocity,
                          motion.spin, f.path ? f.path->name : "", f.speed, f.progress, f.loop, f.ping_pong, f.wait,
                          f.cubic, f.rotates, f.h_offset, f.v_offset);
    };
    return fields(*a) == fields(*b);
}

// Calls `take` with each key whose value the edit has changed and the game has not, and its new value if it has one.
template <typename Map, typename Take>
void for_each_edit(const Map& before, const Map& after, const Map& live, const Take& take) {
    const auto value_in = [](const Map& map, const auto& key) {
        const auto found = map.find(key);
        return found != map.end() ? std::optional(found->second) : std::nullopt;
    };
    Map keys = before;
    keys.insert(after.begin(), after.end());
    for (const auto& [key, unused] : keys) {
        const auto old = value_in(before, key);
        if (const auto now = value_in(after, key); now != old && value_in(live, key) == old) take(key, now);
    }
}

std::unique_ptr<sim::SavedEntityState> state_for(EntityId id, const sim::SavedEntity& original) {
    auto state = original.state ? std::make_unique<sim::SavedEntityState>(*original.state) : nullptr;
    if (state && state->respawn_point) state->respawn_point->entity = id;
    return state;
}

// A new game of the old or the new files, just after its scripts have started.
struct StartupState {
    [[nodiscard]] const sim::SavedEntity* entity(EntityId id) const { return sim::find_by_id(game.world.entities, id); }
    [[nodiscard]] const script::SavedScript* script(EntityId id) const {
        return sim::find_by_id(game.scripts.scripts, id);
    }
    [[nodiscard]] const sim::SavedEntityState* state(EntityId id) const {
        return entity(id) != nullptr ? entity(id)->state.get() : nullptr;
    }
    [[nodiscard]] std::vector<EntityId> startup_items(EntityId creator, const std::string& name) const {
        const script::StartupItems& items = script(creator)->startup_items;
        return items.contains(name) ? items.at(name) : std::vector<EntityId>{};
    }
    // With handles to the same things in the live game.
    [[nodiscard]] script::StateValues with_live_ids(script::StateValues values) const {
        for (auto& [key, value] : values)
            value = script::remap_ids(value, std::bind_front(&StartupState::live_id, this));
        return values;
    }
    [[nodiscard]] EntityId live_id(EntityId id) const {
        if (live_ids.contains(id)) return live_ids.at(id);
        return id == EntityId::none ? id : script::no_such_entity;
    }
    [[nodiscard]] script::StateValues group(const std::string& name) const {
        return game.scripts.groups.contains(name) ? game.scripts.groups.at(name) : script::StateValues{};
    }

    const room::GameCheckpoint& game;
    std::map<EntityId, EntityId> live_ids;
};

class ReloadMerge {
public:
    ReloadMerge(const room::GameCheckpoint& before, const room::GameCheckpoint& after, room::GameCheckpoint& live)
        : before_{before}, after_{after}, live_(live) {}

    void run() {
        // The scripts of the world and of its defined entities, which have one id in all three.
        std::vector<EntityId> scripts;
        for (const script::SavedScript& script : live_.scripts.scripts)
            if (before_.script(script.id) != nullptr && after_.script(script.id) != nullptr)
                scripts.push_back(script.id);

        merge_defined_entities();
        for (const EntityId id : scripts) merge_startup_items(id);
        merge_bots();
        std::erase_if(live_.world.entities, [&](const sim::SavedEntity& one) { return removed_.contains(one.id); });
        for (const EntityId id : scripts) merge_script(*sim::find_by_id(live_.scripts.scripts, id));
        merge_values(before_.game.scripts.public_state, after_.game.scripts.public_state, live_.scripts.public_state);
        merge_groups();
        merge_shared();
        merge_joints();
        merge_tiles();
        merge_paths();
        merge_spawners();
    }

private:
    void merge_defined_entities() { merge_named(sim::defined_ids); }

    void merge_bots() {
        merge_named([](const sim::WorldCheckpoint& world) {
            std::map<std::string_view, EntityId> ids;
            for (const sim::SavedEntity& entity : world.entities)
                if (entity.def->bot) ids.emplace(entity.def->name, entity.id);
            return ids;
        });
    }

    // For entities that have the same name in all three.
    void merge_named(std::map<std::string_view, EntityId> (*ids_by_name)(const sim::WorldCheckpoint&)) {
        const auto live_ids = ids_by_name(live_.world);
        const auto old_ids = ids_by_name(before_.game.world);
        const auto new_ids = ids_by_name(after_.game.world);
        for (const auto& [name, id] : live_ids) {
            if (!old_ids.contains(name)) continue;
            before_.live_ids[old_ids.at(name)] = id;
            new_ids.contains(name) ? apply_edit(old_ids.at(name), new_ids.at(name), id) : remove(id);
        }
        // The old startup code destroyed these, or did not make them.
        for (const auto& [name, id] : new_ids)
            if (!old_ids.contains(name) && !live_ids.contains(name)) add(id);
    }

    void merge_startup_items(EntityId creator) {
        std::set<std::string> templates;
        for (const StartupState* start : {&before_, &after_})
            for (const auto& [name, items] : start->script(creator)->startup_items) templates.insert(name);
        for (const std::string& name : templates) {
            const std::vector<EntityId> live = sim::find_by_id(live_.scripts.scripts, creator)->startup_items[name];
            const std::vector<EntityId> old = before_.startup_items(creator, name);
            // If the counts differ, the items cannot be matched.
            if (live.size() != old.size()) continue;
            std::vector<EntityId> merged = merge_items(old, after_.startup_items(creator, name), live);
            sim::find_by_id(live_.scripts.scripts, creator)->startup_items[name] = std::move(merged);
        }
    }

    // Returns the live id of each of `now`. Items that have not moved are paired first.
    std::vector<EntityId> merge_items(const std::vector<EntityId>& old, const std::vector<EntityId>& now,
                                      const std::vector<EntityId>& live) {
        std::set<std::size_t> unpaired;
        for (std::size_t index = 0; index < old.size(); ++index) {
            unpaired.insert(index);
            before_.live_ids[old[index]] = live[index];
        }
        std::vector<EntityId> merged(now.size(), EntityId::none);
        for (const bool only_unmoved : {true, false}) {
            for (std::size_t index = 0; index < now.size(); ++index) {
                if (merged[index] != EntityId::none) continue;
                const auto partner = std::ranges::find_if(unpaired, [&](std::size_t other) {
                    return !only_unmoved || same_state(before_.state(old[other]), after_.state(now[index]));
                });
                if (partner == unpaired.end()) continue;
                merged[index] = live[*partner];
                apply_edit(old[*partner], now[index], merged[index]);
                unpaired.erase(partner);
            }
        }
        for (const std::size_t index : unpaired) remove(live[index]);
        for (std::size_t index = 0; index < now.size(); ++index)
            if (merged[index] == EntityId::none) merged[index] = add(now[index]);
        return merged;
    }

    void apply_edit(EntityId in_before, EntityId in_after, EntityId in_live) {
        after_.live_ids[in_after] = in_live;
        sim::SavedEntity* const live = sim::find_by_id(live_.world.entities, in_live);
        const sim::SavedEntity* const before = before_.entity(in_before);
        const sim::SavedEntity* const after = after_.entity(in_after);
        if (live != nullptr && before != nullptr && after != nullptr && before->part != after->part)
            live->part = after->part;
        if (live == nullptr || same_state(before_.state(in_before), after_.state(in_after))) return;
        if (after == nullptr) return remove(in_live);
        live->state = state_for(in_live, *after);
    }

    // Its script has yet to start.
    EntityId add(EntityId in_after) {
        const EntityId id = after_.live_ids[in_after] = EntityId{++live_.world.last_id};
        if (const sim::SavedEntity* original = after_.entity(in_after))
            live_.world.entities.push_back(
                {id, original->def, original->origin, 0, 0, "", state_for(id, *original), original->part});
        if (const script::SavedScript* original = after_.script(in_after)) {
            live_.scripts.scripts.push_back(
                {.id = id, .source = original->source, .created = original->created, .group = original->group});
        }
        return id;
    }

    void remove(EntityId in_live) { removed_.insert(in_live); }

    void merge_script(script::SavedScript& live) {
        const script::SavedScript& before = *before_.script(live.id);
        const script::SavedScript& after = *after_.script(live.id);
        merge_values(before.state, after.state, live.state);
        if (live.audience == before.audience) live.audience = after.audience;
        // Otherwise the script would add the keys and items again when it is restored.
        live.edited = false;
    }

    void merge_values(const script::StateValues& before, const script::StateValues& after,
                      script::StateValues& live) const {
        for_each_edit(before_.with_live_ids(before), after_.with_live_ids(after), live,
                      [&](const std::string& key, const std::optional<script::Sendable>& value) {
                          live.erase(key);
                          if (value) live.emplace(key, *value);
                      });
    }

    void merge_groups() {
        std::set<std::string> names;
        for (const StartupState* start : {&before_, &after_})
            for (const auto& [name, values] : start->game.scripts.groups) names.insert(name);
        for (const std::string& name : names)
            merge_values(before_.group(name), after_.group(name), live_.scripts.groups[name]);
    }

    void merge_shared() {
        std::map<EntityId, std::pair<script::StateValues, script::StateValues>> versions;
        for (const auto& [id, shared] : before_.game.scripts.shared)
            versions[before_.live_id(id)].first = shared.values;
        for (const auto& [id, shared] : after_.game.scripts.shared) versions[after_.live_id(id)].second = shared.values;
        versions.erase(script::no_such_entity);
        for (const auto& [id, both] : versions) merge_values(both.first, both.second, live_.scripts.shared[id].values);
    }

    // A joint is as the edit has it if the startup code now makes it differently.
    void merge_joints() {
        const auto summary = [](const StartupState& start, const std::string& name) {
            const auto found = start.game.world.joints.find(name);
            const bool exists = found != start.game.world.joints.end();
            const sim::Joint joint = exists ? found->second : sim::Joint{};
            const sim::JointMotor motor = joint.motor.value_or(sim::JointMotor{});
            const sim::JointLimits limits = joint.limits.value_or(sim::JointLimits{});
            return std::tuple(exists, joint.type, start.live_id(joint.a), start.live_id(joint.b), joint.frame_a,
                              joint.frame_b, joint.winch.length, joint.winch.speed, limits.min, limits.max,
                              joint.motor.has_value(), motor.speed, motor.target, motor.force);
        };
        for (const auto& [name, joint] : before_.game.world.joints)
            if (!after_.game.world.joints.contains(name)) live_.world.joints.erase(name);
        for (auto [name, joint] : after_.game.world.joints) {
            if (summary(before_, name) == summary(after_, name)) continue;
            joint.a = after_.live_id(joint.a);
            joint.b = after_.live_id(joint.b);
            for (EntityId* part : {&joint.part_a, &joint.part_b})
                *part = after_.live_ids.contains(*part) ? after_.live_id(*part) : EntityId::none;
            const bool has_ends = joint.a != script::no_such_entity && joint.b != script::no_such_entity;
            if (has_ends) live_.world.joints.insert_or_assign(name, joint);
        }
    }

    void merge_tiles() {
        using Place = std::pair<std::uint16_t, Cell>;
        const auto by_place = [](const room::GameCheckpoint& checkpoint) {
            std::map<Place, TileIndex> tiles;
            for (const sim::TileEdit& edit : checkpoint.world.tile_edits) tiles[{edit.layer, edit.cell}] = edit.tile;
            return tiles;
        };
        auto tiles = by_place(live_);
        for_each_edit(by_place(before_.game), by_place(after_.game), tiles,
                      [&](Place place, std::optional<TileIndex> tile) {
                          tiles.erase(place);
                          if (tile) tiles.emplace(place, *tile);
                      });
        live_.world.tile_edits.clear();
        for (const auto& [place, tile] : tiles) live_.world.tile_edits.push_back({place.first, tile, place.second});
    }

    void merge_paths() {
        const auto by_name = [](const room::GameCheckpoint& checkpoint) {
            std::map<std::string, std::vector<CurvePoint>> paths;
            for (const auto& path : checkpoint.world.replaced_paths) paths.emplace(path->name, path->anchors);
            return paths;
        };
        for_each_edit(
            by_name(before_.game), by_name(after_.game), by_name(live_), [&](const std::string& name, const auto&) {
                const auto is_it = [&](const std::shared_ptr<const Path>& path) { return path->name == name; };
                std::erase_if(live_.world.replaced_paths, is_it);
                std::ranges::copy_if(after_.game.world.replaced_paths, std::back_inserter(live_.world.replaced_paths),
                                     is_it);
            });
    }

    void merge_spawners() {
        const std::vector<sim::SavedSpawner>& old = before_.game.world.spawners;
        std::vector<sim::SavedSpawner>& spawners = live_.world.spawners;
        for (const sim::SavedSpawner& after : after_.game.world.spawners) {
            const auto before = std::ranges::find(old, after.number, &sim::SavedSpawner::number);
            const auto live = std::ranges::find(spawners, after.number, &sim::SavedSpawner::number);
            if (live == spawners.end()) {
                spawners.push_back(after);
            } else if (before != old.end()) {
                if (live->running == before->running) live->running = after.running;
                if (live->interval == before->interval) live->interval = after.interval;
            }
        }
    }

    StartupState before_, after_;
    room::GameCheckpoint& live_;
    std::set<EntityId> removed_;
};

}  // namespace

void merge_startup_changes(const room::GameCheckpoint& before, const room::GameCheckpoint& after,
                           room::GameCheckpoint& live) {
    ReloadMerge(before, after, live).run();
}

}  // namespace helipad::storage
