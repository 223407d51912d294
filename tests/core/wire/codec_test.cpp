#include <bit>
#include <optional>
#include <random>
#include <regex>
#include <set>
#include <string>
#include <vector>

#include <absl/log/globals.h>
#include <absl/strings/escaping.h>
#include <boost/test/unit_test.hpp>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/util/json_util.h>

#include "core/wire/message_json.hpp"
#include "protocol/helipad.pb.h"
#include "protocol/helipad.wire.h"
#include "protocol/json.hpp"

namespace helipad {
namespace {

namespace pb = google::protobuf;

// One message of the schema, in both codecs.
struct MessageType {
    const pb::Descriptor* descriptor;
    // Parses and serializes with the core's codec.
    std::optional<std::string> (*through_core)(std::string_view bytes);

    [[nodiscard]] std::unique_ptr<pb::Message> make() const {
        return std::unique_ptr<pb::Message>(pb::MessageFactory::generated_factory()->GetPrototype(descriptor)->New());
    }
};

template <typename Message>
std::optional<std::string> through_core(std::string_view bytes) {
    Message message;
    if (!message.ParseFromString(bytes)) return std::nullopt;
    return Message(message).SerializeAsString();
}

template <typename... Messages>
std::vector<MessageType> types_of(const std::tuple<Messages...>& /*messages*/) {
    const pb::DescriptorPool& pool = *v1::Join::descriptor()->file()->pool();
    return {{pool.FindMessageTypeByName(Messages::full_name), through_core<Messages>}...};
}

// With the keys of maps in order.
std::string canonical_bytes(const pb::Message& message) {
    std::string bytes;
    {
        pb::io::StringOutputStream stream(&bytes);
        pb::io::CodedOutputStream output(&stream);
        output.SetSerializationDeterministic(true);
        BOOST_TEST_REQUIRE(message.SerializeToCodedStream(&output));
    }
    return bytes;
}

// Nothing if libprotobuf refuses the bytes, and otherwise the known fields that it finds in them.
std::optional<std::string> meaning_of(const MessageType& type, std::string_view bytes) {
    const auto message = type.make();
    if (!message->ParseFromString(bytes)) return std::nullopt;
    message->DiscardUnknownFields();
    return canonical_bytes(*message);
}

class RandomMessages {
public:
    std::size_t below(std::size_t limit) { return random_() % limit; }

    std::string bytes_of(const MessageType& type) {
        const auto message = type.make();
        fill(*message, 0);
        return canonical_bytes(*message);
    }

    std::string mutated(std::string bytes) {
        for (std::size_t edits = 1 + below(3); edits > 0; --edits) {
            const std::size_t at = below(bytes.size() + 1);
            bytes.replace(at, below(2), below(2), static_cast<char>(random_()));
        }
        return bytes;
    }

private:
    // Of any length, with zero, the sign bit and all ones among them.
    std::uint64_t bits() {
        const std::uint64_t value = below(4) == 0 ? below(2) << 63U : random_() >> below(64);
        return below(4) == 0 ? ~value : value;
    }

    std::string text(bool binary) {
        constexpr std::array<std::string_view, 5> pieces{"a", "é", "語", "🚁", {"\0", 1}};
        std::string result;
        for (std::size_t left = below(20) == 0 ? 150 : below(4); left > 0; --left)
            result += binary ? std::string(1, static_cast<char>(random_())) : std::string(pieces.at(below(5)));
        return result;
    }

    void fill(pb::Message& message, int depth) {
        const pb::Descriptor& type = *message.GetDescriptor();
        for (int index = 0; index < type.field_count(); ++index) {
            const pb::FieldDescriptor& field = *type.field(index);
            if (depth > 5 && field.message_type() != nullptr) continue;
            const auto choices = static_cast<std::size_t>(
                field.real_containing_oneof() != nullptr ? field.real_containing_oneof()->field_count() : 2);
            std::size_t count = field.is_repeated() ? below(4) : static_cast<std::size_t>(below(choices) == 0);
            for (; count > 0; --count) put(message, field, depth);
        }
        // Keys that are equal by chance are merged when a map is parsed.
        if (depth == 0) BOOST_TEST_REQUIRE(message.ParseFromString(message.SerializeAsString()));
    }

    void put(pb::Message& message, const pb::FieldDescriptor& field, int depth) {
        using Field = pb::FieldDescriptor;
        using R = pb::Reflection;
        const R& reflection = *message.GetReflection();
        const auto store = [&]<typename Value>(void (R::*set)(pb::Message*, const Field*, Value) const,
                                               void (R::*add)(pb::Message*, const Field*, Value) const, Value value) {
            (reflection.*(field.is_repeated() ? add : set))(&message, &field, std::move(value));
        };
        switch (field.cpp_type()) {
            case Field::CPPTYPE_INT32:
                return store(&R::SetInt32, &R::AddInt32, static_cast<std::int32_t>(bits()));
            case Field::CPPTYPE_INT64:
                return store(&R::SetInt64, &R::AddInt64, static_cast<std::int64_t>(bits()));
            case Field::CPPTYPE_UINT32:
                return store(&R::SetUInt32, &R::AddUInt32, static_cast<std::uint32_t>(bits()));
            case Field::CPPTYPE_UINT64:
                return store(&R::SetUInt64, &R::AddUInt64, bits());
            case Field::CPPTYPE_DOUBLE:
                return store(&R::SetDouble, &R::AddDouble, std::bit_cast<double>(bits()));
            case Field::CPPTYPE_FLOAT:
                return store(&R::SetFloat, &R::AddFloat,
                             std::bit_cast<float>(static_cast<std::uint32_t>(bits() >> 32U)));
            case Field::CPPTYPE_BOOL:
                return store(&R::SetBool, &R::AddBool, below(2) == 0);
            case Field::CPPTYPE_ENUM:
                return store(&R::SetEnumValue, &R::AddEnumValue, static_cast<int>(below(20)) - 2);
            case Field::CPPTYPE_STRING:
                return store(&R::SetString, &R::AddString, text(field.type() == Field::TYPE_BYTES));
            case Field::CPPTYPE_MESSAGE:
                return fill(field.is_repeated() ? *reflection.AddMessage(&message, &field)
                                                : *reflection.MutableMessage(&message, &field),
                            depth + 1);
        }
    }

    std::mt19937_64 random_{15};
};

bool codecs_agree(const MessageType& type, std::string_view bytes) {
    const std::optional<std::string> expected = meaning_of(type, bytes);
    const std::optional<std::string> ours = type.through_core(bytes);
    return ours ? expected && meaning_of(type, *ours) == expected : !expected;
}

BOOST_AUTO_TEST_SUITE(codec)

BOOST_AUTO_TEST_CASE(every_message_of_the_schema_has_a_class) {
    std::set<const pb::Descriptor*> generated;
    for (const MessageType& type : types_of(wire::AllMessages())) generated.insert(type.descriptor);
    const pb::FileDescriptor& schema = *v1::Join::descriptor()->file();
    for (int index = 0; index < schema.message_type_count(); ++index)
        BOOST_TEST(generated.contains(schema.message_type(index)), schema.message_type(index)->name());
}

BOOST_AUTO_TEST_CASE(it_reads_what_libprotobuf_writes_and_writes_the_same_bytes) {
    RandomMessages random;
    for (const MessageType& type : types_of(wire::AllMessages())) {
        for (int round = 0; round < 200; ++round) {
            const std::string bytes = random.bytes_of(type);
            BOOST_TEST_REQUIRE((type.through_core(bytes) == bytes), type.descriptor->name()
                                                                        << ' ' << absl::BytesToHexString(bytes));
        }
    }
}

// Two messages in a row must be merged, which also shows that no field is merely kept as unknown.
BOOST_AUTO_TEST_CASE(it_merges_messages_as_libprotobuf_does) {
    RandomMessages random;
    for (const MessageType& type : types_of(wire::AllMessages())) {
        for (int round = 0; round < 100; ++round) {
            std::string bytes = random.bytes_of(type);
            bytes += random.bytes_of(type);
            BOOST_TEST_REQUIRE((type.through_core(bytes) == meaning_of(type, bytes)),
                               type.descriptor->name() << ' ' << absl::BytesToHexString(bytes));
        }
    }
}

BOOST_AUTO_TEST_CASE(it_accepts_and_refuses_the_same_damaged_bytes_as_libprotobuf) {
    absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);  // libprotobuf logs each text that is not UTF-8
    RandomMessages random;
    for (const MessageType& type : types_of(wire::AllMessages())) {
        for (int round = 0; round < 100; ++round) {
            const std::string whole = random.bytes_of(type);
            for (int edit = 0; edit < 8; ++edit) {
                const std::string bytes =
                    edit < 2 ? whole.substr(0, random.below(whole.size() + 1)) : random.mutated(whole);
                BOOST_TEST(codecs_agree(type, bytes), type.descriptor->name() << ' ' << absl::BytesToHexString(bytes));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(its_json_has_the_keys_and_the_meaning_of_the_servers) {
    const auto keys_of = [](const std::string& text) {
        std::vector<std::string> keys;
        const nlohmann::json flat = nlohmann::json::parse(text).flatten();
        for (const auto& item : flat.items()) keys.push_back(item.key());
        return keys;
    };
    const auto read_back = [](const std::string& text) {
        v1::ServerMessage message;
        return protocol::parse_json(text, message) ? std::nullopt : std::optional(canonical_bytes(message));
    };
    const std::regex negative_zero(R"(-0[,\]}])");
    RandomMessages random;
    int compared = 0;
    for (int round = 0; round < 2000; ++round) {
        const std::string bytes = random.bytes_of({v1::ServerMessage::descriptor()});
        v1::ServerMessage theirs;
        wire::ServerMessage ours;
        BOOST_TEST_REQUIRE((theirs.ParseFromString(bytes) && ours.ParseFromString(bytes)));
        const std::string text = wire::to_json(ours);
        BOOST_TEST_REQUIRE(read_back(text).has_value(), text);
        // Only JSON clients get snapshots. A message with NaN, -0 or an empty Value has no exact JSON.
        std::string expected;
        if (theirs.has_snapshot() || !pb::util::MessageToJsonString(theirs, &expected).ok() ||
            read_back(expected) != bytes || std::regex_search(expected, negative_zero))
            continue;
        ++compared;
        BOOST_TEST((read_back(text) == bytes), text << " for " << expected);
        BOOST_TEST(keys_of(text) == keys_of(protocol::to_json(theirs)));
    }
    BOOST_TEST(compared > 1000);
}

BOOST_AUTO_TEST_CASE(accessors_name_the_same_fields_in_both_codecs) {
    wire::ClientMessage ours;
    ours.mutable_ride()->set_entity(7);
    ours.mutable_steer()->set_y(-0.5F);
    ours.mutable_steer()->set_yaw(0);
    v1::ClientMessage theirs;
    BOOST_TEST_REQUIRE(theirs.ParseFromString(ours.SerializeAsString()));
    BOOST_TEST(theirs.steer().y() == -0.5F);
    BOOST_TEST(theirs.steer().has_yaw());
    BOOST_TEST(ours.ride().entity() == 0U);

    theirs.mutable_join()->set_room("K7QM2X");
    BOOST_TEST_REQUIRE(ours.ParseFromString(theirs.SerializeAsString()));
    BOOST_TEST(ours.join().room() == "K7QM2X");
    BOOST_TEST(!ours.has_steer());
    BOOST_TEST(!ours.join().has_create());
}

BOOST_AUTO_TEST_CASE(fields_of_a_later_schema_are_kept) {
    v1::Join later;
    later.set_token("secret");
    BOOST_TEST((through_core<wire::Jump>(later.SerializeAsString()) == later.SerializeAsString()));
}

BOOST_AUTO_TEST_CASE(depth_is_bounded_where_libprotobuf_bounds_it) {
    const MessageType type{pb::Value::descriptor(), through_core<wire::Value>};
    for (const bool in_lists : {true, false}) {
        pb::Value value;
        pb::Value* innermost = &value;
        for (int depth = 1; depth <= 60; ++depth) {
            innermost = in_lists ? innermost->mutable_list_value()->add_values()
                                 : &(*innermost->mutable_struct_value()->mutable_fields())["key"];
            BOOST_TEST(codecs_agree(type, value.SerializeAsString()), "at depth " << depth);
        }
        BOOST_TEST(!type.through_core(value.SerializeAsString()));
    }
    const std::string nested_groups(1'000'000, '\x7b');
    BOOST_TEST(!type.through_core(nested_groups));
}

BOOST_AUTO_TEST_CASE(memory_is_bounded) {
    std::string bytes;
    for (int entity = 0; entity < 1000; ++entity) bytes.append("\x32\x00", 2);
    wire::Scenery scenery;
    BOOST_TEST(scenery.ParseFromString(bytes, {.max_object_bytes = 1000 * sizeof(wire::Description)}));
    BOOST_TEST(scenery.entities_size() == 1000);
    BOOST_TEST(!scenery.ParseFromString(bytes, {.max_object_bytes = 999 * sizeof(wire::Description)}));
    BOOST_TEST(scenery.entities().empty());
    // It claims a list of 4 GB.
    BOOST_TEST(!scenery.ParseFromString("\x3a\xff\xff\xff\xff\x0f"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad
