#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "server/formats/import/level/level.hpp"
#include "server/formats/world_file/world_draft.hpp"

namespace helipad::formats {

// Calls `read` with the editor's keys for one object, as the fallback of `overrides`. The last override has the highest
// priority. A game may use a word such as `color` in its own way: if `read` refuses such a key, it is called again
// without. Returns the keys that were not read, with those of the editor's `data`, as a JSON object, or empty for none.
std::string read_editor_keys(const SourceLocation& source, const EditorKeys& keys,
                             std::span<const std::string_view> known, std::span<const TomlTable> overrides,
                             WorldDraft& draft, const std::function<void(const TomlTable&)>& read);

// Two `data` or `settings` as JSON, either of which may be empty. Objects are merged by key; otherwise `upper` wins.
std::string merged_data(const std::string& lower, const std::string& upper);
// Merges `game_keys`, from read_editor_keys, over `data`. If that exceeds the limits, warns and returns `data`.
std::string with_game_keys(const SourceLocation& source, const std::string& data, const std::string& game_keys,
                           WorldDraft& draft);

// Empty unless the keys hold a valid `name`.
std::string name_in_keys(const SourceLocation& source, const EditorKeys& keys);

}  // namespace helipad::formats
