#include <tuple>
#include <utility>

#include "core/movement/bodies/dynamic_bodies.hpp"
#include "core/movement/characters/character_movement.hpp"
#include "core/movement/characters/seats.hpp"
#include "server/sim/checkpoint/checkpoint.hpp"
#include "server/sim/world/world_api.hpp"
#include "server/sim/world/world_state.hpp"

namespace helipad::sim {
namespace {

void restore_terrain(World& world, const WorldCheckpoint& checkpoint) {
    WorldApi api(world);
    for (const auto& path : checkpoint.replaced_paths) api.replace_path(path);
    for (const TileEdit& edit : checkpoint.tile_edits)
        std::ignore = api.set_tile(world.def().tile_layers[edit.layer], edit.cell, edit.tile);
    std::ignore = world.take_terrain_changes();
}

Motion on_current_path(const WorldState& world, Motion motion) {
    if (!motion.follow) return motion;
    const auto number = world.path_numbers.find(motion.follow->path->name);
    if (number != world.path_numbers.end()) motion.follow->path = world.def.paths[number->second];
    return motion;
}

void add_saved(WorldState& world, EntityId id, const std::shared_ptr<const EntityDef>& def,
               const SavedEntityState* saved) {
    if (saved == nullptr) {
        world.add_entity(id, def, on_current_path(world, world.defined_motion(*def)));
        return;
    }
    const SavedEntityState& state = *saved;
    const Motion still{world.store.tick, state.pose};
    SimEntity& entity = world.add_entity(id, def, on_current_path(world, state.motion.value_or(still)));
    entity.weightless = state.weightless;
    restore_controller_state(entity, state.controller);
    if (entity.dynamic) return;
    ++entity.revision;  // or the next checkpoint would take it for untouched
    if (state.script_driven) {
        world.store.make_kinematic(entity);
        if (!state.motion) world.store.clear_motion(entity);
        entity.script_driven = true;
    }
    if (state.script_driven || def->face_movement) {
        entity.previous_pose.rotation = state.pose.rotation;
        world.store.move(entity, {entity.pose.position, state.pose.rotation});
    }
}

// Only what a Motion or a script moves can be a deck.
const SimEntity* find_deck(const EntityStore& store, EntityId id) {
    const SimEntity* const deck = store.find(id);
    return deck != nullptr && deck->move_type == MoveType::kinematic ? deck : nullptr;
}

void restore_part(WorldState& world, SimEntity& part, const SavedPart& saved) {
    EntityStore& store = world.store;
    if (saved.pose != part.local_pose) world.part_moves.set_local_pose(store, part, saved.pose);
    if (const SimEntity* whole = store.find(part.attached_to)) {
        part.previous_pose = whole->pose * saved.pose;
        store.move(part, part.previous_pose);
    }
    if (saved.disabled) store.set_disabled(part, true);
}

// Call when all that it may stand on or sit in is there.
void restore_bot(WorldState& world, const SavedEntity& saved) {
    EntityStore& store = world.store;
    const SavedEntityState& state = *saved.state;
    const SavedBot& inputs = *state.bot;
    SimEntity& bot = create_character(store, saved.id, *saved.def);
    world.names.emplace(bot.def->name, bot.id);
    restore_controller_state(bot, state.controller);
    restore_height(store, bot, inputs.height);
    place_character(store, bot, state.pose.position, yaw_of(state.pose.rotation));
    if (bot.stance == Stance::airborne) bot.character_state->momentum = clamp_length(state.velocity, max_speed);
    SimEntity* const vehicle = store.find(inputs.vehicle);
    if (vehicle != nullptr && inputs.seat < vehicle->occupants.size() &&
        vehicle->occupants[inputs.seat] == EntityId::none)
        take_seat(store, bot, *vehicle, inputs.seat);
    bot.effects = inputs.effects;
    CharacterState& controls = *bot.character_state;
    if (inputs.steer) controls.set_steer(*inputs.steer);
    controls.camera = inputs.camera;
    for (const std::string& button : inputs.buttons)
        controls.buttons.held |= find_button(world.def.buttons, button).value_or(0);
}

// An edit of the world file may have left a joint without an end that it can hold.
void restore_joints(WorldState& world, const WorldCheckpoint& checkpoint) {
    EntityStore& store = world.store;
    for (const auto& [name, joint] : checkpoint.joints) {
        SimEntity* const a = store.find(joint.a);
        SimEntity* const b = store.find(joint.b);
        if (b == nullptr || a == b || (a == nullptr && joint.a != EntityId::none)) continue;
        // Such a part was detached, and has since moved back to where the file has it.
        for (SimEntity* end : {a, b})
            if (end != nullptr && end->root != end) world.part_moves.set_local_pose(store, *end, end->local_pose);
        if (b->root != b || (a != nullptr && a->root != a)) continue;
        if (!find_ends_error(a != nullptr ? std::optional(a->def->kind) : std::nullopt, b->def->kind))
            store.add_joint(name, joint);
    }
}

// Call when every deck is there.
void register_saved(WorldState& world, const SavedEntity& saved) {
    EntityStore& store = world.store;
    SimEntity& entity = *store.find(saved.id);
    if (saved.state && entity.dynamic) {
        const SimEntity* const deck = find_deck(store, saved.state->carrier);
        store.edit_body(entity).grace = deck != nullptr ? store.carry_grace_ticks() : 0;
        set_body_velocity(store, entity, deck, clamp_length(saved.state->velocity, max_speed),
                          clamp_length(saved.state->spin, max_spin));
    }
    world.register_entity(entity, saved.origin == EntityOrigin::from_template || saved.origin == EntityOrigin::recipe);
    if (saved.state && saved.state->respawn_point) {
        RespawnPoint respawn_point = *saved.state->respawn_point;
        if (!entity.dynamic ||
            (respawn_point.deck != EntityId::none && find_deck(store, respawn_point.deck) == nullptr)) {
            respawn_point.rest_pose.reset();
            respawn_point.deck = EntityId::none;
        }
        world.respawns.restore(respawn_point);
    }
    if (saved.origin == EntityOrigin::spawner) world.spawners[saved.spawner].resume(store, {saved.id, saved.expires});
    if (saved.origin == EntityOrigin::recipe) world.recipes.emplace(saved.id, saved.recipe);
}

// The next checkpoint knows who made an entity by the definition that they share.
std::shared_ptr<const EntityDef> shared_def(const WorldState& world, const SavedEntity& saved) {
    if (saved.origin == EntityOrigin::spawner) return world.spawners[saved.spawner].entity();
    return saved.origin == EntityOrigin::from_template ? world.templates.at(saved.def->name) : saved.def;
}

void restore_entities(WorldState& world, const WorldCheckpoint& checkpoint) {
    for (const SavedEntity& saved : checkpoint.entities) {
        if (saved.origin == EntityOrigin::definition) world.names.emplace(saved.def->name, saved.id);
        if (saved.def->parent.empty() && !saved.def->bot)
            add_saved(world, saved.id, shared_def(world, saved), saved.state.get());
    }
    for (const SavedEntity& saved : checkpoint.entities)
        if (!saved.def->parent.empty()) world.store.add_part(saved.id, saved.def, *world.find(saved.def->parent));
    for (const SavedEntity& saved : checkpoint.entities)
        if (saved.part) restore_part(world, *world.store.find(saved.id), *saved.part);
    for (const SavedEntity& saved : checkpoint.entities)
        if (saved.def->bot) restore_bot(world, saved);
    for (const SavedEntity& saved : checkpoint.entities) register_saved(world, saved);
    restore_joints(world, checkpoint);

    // Each sensor already reported its cells before the save, so these events are dropped.
    std::vector<WorldEvent> old_events;
    world.tile_sensors.update(world.store, old_events);
    if (checkpoint.tick > checkpoint.epoch) world.triggers.update(world.store, world.query, nullptr);
}

}  // namespace

World restore_checkpoint(WorldDef def, const WorldCheckpoint& checkpoint) {
    World world(std::make_unique<WorldState>(std::move(def), checkpoint.tick));
    WorldState& state = *world.state_;
    state.epoch = checkpoint.epoch;
    state.last_id = checkpoint.last_id;
    state.join_count = checkpoint.join_count;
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
