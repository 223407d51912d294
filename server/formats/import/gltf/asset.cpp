#include "server/formats/import/gltf/asset.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <boost/url/pct_string_view.hpp>
#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "core/base/little_endian.hpp"
#include "core/base/text_decoding.hpp"
#include "server/formats/import/gltf/limits.hpp"
#include "server/formats/import/level/editor_file.hpp"
#include "server/formats/import/level/editor_json.hpp"

namespace helipad::formats::gltf {
namespace {

using nlohmann::json;

constexpr std::string_view wrong_version = "this is glTF {}, and only glTF 2 can be read; export it as glTF 2.0";

std::optional<std::size_t> as_unsigned(const json& value) {
    const double number = value.is_number() ? value.get<double>() : -1;
    if (number < 0 || number > 4e9 || number != std::floor(number)) return std::nullopt;
    return static_cast<std::size_t>(number);
}

// Some exporters write a file's name without escaping it, so what is no valid URI is taken as it stands.
std::string path_in(const std::string& uri) {
    const auto escaped = boost::urls::make_pct_string_view(uri);
    std::string path = escaped && uri.find("%00") == std::string::npos ? escaped->decode() : uri;
    std::ranges::replace(path, '\\', '/');
    return path;
}

}  // namespace

const json& member(const json& holder, std::string_view key) {
    static const json absent;
    const auto found = holder.find(key);
    return found == holder.end() ? absent : *found;
}

std::string text_of(const json& holder, std::string_view key) {
    const json& value = member(holder, key);
    return value.is_string() ? value.get<std::string>() : "";
}

std::span<const json> list_of(const json& holder, std::string_view key) {
    const json& value = member(holder, key);
    if (!value.is_array()) return {};
    return value.get_ref<const json::array_t&>();
}

GltfAsset::GltfAsset(std::string bytes, std::filesystem::path file, FileSource& files)
    : file_(std::move(file)), files_(files), bytes_(std::move(bytes)), bytes_read_(bytes_.size()) {
    std::string text = bytes_.starts_with("glTF") ? split_glb() : std::exchange(bytes_, {});
    root_ = parse_editor_json(decode_text(std::move(text), file_), file_);
    check_version();
}

std::string GltfAsset::split_glb() {
    constexpr std::size_t header = 12;
    constexpr std::size_t chunk_header = 8;
    std::string_view rest = bytes_;
    if (rest.size() >= header && uint32_at(rest, 4) != 2) fail(fmt::format(wrong_version, uint32_at(rest, 4)));
    if (rest.size() < header || uint32_at(rest, 8) > rest.size()) fail_invalid("the file is cut short");
    rest = rest.substr(0, std::max<std::size_t>(uint32_at(rest, 8), header)).substr(header);
    std::optional<std::string_view> text;
    while (rest.size() >= chunk_header) {
        const std::size_t size = uint32_at(rest, 0);
        if (size > rest.size() - chunk_header) fail_invalid("a chunk runs past the end of the file");
        if (!text && rest.substr(4).starts_with("JSON")) text = rest.substr(chunk_header, size);
        if (!binary_chunk_ && rest.substr(4).starts_with("BIN")) binary_chunk_ = rest.substr(chunk_header, size);
        rest.remove_prefix(std::min(rest.size(), chunk_header + (size + 3) / 4 * 4));
    }
    if (!text) fail_invalid("it has no JSON chunk");
    return std::string(text->substr(0, text->find_last_not_of('\0') + 1));
}

void GltfAsset::check_version() const {
    const json& version = member(member(root_, "asset"), "version");
    if (member(root_, "nodes").is_object() || member(root_, "meshes").is_object()) fail(fmt::format(wrong_version, 1));
    if (!version.is_string() && !version.is_number()) fail("this is no glTF file: it has no asset.version");
    const std::string text = version.is_string() ? version.get<std::string>() : version.dump();
    if (text != "2" && !text.starts_with("2.")) fail(fmt::format(wrong_version, text.substr(0, 16)));
}

std::size_t GltfAsset::checked_index(std::string_view list, const json& index) const {
    const std::span<const json> items = list_of(root_, list);
    const std::optional<std::size_t> place = as_unsigned(index);
    if (!place) fail_invalid(fmt::format("an index into \"{}\" is missing, or no whole number", list));
    if (*place >= items.size() || !items[*place].is_object())
        fail_invalid(fmt::format("{}[{}] is used, but does not exist", list, *place));
    return *place;
}

const json& GltfAsset::item(std::string_view list, const json& index) const {
    return list_of(root_, list)[checked_index(list, index)];
}

std::span<const json> GltfAsset::checked_list(const json& holder, std::string_view key) const {
    const json& value = member(holder, key);
    if (!value.is_null() && !value.is_array()) fail_invalid(fmt::format("a \"{}\" is no list", key));
    return list_of(holder, key);
}

std::size_t GltfAsset::unsigned_member(const json& holder, std::string_view key,
                                       std::optional<std::size_t> fallback) const {
    const json& value = member(holder, key);
    const std::optional<std::size_t> number = value.is_null() ? fallback : as_unsigned(value);
    if (!number) fail_invalid(fmt::format("a \"{}\" is missing, or no whole number from 0 to 4000000000", key));
    return *number;
}

std::string_view GltfAsset::view_bytes(const json& view) {
    const std::size_t index = checked_index("buffers", member(view, "buffer"));
    const json& buffer = list_of(root_, "buffers")[index];
    const bool in_chunk = !buffer.contains("uri");
    if (in_chunk && (index != 0 || !binary_chunk_)) fail_invalid(fmt::format("buffers[{}] has no data", index));
    if (!in_chunk && !buffers_.contains(index)) buffers_[index] = read_buffer(text_of(buffer, "uri"));
    const std::string_view bytes = in_chunk ? *binary_chunk_ : buffers_[index];
    const std::size_t offset = unsigned_member(view, "byteOffset", 0);
    const std::size_t size = unsigned_member(view, "byteLength");
    if (offset + size > bytes.size())
        fail_invalid(fmt::format("buffers[{}] has {} bytes, but {} are needed", index, bytes.size(), offset + size));
    return bytes.substr(offset, size);
}

std::string GltfAsset::read_buffer(const std::string& uri) {
    if (uri.starts_with("data:")) {
        std::optional<std::string> bytes = from_base64(std::string_view(uri).substr(uri.find(',') + 1));
        if (!bytes) fail_invalid("an embedded buffer is not base64");
        return std::move(*bytes);
    }
    if (uri.find("://") != std::string::npos)
        fail(fmt::format("the buffer \"{}\" is not a local file; put it beside this one, or export a .glb", uri));
    const std::filesystem::path file = files_.resolve(file_.parent_path(), path_in(uri));
    files_.depend_on(file);
    if (!files_.status(file).exists())
        fail(fmt::format("the buffer \"{}\", which holds meshes, is missing; put it at {}, or export a .glb", uri,
                         file.string()));
    std::string bytes = read_editor_file(files_, file, max_asset_bytes);
    bytes_read_ += bytes.size();
    if (bytes_read_ > max_asset_bytes)
        fail(fmt::format("with its buffers it is larger than the limit of {} bytes", max_asset_bytes));
    return bytes;
}

void GltfAsset::fail(std::string_view why) const {
    throw InputError(file_, 0, why);
}

void GltfAsset::fail_invalid(std::string_view fault) const {
    fail(fmt::format("this glTF file is damaged: {}; export it again", fault));
}

}  // namespace helipad::formats::gltf
