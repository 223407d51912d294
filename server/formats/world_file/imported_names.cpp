#include "server/formats/world_file/imported_names.hpp"

#include <map>
#include <ranges>

#include <fmt/format.h>

#include "core/base/spelling.hpp"
#include "server/formats/world_file/parsing/error_text.hpp"

namespace helipad::formats {
namespace {

using LabelIndex = std::map<std::string_view, std::vector<std::size_t>>;

template <typename Label>
LabelIndex index_by_label(std::span<const ImportedName> items, const Label& label_of) {
    using enum ImportedName::Rank;
    LabelIndex labels;
    for (const ImportedName::Rank rank : {whole, yielding, part}) {
        for (std::size_t i = 0; i < items.size(); ++i) {
            const std::string& label = std::invoke(label_of, items[i]);
            if (items[i].rank != rank || label.empty()) continue;
            std::vector<std::size_t>& matches = labels[label];
            if (matches.empty() || items[matches.front()].rank == rank) matches.push_back(i);
        }
    }
    return labels;
}

const std::string& place_of(const ImportedName& named) {
    return named.source.place;
}

std::vector<std::size_t> matching_pattern(std::span<const ImportedName> items, const std::string& pattern) {
    std::vector<std::size_t> matches;
    for (std::size_t i = 0; i < items.size() && is_pattern(pattern); ++i)
        if (items[i].rank != ImportedName::Rank::part &&
            match_of(pattern, items[i].name, items[i].source) != Match::none)
            matches.push_back(i);
    return matches;
}

const SkippedItem* find_skipped(const std::string& selector, std::span<const SkippedItem> skipped) {
    const auto found = std::ranges::find_if(skipped, [&](const SkippedItem& item) {
        const std::string& place = item.source.place;
        return match_of(selector, place.substr(place.rfind('/') + 1), item.source) != Match::none;
    });
    return found != skipped.end() ? &*found : nullptr;
}

const std::string& preferred_name(const ImportedName& named) {
    return named.override_name.empty() ? named.name : named.override_name;
}

[[noreturn]] void fail_unknown_name(const TomlValue& value, std::string_view name, std::span<const LabelIndex> known,
                                    std::string_view what, const SkippedItem* skipped) {
    const std::string missing =
        fmt::format("the file has no {} {} {}", what, is_pattern(name) ? "that matches" : "named", in_quotes(name));
    if (skipped != nullptr) value.fail(fmt::format("{}, since that was skipped: {}", missing, skipped->why));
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
        const std::string& place = place_of(named);
        const bool keeps_name = is_unique || place.empty() || !named.override_name.empty();
        if (!place.empty()) {
            names.add_alias(place, names.size());
            local.emplace(place, names.size());
        }
        given.push_back(names.add_unique(keeps_name ? preferred_name(named) : place));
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
                            index_by_label(items, &ImportedName::override_name), index_by_label(items, place_of)};
    const auto find_label = [&](std::string_view name) {
        return std::ranges::find_if(labels, [&](const LabelIndex& some) { return some.contains(name); });
    };
    std::vector<std::string_view> names = section->keys();
    std::ranges::stable_sort(names, {}, [&](std::string_view name) {
        return find_label(name) == labels.end() ? -1 : find_label(name) - labels.begin();
    });
    for (const std::string_view name : names) {
        const TomlValue value = section->find(name).value_or(*section);
        const auto* const match = find_label(name);
        const std::string selector(name);
        const auto matches = match != labels.end() ? match->at(name) : matching_pattern(items, selector);
        if (matches.empty()) {
            // The importer has already left out what `skip` names.
            const SkippedItem* const left_out = find_skipped(selector, skipped);
            if (left_out == nullptr || !value.find("skip")) fail_unknown_name(value, name, labels, what, left_out);
        }
        const TomlTable table(value, known);
        for (const std::size_t named : matches) overrides[named].push_back(table);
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
