// Jolt is built for AVX2, and on a processor without it would die of an illegal instruction, perhaps in its static
// initialisers. So the check runs before those of any library.
#if defined(__x86_64__) && defined(__linux__)

#include <unistd.h>

namespace {

constexpr char processor_refusal[] =  // NOLINT(modernize-avoid-c-arrays): no library may run yet
    "helipad-server: this processor lacks AVX2 or FMA, which the physics needs. Most x86 processors since 2013 have "
    "both; a virtual machine or an emulator may have to be told to offer them.\n";

void require_avx2() {
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return;
    [[maybe_unused]] const auto written = write(STDERR_FILENO, processor_refusal, sizeof processor_refusal - 1);
    _exit(1);
}

[[gnu::used, gnu::section(".preinit_array")]] void (*const run_first)() = require_avx2;

}  // namespace

#endif
