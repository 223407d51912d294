#include "core/wire/state_codec.hpp"

#include <fstream>
#include <map>

#include <boost/algorithm/hex.hpp>
#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>
#include <rapidcheck.h>

#include "core/math/pose.hpp"
#include "core/wire/state_history.hpp"

namespace helipad::protocol {
namespace {

EntityState state_from(const nlohmann::json& fields) {
    return {{fields["carrier"], fields["seat"], fields["stance"], fields["teleports"], fields["omitted"]},
            fields["velocity"],
            fields["position"],
            fields["rotation"]};
}

double any_between(double low, double high) {
    return low + (high - low) * *rc::gen::resize(100, rc::gen::inRange(0, 1'000'000)) / 1e6;
}

BOOST_AUTO_TEST_SUITE(state_codec)

BOOST_AUTO_TEST_CASE(the_published_vectors_decode_and_encode) {
    const auto vectors = nlohmann::json::parse(std::ifstream(HELIPAD_SOURCE_DIR "/protocol/state_vectors.json"));
    BOOST_TEST(vectors.size() == 20U);
    for (const nlohmann::json& vector : vectors) {
        BOOST_TEST_INFO_SCOPE(vector["name"]);
        std::map<std::uint32_t, Baseline> baselines;
        for (const auto& entry : vector["baselines"]) baselines[entry["id"]] = {entry["age"], state_from(entry)};
        const std::string bytes = boost::algorithm::unhex(vector["bytes"].get<std::string>());
        const auto decoded = decode_states(bytes, vector["tick_rate"], [&](std::uint32_t id, std::int64_t age) {
            return baselines[id].age == age ? &baselines[id].state : nullptr;
        });
        BOOST_TEST_REQUIRE(decoded.has_value() == !vector["states"].is_null());
        if (!decoded) continue;

        std::vector<DecodedState> expected;
        StateEncoder encoder;
        for (const auto& entry : vector["states"]) {
            expected.push_back({entry["id"], state_from(entry)});
            encoder.add(entry["id"], encode_state(state_from(entry), baselines[entry["id"]], vector["tick_rate"]));
        }
        BOOST_TEST((*decoded == expected));
        BOOST_TEST(encoder.take() == bytes);
        BOOST_TEST(bytes.size() <= max_state_bytes * expected.size());
    }
}

BOOST_AUTO_TEST_CASE(rounding_costs_under_4_mm_and_a_quarter_of_a_degree) {
    BOOST_TEST(rc::check([] {
        const Vec3 position{any_between(-5000, 5000), any_between(-10, 10), any_between(-5000, 5000)};
        const Quat turn = rotation_from_vector({any_between(-4, 4), any_between(-4, 4), any_between(-4, 4)});
        EntityState state;
        state.set_position({position.x, position.y, position.z});
        state.set_rotation({turn.x, turn.y, turn.z, turn.w});
        const auto [x, y, z] = state.get_position();
        const auto [qx, qy, qz, qw] = state.get_rotation();
        RC_ASSERT(distance(position, {x, y, z}) < 0.004);
        RC_ASSERT(angle_between(turn, {qx, qy, qz, qw}) < 0.0044);
    }));
}

BOOST_AUTO_TEST_CASE(noise_is_rejected_or_decodes_within_range) {
    BOOST_TEST(rc::check([](const std::string& noise) {
        const EntityState baseline;
        const auto states = decode_states(noise, 60, [&](std::uint32_t, std::int64_t) { return &baseline; });
        for (const DecodedState& decoded : states.value_or(std::vector<DecodedState>{})) {
            RC_ASSERT(decoded.id > 0U);
            RC_ASSERT(decoded.state.status.stance < stance_names.size());
            for (const double component : decoded.state.get_rotation()) RC_ASSERT(std::abs(component) <= 1);
        }
    }));
}

BOOST_AUTO_TEST_CASE(codes_of_any_width_read_back_after_being_joined) {
    BOOST_TEST(rc::check([](const std::vector<std::vector<std::pair<std::int64_t, std::uint8_t>>>& pieces) {
        const auto narrowed = [](const auto& entry) { return entry.first >> (26 + entry.second % 38); };
        BitWriter whole;
        for (const auto& piece : pieces) {
            BitWriter part;
            for (const auto& entry : piece) part.write_signed(narrowed(entry), entry.second % 5);
            whole.append(part);
        }
        const std::string bytes = whole.take();
        BitReader reader(bytes);
        for (const auto& piece : pieces)
            for (const auto& entry : piece) RC_ASSERT(reader.read_signed(entry.second % 5) == narrowed(entry));
        RC_ASSERT(reader.finished() && !reader.failed());
        reader.read(8);
        RC_ASSERT(reader.failed());
    }));
}

BOOST_AUTO_TEST_CASE(a_history_keeps_what_can_still_be_a_baseline) {
    StateHistory history;
    for (const std::int64_t tick : {10, 30, 20, 145}) history.add(tick, {});
    BOOST_TEST(history.entries().size() == 3U);
    BOOST_TEST(history.at_or_before(145 - max_baseline_age)->tick == 20);
    BOOST_TEST(history.at_or_before(19) == nullptr);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::protocol
