#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "protocol/helipad.pb.h"
#include "server/ops/access/secret.hpp"
#include "server/ops/access/token.hpp"
#include "server/room/session/identity.hpp"

namespace helipad::ops {

struct AccessOptions {
    SecretSource password{.option = "--password"};
    SecretSource token_key{.option = "--token-key"};
    SecretSource admin_token{.option = "--admin-token"};
    TokenRules token_rules;

    // The files that a reload reads.
    [[nodiscard]] std::vector<std::filesystem::path> files() const;
};

// Decides who may join and who may administer. Any thread may call it.
class AccessControl {
public:
    // Throws InputError.
    explicit AccessControl(AccessOptions options);

    // Reads the secrets' files again. If one cannot be used, it keeps the old value of that secret, updates the others,
    // and throws InputError.
    void reload();

    [[nodiscard]] bool needs_password() const { return secrets()->password.has_value(); }
    [[nodiscard]] bool needs_token() const { return secrets()->token_keys.has_value(); }
    [[nodiscard]] std::optional<TokenKeys> token_keys() const { return secrets()->token_keys; }
    [[nodiscard]] bool has_admin() const { return secrets()->admin_token.has_value(); }

    [[nodiscard]] std::variant<room::Identity, v1::Goodbye> check_join(const v1::Join& join, WallTime now) const;
    // By the value of a request's Authorization header.
    [[nodiscard]] bool is_admin(std::string_view authorization) const;

private:
    struct Secrets {
        std::optional<std::string> password;
        std::optional<TokenKeys> token_keys;
        std::optional<std::string> admin_token;
    };
    [[nodiscard]] std::shared_ptr<const Secrets> secrets() const;

    AccessOptions options_;
    mutable std::mutex mutex_;
    std::shared_ptr<const Secrets> secrets_;
};

}  // namespace helipad::ops
