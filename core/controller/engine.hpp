#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

// What a host must supply to run controllers: one QuickJS runtime, with one context.
namespace helipad::controller {

// QuickJS polls its interrupt handler after this many branches and calls, counted across all calls into it.
inline constexpr int operations_per_poll = 10'000;
inline constexpr std::size_t max_heap_bytes = std::size_t{32} << 20U;
inline constexpr std::size_t max_stack_bytes = std::size_t{128} << 10U;

struct Budget {
    int polls = 0;          // the handler interrupts the call at this poll
    std::size_t bytes = 0;  // that the call may allocate in all, for a host that can count them
};

struct Reply {
    enum class Status : std::uint8_t {
        returned,     // `text` is the result if that is a string, and else empty
        interrupted,  // `text` is the exception's `stack`
        broken,       // it ran out of memory, or threw for another reason; the engine is not called again
    };
    Status status = Status::returned;
    std::string text;
};

// Replaces a ray's question with its answer.
using RayCallback = std::function<void(std::span<std::byte>)>;

// The context has these intrinsics and no others: base objects, eval, JSON, Proxy, Map and Set, and typed arrays.
class Engine {
public:
    virtual ~Engine() = default;

    // Evaluates a script, whose value is a function, and keeps that function. It is called once, first.
    virtual Reply evaluate(const std::string& script, Budget budget) = 0;
    // Calls the function as `f(buffer, castRay)`. `buffer` is an ArrayBuffer with the bytes of `frame`, which are the
    // same in number each time, and are copied back afterwards. `castRay(buffer)` gives an ArrayBuffer's bytes to
    // `cast_ray`, and returns an ArrayBuffer with what that left in them. Either buffer may be one that was used
    // before.
    virtual Reply call(std::span<std::byte> frame, const RayCallback& cast_ray, Budget budget) = 0;
};

// Never gives null.
using EngineFactory = std::function<std::unique_ptr<Engine>()>;

}  // namespace helipad::controller
