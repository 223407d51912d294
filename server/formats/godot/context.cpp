#include "server/formats/godot/context.hpp"

#include <utility>

#include <fmt/format.h>

#include "server/formats/godot/classes.hpp"
#include "server/formats/godot/limits.hpp"

namespace helipad::formats::godot {

Context::Context(const LevelRequest& level_request, FileSource& files)
    : request(level_request), project(request.file, files, level), tree(project) {}

void Context::note(const Node& node, std::string why) {
    Source source = source_of(node);
    spend(node, source.place.size() + why.size());
    level.skipped.push_back({std::move(source), std::move(why)});
}

void Context::warn(const Node& node, std::string why) {
    note(node, std::move(why));
    level.skipped.back().warning = true;
}

void Context::spend(const Node& node, std::size_t bytes) {
    spent_ += bytes;
    if (spent_ > max_expanded_bytes)
        fail_at(node, fmt::format("with this, the scene's shapes, cells, paths and tracks pass the limit of {} MiB; "
                                  "simplify or split the level",
                                  max_expanded_bytes / mebibyte));
}

std::optional<Properties> Context::resource(const Node& node, Field reference) {
    auto found = project.resource(reference);
    if (reference && !found && missed_.emplace(&node, reference.value).second)
        warn(node, fmt::format("its {} {} is missing; put the file there", reference.key,
                               project.path_of(reference).string()));
    return found;
}

Affine Context::to_world(const Node& node) const {
    return space_of(node) == Space::flat ? affine_of(plane) : affine_of(request.pose, request.scale);
}

bool Context::stops_players(Field collision_layer) const {
    const auto bits = [](double number) { return static_cast<std::uint32_t>(static_cast<std::int64_t>(number)); };
    // Without a saved mask, a script may be setting it.
    const std::uint32_t mask = bits(player_mask.number(0));
    return (bits(collision_layer.number(1)) & (mask == 0 ? ~0U : mask)) != 0;
}

}  // namespace helipad::formats::godot
