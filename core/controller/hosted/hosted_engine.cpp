// QuickJS in WebAssembly is a module of its own, which only a world with a controller downloads. The other side of
// these calls is client_sample/web/library/core/engine_imports.ts.
#include <cstdlib>
#include <memory>

#include "core/base/wasm_linkage.hpp"
#include "core/controller/default_engine.hpp"
#include "core/controller/loader.hpp"

using helipad::controller::RayCallback;

// A text from the host is from malloc(), or null. A status is a Reply::Status.
extern "C" {
HELIPAD_IMPORT("engine", "isLoaded") bool engine_is_loaded();
HELIPAD_IMPORT("engine", "preludePart") char* engine_prelude_part(std::size_t index);
HELIPAD_IMPORT("engine", "create") int engine_create(std::size_t max_heap_bytes, std::size_t max_stack_bytes);
HELIPAD_IMPORT("engine", "destroy") void engine_destroy(int engine);
HELIPAD_IMPORT("engine", "evaluate") int engine_evaluate(int engine, const char* script, int polls, char** text);
HELIPAD_IMPORT("engine", "call")
int engine_call(int engine, std::byte* frame, std::size_t size, const RayCallback* cast_ray, int polls, char** text);

HELIPAD_EXPORT("castRay") void engine_cast_ray(const RayCallback* cast_ray, std::byte* bytes, std::size_t size) {
    (*cast_ray)({bytes, size});
}
}

namespace helipad::controller {
namespace {

std::string take_text(char* text) {
    const std::unique_ptr<char, decltype(&std::free)> owner(text, std::free);
    return text != nullptr ? text : "";
}

class HostedEngine final : public Engine {
public:
    HostedEngine() = default;
    HostedEngine(const HostedEngine&) = delete;
    HostedEngine& operator=(const HostedEngine&) = delete;
    ~HostedEngine() override { engine_destroy(number_); }

    Reply evaluate(const std::string& script, Budget budget) override {
        char* text = nullptr;
        const int status = engine_evaluate(number_, script.c_str(), budget.polls, &text);
        return {static_cast<Reply::Status>(status), take_text(text)};
    }

    Reply call(std::span<std::byte> frame, const RayCallback& cast_ray, Budget budget) override {
        char* text = nullptr;
        const int status = engine_call(number_, frame.data(), frame.size(), &cast_ray, budget.polls, &text);
        return {static_cast<Reply::Status>(status), take_text(text)};
    }

private:
    int number_ = engine_create(max_heap_bytes, max_stack_bytes);
};

}  // namespace

std::vector<std::string> prelude_parts() {
    std::vector<std::string> parts;
    while (char* const part = engine_prelude_part(parts.size())) parts.push_back(take_text(part));
    return parts;
}

sim::LoadedController load_with_quickjs(const sim::ControllerSource& source) {
    if (!engine_is_loaded()) return {.must_wait = true};
    return load(source, prelude_parts(), [] { return std::make_unique<HostedEngine>(); });
}

}  // namespace helipad::controller
