#include "server/formats/import/godot/nodes/bodies.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "server/formats/import/godot/animation/motion_converter.hpp"
#include "server/formats/import/godot/scene/metadata.hpp"
#include "server/sim/physics/convex_hull.hpp"

namespace helipad::formats::godot {
namespace {

// An entity has at most 1,024 parts, and a mesh may become many.
constexpr std::size_t max_colliders_per_entity = 256;

void make_crate(ImportContext& context, SceneAnimator& animator, const GodotNode& body, sim::EntityDef& def) {
    const bool is_2d = space_of(body) == NodeSpace::two_d;
    const auto damping = [&](std::string_view kind, double fallback) {
        const bool replaces = body[fmt::format("{}_damp_mode", kind)].integer(0) == 1;
        const PropertyValue common =
            context.project.setting("physics", fmt::format("{}d/default_{}_damp", is_2d ? 2 : 3, kind));
        return std::clamp(body[fmt::format("{}_damp", kind)].number(0) + (replaces ? 0 : common.number(fallback)), 0.0,
                          1000.0);
    };
    def.kind = sim::EntityKind::crate;
    def.mass = body["mass"].number(1);
    def.damping = damping("linear", 0.1);
    def.angular_damping = damping("angular", is_2d ? 1 : 0.1);
    const Affine to_world = context.to_world(body);
    if (is_2d) {
        const Vec2 velocity = body["linear_velocity"].vec2();
        def.plane = context.plane;
        def.velocity = to_world.transform_vector({velocity.x, velocity.y, 0});
        def.spin = context.plane.normal() * -body["angular_velocity"].number(0);
    } else {
        def.velocity = to_world.transform_vector(body["linear_velocity"].vec3());
        def.spin = context.request.pose.rotation * body["angular_velocity"].vec3();
    }
    if (body["gravity_scale"].number(1) != 1 && (!is_2d || context.plane.kind == PlaneKind::wall))
        context.warn(body, "its gravity_scale is left out, so it falls like any crate");
    if (animator.is_moved(body))
        context.warn(body, "the physics moves it, not its path or animation; freeze it to make it a platform");
}

// The body, or its one collider if that is what is animated.
const GodotNode* moving_node(ImportContext& context, SceneAnimator& animator, const GodotNode& body,
                             const std::vector<Collider>& colliders) {
    for (const Collider& collider : colliders) {
        const AnimatedNode& animated_node = animator.animated_node(*collider.node);
        if (collider.node == &body ||
            (!animated_node.moves() && !animated_node.remote && animated_node.unsupported_property.empty()))
            continue;
        if (colliders.front().node == colliders.back().node) return collider.node;
        context.warn(*collider.node,
                     "it is animated apart from its body, which is left out; give it a body of its own");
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

Json with_own_keys(ImportContext& context, Json keys, const GodotNode& body, const Collider& collider) {
    if (collider.node != &body) keys.update(metadata_of(context, *collider.node));
    return keys;
}

sim::EntityDef def_of(const GodotNode& body, const Collider& collider, std::size_t number, bool dynamic) {
    sim::EntityDef def{
        .name = body.name, .shape = collider.placed.shape, .pose = collider.placed.pose, .one_way = collider.one_way};
    if (number > 0) def.name += collider.node == &body ? fmt::format("/{}", number + 1) : "/" + collider.node->name;
    if (dynamic && def.shape.type == ShapeType::mesh)
        def.shape = sim::convex_hull(def.shape.mesh->vertices).value_or(def.shape);
    return def;
}

std::string node_path(const GodotNode& node) {
    return node.parent != nullptr ? source_of(node).place : ".";
}

// What is drawn may hang beside the body, under the node that an animation or a path moves.
const GodotNode& node_to_move(SceneAnimator& animator, const GodotNode& node) {
    for (const AnimatedNode* link = &animator.animated_node(node); link != nullptr && !link->remote;
         link = link->parent)
        if (link->follow || link->moves()) return *link->node;
    return node;
}

// `frame` is the entity's pose with the nodes where they start. Null for a node that a game could not find again.
std::shared_ptr<const sim::SceneNode> scene_node(ImportContext& context, SceneAnimator& animator, const GodotNode& body,
                                                 const GodotNode& moved, const Pose& frame) {
    for (const GodotNode* node = &body; node != nullptr; node = node->parent)
        if (node->is_tile || (*node)["metadata/_unnamed"]) return nullptr;
    const Affine local = animator.initial_transform(moved);
    const Affine world = context.to_world(moved) * local;
    const Quat rotation = space_of(moved) == NodeSpace::two_d
                              ? context.plane.rotation_for(std::atan2(local.x.y, local.x.x))
                              : world.rotation();
    Pose origin = inverse(frame) * Pose{world.origin, rotation};
    if (length(origin.position) < 1e-6) origin.position = {};
    if (angle_between(origin.rotation, {}) < 1e-6) origin.rotation = {};
    return std::make_shared<const sim::SceneNode>(node_path(body), node_path(moved), origin);
}

}  // namespace

std::vector<Collider> body_colliders(ImportContext& context, SceneAnimator& animator, const GodotNode& body) {
    ColliderBuilder colliders(context);
    for (const GodotNode* child : body.children) {
        if (role_of(*child) != NodeRole::collider || space_of(*child) != space_of(body)) continue;
        const Affine frame = animator.initial_transform(*child);
        if ((*child)["disabled"].boolean(false))
            context.note(*child, "it is disabled");
        else if (!(*child)["shape"] && !(*child)["polygon"])
            context.warn(*child, "no shape is saved in it");
        else if (frame.is_degenerate())
            context.warn(*child, "it is scaled to nothing");
        else if (space_of(body) == NodeSpace::two_d)
            colliders.add_collider_2d(*child, frame);
        else
            colliders.add_collider_3d(*child, context.to_world(body) * frame);
    }
    return std::move(colliders.colliders);
}

void add_entity(ImportContext& context, SceneAnimator& animator, const GodotNode& node,
                std::vector<Collider> colliders) {
    if (colliders.empty()) return;
    const NodeRole role = role_of(node);
    const bool dynamic = role == NodeRole::rigid_body && !node["freeze"].boolean(false);
    const GodotNode& motion_node = dynamic ? node : *moving_node(context, animator, node, colliders);
    Json keys = metadata_of(context, node);
    const bool separate_entities =
        (role == NodeRole::grid_map || role == NodeRole::tile_map) && !animator.is_moved(node);

    std::vector<LevelEntity>& entities = context.level.entities;
    std::size_t root_index = 0;
    Pose frame;  // the parent entity's, with the colliders at their initial poses
    for (std::size_t i = 0; i < colliders.size(); ++i) {
        const Collider& collider = colliders[i];
        sim::EntityDef def = def_of(node, collider, i, dynamic);
        if (i > 0 && (dynamic || (!separate_entities && i % max_colliders_per_entity != 0))) {
            def.pose = inverse(frame) * def.pose;
            entities.push_back({source_of(*collider.node), std::move(def), root_index,
                                to_editor_keys(with_own_keys(context, Json::object(), node, collider))});
            continue;
        }
        Pose moved;
        if (dynamic)
            make_crate(context, animator, node, def);
        else if (i == 0 || !separate_entities)
            moved = set_motion(context, animator, motion_node, def);
        if (def.follow || def.track || (!dynamic && def.spin != Vec3{}) || role == NodeRole::animatable_body)
            def.kind = sim::EntityKind::platform;
        if (animator.is_moved(motion_node))
            for (const char* key : {"speed", "ping_pong", "wait"}) keys.erase(key);
        root_index = entities.size();
        frame = inverse(moved) * def.pose;
        if (i == 0 && role != NodeRole::tile_map)
            def.node = scene_node(context, animator, node, dynamic ? node : node_to_move(animator, motion_node), frame);
        entities.push_back(
            {source_of(node), std::move(def), std::nullopt,
             to_editor_keys(with_own_keys(context, i == 0 ? keys : surface_keys(keys), node, collider))});
    }
}

}  // namespace helipad::formats::godot
