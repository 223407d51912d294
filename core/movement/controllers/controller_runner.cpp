#include "core/movement/controllers/controller_runner.hpp"

#include <algorithm>

#include "core/movement/characters/character_movement.hpp"
#include "core/movement/collision/ray_cast.hpp"
#include "core/movement/entities/entity_store.hpp"

namespace helipad::sim {
namespace {

constexpr double fallback_seconds = 1;
constexpr std::size_t max_untaken_failures = 64;
// A ray from further out would overflow the indexes.
constexpr double max_ray_origin = 1e9;

// Sees what is solid, apart from the body itself. Characters are left out, because no client could predict them.
class SolidRays final : public RayCaster {
public:
    SolidRays(EntityStore& store, const SimEntity& body, std::optional<Bounds>& covered)
        : store_(store), body_(body), covered_(covered) {}

    [[nodiscard]] std::optional<ControllerRayHit> cast(Vec3 from, Vec3 direction, double distance) const override {
        if (std::max({std::abs(from.x), std::abs(from.y), std::abs(from.z)}) > max_ray_origin) return std::nullopt;
        const std::vector<RayHit> hits =
            cast_ray(store_, from, direction, distance, false, [&](const Bounds& region) { return find(region); });
        const Vec3 end = hits.empty() ? from + direction * distance : hits.front().point;
        covered_ = merged(merged(covered_.value_or(Bounds{from, from}), {from, from}), {end, end});
        if (hits.empty()) return std::nullopt;
        const RayHit& hit = hits.front();
        return ControllerRayHit{hit.point, hit.normal, hit.distance,
                                velocity_of(hit.entity, hit.point) - velocity_of(body_.carrier, hit.point)};
    }

private:
    [[nodiscard]] std::span<const Obstacle> find(const Bounds& region) const {
        std::vector<Obstacle>& found = store_.nearby;
        store_.find_obstacles(region, body_.def->filter, found);
        std::erase_if(found, [&](const Obstacle& obstacle) {
            return !obstacle.solid || (obstacle.entity != nullptr && obstacle.entity->root == &body_);
        });
        // What has already made this tick's move is taken back, since the body has yet to make its own.
        for (Obstacle& obstacle : found) {
            const SimEntity* const root = obstacle.entity != nullptr ? obstacle.entity->root : nullptr;
            if (root == nullptr || root->move_type == MoveType::fixed || root->asleep ||
                (root->dynamic && body_.dynamic))
                continue;
            obstacle.pose =
                root == obstacle.entity ? root->previous_pose : root->previous_pose * obstacle.entity->local_pose;
        }
        return found;
    }

    [[nodiscard]] Vec3 velocity_of(EntityId id, Vec3 point) const {
        const SimEntity* const entity = store_.find(id);
        if (entity == nullptr) return {};
        const SimEntity& root = *entity->root;
        return root.dynamic ? root.velocity_at(point)
                            : root.velocity + cross(root.spin, point - root.previous_pose.position);
    }

    EntityStore& store_;
    const SimEntity& body_;
    std::optional<Bounds>& covered_;
};

Buttons own_buttons(ButtonBits world, std::span<const ButtonBits> bit_of_each) {
    Buttons own = 0;
    for (std::size_t index = 0; world != 0 && index < bit_of_each.size(); ++index)
        if ((world & bit_of_each[index]) != 0) own |= Buttons{1} << index;
    return own;
}

ControllerInput input_of(const CharacterDef& config, const CharacterState& controls, Quat default_look,
                         std::span<const ButtonBits> bit_of_each) {
    const Steer steer = controls.steer.value_or(Steer{});
    const ButtonState& buttons = controls.buttons;
    return {.move = steer.direction,
            .direction = wish_direction(config, controls),
            .axis = steer.additional_axis,
            .look = controls.camera.value_or(steer.yaw ? yaw_rotation(*steer.yaw) : default_look),
            .held = own_buttons(buttons.held, bit_of_each),
            .pressed = own_buttons((buttons.pressed & ~jump_bit) | (controls.jumping ? jump_bit : 0), bit_of_each),
            .released = own_buttons(buttons.released, bit_of_each)};
}

}  // namespace

void ControllerRunner::configure(ControllerLoader loader, std::vector<std::string> buttons) {
    loader_ = std::move(loader);
    buttons_ = std::move(buttons);
}

bool ControllerRunner::step(EntityStore& store, SimEntity& character, ControlledCharacter& body,
                            const CharacterState& controls) {
    return run(store, character, body, &controls);
}

bool ControllerRunner::step(EntityStore& store, SimEntity& vehicle, ControlledVehicle& body,
                            const CharacterState* pilot) {
    return run(store, vehicle, body, pilot);
}

template <typename Body>
bool ControllerRunner::run(EntityStore& store, SimEntity& entity, Body& body, const CharacterState* controls) {
    ControllerStatus& status = *entity.controller;
    if (status.fallback_ticks > 0) {
        if (status.fallback_ticks != ControllerStatus::for_good) --status.fallback_ticks;
        return false;
    }
    Instance& instance = instance_for(entity);
    if (instance.controller) {
        // Without a camera, the player looks the way that the body does.
        ControllerInput input = controls != nullptr
                                    ? input_of(store.character, *controls, entity.pose.rotation, instance.button_bits)
                                    : ControllerInput{.look = entity.pose.rotation};
        // Or a player whom a script has frozen could still jump in the air.
        if (entity.effects.jump_rate == 0) input.pressed &= ~jump_button;
        std::optional<ControllerError> error =
            instance.controller->step(body, input, status.state, store.dt, SolidRays(store, entity, ray_bounds_));
        if (!error) return true;
        // It would take its whole budget again for every body.
        if (error->kind == ControllerError::Kind::overran) instance.controller.reset();
        fail(entity, std::move(*error), !instance.controller);
    }
    status.fallback_ticks = instance.controller ? store.ticks_in(fallback_seconds) : ControllerStatus::for_good;
    return false;
}

ControllerRunner::Instance& ControllerRunner::instance_for(const SimEntity& entity) {
    const auto [entry, is_new] = instances_.try_emplace(entity.def->controller);
    Instance& instance = entry->second;
    if (!is_new && !instance.must_wait) return instance;

    LoadedController loaded = loader_ ? loader_(entry->first->source) : LoadedController{};
    instance.controller = std::move(loaded.controller);
    instance.must_wait = loaded.must_wait;
    if (!instance.controller) {
        if (!loaded.must_wait) fail(entity, {.message = std::move(loaded.error)}, true);
        return instance;
    }
    for (const std::string& name : instance.controller->declaration().buttons)
        instance.button_bits.push_back(find_button(buttons_, name).value_or(0));
    return instance;
}

void ControllerRunner::fail(const SimEntity& entity, ControllerError error, bool stops) {
    ++failure_count_;
    if (stops) ++stopped_count_;
    if (stops || failures_.size() < max_untaken_failures)
        failures_.push_back({entity.def->name, std::move(error), stops});
}

}  // namespace helipad::sim
