#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/wire/codec.hpp"

namespace helipad::wire {

// Adds up about how many bytes of memory messages take.
class SpaceCounter {
public:
    template <typename Value>
    void add(const Value& value) {
        if constexpr (std::is_class_v<Value>) {
            bytes_ += sizeof value + value.unknown_fields().size();
            value.for_each_field(*this);
        }
    }
    void add(const std::string& text) { bytes_ += text.size(); }

    template <typename Value>
    void add(const std::vector<Value>& list) {
        if constexpr (std::is_class_v<Value>) {
            if constexpr (std::is_same_v<Value, std::string>) bytes_ += list.size() * sizeof(Value);
            for (const Value& item : list) add(item);
        } else {
            bytes_ += list.size() * sizeof(Value);
        }
    }

    template <typename Value>
    void add(const std::map<std::string, Value>& map) {
        constexpr std::size_t node_bytes = 64;
        for (const auto& [key, item] : map) {
            bytes_ += node_bytes + key.size();
            add(item);
        }
    }

    template <typename Value>
    void operator()(std::string_view /*name*/, const Value& value) {
        add(value);
    }

    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    std::size_t bytes_ = 0;
};

template <typename Value>
std::size_t space_used(const Value& message) {
    SpaceCounter counter;
    counter.add(message);
    return counter.bytes();
}

}  // namespace helipad::wire
