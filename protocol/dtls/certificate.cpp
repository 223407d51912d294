#include "protocol/dtls/certificate.hpp"

#include <array>
#include <bit>
#include <cctype>
#include <cerrno>
#include <cstdint>
#include <system_error>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/ssl.h>

namespace helipad::protocol {
namespace {

constexpr std::uintmax_t max_pem_bytes = std::uintmax_t{1024} * 1024;
constexpr std::size_t fingerprint_bytes = 32;

[[noreturn]] void throw_certificate_error(const std::filesystem::path& file, std::string_view cause) {
    ERR_clear_error();
    throw CertificateError(fmt::format("{}: {}", file.string(), cause));
}

std::shared_ptr<BIO> open_pem(const std::filesystem::path& file) {
    std::error_code error;
    const auto status = std::filesystem::status(file, error);
    if (error) throw_certificate_error(file, error.message());
    if (std::filesystem::is_directory(status)) {
        throw_certificate_error(file,
                                "this is a folder, not a PEM file; Docker makes one when a mounted file is missing");
    }
    if (!std::filesystem::is_regular_file(status)) throw_certificate_error(file, "this is not a regular file");
    if (std::filesystem::file_size(file, error) > max_pem_bytes)
        throw_certificate_error(file, "a PEM file may be at most 1 MB");
    BIO* bio = BIO_new_file(file.string().c_str(), "r");
    if (bio == nullptr) throw_certificate_error(file, std::generic_category().message(errno));
    return {bio, BIO_free};
}

// Without this, OpenSSL would wait for a password at the terminal.
int no_password(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) {
    return -1;
}

std::shared_ptr<EVP_PKEY> read_key(const std::filesystem::path& file) {
    std::shared_ptr<EVP_PKEY> key(PEM_read_bio_PrivateKey(open_pem(file).get(), nullptr, no_password, nullptr),
                                  EVP_PKEY_free);
    if (!key) throw_certificate_error(file, "expected a private key in PEM form, without a password");
    if (EVP_PKEY_is_a(key.get(), "EC") != 1 && EVP_PKEY_is_a(key.get(), "RSA") != 1) {
        throw_certificate_error(file, "DTLS 1.2 needs an ECDSA or RSA key");
    }
    return key;
}

template <std::size_t Size>
std::array<unsigned char, Size> random_bytes() {
    std::array<unsigned char, Size> bytes{};
    require_openssl(RAND_bytes(bytes.data(), Size) == 1);
    return bytes;
}

}  // namespace

Certificate Certificate::self_signed() {
    constexpr long day = 24L * 60 * 60;
    Certificate made;
    made.key_.reset(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
    X509* x509 = made.chain_.emplace_back(X509_new(), X509_free).get();
    require_openssl(made.key_ && x509 != nullptr);

    const std::uint64_t serial = random_number() >> 8U;
    X509_NAME* name = X509_get_subject_name(x509);
    const auto* common_name = reinterpret_cast<const unsigned char*>("helipad");
    require_openssl(X509_set_version(x509, X509_VERSION_3) == 1 &&
                    ASN1_INTEGER_set_uint64(X509_get_serialNumber(x509), serial + 1) == 1 &&
                    X509_gmtime_adj(X509_getm_notBefore(x509), -day) != nullptr &&
                    X509_gmtime_adj(X509_getm_notAfter(x509), 3650 * day) != nullptr &&
                    X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, common_name, -1, -1, 0) == 1 &&
                    X509_set_issuer_name(x509, name) == 1 && X509_set_pubkey(x509, made.key_.get()) == 1 &&
                    X509_sign(x509, made.key_.get(), EVP_sha256()) > 0);
    return made;
}

Certificate Certificate::from_files(const std::filesystem::path& chain_file, const std::filesystem::path& key_file) {
    Certificate loaded;
    loaded.origin_ = chain_file.string();
    loaded.chain_ = read_certificates(chain_file);
    loaded.key_ = read_key(key_file);
    if (X509_check_private_key(loaded.chain_.front().get(), loaded.key_.get()) != 1) {
        throw_certificate_error(key_file,
                                fmt::format("this is not the key of the first certificate in {}", loaded.origin_));
    }
    return loaded;
}

std::string Certificate::pem() const {
    const std::shared_ptr<BIO> text(BIO_new(BIO_s_mem()), BIO_free);
    require_openssl(text != nullptr);
    for (const auto& certificate : chain_) require_openssl(PEM_write_bio_X509(text.get(), certificate.get()) == 1);
    require_openssl(PEM_write_bio_PrivateKey(text.get(), key_.get(), nullptr, nullptr, 0, nullptr, nullptr) == 1);
    char* bytes = nullptr;
    const long size = BIO_get_mem_data(text.get(), &bytes);
    return {bytes, static_cast<std::size_t>(size)};
}

std::string Certificate::fingerprint() const {
    return fingerprint_of(*chain_.front());
}

void Certificate::install(SSL_CTX& context) const {
    bool usable = SSL_CTX_use_certificate(&context, chain_.front().get()) == 1 &&
                  SSL_CTX_use_PrivateKey(&context, key_.get()) == 1;
    for (std::size_t index = 1; usable && index < chain_.size(); ++index) {
        usable = SSL_CTX_add1_chain_cert(&context, chain_[index].get()) == 1;
    }
    if (!usable) throw_certificate_error(origin_, "OpenSSL will not use it: " + take_openssl_error());
}

std::vector<std::shared_ptr<X509>> read_certificates(const std::filesystem::path& file) {
    ERR_clear_error();
    const auto pem = open_pem(file);
    std::vector<std::shared_ptr<X509>> certificates;
    while (X509* next = PEM_read_bio_X509(pem.get(), nullptr, no_password, nullptr)) {
        certificates.emplace_back(next, X509_free);
    }
    if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
        throw_certificate_error(file, fmt::format("certificate {} is damaged", certificates.size() + 1));
    }
    if (certificates.empty())
        throw_certificate_error(file, "expected a certificate in PEM form (-----BEGIN CERTIFICATE-----)");
    ERR_clear_error();
    return certificates;
}

std::string fingerprint_of(const X509& certificate) {
    std::array<unsigned char, fingerprint_bytes> digest{};
    if (X509_digest(&certificate, EVP_sha256(), digest.data(), nullptr) != 1) return {};
    return fmt::format("{:02X}", fmt::join(digest, ":"));
}

std::optional<std::string> parse_fingerprint(std::string_view text) {
    std::string fingerprint;
    std::size_t digits = 0;
    for (const char letter : text) {
        if (letter == ':') continue;
        if (std::isxdigit(static_cast<unsigned char>(letter)) == 0) return std::nullopt;
        if (digits > 0 && digits % 2 == 0) fingerprint += ':';
        fingerprint += static_cast<char>(std::toupper(letter));
        ++digits;
    }
    if (digits != 2 * fingerprint_bytes) return std::nullopt;
    return fingerprint;
}

std::string random_token() {
    return fmt::format("{:02x}", fmt::join(random_bytes<16>(), ""));
}

std::uint64_t random_number() {
    return std::bit_cast<std::uint64_t>(random_bytes<sizeof(std::uint64_t)>());
}

std::string take_openssl_error() {
    const char* reason = ERR_reason_error_string(ERR_peek_error());
    ERR_clear_error();
    return reason != nullptr ? reason : "unknown error";
}

void require_openssl(bool succeeded) {
    if (!succeeded) throw std::runtime_error("OpenSSL failed: " + take_openssl_error());
}

}  // namespace helipad::protocol
