#include "protocol/json.hpp"

#include <cmath>
#include <iterator>
#include <stdexcept>

#include <fmt/format.h>
#include <google/protobuf/util/json_util.h>
#include <nlohmann/json.hpp>

#include "core/wire/value_json.hpp"

namespace helipad::protocol {
namespace {

using google::protobuf::Value;

// Protobuf prints a Value's keys in a new order on every run.
void sort_data_keys(nlohmann::ordered_json& node) {
    if (!node.is_structured()) return;
    for (const auto& item : node.items()) {
        if (item.key() == "data") {
            item.value() = nlohmann::json(item.value());
        } else {
            sort_data_keys(item.value());
        }
    }
}

void append_number(std::string& out, double number, Precision precision) {
    constexpr double steps_per_unit = 10'000;
    if (precision == Precision::rounded) number = std::round(number * steps_per_unit) / steps_per_unit;
    fmt::format_to(std::back_inserter(out), "{}", number + 0.0);  // adding zero turns -0 into 0
}

void append_list(std::string& out, std::string_view key, const google::protobuf::RepeatedField<double>& numbers,
                 Precision precision) {
    out.append(",\"").append(key).append("\":[");
    for (int index = 0; index < numbers.size(); ++index) {
        if (index > 0) out += ',';
        append_number(out, numbers[index], precision);
    }
    out += ']';
}

std::string snapshot_json(const v1::Snapshot& snapshot) {
    std::string out = fmt::format(R"({{"snapshot":{{"tick":{},"entities":[)", snapshot.tick());
    for (const v1::Entity& entity : snapshot.entities()) {
        if (out.back() != '[') out += ',';
        append_json(out, entity, Precision::rounded);
    }
    return out + "]}}";
}

}  // namespace

std::string to_json(const v1::ServerMessage& message) {
    if (message.has_snapshot()) return snapshot_json(message.snapshot());

    google::protobuf::util::JsonPrintOptions options;
    options.preserve_proto_field_names = true;
    options.unquote_int64_if_possible = true;
    options.always_print_fields_with_no_presence = true;
    std::string text;
    if (const auto status = google::protobuf::util::MessageToJsonString(message, &text, options); !status.ok()) {
        throw std::logic_error(std::string(status.message()));
    }
    if (text.find("\"data\":") == std::string::npos) return text;
    nlohmann::ordered_json tree = nlohmann::ordered_json::parse(text);
    sort_data_keys(tree);
    return tree.dump();
}

std::optional<std::string> parse_json(std::string_view text, google::protobuf::Message& message) {
    const auto status = google::protobuf::util::JsonStringToMessage(text, &message);
    if (status.ok()) return std::nullopt;
    // Protobuf pads its messages with a random number of spaces, to keep programs from parsing them.
    std::string problem;
    for (const char letter : status.message()) {
        if (letter != ' ' || !problem.ends_with(' ')) problem += letter;
    }
    return problem;
}

std::string quoted_json(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string compact_json(const Value& value) {
    return plain_json(value).dump();
}

void append_json(std::string& out, const v1::Entity& entity, Precision precision) {
    const auto sink = std::back_inserter(out);
    fmt::format_to(sink, R"({{"id":{},"name":{},"kind":{})", entity.id(), quoted_json(entity.name()),
                   quoted_json(entity.kind()));
    append_list(out, "position", entity.position(), precision);
    append_list(out, "rotation", entity.rotation(), precision);
    append_list(out, "velocity", entity.velocity(), precision);
    if (entity.has_progress()) append_number(out.append(R"(,"progress":)"), entity.progress(), precision);
    if (entity.has_carrier()) fmt::format_to(sink, R"(,"carrier":{})", entity.carrier());
    if (entity.has_seat()) fmt::format_to(sink, R"(,"seat":{})", entity.seat());
    if (entity.has_stance()) fmt::format_to(sink, R"(,"stance":{})", quoted_json(entity.stance()));
    if (entity.teleported()) out += R"(,"teleported":true)";
    if (entity.has_height()) append_number(out.append(R"(,"height":)"), entity.height(), precision);
    if (entity.has_controller()) out.append(R"(,"controller":)").append(plain_json_object(entity.controller()).dump());
    if (entity.has_shared()) out.append(R"(,"shared":)").append(plain_json_object(entity.shared()).dump());
    out += '}';
}

}  // namespace helipad::protocol
