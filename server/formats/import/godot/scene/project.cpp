#include "server/formats/import/godot/scene/project.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "core/base/text_decoding.hpp"
#include "server/formats/import/godot/scene/limits.hpp"

namespace helipad::formats::godot {
namespace {

namespace fs = std::filesystem;

bool has_binary_extension(const fs::path& path) {
    return path.extension() == ".scn" || path.extension() == ".res" || path.extension() == ".meshlib";
}

std::string id_of(const Variant& id) {
    return id.type == Variant::Type::number ? fmt::format("{}", id.number) : id.text;
}

const FileSection& section_of(PropertyValue reference) {
    const bool external = reference.is_call("ExtResource");
    const Variant& call = *reference.value;
    if ((!external && !reference.is_call("SubResource")) || call.items.size() + call.numbers.size() != 1)
        reference.fail("must be a SubResource or an ExtResource");
    const std::string id = call.items.empty() ? fmt::format("{}", call.numbers[0]) : call.items[0].text;
    const auto& resources = external ? reference.file->external : reference.file->internal;
    const auto found = resources.find(id);
    if (found == resources.end()) reference.fail(fmt::format("the file has no {} with the id \"{}\"", call.text, id));
    return *found->second;
}

std::string header_error(const ResourceFile& file) {
    if (file.sections.empty() || (file.sections[0].tag != "gd_scene" && file.sections[0].tag != "gd_resource"))
        return "this is no Godot scene or resource, which starts with [gd_scene] or [gd_resource]";
    const int format = find_property(file.sections[0].attributes, "format", file).integer(3);
    if (format < 3)
        return fmt::format(
            "this file is from Godot {} (format={}); convert the project with Godot 4, and save the file "
            "again",
            format < 2 ? 2 : 3, format);
    if (format > 4)
        return fmt::format("format={} is newer than the formats 3 and 4 of Godot 4 that Helipad reads", format);
    return {};
}

}  // namespace

GodotProject::GodotProject(const fs::path& scene, FileSource& files, ImportedLevel& level)
    : files_(files), level_(level), folder_(scene.parent_path()) {
    scene_ = &open(scene);
    if (!scene_->found) {
        files_.read(scene, 0);  // throws an error that names the cause
        throw InputError(scene, 0, "this is no regular file");
    }
    if (!scene_->error.empty()) throw InputError(scene, 0, scene_->error);
    root_ = files_.find_above(folder_, "project.godot");
    if (root_) read_settings(*root_ / "project.godot");
}

void GodotProject::read_settings(const fs::path& path) {
    settings_.path = path;
    try {
        settings_.sections = parse(files_.read_text(path, max_text_bytes), path, parsed_bytes_);
    } catch (const InputError& error) {
        level_.skipped.push_back({{path}, fmt::format("the project's settings are not used: {}", error.what()), true});
    }
}

PropertyValue GodotProject::setting(std::string_view section, std::string_view key) const {
    const auto found = std::ranges::find(settings_.sections, section, &FileSection::tag);
    return found == settings_.sections.end() ? PropertyValue{} : find_property(found->properties, key, settings_);
}

bool GodotProject::has_input_action(std::string_view part_of_name) const {
    const auto input = std::ranges::find(settings_.sections, "input", &FileSection::tag);
    return input != settings_.sections.end() && std::ranges::any_of(input->properties, [&](const auto& action) {
               return action.first.find(part_of_name) != std::string::npos;
           });
}

fs::path GodotProject::guess_root(const fs::path& relative) {
    const std::optional<fs::path> folder = files_.find_above(folder_, relative);
    if (folder && !std::exchange(guessed_root_, true))
        level_.skipped.push_back({{scene_->path, 0, "project.godot"},
                                  fmt::format("none is in a folder above the scene, so res:// is taken to be \"{}\"",
                                              folder->empty() ? "." : folder->string()),
                                  true});
    return folder.value_or(folder_);
}

fs::path GodotProject::path_of(PropertyValue reference) {
    const FileSection& section = section_of(reference);
    if (section.tag != "ext_resource") return {};
    const auto [entry, is_new] = paths_.try_emplace(&section);
    if (!is_new) return entry->second;
    constexpr std::string_view scheme = "res://";
    const std::string_view written = find_property(section.attributes, "path", *reference.file).text();
    if (written.empty()) throw InputError(reference.file->path, section.line, "this ext_resource has no path");
    if (!written.starts_with(scheme))
        return entry->second = files_.normal_path(files_.resolve(reference.file->path.parent_path(), written));
    const fs::path relative = fs::path(written.substr(scheme.size())).relative_path();
    return entry->second = files_.normal_path(files_.resolve(root_ ? *root_ : guess_root(relative), relative));
}

const ResourceFile& GodotProject::open(const fs::path& path) {
    const auto [entry, is_new] = opened_.try_emplace(files_.normal_path(path));
    ResourceFile& file = entry->second;
    if (!is_new) return file;
    file.path = path;
    add_dependency(path);
    file.found = files_.status(path).is_regular();
    if (!file.found) return file;
    std::string bytes = has_binary_extension(path) ? "" : files_.read(path, max_text_bytes);
    if (has_binary_extension(path) || bytes.starts_with("RSRC") || bytes.starts_with("RSCC"))
        file.error = "this is a binary Godot file; in Godot, save it as text (.tscn or .tres) and use that instead";
    else
        read_resources(file, decode_text(std::move(bytes), path));
    return file;
}

void GodotProject::report_dependencies() {
    for (const fs::path& path : dependencies_) files_.depend_on(path);
}

void GodotProject::read_resources(ResourceFile& file, const std::string& text) {
    text_bytes_ += text.size();
    if (text_bytes_ > max_text_bytes)
        throw InputError(file.path, 0,
                         fmt::format("the scene's files are together larger than the limit of {} MiB; split the level",
                                     max_text_bytes / mebibyte));
    if (text.starts_with("version https://git-lfs")) {
        file.error = "this is only a Git LFS pointer; fetch the file with `git lfs pull`";
        return;
    }
    file.sections = parse(text, file.path, parsed_bytes_);
    file.error = header_error(file);
    for (const FileSection& section : file.sections) {
        if (section.tag == "resource") file.resource = &section;
        if (section.tag == "node") file.nodes.push_back(&section);
        const auto id = section.attributes.find("id");
        if (id == section.attributes.end()) continue;
        if (section.tag == "ext_resource") file.external[id_of(id->second)] = &section;
        if (section.tag == "sub_resource") file.internal[id_of(id->second)] = &section;
    }
}

std::optional<GodotObject> GodotProject::resource(PropertyValue reference) {
    if (!reference) return std::nullopt;
    const FileSection& section = section_of(reference);
    if (section.tag == "sub_resource")
        return GodotObject{find_property(section.attributes, "type", *reference.file).text(),
                           {{reference.file, &section}}};
    const ResourceFile& file = open(path_of(reference));
    if (!file.found) return std::nullopt;
    if (!file.error.empty()) reference.fail(fmt::format("{}: {}", file.path.string(), file.error));
    if (file.resource == nullptr) reference.fail(fmt::format("{} has no [resource]", file.path.string()));
    return GodotObject{find_property(file.sections[0].attributes, "type", file).text(), {{&file, file.resource}}};
}

}  // namespace helipad::formats::godot
