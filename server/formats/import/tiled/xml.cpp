#include "server/formats/import/tiled/xml.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "core/base/input_error.hpp"
#include "server/formats/import/tiled/limits.hpp"

namespace helipad::formats::tiled {
namespace {

using nlohmann::json;

// Takes the word, and any blanks before it, off the front of the text.
bool take(std::string_view& text, std::string_view word) {
    const std::size_t start = std::min(text.find_first_not_of(" \t"), text.size());
    if (!text.substr(start).starts_with(word)) return false;
    text.remove_prefix(start + word.size());
    return true;
}

// The gid of a cell that is written as usual, which it takes off the front of the text.
std::optional<std::string_view> take_cell(std::string_view& text) {
    std::string_view rest = text;
    std::string_view gid = "0";
    if (!take(rest, "<tile")) return std::nullopt;
    if (take(rest, "gid=\"") || take(rest, "gid='")) {
        gid = rest.substr(0, rest.find_first_not_of("0123456789"));
        rest.remove_prefix(gid.size());
        if (gid.empty() || !(take(rest, "\"") || take(rest, "'"))) return std::nullopt;
    }
    if (!take(rest, "/>") && !take(rest, "></tile>")) return std::nullopt;
    text = rest;
    return gid;
}

// The limits allow 16 million cells, and Tiled's XML layer format makes each a <tile> element. pugixml only builds
// whole trees, which would take over a gigabyte, so the cells in <data> are first rewritten as CSV. Lines stay where
// they were, and unusual spellings are left to the parser.
void rewrite_cells_as_csv(std::string& text) {
    std::string_view rest = text;
    std::size_t kept = 0;
    const auto keep = [&](std::string_view part) {
        std::string::traits_type::move(text.data() + kept, part.data(), part.size());
        kept += part.size();
    };
    bool in_data = false;
    while (!rest.empty()) {
        if (const auto gid = in_data ? take_cell(rest) : std::nullopt) {
            keep(*gid);
            keep(",");
            continue;
        }
        in_data = rest.starts_with("<data") || (in_data && !rest.starts_with("</data"));
        const std::size_t end = rest.starts_with("<![CDATA[") ? rest.find("]]>") : 1;
        const std::string_view part = rest.substr(0, rest.find('<', end));
        rest.remove_prefix(part.size());
        keep(part);
    }
    text.resize(kept);
    text.shrink_to_fit();
}

class XmlToJson {
public:
    XmlToJson(std::string_view text, const std::filesystem::path& file) : text_(text), file_(file) {}

    // Offsets must not go backwards.
    std::size_t line_at(std::ptrdiff_t offset) {
        const std::size_t end = std::clamp(static_cast<std::size_t>(offset), counted_, text_.size());
        line_ += static_cast<std::size_t>(std::ranges::count(text_.substr(counted_, end - counted_), '\n'));
        counted_ = end;
        return line_;
    }

    json element(pugi::xml_node node, std::size_t depth) {
        const std::size_t line = line_at(node.offset_debug());
        if (depth > max_element_depth)
            throw InputError(file_, line, fmt::format("this is nested deeper than the limit of {}", max_element_depth));
        json result = json::object();
        for (const pugi::xml_attribute attribute : node.attributes()) result[attribute.name()] = attribute.value();
        result["line"] = line;
        const std::string_view name = node.name();
        if (name == "data" || name == "chunk") result["data"] = cells_of(node);
        if ((name == "property" || name == "item") && !node.attribute("value")) result["value"] = text_of(node);
        for (const pugi::xml_node child : node.children())
            if (child.type() == pugi::node_element) add_child(result, name, child, depth + 1);
        return result;
    }

private:
    static std::string text_of(pugi::xml_node node) {
        std::string text;
        for (const pugi::xml_node child : node.children()) text += child.value();
        return text;
    }

    static std::string cells_of(pugi::xml_node node) {
        std::string cells;
        for (const pugi::xml_node child : node.children()) {
            cells += child.value();
            if (std::string_view(child.name()) == "tile") cells.append(child.attribute("gid").as_string("0")) += ',';
        }
        return cells;
    }

    static void append(json& parent, const char* key, json item) {
        json& list = parent[key];
        if (!list.is_array()) list = json::array();
        list.push_back(std::move(item));
    }

    void add_child(json& parent, std::string_view parent_name, pugi::xml_node node, std::size_t depth) {
        const std::string name = node.name();
        if (name == "wangsets" || name == "animation" || (name == "tile" && parent_name != "tileset")) return;
        json child = element(node, depth);
        if (name == "properties") {
            parent[parent_name == "property" || parent_name == "item" ? "value" : "properties"] =
                child.contains("properties") ? std::move(child["properties"]) : json::array();
        } else if (name == "data") {
            child.erase("line");
            for (const auto& [key, value] : child.items()) parent[key] = std::move(value);
        } else if (name == "polygon" || name == "polyline") {
            parent[name] = child.value("points", json(""));
        } else if (name == "image") {
            parent["imagewidth"] = child["width"];
            parent["imageheight"] = child["height"];
            parent["image"] = child.value("source", json("embedded"));
        } else if (const char* list = list_for(name, parent_name)) {
            if (list == std::string_view("layers")) child["type"] = name == "layer" ? "tilelayer" : name;
            append(parent, list, std::move(child));
        } else {
            parent[name] = std::move(child);
        }
    }

    // Null for an element that its parent has one of.
    static const char* list_for(std::string_view name, std::string_view parent) {
        if (parent == "template" || parent == "tile") return nullptr;
        if (name == "layer" || name == "objectgroup" || name == "imagelayer" || name == "group") return "layers";
        if (name == "property") return "properties";
        if (name == "item") return "value";
        if (name == "tileset") return "tilesets";
        if (name == "tile") return "tiles";
        if (name == "object") return "objects";
        return name == "chunk" ? "chunks" : nullptr;
    }

    std::string_view text_;
    const std::filesystem::path& file_;
    std::size_t counted_ = 0;
    std::size_t line_ = 1;
};

}  // namespace

json xml_as_json(std::string text, const std::filesystem::path& file) {
    rewrite_cells_as_csv(text);
    if (static_cast<std::size_t>(std::ranges::count(text, '<') + std::ranges::count(text, '=')) > max_xml_items)
        throw InputError(file, 0, fmt::format("it has more than the limit of {} tags and attributes", max_xml_items));
    XmlToJson converter(text, file);
    pugi::xml_document document;
    const pugi::xml_parse_result parsed =
        document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!parsed)
        throw InputError(file, converter.line_at(parsed.offset),
                         fmt::format("this is not valid XML: {}", parsed.description()));
    json root = converter.element(document.document_element(), 1);
    root["type"] = document.document_element().name();
    return root;
}

}  // namespace helipad::formats::tiled
