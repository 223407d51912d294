#include "server/ops/access/token.hpp"

#include <chrono>
#include <iostream>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "server/cli/commands.hpp"
#include "server/cli/option_parsing.hpp"

namespace helipad::cli {
namespace {

constexpr double max_token_lifetime = 10 * 365.0 * 24 * 60 * 60;

struct TokenArguments {
    ops::SecretSource key{.option = "--token-key"};
    ops::TokenRules rules;
    std::string player;
    std::string room;
    std::string lifetime = "3600";
};

}  // namespace

void add_token(CLI::App& app) {
    const auto given = std::make_shared<TokenArguments>();
    CLI::App& command = *app.add_subcommand("token", "Print a token that admits a player, for trials");
    add_secret(command, given->key, "The server's HS256 secret, or the private key in PEM");
    add_token_rules(command, given->rules);
    command.add_option("--player", given->player, "The player's name")->type_name("NAME")->required();
    command.add_option("--room", given->room, "The only room that it admits to; without it, any")->type_name("NAME");
    command.add_option("--expires", given->lifetime, "How long it lasts")->type_name("SECONDS")->capture_default_str();
    command.callback([given, &command] {
        const Duration lifetime = parse_seconds("--expires", given->lifetime, 1, max_token_lifetime);
        const std::optional<std::string> key = given->key.read();
        if (!key)
            throw std::invalid_argument("give the key to sign with: --token-key-file FILE, or --token-key SECRET");
        ops::Claims claims{.player = given->player};
        if (command.count("--room") > 0) claims.room = given->room;
        const ops::TokenKeys keys = ops::read_token_keys(*key, given->key.origin());
        std::cout << ops::make_token(keys, claims, std::chrono::system_clock::now() + lifetime, given->rules) << '\n';
    });
}

}  // namespace helipad::cli
