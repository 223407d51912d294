#include "core/client/prediction/replica_sync.hpp"

#include <limits>
#include <utility>

#include "core/client/replication/from_wire.hpp"
#include "core/wire/messages.hpp"

namespace helipad::client {
namespace {

template <typename Message>
sim::CollisionFilter filter_from(const Message& owner) {
    return owner.has_collision() ? sim::CollisionFilter{owner.collision().layers(), owner.collision().mask()}
                                 : sim::CollisionFilter{};
}

sim::Tether tether_from(const wire::Tether& tether) {
    const auto size = [](double number) { return std::abs(require_finite(number)); };
    return {sim::EntityId{tether.load()},
            sim::EntityId::none,
            vec3_from(tether.anchor()),
            vec3_from(tether.position()),
            vec3_from(tether.velocity()),
            size(tether.mass_ratio()),
            require_finite(tether.gravity()),
            size(tether.damping()),
            tether.supported(),
            {require_finite(tether.length()), require_finite(tether.paid_out()), size(tether.speed())}};
}

sim::CharacterDef character_from(const wire::CharacterSettings& settings, ControllerCache& controllers) {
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
            .plane = settings.has_plane() ? std::optional(plane_from(settings.plane())) : std::nullopt,
            .controller = settings.has_controller() ? controllers.find(settings.controller()) : nullptr,
            .filter = filter_from(settings)};
}

sim::EntityDef definition_from(const RemoteEntity& entity, const Terrain& terrain) {
    const wire::Description& description = *entity.description;
    sim::EntityDef def{.kind = entity.kind,
                       .shape = entity.shape,
                       .pose = entity.motion ? entity.motion->start : Pose{},
                       .filter = filter_from(description),
                       .carries = !description.carries_nobody(),
                       .climbable = description.climbable(),
                       .one_way = description.one_way()};
    if (const auto plane = terrain.planes.find(description.plane());
        description.has_plane() && plane != terrain.planes.end()) {
        def.plane = plane->second;
    }
    if (const wire::Surface& surface = description.surface(); description.has_surface())
        def.surface = {std::abs(require_finite(surface.friction())), require_finite(surface.bounce()),
                       vec3_from(surface.velocity())};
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
        if (dynamics.has_gravity_scale()) def.gravity_scale = require_finite(dynamics.gravity_scale());
        def.locked = {static_cast<std::uint8_t>(dynamics.locked_position()),
                      static_cast<std::uint8_t>(dynamics.locked_rotation())};
        def.helicopter = {require_finite(helicopter.power()), require_finite(helicopter.torque_power()),
                          require_finite(helicopter.drag()), require_finite(helicopter.angular_drag()),
                          require_finite(helicopter.power_filter_factor())};
    }
    return def;
}

// The furthest that its rule can take an entity's origin between two ticks.
double max_travel(const Motion& motion, double from, double to, double tick_rate) {
    constexpr double anywhere = std::numeric_limits<double>::infinity();
    constexpr double curve_allowance = 1.2;  // a cubic follower is a little faster between some baked points
    const double seconds = (to - from) / tick_rate;
    if (!motion.follow) return motion.track ? anywhere : length(motion.velocity) * seconds;
    const PathFollow& follow = *motion.follow;
    const double metres_per_unit = follow.path->plane ? 1 / follow.path->plane->pixels_per_meter : 1;
    const double along = std::abs(follow.speed) * seconds * curve_allowance +
                         2 * (std::abs(follow.h_offset) + std::abs(follow.v_offset));
    // At the end of an open path it starts over.
    const bool jumps = follow.loop && !follow.ping_pong && !follow.path->curve.closed();
    return along * metres_per_unit + (jumps ? distance(follow.path->bounds.min, follow.path->bounds.max) : 0);
}

// Its velocity, less what its carrier gives it.
Vec3 own_velocity(Sampler& sampler, const Placement& placement) {
    const auto carrier = placement.carrier != 0 ? sampler.frame_at(placement.carrier) : std::nullopt;
    if (!carrier) return placement.velocity;
    return placement.velocity - compose(*carrier, {.pose = inverse(carrier->pose) * placement.pose}).velocity;
}

}  // namespace

sim::Steer steer_from(const wire::Steer& steer) {
    const auto [x, y] = protocol::direction_of(steer);
    return {{x, y}, steer.has_yaw() ? std::optional<double>(steer.yaw()) : std::nullopt};
}

sim::MovementState movement_from(const wire::OwnState& state) {
    if (state.stance() == 0 || state.stance() > static_cast<std::uint32_t>(sim::Stance::seated)) {
        throw BadMessage("an unknown stance");
    }
    sim::MovementState movement{.stance = static_cast<sim::Stance>(state.stance()),
                                .steering = state.steering(),
                                .looking = state.looking(),
                                .buttons = state.buttons(),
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
                         .grace = state.grace(),
                         .weightless = state.weightless()};
        if (state.has_tether()) movement.body->tether = tether_from(state.tether());
    }
    return movement;
}

ReplicaSync::ReplicaSync(const wire::Welcome& welcome, const ReplicatedWorld& world, ViewIndex& view,
                         sim::ControllerLoader loader)
    : world_(world),
      view_(view),
      controllers_(welcome.controller_files()),
      replica_(static_cast<int>(welcome.tick_rate()), require_finite(welcome.gravity()),
               character_from(welcome.character(), controllers_), std::move(loader), welcome.buttons()) {}

void ReplicaSync::update(Tick tick, const sim::MovementState& state, const Bounds& region, Tick until) {
    update_tiles();
    view_.update(world_);
    Sampler sampler(world_, {.tick = static_cast<double>(tick)});
    choose_entities(sampler, region, until);
    choose(static_cast<std::uint32_t>(state.vehicle));
    choose(static_cast<std::uint32_t>(state.body ? state.body->carrier : state.carrier));

    std::erase_if(added_, [&](const auto& added) {
        const ViewIndex::Entry* entry = view_.find(added.first);
        const bool gone = entry == nullptr || chosen_[entry->root] == 0;
        if (gone) replica_.remove(sim::EntityId{added.first});
        return gone;
    });
    for (const ViewIndex::Entry& entry : view_.all()) {
        if (chosen_[entry.root] == 0 || !view_.root_of(entry).touchable) continue;
        const RemoteEntity& root = *view_.root_of(entry).entity;
        const auto placement = root.description->streamed() ? sampler.frame_at(root.description->id()) : std::nullopt;
        if (root.description->streamed() && !placement) continue;
        add(root);
        if (entry.entity != &root) {
            if (is_touchable(*entry.entity)) add(*entry.entity);
        } else if (placement) {
            replica_.set_remote_state(
                sim::EntityId{entry.id},
                {tick, placement->pose, own_velocity(sampler, *placement), sim::EntityId{placement->carrier}});
        }
    }
}

void ReplicaSync::choose_entities(Sampler& sampler, const Bounds& region, Tick until) {
    const double tick_rate = world_.tick_rate();
    const auto last_tick = static_cast<double>(until);
    const auto travel_by_rule = [&](const RemoteEntity* entity) {
        return entity != nullptr && entity->motion ? max_travel(*entity->motion, sampler.tick(), last_tick, tick_rate)
                                                   : 0;
    };
    chosen_.assign(view_.all().size(), 0);
    for (const ViewIndex::Entry& entry : view_.all()) {
        if (entry.fixed && overlaps(entry.bounds, region)) chosen_[entry.root] = 1;
        if (entry.fixed || !entry.touchable) continue;
        const RemoteEntity& entity = *entry.entity;
        if (entry.by_rule) {
            const Vec3 origin = pose_by_rule(*entity.motion, sampler.tick(), tick_rate).position;
            if (distance(region, origin) <= entry.reach + travel_by_rule(&entity)) chosen_[entry.root] = 1;
            continue;
        }
        const std::optional<Placement> placement = sampler.at(entry.id);
        if (!placement || is_grabbed(world_, *placement)) continue;
        const double travel = length(placement->velocity) * (last_tick - sampler.tick()) / tick_rate +
                              travel_by_rule(world_.find(placement->carrier));
        if (distance(region, placement->pose.position) > entry.reach + travel) continue;
        chosen_[entry.root] = 1;
        choose(placement->carrier);
    }
}

void ReplicaSync::choose(std::uint32_t id) {
    if (const ViewIndex::Entry* entry = view_.find(id)) chosen_[entry->root] = 1;
}

void ReplicaSync::add(const RemoteEntity& entity) {
    const wire::Description& description = *entity.description;
    std::shared_ptr<const wire::Description>& added = added_[description.id()];
    if (added == entity.description) return;
    const sim::EntityId id{description.id()};
    if (description.has_parent()) {
        replica_.add_part(id, definition_from(entity, world_.terrain()), sim::EntityId{description.parent()});
    } else {
        sim::EntityDef def = definition_from(entity, world_.terrain());
        if (description.has_controller()) def.controller = controllers_.find(description.controller());
        replica_.add(id, std::move(def), entity.motion);
    }
    added = entity.description;
}

void ReplicaSync::update_tiles() {
    world_.visit_tile_changes(tile_changes_seen_, [&](const TileLayer& layer, const std::optional<Cell>& chunk) {
        if (!chunk) {
            replica_.set_layer(layer);
        } else if (const auto cells = layer.chunks.find(*chunk); cells != layer.chunks.end()) {
            replica_.set_chunk(layer.name, *chunk, cells->second);
        }
    });
}

}  // namespace helipad::client
