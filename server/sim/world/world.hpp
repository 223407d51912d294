#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/movement/controllers/controller_failure.hpp"
#include "core/movement/entities/entity.hpp"
#include "core/movement/entities/input.hpp"
#include "core/movement/entities/movement_state.hpp"
#include "server/sim/rules/event.hpp"
#include "server/sim/world/world_def.hpp"

namespace helipad::sim {

// An entity's conservative bounds, which are cheaper to get than its pose.
struct EntityBounds {
    const Entity* entity;  // its pose, velocity and bounds may be old
    EntityId id;
    std::uint32_t revision;
    Bounds bounds;  // they contain the exact bounds
    EntityId carrier = EntityId::none;
    bool has_parts = false;
    std::uint8_t teleports = 0;  // it wraps around
};

// What a game's rules have replaced, by position in the definition.
struct TerrainChanges {
    using LayerChunk = std::pair<std::size_t, Cell>;
    std::set<std::size_t> paths;
    std::set<LayerChunk> chunks;
};

struct WorldCheckpoint;
struct WorldState;

// The simulation. Its next state is a function of this one and of the calls made since, which must hold finite values.
class World {
public:
    explicit World(WorldDef def, Tick first_tick = 0);
    World(World&& other) noexcept;
    World& operator=(World&& other) noexcept;
    ~World();

    // Nothing if the world holds max_entities.
    std::optional<EntityId> add_character(std::string name, std::string data = {}, std::string claims = {});
    // Whether any entity but `except` has this name, or shows it.
    [[nodiscard]] bool is_name_taken(std::string_view name, EntityId except = EntityId::none) const;
    // For a world that has just been restored from another's checkpoint. The characters get new ids, and keep their
    // place, seat and controls. Throws std::length_error if they do not fit.
    void take_characters_from(const World& predecessor);
    void remove_character(EntityId character);

    // Both are held until replaced, or until the character leaves a seat.
    void steer(EntityId character, const Steer& steer);
    void look(EntityId character, Quat camera);
    // Sets the name that clients see. Everything else goes on knowing the character by the name that it was added with.
    void rename(EntityId character, std::string name);
    void jump(EntityId character);
    // The buttons are held until replaced. `view_tick` is when the player drew other bodies, if it is known.
    void hold_buttons(EntityId character, ButtonBits held, std::optional<double> view_tick);
    // Without a vehicle, takes the nearest in reach that has a free seat.
    RideResult ride(EntityId character, std::optional<EntityId> vehicle);
    // The seat that ride() would take.
    [[nodiscard]] SeatChoice find_seat(EntityId character, std::optional<EntityId> vehicle);
    // False if it was not seated.
    bool dismount(EntityId character);
    // Without an item, takes the nearest in reach that is free.
    GrabResult grab(EntityId character, std::optional<EntityId> item);
    // False if it held nothing.
    bool release(EntityId character);
    // Presses or lets go of the held item's button. False if it holds nothing, or the button is that way already.
    bool use(EntityId character, bool down);
    // Puts any entity but a part elsewhere, with what rides it. A follower leaves its path, and a character its seat.
    void place(EntityId entity, Vec3 position, std::optional<Quat> rotation);
    // An entity that is no part, and that the definition does not have. `recipe` is whatever can make `def` again, for
    // a checkpoint. Nothing if the world is full. It is removed when it falls out of the world.
    std::optional<EntityId> add(EntityDef def, std::string recipe);
    // With its parts. False for a player's character, or if there is none.
    bool remove(EntityId entity);

    void step();
    // What happened since the last call, in order.
    std::vector<WorldEvent> take_events();
    TerrainChanges take_terrain_changes();
    std::vector<ControllerFailure> take_controller_failures();

    // With its paths and tiles as they are now.
    [[nodiscard]] const WorldDef& def() const;
    [[nodiscard]] Tick tick() const;
    // In order of id. An entity's address holds until it is removed, but ask again for its pose after a step: this and
    // find() work out a lazy path mob's pose when it is first asked for in a tick, and keep it in the entity.
    [[nodiscard]] std::span<const Entity* const> entities() const;
    // Replaces the contents with every entity's but a disabled part's, in an order that seldom changes.
    void collect_bounds(std::vector<EntityBounds>& all) const;
    // Grows whenever an entity is added or removed.
    [[nodiscard]] std::uint64_t add_remove_count() const;
    [[nodiscard]] const Entity* find(EntityId id) const;
    // An entity of the definition, or else a character.
    [[nodiscard]] const Entity* find(std::string_view name) const;
    // The character that was `id` in the predecessor.
    [[nodiscard]] EntityId successor_of(EntityId id) const;
    [[nodiscard]] const TileLayer* find_layer(std::string_view name) const;
    [[nodiscard]] const std::map<std::string, Joint, std::less<>>& joints() const;
    [[nodiscard]] MovementState movement_state(EntityId character) const;
    [[nodiscard]] std::uint64_t hash() const;
    // Cheap enough for every tick: it covers characters, bodies, edited tiles and which entities there are.
    [[nodiscard]] std::uint64_t quick_hash() const;
    // How many steps overflowed the contact buffer. Each dropped some contacts for that step, and grew the buffer.
    [[nodiscard]] std::uint64_t contact_overflows() const;
    // How many steps of controllers have failed, and how many controllers have been stopped for good.
    [[nodiscard]] std::uint64_t controller_failures() const;
    [[nodiscard]] int stopped_controllers() const;
    // Between rigid bodies, in the last step.
    [[nodiscard]] std::size_t contact_count() const;

private:
    friend class WorldApi;
    friend class LastPositions;
    friend WorldCheckpoint capture_checkpoint(const World& world);
    friend World restore_checkpoint(WorldDef def, const WorldCheckpoint& checkpoint);

    explicit World(std::unique_ptr<WorldState> state);

    std::unique_ptr<WorldState> state_;
};

}  // namespace helipad::sim
