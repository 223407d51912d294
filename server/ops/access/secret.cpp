#include "server/ops/access/secret.hpp"

#include <array>
#include <cstddef>
#include <stdexcept>
#include <system_error>

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include "core/base/input_error.hpp"
#include "server/base/disk_files.hpp"

namespace helipad::ops {
namespace {

constexpr std::size_t max_secret_file_bytes = std::size_t{64} * 1024;

std::array<unsigned char, SHA256_DIGEST_LENGTH> digest_of(std::string_view text) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    if (SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data()) == nullptr) {
        throw std::runtime_error("OpenSSL cannot compute SHA-256");
    }
    return digest;
}

}  // namespace

std::optional<std::string> SecretSource::read() const {
    if (text && file) {
        throw InputError(fmt::format("{0} and {0}-file are both set, as options or variables: keep one", option));
    }
    std::optional<std::string> secret = text;
    if (file) {
        secret = read_text_file(*file, max_secret_file_bytes);
        secret->erase(secret->find_last_not_of('\n') + 1);
    }
    // Most likely an unset shell variable, which must not leave the server open.
    if (secret && secret->empty()) throw InputError(fmt::format("{}: the secret is empty", origin()));
    return secret;
}

bool SecretSource::can_be_read_again() const {
    std::error_code ignored;
    return file && !std::filesystem::is_other(*file, ignored);
}

bool constant_time_equal(std::string_view given, std::string_view secret) {
    // Digests are equally long, whatever was given.
    return CRYPTO_memcmp(digest_of(given).data(), digest_of(secret).data(), SHA256_DIGEST_LENGTH) == 0;
}

}  // namespace helipad::ops
