#pragma once

#include <array>

#include <google/protobuf/arena.h>

namespace helipad::protocol {

// A message for a moment. Unless it is large, it lives on the stack with all that it holds.
template <typename Message>
class Scratch {
public:
    Message& operator*() { return *message_; }
    Message* operator->() { return message_; }

private:
    alignas(std::max_align_t) std::array<char, 4096> block_;
    google::protobuf::Arena arena_{block_.data(), block_.size()};
    Message* message_ = google::protobuf::Arena::Create<Message>(&arena_);
};

}  // namespace helipad::protocol
