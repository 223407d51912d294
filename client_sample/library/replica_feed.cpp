#include "client_sample/library/replica_feed.hpp"

#include <utility>

#include "client_sample/library/from_wire.hpp"
#include "client_sample/library/interpolation.hpp"
#include "protocol/messages.hpp"

namespace helipad::client {
namespace {

sim::CharacterDef character_from(const v1::CharacterSettings& settings) {
    return {.radius = positive(settings.radius()),
            .height = positive(settings.height()),
            .step_height = finite(settings.step_height()),
            .max_slope = finite(settings.max_slope()),
            .walk_speed = finite(settings.walk_speed()),
            .jump_speed = finite(settings.jump_speed()),
            .climb_speed = finite(settings.climb_speed()),
            .carry_grace = finite(settings.carry_grace()),
            .keep_momentum = settings.keep_momentum(),
            .ride_reach = finite(settings.ride_reach()),
            .plane = settings.has_plane() ? std::optional(plane_from(settings.plane())) : std::nullopt};
}

sim::EntityDef definition_from(const Known& known, const Terrain& terrain) {
    const v1::Description& description = *known.description;
    sim::EntityDef def{.kind = sim::kind_named(description.kind()).value_or(sim::Kind::solid),
                       .shape = known.shape,
                       .pose = known.motion ? known.motion->start : Pose{},
                       .carries = !description.carries_nobody(),
                       .climbable = description.climbable(),
                       .one_way = description.one_way()};
    if (const auto plane = terrain.planes.find(description.plane());
        description.has_plane() && plane != terrain.planes.end()) {
        def.plane = plane->second;
    }
    const auto& seats = description.seats();
    for (int first = 0; first + 2 < seats.size(); first += 3) {
        def.seats.push_back({finite(seats[first]), finite(seats[first + 1]), finite(seats[first + 2])});
    }
    if (description.has_dynamics()) {
        const v1::Dynamics& dynamics = description.dynamics();
        const v1::Helicopter& helicopter = dynamics.helicopter();
        def.mass = positive(dynamics.mass());
        def.damping = finite(dynamics.damping());
        def.angular_damping = finite(dynamics.angular_damping());
        def.helicopter = {finite(helicopter.power()), finite(helicopter.torque_power()), finite(helicopter.drag()),
                          finite(helicopter.angular_drag()), finite(helicopter.power_filter_factor())};
    }
    return def;
}

bool can_be_touched(const v1::Description& description) {
    return description.kind() != "character" &&
           (description.kind() != "mob" || description.climbable() || !description.seats().empty());
}

// Then it touches nothing.
bool is_in_a_hand(const Mirror& mirror, const Known& known, Tick tick) {
    const Known* whole = known.description->has_parent() ? mirror.find(known.description->parent()) : &known;
    if (whole == nullptr || !whole->description->grabbable()) return false;
    const auto placement = placement_at(mirror, whole->description->id(), {.tick = static_cast<double>(tick)});
    const Known* carrier = placement ? mirror.find(placement->carrier) : nullptr;
    return carrier != nullptr && carrier->description->kind() == "character";
}

}  // namespace

sim::Steer steer_from(const v1::Steer& steer) {
    const auto [x, y] = protocol::direction_of(steer);
    return {{x, y}, steer.has_yaw() ? std::optional<double>(steer.yaw()) : std::nullopt};
}

Quat camera_from(const v1::Camera& camera) {
    return quat_from(camera.rotation());
}

sim::MovementState movement_from(const v1::OwnState& state) {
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
        movement.yaw = finite(state.yaw());
        movement.momentum = vec3_from(state.velocity());
        movement.carrier = sim::EntityId{state.carrier()};
        movement.grace = state.grace();
        movement.ladder_wait = state.ladder_wait();
        if (state.has_walk_rate()) movement.effects.walk_rate = static_cast<float>(finite(state.walk_rate()));
        if (state.has_jump_rate()) movement.effects.jump_rate = static_cast<float>(finite(state.jump_rate()));
        if (state.has_gravity()) movement.effects.gravity = static_cast<float>(finite(state.gravity()));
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

ReplicaFeed::ReplicaFeed(const v1::Welcome& welcome, sim::PhysicsFactory make_physics)
    : replica_(static_cast<int>(welcome.tick_rate()), finite(welcome.gravity()), character_from(welcome.character()),
               make_physics) {}

void ReplicaFeed::update(const Mirror& mirror, Tick tick) {
    update_tiles(mirror);
    std::erase_if(added_, [&](const auto& entry) {
        const bool gone = mirror.find(entry.first) == nullptr;
        if (gone) replica_.remove(sim::EntityId{entry.first});
        return gone;
    });
    for (const auto& [id, known] : mirror.in_view()) {
        if (!can_be_touched(*known.description)) continue;
        const auto placement = placement_at(mirror, id, {.tick = static_cast<double>(tick)});
        if (!placement) continue;
        if (is_in_a_hand(mirror, known, tick)) {
            if (added_.erase(id) != 0) replica_.remove(sim::EntityId{id});
            continue;
        }
        if (known.description->has_parent()) add(*mirror.find(known.description->parent()), mirror.terrain());
        add(known, mirror.terrain());
        if (!known.description->streamed()) continue;

        const auto carrier = placement_at(mirror, placement->carrier, {.tick = static_cast<double>(tick)});
        const Vec3 carried =
            carrier ? compose(*carrier, {.pose = inverse(carrier->pose) * placement->pose}).velocity : Vec3{};
        replica_.see(sim::EntityId{id},
                     {tick, placement->pose, placement->velocity - carried, sim::EntityId{placement->carrier}});
    }
}

void ReplicaFeed::add(const Known& known, const Terrain& terrain) {
    const v1::Description& description = *known.description;
    if (std::exchange(added_[description.id()], known.description) == known.description) return;
    const sim::EntityId id{description.id()};
    if (description.has_parent()) {
        replica_.add_part(id, definition_from(known, terrain), sim::EntityId{description.parent()});
    } else {
        replica_.add(id, definition_from(known, terrain), known.motion);
    }
}

void ReplicaFeed::update_tiles(const Mirror& mirror) {
    const auto& changes = mirror.tile_changes();
    for (auto change = changes.upper_bound(tile_changes_seen_); change != changes.end(); ++change) {
        tile_changes_seen_ = change->first;
        const auto& [name, chunk] = change->second;
        const TileLayer& layer = mirror.terrain().tile_layers.at(name);
        if (!chunk) {
            replica_.set_layer(layer);
        } else if (const auto cells = layer.chunks.find(*chunk); cells != layer.chunks.end()) {
            replica_.set_chunk(name, *chunk, cells->second);
        }
    }
}

}  // namespace helipad::client
