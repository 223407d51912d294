#pragma once

#include <filesystem>

#include "protocol/dtls/certificate.hpp"

namespace helipad::ops {

// The self-signed certificate in this folder, which is made if there is none. A damaged one is never replaced, since
// that would break every pin: it throws CertificateError. Throws InputError if a new one cannot be written.
protocol::Certificate load_or_create_certificate(const std::filesystem::path& folder);

}  // namespace helipad::ops
