#include "tests/script/script_fixture.hpp"
#include "tests/support/prediction_trial.hpp"

namespace helipad::testing {
namespace {

std::string all_sent(const std::vector<v1::ServerMessage>& messages) {
    std::string text;
    for (const v1::ServerMessage& message : messages) text += protocol::to_json(message);
    return text;
}

// Only ada sees it.
std::string for_ada(const std::string& more = "") {
    return js(
        "$.setVisiblePlayers([]);"
        "helipad.onJoin((player) => player.userId === 'ada' && $.setVisiblePlayers([player, null]));" +
        more);
}

BOOST_AUTO_TEST_SUITE(privacy)

BOOST_AUTO_TEST_CASE(settings_override_data_and_reach_no_client) {
    const std::string keys = "data = { hint = 'shown', code = 'decoy' }\nsettings = { code = 'sesame' }\n";
    const std::string tell = "$.log(helipad.settings.hint, helipad.settings.code);";
    ScriptFixture fixture(
        keys + js(tell + "$.createItem('made', V(0, 0, 0));") +
        mob_toml("safe", "[3, 0, 0]", keys + js(tell + "same(helipad.inspect($.itemHandle).data.code, 'decoy');")) +
        "[[template]]\nname = 'made'\n" + keys + js(tell));
    const JsonClient& ada = fixture.join("ada");
    fixture.run(10);
    BOOST_TEST(fixture.printed_text() == "shown sesame; shown sesame; shown sesame");
    BOOST_TEST(fixture.warnings.empty());
    BOOST_TEST((contains(all_sent(ada.messages), "decoy") && !contains(all_sent(ada.messages), "sesame")));
}

BOOST_AUTO_TEST_CASE(a_hidden_item_and_its_parts_go_only_to_those_named) {
    ScriptFixture fixture(
        "max_spectators = 1\n" + ground_toml() +
        mob_toml("secret", "[3, 0, 0]",
                 "always_visible = true\n" +
                     for_ada("story({ 30() { $.clearVisiblePlayers(); }, 60() { $.setVisiblePlayers([]); } });")) +
        mob_toml("secret part", "[0, 1, 0]", "parent = 'secret'"));
    const JsonClient& ada = fixture.join("ada");
    const JsonClient& bob = fixture.join("bob");
    const JsonClient& watcher = fixture.connect(R"({"join": {"spectate": true}})");
    fixture.run(30);
    BOOST_TEST((ada.sees("secret") && ada.sees("secret part") && bob.sees("ada") && watcher.sees("ada")));
    for (const JsonClient* other : {&bob, &watcher}) BOOST_TEST(!contains(all_sent(other->messages), "secret"));
    fixture.run(30);
    for (const JsonClient& peer : fixture.clients) BOOST_TEST((peer.sees("secret") && peer.sees("secret part")));
    fixture.run(30);
    for (const JsonClient& peer : fixture.clients) {
        BOOST_TEST((!peer.sees("secret") && !peer.sees("secret part")));
        BOOST_TEST(peer.all(&v1::ServerMessage::scenery).back().forgotten_size() == 2);
    }
}

BOOST_AUTO_TEST_CASE(a_mob_that_hides_as_it_starts_is_never_sent_nor_are_its_hits) {
    ScriptFixture fixture(js("helipad.onMobHit(() => $.log('hit'));") + ground_toml() +
                          "[[path]]\nname = 'edge'\npoints = [{ position = [0, 1, 0] }, { position = [0.1, 1, 0] }]\n"
                          "[[spawner]]\nname = 'ghost'\npath = 'edge'\ninterval = 0.03\nspeed = 1\n[spawner.entity]\n" +
                          js("$.onStart(() => $.setVisiblePlayers([]));"));
    const JsonClient& bob = fixture.join("bob");
    fixture.run(60);
    BOOST_TEST(mentions(fixture.printed, "hit"));
    BOOST_TEST((!contains(all_sent(bob.messages), "ghost") && bob.all(&v1::ServerMessage::event).empty()));
}

BOOST_AUTO_TEST_CASE(the_pilot_of_a_hidden_vehicle_is_seen_without_it) {
    ScriptFixture fixture(ground_toml() + helicopter_toml() +
                          for_ada("$.onRide(() => $.setVisiblePlayers([])); story({ 20() { $.destroy(); } });"));
    const JsonClient& ada = fixture.join("ada");
    const JsonClient& bob = fixture.join("bob");
    fixture.run(1);
    fixture.send_json(ada, R"({"ride": {}})");
    fixture.run(11);
    BOOST_TEST((ada.sees("craft") && ada.sees("ada").value().has_carrier()));
    const v1::Entity pilot = bob.sees("ada").value();
    BOOST_TEST((!pilot.has_carrier() && !pilot.has_seat() && std::abs(pilot.position(0) - 3) < 0.01));
    fixture.run(20);
    BOOST_TEST(ada.all(&v1::ServerMessage::event).size() == 2U);
    BOOST_TEST(bob.all(&v1::ServerMessage::event).empty());
}

BOOST_AUTO_TEST_CASE(binary_clients_follow_the_riders_of_a_deck_that_comes_and_goes) {
    VirtualNetwork network(
        world_from(deck_toml("velocity = [2, 0, 0]\n" + for_ada("story({ 240() { $.clearVisiblePlayers(); }, 420() { "
                                                                "$.setVisiblePlayers([helipad.find('ada')]); } });")) +
                   crate_toml("cargo", "[-5, 0.75, 0]")));
    const TestClient& ada = network.add("ada", bad_network());
    const TestClient& bob = network.add("bob", bad_network(), with_prediction());
    const auto check = [&](bool bob_sees_deck) {
        BOOST_TEST((network.entity("cargo").carrier == network.entity("deck").id));
        BOOST_TEST((ada.client->scene().find(1) != nullptr));
        BOOST_TEST((bob.client->scene().find(1) != nullptr) == bob_sees_deck);
        for (const TestClient* guest : {&ada, &bob}) {
            const auto cargo = guest->client->latest(2);
            BOOST_TEST_REQUIRE(static_cast<bool>(cargo));
            BOOST_TEST(cargo->carrier == (guest == &ada || bob_sees_deck ? 1U : 0U));
            BOOST_TEST(distance(cargo->pose.position, network.entity("cargo").pose.position) < 1);
            const client::Scene scene = guest->client->scene();
            const client::SceneEntity* self = scene.find(guest->id());
            BOOST_TEST_REQUIRE(self != nullptr);
            BOOST_TEST(distance(self->pose.position, network.world().find(sim::EntityId{guest->id()})->pose.position) <
                       1.5);
        }
    };
    network.run(3.5);
    check(false);
    BOOST_TEST(!contains(all_sent(bob.messages), "deck"));
    network.run(3);
    check(true);
    network.run(3);
    check(false);
}

BOOST_AUTO_TEST_CASE(the_nearest_in_reach_is_never_a_hidden_one) {
    const std::string keys = "rideable = true\ngrabbable = true\n";
    const std::string listen = "$.onInteract(() => $.log(helipad.inspect($.itemHandle).name));";
    ScriptFixture fixture(ground_toml() + crate_toml("secret", "[1.5, 0.5, 0]", keys + for_ada(listen)) +
                          crate_toml("plain", "[-3, 0.5, 0]", keys + js(listen)));
    const JsonClient& bob = fixture.join("bob");
    fixture.run(1);
    for (const char* message : {R"({"interact": {}})", R"({"ride": {}})"}) fixture.send_json(bob, message);
    fixture.run(1);
    BOOST_TEST(fixture.printed_text() == "plain");
    BOOST_TEST((fixture.entity("bob").carrier == fixture.entity("plain").id));
    fixture.send_json(bob, R"({"dismount": {}})");
    fixture.place("bob", {0, 0, 0});
    fixture.send_json(bob, R"({"grab": {}})");
    fixture.run(1);
    BOOST_TEST((fixture.entity("plain").carrier == fixture.entity("bob").id));
}

BOOST_AUTO_TEST_CASE(a_refusal_is_the_same_for_what_is_far_hidden_or_not_there) {
    const std::string keys = "rideable = true\ngrabbable = true\n";
    const std::string listen =
        "$.onInteract(() => $.log('heard')); $.onReceive(() => $.log('heard'), { player: true });";
    ScriptFixture fixture(ground_toml() + crate_toml("far", "[900, 0.5, 0]", keys + js(listen)) +
                          crate_toml("far and plain", "[900, 0.5, 9]") +
                          crate_toml("secret", "[2, 0.5, 0]", keys + for_ada(listen)) +
                          mob_toml("secret part", "[0, 1, 0]", "parent = 'secret'\nrideable = true") +
                          mob_toml("beacon", "[900, 9, 0]", "always_visible = true\n" + js(listen)));
    const JsonClient& bob = fixture.join("bob");
    const auto answer = [&](std::string_view kind, int id) {
        const std::size_t before = bob.all(&v1::ServerMessage::refusal).size();
        fixture.send_json(bob, fmt::format(R"({{"{}": {{"entity": {}}}}})", kind, id));
        fixture.run(61);
        const std::vector<v1::Refusal> refusals = bob.all(&v1::ServerMessage::refusal);
        if (refusals.size() == before) return std::string();
        std::string detail = refusals.back().detail();
        std::erase(detail, static_cast<char>('0' + id));
        return v1::Refusal::Reason_Name(refusals.back().reason()) + detail;
    };
    fixture.run(1);
    for (const char* kind : {"ride", "grab", "interact", "send_to"}) {
        const std::string for_nothing = answer(kind, 9);
        BOOST_TEST(for_nothing != "");
        for (const int id : {2, 3, 4, 5}) BOOST_TEST(answer(kind, id) == for_nothing);
    }
    BOOST_TEST(fixture.printed_text() == "");
    BOOST_TEST(answer("send_to", 6) == "");
    BOOST_TEST(fixture.printed_text() == "heard");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
