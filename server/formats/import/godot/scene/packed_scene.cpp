#include "server/formats/import/godot/scene/packed_scene.hpp"

#include <cstdint>
#include <span>

#include "server/formats/import/godot/scene/binary_reader.hpp"

namespace helipad::formats::godot {
namespace {

// The nodes are one list of numbers, most of them indices in other lists, with flags in their high bits.
constexpr std::int32_t absent = 0x7fffffff;
constexpr std::int32_t flag = 1 << 30;  // a parent is a path, or an instance is a placeholder
constexpr std::int32_t index_mask = (1 << 24) - 1;
constexpr std::int32_t name_mask = (1 << 18) - 1;

std::size_t bytes_of(const Variant& value) {
    std::size_t bytes = 2 * sizeof(Variant) + value.text.size() + sizeof(double) * value.numbers.size();
    for (const Variant& item : value.items) bytes += bytes_of(item);
    return bytes;
}

class SceneUnpacker {
public:
    SceneUnpacker(const Variant& bundle, const std::filesystem::path& file, std::size_t& parsed_bytes)
        : bundle_(bundle),
          file_(file),
          parsed_bytes_(parsed_bytes),
          names_(entry("names")),
          values_(entry("variants")),
          parent_paths_(entry("node_paths")),
          id_paths_(entry("id_paths")),
          ids_(entry("node_ids").numbers),
          base_scene_(entry("base_scene")),
          numbers_(entry("nodes").numbers) {}

    [[nodiscard]] bool has_next() const { return !numbers_.empty(); }

    FileSection next_node() {
        FileSection node{"node"};
        const std::string parent_path = read_parent(node);
        next();  // its owner
        if (const std::int32_t type = next(); type != absent) node.attributes["type"] = copy(names_, type);
        const Variant& name = node.attributes["name"] = copy(names_, next() & name_mask);
        if (const std::int32_t instance = next(); instance >= 0)
            node.attributes[(instance & flag) != 0 ? "instance_placeholder" : "instance"] =
                copy(values_, instance & index_mask);
        if (paths_.empty() && base_scene_.type == Variant::Type::number)
            node.attributes["instance"] = copy(values_, whole(base_scene_.number));
        if (paths_.size() < ids_.size() && ids_[paths_.size()] > 0)
            node.attributes["unique_id"] = Variant::of(ids_[paths_.size()]);
        for (std::int32_t left = next(); left > 0; --left) {
            std::string key = copy(names_, next() & index_mask).text;
            node.properties[std::move(key)] = copy(values_, next());
        }
        for (std::int32_t left = next(); left > 0; --left) {
            Variant& groups = node.attributes.try_emplace("groups", Variant::Type::array).first->second;
            groups.items.push_back(copy(names_, next()));
        }
        paths_.push_back(paths_.empty() ? "." : parent_path + "/" + name.text);
        count_parsed_bytes(parsed_bytes_, sizeof(FileSection) + 2 * paths_.back().size(), file_);
        return node;
    }

private:
    [[noreturn]] void fail() const { BinaryReader({}, file_).fail_corrupt("its list of nodes is invalid"); }

    [[nodiscard]] const Variant& entry(std::string_view key) const {
        static const Variant none;
        for (std::size_t i = 0; i + 1 < bundle_.items.size(); i += 2)
            if (bundle_.items[i].text == key) return bundle_.items[i + 1];
        return none;
    }

    [[nodiscard]] std::int32_t whole(double number) const {
        if (!(number >= INT32_MIN && number <= INT32_MAX)) fail();
        return static_cast<std::int32_t>(number);
    }

    std::int32_t next() {
        if (numbers_.empty()) fail();
        return whole(std::exchange(numbers_, numbers_.subspan(1)).front());
    }

    Variant copy(const Variant& list, std::int32_t index) {
        if (index < 0 || index >= std::ssize(list.items)) fail();
        const Variant& value = list.items[static_cast<std::size_t>(index)];
        count_parsed_bytes(parsed_bytes_, bytes_of(value), file_);
        return value;
    }

    std::string read_parent(FileSection& node) {
        const std::int32_t parent = next();
        if (parent < 0 || parent == absent) return {};
        const std::int32_t index = parent & index_mask;
        std::string path;
        if ((parent & flag) != 0) {
            const Variant written = copy(parent_paths_, index);
            if (written.items.empty()) fail();
            path = written.items.front().text;
            if (index < std::ssize(id_paths_.items)) node.attributes["parent_id_path"] = copy(id_paths_, index);
        } else {
            if (index >= std::ssize(paths_)) fail();
            path = paths_[static_cast<std::size_t>(index)];
        }
        node.attributes["parent"] = Variant::of(path);
        return path;
    }

    const Variant& bundle_;
    const std::filesystem::path& file_;
    std::size_t& parsed_bytes_;
    const Variant &names_, &values_, &parent_paths_, &id_paths_;
    std::span<const double> ids_;
    const Variant& base_scene_;
    std::span<const double> numbers_;  // those that are left
    std::vector<std::string> paths_;   // of the nodes so far
};

}  // namespace

void unpack_scene(const Variant& bundle, const std::filesystem::path& file, std::size_t& parsed_bytes,
                  std::vector<FileSection>& sections) {
    for (SceneUnpacker unpacker(bundle, file, parsed_bytes); unpacker.has_next();)
        sections.push_back(unpacker.next_node());
}

}  // namespace helipad::formats::godot
