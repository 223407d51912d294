#include "client_sample/terminal/commands/join_options.hpp"

#include <fstream>
#include <stdexcept>

#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "core/base/text_decoding.hpp"

namespace helipad::terminal {
namespace {

constexpr std::size_t max_secret_bytes = 8192;

// Protobuf could not send anything but UTF-8.
std::string validated_text(const std::string& text, const std::string& source) {
    if (text.empty()) throw std::invalid_argument(source + " is empty");
    try {
        require_utf8(text, {});
    } catch (const InputError&) {
        throw std::invalid_argument(source + " is not UTF-8 text");
    }
    return text;
}

std::string read_secret_file(const std::string& file) {
    std::ifstream stream(file, std::ios::binary);
    std::string text = decode_text(read_stream(stream, file, max_secret_bytes), file);
    while (text.ends_with('\n')) text.pop_back();
    if (text.empty()) throw InputError(file, 0, "the file is empty");
    return text;
}

std::string resolve_secret(SecretOptions given, const std::string& flag, const std::string& variable,
                           const EnvironmentLookup& environment) {
    const bool from_flags = given.text || given.file;
    const std::string text_source = from_flags ? flag : variable;
    const std::string file_source = from_flags ? flag + "-file" : variable + "_FILE";
    if (!from_flags) {
        if (std::string text = environment(text_source); !text.empty()) given.text = std::move(text);
        if (std::string file = environment(file_source); !file.empty()) given.file = std::move(file);
    }
    if (given.text && given.file) {
        throw std::invalid_argument(fmt::format("give {} or {}, not both", text_source, file_source));
    }
    if (given.file && given.file->empty()) throw std::invalid_argument(file_source + " is empty");
    if (given.file) return read_secret_file(*given.file);
    return given.text ? validated_text(*given.text, text_source) : "";
}

}  // namespace

v1::Join make_join(const JoinOptions& options, const EnvironmentLookup& environment) {
    v1::Join join;
    if (options.room) join.set_room(validated_text(*options.room, "--room"));
    if (options.create) join.set_create(options.create->empty() ? "" : validated_text(*options.create, "--create"));
    join.set_password(resolve_secret(options.password, "--password", "HELIPAD_PASSWORD", environment));
    join.set_token(resolve_secret(options.token, "--token", "HELIPAD_TOKEN", environment));
    return join;
}

}  // namespace helipad::terminal
