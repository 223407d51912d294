#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "server/formats/world_file/editor_keys.hpp"
#include "server/formats/world_file/parsing/error_text.hpp"
#include "server/formats/world_file/world_draft.hpp"

namespace helipad::formats {

namespace {

// The nearest parent folder with a project.godot, or else the file's own folder.
std::filesystem::path project_folder(FileSource& files, const std::filesystem::path& file) {
    const std::optional<std::filesystem::path> folder = files.find_above(file.parent_path(), "project.godot");
    if (folder) files.depend_on(files.normal_path(*folder / "project.godot"));
    return folder.value_or(file.parent_path());
}

}  // namespace

std::filesystem::path resolve_file(const TomlValue& value, const WorldDraft& draft, std::string_view what) {
    constexpr std::string_view project_prefix = "res://";
    const std::string_view name = value.text();
    if (draft.files == nullptr) value.fail("only a world file may name a file; remove this key");
    if (name.empty() || name.find('\0') != std::string_view::npos)
        value.fail(fmt::format("must name {}, relative to this one", what));
    FileSource& files = *draft.files;
    std::filesystem::path file =
        files.normal_path(name.starts_with(project_prefix)
                              ? files.resolve(project_folder(files, value.file()), name.substr(project_prefix.size()))
                              : files.resolve(value.file().parent_path(), name));
    files.depend_on(file);
    return file;
}

std::shared_ptr<const sim::ScriptDef> read_script(const TomlValue& value, WorldDraft& draft) {
    const std::filesystem::path file = resolve_file(value, draft, "a JavaScript file");
    std::shared_ptr<const sim::ScriptDef>& script = draft.scripts[file];
    if (script) return script;
    if (draft.world.scripts.size() == max_script_files)
        value.fail(fmt::format("{} is past the limit of {} script files", in_quotes(value.text()), max_script_files));
    try {
        std::string source = draft.files->read_text(file, max_script_bytes);
        script = std::make_shared<const sim::ScriptDef>(draft.files->script_name(file), std::move(source));
    } catch (const InputError& error) {
        value.fail(error.what());
    }
    return draft.world.scripts.emplace_back(script);
}

std::string read_script_settings(const TomlTable& table) {
    std::string settings;
    for (const TomlValue& value : table.find_all("settings"))
        settings = merged_data(settings, value.json(max_entity_data_bytes));
    return settings;
}

void read_world_script(const TomlTable& root, WorldDraft& draft) {
    if (const auto script = root.find("script")) draft.world.script = read_script(*script, draft);
    if (const auto data = root.find("data")) draft.world.data = data->json(max_entity_data_bytes);
    draft.world.settings = read_script_settings(root);
    if (!draft.world.script) root.warn_if_present({"data", "settings"}, "without a script to read it");
}

}  // namespace helipad::formats
