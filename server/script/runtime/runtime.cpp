#include "server/script/runtime/runtime.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "server/script/runtime/stack_trace.hpp"

namespace helipad::script {
namespace {

// QuickJS asks whether to go on after this many branches and calls.
constexpr std::uint64_t steps_between_polls = 10'000;

Runtime& runtime_of(JSContext* context) {
    return *static_cast<Runtime*>(JS_GetRuntimeOpaque(JS_GetRuntime(context)));
}

// The loader has found every file already, and each goes by its name.
char* resolve_import(JSContext* context, const char* importer, const char* written, void* script) {
    if (const sim::ScriptDef* from = static_cast<const sim::ScriptDef*>(script)->find(importer)) {
        if (const auto found = from->imports.find(written); found != from->imports.end())
            return js_strdup(context, found->second.c_str());
    }
    JS_ThrowReferenceError(context, "import() cannot load '%s'; use an import statement", written);
    return nullptr;
}

// The other built-ins are added when a script first reads them.
JSContext* new_context(JSRuntime* runtime) {
    JSContext* const context = JS_NewContextRaw(runtime);
    for (const auto add : {JS_AddIntrinsicBaseObjects, JS_AddIntrinsicEval, JS_AddIntrinsicStringNormalize,
                           JS_AddIntrinsicRegExp, JS_AddIntrinsicJSON, JS_AddIntrinsicProxy, JS_AddIntrinsicPromise}) {
        if (context == nullptr || add(context) != 0) return nullptr;
    }
    return context;
}

}  // namespace

void* Runtime::resize_block(JSMallocState* state, void* memory, std::size_t size) {
    Runtime& self = *static_cast<Runtime*>(state->opaque);
    void* result = self.heap_.resize(memory, size);
    if (result == nullptr && size > 0 && self.context_ != nullptr && JS_HasException(self.context_) != 0) {
        result = self.resize_while_throwing(memory, size);
    }
    state->malloc_size = self.heap_.used();  // which sets off the collector
    return result;
}

// QuickJS adds the backtrace to an exception that it only borrows. If memory is refused meanwhile, "out of memory"
// replaces that exception: a script can then catch its own interruption, and QuickJS goes on to use the freed object.
void* Runtime::resize_while_throwing(void* memory, std::size_t size) {
    if (heap_.allowance == ScriptHeap::Allowance::small_blocks) {
        heap_.allowance = ScriptHeap::Allowance::backtrace;
        void* const result = heap_.resize(memory, size);
        if (heap_.allowance == ScriptHeap::Allowance::backtrace) heap_.allowance = ScriptHeap::Allowance::small_blocks;
        if (result != nullptr) return result;
    }
    // The extra reference is never given back, as the whole heap is about to be dropped.
    JS_Throw(context_, JS_DupValue(context_, JS_GetException(context_)));
    return nullptr;
}

bool Runtime::must_stop() {
    if (budget_.spend(steps_between_polls)) return false;
    // It has escaped an interruption. Without memory the next exception is a plain null, which nothing can replace or
    // catch.
    if (std::exchange(interrupted_, true)) heap_.allowance = ScriptHeap::Allowance::nothing;
    return true;
}

Runtime::Runtime(const sim::ScriptDef* script) : script_(script) {
    static constexpr JSMallocFunctions allocator{
        .js_malloc = [](JSMallocState* state, std::size_t size) { return resize_block(state, nullptr, size); },
        .js_free = [](JSMallocState* state, void* memory) { resize_block(state, memory, 0); },
        .js_realloc = resize_block,
        .js_malloc_usable_size = ScriptHeap::size_of};
    runtime_ = JS_NewRuntime2(&allocator, this);
    if (runtime_ != nullptr) context_ = new_context(runtime_);
    if (context_ == nullptr) throw std::bad_alloc();
    length_ = JS_NewAtom(context_, "length");
    JS_SetRuntimeOpaque(runtime_, this);
    JS_SetMaxStackSize(runtime_, max_stack_bytes);
    JS_SetInterruptHandler(
        runtime_, [](JSRuntime*, void* self) { return static_cast<Runtime*>(self)->must_stop() ? 1 : 0; }, this);
    JS_SetHostPromiseRejectionTracker(
        runtime_,
        [](JSContext* context, JSValue promise, JSValue reason, int handled, void*) {
            runtime_of(context).track_rejection({promise, reason}, handled != 0);
        },
        nullptr);
}

void Runtime::begin() {
    JS_UpdateStackTop(runtime_);  // so that the depth allowed is the same from wherever it is called
    budget_.begin_callback();
}

std::optional<ScriptError> Runtime::finish() {
    for (JSContext* context = nullptr; JS_IsJobPending(runtime_) != 0;) {
        spend(1);
        checked(JS_ExecutePendingJob(runtime_, &context));
    }
    std::optional<ScriptError> error;
    for (const auto& [promise, reason] : std::exchange(rejections_, {})) {
        if (!error) error = describe(reason);
        JS_FreeValue(context_, promise);
        JS_FreeValue(context_, reason);
    }
    return error;
}

void Runtime::track_rejection(Rejection rejection, bool handled) {
    constexpr std::size_t most_tracked = 16;
    if (!handled && rejections_.size() < most_tracked) {
        rejections_.push_back({JS_DupValue(context_, rejection.promise), JS_DupValue(context_, rejection.reason)});
    }
    if (!handled) return;
    const auto found = std::ranges::find_if(rejections_, [&](const Rejection& earlier) {
        return JS_VALUE_GET_PTR(earlier.promise) == JS_VALUE_GET_PTR(rejection.promise);
    });
    if (found == rejections_.end()) return;
    JS_FreeValue(context_, found->promise);
    JS_FreeValue(context_, found->reason);
    rejections_.erase(found);
}

ScriptError Runtime::take_error() {
    const OwnedValue exception(context_, JS_GetException(context_));
    return describe(*exception);
}

ScriptError Runtime::describe(JSValue exception) {
    ScriptError error{.message = "a value that cannot be printed was thrown"};
    try {
        if (is_object(exception)) {
            const OwnedValue stack(context_, JS_GetPropertyStr(context_, exception, "stack"));
            if (is_string(*stack)) read_stack(*Utf8String(context_, *stack), script_, error);
        }
        error.message = text_of(context_, exception);
    } catch (const PendingException&) {
        JS_FreeValue(context_, JS_GetException(context_));
    }
    if (error.message == "InternalError: stack overflow") budget_.stop(Overrun::stack);
    // QuickJS refuses a string past its own limit without asking for the memory.
    if (error.message == "InternalError: string too long") budget_.stop(Overrun::memory);
    return error;
}

void Runtime::halt() {
    JS_ThrowInternalError(context_, "interrupted");
    JS_SetUncatchableException(context_, 1);
    throw PendingException{};
}

Bytecode Runtime::compile(const std::string& source, const std::string& file) {
    return write(*OwnedValue(context_, JS_Eval(context_, source.c_str(), source.size(), file.c_str(),
                                               JS_EVAL_TYPE_GLOBAL | JS_EVAL_FLAG_COMPILE_ONLY)));
}

Bytecode Runtime::write(JSValue compiled) {
    std::size_t size = 0;
    std::uint8_t* const bytes = JS_WriteObject(context_, &size, compiled, JS_WRITE_OBJ_BYTECODE);
    if (bytes == nullptr) throw PendingException{};
    Bytecode code(bytes, bytes + size);
    js_free(context_, bytes);
    return code;
}

OwnedValue Runtime::evaluate(const Bytecode& code) {
    const JSValue function = checked(JS_ReadObject(context_, code.data(), code.size(), JS_READ_OBJ_BYTECODE));
    return {context_, JS_EvalFunction(context_, function)};
}

OwnedValue Runtime::load(const sim::ScriptDef& file) {
    if (const auto found = cache_->find(&file); found != cache_->end())
        return {context_, JS_ReadObject(context_, found->second.data(), found->second.size(), JS_READ_OBJ_BYTECODE)};
    const int type = script_->is_module ? JS_EVAL_TYPE_MODULE : JS_EVAL_TYPE_GLOBAL;
    OwnedValue compiled(context_, JS_Eval(context_, file.source.c_str(), file.source.size(), file.file.c_str(),
                                          type | JS_EVAL_FLAG_COMPILE_ONLY));
    cache_->emplace(&file, write(*compiled));
    return compiled;
}

// What a module throws rejects the promise that it returns, and finish() reports that.
void Runtime::evaluate_script(BytecodeCache& cache) {
    const auto load_module = [](JSContext* context, const char* name, void* script) -> JSModuleDef* {
        try {
            const OwnedValue module = runtime_of(context).load(*static_cast<const sim::ScriptDef*>(script)->find(name));
            return static_cast<JSModuleDef*>(JS_VALUE_GET_PTR(*module));  // the context keeps it
        } catch (const PendingException&) {
            return nullptr;
        }
    };
    cache_ = &cache;
    JS_SetModuleLoaderFunc(runtime_, resolve_import, load_module, const_cast<sim::ScriptDef*>(script_));
    OwnedValue compiled = load(*script_);
    checked(JS_ResolveModule(context_, *compiled));
    const OwnedValue result(context_, JS_EvalFunction(context_, compiled.release()));
}

OwnedValue Runtime::call(JSValue function, std::span<JSValue> arguments) {
    return {context_, JS_Call(context_, function, JS_UNDEFINED, static_cast<int>(arguments.size()), arguments.data())};
}

std::string Runtime::current_location() {
    JS_ThrowTypeError(context_, "here");
    return take_error().location;
}

void Runtime::charge_for(JSValue this_value, std::span<JSValue> arguments) {
    constexpr double elements_per_step = 64;
    constexpr double longest = 1 << 25;  // more than the heap can hold, so it is all holes
    constexpr double short_word = 16;
    const auto length_of = [&](JSValue value) {
        const OwnedValue length(context_, JS_GetProperty(context_, value, length_));
        const double number = is_number(*length) ? number_of(context_, *length) : 0;
        return number > 0 ? number : 0;
    };
    if (is_nullish(this_value)) return;
    const double length = length_of(this_value);
    double steps = length > longest ? max_steps + 1.0 : length / elements_per_step;
    // A search may compare all of one string at each place in the other.
    if (is_string(this_value) && !arguments.empty() && is_string(arguments[0])) {
        steps *= std::max(1.0, length_of(arguments[0]) / short_word);
    }
    spend(static_cast<std::uint64_t>(steps));
}

void Runtime::meter(JSValue prototype, std::initializer_list<const char*> methods) {
    const auto call_metered = [](JSContext* context, JSValue this_value, int count, JSValue* arguments, int,
                                 JSValue* original) {
        try {
            runtime_of(context).charge_for(this_value, {arguments, static_cast<std::size_t>(count)});
        } catch (const PendingException&) {
            return JS_EXCEPTION;
        }
        return JS_Call(context, *original, this_value, count, arguments);
    };
    for (const char* name : methods) {
        const OwnedValue original(context_, JS_GetPropertyStr(context_, prototype, name));
        JSValue data = *original;
        const JSValue metered = checked(JS_NewCFunctionData(context_, call_metered, 0, 0, 1, &data));
        checked(JS_SetPropertyStr(context_, prototype, name, metered));
    }
}

}  // namespace helipad::script
