#include "server/formats/world_file/read_controllers.hpp"

#include <map>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/input_error.hpp"
#include "core/controller/default_engine.hpp"
#include "core/movement/entities/input.hpp"
#include "server/sim/world/shared_controllers.hpp"

namespace helipad::formats {
namespace {

using ControllerPointer = std::shared_ptr<const sim::ControllerDef>;

class ControllerList {
public:
    explicit ControllerList(sim::WorldDef& world) : world_(world) {}

    // Bodies with the same file and data share one.
    ControllerPointer load(const sim::ControllerSource& file, const std::string& data) {
        ControllerPointer& known = loaded_[{file.file, data}];
        if (known) return known;
        if (loaded_.size() > sim::max_controllers)
            fail(file, fmt::format("the world has more than {} different pairs of a controller and its data",
                                   sim::max_controllers));
        sim::ControllerDef def{.source = {file.file, file.text, data}, .file_number = number_of(file)};
        const sim::LoadedController loaded = world_.load_controller(def.source);
        if (!loaded.controller) throw InputError(loaded.error);
        def.declaration = loaded.controller->declaration();
        for (const std::string& button : def.declaration.buttons) {
            if (sim::find_button(world_.buttons, button)) continue;
            if (world_.buttons.size() == sim::max_world_buttons)
                fail(file, fmt::format("the world's controllers have more than {} different buttons",
                                       sim::max_world_buttons));
            world_.buttons.push_back(button);
        }
        return known = std::make_shared<const sim::ControllerDef>(std::move(def));
    }

    void load_for(sim::EntityDef& entity) {
        if (entity.controller) entity.controller = load(entity.controller->source, entity.data);
    }

private:
    [[noreturn]] static void fail(const sim::ControllerSource& file, const std::string& why) {
        throw InputError(file.file, 0, why);
    }

    std::uint32_t number_of(const sim::ControllerSource& file) {
        std::vector<sim::ScriptDef>& files = world_.controller_files;
        const auto number =
            static_cast<std::uint32_t>(std::ranges::find(files, file.file, &sim::ScriptDef::file) - files.begin());
        if (number < files.size()) return number;
        bytes_ += file.text.size();
        if (bytes_ > max_total_controller_bytes)
            fail(file,
                 fmt::format("the world's controllers together have more than {} bytes", max_total_controller_bytes));
        files.push_back({file.file, file.text});
        return number;
    }

    sim::WorldDef& world_;
    std::map<std::pair<std::string, std::string>, ControllerPointer> loaded_;
    std::size_t bytes_ = 0;
};

ControllerPointer read_shipped_controller(const TomlValue& value) {
    std::vector<std::string> names;
    for (sim::ControllerSource& source : shipped_controllers()) {
        if (source.file == value.text())
            return std::make_shared<const sim::ControllerDef>(sim::ControllerDef{std::move(source)});
        names.push_back(source.file);
    }
    value.fail(fmt::format("Helipad has no such controller; it has {}", fmt::join(names, ", ")));
}

}  // namespace

ControllerPointer read_controller(const TomlValue& value, WorldDraft& draft) {
    // Clients get the world's controllers with the welcome, so none can be added later.
    if (draft.files == nullptr)
        value.fail("only a world file may name a controller; put the entity into a [[template]]");
    if (value.text().starts_with("helipad:")) return read_shipped_controller(value);
    const std::filesystem::path file = resolve_file(value, draft, "a JavaScript file");
    ControllerPointer& controller = draft.controllers[file];
    if (controller) return controller;
    try {
        std::string text = draft.files->read_text(file, sim::max_controller_bytes);
        refuse_typescript(file, text);
        controller = std::make_shared<const sim::ControllerDef>(
            sim::ControllerDef{{draft.files->script_name(file), std::move(text)}});
    } catch (const InputError& error) {
        value.fail(error.what());
    }
    return controller;
}

void load_controllers(sim::WorldDef& world) {
    world.load_controller = sim::share_engines(controller::load_with_quickjs);
    ControllerList list(world);
    if (ControllerPointer& own = world.character.controller) own = list.load(own->source, own->source.data);
    for (sim::EntityDef& entity : world.entities.edit()) list.load_for(entity);
    for (sim::EntityDef& entity : world.templates) list.load_for(entity);
    for (sim::SpawnerDef& spawner : world.spawners) list.load_for(spawner.entity);
}

}  // namespace helipad::formats
