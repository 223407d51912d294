#include <algorithm>

#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "server/formats/import/level/keywords.hpp"
#include "server/formats/world_file/editor_keys.hpp"
#include "server/formats/world_file/parsing/error_text.hpp"
#include "server/formats/world_file/scripts/module_scan.hpp"
#include "server/formats/world_file/scripts/source_map.hpp"
#include "server/formats/world_file/world_draft.hpp"

namespace helipad::formats {

namespace {

// The nearest parent folder with a project.godot, or else the file's own folder.
std::filesystem::path project_folder(FileSource& files, const std::filesystem::path& file) {
    const std::optional<std::filesystem::path> folder = files.find_above(file.parent_path(), "project.godot");
    if (folder) files.depend_on(files.normal_path(*folder / "project.godot"));
    return folder.value_or(file.parent_path());
}

// Reads a script and all that it imports. Its calls throw InputError.
class ScriptReader {
public:
    explicit ScriptReader(WorldDraft& draft) : draft_(draft), files_(*draft.files) {}

    std::shared_ptr<const sim::ScriptDef> read(const std::filesystem::path& file) {
        if (const auto known = draft_.scripts.find(file); known != draft_.scripts.end()) return known->second;
        if (draft_.world.scripts.size() + importers_.size() >= max_script_files)
            throw InputError(fmt::format("{} is past the limit of {} script files", in_quotes(file.filename().string()),
                                         max_script_files));
        std::string source = files_.read_text(file, max_script_bytes);
        refuse_typescript(file, source);
        sim::ScriptDef script{files_.script_name(file), std::move(source)};
        const ModuleScan scan = scan_module(script.source, script.file);
        script.is_module = scan.is_module;
        importers_.push_back(file);
        for (const std::string& written : scan.imports) add_import(script, written);
        importers_.pop_back();
        try {
            script.source_map = read_source_map(script, file, files_);
        } catch (const InputError& error) {
            draft_.warn(format_file_error(script.file, 0,
                                          fmt::format("errors cannot follow its source map: {}", error.what())));
        }
        return draft_.scripts[file] =
                   draft_.world.scripts.emplace_back(std::make_shared<const sim::ScriptDef>(std::move(script)));
    }

private:
    void add_import(sim::ScriptDef& script, const std::string& written) {
        std::filesystem::path file;
        try {
            file = resolve_import(written);
        } catch (const InputError& error) {
            const std::size_t place =
                std::min(script.source.find('"' + written + '"'), script.source.find('\'' + written + '\''));
            const std::string_view before = std::string_view(script.source).substr(0, place);
            const std::size_t line =
                place != std::string::npos ? static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1 : 0;
            throw InputError(script.file, line, fmt::format("cannot import {}: {}", in_quotes(written), error.what()));
        }
        const std::shared_ptr<const sim::ScriptDef> module = read(file);
        script.imports.emplace(written, module->file);
        const auto add = [&](const std::shared_ptr<const sim::ScriptDef>& one) {
            if (std::ranges::count(script.modules, one) == 0) script.modules.push_back(one);
        };
        std::ranges::for_each(module->modules, add);
        add(module);
    }

    std::filesystem::path resolve_import(const std::string& written) {
        constexpr std::size_t max_depth = 64;
        if (!written.starts_with("./") && !written.starts_with("../"))
            throw InputError("an import must be a path that starts with ./ or ../; bundle a package into your script");
        if (written.ends_with(".json"))
            throw InputError("only JavaScript can be imported; bundle it, or use `settings`");
        const std::filesystem::path file = files_.normal_path(files_.resolve(importers_.back().parent_path(), written));
        files_.depend_on(file);
        if (const FileStatus status = files_.status(file); !status.is_regular())
            throw InputError(file.has_extension() ? "there is no such file"
                                                  : "there is no such file; write its ending too, such as .js");
        if (auto importer = std::ranges::find(importers_, file); importer != importers_.end()) {
            std::string loop;
            for (; importer != importers_.end(); ++importer) loop += importer->filename().string() + " imports ";
            throw InputError(fmt::format("the imports form a loop: {}{}", loop, file.filename().string()));
        }
        if (importers_.size() == max_depth) throw InputError(fmt::format("imports nest more than {} deep", max_depth));
        return file;
    }

    WorldDraft& draft_;
    FileSource& files_;
    std::vector<std::filesystem::path> importers_;  // the files that are being read, outermost first
};

}  // namespace

void refuse_typescript(const std::filesystem::path& file, const std::string& source) {
    const std::string ending = lower_case(file.extension().string());
    if ((ending != ".ts" && ending != ".mts" && ending != ".tsx") || is_javascript(source)) return;
    throw InputError(
        fmt::format("{0} is TypeScript, and the server runs JavaScript; build it with `esbuild {0} --bundle "
                    "--format=esm --sourcemap "
                    "--outfile={1}.js`, and name that file",
                    file.filename().string(), file.stem().string()));
}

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
    try {
        return ScriptReader(draft).read(file);
    } catch (const InputError& error) {
        value.fail(error.what());
    }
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
