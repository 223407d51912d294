#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include <fmt/format.h>

#include "server/formats/import/godot/animation/scene_animator.hpp"
#include "server/formats/import/godot/scene/model_scene.hpp"

namespace helipad::formats::godot {
namespace {

// Godot 4.6 and later save each library as a property of its own.
std::map<std::string_view, PropertyValue> libraries_of(const GodotNode& player) {
    std::map<std::string_view, PropertyValue> libraries = player.with_prefix("libraries/");
    if (const PropertyValue all = player["libraries"]; all.is(Variant::Type::dictionary))
        for (std::size_t i = 0; i < all.value->items.size(); i += 2)
            libraries.try_emplace(all.value->items[i].text, PropertyValue{&all.value->items[i + 1], all.file, all.key});
    return libraries;
}

// What a track's property, such as "position:x", does to a node. Its `track` is left empty.
std::optional<AnimatedProperty> parse_animated_property(std::string_view property, bool is_2d, double path_length) {
    AnimatedProperty animated_property;
    if (const std::size_t colon = property.find(':'); colon != std::string_view::npos) {
        if (!is_one_of(property.substr(colon + 1), {"x", "y", "z"})) return std::nullopt;
        animated_property.axis = property[colon + 1] - 'x';
        property = property.substr(0, colon);
    }
    if (property == "global_position") {
        animated_property.target = AnimatedProperty::Target::global_position;
    } else if (property == "rotation" || property == "rotation_degrees") {
        animated_property.target = AnimatedProperty::Target::rotation;
        if (is_2d) animated_property.axis = 2;
        if (property == "rotation_degrees") animated_property.factor = std::numbers::pi / 180;
    } else if (property == "quaternion" && animated_property.axis < 0) {
        animated_property.target = AnimatedProperty::Target::quaternion;
    } else if (property == "disabled") {
        animated_property.target = AnimatedProperty::Target::disabled;
    } else if (property == "progress" || property == "progress_ratio") {
        animated_property.target = AnimatedProperty::Target::progress;
        if (property == "progress_ratio") animated_property.factor = path_length;
    } else if (property != "position") {
        return std::nullopt;
    }
    return animated_property;
}

bool changes_collision(std::string_view property) {
    return is_one_of(property.substr(0, property.find(':')),
                     {"position", "global_position", "rotation", "rotation_degrees", "quaternion", "basis", "transform",
                      "scale", "skew", "progress", "progress_ratio", "h_offset", "v_offset", "disabled", "shape",
                      "polygon", "collision_layer", "global_rotation", "global_transform"});
}

bool needs_other_euler_order(const GodotNode& node, std::string_view property) {
    constexpr int yxz = 2;
    return property.starts_with("rotation") && node["rotation_order"].integer(yxz) != yxz;
}

// A track that is not discrete changes halfway between two keys.
std::shared_ptr<const sim::DisabledTimes> disabled_times_of(const AnimationTrack& track) {
    sim::DisabledTimes times{track.period()};
    std::vector<double> edges = track.key_times();
    edges.push_back(times.period);
    std::ranges::sort(edges);
    for (std::size_t i = 1; i < edges.size(); ++i) {
        const double middle = (edges[i - 1] + edges[i]) / 2;
        for (const auto& [from, to] : {std::pair(edges[i - 1], middle), std::pair(middle, edges[i])}) {
            if (to <= from || track.at((from + to) / 2).x < 0.5) continue;
            if (times.spans.empty() || times.spans.back().second < from) times.spans.emplace_back(from, to);
            times.spans.back().second = to;
        }
    }
    return std::make_shared<const sim::DisabledTimes>(std::move(times));
}

// The node's path and its property. A 3D track names a property only by its type, or else it is about a bone.
std::pair<std::string_view, std::string_view> target_of(std::string_view type, std::string_view path) {
    const std::size_t colon = path.find(':');
    if (colon == std::string_view::npos)
        return {path, type == "position_3d"   ? "position"
                      : type == "rotation_3d" ? "quaternion"
                      : type == "scale_3d"    ? "scale"
                                              : ""};
    return {path.substr(0, colon), type == "value" || type == "bezier" ? path.substr(colon + 1) : ""};
}

// Those of characters are often large binary files, which are read only if one of their animations plays by itself.
std::optional<GodotObject> read_animations(ImportContext& context, const GodotNode& player, PropertyValue reference,
                                           bool plays) {
    if (!reference) return std::nullopt;
    const std::filesystem::path path = context.project.path_of(reference);
    if (path.empty()) return context.project.resource(reference);
    if (!plays && path.extension() != ".tres") return std::nullopt;
    const bool is_resource = !is_model(path);
    if (is_resource && context.project.open(path).resource != nullptr) return context.project.resource(reference);
    if (plays) {
        const ResourceFile* const file = is_resource ? &context.project.open(path) : nullptr;
        const std::string why = file == nullptr ? "it is a model" : file->found ? file->error : "it is missing";
        context.warn(player, fmt::format("the animations of {} move nothing: {}", path.string(), why));
    }
    return std::nullopt;
}

}  // namespace

void SceneAnimator::add_animation_player(const GodotNode& player) {
    const std::string_view autoplay = player["autoplay"].text(player["current_animation"].text());
    const auto read = [&](PropertyValue reference) {
        return read_animations(context_, player, reference, !autoplay.empty());
    };
    for (const auto& [library_name, reference] : libraries_of(player)) {
        const auto library = read(reference);
        const PropertyValue all = library ? (*library)["_data"] : PropertyValue{};
        if (!all.is(Variant::Type::dictionary)) continue;
        for (std::size_t i = 0; i < all.value->items.size(); i += 2) {
            const std::string name =
                fmt::format("{}{}{}", library_name, library_name.empty() ? "" : "/", all.value->items[i].text);
            context_.count_bytes(player, 256 + name.size());
            if (name == "RESET" && name != autoplay) continue;
            if (const auto animation = read({&all.value->items[i + 1], all.file, all.key}))
                add_animation(player, name, *animation,
                              name == autoplay && player["active"].boolean(true) && is_processed(player));
        }
    }
}

void SceneAnimator::add_animation(const GodotNode& player, const std::string& name, const GodotObject& animation,
                                  bool playing) {
    const GodotNode* root = context_.tree.find(player, player["root_node"].text(".."));
    const double speed = player["speed_scale"].number(1);
    const bool loops = animation["loop_mode"].integer(0) != 0;
    for (std::size_t index = 0; root != nullptr; ++index) {
        const std::string prefix = fmt::format("tracks/{}/", index);
        if (!animation[prefix + "type"]) break;
        const auto [path, property] = target_of(animation[prefix + "type"].text(), animation[prefix + "path"].text());
        context_.count_bytes(player, 64 + path.size());
        if (!changes_collision(property) || !animation[prefix + "enabled"].boolean(true)) continue;
        const GodotNode* target = context_.tree.find(*root, path);
        if (target == nullptr) continue;

        NodeAnimations& animated = animations_[target];
        if (!playing || !loops || std::abs(speed) < 1e-6) {
            animated.unplayed_animation = name;
            continue;
        }
        const bool on_path = role_of(*target) == NodeRole::path_follow && target->parent != nullptr;
        const auto curve = on_path ? local_path(*target->parent) : nullptr;
        auto animated_property =
            parse_animated_property(property, space_of(*target) == NodeSpace::two_d, curve ? curve->curve.length() : 0);
        auto track = animated_property ? AnimationTrack::read(animation, prefix, speed) : std::nullopt;
        if (!track || needs_other_euler_order(*target, property)) {
            animated.unsupported_property = property;
            continue;
        }
        if (animated_property->target == AnimatedProperty::Target::disabled) {
            context_.count_bytes(player, 256 * track->size());
            animated.disabled_times = disabled_times_of(*track);
            continue;
        }
        if (animated.tracks.size() >= 32) fail_at(*target, "more than 32 tracks move it at once; remove some");
        context_.count_bytes(player, 104 * track->size());
        animated_property->track = std::move(*track);
        animated.tracks.push_back(std::move(*animated_property));
    }
}

}  // namespace helipad::formats::godot
