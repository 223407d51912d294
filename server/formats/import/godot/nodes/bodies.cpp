#include "server/formats/import/godot/nodes/bodies.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "server/formats/import/godot/animation/motion_converter.hpp"
#include "server/formats/import/godot/nodes/body_properties.hpp"
#include "server/formats/import/godot/scene/metadata.hpp"
#include "server/sim/physics/convex_hull.hpp"

namespace helipad::formats::godot {
namespace {

// An entity has at most 1,024 parts, and a mesh may become many.
constexpr std::size_t max_colliders_per_entity = 256;

// Colliders that move together, with the node that moves them: the body, or a collider that is animated by itself.
struct ColliderGroup {
    const GodotNode* node = nullptr;
    std::vector<Collider> colliders;
};

std::vector<ColliderGroup> group_by_motion(ImportContext& context, SceneAnimator& animator, const GodotNode& body,
                                           std::vector<Collider> colliders) {
    std::vector<ColliderGroup> groups{{&body}};
    const bool is_dynamic = is_dynamic_body(body);
    for (Collider& collider : colliders) {
        const AnimatedNode& animated = animator.animated_node(*collider.node);
        const bool is_apart =
            collider.node != &body &&
            (animated.moves() || animated.remote || animated.disabled_times || !animated.unsupported_property.empty());
        if (is_apart && is_dynamic)
            context.warn(*collider.node, "its animation is left out, since the physics moves its body");
        if (is_apart && !is_dynamic && groups.back().node != collider.node) groups.push_back({collider.node});
        (is_apart && !is_dynamic ? groups.back() : groups.front()).colliders.push_back(std::move(collider));
    }
    return groups;
}

// What a body's metadata says of its surface holds for all its shapes.
Json surface_keys(const Json& body_keys) {
    Json keys = Json::object();
    for (const char* key : {"climbable", "one_way", "carries", "color"})
        if (body_keys.contains(key)) keys[key] = body_keys[key];
    if (const Json kind = body_keys.value("kind", Json()); kind == "mob" || kind == "trigger") keys["kind"] = kind;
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
const GodotNode* node_to_move(SceneAnimator& animator, const GodotNode& node) {
    for (const AnimatedNode* link = &animator.animated_node(node); link != nullptr && !link->remote;
         link = link->parent)
        if (link->follow || link->moves()) return link->node;
    return &node;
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

class EntityMaker {
public:
    EntityMaker(ImportContext& context, SceneAnimator& animator, const GodotNode& body)
        : context_(context),
          animator_(animator),
          body_(body),
          role_(role_of(body)),
          is_dynamic_(is_dynamic_body(body)),
          is_trigger_(role_ == NodeRole::area && !has_assigned_kind(context, body)),
          keys_(metadata_of(context, body)) {}

    void add(const ColliderGroup& group) {
        // Cells lie far apart, and clients are sent only the entities near them.
        const bool has_parts =
            (role_ != NodeRole::grid_map && role_ != NodeRole::tile_map) || animator_.is_moved(body_);
        for (std::size_t i = 0; i < group.colliders.size(); ++i, ++count_) {
            const Collider& collider = group.colliders[i];
            sim::EntityDef def = def_of(body_, collider, count_, is_dynamic_);
            if (group.node != &body_) def.disabled_times = animator_.animated_node(*group.node).disabled_times;
            if (i > 0 && (is_dynamic_ || (has_parts && i % max_colliders_per_entity != 0)))
                add_part(collider, std::move(def));
            else
                add_whole(collider, std::move(def), *group.node, i == 0 || has_parts);
        }
    }

private:
    void add_part(const Collider& collider, sim::EntityDef def) {
        def.pose = inverse(frame_) * def.pose;
        context_.level.entities.push_back({source_of(*collider.node), std::move(def), whole_,
                                           to_editor_keys(with_own_keys(context_, Json::object(), body_, collider))});
    }

    void add_whole(const Collider& collider, sim::EntityDef def, const GodotNode& motion_node, bool may_move) {
        const Pose moved = !is_dynamic_ && may_move ? set_motion(context_, animator_, motion_node, def) : Pose{};
        if (def.follow || def.track || def.spin != Vec3{} || role_ == NodeRole::animatable_body)
            def.kind = sim::EntityKind::platform;
        if (is_trigger_) def.kind = sim::EntityKind::trigger;
        apply_body_properties(context_, body_, def);
        if (animator_.is_moved(motion_node)) {
            for (const char* key : {"speed", "ping_pong", "wait"}) keys_.erase(key);
            if (is_dynamic_)
                context_.warn(body_,
                              "the physics moves it, not its path or animation; freeze it to make it a platform");
        }
        whole_ = context_.level.entities.size();
        frame_ = inverse(moved) * def.pose;
        if (count_ == 0) context_.entity_indices[&body_] = whole_;
        if (count_ == 0 && role_ != NodeRole::tile_map)
            def.node = scene_node(context_, animator_, body_,
                                  is_dynamic_ ? body_ : *node_to_move(animator_, motion_node), frame_);
        const Json keys = with_own_keys(context_, count_ == 0 ? keys_ : surface_keys(keys_), body_, collider);
        context_.level.entities.push_back({source_of(body_), std::move(def), std::nullopt, to_editor_keys(keys),
                                           is_trigger_ || is_from_model(body_) != is_model_root(body_)});
    }

    ImportContext& context_;
    SceneAnimator& animator_;
    const GodotNode& body_;
    NodeRole role_;
    bool is_dynamic_, is_trigger_;
    Json keys_;
    std::size_t count_ = 0;  // of the colliders so far
    std::size_t whole_ = 0;  // the entity that gets the next parts
    Pose frame_;             // that one's, with the colliders at their initial poses
};

}  // namespace

std::vector<Collider> body_colliders(ImportContext& context, SceneAnimator& animator, const GodotNode& body) {
    ColliderBuilder colliders(context);
    for (const GodotNode* child : body.children) {
        if (role_of(*child) != NodeRole::collider || space_of(*child) != space_of(body) ||
            context.left_out.contains(child))
            continue;
        const Affine frame = animator.initial_transform(*child);
        if ((*child)["disabled"].boolean(false) && !animator.animated_node(*child).disabled_times)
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
    EntityMaker maker(context, animator, node);
    for (const ColliderGroup& group : group_by_motion(context, animator, node, std::move(colliders))) maker.add(group);
}

}  // namespace helipad::formats::godot
