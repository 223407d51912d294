#include "server/cli/check.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <memory>
#include <system_error>

#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/file_options.hpp"
#include "server/formats/summary.hpp"
#include "server/formats/svg/draw_world.hpp"
#include "server/room/replication/fixed_scenery.hpp"

namespace helipad::cli {
namespace {

struct CheckArguments {
    std::optional<std::string> world;
    bool json = false;
    std::optional<std::string> svg;
    std::optional<std::string> view;
    std::optional<std::string> scenery;
};

std::optional<formats::DrawingView> view_named(const std::optional<std::string>& name) {
    if (!name) return std::nullopt;
    const std::string word = CLI::detail::to_lower(*name);
    if (word == "above") return formats::DrawingView::above;
    if (word == "side") return formats::DrawingView::side;
    throw InputError(fmt::format("--view must be above or side, not \"{}\"", *name));
}

void write_output(const std::string& file, std::string_view content, const formats::LoadedWorld& world,
                  std::string_view option, std::string_view example) {
    for (const std::filesystem::path& source : world.files)
        if (std::error_code ignored; std::filesystem::equivalent(source, file, ignored))
            throw InputError(
                file, 0, fmt::format("the world is made from this file; give {} another, such as {}", option, example));
    std::ofstream stream(file, std::ios::binary);
    if (!(stream << content).flush())
        throw InputError(file, 0, "cannot be written: " + std::generic_category().message(errno));
}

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
    CLI::Option* const svg = add_file(command, "--svg", arguments->svg, "Draw the world into this file");
    command.add_option("--view", arguments->view, "above or side; without it, side for a side-scroller")
        ->type_name("VIEW")
        ->needs(svg);
    add_file(command, "--scenery", arguments->scenery,
             "Write the fixed scenery into this file, to ship with a game; as JSON if its name ends in .json");
    command.callback([arguments] {
        const std::optional<formats::DrawingView> view = view_named(arguments->view);
        const formats::LoadedWorld world = load_and_warn(arguments->world);
        if (arguments->svg)
            write_output(*arguments->svg, formats::draw_world(world.def, view), world, "--svg", "level.svg");
        if (const std::optional<std::string>& file = arguments->scenery) {
            const auto form = CLI::detail::to_lower(*file).ends_with(".json") ? room::scenery_json : room::scenery_file;
            write_output(*file, form(world.def), world, "--scenery", "level.scenery");
        }
        const auto summary = arguments->json ? formats::summary_json : formats::summary_text;
        std::cout << summary(world.def, world.imports) << '\n';
    });
}

}  // namespace helipad::cli
