#include "core/wire/messages.hpp"

#include <string>

#include <boost/test/unit_test.hpp>

#include "protocol/message_kinds.hpp"

namespace helipad {
namespace {

using google::protobuf::FieldDescriptor;
using protocol::MessageKind;

const FieldDescriptor& field_of(MessageKind kind) {
    return *v1::ClientMessage::descriptor()->FindFieldByNumber(kind);
}

google::protobuf::Message& set_body(v1::ClientMessage& message, MessageKind kind) {
    return *v1::ClientMessage::GetReflection()->MutableMessage(&message, &field_of(kind));
}

std::string kinds_that(bool (*pass)(MessageKind)) {
    std::string names;
    for (const MessageKind kind : protocol::message_kinds())
        if (pass(kind)) names.append(names.empty() ? "" : " ").append(protocol::name_of(kind));
    return names;
}

// How many pass on one tick, up to 1,000.
int burst_of(protocol::RateLimiter& limiter, const v1::ClientMessage& message) {
    int passed = 0;
    while (passed < 1000 && limiter.take(message, 0)) ++passed;
    return passed;
}

}  // namespace

BOOST_AUTO_TEST_CASE(each_kind_in_the_schema_but_join_and_leave_is_an_input_or_a_counted_request) {
    BOOST_TEST(std::ssize(protocol::message_kinds()) == v1::ClientMessage::descriptor()->field_count());
    BOOST_TEST(kinds_that([](MessageKind kind) {
                   return protocol::is_input(kind) == protocol::is_counted_request(kind);
               }) == "join leave");
}

// Clients that are already built count and resend by these lists, so a kind must never move between them.
BOOST_AUTO_TEST_CASE(the_kinds_travel_as_the_protocol_says) {
    BOOST_TEST(kinds_that(protocol::is_input) == "steer camera jump ride dismount buttons");
    BOOST_TEST(kinds_that(protocol::is_held) == "steer camera buttons");
    BOOST_TEST(kinds_that(protocol::is_counted_request) == "tile_query send_to interact grab release use rename");
    BOOST_TEST(kinds_that(protocol::spectator_may_send) == "camera join leave tile_query");
}

BOOST_AUTO_TEST_CASE(an_empty_message_is_no_input_and_is_not_counted) {
    BOOST_TEST(!protocol::is_input(v1::ClientMessage::BODY_NOT_SET));
    BOOST_TEST(!protocol::is_counted_request(v1::ClientMessage::BODY_NOT_SET));
    protocol::RateLimiter limiter;
    BOOST_TEST(limiter.take(v1::ClientMessage{}, 0));
}

BOOST_AUTO_TEST_CASE(each_limit_in_the_schema_governs_the_kind_of_its_name) {
    const google::protobuf::Descriptor& schema = *v1::Limits::descriptor();
    v1::Limits limits;
    for (int index = 0; index < schema.field_count(); ++index) {
        BOOST_TEST(v1::ClientMessage::descriptor()->FindFieldByName(schema.field(index)->name()) != nullptr);
        v1::RateLimit limit;
        limit.set_rate(2);
        limit.set_burst(index + 1);
        v1::Limits::GetReflection()->MutableMessage(&limits, schema.field(index))->CopyFrom(limit);
    }
    protocol::RateLimiter limiter(limits, 60);
    for (const MessageKind kind : protocol::message_kinds()) {
        BOOST_TEST_INFO_SCOPE(protocol::name_of(kind));
        v1::ClientMessage message;
        set_body(message, kind);
        if (message.has_use()) message.mutable_use()->set_down(true);
        const FieldDescriptor* limit = schema.FindFieldByName(protocol::name_of(kind));
        if (message.has_buttons()) limit = schema.FindFieldByName("steer");
        if (message.has_rename()) limit = schema.FindFieldByName("ride");
        BOOST_TEST(burst_of(limiter, message) == (limit != nullptr ? limit->index() + 1 : 1000));
        BOOST_TEST(limiter.seconds_to_token(kind, 0) == (limit != nullptr ? 0.5 : 0));
    }
    v1::ClientMessage let_go;
    let_go.mutable_use();
    BOOST_TEST(burst_of(limiter, let_go) == 1000);
}

BOOST_AUTO_TEST_CASE(each_kind_with_an_entity_field_has_that_entity_as_its_target) {
    for (const MessageKind kind : protocol::message_kinds()) {
        BOOST_TEST_INFO_SCOPE(protocol::name_of(kind));
        v1::ClientMessage message;
        google::protobuf::Message& body = set_body(message, kind);
        const FieldDescriptor* entity = body.GetDescriptor()->FindFieldByName("entity");
        if (entity != nullptr) body.GetReflection()->SetUInt32(&body, entity, 7);
        BOOST_TEST(protocol::target_of(message) == (entity != nullptr ? 7U : 0U));
    }
}

}  // namespace helipad
