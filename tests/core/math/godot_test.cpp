// Curves, followers and tile queries against the values that Godot computed.
#include <fstream>
#include <numbers>

#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>

#include "core/math/motion.hpp"
#include "core/math/tile_layer.hpp"

namespace helipad {
namespace {

using Json = nlohmann::json;

Json reference(const std::string& name) {
    return Json::parse(std::ifstream(HELIPAD_SOURCE_DIR "/tests/reference/" + name + ".json"));
}

Vec2 vec2_of(const Json& pair) {
    return {pair.at(0), pair.at(1)};
}

std::shared_ptr<const Path> path_of(const Json& curve, const Plane& plane) {
    const auto flat = [](const Json& pair) { return Vec3{pair.at(0), pair.at(1), 0}; };
    std::vector<CurvePoint> anchors;
    for (const Json& point : curve["points"])
        anchors.push_back({flat(point["position"]), flat(point["in"]), flat(point["out"])});
    return std::make_shared<Path>("curve", plane, anchors, curve["bake_interval"]);
}

void check_follower(const std::shared_ptr<const Path>& path, const Plane& plane, const Json& given) {
    const double progress = given.contains("progress") ? given["progress"].get<double>()
                                                       : given["progress_ratio"].get<double>() * path->curve.length();
    const Motion motion{.start = {plane.origin, plane.rotation_for(0)},
                        .follow = PathFollow{.path = path,
                                             .progress = progress,
                                             .loop = given["loop"],
                                             .cubic = given["cubic"],
                                             .rotates = given["rotates"],
                                             .h_offset = given["h_offset"],
                                             .v_offset = given["v_offset"]}};
    const MotionSample found = sample(motion, 0);
    const Json& expect = given["expect"];
    const double turn = plane.heading_of(found.pose.rotation) - expect["rotation"].get<double>();
    BOOST_TEST(std::abs(found.progress.value_or(-1) - expect["progress"].get<double>()) < 0.01);
    BOOST_TEST(length(plane.to_pixels(found.pose.position) - vec2_of(expect["position"])) < 0.01);
    BOOST_TEST(std::abs(std::remainder(turn, 2 * std::numbers::pi)) < 0.001);
}

Shape2D shape_of(const Json& shape) {
    if (shape["type"] == "circle") return Shape2D::circle(shape["radius"]);
    if (shape["type"] == "rectangle") return Shape2D::rectangle(vec2_of(shape["size"]));
    if (shape["type"] == "capsule") return Shape2D::capsule(shape["radius"], shape["height"]);
    std::vector<Vec2> points;
    for (const Json& point : shape["points"]) points.push_back(vec2_of(point));
    return Shape2D::convex(points);
}

BOOST_AUTO_TEST_SUITE(godot)

BOOST_AUTO_TEST_CASE(followers_match_on_a_floor_and_on_a_turned_wall) {
    const Json curves = reference("paths");
    BOOST_TEST(curves.size() == 29U);
    for (const Plane& plane : {Plane{}, Plane{.kind = PlaneKind::wall, .origin = {3, 4, 5}, .yaw = 0.7}}) {
        for (const Json& curve : curves) {
            const auto path = path_of(curve, plane);
            BOOST_TEST(std::abs(path->curve.length() - curve["baked_length"].get<double>()) < 0.01, curve["name"]);
            for (const Json& given : curve["samples"]) {
                BOOST_TEST_CONTEXT(curve["name"] << ' ' << given) {
                    check_follower(path, plane, given);
                }
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(lines_bake_into_as_many_points) {
    const std::vector<CurvePoint> line{{}, {.position = {100, 0, 0}}};
    BOOST_TEST(Curve(line, 5).baked_points().size() == 25U);
    BOOST_TEST(baked_point_count(line[0], line[1], 5) == 24U);
    BOOST_TEST(baked_point_count(line[0], line[1], 1e-9) == 1024U);
}

BOOST_AUTO_TEST_CASE(tile_queries_match) {
    const Json queries = reference("tiles");
    BOOST_TEST(queries.size() == 400U);
    for (const Json& query : queries) {
        const TileLayer layer{.tile_size = vec2_of(query["tile_size"]), .offset = vec2_of(query["layer_offset"])};
        const Shape2D shape =
            shape_of(query["shape"]).transformed(vec2_of(query["position"]), query["rotation"], query["scale"]);
        Json cells = Json::array();
        for (const Cell cell : layer.cells_under(shape).value_or(std::vector<Cell>{}))
            cells.push_back({cell.x, cell.y});
        BOOST_TEST(cells.dump() == query["cells"].dump());
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad
