#include <functional>
#include <limits>
#include <set>

#include <boost/test/unit_test.hpp>

#include "protocol/helipad.pb.h"
#include "tests/fuzz/client_targets.hpp"
#include "tests/fuzz/targets.hpp"

namespace helipad::testing {
namespace {

namespace pb = google::protobuf;
using Field = pb::FieldDescriptor;
using Trial = std::function<void(const std::string& change)>;

template <typename Number>
void try_values(pb::Message& message, const Field& field, std::initializer_list<Number> values,
                void (pb::Reflection::*set)(pb::Message*, const Field*, Number) const, const Trial& trial) {
    const std::string original = message.SerializeAsString();
    const pb::Reflection& reflection = *message.GetReflection();
    for (const Number value : values) {
        if (field.is_repeated()) {
            const auto list = reflection.GetMutableRepeatedFieldRef<Number>(&message, &field);
            if (list.empty()) return;
            list.Set(list.size() / 2, value);
        } else {
            (reflection.*set)(&message, &field, value);
        }
        trial(std::string(field.full_name()) + " = " + std::to_string(value).substr(0, 40));
        BOOST_TEST_REQUIRE(message.ParseFromString(original));
    }
}

// Changes one number at a time, and runs the trial. `tried` keeps it from repeating itself for each like message.
void vary(pb::Message& message, const std::string& path, std::set<std::string>& tried, const Trial& trial) {
    const pb::Reflection& reflection = *message.GetReflection();
    for (int index = 0; index < message.GetDescriptor()->field_count(); ++index) {
        const Field& field = *message.GetDescriptor()->field(index);
        const std::string here = path + "." + std::string(field.name());
        if (field.message_type() != nullptr) {
            if (!field.is_repeated() && reflection.HasField(message, &field))
                vary(*reflection.MutableMessage(&message, &field), here, tried, trial);
            for (int item = 0; field.is_repeated() && item < reflection.FieldSize(message, &field); ++item)
                vary(*reflection.MutableRepeatedMessage(&message, &field, item), here + std::to_string(item), tried,
                     trial);
        } else if (!tried.insert(here).second) {
            continue;
        } else if (field.cpp_type() == Field::CPPTYPE_DOUBLE) {
            try_values(message, field, {1e308, -1e18, 9e6, 1e-308, 1e-6}, &pb::Reflection::SetDouble, trial);
        } else if (field.cpp_type() == Field::CPPTYPE_FLOAT) {
            try_values(message, field, {3e38F, -9e6F, 1e-38F}, &pb::Reflection::SetFloat, trial);
        } else if (field.cpp_type() == Field::CPPTYPE_UINT32) {
            try_values(message, field, {0U, 1U, 2U, UINT32_MAX}, &pb::Reflection::SetUInt32, trial);
        } else if (field.cpp_type() == Field::CPPTYPE_INT32) {
            try_values(message, field, {INT32_MIN, INT32_MAX}, &pb::Reflection::SetInt32, trial);
        } else if (field.cpp_type() == Field::CPPTYPE_UINT64) {
            try_values<std::uint64_t>(message, field, {INT64_MAX, 1ULL << 63U, 1ULL << 52U}, &pb::Reflection::SetUInt64,
                                      trial);
        }
    }
}

}  // namespace

// Random changes to bytes seldom make a valid message with one absurd number in it.
BOOST_AUTO_TEST_CASE(no_extreme_number_from_a_server_breaks_the_client) {
    const std::vector<FuzzTarget> targets = fuzz_targets();
    int trials = 0;
    for (const std::string& seed : std::ranges::find(targets, "server_messages", &FuzzTarget::name)->seeds()) {
        const std::vector<std::string_view> original = split_parts(seed);
        std::set<std::string> tried;
        for (std::size_t index = 0; index < original.size(); ++index) {
            v1::ServerMessage message;
            v1::ServerPacket packet;
            pb::Message& part = original[index].starts_with(message_part) ? static_cast<pb::Message&>(message) : packet;
            BOOST_TEST_REQUIRE(part.ParseFromString(original[index].substr(1)));
            vary(part, "", tried, [&](const std::string& change) {
                std::vector<std::string> parts(original.begin(), original.end());
                parts[index] = original[index].front() + part.SerializeAsString();
                BOOST_TEST_CHECKPOINT(change);
                BOOST_TEST_INFO(change);
                BOOST_CHECK_NO_THROW(play_server_messages(join_parts(parts)));
                ++trials;
            });
        }
    }
    BOOST_TEST(trials > 1000);
}

}  // namespace helipad::testing
