#include "server/formats/godot/bodies.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "server/formats/godot/keys.hpp"
#include "server/formats/godot/movement.hpp"
#include "server/sim/hull.hpp"

namespace helipad::formats::godot {
namespace {

// An entity has at most 1,024 parts, and a mesh may become many.
constexpr std::size_t pieces_an_entity = 256;

void make_crate(Context& context, Rig& rig, const Node& body, sim::EntityDef& def) {
    const bool flat = space_of(body) == Space::flat;
    const auto damping = [&](std::string_view kind, double fallback) {
        const bool replaces = body[fmt::format("{}_damp_mode", kind)].whole(0) == 1;
        const Field common = context.project.setting("physics", fmt::format("{}d/default_{}_damp", flat ? 2 : 3, kind));
        return std::clamp(body[fmt::format("{}_damp", kind)].number(0) + (replaces ? 0 : common.number(fallback)), 0.0,
                          1000.0);
    };
    def.kind = sim::Kind::crate;
    def.mass = body["mass"].number(1);
    def.damping = damping("linear", 0.1);
    def.angular_damping = damping("angular", flat ? 1 : 0.1);
    const Affine to_world = context.to_world(body);
    if (flat) {
        const Vec2 velocity = body["linear_velocity"].vec2();
        def.plane = context.plane;
        def.velocity = to_world.vector({velocity.x, velocity.y, 0});
        def.spin = context.plane.normal() * -body["angular_velocity"].number(0);
    } else {
        def.velocity = to_world.vector(body["linear_velocity"].vec3());
        def.spin = context.request.pose.rotation * body["angular_velocity"].vec3();
    }
    if (body["gravity_scale"].number(1) != 1 && (!flat || context.plane.kind == PlaneKind::wall))
        context.warn(body, "its gravity_scale is left out, so it falls like any crate");
    if (rig.is_driven(body))
        context.warn(body, "the physics moves it, not its path or animation; freeze it to make it a platform");
}

// The body, or its one collider if that is what is animated.
const Node* moving_node(Context& context, Rig& rig, const Node& body, const std::vector<Piece>& pieces) {
    for (const Piece& piece : pieces) {
        const Joint& joint = rig.joint(*piece.node);
        if (piece.node == &body || (!joint.moves() && !joint.remote && joint.unplayable.empty())) continue;
        if (pieces.front().node == pieces.back().node) return piece.node;
        context.warn(*piece.node, "it is animated apart from its body, which is left out; give it a body of its own");
        break;
    }
    return &body;
}

// What a body's metadata says of its surface holds for all its shapes.
Json surface_keys(const Json& body_keys) {
    Json keys = Json::object();
    for (const char* key : {"climbable", "one_way", "carries", "color"})
        if (body_keys.contains(key)) keys[key] = body_keys[key];
    if (body_keys.value("kind", Json()) == "mob") keys["kind"] = "mob";
    return keys;
}

Json with_own_keys(Context& context, Json keys, const Node& body, const Piece& piece) {
    if (piece.node != &body) keys.update(metadata_of(context, *piece.node));
    return keys;
}

sim::EntityDef def_of(const Node& body, const Piece& piece, std::size_t number, bool loose) {
    sim::EntityDef def{
        .name = body.name, .shape = piece.placed.shape, .pose = piece.placed.pose, .one_way = piece.one_way};
    if (number > 0) def.name += piece.node == &body ? fmt::format("/{}", number + 1) : "/" + piece.node->name;
    if (loose && def.shape.type == ShapeType::mesh)
        def.shape = sim::convex_hull(def.shape.mesh->vertices).value_or(def.shape);
    return def;
}

}  // namespace

std::vector<Piece> body_pieces(Context& context, Rig& rig, const Node& body) {
    Pieces pieces(context);
    for (const Node* child : body.children) {
        if (role_of(*child) != Role::collider || space_of(*child) != space_of(body)) continue;
        const Affine frame = rig.rest(*child);
        if ((*child)["disabled"].flag(false))
            context.note(*child, "it is disabled");
        else if (!(*child)["shape"] && !(*child)["polygon"])
            context.warn(*child, "no shape is saved in it");
        else if (frame.is_degenerate())
            context.warn(*child, "it is scaled to nothing");
        else if (space_of(body) == Space::flat)
            pieces.add_collider_2d(*child, frame);
        else
            pieces.add_collider_3d(*child, context.to_world(body) * frame);
    }
    return std::move(pieces.all);
}

void add_entity(Context& context, Rig& rig, const Node& node, std::vector<Piece> pieces) {
    if (pieces.empty()) return;
    const Role role = role_of(node);
    const bool loose = role == Role::rigid_body && !node["freeze"].flag(false);
    const Node& mover = loose ? node : *moving_node(context, rig, node, pieces);
    Json keys = metadata_of(context, node);
    const bool apart = (role == Role::grid_map || role == Role::tile_map) && !rig.is_driven(node);

    std::vector<LevelEntity>& entities = context.level.entities;
    std::size_t whole = 0;
    Pose frame;  // the whole's, as the pieces rest
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const Piece& piece = pieces[i];
        sim::EntityDef def = def_of(node, piece, i, loose);
        if (i > 0 && (loose || (!apart && i % pieces_an_entity != 0))) {
            def.pose = inverse(frame) * def.pose;
            entities.push_back({source_of(*piece.node), std::move(def), whole,
                                keys_of(with_own_keys(context, Json::object(), node, piece))});
            continue;
        }
        Pose moved;
        if (loose)
            make_crate(context, rig, node, def);
        else if (i == 0 || !apart)
            moved = set_movement(context, rig, mover, def);
        if (def.follow || def.track || (!loose && def.spin != Vec3{}) || role == Role::animatable_body)
            def.kind = sim::Kind::platform;
        if (rig.is_driven(mover))
            for (const char* key : {"speed", "ping_pong", "wait"}) keys.erase(key);
        whole = entities.size();
        frame = inverse(moved) * def.pose;
        entities.push_back({source_of(node), std::move(def), std::nullopt,
                            keys_of(with_own_keys(context, i == 0 ? keys : surface_keys(keys), node, piece))});
    }
}

}  // namespace helipad::formats::godot
