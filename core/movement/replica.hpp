#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/movement/controllers/controller.hpp"
#include "core/movement/entities/entity.hpp"
#include "core/movement/entities/input.hpp"
#include "core/movement/entities/movement_state.hpp"

namespace helipad::sim {

// For how many seconds after its last snapshot a body is taken to keep its velocity.
inline constexpr double max_remote_extrapolation = 0.5;

// A client's partial copy of the world, which moves one player's body with the server's own code.
// Calls that name an unknown entity do nothing. All values must be finite, and sizes and masses positive.
class Replica {
public:
    Replica(int tick_rate, double gravity, const CharacterDef& character, ControllerLoader loader = {},
            std::vector<std::string> buttons = {});
    Replica(const Replica&) = delete;
    Replica& operator=(const Replica&) = delete;
    ~Replica();

    // Adds an entity, or replaces it and keeps its parts. Without a motion it stays at `def.pose` until
    // set_remote_state() moves it. Characters, and mobs without a seat or a ladder, touch nothing and can be left out.
    void add(EntityId id, EntityDef def, const std::optional<Motion>& motion = {});
    // `def.pose` is relative to the parent.
    void add_part(EntityId id, EntityDef def, EntityId parent);
    // With its parts.
    void remove(EntityId id);
    // From now on the entity rides its carrier from there, and coasts a little, whatever its motion says.
    void set_remote_state(EntityId id, const RemoteState& remote_state);
    // Adds or replaces the layer of that name, with the chunks that it holds.
    void set_layer(TileLayer layer);
    void set_chunk(std::string_view layer, Cell chunk, const Chunk& cells);

    // Goes to any tick, earlier or later, and lets go of the steer and the camera: give them again if `state` says
    // that they are held. False if the state names a carrier, vehicle or seat that is not here. The body then
    // stays as it was, and should not be predicted.
    bool restore(Tick tick, EntityId character, const MovementState& state);

    // These do nothing until a restore has succeeded.
    void steer(const Steer& steer);
    void look(Quat camera);
    void jump();
    void hold_buttons(ButtonBits held);
    void step();

    // Around all that controllers' rays have passed through since the last call.
    std::optional<Bounds> take_ray_bounds();

    [[nodiscard]] Tick tick() const;
    [[nodiscard]] MovementState movement_state() const;
    // Null until a restore has succeeded.
    [[nodiscard]] const Entity* character() const;
    // What the character sits in, or the whole of which that is a part. Null on foot.
    [[nodiscard]] const Entity* vehicle() const;
    // As it stands at tick().
    [[nodiscard]] const Entity* find(EntityId id) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace helipad::sim
