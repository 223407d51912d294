#include "core/client/prediction/replica_sync.hpp"

#include <utility>

#include "core/client/replication/from_wire.hpp"
#include "core/client/replication/interpolation.hpp"
#include "core/wire/messages.hpp"

namespace helipad::client {
namespace {

sim::CharacterDef character_from(const wire::CharacterSettings& settings) {
    return {.radius = require_positive(settings.radius()),
            .height = require_positive(settings.height()),
            .step_height = require_finite(settings.step_height()),
            .max_slope = require_finite(settings.max_slope()),
            .walk_speed = require_finite(settings.walk_speed()),
            .jump_speed = require_finite(settings.jump_speed()),
            .climb_speed = require_finite(settings.climb_speed()),
            .carry_grace = require_finite(settings.carry_grace()),
            .keep_momentum = settings.keep_momentum(),
            .ride_reach = require_finite(settings.ride_reach()),
            .plane = settings.has_plane() ? std::optional(plane_from(settings.plane())) : std::nullopt};
}

sim::EntityDef definition_from(const RemoteEntity& entity, const Terrain& terrain) {
    const wire::Description& description = *entity.description;
    sim::EntityDef def{.kind = sim::kind_named(description.kind()).value_or(sim::EntityKind::solid),
                       .shape = entity.shape,
                       .pose = entity.motion ? entity.motion->start : Pose{},
                       .carries = !description.carries_nobody(),
                       .climbable = description.climbable(),
                       .one_way = description.one_way()};
    if (const auto plane = terrain.planes.find(description.plane());
        description.has_plane() && plane != terrain.planes.end()) {
        def.plane = plane->second;
    }
    const auto& seats = description.seats();
    for (std::size_t first = 0; first + 2 < seats.size(); first += 3) {
        def.seats.push_back(
            {require_finite(seats[first]), require_finite(seats[first + 1]), require_finite(seats[first + 2])});
    }
    if (description.has_dynamics()) {
        const wire::Dynamics& dynamics = description.dynamics();
        const wire::Helicopter& helicopter = dynamics.helicopter();
        def.mass = require_positive(dynamics.mass());
        def.damping = require_finite(dynamics.damping());
        def.angular_damping = require_finite(dynamics.angular_damping());
        def.helicopter = {require_finite(helicopter.power()), require_finite(helicopter.torque_power()),
                          require_finite(helicopter.drag()), require_finite(helicopter.angular_drag()),
                          require_finite(helicopter.power_filter_factor())};
    }
    return def;
}

bool is_collidable(const wire::Description& description) {
    return description.kind() != "character" &&
           (description.kind() != "mob" || description.climbable() || !description.seats().empty());
}

// A grabbed entity collides with nothing.
bool is_grabbed(const ReplicatedWorld& world, const RemoteEntity& entity, Tick tick) {
    const RemoteEntity* root = entity.description->has_parent() ? world.find(entity.description->parent()) : &entity;
    if (root == nullptr || !root->description->grabbable()) return false;
    const auto placement = placement_at(world, root->description->id(), {.tick = static_cast<double>(tick)});
    const RemoteEntity* carrier = placement ? world.find(placement->carrier) : nullptr;
    return carrier != nullptr && carrier->description->kind() == "character";
}

}  // namespace

sim::Steer steer_from(const wire::Steer& steer) {
    const auto [x, y] = protocol::direction_of(steer);
    return {{x, y}, steer.has_yaw() ? std::optional<double>(steer.yaw()) : std::nullopt};
}

Quat camera_from(const wire::Camera& camera) {
    return quat_from(camera.rotation());
}

sim::MovementState movement_from(const wire::OwnState& state) {
    if (state.stance() == 0 || state.stance() > static_cast<std::uint32_t>(sim::Stance::seated)) {
        throw BadMessage("an unknown stance");
    }
    sim::MovementState movement{.stance = static_cast<sim::Stance>(state.stance()),
                                .steering = state.steering(),
                                .looking = state.looking(),
                                .vehicle = sim::EntityId{state.vehicle()},
                                .seat = state.seat()};
    if (state.vehicle() == 0) {
        movement.position = vec3_from(state.position());
        movement.yaw = require_finite(state.yaw());
        movement.momentum = vec3_from(state.velocity());
        movement.carrier = sim::EntityId{state.carrier()};
        movement.grace = state.grace();
        movement.ladder_wait = state.ladder_wait();
        if (state.has_walk_rate()) movement.effects.walk_rate = static_cast<float>(require_finite(state.walk_rate()));
        if (state.has_jump_rate()) movement.effects.jump_rate = static_cast<float>(require_finite(state.jump_rate()));
        if (state.has_gravity()) movement.effects.gravity = static_cast<float>(require_finite(state.gravity()));
    } else if (!state.position().empty()) {
        movement.body = {.pose = {vec3_from(state.position()), quat_from(state.rotation())},
                         .velocity = vec3_from(state.velocity()),
                         .spin = vec3_from(state.spin()),
                         .lift = vec3_from(state.lift()),
                         .carrier = sim::EntityId{state.carrier()},
                         .grace = state.grace()};
    }
    return movement;
}

ReplicaSync::ReplicaSync(const wire::Welcome& welcome)
    : replica_(static_cast<int>(welcome.tick_rate()), require_finite(welcome.gravity()),
               character_from(welcome.character())) {}

void ReplicaSync::update(const ReplicatedWorld& world, Tick tick) {
    update_tiles(world);
    std::erase_if(added_, [&](const auto& entry) {
        const bool gone = world.find(entry.first) == nullptr;
        if (gone) replica_.remove(sim::EntityId{entry.first});
        return gone;
    });
    for (const auto& [id, entity] : world.in_view()) {
        if (!is_collidable(*entity.description)) continue;
        const auto placement = placement_at(world, id, {.tick = static_cast<double>(tick)});
        if (!placement) continue;
        if (is_grabbed(world, entity, tick)) {
            if (added_.erase(id) != 0) replica_.remove(sim::EntityId{id});
            continue;
        }
        if (entity.description->has_parent()) add(*world.find(entity.description->parent()), world.terrain());
        add(entity, world.terrain());
        if (!entity.description->streamed()) continue;

        const auto carrier = placement_at(world, placement->carrier, {.tick = static_cast<double>(tick)});
        const Vec3 carried =
            carrier ? compose(*carrier, {.pose = inverse(carrier->pose) * placement->pose}).velocity : Vec3{};
        replica_.set_remote_state(sim::EntityId{id}, {tick, placement->pose, placement->velocity - carried,
                                                      sim::EntityId{placement->carrier}});
    }
}

void ReplicaSync::add(const RemoteEntity& entity, const Terrain& terrain) {
    const wire::Description& description = *entity.description;
    if (std::exchange(added_[description.id()], entity.description) == entity.description) return;
    const sim::EntityId id{description.id()};
    if (description.has_parent()) {
        replica_.add_part(id, definition_from(entity, terrain), sim::EntityId{description.parent()});
    } else {
        replica_.add(id, definition_from(entity, terrain), entity.motion);
    }
}

void ReplicaSync::update_tiles(const ReplicatedWorld& world) {
    const auto& changes = world.tile_changes();
    for (auto change = changes.upper_bound(tile_changes_seen_); change != changes.end(); ++change) {
        tile_changes_seen_ = change->first;
        const auto& [name, chunk] = change->second;
        const TileLayer& layer = world.terrain().tile_layers.at(name);
        if (!chunk) {
            replica_.set_layer(layer);
        } else if (const auto cells = layer.chunks.find(*chunk); cells != layer.chunks.end()) {
            replica_.set_chunk(name, *chunk, cells->second);
        }
    }
}

}  // namespace helipad::client
