#include "server/room/replication/fixed_scenery.hpp"

#include <set>

#include "core/wire/scenery_file.hpp"
#include "server/storage/saves/reload.hpp"
#include "tests/script/script_fixture.hpp"

namespace helipad::testing {
namespace {

// Its pieces are the layer, its chunk, and the ground, the hut and the roof.
std::string hut_toml() {
    return ladder_toml() + ground_toml() + entity_toml("hut", "solid", "[1, 1, 1]", "[5, 1, 0]") +
           entity_toml("roof", "solid", "[1, 1, 1]", "[0, 1, 0]", "parent = 'hut'") + crate_toml("box", "[9, 0.5, 0]");
}

std::string scenery_hash_of(const std::string& toml) {
    return room::FixedScenery(world_from(toml)).hash();
}

const JsonClient& join_with_kept(JsonRoom& fixture, std::string_view hash, std::string_view ranges) {
    const JsonClient& peer = fixture.connect(
        fmt::format(R"({{"join":{{"changes_only":true,"kept_scenery":{{"hash":"{}","ranges":{}}}}}}})", hash, ranges));
    fixture.run(9);
    return peer;
}

// What has been sent in full since the last welcome, apart from characters. A star marks a piece.
std::string sent_in_full(const JsonClient& peer) {
    std::set<std::string> sent;
    const auto mark = [](const auto& piece) { return piece.has_piece() ? "*" : ""; };
    for (const v1::ServerMessage& message : peer.messages) {
        if (message.has_welcome()) sent.clear();
        for (const v1::TileLayer& layer : message.scenery().tile_layers()) sent.insert(layer.name() + mark(layer));
        for (const v1::TileChunk& chunk : message.scenery().tile_chunks())
            sent.insert(std::string("chunk") + mark(chunk));
        for (const v1::Description& entity : message.scenery().entities())
            if (entity.kind() != "character") sent.insert(entity.name() + mark(entity));
    }
    return fmt::format("{}", fmt::join(sent, " "));
}

BOOST_AUTO_TEST_SUITE(fixed_scenery)

BOOST_AUTO_TEST_CASE(the_hash_changes_with_the_fixed_scenery_alone) {
    const std::string hash = scenery_hash_of(hut_toml());
    BOOST_TEST(JsonRoom(hut_toml()).join("ada").welcome().scenery_hash() == hash);
    BOOST_TEST(scenery_hash_of("gravity = -3\n" + crate_toml("first", "[0, 5, 0]") + hut_toml()) == hash);
    BOOST_TEST(scenery_hash_of(hut_toml() + mob_toml("post", "[0, 0, 0]")) != hash);
}

BOOST_AUTO_TEST_CASE(only_the_listed_pieces_are_left_out) {
    JsonRoom fixture(hut_toml());
    const std::string hash = scenery_hash_of(hut_toml());
    BOOST_TEST(sent_in_full(join_with_kept(fixture, hash, "[0, 5]")) == "box");
    BOOST_TEST(sent_in_full(join_with_kept(fixture, hash, "[0, 1, 1, 0, 3, 4294967295]")) == "box chunk* ground*");
    const JsonClient& plain = fixture.join("plain");
    fixture.run(9);
    BOOST_TEST(sent_in_full(plain) == "box chunk ground hut roof wall");
}

BOOST_AUTO_TEST_CASE(a_wrong_hash_or_list_means_a_normal_download) {
    JsonRoom fixture(hut_toml());
    const std::string all = "box chunk* ground* hut* roof* wall*";
    for (const char* hash : {"", "stale"}) BOOST_TEST(sent_in_full(join_with_kept(fixture, hash, "[0, 5]")) == all);
    for (const char* ranges : {"[]", "[0, 5, 7]", "[3, 1, 0, 1]", "[0, 3, 2, 3]", "[4294967295, 9]"})
        BOOST_TEST(sent_in_full(join_with_kept(fixture, scenery_hash_of(hut_toml()), ranges)) == all, ranges);
}

BOOST_AUTO_TEST_CASE(what_has_changed_is_sent_in_full_and_not_as_a_piece_also_after_a_reload) {
    const std::string toml = js("helipad.tiles('wall').set(0, 0, null);") + hut_toml();
    JsonRoom fixture(toml);
    fixture.run(1);
    fixture.place("hut", {6, 1, 0});
    const JsonClient& ada = join_with_kept(fixture, scenery_hash_of(toml), "[0, 5]");
    BOOST_TEST(sent_in_full(ada) == "box chunk hut");
    const sim::WorldDef def = world_from(toml);
    fixture.room.reload(def, storage::checkpoint_for_reload(fixture.room.game(), def, def).checkpoint, fixture.now,
                        std::make_shared<const room::FixedScenery>(def));
    fixture.run(9);
    BOOST_TEST(sent_in_full(ada) == "box chunk hut");
}

BOOST_AUTO_TEST_CASE(a_reference_has_the_ids_of_its_room) {
    JsonRoom fixture(ladder_toml());
    fixture.join("earlier");
    reload(fixture.room, hut_toml(), fixture.now);
    const auto id_of = [&](const char* name) {
        return static_cast<std::uint32_t>(fixture.room.world().find(name)->id);
    };
    BOOST_TEST_REQUIRE(id_of("hut") != 2U);
    const JsonClient& ada = join_with_kept(fixture, scenery_hash_of(hut_toml()), "[4, 1]");
    const v1::Scenery scenery = ada.all(&v1::ServerMessage::scenery).at(0);
    BOOST_TEST(std::ranges::equal(scenery.kept().entities(), std::array{4U, id_of("roof"), id_of("hut")}));
}

BOOST_AUTO_TEST_CASE(a_list_does_not_hold_again_when_its_world_comes_back) {
    JsonRoom fixture(hut_toml());
    const JsonClient& ada = join_with_kept(fixture, scenery_hash_of(hut_toml()), "[0, 5]");
    reload(fixture.room, hut_toml() + mob_toml("post", "[0, 0, 9]"), fixture.now);
    reload(fixture.room, hut_toml(), fixture.now);
    fixture.run(9);
    BOOST_TEST(sent_in_full(ada) == "box chunk* ground* hut* roof* wall*");
}

BOOST_AUTO_TEST_CASE(snapshots_of_changes_leave_out_a_piece_until_it_moves) {
    JsonRoom fixture(hut_toml());
    const JsonClient& ada = join_with_kept(fixture, "", "[]");
    const auto was_listed = [&](std::string_view name) {
        return std::ranges::any_of(ada.messages, [&](const v1::ServerMessage& message) {
            return std::ranges::count(message.snapshot().entities(), name, &v1::Entity::name) > 0;
        });
    };
    BOOST_TEST((was_listed("box") && was_listed("roof") && !was_listed("hut")));
    fixture.place("hut", {6, 1, 0});
    fixture.run(9);
    BOOST_TEST((was_listed("hut") && !was_listed("ground")));
}

BOOST_AUTO_TEST_CASE(a_shipped_file_has_nothing_that_a_script_could_hide) {
    const sim::WorldDef def =
        world_from(hut_toml() + mob_toml("secret chest", "[5, 0, 0]", js("") + "settings = { code = 'secret' }") +
                   mob_toml("secret lid", "[0, 1, 0]", "parent = 'secret chest'"));
    for (const std::string& file : {room::scenery_file(def), room::scenery_json(def)})
        BOOST_TEST((file.find("roof") != std::string::npos && file.find("secret") == std::string::npos));
    BOOST_TEST(protocol::read_scenery_file(room::scenery_file(def)).value().pieces.size() == 5U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
