#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/script/runtime/budget.hpp"
#include "server/script/runtime/js.hpp"
#include "server/sim/world/script_def.hpp"

namespace helipad::script {

using Bytecode = std::vector<std::uint8_t>;
// So that a file is compiled once, however many runtimes run it.
using BytecodeCache = std::map<const sim::ScriptDef*, Bytecode>;

// An exception that nothing caught.
struct ScriptError {
    std::string message;
    std::vector<std::string> stack;  // such as "at fly (item.js:3:9)", innermost first; only the author's own frames
    std::string location;            // FILE:LINE of the first of those; empty without any
    // That place in the code that ran, which a source map makes another. These count from 1.
    std::string file;
    std::size_t line = 0, column = 0;
};

// One QuickJS runtime and its context, within a budget. Values that are kept for its whole life need no freeing.
class Runtime {
public:
    // The script, if any, is where it finds modules and source maps, and must outlive it.
    explicit Runtime(const sim::ScriptDef* script = nullptr);
    Runtime(const Runtime&) = delete;
    Runtime& operator=(const Runtime&) = delete;
    ~Runtime() = default;

    // Runs `work`, which may throw PendingException, and then the promises that it settled, on a fresh budget.
    template <typename Work>
    std::optional<ScriptError> run(const Work& work) {
        begin();
        return continue_run(work);
    }
    // Likewise, on what is left of the last run's budget.
    template <typename Work>
    std::optional<ScriptError> continue_run(const Work& work) {
        try {
            work();
            return finish();
        } catch (const PendingException&) {
            return take_error();
        }
    }

    // These are for `work`.
    Bytecode compile(const std::string& source, const std::string& file);
    OwnedValue evaluate(const Bytecode& code);
    // Runs the script, after any modules that it imports. The cache must outlive the runtime.
    void evaluate_script(BytecodeCache& cache);
    OwnedValue call(JSValue function, std::span<JSValue> arguments);
    // Throws what no script can catch, if the budget is spent.
    void spend(std::uint64_t steps) {
        if (!budget_.spend(steps)) halt();
    }
    // FILE:LINE of the code that is running.
    std::string current_location();
    // Makes built-in methods charge for their work by the length of their `this`.
    void meter(JSValue prototype, std::initializer_list<const char*> methods);

    [[nodiscard]] JSContext* context() const { return context_; }
    [[nodiscard]] Overrun overrun() const { return budget_.overrun(); }
    [[nodiscard]] std::size_t heap_bytes() const { return heap_.used(); }
    // The server itself has no memory left for it, which is no fault of the script's.
    void stop_for_lack_of_memory() { budget_.stop(Overrun::server_memory); }

    [[nodiscard]] std::uint64_t steps() const { return budget_.steps(); }

private:
    struct Rejection {
        JSValue promise, reason;
    };

    static void* resize_block(JSMallocState* state, void* memory, std::size_t size);
    OwnedValue load(const sim::ScriptDef& file);
    Bytecode write(JSValue compiled);
    void* resize_while_throwing(void* memory, std::size_t size);
    bool must_stop();
    void begin();
    std::optional<ScriptError> finish();
    ScriptError take_error();
    ScriptError describe(JSValue exception);
    [[noreturn]] void halt();
    void track_rejection(Rejection rejection, bool handled);
    void charge_for(JSValue this_value, std::span<JSValue> arguments);

    const sim::ScriptDef* script_;
    BytecodeCache* cache_ = nullptr;
    StepBudget budget_;
    ScriptHeap heap_{budget_};
    JSRuntime* runtime_ = nullptr;
    JSContext* context_ = nullptr;
    bool interrupted_ = false;
    JSAtom length_ = JS_ATOM_NULL;
    std::vector<Rejection> rejections_;  // that have no handler yet
};

}  // namespace helipad::script
