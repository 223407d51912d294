#include <unordered_map>
#include <utility>

#include "server/sim/checkpoint/checkpoint.hpp"
#include "server/sim/world_state.hpp"

namespace helipad::sim {
namespace {

bool is_as_defined(const Node& node) {
    if (node.parent != EntityId::none) return true;
    return node.motion && node.revision == 0 && !node.def->face_movement && keeps_phase(*node.def);
}

std::unique_ptr<EntityState> state_of(const WorldState& world, const Node& node) {
    auto state = std::make_unique<EntityState>(
        EntityState{.pose = node.pose, .weightless = node.weightless, .motion = node.motion, .guided = node.guided});
    // What a player holds is dropped, at rest.
    if (node.loose) {
        state->velocity = node.own_velocity;
        state->spin = node.loose->own_spin;
        state->carrier = node.carrier;
    }
    if (const Home* home = world.homes.find(node.id)) state->home = *home;
    return state;
}

// Who made what, by the definition that they share with it.
class Makers {
public:
    explicit Makers(const WorldState& world) : recipes_(world.recipes) {
        for (const auto& [name, def] : world.templates) makers_.emplace(def.get(), Maker{Origin::from_template});
        for (std::size_t number = 0; number < world.spawners.size(); ++number)
            makers_.emplace(world.spawners[number].entity().get(), Maker{Origin::spawner, number});
    }

    void name(SavedEntity& entity) const {
        if (const auto maker = makers_.find(entity.def.get()); maker != makers_.end()) {
            entity.origin = maker->second.origin;
            entity.spawner = maker->second.spawner;
        } else if (const auto recipe = recipes_.find(entity.id); recipe != recipes_.end()) {
            entity.origin = Origin::recipe;
            entity.recipe = recipe->second;
        }
    }

private:
    struct Maker {
        Origin origin;
        std::size_t spawner = 0;
    };
    const std::map<EntityId, std::string>& recipes_;
    std::unordered_map<const EntityDef*, Maker> makers_;
};

void capture_entities(const WorldState& state, std::span<const Entity* const> entities, Checkpoint& checkpoint) {
    const Makers makers(state);
    checkpoint.entities.reserve(entities.size());
    for (const Entity* entity : entities) {
        const auto& node = static_cast<const Node&>(*entity);
        if (node.walker) continue;
        SavedEntity& saved = checkpoint.entities.emplace_back(SavedEntity{node.id, node.def});
        makers.name(saved);
        if (saved.origin != Origin::definition || !is_as_defined(node)) saved.state = state_of(state, node);
    }
}

void capture_spawners(const WorldState& world, Checkpoint& checkpoint) {
    for (std::size_t number = 0; number < world.spawners.size(); ++number) {
        const Spawner& spawner = world.spawners[number];
        checkpoint.spawners.push_back({number, spawner.running, world.def.spawners[number].interval,
                                       spawner.phase(world.scene), spawner.random()});
        for (const auto& [id, ends] : spawner.lives())
            if (SavedEntity* entity = with_id(checkpoint.entities, id)) entity->expires = ends;
    }
}

void capture_tiles(const WorldState& world, Checkpoint& checkpoint) {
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

Checkpoint capture(const World& world) {
    const WorldState& state = *world.state_;
    Checkpoint checkpoint{world.tick(), state.epoch, state.last_id, state.joins};
    capture_entities(state, world.entities(), checkpoint);
    capture_spawners(state, checkpoint);
    for (const std::size_t number : state.replaced_paths) checkpoint.replaced_paths.push_back(state.def.paths[number]);
    capture_tiles(state, checkpoint);
    return checkpoint;
}

}  // namespace helipad::sim
