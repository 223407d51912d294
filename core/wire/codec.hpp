#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

// The base of the classes in protocol/helipad.wire.h, which the build generates from the schema. They are plain values
// that need no libprotobuf. They use its names for their members, so that one template can serve both kinds of message.
// Each also has for_each_field(visit), which calls visit(name, value) for every field but an absent optional one.
namespace helipad::wire {

class FieldReader;
class FieldWriter;

// Bytes that break one of these are not a message.
struct ParseLimits {
    int max_depth = 100;  // as in libprotobuf
    // Two bytes can ask for an object of hundreds. A growing list may briefly hold three times what is counted here.
    std::size_t max_object_bytes = std::size_t{128} * 1024 * 1024;
    bool require_utf8 = true;
};

template <typename Derived>
class Message {
public:
    // False if the bytes are not such a message, which is then left empty.
    [[nodiscard]] bool ParseFromString(std::string_view bytes, ParseLimits limits = {});
    [[nodiscard]] std::string SerializeAsString() const;
    // It costs as much as serializing.
    [[nodiscard]] std::size_t ByteSizeLong() const { return SerializeAsString().size(); }
    [[nodiscard]] const std::string& unknown_fields() const { return unknown_fields_; }

private:
    friend Derived;
    friend FieldReader;
    Message() = default;

    std::string unknown_fields_;  // from a later schema, kept as they came
};

// An optional message on the heap, so that a message can hold its own kind. A copy is deep.
template <typename Value>
class Boxed {
public:
    Boxed() = default;
    Boxed(const Boxed& other) : value_(other.value_ ? std::make_unique<Value>(*other.value_) : nullptr) {}
    Boxed(Boxed&&) noexcept = default;
    Boxed& operator=(Boxed other) noexcept {
        value_.swap(other.value_);
        return *this;
    }

    [[nodiscard]] bool has_value() const { return value_ != nullptr; }
    [[nodiscard]] const Value& value_or_empty() const {
        static const Value empty{};
        return value_ ? *value_ : empty;
    }
    Value& ensure() {
        if (!value_) value_ = std::make_unique<Value>();
        return *value_;
    }

private:
    std::unique_ptr<Value> value_;
};

}  // namespace helipad::wire
