#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace helipad::sim {

// Where a built file's code was in the files that its author wrote. Lines and columns count from 0.
struct SourceMap {
    struct Position {
        std::uint32_t line = 0, column = 0;
        friend auto operator<=>(const Position&, const Position&) = default;
    };
    struct Segment {
        Position built, original;
        std::uint32_t file = 0;
    };

    std::vector<std::string> files;
    std::vector<Segment> segments;  // in order of `built`
};

struct ScriptDef {
    std::string file;  // as errors should name it
    std::string source;
    bool is_module = false;
    std::map<std::string, std::string, std::less<>> imports;  // the `file` that each of its imports names
    std::vector<std::shared_ptr<const ScriptDef>> modules;    // all that it imports, directly or not, each once
    SourceMap source_map;

    // Itself or one of its modules, or else null.
    [[nodiscard]] const ScriptDef* find(std::string_view name) const {
        for (const auto& module : modules)
            if (module->file == name) return module.get();
        return file == name ? this : nullptr;
    }
};

}  // namespace helipad::sim
