// Renaming, and the list of a room's players.
#include "tests/room/json_room.hpp"

namespace helipad::testing {
namespace {

BOOST_AUTO_TEST_SUITE(player_names)

std::string rename_to(std::string_view name) {
    return fmt::format(R"({{"rename": {{"name": "{}"}}}})", name);
}

std::string last_refusal(const JsonClient& client) {
    const std::vector<v1::Refusal> refusals = client.all(&v1::ServerMessage::refusal);
    return refusals.empty() ? "" : refusals.back().detail();
}

std::vector<v1::RoomInfo> room_infos(const JsonClient& client) {
    std::vector<v1::RoomInfo> infos;
    for (const v1::Scenery& scenery : client.all(&v1::ServerMessage::scenery))
        if (scenery.has_room()) infos.push_back(scenery.room());
    return infos;
}

BOOST_FIXTURE_TEST_CASE(a_pilot_is_renamed_in_her_seat_and_keeps_the_name_through_a_reload, JsonRoom) {
    const JsonClient& ada = join("ada");
    const JsonClient& bob = join("bob");
    send_json(ada, R"({"ride": {}})");
    run(10);
    send_json(ada, rename_to("Amelia"));
    run(10);
    BOOST_TEST((!bob.sees("ada") && bob.sees("Amelia").value().id() == ada.welcome().entity()));
    BOOST_TEST((bob.sees("Amelia").value().has_seat() && room.players().at(0).name == "ada"));

    reload(room, ground_toml() + helicopter_toml(), now);
    run(10);
    BOOST_TEST(bob.sees("Amelia").has_value());
}

BOOST_FIXTURE_TEST_CASE(a_name_that_cannot_be_had_is_refused_and_the_player_stays, JsonRoom) {
    const JsonClient& ada = join("ada");
    send_json(join("bob"), rename_to("Robert"));
    const std::vector<std::pair<std::string, std::string>> cases{
        {"Robert", "the name \"Robert\" is taken"},         {"bob", "the name \"bob\" is taken"},
        {"ground", "the name \"ground\" is taken"},         {"", "a name cannot be empty"},
        {"a\\nb", "a name cannot hold control characters"}, {std::string(65, 'a'), "a name is at most 64 bytes"}};
    for (const auto& [name, reason] : cases) {
        send_json(ada, rename_to(name));
        run(70);
        BOOST_TEST(last_refusal(ada) == reason);
    }
    BOOST_TEST((!ada.closed && ada.sees("ada").has_value()));
    BOOST_TEST(join("Robert").goodbye() == v1::Goodbye::NAME_TAKEN);
}

BOOST_FIXTURE_TEST_CASE(a_join_succeeds_even_if_its_display_name_is_taken, JsonRoom) {
    const JsonClient& first = connect(R"({"join": {"name": "p1", "display_name": "ada"}})");
    const JsonClient& second = connect(R"({"join": {"name": "p2", "display_name": "ada"}})");
    run(10);
    BOOST_TEST((second.sees("ada").value().id() == first.welcome().entity() && second.sees("p2").has_value()));
    BOOST_TEST(last_refusal(second) == "the name \"ada\" is taken");
}

BOOST_FIXTURE_TEST_CASE(those_who_ask_hear_of_each_player_however_far_away_and_only_of_changes, JsonRoom) {
    const JsonClient& ada = connect(R"({"join": {"name": "ada", "room_info": true}})");
    const JsonClient& bob = join("bob");
    place("bob", {0, 5000, 0});
    run(60);
    BOOST_TEST((!ada.sees("bob") && room_infos(bob).empty()));
    BOOST_TEST_REQUIRE(room_infos(ada).size() == 1U);
    BOOST_TEST((room_infos(ada)[0].player_count() == 2U && room_infos(ada)[0].players(1).name() == "bob"));

    room.disconnect(bob.id, room::DisconnectReason::dropped);
    room.set_reload_error("world.toml:3: oops");
    run(15);
    BOOST_TEST_REQUIRE(room_infos(ada).size() == 2U);
    BOOST_TEST((!room_infos(ada)[1].players(1).connected() && room_infos(ada)[1].players(0).connected()));
    BOOST_TEST(room_infos(ada)[1].reload_error() == "world.toml:3: oops");
}

BOOST_AUTO_TEST_CASE(a_name_from_a_token_cannot_be_changed) {
    room::Game game(world_from(ground_toml()), {});
    v1::ClientMessage message;
    message.mutable_rename()->set_name("admin");
    const sim::EntityId ada = game.join("ada", "", R"({"sub": "ada"})").value();
    BOOST_TEST(game.apply(ada, message).value().detail == "your name comes from your account");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
