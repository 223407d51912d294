#include "server/room/replication/describe.hpp"

#include <array>
#include <variant>

#include "core/wire/limits.hpp"
#include "server/room/replication/describe_controller.hpp"

namespace helipad::room {
namespace {

std::array<double, 2> components(Vec2 v) {
    return {v.x, v.y};
}
std::array<double, 3> components(Vec3 v) {
    return {v.x, v.y, v.z};
}
std::array<double, 4> components(Quat q) {
    return {q.x, q.y, q.z, q.w};
}

template <typename Number, typename Value>
void put(google::protobuf::RepeatedField<Number>* list, const Value& value) {
    const auto numbers = components(value);
    list->Add(numbers.begin(), numbers.end());
}

template <typename Number, typename Value>
void put_unless_default(google::protobuf::RepeatedField<Number>* list, const Value& value) {
    if (value != Value{}) put(list, value);
}

void fill(v1::RateLimit& out, const sim::RateLimit& limit) {
    out.set_rate(limit.rate);
    out.set_burst(limit.burst);
}

void fill(v1::Limits& out, const sim::InputLimits& limits) {
    fill(*out.mutable_steer(), limits.steer);
    fill(*out.mutable_camera(), limits.camera);
    fill(*out.mutable_jump(), limits.jump);
    fill(*out.mutable_ride(), limits.ride);
    fill(*out.mutable_dismount(), limits.dismount);
    fill(*out.mutable_tile_query(), limits.tile_query);
    fill(*out.mutable_send_to(), limits.send_to);
    fill(*out.mutable_interact(), limits.interact);
    fill(*out.mutable_grab(), limits.grab);
    fill(*out.mutable_use(), limits.use);
}

void fill(v1::CollisionFilter& out, sim::CollisionFilter filter) {
    out.set_layers(filter.layers);
    out.set_mask(filter.mask);
}

void fill(v1::Surface& out, const sim::Surface& surface) {
    out.set_friction(surface.friction);
    out.set_bounce(surface.bounce);
    put_unless_default(out.mutable_velocity(), surface.velocity);
}

void fill(v1::Tether& out, const sim::Tether& tether) {
    out.set_load(wire_id(tether.load));
    put_unless_default(out.mutable_anchor(), tether.anchor);
    put(out.mutable_position(), tether.position);
    put_unless_default(out.mutable_velocity(), tether.velocity);
    out.set_mass_ratio(static_cast<float>(tether.mass_ratio));
    out.set_gravity(static_cast<float>(tether.gravity));
    out.set_damping(static_cast<float>(tether.damping));
    out.set_supported(tether.supported);
    out.set_length(static_cast<float>(tether.winch.length));
    out.set_paid_out(static_cast<float>(tether.winch.paid_out));
    out.set_speed(static_cast<float>(tether.winch.speed));
}

void fill(v1::CharacterSettings& out, const sim::CharacterDef& character) {
    out.set_radius(character.radius);
    out.set_height(character.height);
    out.set_step_height(character.step_height);
    out.set_max_slope(character.max_slope);
    out.set_walk_speed(character.walk_speed);
    out.set_jump_speed(character.jump_speed);
    out.set_climb_speed(character.climb_speed);
    out.set_carry_grace(character.carry_grace);
    out.set_keep_momentum(character.keep_momentum);
    out.set_ride_reach(character.ride_reach);
    if (character.filter != sim::CollisionFilter{}) fill(*out.mutable_collision(), character.filter);
    if (character.plane) *out.mutable_plane() = describe(*character.plane);
    if (character.controller) describe(*character.controller, *out.mutable_controller());
}

void fill(v1::Shape& out, const Shape& shape) {
    constexpr std::array<std::string_view, 6> type_names{"box", "sphere", "capsule", "cylinder", "convex", "mesh"};
    out.set_type(type_names.at(static_cast<std::size_t>(shape.type)));
    if (shape.mesh) {
        for (const Vec3 vertex : shape.mesh->vertices) put(out.mutable_vertices(), vertex);
        for (const Triangle& corners : shape.mesh->triangles)
            out.mutable_triangles()->Add(corners.begin(), corners.end());
        return;
    }
    if (shape.type == ShapeType::box) {
        put(out.mutable_size(), shape.size);
        return;
    }
    out.set_radius(static_cast<float>(shape.radius));
    if (shape.type != ShapeType::sphere) out.set_height(static_cast<float>(shape.height));
}

void fill(v1::Track& out, const Track& track) {
    for (const Track::Keyframe& key : track.keys) {
        out.add_times(key.seconds);
        put(out.mutable_positions(), key.position);
        if (track.turns) put(out.mutable_rotations(), key.rotation);
    }
    out.set_start(track.start);
}

void fill(v1::SceneNode& out, const sim::SceneNode& node) {
    out.set_path(node.path);
    if (node.moved != node.path) out.set_moved(node.moved);
    put_unless_default(out.mutable_position(), node.origin.position);
    put_unless_default(out.mutable_rotation(), node.origin.rotation);
}

void fill(v1::Follow& out, const PathFollow& follow) {
    out.set_path(follow.path->name);
    out.set_speed(follow.speed);
    out.set_progress(follow.progress);
    out.set_loop(follow.loop);
    out.set_ping_pong(follow.ping_pong);
    out.set_wait(follow.wait);
    out.set_cubic(follow.cubic);
    out.set_rotates(follow.rotates);
    out.set_h_offset(follow.h_offset);
    out.set_v_offset(follow.v_offset);
    if (follow.tilt) fill(*out.mutable_tilt(), *follow.tilt);
}

void fill(v1::Motion& out, const Motion& motion) {
    out.set_since(static_cast<std::uint64_t>(motion.since));
    put_unless_default(out.mutable_position(), motion.start.position);
    put_unless_default(out.mutable_rotation(), motion.start.rotation);
    put_unless_default(out.mutable_velocity(), motion.velocity);
    put_unless_default(out.mutable_spin(), motion.spin);
    if (motion.follow) fill(*out.mutable_follow(), *motion.follow);
    if (motion.track) fill(*out.mutable_track(), *motion.track);
}

void fill(v1::Dynamics& out, const sim::EntityDef& def) {
    out.set_mass(def.mass);
    out.set_damping(def.damping);
    out.set_angular_damping(def.angular_damping);
    if (def.gravity_scale != 1) out.set_gravity_scale(def.gravity_scale);
    if (def.locked.position != 0) out.set_locked_position(def.locked.position);
    if (def.locked.rotation != 0) out.set_locked_rotation(def.locked.rotation);
    if (def.kind != sim::EntityKind::helicopter) return;
    v1::Helicopter& helicopter = *out.mutable_helicopter();
    helicopter.set_power(def.helicopter.power);
    helicopter.set_torque_power(def.helicopter.torque_power);
    helicopter.set_drag(def.helicopter.drag);
    helicopter.set_angular_drag(def.helicopter.angular_drag);
    helicopter.set_power_filter_factor(def.helicopter.power_filter_factor);
}

void fill_body(v1::Event& out, const sim::SeatChange& change) {
    v1::SeatChange& body = change.boarded ? *out.mutable_boarded() : *out.mutable_dismounted();
    body.set_player(wire_id(change.player));
    body.set_vehicle(wire_id(change.vehicle));
    body.set_seat(change.seat);
}

void fill_body(v1::Event& out, const sim::MobHit& hit) {
    out.mutable_mob_hit()->set_player(wire_id(hit.player));
    out.mutable_mob_hit()->set_mob(wire_id(hit.mob));
}

void fill_body(v1::Event& out, const sim::TileCrossing& crossing) {
    v1::TileCrossing& body = crossing.entered ? *out.mutable_tile_entered() : *out.mutable_tile_left();
    body.set_entity(wire_id(crossing.entity));
    body.set_layer(crossing.layer->name);
    body.set_x(crossing.cell.x);
    body.set_y(crossing.cell.y);
    if (const Tile* tile = crossing.layer->at(crossing.cell)) {
        body.set_tile(tile->name);
        set_data(body, tile->data);
    }
}

}  // namespace

v1::Welcome describe_world(const sim::WorldDef& def) {
    v1::Welcome welcome;
    welcome.set_tick_rate(static_cast<std::uint32_t>(def.tick_rate));
    welcome.set_snapshot_rate(static_cast<std::uint32_t>(def.snapshot_rate));
    welcome.set_protocol(protocol::version);
    welcome.set_world(def.name);
    welcome.set_gravity(def.gravity);
    welcome.set_interest_radius(def.interest_radius);
    welcome.set_spectators(def.max_spectators > 0);
    fill(*welcome.mutable_limits(), def.limits);
    fill(*welcome.mutable_character(), def.character);
    welcome.mutable_buttons()->Add(def.buttons.begin(), def.buttons.end());
    return welcome;
}

v1::Plane describe(const Plane& plane) {
    v1::Plane out;
    out.set_name(plane.name);
    out.set_kind(plane.kind == PlaneKind::wall ? "wall" : "floor");
    put(out.mutable_origin(), plane.origin);
    out.set_yaw(plane.yaw);
    out.set_pixels_per_meter(plane.pixels_per_meter);
    return out;
}

v1::Path describe(const Path& path) {
    v1::Path out;
    out.set_name(path.name);
    if (path.plane) out.set_plane(path.plane->name);
    out.set_bake_interval(path.bake_interval);
    const auto put_point = [&](google::protobuf::RepeatedField<double>* list, Vec3 point) {
        put(list, point);
        if (path.plane) list->RemoveLast();
    };
    for (const CurvePoint& anchor : path.anchors) {
        v1::PathPoint& point = *out.add_points();
        put_point(point.mutable_position(), anchor.position);
        if (anchor.in != Vec3{}) put_point(point.mutable_in(), anchor.in);
        if (anchor.out != Vec3{}) put_point(point.mutable_out(), anchor.out);
    }
    return out;
}

v1::TileLayer describe(const TileLayer& layer) {
    v1::TileLayer out;
    out.set_name(layer.name);
    out.set_plane(layer.plane.name);
    put(out.mutable_tile_size(), layer.tile_size);
    put(out.mutable_offset(), layer.offset);
    out.set_depth(layer.depth);
    for (const Tile& tile : layer.tiles) {
        v1::Tile& entry = *out.add_tiles();
        entry.set_name(tile.name);
        entry.set_solid(tile.solid);
        entry.set_climbable(tile.climbable);
        set_data(entry, tile.data);
        for (const TilePolygon& polygon : tile.polygons) {
            v1::TilePolygon& outline = *entry.add_polygons();
            for (const Vec2 corner : polygon.corners) put(outline.mutable_points(), corner);
            outline.set_one_way(polygon.one_way);
        }
    }
    return out;
}

v1::TileChunk describe_chunk(const TileLayer& layer, Cell chunk) {
    v1::TileChunk out;
    out.set_layer(layer.name);
    out.set_x(chunk.x);
    out.set_y(chunk.y);
    auto& runs = *out.mutable_runs();
    const auto found = layer.chunks.find(chunk);
    for (const TileIndex tile : found != layer.chunks.end() ? found->second : Chunk{}) {
        if (runs.empty() || runs[runs.size() - 1] != tile) {
            runs.Add(0);
            runs.Add(tile);
        }
        ++runs[runs.size() - 2];
    }
    return out;
}

void describe(const sim::Entity& entity, v1::Description& out) {
    const sim::EntityDef& def = *entity.def;
    out.set_id(wire_id(entity.id));
    out.set_name(def.shown_name());
    out.set_kind(sim::name_of(def.kind));
    fill(*out.mutable_shape(), def.shape);
    if (entity.parent != sim::EntityId::none) {
        out.set_parent(wire_id(entity.parent));
        fill(*out.mutable_motion(), Motion{.start = entity.local_pose});
    } else if (entity.motion) {
        fill(*out.mutable_motion(), *entity.motion);
    }
    out.set_streamed(is_streamed(entity));
    set_data(out, def.data);
    if (def.color) out.set_color(*def.color);
    for (const Vec3 seat : def.seats) put(out.mutable_seats(), seat);
    out.set_climbable(def.climbable);
    out.set_carries_nobody(!def.carries);
    if (def.script) out.set_scripted(true);
    if (def.grabbable) out.set_grabbable(true);
    if (def.one_way) out.set_one_way(true);
    if (def.bot) out.set_bot(true);
    if (def.node) fill(*out.mutable_node(), *def.node);
    if (def.surface) fill(*out.mutable_surface(), *def.surface);
    if (def.filter != sim::CollisionFilter{}) fill(*out.mutable_collision(), def.filter);
    if (def.plane) out.set_plane(def.plane->name);
    if (sim::is_dynamic(def.kind)) fill(*out.mutable_dynamics(), def);
    if (def.controller && sim::is_dynamic(def.kind)) describe(*def.controller, *out.mutable_controller());
}

v1::Joint describe(const std::string& name, const sim::Joint& joint) {
    v1::Joint out;
    out.set_id(joint.id);
    out.set_name(name);
    out.set_type(sim::joint_type_names.at(static_cast<std::size_t>(joint.type)));
    out.set_a(wire_id(joint.a));
    out.set_b(wire_id(joint.b));
    put(out.mutable_anchor_a(), joint.frame_a.position);
    put(out.mutable_anchor_b(), joint.frame_b.position);
    if (joint.type == sim::JointType::rope) out.set_length(static_cast<float>(joint.winch.paid_out));
    return out;
}

v1::Event describe(const sim::WorldEvent& event, Tick tick) {
    v1::Event out;
    out.set_tick(static_cast<std::uint64_t>(tick));
    std::visit([&](const auto& body) { fill_body(out, body); }, event);
    return out;
}

v1::Event describe(const script::Notice& notice, Tick tick) {
    v1::Event out;
    out.set_tick(static_cast<std::uint64_t>(tick));
    if (notice.kind == script::Notice::Kind::player_script) {
        out.mutable_player_script()->set_entity(wire_id(notice.source));
        return out;
    }
    v1::ScriptMessage& message = *out.mutable_script_message();
    message.set_entity(wire_id(notice.source));
    message.set_type(notice.type);
    if (protocol::parse_json(notice.json, *message.mutable_arg())) message.clear_arg();
    return out;
}

void describe(const sim::MovementState& state, v1::OwnState& out) {
    out.set_stance(static_cast<std::uint32_t>(state.stance));
    out.set_steering(state.steering);
    out.set_looking(state.looking);
    out.set_vehicle(wire_id(state.vehicle));
    out.set_seat(state.seat);
    out.set_buttons(state.buttons);
    if (state.controller) describe(*state.controller_def, *state.controller, *out.mutable_controller());
    if (state.body) {
        put(out.mutable_position(), state.body->pose.position);
        put_unless_default(out.mutable_rotation(), state.body->pose.rotation);
        put_unless_default(out.mutable_velocity(), state.body->velocity);
        put_unless_default(out.mutable_spin(), state.body->spin);
        put_unless_default(out.mutable_lift(), state.body->lift);
        out.set_carrier(wire_id(state.body->carrier));
        out.set_grace(state.body->grace);
        out.set_weightless(state.body->weightless);
        if (state.body->tether) fill(*out.mutable_tether(), *state.body->tether);
        return;
    }
    put_unless_default(out.mutable_position(), state.position);
    put_unless_default(out.mutable_velocity(), state.momentum);
    out.set_yaw(static_cast<float>(state.yaw));
    out.set_carrier(wire_id(state.carrier));
    out.set_grace(state.grace);
    out.set_ladder_wait(state.ladder_wait);
    if (state.effects.walk_rate != 1) out.set_walk_rate(state.effects.walk_rate);
    if (state.effects.jump_rate != 1) out.set_jump_rate(state.effects.jump_rate);
    if (state.effects.gravity) out.set_gravity(*state.effects.gravity);
}

protocol::EntityState to_entity_state(const sim::Entity& entity, const sim::World& world) {
    const sim::Entity* carrier = world.find(entity.carrier);
    const Pose frame = carrier != nullptr ? inverse(carrier->pose) : Pose{};
    const Pose pose = frame * entity.pose;

    protocol::EntityState state;
    state.status = {.carrier = carrier != nullptr ? wire_id(carrier->id) : 0,
                    .seat = entity.seat ? *entity.seat + 1 : 0,
                    .stance = static_cast<std::uint8_t>(entity.stance),
                    .teleports = static_cast<std::uint8_t>(entity.teleports)};
    state.set_position(components(pose.position));
    state.set_rotation(components(pose.rotation));
    state.set_velocity(components(carrier != nullptr ? frame.rotation * entity.own_velocity : entity.velocity));
    return state;
}

v1::Entity to_wire_entity(const sim::Entity& entity, Tick seen) {
    v1::Entity out;
    out.set_id(wire_id(entity.id));
    out.set_name(entity.def->shown_name());
    out.set_kind(sim::name_of(entity.def->kind));
    put(out.mutable_position(), entity.pose.position);
    put(out.mutable_rotation(), entity.pose.rotation);
    put(out.mutable_velocity(), entity.velocity);
    if (entity.progress) out.set_progress(*entity.progress);
    if (entity.carrier != sim::EntityId::none) out.set_carrier(wire_id(entity.carrier));
    if (entity.seat) out.set_seat(*entity.seat);
    if (entity.stance != sim::Stance::none) {
        out.set_stance(protocol::stance_names.at(static_cast<std::size_t>(entity.stance)));
    }
    if (entity.teleported_at > seen) out.set_teleported(true);
    if (entity.controller) describe_shared_state(entity, out);
    return out;
}

}  // namespace helipad::room
