#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "server/base/file_source.hpp"

namespace helipad::formats::gltf {

// Null if `holder` is not an object, or lacks the key.
const nlohmann::json& member(const nlohmann::json& holder, std::string_view key);
// Empty if the member is missing or has another type.
std::string text_of(const nlohmann::json& holder, std::string_view key);
std::span<const nlohmann::json> list_of(const nlohmann::json& holder, std::string_view key);

// A glTF 2 document and its buffers. Whatever is wrong with it throws InputError.
class GltfAsset {
public:
    GltfAsset(std::string bytes, std::filesystem::path file, FileSource& files);

    [[nodiscard]] const nlohmann::json& root() const { return root_; }
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }

    // Checks that `index` leads to an object in one of the root's lists, such as "nodes".
    [[nodiscard]] std::size_t checked_index(std::string_view list, const nlohmann::json& index) const;
    [[nodiscard]] const nlohmann::json& item(std::string_view list, const nlohmann::json& index) const;
    // As list_of, for a list whose loss would change the level.
    [[nodiscard]] std::span<const nlohmann::json> checked_list(const nlohmann::json& holder,
                                                               std::string_view key) const;
    // A whole number that is not negative.
    [[nodiscard]] std::size_t unsigned_member(const nlohmann::json& holder, std::string_view key,
                                              std::optional<std::size_t> fallback = std::nullopt) const;
    // A buffer is read when it is first needed, so one that holds only images or animations may be absent.
    std::string_view view_bytes(const nlohmann::json& view);

    [[noreturn]] void fail(std::string_view why) const;
    // For what breaks the specification.
    [[noreturn]] void fail_invalid(std::string_view fault) const;

private:
    std::string split_glb();
    void check_version() const;
    std::string read_buffer(const std::string& uri);

    std::filesystem::path file_;
    FileSource& files_;
    std::string bytes_;
    std::optional<std::string_view> binary_chunk_;
    nlohmann::json root_;
    std::map<std::size_t, std::string> buffers_;
    std::size_t bytes_read_;
};

}  // namespace helipad::formats::gltf
