#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/ranges.h>

#include "tests/room/json_room.hpp"
#include "tests/support/process.hpp"

namespace helipad::testing {

// On one line before each script. A check that fails throws, and story() plays a function at each tick named.
inline constexpr std::string_view script_helpers =
    "const V = (x, y, z) => new Vector3(x, y, z);"
    "const fail = (got, wanted) => { throw new Error(`${JSON.stringify(got)} is not ${JSON.stringify(wanted)}`); };"
    "const same = (got, wanted) => JSON.stringify(got) === JSON.stringify(wanted) || fail(got, wanted);"
    "const near = (got, wanted, within = 1e-6) => [wanted].flat().every((number, index) =>"
    "  Math.abs((typeof got === 'object' ? got['xyzw'[index]] : got) - number) <= within) || fail(got, wanted);"
    "const thrown = (act) => { try { act(); } catch (error) { return error; } fail('no error', act.toString()); };"
    "const story = (acts) => $.onUpdate(() => {"
    "  acts[helipad.tick]?.(); if (helipad.tick === Math.max(...Object.keys(acts))) $.log('the end'); });";

// Writes a script, and returns the line of a world file that names it.
inline std::string js(std::string_view source) {
    static const TempFolder folder;
    static int count = 0;
    return fmt::format("script = '{}'\n",
                       folder.write(fmt::format("{}.js", ++count), std::string(script_helpers).append(source)));
}

// 1 m a side and 2 kg.
inline std::string crate_toml(std::string_view name, std::string_view position, const std::string& more = "") {
    return entity_toml(name, "crate", "[1, 1, 1]", position, "mass = 2\n" + more);
}

// 1 m a side.
inline std::string mob_toml(std::string_view name, std::string_view position, const std::string& more = "") {
    return entity_toml(name, "mob", "[1, 1, 1]", position, more);
}

inline bool mentions(const std::vector<std::string>& lines, std::string_view text) {
    return std::ranges::any_of(lines, [&](const std::string& line) { return line.find(text) != std::string::npos; });
}

struct CapturedScriptLog {
    std::vector<std::string> printed;  // without the file and the name
    std::vector<std::string> warnings;

    room::RoomOptions options() {
        room::RoomOptions result = room_options();
        result.script_log = [this](script::Severity severity, std::string_view line) {
            if (severity == script::Severity::info) line.remove_prefix(line.find("\": ") + 3);
            (severity == script::Severity::info ? printed : warnings).emplace_back(line);
        };
        return result;
    }
};

// A room whose scripts' log is kept.
struct ScriptFixture : CapturedScriptLog, JsonRoom {
    explicit ScriptFixture(const std::string& toml) : JsonRoom(toml, options()) {}

    [[nodiscard]] std::string printed_text() const { return fmt::format("{}", fmt::join(printed, "; ")); }
    [[nodiscard]] const sim::Entity& entity(std::string_view name) const {
        const sim::Entity* found = room.world().find(name);
        BOOST_TEST_REQUIRE(found != nullptr, name);
        return *found;
    }
    [[nodiscard]] std::uint32_t id(std::string_view name) const { return static_cast<std::uint32_t>(entity(name).id); }

    // Runs a story() to its end, which it must reach without throwing.
    void play() {
        constexpr int longest = 1000;
        for (int tick = 0; tick < longest && !mentions(printed, "the end"); ++tick) run(1);
        const std::string log = fmt::format("{}", fmt::join(warnings, "\n"));
        BOOST_TEST((mentions(printed, "the end") && !mentions(warnings, " threw ")), log);
    }
};

}  // namespace helipad::testing
