#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include <fmt/format.h>

#include "server/formats/godot/rig.hpp"

namespace helipad::formats::godot {
namespace {

// Godot 4.6 and later save each library as a property of its own.
std::map<std::string_view, Field> libraries_of(const Node& player) {
    std::map<std::string_view, Field> libraries = player.under("libraries/");
    if (const Field all = player["libraries"]; all.is(Value::Type::dictionary))
        for (std::size_t i = 0; i < all.value->items.size(); i += 2)
            libraries.try_emplace(all.value->items[i].text, Field{&all.value->items[i + 1], all.file, all.key});
    return libraries;
}

// What a track's property, such as "position:x", does to a node. Its channel is left empty.
std::optional<Drive> drive_for(std::string_view property, bool flat, double path_length) {
    Drive drive;
    if (const std::size_t colon = property.find(':'); colon != std::string_view::npos) {
        if (!is_one_of(property.substr(colon + 1), {"x", "y", "z"})) return std::nullopt;
        drive.axis = property[colon + 1] - 'x';
        property = property.substr(0, colon);
    }
    if (property == "global_position") {
        drive.property = Drive::Property::global_position;
    } else if (property == "rotation" || property == "rotation_degrees") {
        drive.property = Drive::Property::rotation;
        if (flat) drive.axis = 2;
        if (property == "rotation_degrees") drive.factor = std::numbers::pi / 180;
    } else if (property == "progress" || property == "progress_ratio") {
        drive.property = Drive::Property::progress;
        if (property == "progress_ratio") drive.factor = path_length;
    } else if (property != "position") {
        return std::nullopt;
    }
    return drive;
}

bool changes_collision(std::string_view property) {
    return is_one_of(property.substr(0, property.find(':')),
                     {"position", "global_position", "rotation", "rotation_degrees", "quaternion", "basis", "transform",
                      "scale", "skew", "progress", "progress_ratio", "h_offset", "v_offset", "disabled", "shape"});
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

// Those of characters are often binary files, and move nothing that Helipad has.
std::optional<Properties> read_animations(Context& context, const Node& player, Field reference, bool plays) {
    if (!reference) return std::nullopt;
    const std::filesystem::path path = context.project.path_of(reference);
    if (path.empty() || (path.extension() == ".tres" && context.project.open(path).found))
        return context.project.resource(reference);
    if (plays)
        context.warn(player, fmt::format("{} is missing or binary, so its animations move nothing; save it as a .tres",
                                         path.string()));
    return std::nullopt;
}

}  // namespace

void Rig::add_player(const Node& player) {
    const std::string_view autoplay = player["autoplay"].text(player["current_animation"].text());
    const auto read = [&](Field reference) { return read_animations(context_, player, reference, !autoplay.empty()); };
    for (const auto& [library_name, reference] : libraries_of(player)) {
        const auto library = read(reference);
        const Field all = library ? (*library)["_data"] : Field{};
        if (!all.is(Value::Type::dictionary)) continue;
        for (std::size_t i = 0; i < all.value->items.size(); i += 2) {
            const std::string name =
                fmt::format("{}{}{}", library_name, library_name.empty() ? "" : "/", all.value->items[i].text);
            context_.spend(player, 256 + name.size());
            if (name == "RESET" && name != autoplay) continue;
            if (const auto animation = read({&all.value->items[i + 1], all.file, all.key}))
                add_animation(player, name, *animation, name == autoplay && player["active"].flag(true));
        }
    }
}

void Rig::add_animation(const Node& player, const std::string& name, const Properties& animation, bool playing) {
    const Node* root = context_.tree.find(player, player["root_node"].text(".."));
    const double speed = player["speed_scale"].number(1);
    const bool loops = animation["loop_mode"].whole(0) != 0;
    for (std::size_t index = 0; root != nullptr; ++index) {
        const std::string prefix = fmt::format("tracks/{}/", index);
        if (!animation[prefix + "type"]) break;
        const auto [path, property] = target_of(animation[prefix + "type"].text(), animation[prefix + "path"].text());
        context_.spend(player, 64 + path.size());
        if (!changes_collision(property) || !animation[prefix + "enabled"].flag(true)) continue;
        const Node* target = context_.tree.find(*root, path);
        if (target == nullptr) continue;

        Animated& animated = animated_[target];
        if (!playing || !loops || std::abs(speed) < 1e-6) {
            animated.idle = name;
            continue;
        }
        const bool on_path = role_of(*target) == Role::follower && target->parent != nullptr;
        const auto curve = on_path ? local_path(*target->parent) : nullptr;
        auto drive = drive_for(property, space_of(*target) == Space::flat, curve ? curve->curve.length() : 0);
        auto channel = drive ? Channel::read(animation, prefix, speed) : std::nullopt;
        if (!channel) {
            animated.unplayable = property;
            continue;
        }
        if (animated.drives.size() >= 32) fail_at(*target, "more than 32 tracks move it at once; remove some");
        context_.spend(player, 72 * channel->size());
        drive->channel = std::move(*channel);
        animated.drives.push_back(std::move(*drive));
    }
}

}  // namespace helipad::formats::godot
