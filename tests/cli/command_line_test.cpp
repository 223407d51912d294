#include <algorithm>
#include <csignal>
#include <tuple>

#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>

#include "core/wire/scenery_file.hpp"
#include "tests/cli/programs.hpp"
#include "tests/support/raw_sockets.hpp"

namespace helipad::testing {
namespace {

void expect_failure(int status, std::string_view explanation, const Words& arguments, Words variables = {}) {
    Process server = start_server(arguments, std::move(variables));
    BOOST_TEST(server.wait() == status, "status " << server.wait() << " where expecting: " << explanation);
    BOOST_TEST(contains(server.errors(), explanation), server.errors() << "lacks: " << explanation);
    BOOST_TEST(server.output().empty());
}

std::string output_of(const Words& arguments, Words variables = {}) {
    Process server = start_server(arguments, std::move(variables));
    BOOST_TEST(server.wait() == 0, server.errors());
    return server.output();
}

BOOST_AUTO_TEST_SUITE(command_line)

BOOST_AUTO_TEST_CASE(help_and_version_succeed) {
    BOOST_TEST(output_of({"--version"}).starts_with("helipad-server 0."));
    const std::string help = output_of({"serve", "--help"});
    for (const char* name : {"WORLD", "BIND", "PORT", "CERT", "KEY", "LOG_LEVEL"}) {
        BOOST_TEST(contains(help, std::string("HELIPAD_") + name));
    }
}

BOOST_AUTO_TEST_CASE(check_writes_the_same_scenery_in_both_forms_and_spares_the_world_file) {
    const TempFolder files;
    output_of({"check", "--scenery", files.write("level.scenery", "")});
    output_of({"check", "--scenery", files.write("level.json", "")});
    const protocol::SceneryFile binary = protocol::read_scenery_file(files.read("level.scenery")).value();
    const auto json = nlohmann::json::parse(files.read("level.json"));
    BOOST_TEST(json.at("hash").get<std::string>() == binary.hash);
    BOOST_TEST(json.at("pieces").get<std::size_t>() == binary.pieces.size());
    BOOST_TEST(!json.at("scenery").at("entities").empty());
    const std::string world = files.write("world.toml", "name = 'empty'");
    expect_failure(2, "give --scenery another", {"check", "--world", world, "--scenery", world});
}

BOOST_AUTO_TEST_CASE(a_bad_argument_exits_2_and_is_named) {
    expect_failure(2, "serve", {});
    expect_failure(2, "sreve", {"sreve"});
    expect_failure(2, "--prot", {"serve", "--prot", "0"});
    expect_failure(2, "from 0 to 65535, not \"65536\"", {"serve", "--port", "65536"});
    expect_failure(2, "from 0 to 65535, not \"-1\"", {"serve", "--port", "-1"});
    expect_failure(2, "HELIPAD_PORT", {"serve"}, {"HELIPAD_PORT=seven"});
    expect_failure(2, "HELIPAD_LOG_LEVEL", {"serve", "--port", "0"}, {"HELIPAD_LOG_LEVEL=loud"});
    expect_failure(2, "without a port", {"serve", "--port", "0", "--bind", "127.0.0.1:7777"});
    expect_failure(2, "--key", {"serve", "--port", "0", "--cert", "server.pem"});
    expect_failure(2, "--world: the file's name is empty", {"check", "--world", ""});
    expect_failure(2, "--ticks", {"simulate"});
    expect_failure(2, "--ticks", {"simulate", "--ticks", "1.5"});
    expect_failure(2, "--every", {"simulate", "--ticks", "1", "--every", "0"});
}

BOOST_AUTO_TEST_CASE(a_setting_out_of_range_or_without_effect_exits_2) {
    const Words serve{"serve", "--port", "0"};
    expect_failure(2, "HELIPAD_MAX_ROOMS", serve, {"HELIPAD_MAX_ROOMS=0"});
    expect_failure(2, "--tls", serve, {"HELIPAD_TLS=maybe"});
    expect_failure(2, "text or json", serve + Words{"--log-format", "xml"});
    expect_failure(2, "number of seconds", serve + Words{"--drain", "nan"});
    expect_failure(2, "number of seconds", serve + Words{"--room-expiry", "5m"});
    expect_failure(2, "without --data", serve, {"HELIPAD_SAVE_INTERVAL=5"});
    expect_failure(2, "--password: the secret is empty", serve + Words{"--password", ""});
    expect_failure(2, "absent.txt", serve + Words{"--password-file", "absent.txt"});
    expect_failure(2, "--token-key", {"token", "--player", "ada"});
}

BOOST_AUTO_TEST_CASE(no_mistake_prints_a_secret) {
    for (const Words& arguments :
         {Words{"serve", "--pasword", "hunter2"}, Words{"serve", "--pasword=hunter2"}, Words{"serve", "-phunter2"},
          Words{"serve", "--password", "two", "hunter2"}, Words{"sreve", "--password", "hunter2"},
          Words{"serve", "--password", "hunter2", "--password", "hunter2"}, Words{"serve", "--token-key", "hunter2"},
          Words{"serve", "--admin-token", "hunter2"}, Words{"health", "--password", "hunter2"}}) {
        Process server = start_server(arguments, {"HELIPAD_PORT=0"});
        BOOST_TEST(server.wait() == 2);
        BOOST_TEST(!contains(server.errors(), "hunter2"), server.errors());
    }
    BOOST_TEST(
        !contains(output_of({"serve", "--password", "hunter2", "--help"}, {"HELIPAD_TOKEN_KEY=hunter2"}), "hunter2"));
}

BOOST_AUTO_TEST_CASE(an_argument_cannot_control_the_terminal) {
    for (const Words& arguments :
         {Words{"\x1b[2J"}, Words{"health", "--port", "\x1b[2J"}, Words{"check", "--world", "\x1b[2J"}}) {
        Process server = start_server(arguments);
        BOOST_TEST(server.wait() == 2);
        BOOST_TEST(contains(server.errors(), "[2J"));
        BOOST_TEST(!contains(server.errors(), "\x1b"));
    }
}

BOOST_AUTO_TEST_CASE(a_bad_file_exits_2_and_is_named) {
    const TempFolder files;
    const std::string world = files.write("bad.toml", "name = \"x\"\ntick_rat = 60\n");
    expect_failure(2, "bad.toml:2", {"check", "--world", world});
    expect_failure(2, "bad.toml:2", {"simulate", "--ticks", "1", "--world", world});
    expect_failure(2, "bad.toml:2", {"check"}, {"HELIPAD_WORLD=" + world});
    expect_failure(2, "bad.toml:2", {"serve", "--port", "0"}, {"HELIPAD_WORLD=" + world});
    expect_failure(2, "inputs.jsonl:1", {"simulate", "--ticks", "1", "--inputs", files.write("inputs.jsonl", "{\n")});
    expect_failure(2, "absent.pem", {"serve", "--port", "0", "--cert", files.path("absent.pem"), "--key", world});
}

BOOST_AUTO_TEST_CASE(a_port_in_use_exits_1) {
    const ServerProcess first;
    expect_failure(1, "TCP port " + std::to_string(first.port) + " is already in use",
                   {"serve", "--port", std::to_string(first.port)});
    const Socket taken = Socket::udp();
    expect_failure(1, "port " + std::to_string(taken.port()) + " is already in use",
                   {"serve", "--port", std::to_string(taken.port())});
}

BOOST_AUTO_TEST_CASE(check_and_simulate_print_to_standard_output) {
    const TempFolder files;
    const std::string world = files.write("world.toml", heliport);
    BOOST_TEST(std::stoi(json_field(output_of({"check", "--world", world, "--json"}), "entities")) == 2);
    BOOST_TEST(std::stoi(json_field(output_of({"check", "--json"}), "entities")) > 10);
    const std::string lines = output_of({"simulate", "--world", world, "--ticks", "010", "--every", "5"});
    BOOST_TEST(std::ranges::count(lines, '\n') == 3);
}

BOOST_AUTO_TEST_CASE(an_option_overrides_its_variable) {
    Process server = start_server({"serve", "--port", "0"}, {"HELIPAD_PORT=1", "HELIPAD_BIND=127.0.0.2"});
    const std::string port = std::to_string(ServerProcess::wait_for_port(server));
    BOOST_TEST(port != "1");
    BOOST_TEST(contains(server.errors(), "listening on 127.0.0.2:"));
    BOOST_TEST(output_of({"health"}, {"HELIPAD_PORT=" + port, "HELIPAD_BIND=127.0.0.2"}) == "healthy\n");
}

BOOST_AUTO_TEST_CASE(health_fails_for_a_server_that_is_frozen_or_gone) {
    ServerProcess server;
    const Words health{"health", "--port", std::to_string(server.port)};
    BOOST_TEST(output_of(health, {"HELIPAD_BIND=::"}) == "healthy\n");
    std::ignore = WebSocket(server.port).join("ada");  // an empty room has no ticks to skip
    server.process.signal(SIGSTOP);
    expect_failure(1, "timed out", health);
    server.process.signal(SIGCONT);
    server.process.signal(SIGINT);
    BOOST_TEST(server.process.wait() == 0);
    BOOST_TEST(contains(server.process.errors(), "skipped_ticks="));
    expect_failure(1, "refused", health);
}

BOOST_AUTO_TEST_CASE(openssl_shakes_hands_with_the_given_certificate_but_not_under_cbc) {
    const TempFolder files;
    make_certificate(files, "game");
    const ServerProcess server(heliport, {"--cert", files.path("game.pem"), "--key", files.path("game.key")});
    BOOST_TEST(server.fingerprint() == fingerprint_by_openssl(files.path("game.pem")));

    const Words connect{HELIPAD_OPENSSL, "s_client", "-dtls1_2", "-connect", server.address()};
    Process modern(connect + Words{"-CAfile", files.path("game.pem"), "-verify_return_error"});
    BOOST_TEST(modern.wait() == 0);
    BOOST_TEST(contains(modern.output(), "Cipher is ECDHE-ECDSA-CHACHA20-POLY1305"));
    BOOST_TEST(Process(connect + Words{"-cipher", "ECDHE-ECDSA-AES128-GCM-SHA256"}).wait() == 0);
    BOOST_TEST(Process(connect + Words{"-cipher", "ECDHE-ECDSA-AES128-SHA256"}).wait() == 1);
}

BOOST_AUTO_TEST_CASE(a_server_out_of_files_still_lets_a_player_in) {
    Process server({"/bin/sh", "-c", R"(ulimit -n 32 && exec "$0" serve --port 0)", HELIPAD_SERVER});
    const std::uint16_t port = ServerProcess::wait_for_port(server);
    BOOST_TEST(contains(server.errors(), "allows 32 open files"));
    std::vector<Socket> stalled;
    while (stalled.size() < 64) stalled.push_back(Socket::tcp(port));
    BOOST_TEST(json_field(WebSocket(port).join("ada"), "protocol") == "1");
    server.signal(SIGTERM);
    BOOST_TEST(server.wait() == 0);
    BOOST_TEST(contains(server.errors(), "failed_accepts="));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::testing
