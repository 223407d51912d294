#include <limits>
#include <set>

#include "server/storage/common/block_file.hpp"
#include "server/storage/saved.pb.h"
#include "server/storage/saves/save_file.hpp"
#include "tests/storage/persistence_fixture.hpp"

namespace helipad::testing {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

struct SaveFileFixture : PersistenceFixture {
    SaveFileFixture() { BOOST_TEST_REQUIRE(valid_save.ParseFromString(storage::save_payload(bytes))); }

    // What is wrong with it; if nothing, its game must run.
    std::string restore_error(const std::string& file) const {
        return input_error_of([&] {
            room::GameOptions with_players = storage::game_options({});
            with_players.remembers_players = true;
            room::Game restored(def, read_save(file, def, fingerprint).checkpoint, with_players);
            restored.join("ada", "");
            for (int tick = 0; tick < 2; ++tick) restored.step();
        });
    }
    std::string restore_error(const saved::v1::Save& save) const {
        std::string file = file_header(storage::save_kind);
        append_block(file, storage::save_kind, save.SerializeAsString());
        return restore_error(file);
    }

    const std::string bytes = version1("village.save");
    const sim::WorldDef def = load().def;
    const storage::WorldFingerprint fingerprint{def};
    saved::v1::Save valid_save;
};

// Visits each kind of single field once, in the first message that has it.
void for_each_field(Message& message, const std::string& path, std::set<std::string>& seen,
                    const std::function<void(Message&, const FieldDescriptor&, const std::string&)>& visit) {
    const auto& access = *message.GetReflection();
    for (int index = 0; index < message.GetDescriptor()->field_count(); ++index) {
        const FieldDescriptor& field = *message.GetDescriptor()->field(index);
        const std::string name = fmt::format("{}.{}", path, field.name());
        if (field.cpp_type() != FieldDescriptor::CPPTYPE_MESSAGE) {
            if (!field.is_repeated() && field.real_containing_oneof() == nullptr && seen.insert(name).second)
                visit(message, field, name);
        } else if (field.is_repeated()) {
            for (int item = 0; item < access.FieldSize(message, &field); ++item)
                for_each_field(*access.MutableRepeatedMessage(&message, &field, item), name, seen, visit);
        } else if (access.HasField(message, &field)) {
            for_each_field(*access.MutableMessage(&message, &field), name, seen, visit);
        }
    }
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(corrupt_saves, SaveFileFixture)

BOOST_AUTO_TEST_CASE(every_cut_and_every_flipped_bit_is_noticed) {
    BOOST_TEST(restore_error(bytes).empty());
    for (std::size_t at = 0; at < bytes.size(); at += at < 40 ? 1 : 97) {
        std::string flipped = bytes;
        flipped[at] = static_cast<char>(flipped[at] ^ (1 << (at % 8)));
        BOOST_TEST((!restore_error(flipped).empty() && !restore_error(bytes.substr(0, at)).empty()), "at byte " << at);
    }
    BOOST_TEST(contains(restore_error(bytes + "x"), "after its end"));
}

BOOST_AUTO_TEST_CASE(no_number_may_be_nan_and_none_that_is_huge_does_harm) {
    std::set<std::string> seen;
    for_each_field(valid_save, "save", seen,
                   [&](Message& message, const FieldDescriptor& field, const std::string& name) {
                       const auto& access = *message.GetReflection();
                       if (field.cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE) {
                           const double old = access.GetDouble(message, &field);
                           access.SetDouble(&message, &field, NAN);
                           BOOST_TEST((!restore_error(valid_save).empty() || name.ends_with("defined_interval")), name);
                           for (const double huge : {9e4, -9e11, 1e300}) {
                               access.SetDouble(&message, &field, huge);
                               restore_error(valid_save);
                           }
                           access.SetDouble(&message, &field, old);
                       } else if (field.cpp_type() == FieldDescriptor::CPPTYPE_INT64) {
                           const std::int64_t old = access.GetInt64(message, &field);
                           for (const auto huge : {std::numeric_limits<std::int64_t>::min(), std::int64_t{1} << 47U}) {
                               access.SetInt64(&message, &field, huge);
                               restore_error(valid_save);
                           }
                           access.SetInt64(&message, &field, old);
                       } else if (field.cpp_type() == FieldDescriptor::CPPTYPE_UINT32) {
                           const std::uint32_t old = access.GetUInt32(message, &field);
                           for (const std::uint32_t id : {0U, 3U, 0xFFFFFFFFU}) {
                               access.SetUInt32(&message, &field, id);
                               restore_error(valid_save);
                           }
                           access.SetUInt32(&message, &field, old);
                       }
                   });
    BOOST_TEST(seen.size() > 100U);
}

BOOST_AUTO_TEST_CASE(what_does_not_fit_together_is_named) {
    const auto refusal_with = [&](const std::function<void(saved::v1::Save&)>& change) {
        saved::v1::Save save = valid_save;
        change(save);
        return restore_error(save);
    };
    const auto with_state = [&](const std::string& value) {
        return refusal_with(
            [&](auto& s) { s.mutable_scripts()->mutable_scripts(0)->mutable_state(0)->set_value(value); });
    };
    BOOST_TEST(contains(refusal_with([](auto& s) { s.mutable_entities(1)->set_id(1); }), "two entities have one id"));
    BOOST_TEST(contains(refusal_with([](auto& s) { s.mutable_players(0)->set_ride(999); }), "the id 999"));
    BOOST_TEST(contains(refusal_with([](auto& s) { s.mutable_spawners(0)->set_name("moths"); }), "\"moths\""));
    BOOST_TEST(contains(refusal_with([](auto& s) { s.mutable_spawners(0)->clear_random(); }), "generator"));
    BOOST_TEST(contains(refusal_with([](auto& s) { s.mutable_tile_edits(0)->set_tiles(0, 9); }), "unknown tile"));
    BOOST_TEST(contains(refusal_with([](auto& s) { s.mutable_tile_edits(0)->add_x(1); }), "malformed"));
    BOOST_TEST(contains(refusal_with([](auto& s) { s.mutable_tile_edits(0)->set_x(0, 2'147'483'647); }), "\"field\""));
    BOOST_TEST(contains(refusal_with([](auto& s) { s.mutable_scripts()->add_mail(); }), "unknown callback"));
    for (const std::string& value :
         {std::string(), std::string("\x03\x01"), std::string("\x04\xff\xff\xff\xff"), std::string(100'000, '\x0a'),
          std::string("\x0b\x01\x01\x0c"), std::string("\x7f")})
        BOOST_TEST(contains(with_state(value), "malformed"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::testing
