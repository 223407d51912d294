#include "server/formats/world_file/scripts/source_map.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include <absl/strings/escaping.h>
#include <nlohmann/json.hpp>

#include "core/base/input_error.hpp"

// Source Map, revision 3.
namespace helipad::formats {
namespace {

constexpr std::size_t max_map_bytes = std::size_t{8} << 20U;

// Takes one number from the front. Each digit has five bits of it, and the lowest of all is the sign.
std::int64_t take_vlq(std::string_view& text) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    constexpr unsigned digit_bits = 5;
    constexpr std::uint64_t continues = 1U << digit_bits;
    std::uint64_t bits = 0;
    for (unsigned shift = 0; shift < 32 && !text.empty(); shift += digit_bits) {
        const std::size_t digit = digits.find(text.front());
        if (digit == std::string_view::npos) break;
        text.remove_prefix(1);
        bits |= (digit % continues) << shift;
        if (digit < continues) return static_cast<std::int64_t>(bits >> 1U) * ((bits & 1U) != 0 ? -1 : 1);
    }
    throw InputError("its mappings are malformed");
}

void read_mappings(std::string_view mappings, sim::SourceMap& map) {
    // A built column, a file, and a line and a column in that. Each is given as a change from the one before.
    std::array<std::uint32_t, 4> fields{};
    std::uint32_t line = 0;
    for (const auto segments : std::views::split(mappings, ';')) {
        fields[0] = 0;
        for (const auto segment : std::views::split(segments, ',')) {
            std::string_view text(segment.begin(), segment.end());
            std::size_t count = 0;
            for (; count < fields.size() && !text.empty(); ++count)
                fields.at(count) += static_cast<std::uint32_t>(take_vlq(text));
            if (count < fields.size()) continue;
            if (fields[1] >= map.files.size()) throw InputError("its mappings name a source that it lacks");
            map.segments.push_back({{line, fields[0]}, {fields[2], fields[3]}, fields[1]});
        }
        ++line;
    }
    std::ranges::stable_sort(map.segments, {}, &sim::SourceMap::Segment::built);
}

sim::SourceMap parse_source_map(const std::string& text, const std::filesystem::path& folder) {
    sim::SourceMap map;
    try {
        const auto json = nlohmann::json::parse(text);
        const std::filesystem::path root = folder / json.value("sourceRoot", "");
        for (const auto& source : json.at("sources"))
            map.files.push_back((root / source.get<std::string>()).lexically_normal().string());
        read_mappings(json.at("mappings").get_ref<const std::string&>(), map);
    } catch (const nlohmann::json::exception&) {
        throw InputError("it is not a JSON object with sources and mappings");
    }
    return map;
}

}  // namespace

sim::SourceMap read_source_map(const sim::ScriptDef& script, const std::filesystem::path& file, FileSource& files) {
    constexpr std::string_view marker = "\n//# sourceMappingURL=";
    const std::size_t start = script.source.rfind(marker);
    if (start == std::string::npos) return {};
    std::string_view url = std::string_view(script.source).substr(start + marker.size());
    url = url.substr(0, url.find_first_of("\r\n"));
    const std::filesystem::path shown_folder = std::filesystem::path(script.file).parent_path();
    if (!url.starts_with("data:")) {
        const std::filesystem::path map_file = files.normal_path(files.resolve(file.parent_path(), url));
        files.depend_on(map_file);
        return parse_source_map(files.read_text(map_file, max_map_bytes), (shown_folder / url).parent_path());
    }
    std::string json;
    if (!absl::Base64Unescape(url.substr(url.find(',') + 1), &json)) throw InputError("it is not in base64");
    return parse_source_map(json, shown_folder);
}

}  // namespace helipad::formats
