#include "server/formats/import/godot/nodes/models.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "server/formats/import/godot/nodes/bodies.hpp"
#include "server/formats/import/godot/nodes/body_properties.hpp"

namespace helipad::formats::godot {
namespace {

bool moves_by_itself(SceneAnimator& animator, const GodotNode& node) {
    const AnimatedNode& animated = animator.animated_node(node);
    return animated.moves() || animated.remote || animated.disabled_times || node["top_level"].boolean(false);
}

bool is_plain(const ImportContext& context, SceneAnimator& animator, const GodotNode& body) {
    return role_of(body) == NodeRole::static_body && body.layers.size() == 1 && !body["collision_layer"] &&
           !body["physics_material_override"] && is_processed(body) && context.layers.stops_player({}) &&
           !has_assigned_kind(context, body) && std::ranges::none_of(body.children, [&](const GodotNode* child) {
               return moves_by_itself(animator, *child);
           });
}

// Returns whether the model has any body there.
bool gather_plain_bodies(ImportContext& context, SceneAnimator& animator, const GodotNode& parent,
                         std::vector<const GodotNode*>& bodies) {
    bool has_bodies = false;
    for (const GodotNode* node : parent.children) {
        if (node->implicit && (*node)["transform"] && is_from_model(parent) &&
            parent.layers.front().file->nodes.size() > 1)
            context.warn(*node, "the model has no such node, so moving it moves no collider");
        if (!is_from_model(*node) || is_model_root(*node)) continue;
        const bool is_apart = context.left_out.contains(node) || moves_by_itself(animator, *node);
        const bool is_merged = !is_apart && is_plain(context, animator, *node);
        if (is_merged) bodies.push_back(node);
        const bool ends_here = is_apart || (is_body(role_of(*node)) && !is_merged);
        has_bodies = ends_here || gather_plain_bodies(context, animator, *node, bodies) || is_merged || has_bodies;
    }
    return has_bodies;
}

}  // namespace

std::vector<const GodotNode*> add_model(ImportContext& context, SceneAnimator& animator, const GodotNode& root) {
    if (root.layers.front().file->has_unread_script)
        context.warn(
            root,
            "any colliders that its model's import script adds are left out; export the level from the Godot addon");
    std::vector<const GodotNode*> bodies;
    if (!gather_plain_bodies(context, animator, root, bodies)) {
        context.note(
            root,
            "the model is only drawn, since neither a name such as wall-col nor its import settings give it colliders");
        return bodies;
    }
    for (const GodotNode* child : root.children)
        if (child->implicit && !(*child)["autoplay"].text().empty())
            context.warn(
                *child,
                "an animation inside a model moves none of its colliders; export the level from the Godot addon");
    std::vector<Collider> colliders;
    for (const GodotNode* body : bodies)
        std::ranges::move(body_colliders(context, animator, *body), std::back_inserter(colliders));
    for (Collider& collider : colliders) collider.node = &root;
    add_entity(context, animator, root, std::move(colliders));
    if (const auto entity = context.entity_indices.find(&root); entity != context.entity_indices.end())
        for (const GodotNode* body : bodies) context.entity_indices[body] = entity->second;
    return bodies;
}

void report_unread_model(ImportContext& context, const GodotNode& instance) {
    const ResourceFile& file = context.project.open(context.project.path_of(instance.instance));
    if (!file.found)
        context.warn(instance, fmt::format("the model {} is missing, with any colliders in it", file.path.string()));
    else if (file.has_unread_colliders)
        context.refuse(instance, fmt::format("the model {} has colliders, but {}", file.path.string(), file.error));
    else
        context.warn(instance,
                     fmt::format("any colliders in the model {} are left out: {}", file.path.string(), file.error));
}

}  // namespace helipad::formats::godot
