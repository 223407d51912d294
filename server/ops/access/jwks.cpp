#include "server/ops/access/jwks.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <string_view>
#include <vector>

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <jwt-cpp/jwt.h>
#include <nlohmann/json.hpp>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>

#include "core/base/input_error.hpp"

namespace helipad::ops {
namespace {

using KeyJson = nlohmann::json;

KeyJson parse_key_file(const std::string& text) {
    constexpr int max_depth = 16;
    // The parser would keep only the last of two members with one name.
    std::vector<std::set<std::string>> names;
    const auto check = [&](int depth, KeyJson::parse_event_t event, const KeyJson& value) {
        if (depth > max_depth) throw InputError(fmt::format("the JSON is nested more than {} deep", max_depth));
        if (event == KeyJson::parse_event_t::object_start) names.emplace_back();
        if (event == KeyJson::parse_event_t::object_end) names.pop_back();
        if (event == KeyJson::parse_event_t::key && !names.back().insert(value.get<std::string>()).second)
            throw InputError(fmt::format("{} is in one object twice", value.dump()));
        return true;
    };
    try {
        return KeyJson::parse(text, check, true, true);
    } catch (const KeyJson::parse_error& error) {
        // Its message would quote the text.
        const auto line = std::ranges::count(std::string_view(text).substr(0, error.byte - 1), '\n') + 1;
        throw InputError(fmt::format("line {}: this is not valid JSON; several keys go in one list, \"keys\"", line));
    } catch (const KeyJson::out_of_range&) {
        throw InputError("a number in the JSON is too large");
    }
}

std::string jwk_text(const KeyJson& jwk, const char* member) {
    if (!jwk.contains(member) || !jwk[member].is_string())
        throw InputError(fmt::format("it needs `{}`, as text", member));
    return jwk[member];
}

std::string jwk_bytes(const KeyJson& jwk, const char* member) {
    std::string bytes;
    if (!absl::WebSafeBase64Unescape(jwk_text(jwk, member), &bytes))
        throw InputError(fmt::format("its `{}` is not base64url", member));
    return bytes;
}

std::string jwk_number(const KeyJson& jwk, const char* member) {
    return absl::WebSafeBase64Escape(jwk_bytes(jwk, member));
}

// jwt-cpp has helpers for the other kinds.
std::string edwards_pem(const std::string& curve, const std::string& point) {
    const std::shared_ptr<EVP_PKEY> key(
        EVP_PKEY_new_raw_public_key_ex(nullptr, curve.c_str(), nullptr,
                                       reinterpret_cast<const unsigned char*>(point.data()), point.size()),
        EVP_PKEY_free);
    auto pem = jwt::helper::make_mem_buf_bio();
    if (!key || PEM_write_bio_PUBKEY(pem.get(), key.get()) != 1)
        throw jwt::error::ecdsa_exception(jwt::error::ecdsa_error::invalid_key);
    // If this fails the text is empty, which is no key.
    std::error_code ignored;
    return jwt::helper::write_bio_to_string(pem, ignored);
}

// Nothing for a kind of key that has no algorithm here.
std::optional<TokenKey> key_of_jwk(const KeyJson& jwk) {
    namespace helper = jwt::helper;
    const std::string type = jwk_text(jwk, "kty");
    const std::string curve = type == "EC" || type == "OKP" ? jwk_text(jwk, "crv") : "";
    try {
        if (type == "oct") return TokenKey::from_secret(jwk_bytes(jwk, "k"));
        if (type == "RSA") {
            return TokenKey::from_pem(
                helper::create_public_key_from_rsa_components(jwk_number(jwk, "n"), jwk_number(jwk, "e")));
        }
        if (curve == "P-256") {
            return TokenKey::from_pem(
                helper::create_public_key_from_ec_components(curve, jwk_number(jwk, "x"), jwk_number(jwk, "y")));
        }
        if (curve == "Ed25519" || curve == "Ed448") return TokenKey::from_pem(edwards_pem(curve, jwk_bytes(jwk, "x")));
    } catch (const std::system_error&) {
        ERR_clear_error();
        throw InputError("its numbers are not those of a key");
    }
    return std::nullopt;
}

bool is_for_signatures(const KeyJson& jwk) {
    const KeyJson operations = jwk.value("key_ops", KeyJson::array({"verify"}));
    return jwk.value("use", KeyJson("sig")) == "sig" &&
           std::ranges::any_of(operations, [](const KeyJson& name) { return name == "verify" || name == "sign"; });
}

// Gives the reason if the key is for something else. A service may publish such keys beside those that sign its tokens.
std::optional<std::string> add_jwk(const KeyJson& jwk, std::vector<TokenKey>& keys) {
    if (!jwk.is_object()) throw InputError("it is not an object");
    if (!is_for_signatures(jwk)) return "it is not for signatures";
    std::optional<TokenKey> key = key_of_jwk(jwk);
    if (!key || jwk.value("alg", KeyJson(key->name())) != key->name())
        return "it is for none of RS256, ES256, EdDSA and HS256";
    if (jwk.contains("kid")) key->id = jwk_text(jwk, "kid");
    keys.push_back(std::move(*key));
    return std::nullopt;
}

TokenKeys read_jwks(const KeyJson& list) {
    if (!list.is_array()) throw InputError("\"keys\" must be a list");
    if (list.empty()) throw InputError("the list of keys is empty; a service that signs with a secret publishes none");
    TokenKeys read;
    for (std::size_t index = 0; index < list.size(); ++index) {
        const KeyJson& jwk = list[index];
        const std::string label =
            fmt::format("key {}{}", index + 1, jwk.contains("kid") ? ", " + jwk["kid"].dump() + "," : "");
        try {
            if (const auto reason = add_jwk(jwk, read.keys))
                read.skipped.push_back(fmt::format("{} is not used: {}", label, *reason));
        } catch (const InputError& error) {
            throw InputError(fmt::format("{} cannot be used: {}", label, error.what()));
        }
    }
    if (read.keys.empty()) throw InputError(fmt::format("no key can check tokens; {}", fmt::join(read.skipped, "; ")));
    return read;
}

TokenKeys read_certificates_by_id(const KeyJson& object) {
    const auto is_pem = [](const KeyJson& value) {
        return value.is_string() && value.get_ref<const std::string&>().starts_with("-----BEGIN");
    };
    if (object.empty() || !std::ranges::all_of(object, is_pem))
        throw InputError("this JSON is no JWKS, and no object of PEM certificates; perhaps a download has failed");
    TokenKeys read;
    for (const auto& item : object.items()) {
        for (TokenKey& key : read_token_keys(item.value(), fmt::format("key \"{}\"", item.key())).keys) {
            key.id = item.key();
            read.keys.push_back(std::move(key));
        }
    }
    return read;
}

}  // namespace

TokenKeys read_json_keys(const std::string& text) {
    const KeyJson json = parse_key_file(text);
    if (json.is_array()) return read_jwks(json);
    if (json.contains("keys")) return read_jwks(json["keys"]);
    if (json.contains("kty")) return read_jwks(KeyJson::array({json}));
    return read_certificates_by_id(json);
}

}  // namespace helipad::ops
