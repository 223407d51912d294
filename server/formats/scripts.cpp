#include <fmt/format.h>

#include "protocol/input_error.hpp"
#include "server/formats/editor_table.hpp"
#include "server/formats/sections.hpp"
#include "server/formats/wording.hpp"

namespace helipad::formats {

namespace {

// The nearest one above with a project.godot, or else the file's own.
std::filesystem::path project_folder(FileSource& files, const std::filesystem::path& file) {
    const std::optional<std::filesystem::path> folder = files.find_above(file.parent_path(), "project.godot");
    if (folder) files.depend_on(files.normal_path(*folder / "project.godot"));
    return folder.value_or(file.parent_path());
}

}  // namespace

std::filesystem::path file_in(const Value& value, const Draft& draft, std::string_view what) {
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

std::shared_ptr<const sim::ScriptDef> read_script(const Value& value, Draft& draft) {
    const std::filesystem::path file = file_in(value, draft, "a JavaScript file");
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

std::string read_script_settings(const Table& table) {
    std::string settings;
    for (const Value& value : table.find_all("settings"))
        settings = merged_data(settings, value.json(max_entity_data_bytes));
    return settings;
}

void read_world_script(const Table& root, Draft& draft) {
    if (const auto script = root.find("script")) draft.world.script = read_script(*script, draft);
    if (const auto data = root.find("data")) draft.world.data = data->json(max_entity_data_bytes);
    draft.world.settings = read_script_settings(root);
    if (!draft.world.script) root.unused({"data", "settings"}, "without a script to read it");
}

}  // namespace helipad::formats
