#pragma once

#include <cmath>
#include <iterator>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "core/wire/value_json.hpp"
#include "protocol/helipad.wire.h"

namespace helipad::wire {

// Prints the core's messages as the server prints libprotobuf's for a JSON client. It has no form for `bytes` fields,
// which only packets have.
class JsonPrinter {
public:
    template <typename Field>
    void print(const Field& field) {
        if constexpr (std::is_class_v<Field>) {
            text_ += '{';
            field.for_each_field(*this);
            close('}');
        } else if constexpr (std::is_enum_v<Field>) {
            if (name_of(field).empty()) return print(static_cast<int>(field));
            print(std::string(name_of(field)));
        } else if constexpr (std::is_floating_point_v<Field>) {
            if (std::isnan(field)) return print(std::string("NaN"));
            if (std::isinf(field)) return print(std::string(field > 0 ? "Infinity" : "-Infinity"));
            fmt::format_to(std::back_inserter(text_), "{}", field);
        } else {
            fmt::format_to(std::back_inserter(text_), "{}", field);
        }
    }
    void print(const std::string& text) { text_ += nlohmann::json(text).dump(); }
    void print(const Value& value) { text_ += protocol::plain_json(value).dump(); }
    void print(const Struct& object) { text_ += protocol::plain_json_object(object).dump(); }

    template <typename Item>
    void print(const std::vector<Item>& list) {
        text_ += '[';
        for (const Item& item : list) {
            print(item);
            text_ += ',';
        }
        close(']');
    }

    template <typename Field>
    void operator()(std::string_view name, const Field& field) {
        text_.append("\"").append(name).append("\":");
        print(field);
        text_ += ',';
    }

    std::string take() { return std::move(text_); }

private:
    void close(char bracket) {
        if (text_.back() == ',') text_.pop_back();
        text_ += bracket;
    }

    std::string text_;
};

template <typename Message>
std::string to_json(const Message& message) {
    JsonPrinter printer;
    printer.print(message);
    return printer.take();
}

}  // namespace helipad::wire
