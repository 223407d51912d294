#include <algorithm>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "protocol/input_error.hpp"
#include "protocol/text_file.hpp"
#include "server/formats/gltf/import.hpp"
#include "server/formats/godot/limits.hpp"
#include "server/formats/godot/scenery.hpp"
#include "server/sim/hull.hpp"

namespace helipad::formats::godot {
namespace {

// Godot looks past the number that Blender gives a copy.
bool has_suffix(std::string_view name, std::string_view suffix) {
    const std::string lower = lower_case(name.substr(0, name.find_last_not_of("0123456789._ ") + 1));
    return lower.size() > suffix.size() && lower.ends_with(suffix) &&
           std::string_view("-_$").find(lower[lower.size() - suffix.size() - 1]) != std::string_view::npos;
}

// Whether physics was turned on in Godot's import dialog, which keeps its settings beside the model.
bool dialog_adds_physics(const std::filesystem::path& model) {
    std::error_code ignored;
    const std::filesystem::path settings = model.string() + ".import";
    return std::filesystem::is_regular_file(settings, ignored) &&
           read_text_file(settings, max_text_bytes).find("\"generate/physics\": true") != std::string::npos;
}

}  // namespace

Models::Model Models::read(Context& context, const std::filesystem::path& file) {
    std::error_code ignored;
    context.level.files.push_back(file);
    if (!is_one_of(lower_case(file.extension().string()), {".glb", ".gltf"}))
        return {.problem = "is not glTF, so any colliders in it are left out; export it as .glb"};
    if (!std::filesystem::is_regular_file(file, ignored)) return {.problem = "is missing, with any colliders in it"};
    Model model;
    try {
        const Level level = import_gltf({.file = file});
        for (const LevelEntity& entity : level.entities) {
            const std::string_view name = entity.source.place;
            const bool convex =
                has_suffix(name, "convcol") || has_suffix(name, "convcolonly") || has_suffix(name, "rigid");
            if (!convex && !has_suffix(name, "col") && !has_suffix(name, "colonly")) continue;
            const Shape& shape = entity.def.shape;
            const Pose frame = entity.parent ? level.entities[*entity.parent].def.pose : Pose{};
            model.colliders.push_back(
                {convex && shape.mesh ? sim::convex_hull(shape.mesh->vertices).value_or(shape) : shape,
                 frame * entity.def.pose});
        }
        if (dialog_adds_physics(file))
            model.problem =
                "has colliders from Godot's import dialog, which are left out; end those meshes' names in -col";
    } catch (const InputError& error) {
        model.problem = fmt::format("cannot be read, so any colliders in it are left out: {}", error.what());
    }
    return model;
}

std::vector<Piece> Models::pieces(Context& context, Rig& rig, const Node& instance) {
    const std::filesystem::path file = context.project.path_of(instance.instance);
    const auto [entry, is_new] = models_.try_emplace(file);
    Model& model = entry->second;
    if (is_new) model = read(context, file);
    if (!model.problem.empty()) {
        std::string why = fmt::format("the model {} {}", file.string(), model.problem);
        if (is_new)
            context.warn(instance, std::move(why));
        else
            context.note(instance, std::move(why));
    } else if (model.colliders.empty()) {
        context.note(instance, "the model is only drawn, since no mesh's name ends in -col or the like");
    }
    if (model.colliders.empty()) return {};
    const Affine frame = context.to_world(instance) * rig.rest(instance);
    if (frame.is_degenerate()) return {};
    Pieces pieces(context);
    for (const PlacedShape& collider : model.colliders)
        pieces.add_solid(instance, collider.shape, frame * affine_of(collider.pose));
    return std::move(pieces.all);
}

}  // namespace helipad::formats::godot
