#include "server/storage/replays/build_id.hpp"

#include <cstring>
#include <span>
#include <string_view>
#include <system_error>

#include <fmt/format.h>
#include <link.h>

#include "server/storage/common/block_file.hpp"
#include "server/storage/common/disk.hpp"

namespace helipad::storage {
namespace {

std::string_view build_id_in(std::string_view notes, std::size_t alignment) {
    const auto padded = [&](std::size_t size) { return (size + alignment - 1) / alignment * alignment; };
    for (ElfW(Nhdr) head{}; notes.size() >= sizeof head;) {
        std::memcpy(&head, notes.data(), sizeof head);
        const std::size_t start = padded(sizeof head + head.n_namesz);
        const std::size_t end = padded(start + head.n_descsz);
        if (end > notes.size()) break;
        if (head.n_type == NT_GNU_BUILD_ID && notes.substr(sizeof head).starts_with("GNU"))
            return notes.substr(start, head.n_descsz);
        notes.remove_prefix(end);
    }
    return {};
}

// The linker's id, or else a checksum of the file.
std::string object_build_id(const dl_phdr_info& object, const char* file) {
    for (const auto& segment : std::span(object.dlpi_phdr, object.dlpi_phnum)) {
        if (segment.p_type != PT_NOTE) continue;
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        const auto* const start = reinterpret_cast<const char*>(object.dlpi_addr + segment.p_vaddr);
        const std::string_view id = build_id_in({start, segment.p_memsz}, segment.p_align == 8 ? 8 : 4);
        if (!id.empty()) return std::string(id);
    }
    try {
        return fmt::format("{}", crc32_of(read_bytes(file)));
    } catch (const std::system_error&) {
        return file;
    }
}

struct BuildIds {
    std::string program, libraries;
};

int collect_build_id(dl_phdr_info* object, std::size_t /*size*/, void* result) {
    auto& found = *static_cast<BuildIds*>(result);
    const std::string_view name = object->dlpi_name;
    if (found.program.empty()) {
        found.program = object_build_id(*object, "/proc/self/exe");
    } else if (name.find("/libm.so") != std::string_view::npos || name.find("/libJolt") != std::string_view::npos) {
        found.libraries += object_build_id(*object, object->dlpi_name);
    }
    return 0;
}

}  // namespace

const std::string& build_id() {
    static const std::string id = [] {
        BuildIds found;
        dl_iterate_phdr(collect_build_id, &found);
        return fmt::format("{}+{:08x}.{:08x}", HELIPAD_VERSION, crc32_of(found.program), crc32_of(found.libraries));
    }();
    return id;
}

}  // namespace helipad::storage
