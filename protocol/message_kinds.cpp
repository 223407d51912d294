#include "protocol/message_kinds.hpp"

#include <vector>

namespace helipad::protocol {

std::span<const MessageKind> message_kinds() {
    static const std::vector<MessageKind> kinds = [] {
        const google::protobuf::OneofDescriptor& body = *v1::ClientMessage::descriptor()->FindOneofByName("body");
        std::vector<MessageKind> list;
        list.reserve(static_cast<std::size_t>(body.field_count()));
        for (int index = 0; index < body.field_count(); ++index)
            list.push_back(static_cast<MessageKind>(body.field(index)->number()));
        return list;
    }();
    return kinds;
}

std::string_view name_of(MessageKind kind) {
    const google::protobuf::FieldDescriptor* field = v1::ClientMessage::descriptor()->FindFieldByNumber(kind);
    return field != nullptr ? field->name() : "frame";
}

}  // namespace helipad::protocol
