#include <fmt/format.h>

#include "protocol/input_error.hpp"
#include "protocol/text_file.hpp"
#include "server/formats/sections.hpp"
#include "server/formats/wording.hpp"

namespace helipad::formats {

std::shared_ptr<const sim::ScriptDef> read_script(const Value& value, Draft& draft) {
    const std::string_view name = value.text();
    if (name.empty() || name.find('\0') != std::string_view::npos)
        value.fail("must name a JavaScript file, relative to this one");
    const std::filesystem::path file = (draft.files.front().parent_path() / name).lexically_normal();
    std::shared_ptr<const sim::ScriptDef>& script = draft.scripts[file];
    if (script) return script;
    if (draft.world.scripts.size() == max_script_files)
        value.fail(fmt::format("{} is past the limit of {} script files", in_quotes(name), max_script_files));
    try {
        script = std::make_shared<const sim::ScriptDef>(file.string(), read_text_file(file, max_script_bytes));
    } catch (const InputError& error) {
        value.fail(error.what());
    }
    draft.files.push_back(file);
    return draft.world.scripts.emplace_back(script);
}

void read_world_script(const Table& root, Draft& draft) {
    if (const auto script = root.find("script")) draft.world.script = read_script(*script, draft);
    if (const auto data = root.find("data")) draft.world.data = data->json(max_entity_data_bytes);
    if (!draft.world.script) root.unused({"data"}, "without a script, whose settings it holds");
}

}  // namespace helipad::formats
