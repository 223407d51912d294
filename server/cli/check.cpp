#include "server/cli/check.hpp"

#include <iostream>
#include <memory>

#include "server/cli/commands.hpp"
#include "server/cli/file_options.hpp"
#include "server/formats/summary.hpp"

namespace helipad::cli {
namespace {

struct CheckArguments {
    std::optional<std::string> world;
    bool json = false;
};

}  // namespace

formats::LoadedWorld load_and_warn(const std::optional<std::string>& file) {
    formats::LoadedWorld loaded = file ? formats::load_world(*file) : formats::load_builtin_world();
    for (const std::string& warning : loaded.warnings) std::cerr << "warning: " << warning << '\n';
    check_scripts(loaded.def);
    return loaded;
}

void add_check(CLI::App& app) {
    const auto arguments = std::make_shared<CheckArguments>();
    CLI::App& command = *app.add_subcommand("check", "Validate a world, and summarise it");
    add_world(command, arguments->world);
    command.add_flag("--json", arguments->json, "Print the summary as one JSON object");
    command.callback([arguments] {
        const sim::WorldDef world = load_and_warn(arguments->world).def;
        std::cout << (arguments->json ? formats::summary_json(world) : formats::summary_text(world)) << '\n';
    });
}

}  // namespace helipad::cli
