#pragma once

#include <cstdint>
#include <filesystem>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

// When memory really runs out, the kernel ends the process, or any thread's allocation fails. So the room that wants
// more is refused a little before that.
namespace helipad::hosting {

struct MemoryLimit {
    std::string name;                   // for error messages
    std::uint64_t total = 0, used = 0;  // bytes; what the kernel can take back is not counted as used
};

// The limits of the machine and of the process's control groups. `root` stands for "/".
std::vector<MemoryLimit> system_memory_limits(const std::filesystem::path& root = "/");

class OutOfMemory : public std::bad_alloc {
public:
    explicit OutOfMemory(const MemoryLimit& limit);
    [[nodiscard]] const char* what() const noexcept override { return message_.what(); }

private:
    std::runtime_error message_;
};

// Each use needs half the headroom of the one before it. A running room has players to lose, and a room that stops in
// the middle of a tick cannot be saved.
enum class MemoryUse : std::uint8_t { new_room, running_room, rest_of_tick };

bool has_headroom(const MemoryLimit& limit, MemoryUse use);
// A limit on the process that has too little headroom for this use, if there is one.
std::optional<MemoryLimit> find_memory_shortage(MemoryUse use);
// Throws OutOfMemory if there is such a limit.
void require_memory(MemoryUse use);
// Call before starting threads.
void configure_allocator();

}  // namespace helipad::hosting
