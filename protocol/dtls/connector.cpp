#include "protocol/dtls/connector.hpp"

#include <cstdlib>
#include <utility>

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "protocol/dtls/certificate.hpp"

namespace helipad::protocol {

void trust_system_authorities(SSL_CTX* context) {
    SSL_CTX_set_default_verify_paths(context);
    if (std::getenv(X509_get_default_cert_file_env()) != nullptr) return;
    // An OpenSSL that ships beside the program looks where it was built, not where this system keeps them.
    for (const char* bundle :
         {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"}) {
        if (SSL_CTX_load_verify_file(context, bundle) == 1) break;
    }
    ERR_clear_error();
}

namespace {

void expect_host(SSL* ssl, const std::string& host) {
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), host.c_str()) == 1) return;
    SSL_set_hostflags(ssl, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    require_openssl(SSL_set1_host(ssl, host.c_str()) == 1 && SSL_set_tlsext_host_name(ssl, host.c_str()) == 1);
}

}  // namespace

DtlsConnector::DtlsConnector() : context_(DtlsSession::make_context()) {
    SSL_CTX_set_cert_verify_callback(context_.get(), check_certificate, nullptr);
    SSL_CTX_set_verify(context_.get(), SSL_VERIFY_PEER, nullptr);
}

void DtlsConnector::pin(std::string fingerprint) {
    fingerprint_ = std::move(fingerprint);
}

void DtlsConnector::verify(std::string host, const std::filesystem::path& ca_file) {
    try_to_verify(std::move(host), ca_file);
    require_verification();
}

void DtlsConnector::try_to_verify(std::string host, const std::filesystem::path& ca_file) {
    if (host.empty()) throw CertificateError("a certificate cannot be verified without a host name");
    host_ = std::move(host);
    if (ca_file.empty()) {
        trust_system_authorities(context_.get());
        return;
    }
    for (const auto& authority : read_certificates(ca_file)) {
        require_openssl(X509_STORE_add_cert(SSL_CTX_get_cert_store(context_.get()), authority.get()) == 1);
    }
}

std::unique_ptr<DtlsSession> DtlsConnector::connect(ByteSink transmit) const {
    std::unique_ptr<DtlsSession> session(new DtlsSession(*context_, std::move(transmit)));
    session->pinned_fingerprint_ = fingerprint_;
    session->verifies_ = !host_.empty();
    session->must_verify_ = must_verify_;
    if (session->verifies_) expect_host(session->ssl_.get(), host_);
    SSL_set_connect_state(session->ssl_.get());
    session->continue_handshake();
    return session;
}

int DtlsConnector::check_certificate(X509_STORE_CTX* store, void* /*unused*/) {
    const auto* ssl = static_cast<const SSL*>(X509_STORE_CTX_get_ex_data(store, SSL_get_ex_data_X509_STORE_CTX_idx()));
    DtlsSession& session = DtlsSession::from_ssl(*ssl);
    const std::string found = fingerprint_of(*X509_STORE_CTX_get0_cert(store));
    if (session.verifies_) {
        const bool verified = X509_verify_cert(store) == 1;
        session.why_unverified_ = verified ? "" : X509_verify_cert_error_string(X509_STORE_CTX_get_error(store));
    }
    if (!session.pinned_fingerprint_.empty() && found != session.pinned_fingerprint_) {
        X509_STORE_CTX_set_error(store, X509_V_ERR_CERT_REJECTED);
        session.problem_ = "its fingerprint is " + found + ", not " + session.pinned_fingerprint_;
    } else if (session.must_verify_ && !session.why_unverified_.empty()) {
        session.problem_ = session.why_unverified_;
    } else {
        ERR_clear_error();
        return 1;
    }
    session.state_ = DtlsSession::State::rejected;
    return 0;
}

}  // namespace helipad::protocol
