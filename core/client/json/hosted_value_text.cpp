// The other side of this call is client_sample/web/library/core/instance.ts.
#include "core/base/wasm_linkage.hpp"
#include "core/client/json/value_text.hpp"

// Returns the size of a google.protobuf.Value, or 0 if it is too deep. Its bytes last until the host's call ends.
extern "C" HELIPAD_IMPORT("json", "encode") std::size_t
    host_encode_json(const char* text, std::size_t size, int max_depth, const char** bytes);

namespace helipad::client {

// JavaScript reads every value from Protocol Buffers.
std::string json_of(const wire::Value& /*value*/) {
    return "null";
}

std::optional<wire::Value> value_from_json(std::string_view text, int max_depth) {
    const char* bytes = nullptr;
    const std::size_t size = host_encode_json(text.data(), text.size(), max_depth, &bytes);
    wire::Value value;
    if (size == 0 || !value.ParseFromString({bytes, size})) return std::nullopt;
    return value;
}

}  // namespace helipad::client
