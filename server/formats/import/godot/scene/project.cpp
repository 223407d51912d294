#include "server/formats/import/godot/scene/project.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "core/base/text_decoding.hpp"
#include "server/formats/import/godot/scene/binary_parser.hpp"
#include "server/formats/import/godot/scene/binary_reader.hpp"
#include "server/formats/import/godot/scene/limits.hpp"
#include "server/formats/import/godot/scene/model_scene.hpp"
#include "server/formats/import/godot/scene/uids.hpp"
#include "server/formats/import/level/keywords.hpp"

namespace helipad::formats::godot {
namespace {

namespace fs = std::filesystem;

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

void index_sections(ResourceFile& file) {
    for (const FileSection& section : file.sections) {
        if (section.tag == "resource") file.resource = &section;
        if (section.tag == "node") file.nodes.push_back(&section);
        if (section.tag == drawn_node_tag && file.is_model)
            file.drawn_nodes[section.attributes.at("path").text] = &section;
        const auto id = section.attributes.find("id");
        if (id == section.attributes.end()) continue;
        if (section.tag == "ext_resource") file.external[id_of(id->second)] = &section;
        if (section.tag == "sub_resource") file.internal[id_of(id->second)] = &section;
    }
}

GodotObject section_named(const ResourceFile& file, std::string_view tag) {
    const auto found = std::ranges::find(file.sections, tag, &FileSection::tag);
    return found != file.sections.end() ? GodotObject{{}, {{&file, &*found}}} : GodotObject{};
}

bool generates_physics(const GodotObject& import_settings) {
    const PropertyValue nodes = import_settings["_subresources"].entry("nodes");
    return nodes && std::ranges::any_of(nodes.value->items, [&](const Variant& node) {
               return node.type == Variant::Type::dictionary &&
                      PropertyValue{&node, nodes.file}.entry("generate/physics").boolean(false);
           });
}

// An error's text without the name of the file, which whoever reports it puts in front.
std::string reason_of(const InputError& error, const fs::path& file) {
    const std::string prefix = format_file_error(file, 0, "");
    const std::string text = error.what();
    return text.starts_with(prefix) ? text.substr(prefix.size()) : text;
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
    return section_named(settings_, section)[key];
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
    const std::string_view written = find_property(section.attributes, "path", *reference.file).text();
    if (written.empty()) throw InputError(reference.file->path, section.line, "this ext_resource has no path");
    const std::string_view uid =
        written.starts_with("uid://") ? written : find_property(section.attributes, "uid", *reference.file).text();
    const fs::path path = resolve(written, *reference.file);
    return entry->second = find_moved_file(path, uid).value_or(path);
}

std::string GodotProject::res_path_of(const fs::path& path) const {
    return "res://" + (root_ && !root_->empty() ? path.lexically_relative(*root_) : path).string();
}

fs::path GodotProject::resolve(std::string_view written, const ResourceFile& file) {
    constexpr std::string_view scheme = "res://";
    if (!written.starts_with(scheme)) return files_.normal_path(files_.resolve(file.path.parent_path(), written));
    const fs::path relative = fs::path(written.substr(scheme.size())).relative_path();
    return files_.normal_path(files_.resolve(root_ ? *root_ : guess_root(relative), relative));
}

// Godot goes by the uid, and by the path only if no file has that.
std::optional<fs::path> GodotProject::find_moved_file(const fs::path& path, std::string_view uid) {
    if (uid.empty() || !root_ || (uid_of(files_, path) == uid && !files_.peek(path, 1).empty())) return std::nullopt;
    if (!uids_) uids_ = find_uids(files_, *root_);
    const auto found = uids_->find(uid);
    if (found == uids_->end()) return std::nullopt;
    return files_.normal_path(files_.resolve(*root_, found->second));
}

const ResourceFile& GodotProject::open(const fs::path& path) {
    const auto [entry, is_new] = opened_.try_emplace(files_.normal_path(path));
    ResourceFile& file = entry->second;
    if (!is_new) return file;
    file.path = path;
    file.is_model = is_model(path);
    add_dependency(path);
    file.found = files_.status(path).is_regular();
    if (!file.found) return file;
    if (file.is_model) {
        read_model(file);
    } else if (std::string bytes = files_.read(path, max_text_bytes); is_binary_resource(bytes)) {
        read_binary(file, bytes);
    } else if (bytes.find('\0') != std::string::npos && path.extension() != ".tscn" && path.extension() != ".tres") {
        file.error = "this is no Godot file, or its start is corrupt; save it again";
    } else {
        read_text(file, decode_text(std::move(bytes), path));
    }
    index_sections(file);
    return file;
}

void GodotProject::report_dependencies() {
    for (const fs::path& path : dependencies_) files_.depend_on(path);
}

void GodotProject::count_bytes(const ResourceFile& file, std::size_t bytes) {
    if (text_bytes_ + bytes > max_text_bytes)
        throw InputError(file.path, 0,
                         fmt::format("the scene's files are together larger than the limit of {} MiB; split the level",
                                     max_text_bytes / mebibyte));
    text_bytes_ += bytes;
}

void GodotProject::read_text(ResourceFile& file, const std::string& text) {
    count_bytes(file, text.size());
    if (text.starts_with("version https://git-lfs")) {
        file.error = "this is only a Git LFS pointer; fetch the file with `git lfs pull`";
        return;
    }
    file.sections = parse(text, file.path, parsed_bytes_);
    file.error = header_error(file);
}

void GodotProject::read_binary(ResourceFile& file, std::string_view bytes) {
    try {
        count_bytes(file, inflated_size(bytes, file.path));
        file.sections = parse_binary(bytes, file.path, parsed_bytes_);
    } catch (const InputError& error) {
        file.error = reason_of(error, file.path);
    }
}

// The editor keeps the scene that it has made of a model, in a folder that is seldom shared.
bool GodotProject::read_imported_scene(ResourceFile& file, std::string_view written) {
    if (!root_ || written.empty()) return false;
    ResourceFile scene{resolve(written, file)};
    if (!files_.status(scene.path).is_regular()) return false;
    const std::string bytes = files_.read(scene.path, max_text_bytes);
    // It is mostly meshes, which are not kept.
    const std::size_t text_bytes = std::exchange(text_bytes_, 0);
    if (is_binary_resource(bytes)) read_binary(scene, bytes);
    text_bytes_ = text_bytes;
    if (std::ranges::count(scene.sections, "node", &FileSection::tag) == 0) return false;
    file.sections = std::move(scene.sections);
    return true;
}

void GodotProject::read_model(ResourceFile& file) {
    try {
        ResourceFile import{file.path.string() + ".import"};
        if (files_.status(import.path).is_regular())
            import.sections = parse(files_.read_text(import.path, max_text_bytes), import.path, parsed_bytes_);
        const GodotObject settings = section_named(import, "params");
        const std::string_view imported_scene = section_named(import, "remap")["path"].text();
        file.has_unread_colliders = generates_physics(settings);
        if (const std::string extension = lower_case(file.path.extension().string());
            extension == ".glb" || extension == ".gltf") {
            ModelScene scene = convert_gltf(file.path, settings, files_, parsed_bytes_);
            const bool has_script = !settings["import_script/path"].text().empty();
            if ((has_script || !scene.is_exact) && read_imported_scene(file, imported_scene)) return;
            file.sections = std::move(scene.sections);
            file.has_unread_script = has_script;
        } else if (!read_imported_scene(file, imported_scene)) {
            file.error = "it is not glTF, and the project's .godot folder does not have it; export it as .glb";
        }
    } catch (const InputError& error) {
        file.error = reason_of(error, file.path);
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
