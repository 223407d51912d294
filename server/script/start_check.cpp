#include "server/script/start_check.hpp"

#include <memory>

#include <fmt/format.h>

#include "server/script/explain_error.hpp"
#include "server/script/script_host.hpp"

namespace helipad::script {
namespace {

struct StartError {
    std::string message;
};

// Also of a script that nothing starts. The loader has compiled the modules.
void compile(const sim::ScriptDef& script) {
    if (script.is_module) return;
    Runtime runtime(&script);
    const auto error = runtime.run([&] { runtime.compile(script.source, script.file); });
    if (!error) return;
    throw StartError{fmt::format("{}: {}", error->location.empty() ? script.file : error->location,
                                 runtime.overrun() == Overrun::none ? error->message : reason_for(runtime.overrun()))};
}

void start_all(const sim::WorldDef& def, const CheckMemory& check_memory) {
    sim::World world(def);
    bool made_early = false;
    ScriptHost host(world, {}, nullptr, check_memory, [&](const ScriptInstance& script, const ScriptError& error) {
        // What the game makes later may count on a round that has begun, or on what is near it.
        if (!made_early || !script.has_used_game_state || is_misspelling(error, script.source()))
            throw StartError{script.describe(error)};
    });
    host.start_new_scripts();

    made_early = true;
    world.add_character("player");
    // One at a time, so that there is room for each.
    const auto start = [&](std::optional<sim::EntityId> entity, bool from_template) {
        ScriptInstance* const script = entity ? host.find(*entity) : nullptr;
        if (script == nullptr) return;
        script->created = from_template;
        host.start_new_scripts();
        host.api.remove(*entity);
    };
    for (const sim::EntityDef& entity : def.templates)
        if (entity.script) start(host.api.create(host.api.find_template(entity.name), {}), true);
    for (std::size_t spawner = 0; spawner < def.spawners.size(); ++spawner)
        if (def.spawners[spawner].entity.script) start(host.api.spawn(spawner), false);
}

}  // namespace

std::optional<std::string> find_start_error(const sim::WorldDef& def, const CheckMemory& check_memory) {
    try {
        for (const auto& script : def.scripts) compile(*script);
        if (!def.scripts.empty()) start_all(def, check_memory);
    } catch (const StartError& error) {
        return error.message;
    }
    return std::nullopt;
}

}  // namespace helipad::script
