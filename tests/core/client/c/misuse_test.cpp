#include <atomic>
#include <cmath>
#include <string>
#include <thread>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "core/client/helipad.h"

namespace helipad::testing {
namespace {

constexpr HelipadOptions defaults{.interface_version = HELIPAD_INTERFACE_VERSION};

struct NewClient {
    NewClient() { BOOST_TEST_REQUIRE(helipad_create(&defaults, &client) == HELIPAD_OK); }
    NewClient(const NewClient&) = delete;
    NewClient& operator=(const NewClient&) = delete;
    ~NewClient() { helipad_destroy(client); }

    HelipadUpdate update(double now) const {
        HelipadUpdate result;
        BOOST_TEST_REQUIRE(helipad_update(client, now, &result) == HELIPAD_OK);
        return result;
    }
    [[nodiscard]] std::string ending() const {
        HelipadStatus status;
        BOOST_TEST_REQUIRE(helipad_get_status(client, &status) == HELIPAD_OK);
        return status.ending;
    }

    HelipadClient client{};
};

// The results of every function that takes a client, with good arguments otherwise.
std::vector<HelipadResult> call_everything(HelipadClient client) {
    const HelipadQuat rotation{0, 0, 0, 1};
    const HelipadTileQuery query{.layer = "walls", .shape = "circle", .radius = 1};
    HelipadUpdate update;
    HelipadScene scene;
    HelipadEntity entity;
    HelipadDescription description;
    HelipadStatus status;
    HelipadStats stats;
    HelipadBytes bytes;
    const char* text = nullptr;
    return {helipad_update(client, 0, &update),
            helipad_socket_opened(client, 1),
            helipad_socket_received(client, 1, nullptr, 0),
            helipad_socket_closed(client, 1, nullptr),
            helipad_socket_rejected(client, 1, nullptr),
            helipad_steer(client, 0, 1, nullptr, 0),
            helipad_look(client, &rotation, nullptr),
            helipad_jump(client),
            helipad_ride(client, 0),
            helipad_dismount(client),
            helipad_interact(client, 0),
            helipad_grab(client, 0),
            helipad_release(client),
            helipad_use(client, true),
            helipad_send_to(client, 0, "type", nullptr),
            helipad_rename(client, "ada"),
            helipad_query_tiles(client, &query),
            helipad_leave(client),
            helipad_get_event_json(client, 0, &text),
            helipad_get_event_protobuf(client, 0, &bytes),
            helipad_get_scene(client, &scene),
            helipad_get_latest(client, 1, &entity),
            helipad_get_description(client, 1, &description),
            helipad_get_description_json(client, 1, &text),
            helipad_get_public_state(client, &text),
            helipad_get_scenery(client, &bytes),
            helipad_get_status(client, &status),
            helipad_get_stats(client, &stats),
            helipad_destroy(client)};
}

bool fails(HelipadResult result, HelipadResult expected, std::string_view message) {
    BOOST_TEST_INFO(helipad_last_error());
    return result == expected && std::string_view(helipad_last_error()).starts_with(message);
}

BOOST_AUTO_TEST_SUITE(misuse)

BOOST_FIXTURE_TEST_CASE(a_null_invented_or_destroyed_handle_is_an_error, NewClient) {
    for (const HelipadResult result : call_everything(client))
        BOOST_TEST((result == HELIPAD_OK || result == HELIPAD_ERROR_NOT_FOUND));
    // Enough for another client to have the destroyed one's place in the table.
    std::vector<HelipadClient> others(16'384);
    for (HelipadClient& other : others) BOOST_TEST_REQUIRE(helipad_create(&defaults, &other) == HELIPAD_OK);
    HelipadClient extra{1};
    BOOST_TEST(helipad_create(&defaults, &extra) == HELIPAD_ERROR_LIMIT);
    BOOST_TEST(extra.id == 0U);

    for (const HelipadClient bad : {HelipadClient{}, HelipadClient{UINT32_MAX}, HelipadClient{0x12345678}, client}) {
        for (const HelipadResult result : call_everything(bad)) BOOST_TEST(result == HELIPAD_ERROR_HANDLE);
    }
    for (const HelipadClient other : others) BOOST_TEST_REQUIRE(helipad_destroy(other) == HELIPAD_OK);
}

BOOST_FIXTURE_TEST_CASE(two_threads_on_one_handle_get_errors_and_no_race, NewClient) {
    std::atomic<int> wrong = 0;
    const auto use = [&] {
        for (int call = 0; call < 20'000; ++call) {
            const HelipadResult result = helipad_steer(client, 0, 1, nullptr, 0);
            if (result != HELIPAD_OK && result != HELIPAD_ERROR_HANDLE) ++wrong;
        }
    };
    std::thread other(use);
    use();
    other.join();
    BOOST_TEST(wrong == 0);
    BOOST_TEST(helipad_jump(client) == HELIPAD_OK);
}

BOOST_AUTO_TEST_CASE(bad_options_are_named) {
    HelipadClient client;
    const auto create = [&](HelipadOptions options) {
        options.interface_version = HELIPAD_INTERFACE_VERSION;
        return helipad_create(&options, &client);
    };
    const HelipadOptions zeroed{};
    BOOST_TEST(fails(helipad_create(&zeroed, &client), HELIPAD_ERROR_VERSION, "interface_version is 0"));
    BOOST_TEST(fails(helipad_create(nullptr, &client), HELIPAD_ERROR_ARGUMENT, "options is null"));
    BOOST_TEST(fails(helipad_create(&defaults, nullptr), HELIPAD_ERROR_ARGUMENT, "client is null"));
    BOOST_TEST(fails(create({.name = "caf\xe9"}), HELIPAD_ERROR_ARGUMENT, "name is not UTF-8"));
    BOOST_TEST(fails(create({.data = "{hat: 1}"}), HELIPAD_ERROR_ARGUMENT, "data is not JSON"));
    BOOST_TEST(fails(create({.link = {.loss = 5}}), HELIPAD_ERROR_ARGUMENT, "link.loss"));
    BOOST_TEST(fails(create({.link = {.delay = std::nan("")}}), HELIPAD_ERROR_ARGUMENT, "link.delay"));
}

BOOST_FIXTURE_TEST_CASE(bad_arguments_are_named_and_the_client_goes_on, NewClient) {
    const HelipadQuat zero{};
    const std::string long_text(20'000, 'x');
    const std::string deep = std::string(5000, '[') + std::string(5000, ']');
    HelipadUpdate result{.event_count = 1};
    BOOST_TEST(fails(helipad_steer(client, 1e300, 0, nullptr, 0), HELIPAD_ERROR_ARGUMENT, "x, y and yaw"));
    BOOST_TEST(fails(helipad_look(client, &zero, nullptr), HELIPAD_ERROR_ARGUMENT, "rotation has zero length"));
    BOOST_TEST(fails(helipad_look(client, nullptr, nullptr), HELIPAD_ERROR_ARGUMENT, "rotation is null"));
    BOOST_TEST(fails(helipad_send_to(client, 0, nullptr, nullptr), HELIPAD_ERROR_ARGUMENT, "type is null"));
    BOOST_TEST(fails(helipad_send_to(client, 0, "t", "1e999"), HELIPAD_ERROR_ARGUMENT, "value is not JSON"));
    BOOST_TEST(fails(helipad_send_to(client, 0, long_text.c_str(), nullptr), HELIPAD_ERROR_LIMIT, "type is longer"));
    BOOST_TEST(fails(helipad_send_to(client, 0, "t", deep.c_str()), HELIPAD_ERROR_LIMIT, "value is nested"));
    BOOST_TEST(fails(helipad_query_tiles(client, nullptr), HELIPAD_ERROR_ARGUMENT, "query is null"));
    BOOST_TEST(fails(helipad_socket_opened(client, 7), HELIPAD_ERROR_NOT_FOUND, "no command has opened socket 7"));
    BOOST_TEST(fails(helipad_socket_received(client, 1, nullptr, 3), HELIPAD_ERROR_ARGUMENT, "packet is null"));
    BOOST_TEST(fails(helipad_update(client, INFINITY, &result), HELIPAD_ERROR_ARGUMENT, "now is not finite"));
    BOOST_TEST(result.event_count == 0U);
    BOOST_TEST(helipad_update(client, 0, nullptr) == HELIPAD_ERROR_ARGUMENT);
    BOOST_TEST(update(0).state == HELIPAD_STATE_JOINING);
}

BOOST_FIXTURE_TEST_CASE(what_waits_for_an_update_or_a_server_is_bounded, NewClient) {
    const std::vector<std::uint8_t> packet(1000);
    int accepted = 0;
    while (helipad_socket_received(client, 1, packet.data(), 1000) == HELIPAD_OK) ++accepted;
    BOOST_TEST((accepted > 15'000 && accepted <= 16'777));
    update(0);
    BOOST_TEST(helipad_socket_received(client, 1, packet.data(), 1000) == HELIPAD_OK);

    for (accepted = 0; helipad_send_to(client, 0, "type", "1") == HELIPAD_OK;) ++accepted;
    BOOST_TEST(accepted == 4096);
    BOOST_TEST(helipad_jump(client) == HELIPAD_OK);
}

BOOST_FIXTURE_TEST_CASE(a_socket_that_never_opens_ends_the_join_in_four_seconds_of_frames, NewClient) {
    const HelipadUpdate first = update(1.8e9);
    BOOST_TEST_REQUIRE(first.command_count == 1U);
    BOOST_TEST(first.commands[0].type == HELIPAD_COMMAND_OPEN);
    // Neither a stall nor a clock that goes back counts.
    BOOST_TEST(update(1.8e9 + 10).state == HELIPAD_STATE_JOINING);
    double now = 0;
    HelipadUpdate last{};
    for (; last.state == HELIPAD_STATE_JOINING; now += 0.01) last = update(now);
    BOOST_TEST(std::abs(now - 3.75) < 0.05);
    BOOST_TEST_REQUIRE(last.command_count == 1U);
    BOOST_TEST(last.commands[0].type == HELIPAD_COMMAND_CLOSE);
    BOOST_TEST(ending() == "the server did not answer within 4 s");
    BOOST_TEST(update(now).command_count == 0U);
}

BOOST_FIXTURE_TEST_CASE(a_rejected_server_gets_no_packet_and_its_reason_is_safe_to_print, NewClient) {
    update(0);
    BOOST_TEST(helipad_socket_rejected(client, 1, "wrong \x1b[0m certificate") == HELIPAD_OK);
    BOOST_TEST(helipad_socket_opened(client, 1) == HELIPAD_OK);
    const HelipadUpdate result = update(0.1);
    BOOST_TEST((result.state == HELIPAD_STATE_ENDED && result.command_count == 1));
    BOOST_TEST(result.commands[0].type == HELIPAD_COMMAND_CLOSE);
    BOOST_TEST(ending() == "wrong \\u001b[0m certificate");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
