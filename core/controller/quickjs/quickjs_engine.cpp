#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstring>

#include <quickjs.h>

#include "core/controller/default_engine.hpp"
#include "core/controller/loader.hpp"
#include "core/controller/quickjs/pool.hpp"

namespace helipad::controller {
namespace {

// Its values need no freeing at the end, as they go with the pool.
class QuickJsEngine final : public Engine {
public:
    Reply evaluate(const std::string& script, Budget budget) override {
        return run(budget, [&] {
            create_context();
            function_ = JS_Eval(context_, script.c_str(), script.size(), "prelude", JS_EVAL_TYPE_GLOBAL);
            return JS_DupValue(context_, function_);
        });
    }

    Reply call(std::span<std::byte> frame, const RayCallback& cast_ray, Budget budget) override {
        cast_ray_ = &cast_ray;
        return run(budget, [&] {
            JS_UpdateStackTop(runtime_);  // so that the depth allowed is the same from wherever it is called
            if (shared_ == nullptr) create_arguments(frame);
            std::memcpy(shared_, frame.data(), frame.size());
            const JSValue result = JS_Call(context_, function_, JS_UNDEFINED, 2, arguments_.data());
            std::memcpy(frame.data(), shared_, frame.size());
            return result;
        });
    }

private:
    // QuickJS is not safe after every refused allocation, so none is refused: resize() jumps back to here instead.
    // Nothing between the two may have a destructor.
    template <typename Work>
    Reply run(Budget budget, const Work& work) {
        left_ = budget;
        // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): an exception cannot pass through C
        if (setjmp(out_of_memory_) != 0) return {Reply::Status::broken};
        const JSValue result = work();
        if (!JS_IsException(result)) return {Reply::Status::returned, take_text(result)};
        if (left_.polls > 0) return {Reply::Status::broken};
        const JSValue exception = JS_GetException(context_);
        const JSValue stack = JS_GetPropertyStr(context_, exception, "stack");
        JS_FreeValue(context_, exception);
        return {Reply::Status::interrupted, take_text(stack)};
    }

    std::string take_text(JSValue value) {
        std::size_t size = 0;
        const char* const bytes = JS_IsString(value) ? JS_ToCStringLen(context_, &size, value) : nullptr;
        JS_FreeValue(context_, value);
        if (bytes == nullptr) return {};
        std::string text(bytes, size);
        JS_FreeCString(context_, bytes);
        return text;
    }

    // As realloc.
    void* resize(void* memory, std::size_t size) {
        const std::size_t capacity = Pool::capacity_of(memory);
        if (size > 0 && size <= capacity) return memory;
        void* block = nullptr;
        if (size > 0) {
            block = size <= left_.bytes ? pool_.allocate(size) : nullptr;
            if (block == nullptr) std::longjmp(out_of_memory_, 1);  // NOLINT(modernize-avoid-setjmp-longjmp)
            left_.bytes -= size;
            if (memory != nullptr) std::memcpy(block, memory, capacity);
        }
        pool_.release(memory);
        return block;
    }

#ifdef QJS_VERSION_MAJOR  // quickjs-ng
    using Allocator = void;
    static void* reallocate(void* self, void* memory, std::size_t size) {
        return static_cast<QuickJsEngine*>(self)->resize(memory, size);
    }
    static void* allocate_zeroed(void* self, std::size_t count, std::size_t size) {
        return std::memset(reallocate(self, nullptr, count * size), 0, count * size);
    }
#else
    using Allocator = JSMallocState;
    static void* reallocate(JSMallocState* state, void* memory, std::size_t size) {
        auto& self = *static_cast<QuickJsEngine*>(state->opaque);
        void* const block = self.resize(memory, size);
        state->malloc_size = self.pool_.used();  // which sets off the collector
        return block;
    }
#endif

    void create_context() {
        static constexpr JSMallocFunctions functions{
#ifdef QJS_VERSION_MAJOR
            .js_calloc = allocate_zeroed,
#endif
            .js_malloc = [](Allocator* state,
                            std::size_t size) { return reallocate(state, nullptr, std::max<std::size_t>(size, 1)); },
            .js_free = [](Allocator* state, void* memory) { reallocate(state, memory, 0); },
            .js_realloc = reallocate,
            .js_malloc_usable_size = Pool::capacity_of};
        runtime_ = JS_NewRuntime2(&functions, this);
        JS_SetMaxStackSize(runtime_, max_stack_bytes);
        JS_SetInterruptHandler(
            runtime_, [](JSRuntime*, void* polls) { return --*static_cast<int*>(polls) <= 0 ? 1 : 0; }, &left_.polls);
        context_ = JS_NewContextRaw(runtime_);
        JS_SetContextOpaque(context_, this);
        JS_AddIntrinsicBaseObjects(context_);
        JS_AddIntrinsicEval(context_);
        JS_AddIntrinsicJSON(context_);
        JS_AddIntrinsicProxy(context_);
        JS_AddIntrinsicMapSet(context_);
        JS_AddIntrinsicTypedArrays(context_);
    }

    void create_arguments(std::span<std::byte> frame) {
        const auto cast_ray = [](JSContext* context, JSValue, int, JSValue* arguments) {
            std::size_t size = 0;
            std::uint8_t* const bytes = JS_GetArrayBuffer(context, &size, arguments[0]);
            const auto& self = *static_cast<QuickJsEngine*>(JS_GetContextOpaque(context));
            (*self.cast_ray_)(std::as_writable_bytes(std::span(bytes, size)));
            return JS_DupValue(context, arguments[0]);
        };
        std::size_t size = frame.size();
        arguments_ = {JS_NewArrayBufferCopy(context_, reinterpret_cast<const std::uint8_t*>(frame.data()), size),
                      JS_NewCFunction(context_, cast_ray, "castRay", 1)};
        shared_ = JS_GetArrayBuffer(context_, &size, arguments_[0]);
    }

    Pool pool_;
    Budget left_;
    std::jmp_buf out_of_memory_{};
    JSRuntime* runtime_ = nullptr;
    JSContext* context_ = nullptr;
    JSValue function_{};
    std::array<JSValue, 2> arguments_{};
    std::uint8_t* shared_ = nullptr;  // the bytes of the first argument
    const RayCallback* cast_ray_ = nullptr;
};

}  // namespace

sim::LoadedController load_with_quickjs(const sim::ControllerSource& source) {
    return load(source, prelude_parts(), [] { return std::make_unique<QuickJsEngine>(); });
}

}  // namespace helipad::controller
