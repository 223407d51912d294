#include <chrono>
#include <string>
#include <variant>

#include <boost/algorithm/string/replace.hpp>
#include <boost/test/unit_test.hpp>

#include "core/base/input_error.hpp"
#include "server/ops/access/token.hpp"
#include "tests/ops/access/token_signer.hpp"

namespace helipad::testing {
namespace {

using nlohmann::json;

const json plain_claims{{"sub", "ada"}, {"exp", 2000}};
const std::string shared_secret = "an-account-service's-secret-0123456789";
const std::string user_uuid = "0b9c5d0e-6f0a-4b7e-9d55-2f6f1c3a8e41";

// The player, or why the keys or the token are refused.
std::string outcome(const std::string& keys, const std::string& token, const ops::TokenRules& rules = {}) {
    try {
        const auto read = ops::verify_token(ops::read_token_keys(keys, "keys"), token,
                                            ops::WallTime(std::chrono::seconds(1000)), rules);
        if (const auto* claims = std::get_if<ops::Claims>(&read)) return claims->player;
        return std::get<ops::TokenError>(read).reason;
    } catch (const InputError& error) {
        return error.what();
    }
}

std::string jwks_of(const std::vector<json>& keys) {
    return json{{"keys", keys}}.dump(2);
}

json with(json object, const char* member, const json& value) {
    object[member] = value;
    return object;
}

struct Signers {
    static const TokenSigner& rsa(int which = 0) {
        static const std::array<TokenSigner, 2> signers{{{"RS256", "rsa-0"}, {"RS256", "rsa-1"}}};
        return signers.at(which);
    }
    TokenSigner p256{"ES256", "p256"}, edwards{"EdDSA", "edwards"};
};

BOOST_FIXTURE_TEST_SUITE(account_services, Signers)

BOOST_AUTO_TEST_CASE(firebase_tokens_pass_under_either_of_its_key_files_and_only_for_the_project) {
    const json claims = json::parse(R"({
        "iss": "https://securetoken.google.com/my-game", "aud": "my-game", "auth_time": 900, "iat": 1002, "exp": 4602,
        "user_id": "Zq3kT8mWb1XhYc5NfR7uJd2LpA94", "sub": "Zq3kT8mWb1XhYc5NfR7uJd2LpA94", "provider_id": "anonymous",
        "firebase": {"identities": {}, "sign_in_provider": "anonymous"}})");
    const ops::TokenRules rules{.audience = "my-game", .issuer = "https://securetoken.google.com/my-game"};
    const json certificates{{"rsa-0", rsa(0).certificate()}, {"rsa-1", rsa(1).certificate()}};
    for (const std::string& keys : {certificates.dump(2), jwks_of({rsa(0).jwk(), rsa(1).jwk()})}) {
        for (const int which : {0, 1})
            BOOST_TEST(outcome(keys, rsa(which).token(claims), rules) == "Zq3kT8mWb1XhYc5NfR7uJd2LpA94");
        BOOST_TEST(contains(outcome(keys, rsa().token(claims)), "`aud`"));
        BOOST_TEST(contains(outcome(keys, rsa().token(with(claims, "aud", "their-game")), rules), "`aud`"));
        BOOST_TEST(contains(outcome(keys, rsa().token(with(claims, "iss", "elsewhere")), rules), "`iss`"));
    }
}

BOOST_AUTO_TEST_CASE(supabase_users_pass_and_its_anon_key_does_not) {
    json claims = json::parse(R"({
        "iss": "https://ref.supabase.co/auth/v1", "aud": "authenticated", "exp": 4600, "iat": 1000, "email": "",
        "phone": "", "app_metadata": {"provider": "email", "providers": ["email"]}, "user_metadata": {"avatar": null},
        "role": "authenticated", "aal": "aal1", "amr": [{"method": "password", "timestamp": 1000}],
        "is_anonymous": false})");
    claims["sub"] = claims["session_id"] = user_uuid;
    const ops::TokenRules rules{.audience = "authenticated", .issuer = "https://ref.supabase.co/auth/v1"};
    const json key = with(with(p256.jwk(), "ext", true), "key_ops", json::array({"verify"}));
    BOOST_TEST(outcome(jwks_of({key}), p256.token(claims), rules) == user_uuid);
    const std::string header = R"({"alg":"HS256","kid":"legacy","typ":"JWT"})";
    BOOST_TEST(outcome(shared_secret, hs256_token(shared_secret, claims.dump(), header), rules) == user_uuid);
    const std::string anon = R"({"iss":"supabase","ref":"ref","role":"anon","iat":1,"exp":9000})";
    BOOST_TEST(contains(outcome(shared_secret, hs256_token(shared_secret, anon), rules), "another service"));
}

BOOST_AUTO_TEST_CASE(nakama_sessions_pass_by_their_uid) {
    const json claims{{"tid", "1"}, {"uid", user_uuid}, {"usn", "ada"}, {"exp", 1060}, {"iat", 1000}};
    const std::string token = hs256_token(shared_secret, claims.dump());
    BOOST_TEST(outcome(shared_secret, token, {.id_claim = "uid"}) == user_uuid);
    BOOST_TEST(contains(outcome(shared_secret, token), "`sub`"));
    BOOST_TEST(contains(outcome("defaultencryptionkey", token), "at least 32 bytes"));
}

BOOST_AUTO_TEST_CASE(an_audience_or_issuer_that_is_asked_for_must_be_there) {
    const auto with_claim = [&](const char* name, const json& value, const ops::TokenRules& rules) {
        return outcome(shared_secret, hs256_token(shared_secret, with(plain_claims, name, value).dump()), rules);
    };
    BOOST_TEST(with_claim("aud", json::array({"shop", "game"}), {.audience = "game"}) == "ada");
    BOOST_TEST(contains(with_claim("other", 1, {.audience = "game"}), "`aud`"));
    BOOST_TEST(contains(with_claim("other", 1, {.issuer = "game"}), "`iss`"));
    for (const json& wrong : {json(), json(7), json("helipad"), json::array(), json::array({7}), json::object()}) {
        BOOST_TEST(contains(with_claim("aud", wrong, {.audience = "game"}), "`aud`"), wrong);
        BOOST_TEST(contains(with_claim("iss", wrong, {.issuer = "game"}), "`iss`"), wrong);
    }
}

BOOST_AUTO_TEST_CASE(every_key_of_a_file_admits_and_no_other) {
    const std::string pems = "# old\n" + rsa(0).openssl({"rsa", "-RSAPublicKey_out", "-in"}) + rsa(1).certificate() +
                             "\n  " + boost::replace_all_copy(p256.public_pem(), "\n", " \n  ") + edwards.private_pem();
    const std::string jwks = jwks_of({rsa(0).jwk(), rsa(1).jwk(), p256.jwk(), edwards.jwk()});
    for (const std::string& keys : {pems, "// the keys\n" + jwks}) {
        for (const TokenSigner* signer : std::array<const TokenSigner*, 4>{&rsa(0), &rsa(1), &p256, &edwards}) {
            BOOST_TEST(outcome(keys, signer->token(plain_claims)) == "ada");
            BOOST_TEST(outcome(keys, signer->token(plain_claims, "")) == "ada");
        }
        BOOST_TEST(contains(outcome(keys, TokenSigner("ES256", "p256").token(plain_claims)), "not signed"));
        BOOST_TEST(contains(outcome(keys, hs256_token(keys, plain_claims.dump())), "not signed"));
    }
    BOOST_TEST(contains(outcome(jwks, rsa(0).token(plain_claims, "rsa-1")), "not signed"));
    const json second{{"kty", "oct"}, {"k", base64url(shared_secret + "2")}};
    BOOST_TEST(outcome(jwks_of({with(second, "k", base64url(shared_secret)), second}),
                       hs256_token(shared_secret + "2", plain_claims.dump())) == "ada");
}

BOOST_AUTO_TEST_CASE(a_key_that_is_not_used_is_named) {
    const std::string jwks =
        jwks_of({with(rsa(0).jwk(), "use", "enc"), with(rsa(1).jwk(), "alg", "PS256"), p256.jwk()});
    const ops::TokenKeys read = ops::read_token_keys(jwks, "keys");
    BOOST_TEST(ops::describe(read) == "ES256 \"p256\"");
    BOOST_TEST_REQUIRE(read.skipped.size() == 2U);
    BOOST_TEST((contains(read.skipped[0], "rsa-0") && contains(read.skipped[1], "rsa-1")));
    BOOST_TEST(contains(outcome(jwks, rsa(0).token(plain_claims)), "not signed"));
}

BOOST_AUTO_TEST_CASE(a_key_file_with_a_fault_is_refused_whole_and_not_quoted) {
    const auto refused_for = [](const char* part, const std::string& keys) {
        BOOST_TEST(contains(outcome(keys, ""), part), keys << " gave: " << outcome(keys, ""));
        BOOST_TEST(!contains(outcome(keys, ""), shared_secret));
    };
    const std::string pem = p256.public_pem();
    const std::string jwks = jwks_of({p256.jwk()});
    refused_for("line 5: this looks like a key", pem + shared_secret);
    refused_for("looks like a key", pem + jwks);
    refused_for("expected a public key", pem + pem.substr(0, 60));
    refused_for("before the END line", pem.substr(0, pem.size() - 1) + pem);
    refused_for("2048 bits", pem + TokenSigner("RS256", "", 1024).public_pem());
    refused_for("several secrets", shared_secret + '\n' + shared_secret + '2');
    refused_for("not valid JSON", jwks + jwks);
    refused_for("not valid JSON", R"({"keys": [{"kty": "oct", "k": ")" + shared_secret);
    refused_for("white space", shared_secret + " ");
    refused_for("twice", R"({"keys": [], "keys": []})");
    refused_for("empty", R"({"keys": []})");
    refused_for("key 2, \"p256\", cannot be used", jwks_of({edwards.jwk(), with(p256.jwk(), "x", "AQAB")}));
    refused_for("needs `n`", jwks_of({with(rsa().jwk(), "n", 7)}));
    refused_for("no key can check tokens", jwks_of({with(p256.jwk(), "crv", "P-384")}));
    refused_for("at most 32", jwks_of(std::vector(33, edwards.jwk())));
    // Anyone could sign with these, if they were taken for a secret.
    refused_for("download", R"({"message":"No API key found in request"})");
    refused_for("download", "<!DOCTYPE html><title>Error 404 (Not Found)</title>");
    refused_for("URL", "https://accounts.example.com/.well-known/jwks");
}

BOOST_AUTO_TEST_CASE(our_own_tokens_follow_the_same_rules) {
    const ops::TokenRules rules{.audience = "game", .issuer = "accounts", .id_claim = "uid"};
    const std::string token = ops::make_token(ops::read_token_keys(rsa().private_pem(), "key"), {"ada"},
                                              ops::WallTime(std::chrono::seconds(2000)), rules);
    BOOST_TEST(outcome(rsa().jwk().dump(), token, rules) == "ada");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
