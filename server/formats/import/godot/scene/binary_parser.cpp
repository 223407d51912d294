#include "server/formats/import/godot/scene/binary_parser.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "server/formats/import/godot/scene/binary_reader.hpp"
#include "server/formats/import/godot/scene/limits.hpp"
#include "server/formats/import/godot/scene/packed_scene.hpp"

namespace helipad::formats::godot {
namespace {

constexpr std::uint32_t newest_format = 6;
constexpr std::uint32_t has_uids = 2, has_double_reals = 4, has_script_class = 8;
constexpr std::uint32_t high_bit = 1U << 31U;

// A real is a float, except in a Godot that was built with doubles.
enum class Component : std::uint8_t { real, float32, float64, int32, int64 };

struct NumericType {
    std::uint32_t id;
    std::string_view name;
    Component component;
    std::size_t width;
};

constexpr std::array<NumericType, 25> numeric_types{{
    {10, "Vector2", Component::real, 2},
    {11, "Rect2", Component::real, 4},
    {12, "Vector3", Component::real, 3},
    {13, "Plane", Component::real, 4},
    {14, "Quaternion", Component::real, 4},
    {15, "AABB", Component::real, 6},
    {16, "Basis", Component::real, 9},
    {17, "Transform3D", Component::real, 12},
    {18, "Transform2D", Component::real, 6},
    {20, "Color", Component::float32, 4},
    {23, "RID", Component::int32, 1},
    {32, "PackedInt32Array", Component::int32, 1},
    {33, "PackedFloat32Array", Component::float32, 1},
    {35, "PackedVector3Array", Component::real, 3},
    {36, "PackedColorArray", Component::float32, 4},
    {37, "PackedVector2Array", Component::real, 2},
    {45, "Vector2i", Component::int32, 2},
    {46, "Rect2i", Component::int32, 4},
    {47, "Vector3i", Component::int32, 3},
    {48, "PackedInt64Array", Component::int64, 1},
    {49, "PackedFloat64Array", Component::float64, 1},
    {50, "Vector4", Component::real, 4},
    {51, "Vector4i", Component::int32, 4},
    {52, "Projection", Component::real, 16},
    {53, "PackedVector4Array", Component::real, 4},
}};

enum class TypeId : std::uint32_t {  // NOLINT(performance-enum-size): it holds whatever the file has
    nil = 1,
    boolean = 2,
    int32 = 3,
    real = 4,
    string = 5,
    node_path = 22,
    object = 24,
    dictionary = 26,
    array = 30,
    bytes = 31,
    strings = 34,
    int64 = 40,
    float64 = 41,
    callable = 42,
    signal = 43,
    string_name = 44,
};

// In base 34, where a to y come before 0 to 8.
std::string uid_text(std::int64_t id) {
    if (id < 0) return {};
    constexpr std::string_view digits = "abcdefghijklmnopqrstuvwxy012345678";
    std::string text;
    for (auto rest = static_cast<std::uint64_t>(id); rest > 0 || text.empty(); rest /= digits.size())
        text.insert(text.begin(), digits[rest % digits.size()]);
    return "uid://" + text;
}

// The number that the text format would write: 0.1, and not 0.10000000149.
double as_written(float number) {
    const std::string text = fmt::format("{}", number);
    double result = number;
    std::from_chars(text.data(), text.data() + text.size(), result);
    return result;
}

bool is_only_presented(std::string_view type) {
    return type == "ArrayMesh" || type == "Image" || type.find("Texture") != std::string_view::npos ||
           type.starts_with("Audio") || type.starts_with("Font") || type.starts_with("Lightmap") ||
           type == "VoxelGIData" || type == "MultiMesh" || type == "NavigationMesh";
}

struct BinaryHeader {
    std::string type, uid;
    std::uint32_t flags = 0;
};

BinaryHeader read_header(BinaryReader& reader, const std::filesystem::path& file) {
    constexpr std::size_t reserved_words = 11;
    reader.is_big_endian = reader.word() != 0;
    reader.word();
    const std::uint32_t major = reader.word();
    const std::uint32_t minor = reader.word();
    const std::uint32_t format = reader.word();
    if (major > 4 || format > newest_format)
        throw InputError(file, 0,
                         fmt::format("this binary file is from Godot {}.{} (format {}), which is newer than the format "
                                     "{} of Godot 4 that Helipad reads; save it as text",
                                     major, minor, format, newest_format));
    if (major < 4)
        throw InputError(
            file, 0,
            fmt::format("this file is from Godot {}; convert the project with Godot 4, and save the file again",
                        major));
    BinaryHeader header{reader.text()};
    reader.read<std::uint64_t>();
    header.flags = reader.word();
    const auto uid = reader.read<std::int64_t>();
    if ((header.flags & has_uids) != 0) header.uid = uid_text(uid);
    if ((header.flags & has_script_class) != 0) reader.text();
    reader.take(reserved_words * sizeof(std::uint32_t));
    return header;
}

class BinaryParser {
public:
    BinaryParser(BinaryReader reader, const std::filesystem::path& file, std::size_t& parsed_bytes)
        : reader_(reader), file_(file), parsed_bytes_(parsed_bytes), header_(read_header(reader_, file)) {}

    std::vector<FileSection> sections() && {
        const bool is_scene = header_.type == "PackedScene";
        add_section(is_scene ? "gd_scene" : "gd_resource").attributes["type"] = Variant::of(header_.type);
        for (std::size_t left = length(4); left > 0; --left) names_.push_back(counted(reader_.text()));
        for (std::size_t i = 0, count = length(8); i < count; ++i) {
            VariantMap& attributes = add_section("ext_resource").attributes;
            attributes["id"] = Variant::of(std::to_string(i));
            attributes["type"] = Variant::of(counted(reader_.text()));
            attributes["path"] = Variant::of(counted(reader_.text()));
            if ((header_.flags & has_uids) != 0)
                attributes["uid"] = Variant::of(uid_text(reader_.read<std::int64_t>()));
        }
        std::vector<std::uint64_t> offsets(length(12));
        if (offsets.empty()) reader_.fail_corrupt("it holds no resource");
        for (std::uint64_t& offset : offsets) {
            reader_.take(reader_.word());
            offset = reader_.read<std::uint64_t>();
        }
        for (std::size_t i = 0; i < offsets.size(); ++i) {
            reader_.seek(offsets[i]);
            read_resource(i + 1 < offsets.size() ? "sub_resource" : "resource", i);
        }
        if (is_scene) {
            const Variant bundle = std::move(sections_.back().properties["_bundled"]);
            sections_.pop_back();
            unpack_scene(bundle, file_, parsed_bytes_, sections_);
        }
        return std::move(sections_);
    }

private:
    void count(std::size_t bytes) { count_parsed_bytes(parsed_bytes_, bytes, file_); }

    std::string counted(std::string text) {
        count(sizeof(Variant) + text.size());
        return text;
    }

    std::size_t length(std::size_t item_bytes) {
        return reader_.checked_length(reader_.word() & ~high_bit, item_bytes);
    }

    FileSection& add_section(std::string_view tag) {
        count(sizeof(FileSection) + 4 * sizeof(Variant));
        return sections_.emplace_back(FileSection{std::string(tag)});
    }

    void read_resource(std::string_view tag, std::size_t index) {
        FileSection& section = add_section(tag);
        const std::string type = counted(reader_.text());
        section.attributes["id"] = Variant::of(std::to_string(index));
        section.attributes["type"] = Variant::of(type);
        for (std::size_t left = is_only_presented(type) ? 0 : length(8); left > 0; --left) {
            std::string key = name();
            Variant item = value(0);
            // Text leaves out what is null.
            if (item.type != Variant::Type::nil) section.properties[std::move(key)] = std::move(item);
        }
    }

    std::string name() {
        const std::uint32_t id = reader_.word();
        if ((id & high_bit) != 0) return counted(reader_.text(id & ~high_bit));
        if (id >= names_.size()) reader_.fail_corrupt("a name is not in its table");
        return counted(names_[id]);
    }

    double number(Component component, bool is_packed = false) {
        if (component == Component::int32) return reader_.read<std::int32_t>();
        if (component == Component::int64) return static_cast<double>(reader_.read<std::int64_t>());
        if (component == Component::float64 ||
            (component == Component::real && (header_.flags & has_double_reals) != 0))
            return reader_.read<double>();
        const auto single = reader_.read<float>();
        return is_packed ? single : as_written(single);
    }

    Variant numeric_value(std::uint32_t id) {
        const auto* type = std::ranges::find(numeric_types, id, &NumericType::id);
        if (type == numeric_types.end()) reader_.fail_corrupt(fmt::format("a value has the unknown type {}", id));
        const bool is_packed = type->name.starts_with("Packed");
        const std::size_t size = type->width * (is_packed ? length(4 * type->width) : 1);
        count(size * sizeof(double));
        std::vector<double> numbers(size);
        for (double& each : numbers) each = number(type->component, is_packed);
        return Variant::call(std::string(type->name), std::move(numbers));
    }

    Variant node_path() {
        constexpr std::uint16_t is_absolute = 0x8000;
        const auto names = reader_.read<std::uint16_t>();
        const auto subnames = reader_.read<std::uint16_t>();
        std::string path = (subnames & is_absolute) != 0 ? "/" : "";
        for (int i = 0; i < names; ++i) path += (i > 0 ? "/" : "") + name();
        for (int i = 0; i < (subnames & ~is_absolute); ++i) path += ":" + name();
        return Variant::call("NodePath", std::move(path));
    }

    Variant object() {
        const std::uint32_t place = reader_.word();
        if (place == 0) return {};
        if (place != 2 && place != 3) reader_.fail_corrupt("a reference is of an unknown kind");
        return Variant::call(place == 2 ? "SubResource" : "ExtResource", std::to_string(reader_.word()));
    }

    Variant collection(Variant::Type type, std::size_t size, std::size_t depth) {
        Variant result{.type = type};
        for (std::size_t i = 0; i < size; ++i) result.items.push_back(value(depth + 1));
        return result;
    }

    Variant bytes() {
        const std::size_t size = length(1);
        count(size);
        Variant result{.type = Variant::Type::bytes, .text = std::string(reader_.take(size))};
        reader_.take((4 - size % 4) % 4);
        return result;
    }

    Variant strings() {
        Variant result{.type = Variant::Type::call, .text = "PackedStringArray"};
        for (std::size_t left = length(4); left > 0; --left) {
            count(2 * sizeof(Variant));
            result.items.push_back(Variant::of(counted(reader_.text())));
        }
        return result;
    }

    Variant value(std::size_t depth) {
        if (depth > max_value_depth)
            reader_.fail_corrupt(fmt::format("values are nested more than {} deep", max_value_depth));
        count(2 * sizeof(Variant));
        const std::uint32_t id = reader_.word();
        switch (static_cast<TypeId>(id)) {
            case TypeId::nil:
            case TypeId::callable:
            case TypeId::signal:
                return {};
            case TypeId::boolean:
                return {.type = Variant::Type::boolean, .number = reader_.word() != 0 ? 1.0 : 0.0};
            case TypeId::int32:
                return Variant::of(number(Component::int32));
            case TypeId::int64:
                return Variant::of(number(Component::int64));
            case TypeId::real:
                return Variant::of(number(Component::real));
            case TypeId::float64:
                return Variant::of(number(Component::float64));
            case TypeId::string:
            case TypeId::string_name:
                return Variant::of(counted(reader_.text()));
            case TypeId::node_path:
                return node_path();
            case TypeId::object:
                return object();
            case TypeId::dictionary:
                return collection(Variant::Type::dictionary, 2 * length(8), depth);
            case TypeId::array:
                return collection(Variant::Type::array, length(4), depth);
            case TypeId::bytes:
                return bytes();
            case TypeId::strings:
                return strings();
        }
        return numeric_value(id);
    }

    BinaryReader reader_;
    const std::filesystem::path& file_;
    std::size_t& parsed_bytes_;
    BinaryHeader header_;
    std::vector<std::string> names_;
    std::vector<FileSection> sections_;
};

// A compressed file's offsets count from the start of what it holds, which has no magic number of its own.
BinaryReader open_reader(std::string_view bytes, const std::filesystem::path& file, std::size_t max_bytes,
                         std::string& inflated) {
    if (bytes.starts_with("RSCC")) return {inflated = inflate_resource(bytes, file, max_bytes), file};
    BinaryReader reader(bytes, file);
    reader.seek(4);
    return reader;
}

}  // namespace

std::vector<FileSection> parse_binary(std::string_view bytes, const std::filesystem::path& file,
                                      std::size_t& parsed_bytes) {
    std::string inflated;
    return BinaryParser(open_reader(bytes, file, max_text_bytes, inflated), file, parsed_bytes).sections();
}

std::string binary_uid(std::string_view start) {
    const std::filesystem::path file;
    try {
        std::string inflated;
        BinaryReader reader = open_reader(start, file, 1024, inflated);
        return read_header(reader, file).uid;
    } catch (const InputError&) {
        return {};
    }
}

}  // namespace helipad::formats::godot
