#pragma once

#include <array>

#include <google/protobuf/arena.h>

namespace helipad::protocol {

// A short-lived protobuf message. Unless it is large, it and all its fields live on the stack.
template <typename Message>
class StackMessage {
public:
    Message& operator*() { return *message_; }
    Message* operator->() { return message_; }

private:
    alignas(std::max_align_t) std::array<char, 4096> block_;
    google::protobuf::Arena arena_{block_.data(), block_.size()};
    Message* message_ = google::protobuf::Arena::Create<Message>(&arena_);
};

}  // namespace helipad::protocol
