#include "server/room/session/tile_query.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

#include "core/wire/limits.hpp"
#include "server/room/replication/describe.hpp"

namespace helipad::room {
namespace {

constexpr std::size_t max_answer_bytes = std::size_t{1} << 20U;
// Far beyond any map, and small enough that products of such numbers stay finite.
constexpr double max_query_number = 1e15;

bool is_valid_query_number(double number) {
    return std::abs(number) <= max_query_number;
}

std::variant<Shape2D, Refusal> shape_of(const v1::QueryShape& shape) {
    const std::string type = boost::algorithm::to_lower_copy(shape.type());
    if (type == "circle") {
        if (shape.radius() <= 0) return invalid_argument("a circle needs a radius above 0");
        return Shape2D::circle(shape.radius());
    }
    if (type == "rectangle") {
        if (shape.size_size() != 2 || shape.size(0) <= 0 || shape.size(1) <= 0) {
            return invalid_argument("a rectangle needs a size of two numbers above 0");
        }
        return Shape2D::rectangle({shape.size(0), shape.size(1)});
    }
    if (type == "capsule") {
        if (shape.radius() <= 0 || shape.height() < 2 * shape.radius()) {
            return invalid_argument("a capsule needs a radius above 0, and a total height of at least twice that");
        }
        return Shape2D::capsule(shape.radius(), shape.height());
    }
    if (type != "convex") return invalid_argument("shape.type must be circle, rectangle, capsule or convex");

    if (shape.points_size() < 6 || shape.points_size() % 2 != 0) {
        return invalid_argument("a convex shape needs at least three points, as a flat list of x, y");
    }
    std::vector<Vec2> points;
    for (int index = 0; index < shape.points_size(); index += 2) {
        points.push_back({shape.points(index), shape.points(index + 1)});
    }
    Shape2D hull = Shape2D::convex(std::move(points));
    if (hull.corners.size() < 3) return invalid_argument("the points of a convex shape lie on one line");
    return hull;
}

}  // namespace

std::optional<Refusal> validate_tile_query(const v1::TileQuery& query) {
    const v1::QueryShape& shape = query.shape();
    if (static_cast<std::size_t>(shape.points_size()) > 2 * protocol::max_convex_points) {
        return too_large(fmt::format("a convex shape has at most {} points", protocol::max_convex_points));
    }
    const std::array singles{query.rotation(), query.scale(), shape.radius(), shape.height()};
    if (!std::ranges::all_of(singles, is_valid_query_number) ||
        !std::ranges::all_of(query.position(), is_valid_query_number) ||
        !std::ranges::all_of(shape.size(), is_valid_query_number) ||
        !std::ranges::all_of(shape.points(), is_valid_query_number)) {
        return invalid_argument(fmt::format("every number must be finite, and within {:g}", max_query_number));
    }
    if (query.position_size() != 0 && query.position_size() != 2) return invalid_argument("position must be [x, y]");
    if (query.has_scale() && query.scale() == 0) return invalid_argument("scale cannot be 0");
    const auto outline = shape_of(shape);
    if (const auto* refusal = std::get_if<Refusal>(&outline)) return *refusal;
    return std::nullopt;
}

std::variant<v1::TileAnswer, Refusal> answer_tile_query(const v1::TileQuery& query, const sim::World& world) {
    const TileLayer* layer = world.find_layer(query.layer());
    if (layer == nullptr)
        return invalid_argument(fmt::format("there is no tile layer named \"{:.64}\"", query.layer()));

    const Vec2 position = query.position().empty() ? Vec2{} : Vec2{query.position(0), query.position(1)};
    const double scale = query.has_scale() ? query.scale() : 1;
    const auto cells =
        layer->cells_under(std::get<Shape2D>(shape_of(query.shape())).transformed(position, query.rotation(), scale));
    if (!cells) return too_large(fmt::format("a query spans at most {} cells, within 32 bits", max_query_cells));

    v1::TileAnswer answer;
    answer.set_id(query.id());
    std::map<const Tile*, v1::Cell> by_tile{{nullptr, {}}};  // so that each tile's data is parsed once
    std::size_t bytes = 0;
    for (const Cell cell : *cells) {
        const Tile* tile = layer->at(cell);
        const auto [cached, is_new] = by_tile.try_emplace(tile);
        if (is_new) {
            cached->second.set_tile(tile->name);
            set_data(cached->second, tile->data);
        }
        bytes += cached->second.ByteSizeLong();
        if (bytes > max_answer_bytes) return too_large("with its tiles' data the answer passes 1 MiB; ask for less");
        v1::Cell& entry = *answer.add_cells() = cached->second;
        entry.set_x(cell.x);
        entry.set_y(cell.y);
    }
    return answer;
}

}  // namespace helipad::room
