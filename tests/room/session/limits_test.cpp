#include "tests/room/json_room.hpp"

namespace helipad::testing {
namespace {

constexpr std::string_view look_ahead = R"({"camera":{"rotation":[0,0,0,1]}})";
constexpr std::string_view look_left = R"({"camera":{"rotation":[0,1,0,1]}})";

std::string send_to_with(std::string_view arg) {
    return fmt::format(R"({{"send_to":{{"entity":1,"arg":{}}}}})", arg);
}

std::string query_with(std::string_view shape, std::string_view more = "") {
    return fmt::format(R"({{"tile_query":{{"id":4,"layer":"wall","shape":{}{}}}}})", shape, more);
}

BOOST_FIXTURE_TEST_SUITE(limits, JsonRoom)

BOOST_AUTO_TEST_CASE(the_newest_camera_over_the_limit_waits_for_its_token) {
    JsonClient& ada = join("ada");
    send_json(ada, look_ahead, 20);
    send_json(ada, look_left);
    send_json(ada, R"({"steer":{"y":1}})");
    run(6);
    BOOST_TEST(position("ada").x == 0);
    run(60);
    BOOST_TEST(position("ada").x == -5, boost::test_tools::tolerance(0.001));
    const v1::Refusal refusal = ada.all(&v1::ServerMessage::refusal).at(0);
    BOOST_TEST(refusal.message() == "camera");
    BOOST_TEST(refusal.count() == 15U);
    BOOST_TEST(refusal.retry_after() == 0.1, boost::test_tools::tolerance(1e-6));
}

BOOST_AUTO_TEST_CASE(a_flood_is_answered_once_a_second_and_counted_exactly) {
    JsonClient& ada = join("ada");
    const JsonClient& bob = join("bob");
    for (int tick = 0; tick <= 300; ++tick) {
        send_json(ada, R"({"jump":{}})", 10);
        run(1);
    }
    run(60);
    BOOST_TEST(ada.refused(v1::Refusal::RATE_LIMIT_EXCEEDED) == 3010U - 5 - 50);
    BOOST_TEST(ada.all(&v1::ServerMessage::refusal).size() == 6U);
    BOOST_TEST(bob.all(&v1::ServerMessage::refusal).empty());
}

BOOST_AUTO_TEST_CASE(more_than_twenty_thousand_refusals_in_ten_seconds_end_it) {
    JsonClient& ada = join("ada");
    send_json(ada, "{}", 15'000);
    run(600);
    send_json(ada, "{}", 20'000);
    BOOST_TEST(!ada.closed);
    send_json(ada, "{}");
    BOOST_TEST(ada.goodbye() == v1::Goodbye::TOO_MANY_REFUSALS);
    BOOST_TEST(ada.refused(v1::Refusal::INVALID_ARGUMENT) == 35'001U);
    BOOST_TEST(room.world().find("ada") == nullptr);
}

BOOST_AUTO_TEST_CASE(sending_faster_moves_nobody_faster) {
    for (const int times : {1, 2, 10}) {
        const std::string name = fmt::format("x{}", times);
        const JsonClient& peer = join(name);
        for (int tick = 0; tick < 120; ++tick) {
            send_json(peer, R"({"steer":{"y":50}})", times);
            run(1);
        }
        BOOST_TEST(position(name).z == -10, boost::test_tools::tolerance(1e-6));
    }
}

BOOST_AUTO_TEST_CASE(a_steer_that_waits_does_not_outlive_a_dismount) {
    JsonClient& ada = join("ada");
    send_json(ada, R"({"ride":{}})");
    send_json(ada, R"({"steer":{"y":-1}})", 31);
    send_json(ada, R"({"dismount":{}})");
    const Vec3 exit = position("ada");
    run(60);
    BOOST_TEST(distance(position("ada"), exit) < 0.05);
}

BOOST_AUTO_TEST_CASE(the_room_has_one_bucket_for_all_send_tos) {
    JsonRoom tight("[limits]\nroom_send_to = { rate = 1, burst = 7 }\n" + ground_toml());
    const JsonClient& ada = tight.join("ada");
    const JsonClient& bob = tight.join("bob");
    tight.send_json(ada, send_to_with("1"), 5);
    tight.send_json(bob, send_to_with("1"), 5);
    tight.run(1);
    BOOST_TEST(ada.refused(v1::Refusal::RATE_LIMIT_EXCEEDED) == 0U);
    BOOST_TEST(bob.refused(v1::Refusal::RATE_LIMIT_EXCEEDED) == 3U);
}

BOOST_AUTO_TEST_CASE(each_bad_message_gets_its_reason) {
    const auto nested = [](std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
    const auto text = [](std::size_t bytes) { return '"' + std::string(bytes - 2, '<') + '"'; };
    const auto invalid = v1::Refusal::INVALID_ARGUMENT;
    const auto too_large = v1::Refusal::REQUEST_SIZE_LIMIT_EXCEEDED;
    const auto not_allowed = v1::Refusal::NOT_ALLOWED;
    const std::vector<std::pair<std::string, v1::Refusal::Reason>> cases{
        {"{not json", invalid},
        {"\xff\x1b", invalid},
        {R"({"stear":{}})", invalid},
        {R"({"steer":{},"jump":{}})", invalid},
        {R"({"steer":{"x":"NaN"}})", invalid},
        {R"({"steer":{"yaw":"-Infinity"}})", invalid},
        {R"({"camera":{}})", invalid},
        {R"({"camera":{"rotation":[0,0,0,0]}})", invalid},
        {R"({"dismount":{}})", not_allowed},
        {R"({"ride":{"entity":1}})", not_allowed},
        {R"({"send_to":{"entity":99}})", invalid},
        {send_to_with(text(1000)), not_allowed},
        {send_to_with(text(1001)), too_large},
        {send_to_with(nested(16)), not_allowed},
        {send_to_with(nested(17)), invalid},
        {send_to_with(nested(5000)), invalid},
        {send_to_with(text(17'000)), too_large},
        {fmt::format(R"({{"send_to":{{"entity":99,"type":{}}}}})", text(103)), too_large},
        {query_with(R"({"type":"star"})"), invalid},
        {query_with(R"({"type":"circle","radius":-1})"), invalid},
        {query_with(R"({"type":"circle","radius":"NaN"})"), invalid},
        {query_with(R"({"type":"circle","radius":1})", R"(,"position":[1])"), invalid},
        {query_with(R"({"type":"circle","radius":1})", R"(,"scale":0)"), invalid},
        {query_with(R"({"type":"convex","points":[0,0,1,1,2,2]})"), invalid},
        {query_with(R"({"type":"circle","radius":520})"), too_large},
        {R"({"tile_query":{"layer":"roof","shape":{"type":"circle","radius":1}}})", invalid},
    };
    JsonRoom walled(ground_toml() + ladder_toml());
    for (const auto& [message, reason] : cases) {
        BOOST_TEST_INFO_SCOPE(message.substr(0, 100));
        const JsonClient& peer = walled.connect(R"({"join":{}})");
        walled.send_json(peer, message);
        walled.run(1);
        BOOST_TEST(peer.refused(reason) == 1U);
        BOOST_TEST(!peer.closed);
    }
}

BOOST_AUTO_TEST_CASE(extreme_inputs_are_legal_and_leave_the_world_finite) {
    const JsonClient& walker = join("walker");
    const JsonClient& pilot = join("pilot");
    send_json(pilot, R"({"ride":{}})");
    for (const std::string_view rotation : {"[1,0,0,1]", "[-1,0,0,1]", "[1e38,1e38,-1e38,1e38]", "[1e-38,0,0,0]"}) {
        for (const JsonClient* peer : {&walker, &pilot}) {
            send_json(*peer, fmt::format(R"({{"camera":{{"rotation":{}}}}})", rotation));
            send_json(*peer,
                      rotation.size() > 10 ? R"({"steer":{"x":1e38,"y":-3e38,"yaw":1e38}})" : R"({"steer":{"y":1}})");
        }
        const Vec3 before = position("walker");
        run(60);
        BOOST_TEST(distance(position("walker"), before) == 5, boost::test_tools::tolerance(0.001));
        BOOST_TEST(length(position("craft")) < 200);
    }
    BOOST_TEST(walker.all(&v1::ServerMessage::refusal).empty());
}

BOOST_AUTO_TEST_CASE(a_tile_answer_lists_filled_and_empty_cells) {
    JsonRoom walled(ground_toml() + ladder_toml());
    const JsonClient& ada = walled.join("ada");
    walled.send_json(ada, query_with(R"({"type":"Rectangle","size":[16,32]})", R"(,"position":[24,0])"));
    BOOST_TEST(
        protocol::to_json(ada.messages.back()) ==
        R"({"tile_answer":{"id":4,"cells":[{"x":1,"y":-1},{"x":1,"y":0,"tile":"ladder","data":{"a":2,"b":1}}]}})");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
