#pragma once

#include <memory>
#include <string>
#include <utility>

#include "protocol/helipad.pb.h"
#include "protocol/json.hpp"

namespace helipad::room {

// A message for any number of clients. Each encoding is made once, when the first of them needs it.
class EncodedMessage {
public:
    explicit EncodedMessage(v1::ServerMessage message) : message_(std::move(message)) {}

    const std::shared_ptr<const std::string>& binary() {
        if (!binary_) binary_ = std::make_shared<const std::string>(message_.SerializeAsString());
        return binary_;
    }
    const std::string& json() {
        if (json_.empty()) json_ = protocol::to_json(message_);
        return json_;
    }

private:
    v1::ServerMessage message_;
    std::shared_ptr<const std::string> binary_;
    std::string json_;
};

}  // namespace helipad::room
