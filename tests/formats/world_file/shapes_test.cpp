#include <boost/test/unit_test.hpp>

#include "server/formats/world_file/world_bounds.hpp"
#include "tests/formats/world_file_fixture.hpp"

namespace helipad::formats {
namespace {

double area_of(const Mesh& mesh) {
    double area = 0;
    for (const auto& [a, b, c] : mesh.triangles)
        area += length(cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a])) / 2;
    return area;
}

BOOST_FIXTURE_TEST_SUITE(shapes, WorldFileFixture)

BOOST_AUTO_TEST_CASE(a_convex_shape_is_the_hull_of_its_points) {
    const sim::WorldDef world = load(R"([[entity]]
        name = "rock"
        shape = { type = "convex", points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0.1, 0.1, 0.1]] })")
                                    .def;
    BOOST_TEST(world.entities[0].shape.mesh->vertices.size() == 4U);
    BOOST_TEST(std::abs(area_of(*world.entities[0].shape.mesh) - (1.5 + std::sqrt(0.75))) < 1e-9);
}

BOOST_AUTO_TEST_CASE(a_large_mesh_is_split_by_place_and_loses_nothing) {
    for (const std::string kind : {"solid", "platform"}) {
        const sim::WorldDef world =
            load("[[entity]]\nname = 'land'\nposition = [5, 1, 0]\nkind = '" + kind + "'\n" + grid_mesh(40)).def;
        BOOST_TEST_REQUIRE(world.entities.size() == 4U);
        double area = 0;
        for (const PlacedEntity& piece : placed_entities(world)) {
            area += area_of(*piece.def->shape.mesh);
            BOOST_TEST(piece.def->shape.mesh->triangles.size() == 800U);
            expect_near(piece.bounds.max - piece.bounds.min, {20, 0, 20});
        }
        BOOST_TEST(area == 1600);
        expect_near(world_bounds(world)->max, {45, 1, 40});
        expect_near(entity_named(world, "land").pose.position, {5, 1, 0});
        BOOST_TEST(entity_named(world, "land#4").parent == (kind == "solid" ? "" : "land"));
    }
}

BOOST_AUTO_TEST_CASE(a_mesh_on_a_dynamic_body_becomes_a_hull_even_if_flat) {
    const sim::WorldDef world = load("[[entity]]\nname = 'sheet'\nkind = 'crate'\n" + grid_mesh(2) +
                                     "[[entity]]\nname = 'fin'\nparent = 'sheet'\n" + grid_mesh(1))
                                    .def;
    for (const sim::EntityDef& entity : world.entities) {
        BOOST_TEST((entity.shape.type == ShapeType::convex));
        BOOST_TEST(std::abs(entity.shape.size.y - 0.01) < 1e-9);
    }
}

BOOST_AUTO_TEST_CASE(a_shape_may_come_from_a_gltf_file) {
    // One triangle: the origin, and a metre along x and along z.
    write("rock.gltf", R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "translation": [0, 2, 0]}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 0, 1]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36,
        "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAA"}]})");
    const LoadedWorld world = load("entity = [{ name = 'rock', shape = { type = 'mesh', file = 'rock.gltf' } }]");
    expect_near(world_bounds(world.def)->min, {0, 2, 0});
    expect_near(world_bounds(world.def)->max, {1, 2, 1});
    BOOST_TEST(world.files.back() == folder / "rock.gltf");
}

BOOST_AUTO_TEST_CASE(a_legend_makes_slopes_and_ledges) {
    const sim::WorldDef world = load(tile_world("wall", {"/-"}) + R"(
        legend.L.polygon = [[0, 0], [8, 0], [8, 8], [16, 8], [16, 16], [0, 16]])")
                                    .def;
    const TileLayer& layer = world.tile_layers[0];
    BOOST_TEST((layer.at({0, 0})->solid && layer.at({0, 0})->polygons.at(0).corners.size() == 3));
    BOOST_TEST((layer.at({1, 0})->solid && layer.at({1, 0})->polygons.at(0).one_way));
    BOOST_TEST(layer.tiles.back().polygons.size() >= 2U);
    BOOST_TEST(world.character.plane->name == "map");
}

BOOST_AUTO_TEST_CASE(a_faulty_shape_is_explained) {
    const auto shape = [&](const std::string& keys) {
        return load_error("[[entity]]\nname = 'a'\nshape = {" + keys + "}");
    };
    const std::string corners = "type = 'mesh', vertices = [[0, 0, 0], [1, 0, 0], [2, 0, 0]], ";
    expect_contains(shape("type = 'convex', points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]"), "in one plane");
    expect_contains(shape(corners + "triangles = [[1, 2, 3]]"),
                    "w.toml:3: entity.shape.triangles: there is no vertex 3");
    expect_contains(shape(corners + "triangles = [[0, 1, 2]]"), "has an area");
    expect_contains(shape(corners + "triangles = [0, 1, 2]"), "such as [0, 1, 2]");
    expect_contains(shape("file = 'rock.glb'"), R"(needs type = "convex")");
    expect_contains(shape("type = 'mesh', file = 'rock.obj'"), ".glb or .gltf");
    expect_contains(shape("type = 'mesh', file = 'rock.glb'"), "No such file");
    expect_contains(load_error("[[template]]\nname = 'a'\n" + grid_mesh(23)), "has 1058 triangles");
    expect_contains(load_error(tile_world("wall", {}) + "legend.x.polygon = [[0, 0], [9, 9], [9, 0], [0, 9]]"),
                    "cross");
    expect_contains(load_error("plane = [{ name = 'map' }]\ncharacter.plane = 'map'"), "is a floor");
}

BOOST_AUTO_TEST_CASE(one_entity_is_read_from_json_against_a_world) {
    const sim::WorldDef world = load("path = [{ name = 'air', points = [{}, { position = [8, 0, 0] }] }]").def;
    const sim::EntityDef gull =
        parse_entity(R"({"kind": "mob", "follow": {"path": "air", "speed": 2}, "data": {"a": [1]}})", world);
    BOOST_TEST((gull.name == "mob" && gull.follow->path == world.paths[0] && gull.data == R"({"a":[1]})"));
    for (const auto& [json, words] : std::vector<std::pair<std::string, std::string>>{
             {R"({"positon": [0, 0, 0]})", R"(did you mean "position")"},
             {R"({"follow": {"path": "hair"}})", R"(did you mean "air")"},
             {R"({"script": "a.js"})", "only a world file"},
             {R"({"shape": {"type": "mesh", "file": "a.glb"}})", "only a world file"},
             {R"({"mass": 18446744073709551615})", "must be from"},
             {R"({"data": )" + std::string(5000, '[') + std::string(5000, ']') + "}", "nests past"},
             {"[]", "JSON object"},
             {"{", "not valid JSON"}}) {
        BOOST_CHECK_EXCEPTION(parse_entity(json, world), InputError, [&](const InputError& error) {
            return std::string_view(error.what()).find(words) != std::string_view::npos;
        });
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::formats
