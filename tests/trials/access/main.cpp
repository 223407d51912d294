// Tries every wrong way into a real server on loopback, and then the right ones. --quick changes nothing: it is short.

#include <array>
#include <chrono>
#include <csignal>
#include <ctime>
#include <exception>
#include <regex>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "tests/cli/http_clients.hpp"
#include "tests/cli/programs.hpp"
#include "tests/ops/access/test_tokens.hpp"

namespace helipad::testing {
namespace {

const std::string password = "correct horse battery";
const std::string admin_token = "admin-0123456789abcdef";
const std::string bearer = "Bearer " + admin_token;

struct Score {
    int refused = 0;
    int admitted = 0;
    int failures = 0;
} score;

void expect(bool holds, const std::string& claim) {
    if (holds) return;
    ++score.failures;
    fmt::print("FAILED: {}\n", claim);
}

std::string output_of(const Words& command) {
    Process process(command);
    if (process.wait() != 0) throw std::runtime_error(process.errors());
    return process.output();
}

// Files of the key to sign with, and of the one that the server gets.
struct Keys {
    explicit Keys(const std::string& algorithm) {
        if (algorithm == "HS256") {
            signing = checking = files.write("secret", output_of({HELIPAD_OPENSSL, "rand", "-hex", "32"}));
            return;
        }
        const Words kind = algorithm == "ES256" ? Words{"EC", "-pkeyopt", "ec_paramgen_curve:P-256"}
                                                : Words{algorithm == "RS256" ? "RSA" : "ED25519"};
        signing = files.write("secret", output_of(Words{HELIPAD_OPENSSL, "genpkey", "-algorithm"} + kind));
        checking = files.write("public", output_of({HELIPAD_OPENSSL, "pkey", "-pubout", "-in", signing}));
    }

    [[nodiscard]] std::string token(const std::string& player, const Words& options = {}) const {
        const std::string line =
            output_of(Words{HELIPAD_SERVER, "token", "--token-key-file", signing, "--player", player} + options);
        return line.substr(0, line.find('\n'));
    }

    TempFolder files;
    std::string signing;
    std::string checking;
};

// A server whose rooms "world" and "other" are empty, so that they stand still.
class TargetServer {
public:
    explicit TargetServer(const Words& access)
        : server_(heliport, access + Words{"--admin-token", admin_token, "--max-rooms", "4", "--log-level", "debug",
                                           "--data", files_.path("data")}) {
        http_call(port(), "POST /v1/admin/rooms", bearer, R"({"name": "other", "permanent": true})");
        before_ = state();
    }

    [[nodiscard]] std::uint16_t port() const { return server_.port; }

    void refuses(const std::string& what, const Json& join, const std::string& reason = "ACCESS_DENIED") {
        const std::string outcome = try_join(join).outcome();
        expect(outcome == reason, fmt::format("{} got {}, not {}", what, outcome, reason));
        score.refused += outcome == reason ? 1 : 0;
    }

    WebSocketClient admits(const std::string& what, const Json& join) {
        WebSocketClient client = try_join(join);
        expect(client.outcome() == "welcome", fmt::format("{} got {}", what, client.outcome()));
        score.admitted += client.outcome() == "welcome" ? 1 : 0;
        return client;
    }

    void expect_no_change() const { expect(state() == before_, "refused calls changed nothing, but now: " + state()); }

    void expect_no_secret_shown(const Words& more_secrets = {}) {
        const std::string metrics = http_call(port(), "GET /metrics").body;
        server_.process.signal(SIGTERM);
        expect(server_.process.wait() == 0, "the server ends with status 0");
        const std::string said = server_.process.errors() + server_.process.output() + metrics;
        for (const std::string& secret : secrets_ + more_secrets)
            expect(!contains(said, secret), "no log of " + secret);
    }

private:
    WebSocketClient try_join(const Json& join) {
        for (const char* key : {"password", "token", "resume"}) {
            if (join.value(key, "").size() > 8) secrets_.push_back(join[key]);
        }
        return {port(), join};
    }

    [[nodiscard]] std::string state() const {
        std::string all;
        for (const char* path : {"", "/world/players", "/world/entities", "/other/players", "/other/entities"}) {
            all += http_call(port(), std::string("GET /v1/admin/rooms") + path, bearer).body;
        }
        return all;
    }

    TempFolder files_;
    ServerProcess server_;
    std::string before_;
    Words secrets_{admin_token};
};

void try_bad_tokens(TargetServer& target, const Keys& keys, const std::string& algorithm) {
    const std::string claims = Json{{"sub", "ada"}, {"exp", std::time(nullptr) + 3600}}.dump();
    const std::string good = keys.token("ada", {"--room", "world"});
    const std::string public_key = keys.files.read("public");
    target.refuses("no token", {{"name", "ada"}});
    target.refuses("no token, to watch", {{"spectate", true}});
    target.refuses("no token, to make a room", {{"create", ""}});
    target.refuses("no token, to probe for a room", {{"room", "nowhere"}});
    target.refuses("junk", {{"token", "not.a.token"}});
    target.refuses("a long token", {{"token", good + std::string(8000, 'A')}});
    target.refuses("another key", {{"token", Keys(algorithm).token("ada")}});
    target.refuses("another algorithm", {{"token", Keys(algorithm == "EdDSA" ? "ES256" : "EdDSA").token("ada")}});
    target.refuses("altered claims", {{"token", altered_token(good, claims)}});
    target.refuses("no signature", {{"token", good.substr(0, good.rfind('.') + 1)}});
    for (const char* none : {"none", "None"}) target.refuses("alg: none", {{"token", unsigned_token(claims, none)}});
    for (const std::string& secret : {public_key, public_key.substr(0, public_key.rfind('\n'))}) {
        target.refuses("the public key as an HS256 secret", {{"token", hs256_token(secret, claims)}});
    }
    target.refuses("a token for another room", {{"token", good}, {"room", "other"}});
    target.refuses("a token for one room, to make another", {{"token", good}, {"create", ""}});
    for (const Json& request :
         {Json{{"name", "eve"}}, Json{{"spectate", true}}, Json{{"create", ""}}, Json{{"room", "other"}}}) {
        Json join = request;
        join["resume"] = std::string(32, '0');
        target.refuses("a false resume with " + request.dump(), join, "RESUME_FAILED");
    }
}

void try_good_tokens(TargetServer& target, const Keys& keys) {
    const WebSocketClient first =
        target.admits("a token", {{"token", keys.token("ada", {"--room", "other"})}, {"name", "eve"}});
    const Json players = http_call(target.port(), "GET /v1/admin/rooms/other/players", bearer).json()["players"];
    expect(players.size() == 1 && players[0]["name"] == "ada", "the token gives the name and the room");
    const WebSocketClient second =
        target.admits("a token for any room", {{"token", keys.token("ada")}, {"room", "other"}});
    expect(first.goodbye_reason() == "REPLACED", "a token replaces its player's older session");
}

void try_tokens(const std::string& algorithm, const Keys& keys, const std::string& expired) {
    TargetServer target({"--token-key-file", keys.checking});
    try_bad_tokens(target, keys, algorithm);
    target.refuses("an expired token", {{"token", expired}});
    target.expect_no_change();
    try_good_tokens(target, keys);

    WebSocketClient bob = target.admits("a token", {{"token", keys.token("bob")}});
    target.admits("a resume whose token has expired", {{"resume", bob.welcome("resume_token")}, {"token", expired}});
    bob.leave();
    const std::string secret = keys.files.read("secret");
    target.expect_no_secret_shown({secret.substr(secret.size() / 2 - 16, 16)});
}

void try_passwords() {
    TargetServer target({"--password", password});
    for (const std::string& guess : Words{"", "correct horse", password + " ", "Correct horse battery", admin_token}) {
        target.refuses("a wrong password", {{"password", guess}});
    }
    target.refuses("the password as a token", {{"token", password}});
    target.expect_no_change();
    target.admits("the password", {{"password", password}});
    target.expect_no_secret_shown();
}

// Every operation of the server's own description, with a body that would have an effect.
void try_admin_calls() {
    TargetServer target({"--password", password});
    const Json paths = http_call(target.port(), "GET /v1/admin/openapi.json", bearer).json().at("paths");
    for (const auto& item : paths.items()) {
        std::string path = std::regex_replace(item.key(), std::regex("\\{room\\}"), "world");
        path = std::regex_replace(path, std::regex("\\{[a-z]+\\}"), "craft");
        const std::string body = path.ends_with("/pose")       ? R"({"position": [9, 9, 9]})"
                                 : path.ends_with("/entities") ? R"({"name": "x", "kind": "crate"})"
                                                               : "{}";
        for (const char* method : {"GET", "POST", "PUT", "DELETE"}) {
            for (const std::string& header : Words{"", "Bearer", admin_token, "Basic " + admin_token, bearer + "0",
                                                   bearer.substr(0, bearer.size() - 1), "Bearer " + password}) {
                const int status = http_call(target.port(), fmt::format("{} {}", method, path), header, body).status;
                expect(status == 401, fmt::format("{} {} with \"{}\" got {}", method, path, header, status));
                score.refused += status == 401 ? 1 : 0;
            }
        }
    }
    expect(paths.size() >= 10, "the description lists the paths");
    target.expect_no_change();
    target.expect_no_secret_shown({password});
}

int run() {
    const Words algorithms{"HS256", "ES256", "EdDSA", "RS256"};
    const std::array keys{Keys(algorithms[0]), Keys(algorithms[1]), Keys(algorithms[2]), Keys(algorithms[3])};
    Words brief_tokens;
    for (const Keys& pair : keys) brief_tokens.push_back(pair.token("ada", {"--expires", "1"}));
    const auto all_expired = std::chrono::system_clock::now() + std::chrono::seconds(2);

    try_passwords();
    try_admin_calls();
    std::this_thread::sleep_until(all_expired);
    for (std::size_t index = 0; index < keys.size(); ++index)
        try_tokens(algorithms[index], keys[index], brief_tokens[index]);
    fmt::print("access: {} wrong joins and calls refused, {} right joins admitted, {} failures\n", score.refused,
               score.admitted, score.failures);
    return score.failures == 0 ? 0 : 1;
}

}  // namespace
}  // namespace helipad::testing

int main() {
    try {
        return helipad::testing::run();
    } catch (const std::exception& error) {
        fmt::print("FAILED: {}\n", error.what());
        return 1;
    }
}
