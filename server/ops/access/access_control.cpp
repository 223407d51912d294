#include "server/ops/access/access_control.hpp"

#include <algorithm>
#include <cstddef>
#include <exception>
#include <functional>
#include <utility>

#include <absl/strings/match.h>
#include <fmt/format.h>

#include "core/base/input_error.hpp"
#include "core/base/text.hpp"

namespace helipad::ops {
namespace {

constexpr std::size_t max_password_bytes = 256;
constexpr std::size_t min_admin_token_bytes = 16;
constexpr std::size_t max_admin_token_bytes = 1024;

std::optional<std::string> read_password(const SecretSource& source) {
    std::optional<std::string> password = source.read();
    if (password && (password->size() > max_password_bytes || printable(*password) != *password)) {
        throw InputError(fmt::format("{}: a password is one line of text, of at most {} bytes", source.origin(),
                                     max_password_bytes));
    }
    return password;
}

std::optional<TokenKeys> read_keys(const std::optional<TokenKeys>& old, const SecretSource& source) {
    const std::optional<std::string> text = source.read();
    if (!text) return std::nullopt;
    TokenKeys keys = read_token_keys(*text, source.origin());
    // Anyone could sign with the text of a failed download.
    const std::filesystem::path ending = source.file.value_or("").extension();
    if (keys.plain_text && (ending == ".json" || ending == ".jwks" || ending == ".pem")) {
        throw InputError(
            fmt::format("{}: it holds neither JSON nor PEM; perhaps a download has failed", source.origin()));
    }
    if (keys.plain_text && old && !old->plain_text) {
        throw InputError(fmt::format(
            "{}: it held keys and now holds plain text; if that is a new secret, restart the server", source.origin()));
    }
    return keys;
}

std::optional<std::string> read_admin_token(const SecretSource& source) {
    std::optional<std::string> token = source.read();
    const auto fits_a_header = [](char letter) { return letter > ' ' && letter <= '~'; };
    if (token && (token->size() < min_admin_token_bytes || token->size() > max_admin_token_bytes ||
                  !std::ranges::all_of(*token, fits_a_header))) {
        throw InputError(fmt::format(
            "{}: an admin token is {} to {} ASCII characters, without spaces; `openssl rand -hex 32` makes one",
            source.origin(), min_admin_token_bytes, max_admin_token_bytes));
    }
    return token;
}

v1::Goodbye denied(std::string detail) {
    v1::Goodbye goodbye;
    goodbye.set_reason(v1::Goodbye::ACCESS_DENIED);
    goodbye.set_detail(std::move(detail));
    return goodbye;
}

}  // namespace

std::vector<std::filesystem::path> AccessOptions::files() const {
    std::vector<std::filesystem::path> given;
    for (const SecretSource* source : {&password, &token_key, &admin_token}) {
        if (source->can_be_read_again()) given.push_back(*source->file);
    }
    return given;
}

AccessControl::AccessControl(AccessOptions options) : options_(std::move(options)) {
    reload();
}

void AccessControl::reload() {
    const std::shared_ptr<const Secrets> old = secrets();
    auto fresh = std::make_shared<Secrets>(old ? *old : Secrets{});
    std::exception_ptr failure;
    const auto renew = [&](const SecretSource& source, auto& secret, const auto& read) {
        try {
            if (!old || source.can_be_read_again()) secret = read(source);
        } catch (const InputError&) {
            if (!failure) failure = std::current_exception();
        }
    };
    renew(options_.password, fresh->password, read_password);
    renew(options_.token_key, fresh->token_keys, std::bind_front(read_keys, fresh->token_keys));
    renew(options_.admin_token, fresh->admin_token, read_admin_token);
    const std::scoped_lock lock(mutex_);
    secrets_ = std::move(fresh);
    if (failure) std::rethrow_exception(failure);
}

std::variant<room::Identity, v1::Goodbye> AccessControl::check_join(const v1::Join& join, WallTime now) const {
    // The resume token is the proof, and a join that has one takes that player back or fails: it never does more.
    if (!join.resume().empty()) return room::Identity{};

    const std::shared_ptr<const Secrets> current = secrets();
    if (current->password && !constant_time_equal(join.password(), *current->password)) {
        return denied(join.password().empty() ? "this server needs a password" : "the password is wrong");
    }
    if (!current->token_keys) return room::Identity{};
    if (join.token().empty()) return denied("this server needs a token");

    auto read = verify_token(*current->token_keys, join.token(), now, options_.token_rules);
    if (auto* error = std::get_if<TokenError>(&read)) return denied(std::move(error->reason));
    auto& claims = std::get<Claims>(read);
    return room::Identity{
        .player = std::move(claims.player), .room = std::move(claims.room), .claims = std::move(claims.json)};
}

bool AccessControl::is_admin(std::string_view authorization) const {
    constexpr std::string_view scheme = "bearer ";
    const std::shared_ptr<const Secrets> current = secrets();
    if (!current->admin_token || !absl::StartsWithIgnoreCase(authorization, scheme)) return false;
    const std::size_t start = std::min(authorization.find_first_not_of(' ', scheme.size()), authorization.size());
    return constant_time_equal(authorization.substr(start), *current->admin_token);
}

std::shared_ptr<const AccessControl::Secrets> AccessControl::secrets() const {
    const std::scoped_lock lock(mutex_);
    return secrets_;
}

}  // namespace helipad::ops
