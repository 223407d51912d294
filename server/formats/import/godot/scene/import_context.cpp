#include "server/formats/import/godot/scene/import_context.hpp"

#include <utility>

#include <fmt/format.h>

#include "server/formats/import/godot/scene/limits.hpp"
#include "server/formats/import/godot/scene/node_classes.hpp"

namespace helipad::formats::godot {

ImportContext::ImportContext(const ImportRequest& level_request, FileSource& files)
    : request(level_request), project(request.file, files, level), tree(project) {}

void ImportContext::note(const GodotNode& node, std::string why) {
    SourceLocation source = source_of(node);
    count_bytes(node, source.place.size() + why.size() + 256 * source.tags.size());
    level.skipped.push_back({std::move(source), std::move(why)});
}

void ImportContext::warn(const GodotNode& node, std::string why) {
    note(node, std::move(why));
    level.skipped.back().warning = true;
}

void ImportContext::refuse(const GodotNode& node, std::string why) {
    if (!refused_.emplace(&node, why).second) return;
    warn(node, std::move(why));
    level.skipped.back().collides = true;
}

void ImportContext::count_bytes(const GodotNode& node, std::size_t bytes) {
    expanded_bytes_ += bytes;
    if (expanded_bytes_ > max_expanded_bytes)
        fail_at(node, fmt::format("with this, the scene's shapes, cells, paths and tracks pass the limit of {} MiB; "
                                  "simplify or split the level",
                                  max_expanded_bytes / mebibyte));
}

std::optional<GodotObject> ImportContext::resource(const GodotNode& node, PropertyValue reference) {
    auto found = project.resource(reference);
    if (reference && !found && reported_missing_.emplace(&node, reference.value).second)
        warn(node, fmt::format("its {} {} is missing; put the file there", reference.key,
                               project.path_of(reference).string()));
    return found;
}

std::optional<GodotObject> ImportContext::collision_resource(const GodotNode& node, PropertyValue reference) {
    auto found = project.resource(reference);
    if (reference && !found) refuse(node, fmt::format("the file {} is missing", project.path_of(reference).string()));
    return found;
}

Affine ImportContext::to_world(const GodotNode& node) const {
    return space_of(node) == NodeSpace::two_d ? affine_of(plane) : affine_of(request.pose, request.scale);
}

}  // namespace helipad::formats::godot
