#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "protocol/dtls/session.hpp"

namespace helipad::protocol {

// Those that SSL_CERT_FILE names, or else the ones that this system keeps.
void trust_system_authorities(SSL_CTX* context);

// Makes clients' sessions, which share its settings. It accepts any certificate until told otherwise.
class DtlsConnector {
public:
    DtlsConnector();

    // Later sessions accept only the certificate with this fingerprint, in the form that parse_fingerprint() returns.
    void pin(std::string fingerprint);
    // Later sessions accept only a certificate for this name or IP address, signed by an authority in the file, or
    // without a file by one of the system's. Throws CertificateError.
    void verify(std::string host, const std::filesystem::path& ca_file);
    // The same check, but later sessions open even if it fails, and give the reason in why_unverified().
    void try_to_verify(std::string host, const std::filesystem::path& ca_file);
    // Turns try_to_verify() into verify().
    void require_verification() { must_verify_ = true; }

    // Sends the first hello at once.
    [[nodiscard]] std::unique_ptr<DtlsSession> connect(ByteSink transmit) const;

private:
    static int check_certificate(X509_STORE_CTX* store, void* unused);

    std::shared_ptr<SSL_CTX> context_;
    std::string fingerprint_;
    std::string host_;
    bool must_verify_ = false;
};

}  // namespace helipad::protocol
