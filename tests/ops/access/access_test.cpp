#include <chrono>
#include <string>
#include <tuple>
#include <variant>

#include <boost/test/unit_test.hpp>

#include "core/base/input_error.hpp"
#include "server/ops/access/access_control.hpp"
#include "tests/ops/access/test_tokens.hpp"
#include "tests/support/process.hpp"

namespace helipad::testing {
namespace {

const std::string secret = "0123456789abcdef0123456789abcdef";

// PyJWT signed these, for "ada" in "deck" until the second 2000.
constexpr const char* es256_key = R"(-----BEGIN PUBLIC KEY-----
MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEp5wqgj3xQRFXTYxqJEJSsawhcQWU
hHHhpwGTFT/YClgLAHsXYJf98fi2MUZBy9MaaLVUH6seLGesUtB3Fhwjrg==
-----END PUBLIC KEY-----
)";
constexpr const char* es256_token =
    "eyJhbGciOiJFUzI1NiIsInR5cCI6IkpXVCJ9.eyJzdWIiOiJhZGEiLCJyb29tIjoiZGVjayIsImV4cCI6MjAwMH0.DdbiqROsXQa"
    "wC_Y1XuILZXo1Wv-AQSTXSgtPMdFX3GLtvI3wo-Ik-1giQlFfy-7jHkFWCnE6sUR40vTnjXbKJQ";
constexpr const char* eddsa_key = R"(-----BEGIN PUBLIC KEY-----
MCowBQYDK2VwAyEA+eqZpidXH/dl+7HlWHKcfaIKSDmwGLzjKw1BxxUwcoA=
-----END PUBLIC KEY-----
)";
constexpr const char* eddsa_token =
    "eyJhbGciOiJFZERTQSIsInR5cCI6IkpXVCJ9.eyJzdWIiOiJhZGEiLCJyb29tIjoiZGVjayIsImV4cCI6MjAwMH0.GpM4iO3j2XH"
    "Nzpgzw_NfxfNG2sXkaHlKqEZExDVqNNWBaLmXXfIso4fYjjA543SMxkXmog7h3eWAdn7wAABvDg";

ops::WallTime at_second(int second) {
    return ops::WallTime(std::chrono::seconds(second));
}

// "PLAYER in ROOM", or why not.
std::string verdict(const std::string& key, const std::string& token, int second = 1000) {
    const auto read = ops::verify_token(ops::read_token_keys(key, "key"), token, at_second(second));
    if (const auto* claims = std::get_if<ops::Claims>(&read))
        return claims->player + " in " + claims->room.value_or("any");
    return std::get<ops::TokenError>(read).reason;
}

std::string verdict_on_claims(const std::string& claims, int second = 1000) {
    return verdict(secret, hs256_token(secret, claims), second);
}

std::string error_for(const ops::AccessOptions& options) {
    try {
        const ops::AccessControl access(options);
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

std::string error_for_key(const std::string& key) {
    return error_for({.token_key = {.option = "--token-key", .text = key}});
}

bool admits(const ops::AccessControl& access, const std::string& password, const std::string& token = "") {
    v1::Join join;
    join.set_password(password);
    join.set_token(token);
    return std::holds_alternative<room::Identity>(access.check_join(join, at_second(1000)));
}

BOOST_AUTO_TEST_SUITE(access)

BOOST_AUTO_TEST_CASE(tokens_from_other_libraries_are_read) {
    BOOST_TEST(verdict(es256_key, es256_token) == "ada in deck");
    BOOST_TEST(verdict(eddsa_key, eddsa_token) == "ada in deck");
    BOOST_TEST(verdict_on_claims(R"({"sub":"ada","exp":2000,"iss":"accounts"})") == "ada in any");
}

BOOST_AUTO_TEST_CASE(our_own_token_is_what_another_signer_would_make) {
    BOOST_TEST(ops::make_token(ops::read_token_keys(secret, "key"), {"ada", "deck"}, at_second(2000)) ==
               hs256_token(secret, R"({"exp":2000,"room":"deck","sub":"ada"})", R"({"alg":"HS256","typ":"JWT"})"));
    BOOST_CHECK_THROW(ops::make_token(ops::read_token_keys(es256_key, "key"), {"ada"}, at_second(2000)), InputError);
}

BOOST_AUTO_TEST_CASE(a_token_holds_from_nbf_until_just_before_exp) {
    const std::string claims = R"({"sub":"ada","nbf":1000,"exp":2000})";
    BOOST_TEST(verdict_on_claims(claims, 999) == "the token is not valid yet");
    BOOST_TEST(verdict_on_claims(claims, 1000) == "ada in any");
    BOOST_TEST(verdict_on_claims(claims, 1999) == "ada in any");
    BOOST_TEST(verdict_on_claims(claims, 2000) == "the token has expired");
    BOOST_TEST(verdict_on_claims(R"({"sub":"ada","exp":1e300})") == "ada in any");
    BOOST_TEST(verdict_on_claims(R"({"sub":"ada","exp":9999999999})") == "ada in any");
    BOOST_TEST(verdict_on_claims(R"({"sub":"ada","exp":2000.25,"iat":1500})") == "ada in any");
    const std::string fractions = R"({"sub":"ada","nbf":1000.4,"exp":2000.4})";
    BOOST_TEST(verdict_on_claims(fractions, 1000) == "the token is not valid yet");
    BOOST_TEST(verdict_on_claims(fractions, 2000) == "ada in any");
}

BOOST_AUTO_TEST_CASE(a_claim_that_is_missing_or_of_the_wrong_kind_is_named) {
    const auto refused_for = [](const char* part, const std::string& claims) {
        BOOST_TEST(contains(verdict_on_claims(claims), part), claims << " gave: " << verdict_on_claims(claims));
    };
    refused_for("`exp`", R"({"sub":"ada"})");
    refused_for("`exp`", R"({"sub":"ada","exp":"2000"})");
    refused_for("`nbf`", R"({"sub":"ada","exp":2000,"nbf":null})");
    refused_for("`sub`", R"({"exp":2000})");
    refused_for("`sub`", R"({"sub":"","exp":2000})");
    refused_for("`sub`", R"({"sub":7,"exp":2000})");
    refused_for("`sub`", R"({"sub":"a\nb","exp":2000})");
    refused_for("`sub`", R"({"exp":2000,"sub":")" + std::string(65, 'a') + "\"}");
    refused_for("`room`", R"({"sub":"ada","exp":2000,"room":""})");
    refused_for("`room`", R"({"sub":"ada","exp":2000,"room":["a"]})");
    refused_for("`aud`", R"({"sub":"ada","exp":2000,"aud":"shop"})");
    refused_for("JSON objects", "[]");
    refused_for("not valid yet", R"({"sub":"ada","exp":2000,"nbf":1e300})");
    refused_for("expired", R"({"sub":"ada","exp":-1e300})");
    refused_for("`sub`", R"({"exp":2000,"sub":)" + std::string(1400, '[') + std::string(1400, ']') + "}");
    refused_for("4096 bytes", R"({"sub":"ada","exp":2000,"x":")" + std::string(4000, 'a') + "\"}");
    BOOST_TEST(verdict_on_claims(R"({"sub":"ada","exp":2000,"aud":["shop","helipad"]})") == "ada in any");
}

BOOST_AUTO_TEST_CASE(the_key_decides_the_algorithm) {
    const std::string claims = R"({"sub":"ada","exp":2000})";
    for (const std::string& key : {secret, std::string(es256_key), std::string(eddsa_key)}) {
        BOOST_TEST(contains(verdict(key, unsigned_token(claims)), "not signed"));
    }
    BOOST_TEST(contains(verdict(es256_key, hs256_token(es256_key, claims)), "not signed"));
    BOOST_TEST(contains(verdict(es256_key, eddsa_token), "not signed"));
    BOOST_TEST(contains(verdict(secret, hs256_token(secret, claims, R"({"alg":"none"})")), "not signed"));
    BOOST_TEST(contains(verdict(secret, hs256_token(secret, claims, R"({"alg":null})")), "`alg`"));
    BOOST_TEST(contains(verdict(secret, hs256_token(secret, claims, R"({"alg":"HS256","crit":["b64"]})")), "crit"));
}

BOOST_AUTO_TEST_CASE(no_changed_or_missing_letter_goes_unnoticed) {
    const std::string own = hs256_token(secret, R"({"sub":"ada","exp":2000})");
    for (const auto& [text, token] :
         {std::pair<std::string, std::string>{secret, own}, {es256_key, es256_token}, {eddsa_key, eddsa_token}}) {
        const ops::TokenKeys key = ops::read_token_keys(text, "key");
        for (std::size_t at = 0; at < token.size(); ++at) {
            std::string changed = token;
            ++changed[at];
            BOOST_TEST(std::holds_alternative<ops::TokenError>(ops::verify_token(key, changed, at_second(0))), changed);
            BOOST_TEST(
                std::holds_alternative<ops::TokenError>(ops::verify_token(key, token.substr(0, at), at_second(0))));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_weak_or_mistaken_secret_is_refused_without_being_quoted) {
    BOOST_TEST(error_for_key(secret) == "accepted");
    BOOST_TEST(contains(error_for_key(secret.substr(1)), "at least 32 bytes"));
    BOOST_TEST(!contains(error_for_key(secret.substr(1)), "abcdef"));
    BOOST_TEST(contains(error_for_key("./keys/production/my-public-token-key.pem"), "a file's name"));
    const std::string pem = es256_key;
    BOOST_TEST(contains(error_for_key(pem.substr(pem.find('\n') + 1, 64)), "looks like a public key"));
    BOOST_TEST(contains(error_for_key(R"(key = {"kty":"OKP","crv":"Ed25519","x":"0123456789"})"), "public key"));
    BOOST_TEST(contains(error_for_key(pem.substr(0, 60)), "expected a public key"));
    BOOST_TEST(contains(error_for({.password = {.option = "--password", .text = ""}}), "empty"));
    BOOST_TEST(contains(error_for({.password = {.option = "--password", .text = "a", .file = "b"}}), "keep one"));
    BOOST_TEST(contains(error_for({.admin_token = {.text = "short"}}), "16 to 1024"));
}

BOOST_AUTO_TEST_CASE(a_password_and_a_key_are_both_needed) {
    const ops::AccessControl access({.password = {.text = "open sesame"}, .token_key = {.text = es256_key}});
    BOOST_TEST(admits(access, "open sesame", es256_token));
    BOOST_TEST(!admits(access, "open sesame"));
    BOOST_TEST(!admits(access, "open sesam", es256_token));
    BOOST_TEST(admits(ops::AccessControl({}), "needless", "needless"));
}

BOOST_AUTO_TEST_CASE(a_secret_that_cannot_be_reloaded_holds_back_no_other) {
    const TempFolder files;
    ops::AccessControl access({.password = {.file = files.write("password", "first\r\n")},
                               .admin_token = {.file = files.write("admin", secret + "\n")}});
    BOOST_TEST(admits(access, "first"));
    std::ignore = files.write("password", "second\n");
    std::ignore = files.write("admin", "\n");
    BOOST_CHECK_THROW(access.reload(), InputError);
    BOOST_TEST(admits(access, "second"));
    BOOST_TEST(!admits(access, "first"));
    BOOST_TEST(access.is_admin("Bearer " + secret));
}

BOOST_AUTO_TEST_CASE(the_text_of_a_failed_download_does_not_replace_keys) {
    const TempFolder files;
    ops::AccessControl access({.token_key = {.file = files.write("keys", es256_key)}});
    const std::string text = "upstream connect error or disconnect/reset before headers";
    std::ignore = files.write("keys", text);
    BOOST_CHECK_THROW(access.reload(), InputError);
    BOOST_TEST(admits(access, "", es256_token));
    BOOST_TEST(contains(error_for({.token_key = {.file = files.write("keys.json", text)}}), "download"));
    BOOST_TEST(!admits(access, "", hs256_token(text, R"({"sub":"ada","exp":2000})")));
}

BOOST_AUTO_TEST_CASE(a_wrapped_secret_and_a_key_under_a_title_are_read) {
    const std::string wrapped = std::string(64, 'x') + '\n' + std::string(64, 'y') + "\nzz==";
    BOOST_TEST(verdict(wrapped, hs256_token(wrapped, R"({"sub":"ada","exp":2000})")) == "ada in any");
    BOOST_TEST(contains(error_for_key(std::string(64, 'a') + '\n' + std::string(64, 'b')), "several secrets"));
    for (const std::string& title : {std::string("# THE PUBLIC KEY of our login service"), std::string(40, '='),
                                     std::string("/etc/helipad/keys/production/login-service.pem")})
        BOOST_TEST(verdict(title + '\n' + es256_key, es256_token) == "ada in deck");
}

BOOST_AUTO_TEST_CASE(only_a_bearer_of_the_whole_token_is_admin) {
    const ops::AccessControl access({.admin_token = {.text = secret}});
    BOOST_TEST(access.is_admin("Bearer " + secret));
    BOOST_TEST(access.is_admin("bearer  " + secret));
    for (const std::string& header : {std::string(), secret, "Basic " + secret, "Bearer " + secret + "0",
                                      "Bearer " + secret.substr(1), std::string("Bearer ")}) {
        BOOST_TEST(!access.is_admin(header), header);
    }
    BOOST_TEST(!ops::AccessControl({}).is_admin("Bearer "));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
