#include "server/formats/tiled/reader.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <memory>
#include <numbers>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "server/formats/level/bytes.hpp"
#include "server/formats/level/json_text.hpp"
#include "server/formats/tiled/cells.hpp"
#include "server/formats/tiled/encoding.hpp"
#include "server/formats/tiled/fields.hpp"
#include "server/formats/tiled/limits.hpp"
#include "server/formats/tiled/properties.hpp"
#include "server/formats/tiled/tileset.hpp"
#include "server/formats/tiled/xml.hpp"

namespace helipad::formats::tiled {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

// The content tells XML from JSON, whatever the file is called. `telltale` is a key that shows what an old file is.
json parse_document(std::string bytes, const fs::path& file, std::string_view type, std::string_view telltale) {
    std::string text = decode_declared(std::move(bytes), file);
    const std::size_t start = text.find_first_not_of(" \t\n");
    if (start == std::string::npos)
        refuse({file}, fmt::format("the file is empty; save the {} again from Tiled", type));
    if (text[start] != '<' && text[start] != '{')
        refuse({file}, fmt::format("this is neither XML nor JSON, so it is no Tiled {}", type));
    json root = text[start] == '<' ? xml_as_json(std::move(text), file) : parse_editor_json(text, file, "data");
    const json found = root.value("type", json());
    if (found == "tileset" || found == "template" || found == "map") {
        if (found == type) return root;
        refuse({file}, fmt::format("this is a Tiled {}, where a {} is needed", found.get<std::string>(), type));
    }
    if (!found.is_null() || !root.contains(telltale)) refuse({file}, fmt::format("this is no Tiled {}", type));
    return root;
}

std::vector<Vec2> points_in_text(std::string_view text, const Source& source) {
    std::vector<Vec2> points;
    while (!text.empty()) {
        const std::string_view point = text.substr(0, text.find(' '));
        text.remove_prefix(std::min(point.size() + 1, text.size()));
        if (point.empty()) continue;
        const std::size_t comma = point.find(',');
        const std::optional<double> x = number_spelled(point.substr(0, comma));
        const std::optional<double> y = number_spelled(point.substr(comma + 1));
        if (comma == std::string_view::npos || !x || !y || std::max(std::abs(*x), std::abs(*y)) > max_pixels)
            refuse(source, fmt::format("point {} must be two numbers within ±{:.0f}", points.size() + 1, max_pixels));
        points.push_back({*x, *y});
    }
    return points;
}

void read_form(const Fields& element, Object& object) {
    constexpr std::pair<std::string_view, Form> forms[] = {{"ellipse", Form::ellipse}, {"capsule", Form::capsule},
                                                           {"point", Form::point},     {"text", Form::text},
                                                           {"polygon", Form::polygon}, {"polyline", Form::polyline}};
    for (const auto& [key, form] : forms) {
        if (!element.flag(key)) continue;
        object.form = form;
        object.points.clear();
        if (form != Form::polygon && form != Form::polyline) continue;
        if (element.find(key)->is_string()) {
            object.points = points_in_text(element.text(key), element.source());
            continue;
        }
        for (const json& point : element.list(key)) object.points.push_back(element.inner(point).pair("x", "y"));
    }
}

class MapReader {
public:
    MapReader(const fs::path& file, FileSource& files, Budget& budget)
        : home_(file.parent_path()), files_(files), budget_(budget) {
        map_.source = {file};
    }

    Map read(const json& document) && {
        const Fields root(document, map_.source, files_);
        const std::string orientation = root.text("orientation", "orthogonal");
        if (orientation != "orthogonal")
            refuse(root.source(), fmt::format("this map is {}, and only orthogonal maps can be read; lay out the level "
                                              "in a map whose Orientation is Orthogonal",
                                              orientation));
        map_.source = root.source();
        map_.tile_size = {static_cast<double>(root.whole("tilewidth", 1, 1'000'000)),
                          static_cast<double>(root.whole("tileheight", 1, 1'000'000))};
        map_.properties = read_properties(root, {});
        infinite_ = root.flag("infinite");
        for (const json& tileset : root.list("tilesets")) add_tileset(root.inner(tileset), {}, map_.tilesets);
        read_layers(root, {});
        return std::move(map_);
    }

private:
    // Paths here start from the map's folder.
    json load(const fs::path& path, const Source& user, std::string_view type, std::string_view telltale) {
        const fs::path file = files_.resolve(home_, path);
        files_.depend_on(file);
        if (!files_.status(file).exists())
            refuse(user, fmt::format("the {} \"{}\" is missing; put it at {}, or {} in Tiled", type, path.string(),
                                     file.string(), type == "tileset" ? "embed it" : "detach its objects"));
        if (++files_read_ > max_map_files)
            refuse(user, fmt::format("the map names more than the limit of {} files", max_map_files));
        // A template has a tileset, whose shapes may come from templates.
        if (open_.size() >= 8 || !open_.insert(path).second)
            refuse(user, fmt::format("the {} \"{}\" includes itself, or is nested too deeply", type, path.string()));
        std::string bytes = read_editor_file(files_, file, max_file_bytes);
        budget_.spend_bytes(bytes.size(), user);
        return parse_document(std::move(bytes), file, type, telltale);
    }

    std::shared_ptr<const Tileset> tileset_from(const Fields& element, const fs::path& folder) {
        const auto read_shape = [&](const Fields& shape) { return read_object(shape, folder, {}); };
        Tileset tileset = read_tileset(element.inner(element.element(), element.text("name")), folder, read_shape);
        return std::make_shared<const Tileset>(std::move(tileset));
    }

    void add_tileset(const Fields& element, const fs::path& folder, Tilesets& tilesets) {
        auto& slot = tilesets[static_cast<Gid>(element.whole("firstgid", 1, number_bits))];
        if (element.find("source") == nullptr) {
            slot = map_.all_tilesets.emplace_back(tileset_from(element, folder));
            return;
        }
        const fs::path path = element.path("source", folder);
        if (!external_.contains(path)) {
            const json document = load(path, element.source(), "tileset", "tilewidth");
            external_[path] =
                map_.all_tilesets.emplace_back(tileset_from({document, {home_ / path}, files_}, path.parent_path()));
            open_.erase(path);
        }
        slot = external_[path];
    }

    const Object& template_of(const Fields& user, const fs::path& folder) {
        const fs::path path = user.path("template", folder);
        if (const auto known = templates_.find(path); known != templates_.end()) return known->second;
        const json document = load(path, user.source(), "template", "object");
        const Fields root(document, {home_ / path}, files_);
        Tilesets tilesets;
        if (const json* tileset = root.find("tileset")) add_tileset(root.inner(*tileset), path.parent_path(), tilesets);
        const json* element = root.find("object");
        if (element == nullptr) refuse(root.source(), "the template holds no object; save it again from Tiled");
        Object object = read_object(root.inner(*element), path.parent_path(), tilesets);
        open_.erase(path);
        return templates_[path] = std::move(object);
    }

    Object read_object(const Fields& unnamed, const fs::path& folder, const Tilesets& tilesets) {
        budget_.spend_object(unnamed.source());
        Object object = unnamed.find("template") == nullptr ? Object{} : template_of(unnamed, folder);
        object.id = static_cast<std::uint64_t>(unnamed.whole("id", 0, std::numeric_limits<std::uint32_t>::max()));
        if (std::string name = unnamed.text("name"); !name.empty()) object.name = std::move(name);
        const Fields element =
            unnamed.inner(unnamed.element(), object.name.empty() ? fmt::format("object {}", object.id) : object.name);
        object.source = element.source();
        object.class_name = element.class_name(object.class_name);
        object.position = element.pair("x", "y");
        object.size = element.pair("width", "height", object.size);
        if (element.find("rotation") != nullptr) object.rotation = element.number("rotation") * std::numbers::pi / 180;
        read_form(element, object);
        const auto gid = static_cast<Gid>(element.whole("gid", 0, std::numeric_limits<Gid>::max()));
        if ((gid & number_bits) != 0) object.tile = tile_numbered(gid, tilesets, object.source);
        lay_over(object.properties, read_properties(element, folder));
        budget_.spend_bytes(weight_of(object.properties) + object.points.size() * sizeof(Vec2) + object.name.size() +
                                object.class_name.size() + object.source.place.size(),
                            object.source);
        return object;
    }

    void read_layers(const Fields& holder, const Layer& group) {
        for (const json& child : holder.list("layers")) {
            const std::string name = holder.inner(child).text("name");
            const Fields element = holder.inner(child, name.empty() ? "unnamed layer" : name);
            Layer layer = group;
            layer.source = element.source();
            layer.name = name.empty() ? "layer" : name;
            if (std::string own = element.text("class"); !own.empty()) layer.class_name = std::move(own);
            layer.offset = group.offset + element.pair("offsetx", "offsety");
            lay_over(layer.properties, read_properties(element, {}));
            budget_.spend_bytes(
                1024 + weight_of(layer.properties) + layer.class_name.size() + layer.source.place.size(), layer.source);
            if (element.text("type") == "group") {
                read_layers(element, layer);
            } else {
                read_content(element, layer);
                map_.layers.push_back(std::move(layer));
            }
        }
    }

    void read_content(const Fields& element, Layer& layer) {
        const std::string type = element.text("type");
        if (type == "tilelayer") {
            layer.blocks = read_cells(element, infinite_, budget_);
        } else if (type == "objectgroup") {
            layer.type = LayerType::objects;
            for (const json& object : element.list("objects"))
                layer.objects.push_back(read_object(element.inner(object), {}, map_.tilesets));
        } else if (type == "imagelayer") {
            layer.type = LayerType::image;
        } else {
            refuse(layer.source, fmt::format("\"{}\" is no known type of layer", type));
        }
    }

    fs::path home_;
    FileSource& files_;
    std::size_t files_read_ = 0;  // besides the map
    Budget& budget_;
    Map map_;
    bool infinite_ = false;
    std::map<fs::path, std::shared_ptr<const Tileset>> external_;
    std::map<fs::path, Object> templates_;
    std::set<fs::path> open_;
};

}  // namespace

Map read_map(std::string bytes, const fs::path& file, FileSource& files, Budget& budget) {
    const json document = parse_document(std::move(bytes), file, "map", "layers");
    return MapReader(file, files, budget).read(document);
}

}  // namespace helipad::formats::tiled
