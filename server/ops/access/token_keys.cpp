#include "server/ops/access/token_keys.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <span>
#include <system_error>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/input_error.hpp"
#include "server/ops/access/jwks.hpp"

namespace helipad::ops {
namespace {

// Taken for an HS256 secret, a public key would let anyone sign. These are JWK, OpenSSH, and PEM without its frame.
bool looks_like_a_public_key(std::string_view text) {
    constexpr std::array marks{"\"kty\"",      "ssh-ed25519 ", "ssh-rsa ",         "ecdsa-sha2-",  "PUBLIC KEY",
                               "MFkwEwYHKoZI", "MCowBQYDK2Vw", "MEMwBQYDK2VxAzoA", "ANBgkqhkiG9w", "LS0tLS1CRUdJTi"};
    return std::ranges::any_of(marks, [&](const char* mark) { return absl::StrContains(text, mark); });
}

bool looks_like_a_secret(std::string_view line) {
    constexpr std::size_t shortest = 32;
    line = absl::StripAsciiWhitespace(line);
    // Not a rule, a file's name, or the runs of hex with colons in OpenSSL's listing of a certificate.
    return line.size() >= shortest && std::ranges::any_of(line, absl::ascii_isalnum) &&
           line.find_first_of(" \t:.") == std::string_view::npos;
}

// As `openssl rand -base64` writes a long one.
bool is_one_wrapped_secret(std::span<const std::string_view> lines) {
    const auto is_full = [](std::string_view line) {
        constexpr std::size_t width = 64;
        return absl::StripTrailingAsciiWhitespace(line).size() == width && !absl::StrContains(line, '=') &&
               !std::ranges::all_of(line.substr(0, width), absl::ascii_isxdigit);
    };
    return std::ranges::all_of(lines.first(lines.size() - 1), is_full);
}

// A random secret may begin with a bracket too.
bool looks_like_json(std::string_view text) {
    text = absl::StripAsciiWhitespace(text);
    // It may have a comment before it.
    if (text.find_first_of("{[/`") == 0 && absl::StrContains(text, "\":")) return true;
    return text.find_first_of("{[") == 0 && absl::StripAsciiWhitespace(text.substr(1)).find_first_of("\"'{}]") == 0;
}

TokenKeys read_pem_keys(std::string_view text) {
    TokenKeys read;
    std::optional<std::string> block;
    int number = 0;
    try {
        for (const std::string_view padded : absl::StrSplit(text, '\n')) {
            const std::string_view line = absl::StripAsciiWhitespace(padded);
            ++number;
            if (!block && line.starts_with("-----BEGIN")) block.emplace();
            if (!block && !line.starts_with('#') &&
                (looks_like_a_secret(line) || looks_like_a_public_key(line) || absl::StrContains(line, "-----END")))
                throw InputError("this looks like a key, but is outside the BEGIN and END lines of a PEM block");
            if (!block || line.empty()) continue;
            if (!block->empty() && absl::StrContains(line, "-----BEGIN"))
                throw InputError("a key begins before the END line of the one above has ended");
            block->append(line).push_back('\n');
            if (!line.starts_with("-----END")) continue;
            // `openssl ecparam -genkey` writes these before the key.
            if (!absl::StrContains(line, "EC PARAMETERS")) read.keys.push_back(TokenKey::from_pem(*block));
            block.reset();
        }
        if (block || read.keys.empty())
            throw InputError("expected a public key in PEM form, with BEGIN and END each on a line of its own");
    } catch (const InputError& error) {
        throw InputError(fmt::format("line {}: {}", number, error.what()));
    }
    return read;
}

// Whatever is no secret at all must not be taken for one.
TokenKey read_secret_key(const std::string& secret) {
    if (looks_like_a_public_key(secret))
        throw InputError(
            "this looks like a public key; give it as a JWKS, or in PEM form with its BEGIN and END lines");
    const std::string lower = absl::AsciiStrToLower(absl::StripAsciiWhitespace(secret));
    if (lower.starts_with("https://") || lower.starts_with("http://"))
        throw InputError("this is a URL; download the keys, and give their file with the option's -file form");
    if (absl::StrContains(lower, "<html") || lower.starts_with("<!doctype") || lower.starts_with("<?xml"))
        throw InputError("this is a web page, not a key; perhaps a download has failed");
    std::error_code ignored;
    if (lower.ends_with(".pem") || lower.ends_with(".key") || lower.ends_with(".json") ||
        std::filesystem::exists(secret, ignored)) {
        throw InputError(
            "this looks like a file's name, and would be taken for the secret; use the option's -file form");
    }
    const std::vector<std::string_view> lines = absl::StrSplit(secret, '\n');
    const auto long_lines = std::ranges::count_if(lines, [](std::string_view line) { return line.size() >= 32; });
    if (long_lines > 1 && !is_one_wrapped_secret(lines))
        throw InputError("these lines look like several secrets; give them as the \"oct\" keys of a JWKS");
    if (lower.size() != secret.size())
        throw InputError("the secret begins or ends with white space, which would be part of it; remove that");
    return TokenKey::from_secret(secret);
}

TokenKeys read_any_keys(const std::string& text) {
    if (looks_like_json(text)) return read_json_keys(text);
    if (absl::StrContains(text, "-----BEGIN")) return read_pem_keys(text);
    return {.keys = {read_secret_key(text)}, .plain_text = true};
}

}  // namespace

TokenKeys read_token_keys(const std::string& text, std::string_view origin) {
    try {
        TokenKeys read = read_any_keys(text);
        if (read.keys.size() > max_token_keys)
            throw InputError(fmt::format("there may be at most {} keys, not {}", max_token_keys, read.keys.size()));
        return read;
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", origin, error.what()));
    }
}

std::string describe(const TokenKeys& keys) {
    std::vector<std::string> names;
    names.reserve(keys.keys.size());
    for (const TokenKey& key : keys.keys)
        names.push_back(key.id ? fmt::format("{} \"{}\"", key.name(), *key.id) : key.name());
    return fmt::to_string(fmt::join(names, ", "));
}

}  // namespace helipad::ops
