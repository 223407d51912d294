#include "server/formats/import/tiled/map_reader.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <memory>
#include <numbers>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "server/formats/import/level/editor_file.hpp"
#include "server/formats/import/level/editor_json.hpp"
#include "server/formats/import/tiled/cell_data.hpp"
#include "server/formats/import/tiled/element_reader.hpp"
#include "server/formats/import/tiled/encoding.hpp"
#include "server/formats/import/tiled/limits.hpp"
#include "server/formats/import/tiled/properties.hpp"
#include "server/formats/import/tiled/tileset.hpp"
#include "server/formats/import/tiled/xml.hpp"

namespace helipad::formats::tiled {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

// The content tells XML from JSON, whatever the file is called. An old file has no type, and is recognized by
// `required_key`.
json parse_document(std::string bytes, const fs::path& file, std::string_view type, std::string_view required_key) {
    std::string text = decode_declared(std::move(bytes), file);
    const std::size_t start = text.find_first_not_of(" \t\n");
    if (start == std::string::npos)
        fail_at({file}, fmt::format("the file is empty; save the {} again from Tiled", type));
    if (text[start] != '<' && text[start] != '{')
        fail_at({file}, fmt::format("this is neither XML nor JSON, so it is no Tiled {}", type));
    json root = text[start] == '<' ? xml_as_json(std::move(text), file) : parse_editor_json(text, file, "data");
    const json found = root.value("type", json());
    if (found == "tileset" || found == "template" || found == "map") {
        if (found == type) return root;
        fail_at({file}, fmt::format("this is a Tiled {}, where a {} is needed", found.get<std::string>(), type));
    }
    if (!found.is_null() || !root.contains(required_key)) fail_at({file}, fmt::format("this is no Tiled {}", type));
    return root;
}

std::vector<Vec2> points_in_text(std::string_view text, const SourceLocation& source) {
    std::vector<Vec2> points;
    while (!text.empty()) {
        const std::string_view point = text.substr(0, text.find(' '));
        text.remove_prefix(std::min(point.size() + 1, text.size()));
        if (point.empty()) continue;
        const std::size_t comma = point.find(',');
        const std::optional<double> x = parse_double(point.substr(0, comma));
        const std::optional<double> y = parse_double(point.substr(comma + 1));
        if (comma == std::string_view::npos || !x || !y || std::max(std::abs(*x), std::abs(*y)) > max_pixels)
            fail_at(source, fmt::format("point {} must be two numbers within ±{:.0f}", points.size() + 1, max_pixels));
        points.push_back({*x, *y});
    }
    return points;
}

void read_object_shape(const ElementReader& element, TiledObject& object) {
    constexpr std::pair<std::string_view, ObjectShape> forms[] = {
        {"ellipse", ObjectShape::ellipse}, {"capsule", ObjectShape::capsule}, {"point", ObjectShape::point},
        {"text", ObjectShape::text},       {"polygon", ObjectShape::polygon}, {"polyline", ObjectShape::polyline}};
    for (const auto& [key, form] : forms) {
        if (!element.boolean(key)) continue;
        object.shape = form;
        object.points.clear();
        if (form != ObjectShape::polygon && form != ObjectShape::polyline) continue;
        if (element.find(key)->is_string()) {
            object.points = points_in_text(element.text(key), element.source());
            continue;
        }
        for (const json& point : element.list(key)) object.points.push_back(element.child(point).vec2("x", "y"));
    }
}

class MapReader {
public:
    MapReader(const fs::path& file, FileSource& files, ImportBudget& budget)
        : map_folder_(file.parent_path()), files_(files), budget_(budget) {
        map_.source = {file};
    }

    TiledMap read(const json& document) && {
        const ElementReader root(document, map_.source, files_);
        const std::string orientation = root.text("orientation", "orthogonal");
        if (orientation != "orthogonal")
            fail_at(root.source(),
                    fmt::format("this map is {}, and only orthogonal maps can be read; lay out the level "
                                "in a map whose Orientation is Orthogonal",
                                orientation));
        map_.source = root.source();
        map_.tile_size = {static_cast<double>(root.integer("tilewidth", 1, 1'000'000)),
                          static_cast<double>(root.integer("tileheight", 1, 1'000'000))};
        map_.properties = read_properties(root, {});
        infinite_ = root.boolean("infinite");
        const auto cells = [&](std::string_view key) {
            return static_cast<std::int32_t>(std::clamp(root.number(key), 0.0, 1e6));
        };
        if (!infinite_) map_.size = {cells("width"), cells("height")};
        for (const json& tileset : root.list("tilesets")) add_tileset(root.child(tileset), {}, map_.tilesets);
        read_layers(root, {});
        return std::move(map_);
    }

private:
    // Paths here start from the map's folder.
    json load(const fs::path& path, const SourceLocation& user, std::string_view type, std::string_view required_key) {
        const fs::path file = files_.resolve(map_folder_, path);
        files_.depend_on(file);
        if (!files_.status(file).exists())
            fail_at(user, fmt::format("the {} \"{}\" is missing; put it at {}, or {} in Tiled", type, path.string(),
                                      file.string(), type == "tileset" ? "embed it" : "detach its objects"));
        if (++files_read_ > max_map_files)
            fail_at(user, fmt::format("the map names more than the limit of {} files", max_map_files));
        // A template has a tileset, whose shapes may come from templates.
        if (open_.size() >= 8 || !open_.insert(path).second)
            fail_at(user, fmt::format("the {} \"{}\" includes itself, or is nested too deeply", type, path.string()));
        std::string bytes = read_editor_file(files_, file, max_file_bytes);
        budget_.count_bytes(bytes.size(), user);
        return parse_document(std::move(bytes), file, type, required_key);
    }

    std::shared_ptr<const Tileset> tileset_from(const ElementReader& element, const fs::path& folder) {
        const auto read_shape = [&](const ElementReader& shape) { return read_object(shape, folder, {}); };
        Tileset tileset = read_tileset(element.child(element.element(), element.text("name")), folder, read_shape);
        return std::make_shared<const Tileset>(std::move(tileset));
    }

    void add_tileset(const ElementReader& element, const fs::path& folder, Tilesets& tilesets) {
        auto& slot = tilesets[static_cast<Gid>(element.integer("firstgid", 1, gid_mask))];
        if (element.find("source") == nullptr) {
            slot = map_.all_tilesets.emplace_back(tileset_from(element, folder));
            return;
        }
        const fs::path path = element.path("source", folder);
        if (!external_.contains(path)) {
            const json document = load(path, element.source(), "tileset", "tilewidth");
            external_[path] = map_.all_tilesets.emplace_back(
                tileset_from({document, {map_folder_ / path}, files_}, path.parent_path()));
            open_.erase(path);
        }
        slot = external_[path];
    }

    const TiledObject& template_of(const ElementReader& user, const fs::path& folder) {
        const fs::path path = user.path("template", folder);
        if (const auto known = templates_.find(path); known != templates_.end()) return known->second;
        const json document = load(path, user.source(), "template", "object");
        const ElementReader root(document, {map_folder_ / path}, files_);
        Tilesets tilesets;
        if (const json* tileset = root.find("tileset")) add_tileset(root.child(*tileset), path.parent_path(), tilesets);
        const json* element = root.find("object");
        if (element == nullptr) fail_at(root.source(), "the template holds no object; save it again from Tiled");
        TiledObject object = read_object(root.child(*element), path.parent_path(), tilesets);
        open_.erase(path);
        return templates_[path] = std::move(object);
    }

    TiledObject read_object(const ElementReader& unnamed, const fs::path& folder, const Tilesets& tilesets) {
        budget_.count_object(unnamed.source());
        TiledObject object = unnamed.find("template") == nullptr ? TiledObject{} : template_of(unnamed, folder);
        object.id = static_cast<std::uint64_t>(unnamed.integer("id", 0, std::numeric_limits<std::uint32_t>::max()));
        if (std::string name = unnamed.text("name"); !name.empty()) object.name = std::move(name);
        const ElementReader element =
            unnamed.child(unnamed.element(), object.name.empty() ? fmt::format("object {}", object.id) : object.name);
        object.source = element.source();
        object.class_name = element.class_name(object.class_name);
        object.position = element.vec2("x", "y");
        object.size = element.vec2("width", "height", object.size);
        if (element.find("rotation") != nullptr) object.rotation = element.number("rotation") * std::numbers::pi / 180;
        read_object_shape(element, object);
        const auto gid = static_cast<Gid>(element.integer("gid", 0, std::numeric_limits<Gid>::max()));
        if ((gid & gid_mask) != 0) object.tile = resolve_gid(gid, tilesets, object.source);
        merge_json(object.properties, read_properties(element, folder));
        budget_.count_bytes(approximate_bytes(object.properties) + object.points.size() * sizeof(Vec2) +
                                object.name.size() + object.class_name.size() + object.source.place.size(),
                            object.source);
        return object;
    }

    void read_layers(const ElementReader& holder, const TiledLayer& group) {
        for (const json& child : holder.list("layers")) {
            const std::string name = holder.child(child).text("name");
            const ElementReader element = holder.child(child, name.empty() ? "unnamed layer" : name);
            TiledLayer layer = group;
            layer.source = element.source();
            layer.name = name.empty() ? "layer" : name;
            if (std::string own = element.text("class"); !own.empty()) layer.class_name = std::move(own);
            layer.offset = group.offset + element.vec2("offsetx", "offsety");
            merge_json(layer.properties, read_properties(element, {}));
            budget_.count_bytes(
                1024 + approximate_bytes(layer.properties) + layer.class_name.size() + layer.source.place.size(),
                layer.source);
            if (element.text("type") == "group") {
                read_layers(element, layer);
            } else {
                read_content(element, layer);
                map_.layers.push_back(std::move(layer));
            }
        }
    }

    void read_content(const ElementReader& element, TiledLayer& layer) {
        const std::string type = element.text("type");
        if (type == "tilelayer") {
            layer.blocks = read_cells(element, infinite_, budget_);
        } else if (type == "objectgroup") {
            layer.type = LayerType::objects;
            for (const json& object : element.list("objects"))
                layer.objects.push_back(read_object(element.child(object), {}, map_.tilesets));
        } else if (type == "imagelayer") {
            layer.type = LayerType::image;
        } else {
            fail_at(layer.source, fmt::format("\"{}\" is no known type of layer", type));
        }
    }

    fs::path map_folder_;
    FileSource& files_;
    std::size_t files_read_ = 0;  // besides the map
    ImportBudget& budget_;
    TiledMap map_;
    bool infinite_ = false;
    std::map<fs::path, std::shared_ptr<const Tileset>> external_;
    std::map<fs::path, TiledObject> templates_;
    std::set<fs::path> open_;
};

}  // namespace

TiledMap read_map(std::string bytes, const fs::path& file, FileSource& files, ImportBudget& budget) {
    const json document = parse_document(std::move(bytes), file, "map", "layers");
    return MapReader(file, files, budget).read(document);
}

}  // namespace helipad::formats::tiled
