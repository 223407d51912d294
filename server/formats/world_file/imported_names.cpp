#include "server/formats/world_file/imported_names.hpp"

#include <map>
#include <ranges>

#include <fmt/format.h>

#include "core/base/spelling.hpp"
#include "server/formats/world_file/parsing/error_text.hpp"

namespace helipad::formats {
namespace {

using LabelIndex = std::map<std::string_view, std::vector<std::size_t>>;

// A label matches a part only if it matches no other entity.
template <typename Label>
LabelIndex index_by_label(std::span<const ImportedName> items, const Label& label_of) {
    LabelIndex labels;
    for (const bool parts : {false, true}) {
        for (std::size_t i = 0; i < items.size(); ++i) {
            const std::string& label = std::invoke(label_of, items[i]);
            if (items[i].is_part != parts || label.empty()) continue;
            std::vector<std::size_t>& matches = labels[label];
            if (matches.empty() || items[matches.front()].is_part == parts) matches.push_back(i);
        }
    }
    return labels;
}

const std::string& preferred_name(const ImportedName& named) {
    return named.override_name.empty() ? named.name : named.override_name;
}

[[noreturn]] void fail_unknown_name(const TomlValue& value, std::string_view name, std::span<const LabelIndex> known,
                                    std::string_view what, std::span<const SkippedItem> skipped) {
    const std::string missing = fmt::format("the file has no {} named {}", what, in_quotes(name));
    const std::string ending = fmt::format("/{}", name);
    for (const SkippedItem& item : skipped)
        if (item.source.place == name || item.source.place.ends_with(ending))
            value.fail(fmt::format("{}, since that was skipped: {}", missing, item.why));
    std::vector<std::string_view> names;
    for (const LabelIndex& labels : known) std::ranges::copy(std::views::keys(labels), std::back_inserter(names));
    if (names.empty()) value.fail(fmt::format("{}, nor any other that has a name", missing));
    value.fail(missing + did_you_mean(name, names));
}

}  // namespace

std::vector<std::string> assign_names(std::span<const ImportedName> items, NameRegistry& names,
                                      NameRegistry::IndexMap& local) {
    const LabelIndex preferred = index_by_label(items, preferred_name);
    const std::size_t first = names.size();
    std::vector<std::string> given;
    given.reserve(items.size());
    for (const ImportedName& named : items) {
        const auto same_name = preferred.find(preferred_name(named));
        const bool is_unique = same_name != preferred.end() && same_name->second == std::vector{given.size()};
        const bool keeps_name = is_unique || named.place.empty() || !named.override_name.empty();
        if (!named.place.empty()) {
            names.add_alias(named.place, names.size());
            local.emplace(named.place, names.size());
        }
        given.push_back(names.add_unique(keeps_name ? preferred_name(named) : named.place));
    }
    for (const auto& [name, matches] : index_by_label(items, &ImportedName::name))
        if (matches.size() == 1) local.emplace(name, first + matches.front());
    return given;
}

std::vector<std::vector<TomlTable>> overrides_for(std::span<const ImportedName> items,
                                                  const std::optional<TomlValue>& section,
                                                  std::span<const std::string_view> known, std::string_view what,
                                                  std::span<const SkippedItem> skipped) {
    std::vector<std::vector<TomlTable>> overrides(items.size());
    if (!section) return overrides;
    if (section->is_list())
        section->fail(fmt::format("takes a name; write [import.{0}.NAME] for [[import.{0}]]", what));
    const std::array labels{index_by_label(items, &ImportedName::name),
                            index_by_label(items, &ImportedName::override_name),
                            index_by_label(items, &ImportedName::place)};
    const auto find_label = [&](std::string_view name) {
        return std::ranges::find_if(labels, [&](const LabelIndex& some) { return some.contains(name); });
    };
    std::vector<std::string_view> names = section->keys();
    std::ranges::stable_sort(names, {}, find_label);
    for (const std::string_view name : names) {
        const TomlValue value = section->find(name).value_or(*section);
        const auto* const match = find_label(name);
        if (match == labels.end()) fail_unknown_name(value, name, labels, what, skipped);
        const TomlTable table(value, known);
        for (const std::size_t named : match->at(name)) overrides[named].push_back(table);
    }
    return overrides;
}

std::optional<TomlValue> last_value(std::span<const TomlTable> tables, std::string_view key) {
    for (const TomlTable& table : std::views::reverse(tables))
        if (auto value = table.find(key)) return value;
    return std::nullopt;
}

bool is_skipped(std::span<const TomlTable> tables) {
    const auto skip = last_value(tables, "skip");
    return skip && skip->boolean();
}

}  // namespace helipad::formats
