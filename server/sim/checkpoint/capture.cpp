#include <unordered_map>
#include <utility>

#include "server/sim/checkpoint/checkpoint.hpp"
#include "server/sim/world/world_state.hpp"

namespace helipad::sim {
namespace {

bool matches_definition(const SimEntity& entity) {
    if (whole_of(entity) != EntityId::none) return true;
    return entity.motion && entity.revision == 0 && !entity.def->face_movement && keeps_phase(*entity.def);
}

SavedBot bot_state_of(const WorldDef& def, const SimEntity& bot) {
    const CharacterState& controls = *bot.character_state;
    SavedBot saved{controls.steer,   controls.camera,     {}, bot.effects, height_of(bot),
                   controls.vehicle, bot.seat.value_or(0)};
    for (std::size_t button = 0; button < def.buttons.size(); ++button)
        if ((controls.buttons.held >> button & 1U) != 0) saved.buttons.push_back(def.buttons[button]);
    return saved;
}

std::unique_ptr<SavedEntityState> state_of(const WorldState& world, const SimEntity& entity) {
    auto state = std::make_unique<SavedEntityState>(SavedEntityState{.pose = entity.pose,
                                                                     .weightless = entity.weightless,
                                                                     .motion = entity.motion,
                                                                     .script_driven = entity.script_driven,
                                                                     .controller = named_controller_state(entity)});
    // What a player holds is dropped, at rest.
    if (entity.dynamic) {
        state->velocity = entity.own_velocity;
        state->spin = entity.dynamic->own_spin;
        state->carrier = entity.carrier;
    }
    if (entity.character_state) {
        state->velocity = entity.character_state->momentum;
        state->bot = bot_state_of(world.def, entity);
    }
    if (const RespawnPoint* respawn_point = world.respawns.find(entity.id)) state->respawn_point = *respawn_point;
    return state;
}

// Finds an entity's origin by the EntityDef that it shares with its template or spawner.
class OriginIndex {
public:
    explicit OriginIndex(const WorldState& world) : recipes_(world.recipes) {
        for (const auto& [name, def] : world.templates) origins_.emplace(def.get(), Entry{EntityOrigin::from_template});
        for (std::size_t number = 0; number < world.spawners.size(); ++number)
            origins_.emplace(world.spawners[number].entity().get(), Entry{EntityOrigin::spawner, number});
    }

    void set_origin(SavedEntity& entity) const {
        if (entity.def->bot) {
            entity.origin = EntityOrigin::bot;
        } else if (const auto found = origins_.find(entity.def.get()); found != origins_.end()) {
            entity.origin = found->second.origin;
            entity.spawner = found->second.spawner;
        } else if (const auto recipe = recipes_.find(entity.id); recipe != recipes_.end()) {
            entity.origin = EntityOrigin::recipe;
            entity.recipe = recipe->second;
        }
    }

private:
    struct Entry {
        EntityOrigin origin;
        std::size_t spawner = 0;
    };
    const std::map<EntityId, std::string>& recipes_;
    std::unordered_map<const EntityDef*, Entry> origins_;
};

void capture_entities(const WorldState& state, std::span<const Entity* const> entities, WorldCheckpoint& checkpoint) {
    const OriginIndex origins(state);
    checkpoint.entities.reserve(entities.size());
    for (const Entity* base : entities) {
        const auto& entity = static_cast<const SimEntity&>(*base);
        if (is_player(*entity.def)) continue;
        SavedEntity& saved = checkpoint.entities.emplace_back(SavedEntity{entity.id, entity.def});
        origins.set_origin(saved);
        if (saved.origin != EntityOrigin::definition || !matches_definition(entity))
            saved.state = state_of(state, entity);
        if (whole_of(entity) != EntityId::none && (entity.disabled || entity.local_pose != entity.def->pose))
            saved.part = {entity.local_pose, entity.disabled};
    }
}

void capture_spawners(const WorldState& world, WorldCheckpoint& checkpoint) {
    for (std::size_t number = 0; number < world.spawners.size(); ++number) {
        const Spawner& spawner = world.spawners[number];
        checkpoint.spawners.push_back({number, spawner.running, world.def.spawners[number].interval,
                                       spawner.phase(world.store), spawner.random()});
        for (const auto& [id, ends] : spawner.lifetimes())
            if (SavedEntity* entity = find_by_id(checkpoint.entities, id)) entity->expires = ends;
    }
}

void capture_tiles(const WorldState& world, WorldCheckpoint& checkpoint) {
    static constexpr Chunk empty{};
    for (const auto& [key, before] : world.unedited_chunks) {
        const auto& [layer, chunk] = key;
        const auto& chunks = world.def.tile_layers[layer].chunks;
        const auto found = chunks.find(chunk);
        const Chunk& now = found != chunks.end() ? found->second : empty;
        for (std::int32_t slot = 0; slot < chunk_side * chunk_side; ++slot) {
            if (now[slot] == before[slot]) continue;
            const Cell cell{chunk.x * chunk_side + slot % chunk_side, chunk.y * chunk_side + slot / chunk_side};
            checkpoint.tile_edits.push_back({static_cast<std::uint16_t>(layer), now[slot], cell});
        }
    }
}

}  // namespace

WorldCheckpoint capture_checkpoint(const World& world) {
    const WorldState& state = *world.state_;
    WorldCheckpoint checkpoint{world.tick(), state.epoch, state.last_id, state.join_count};
    capture_entities(state, world.entities(), checkpoint);
    capture_spawners(state, checkpoint);
    for (const std::size_t number : state.replaced_paths) checkpoint.replaced_paths.push_back(state.def.paths[number]);
    capture_tiles(state, checkpoint);
    checkpoint.joints = state.store.joints;
    return checkpoint;
}

}  // namespace helipad::sim
