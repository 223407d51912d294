// libFuzzer's entry point. `./dev fuzz` names the target and the folder for its seeds.
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include <absl/log/globals.h>

#include "tests/fuzz/targets.hpp"

namespace {

helipad::testing::FuzzTarget choose_target() {
    // NOLINTBEGIN(concurrency-mt-unsafe): there is one thread so far.
    const char* const name = std::getenv("FUZZ_TARGET");
    const char* const corpus = std::getenv("FUZZ_CORPUS");
    for (const auto& target : helipad::testing::fuzz_targets()) {
        if (name == nullptr) std::cout << target.name << '\n';
        if (name == nullptr || target.name != name) continue;
        int number = 0;
        for (const std::string& seed : corpus != nullptr ? target.seeds() : std::vector<std::string>{})
            std::ofstream(std::filesystem::path(corpus) / ("seed-" + std::to_string(++number)), std::ios::binary)
                << seed;
        return target;
    }
    if (name != nullptr) std::cerr << "there is no target '" << name << "'\n";
    std::exit(name == nullptr ? 0 : 2);
    // NOLINTEND(concurrency-mt-unsafe)
}

const helipad::testing::FuzzTarget& chosen_target() {
    static const helipad::testing::FuzzTarget target = choose_target();
    return target;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
    chosen_target();
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    chosen_target().run({reinterpret_cast<const char*>(data), size});
    return 0;
}
// NOLINTEND(readability-identifier-naming)
