#include <tuple>
#include <utility>

#include "server/sim/bodies.hpp"
#include "server/sim/checkpoint/checkpoint.hpp"
#include "server/sim/controls.hpp"
#include "server/sim/world_state.hpp"

namespace helipad::sim {
namespace {

void restore_terrain(World& world, const Checkpoint& checkpoint) {
    Controls controls(world);
    for (const auto& path : checkpoint.replaced_paths) controls.replace_path(path);
    for (const TileEdit& edit : checkpoint.tile_edits)
        std::ignore = controls.set_tile(world.def().tile_layers[edit.layer], edit.cell, edit.tile);
    std::ignore = world.take_terrain_changes();
}

Motion on_current_path(const WorldState& world, Motion motion) {
    if (!motion.follow) return motion;
    const auto number = world.path_numbers.find(motion.follow->path->name);
    if (number != world.path_numbers.end()) motion.follow->path = world.def.paths[number->second];
    return motion;
}

void add_saved(WorldState& world, EntityId id, const std::shared_ptr<const EntityDef>& def, const EntityState* saved) {
    if (saved == nullptr) {
        world.add_entity(id, def, on_current_path(world, world.defined_motion(*def)));
        return;
    }
    const EntityState& state = *saved;
    const Motion still{world.scene.tick, state.pose};
    Node& node = world.add_entity(id, def, on_current_path(world, state.motion.value_or(still)));
    node.weightless = state.weightless;
    if (node.loose) return;
    ++node.revision;  // or the next checkpoint would take it for untouched
    if (state.guided) {
        world.scene.make_kinematic(node);
        if (!state.motion) world.scene.clear_motion(node);
        node.guided = true;
    }
    if (state.guided || def->face_movement) {
        node.previous.rotation = state.pose.rotation;
        world.scene.move(node, {node.pose.position, state.pose.rotation});
    }
}

// Only what a rule or a script moves can be a deck.
const Node* deck_named(const Scene& scene, EntityId id) {
    const Node* const deck = scene.find(id);
    return deck != nullptr && deck->role == Role::driven ? deck : nullptr;
}

// Call when every deck is there.
void enrol_saved(WorldState& world, const SavedEntity& saved) {
    Scene& scene = world.scene;
    Node& node = *scene.find(saved.id);
    if (saved.state && node.loose) {
        const Node* const deck = deck_named(scene, saved.state->carrier);
        scene.edit_body(node).grace = deck != nullptr ? scene.ticks_in(scene.character.carry_grace) : 0;
        set_body_velocity(scene, node, deck, at_most(saved.state->velocity, max_speed),
                          at_most(saved.state->spin, max_spin));
    }
    world.enrol(node, saved.origin == Origin::from_template || saved.origin == Origin::recipe);
    if (saved.state && saved.state->home) {
        Home home = *saved.state->home;
        if (!node.loose || (home.deck != EntityId::none && deck_named(scene, home.deck) == nullptr)) {
            home.berth.reset();
            home.deck = EntityId::none;
        }
        world.homes.restore(home);
    }
    if (saved.origin == Origin::spawner) world.spawners[saved.spawner].resume(scene, {saved.id, saved.expires});
    if (saved.origin == Origin::recipe) world.recipes.emplace(saved.id, saved.recipe);
}

// The next checkpoint knows who made an entity by the definition that they share.
std::shared_ptr<const EntityDef> shared_def(const WorldState& world, const SavedEntity& saved) {
    if (saved.origin == Origin::spawner) return world.spawners[saved.spawner].entity();
    return saved.origin == Origin::from_template ? world.templates.at(saved.def->name) : saved.def;
}

void restore_entities(WorldState& world, const Checkpoint& checkpoint) {
    for (const SavedEntity& saved : checkpoint.entities) {
        if (saved.origin == Origin::definition) world.names.emplace(saved.def->name, saved.id);
        if (saved.def->parent.empty()) add_saved(world, saved.id, shared_def(world, saved), saved.state.get());
    }
    for (const SavedEntity& saved : checkpoint.entities)
        if (!saved.def->parent.empty()) world.scene.add_part(saved.id, saved.def, *world.find(saved.def->parent));
    for (const SavedEntity& saved : checkpoint.entities) enrol_saved(world, saved);

    // A sensor has long since told of the cells that it is in.
    std::vector<Event> old_news;
    world.tile_sensors.sense(world.scene, old_news);
}

}  // namespace

World restore(WorldDef def, const Checkpoint& checkpoint) {
    World world(std::make_unique<WorldState>(std::move(def), checkpoint.tick));
    WorldState& state = *world.state_;
    state.epoch = checkpoint.epoch;
    state.last_id = checkpoint.last_id;
    state.joins = checkpoint.joins;
    for (const SavedSpawner& saved : checkpoint.spawners) {
        state.def.spawners[saved.number].interval = saved.interval;
        state.spawners[saved.number].running = saved.running;
        state.spawners[saved.number].resume(saved.phase, saved.random);
    }
    restore_terrain(world, checkpoint);
    state.flush_tiles();
    restore_entities(state, checkpoint);
    return world;
}

}  // namespace helipad::sim
