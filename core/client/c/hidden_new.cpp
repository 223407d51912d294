// For the macOS library alone. zig's linker takes no list of exports, and would export the operators of its C++
// library, which could then replace the game's. These take their place, and are compiled as hidden.
#include <algorithm>
#include <cstdlib>
#include <new>

void* operator new(std::size_t size, std::align_val_t alignment) {
    void* memory = nullptr;
    const std::size_t boundary = std::max(static_cast<std::size_t>(alignment), sizeof(void*));
    if (posix_memalign(&memory, boundary, std::max(size, std::size_t{1})) != 0) throw std::bad_alloc();
    return memory;
}

void* operator new(std::size_t size) {
    void* memory = std::malloc(std::max(size, std::size_t{1}));
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

// For std::stable_sort. Any operator that is missing here brings in the library's whole set.
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    return std::malloc(std::max(size, std::size_t{1}));
}

// clang-format off
void* operator new[](std::size_t size) { return operator new(size); }
void* operator new[](std::size_t size, std::align_val_t alignment) { return operator new(size, alignment); }

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { std::free(memory); }
void operator delete[](void* memory) noexcept { std::free(memory); }
void operator delete[](void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete[](void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete[](void* memory, std::size_t, std::align_val_t) noexcept { std::free(memory); }
// clang-format on
