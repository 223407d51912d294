#include "server/ops/services/stored_certificate.hpp"

#include <cerrno>
#include <cstdio>
#include <string_view>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "core/base/input_error.hpp"

namespace helipad::ops {
namespace {

namespace fs = std::filesystem;

// It is never readable by others, and has its name only once it is whole and on the disk.
void write_private_file(const fs::path& file, std::string_view text) {
    const fs::path draft = fs::path(file) += ".new";
    ::unlink(draft.c_str());
    errno = ENOSPC;  // what a short write means
    const int handle = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    const bool written = handle >= 0 && std::cmp_equal(::write(handle, text.data(), text.size()), text.size()) &&
                         ::fsync(handle) == 0 && std::rename(draft.c_str(), file.c_str()) == 0;
    const int error = errno;
    if (handle >= 0) ::close(handle);
    if (!written) throw InputError(file, 0, "cannot be written: " + std::generic_category().message(error));
    if (const int folder = ::open(file.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC); folder >= 0) {
        ::fsync(folder);
        ::close(folder);
    }
}

}  // namespace

protocol::Certificate load_or_create_certificate(const fs::path& folder) {
    const fs::path file = folder / "self-signed.pem";
    if (!fs::exists(file)) write_private_file(file, protocol::Certificate::self_signed().pem());
    return protocol::Certificate::from_files(file, file);
}

}  // namespace helipad::ops
