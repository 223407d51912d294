#include <set>
#include <tuple>
#include <utility>

#include "tests/storage/persistence_fixture.hpp"

namespace helipad::testing {

BOOST_FIXTURE_TEST_SUITE(changed_world, PersistenceFixture)

BOOST_AUTO_TEST_CASE(entities_are_matched_by_name_and_the_file_wins_where_it_differs) {
    play();
    const sim::EntityId barrel = entity("barrel").id;
    const sim::EntityId ada = entity("ada").id;
    edit("world.toml", "[[entity]]", "[[entity]]\nname = \"well\"\nposition = [30, 0, 0]\n[[entity]]");
    edit("world.toml", "grabbable = true", "mass = 77");
    edit("world.toml", "[10, 1, -10]", "[15, 1, -15]");
    edit("world.toml", "\"cargo\"", "\"freight\"");
    restart();
    BOOST_TEST((entity("barrel").id == barrel && entity("barrel").def->mass == 77));
    BOOST_TEST(distance(position("barrel"), {-5, 0.5, -5}) < 0.05);
    BOOST_TEST((position("chopper") == Vec3{15, 1, -15}));
    BOOST_TEST((entity("well").id > ada && has("freight") && !has("cargo") && !has("tower")));
    BOOST_TEST(contains(storage_log.text(), "entities dropped, as the file no longer has them (1): \"cargo\""));
    BOOST_TEST(contains(storage_log.text(), "entities put where the file now says (1): \"chopper\""));
    BOOST_TEST(command("report") == "7 2 played 3 1 é [true,true,true,true]");
}

BOOST_AUTO_TEST_CASE(what_was_destroyed_returns_with_its_parts_if_the_file_moves_it) {
    play();
    edit("world.toml", "[-10, 0.5, 10]", "[-12, 0.5, 10]");
    restart();
    BOOST_TEST((position("flag") == Vec3{-12, 1.5, 10}));
}

BOOST_AUTO_TEST_CASE(tile_edits_go_by_name) {
    play();
    edit("world.toml", R"("#" = {)", R"("!" = { name = "lava" }, "#" = {)");
    restart();
    BOOST_TEST(tile({40, 3}) == "wheat");
    edit("world.toml", "\"wheat\"", "\"barley\"");
    restart();
    BOOST_TEST(tile({0, 0}) + "," + tile({40, 3}) + "," + tile({0, 1}) == ",,barley");
    BOOST_TEST(contains(storage_log.text(), "edited cells dropped, as their tile is gone (1): \"wheat\""));
    edit("world.toml", "\"field\"", "\"meadow\"");
    restart();
    BOOST_TEST(game->world().find_layer("meadow")->at({0, 0}) != nullptr);
}

BOOST_AUTO_TEST_CASE(paths_templates_and_spawners_that_change_take_their_state_along) {
    play();
    edit("world.toml", "[100, 20, 0]", "[90, 20, 0]");
    for (const char* file : {"world.toml", "game.js"}) edit(file, "\"totem\"", "\"statue\"");
    edit("world.toml", "interval = 0.7", "interval = 0.9");
    restart();
    BOOST_TEST(position("guard").y == 20);
    BOOST_TEST(count("totem") == 0U);
    BOOST_TEST(game->world().def().spawners.at(0).interval == 0.9);
    BOOST_TEST(contains(storage_log.text(), "items dropped, as their template is gone (2): \"totem\""));
    for (const char* file : {"world.toml", "game.js"}) edit(file, "\"bees\"", "\"wasps\"");
    restart();
    BOOST_TEST(count("bees") == 0U);
    run(5);
}

BOOST_AUTO_TEST_CASE(a_template_may_become_another_kind) {
    play();
    for (const auto& [from, to] : {std::pair{"platform", "crate"}, {"crate", "solid"}, {"solid", "platform"}}) {
        edit("world.toml", fmt::format("totem\"\nkind = \"{}", from), fmt::format("totem\"\nkind = \"{}", to));
        restart();
        run(5);
        BOOST_TEST(count("totem") == 2U);
    }
}

BOOST_AUTO_TEST_CASE(another_tick_rate_leaves_movers_where_they_were) {
    play();
    edit("world.toml", "kill_height", "tick_rate = 30\nkill_height");
    restart();
    BOOST_TEST(position("ferry").x == 3, boost::test_tools::tolerance(1e-3));
    run(30);
    restart();
    BOOST_TEST(position("ferry").x == 6, boost::test_tools::tolerance(1e-3));
}

BOOST_AUTO_TEST_CASE(another_script_does_not_inherit_a_state) {
    play();
    files.write("other.js", "$.onStart(() => $.log($.state.score));");
    edit("world.toml", "game.js", "other.js");
    restart();
    run(1);
    BOOST_TEST(script_log.back() == "undefined");
}

BOOST_AUTO_TEST_CASE(the_save_from_before_a_change_or_a_reload_is_kept) {
    play();
    stop();
    const std::string before_change = saves().back();
    edit("world.toml", "[5, 0.5, 5]", "[6, 0.5, 5]");
    start();
    run(1);
    edit("world.toml", "[6, 0.5, 5]", "[7, 0.5, 5]");
    reload();
    data->flush();
    const std::string before_reload = saves().back();
    for (int count = 0; count < 6; ++count) save();
    BOOST_TEST_REQUIRE(saves().size() == 5U);
    BOOST_TEST((saves()[0] == before_change && saves()[1] == before_reload));
    restart();
    BOOST_TEST(position("barrel").x == 7);
}

BOOST_AUTO_TEST_CASE(a_reload_keeps_what_a_restore_keeps) {
    play();
    const sim::EntityId barrel = entity("barrel").id;
    edit("world.toml", "grabbable = true", "grabbable = true\ncolor = '#336699'");
    edit("game.js", "+= 7", "+= 8");
    reload();
    BOOST_TEST(command("report") == "7 2 played 3 1 é [true,true,true,true]");
    BOOST_TEST((entity("barrel").id == barrel && entity("barrel").def->color == 0x336699U));
    BOOST_TEST(distance(position("barrel"), {-5, 0.5, -5}) < 0.05);
    BOOST_TEST((!has("tower") && count("totem") == 2U));
    BOOST_TEST(tile({0, 0}) + "," + tile({1, 0}) + "," + tile({40, 3}) == ",rock,wheat");
    BOOST_TEST(position("guard").y == 30);
}

BOOST_AUTO_TEST_CASE(a_reload_applies_what_an_edit_changes_in_the_start_unless_the_game_has_changed_it) {
    edit("game.js", "$.state.score = 0;", R"($.state.score = 0;
        helipad.publicState.goal = helipad.settings.goal;
        helipad.tiles("field").set(helipad.settings.goal, 5, "rock");
        helipad.path("route").replace([new Vector3(0, helipad.settings.goal, 0), new Vector3(9, 2, 0)]);
        for (let x = 0; x < helipad.settings.goal; x++) $.createItem("post", new Vector3(x, helipad.settings.goal, 9));)");
    edit("world.toml", "kill_height", "settings = { goal = 3 }\nkill_height");
    edit("world.toml", "[[template]]", "[[template]]\nname = 'post'\nkind = 'mob'\n[[template]]");
    const auto follows = [&](int goal) {
        BOOST_TEST(game->scripts().public_state()->at("goal") == std::to_string(goal));
        BOOST_TEST(std::cmp_equal(count("post"), goal));
        for (const sim::Entity* post : game->world().entities())
            if (post->def->name == "post") BOOST_TEST(post->pose.position.y == goal);
        for (int x = 0; x < 6; ++x) BOOST_TEST(tile({x, 5}) == (x == goal ? "rock" : ""));
        BOOST_TEST(game->world().def().paths.front()->anchors.front().position.y == goal);
    };
    play();
    for (const auto& [old, goal] : {std::pair{3, 5}, std::pair{5, 2}}) {
        edit("world.toml", fmt::format("goal = {}", old), fmt::format("goal = {}", goal));
        reload();
        follows(goal);
    }
    edit("game.js", "$.state.score = 0;", "$.state.score = 100;");
    edit("game.js", R"(title = "new")", R"(title = "newer")");
    reload();
    restart();
    follows(2);
    BOOST_TEST(command("report").starts_with("7 "));
    BOOST_TEST(contains(script_log.back(), " played "));
}

BOOST_AUTO_TEST_CASE(items_of_a_start_keep_their_identity_and_handles_through_edits) {
    files.write("chest.js",
                "$.onStart(() => helipad.place($.itemHandle, $.getPosition().add(new Vector3(0, Math.random(), 0))));");
    files.write("game.js", R"(
        $.onStart(() => {
          if ($.state.chests) return;
          $.state.chests = helipad.settings.at.map((x) => $.createItem("chest", new Vector3(x, 0, 0)));
        });
        $.onReceive(() => $.log($.state.chests.map((chest) => `${chest.id}@${helipad.inspect(chest).position.x}`).join()), { player: true });)");
    files.write("world.toml",
                "script = 'game.js'\nsettings = { at = [10, 20, 30] }\ngravity = 0\n[[entity]]\nname = 'rock'\n"
                "position = [0, 9, 9]\n[[template]]\nname = 'chest'\nkind = 'mob'\nscript = 'chest.js'");
    start();
    run(2);
    BOOST_TEST(command("list") == "2@10,3@20,4@30");
    game->place(sim::EntityId{3}, {25, 0, 0}, {});
    const auto after = [&](std::string_view old, std::string_view with) {
        edit("world.toml", old, with);
        reload();
        return command("list");
    };
    BOOST_TEST(after("rock", "stone") == "2@10,3@25,4@30");
    BOOST_TEST(after("[10, 20, 30]", "[20, 30]") == "3@25,4@30");
    BOOST_TEST(count("chest") == 2U);
    BOOST_TEST(after("[20, 30]", "[5, 20, 30]") == "9@5,3@25,4@30");
}

BOOST_AUTO_TEST_CASE(a_start_may_come_to_move_and_destroy_and_to_name_something_new) {
    play();
    edit("game.js", "$.state.score = 0;", "$.state.score = 0; helipad.destroy(helipad.find('chopper'));");
    files.write("cargo.js", "$.onStart(() => $.setPosition(new Vector3(9, 0.5, 9)));");
    edit("world.toml", "name = \"cargo\"", "name = \"cargo\"\nscript = 'cargo.js'");
    for (const char* file : {"world.toml", "game.js"}) edit(file, "\"bees\"", "\"wasps\"");
    reload();
    run(60);
    BOOST_TEST((!has("chopper") && count("wasps") == 0U));
    edit("game.js", "helipad.destroy(helipad.find('chopper'));", "");
    edit("cargo.js", "(9,", "(15,");
    reload();
    run(1);
    BOOST_TEST(has("chopper"));
    BOOST_TEST(distance(position("cargo"), {15, 0.5, -9}) < 0.05);
}

BOOST_AUTO_TEST_CASE(the_rings_of_the_race_follow_an_edit_of_its_course) {
    for (const char* name : {"world.toml", "race.js"})
        files.write(name, storage::read_bytes(HELIPAD_SOURCE_DIR "/server/worlds/ring-race/" + std::string(name)));
    const auto beads = [](const room::Game& race) {
        std::multiset<std::tuple<double, double, double>> places;
        for (const sim::Entity* one : race.world().entities())
            if (race.world().find(one->def->name) == nullptr)
                places.emplace(one->pose.position.x, one->pose.position.y, one->pose.position.z);
        return places;
    };
    start();
    run(5);
    for (const auto& [old, with] : {std::pair{"rings = 8", "rings = 12"}, std::pair{"rings = 12", "rings = 4"}}) {
        edit("world.toml", old, with);
        reload();
        run(1);
        room::Game fresh(load().def, {});
        fresh.step();
        BOOST_TEST(!beads(fresh).empty());
        BOOST_TEST((beads(*game) == beads(fresh)));
    }
}

BOOST_AUTO_TEST_CASE(a_pilot_stays_in_a_vehicle_that_the_file_does_not_have) {
    start();
    join("ada");
    const sim::EntityId craft = game->spawn(R"({"kind":"helicopter","position":[2,0.5,0]})").value();
    apply_input("ada", R"({"ride":{}})");
    run(1);
    reload();
    BOOST_TEST((entity("ada").carrier == craft && entity("ada").seat == 0U));
}

BOOST_AUTO_TEST_CASE(an_edit_that_throws_only_on_the_rooms_state_is_not_reloaded) {
    play();
    edit("game.js", "let first;", "let first; if ($.state.score) $.state.bag.lid.open;");
    BOOST_TEST(contains(input_error_of([&] { reload(); }), "game.js:2: "));
    BOOST_TEST(command("report") == "7 1 played 3 1 é [true,true,true,true]");
    stop();
    BOOST_TEST(contains(input_error_of([&] { start(); }), "game.js:2: "));
}

BOOST_AUTO_TEST_CASE(a_reload_that_fails_halfway_leaves_the_game_as_it_was) {
    bool short_of_memory = false;
    options.check_memory = [&] {
        if (short_of_memory) throw std::bad_alloc();
    };
    play();
    short_of_memory = true;
    edit("game.js", "let first;", "let first; const table = new Uint8Array(4e6);");
    const std::uint64_t hash = game->world().hash();
    BOOST_CHECK_THROW(reload(), std::bad_alloc);
    BOOST_TEST(game->world().hash() == hash);
    BOOST_TEST(command("report") == "7 1 played 3 1 é [true,true,true,true]");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::testing
