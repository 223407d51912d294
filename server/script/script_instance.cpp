#include "server/script/script_instance.hpp"

#include <cmath>
#include <new>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "server/script/api/members.hpp"
#include "server/script/explain_error.hpp"
#include "server/script/script_host.hpp"
#include "server/sim/rules/state_hasher.hpp"

namespace helipad::script {
namespace {

constexpr double operations_per_second = 10;
constexpr std::size_t max_listeners = 256;
constexpr std::uint64_t slow_steps = max_steps / 10;

std::mt19937_64 generator_for(std::uint64_t seed, sim::EntityId entity) {
    constexpr std::uint64_t odd = 0xD1342543DE82EF95;
    return std::mt19937_64(seed + odd * (static_cast<std::uint64_t>(entity) + 1));
}

// What the world file would have to say for a callback to be called, if it does not.
std::string_view missing_requirement(Callback callback, const sim::EntityDef* def) {
    if (def == nullptr) return {};
    if ((callback == Callback::ride || callback == Callback::steer) && def->seats.empty())
        return "rideable = true, here or on a part";
    if ((callback == Callback::grab || callback == Callback::use) && !def->grabbable) return "grabbable = true";
    if (callback == Callback::collide && !sim::is_dynamic(def->kind)) return R"(physics, as in kind = "crate")";
    return {};
}

// A callback's arguments, which it owns.
class CallbackArguments {
public:
    explicit CallbackArguments(JSContext* context) : context_(context) {}
    CallbackArguments(const CallbackArguments&) = delete;
    CallbackArguments& operator=(const CallbackArguments&) = delete;
    ~CallbackArguments() {
        for (const JSValue value : values()) JS_FreeValue(context_, value);
    }

    void add(JSValue value) { values_.at(count_++) = value; }
    std::span<JSValue> values() { return std::span(values_).first(count_); }

private:
    JSContext* context_;
    std::array<JSValue, max_arguments> values_{};
    std::size_t count_ = 0;
};

}  // namespace

std::string reason_text(std::string_view given) {
    constexpr std::size_t max_bytes = 200;
    return given.empty() ? "the game's rules do not allow it"
                         : printable(utf8_prefix(to_well_formed(given), max_bytes));
}

const char* name_of(Callback callback) {
    constexpr std::array names{"onStart",
                               "onUpdate",
                               "onPhysicsUpdate",
                               "onReceive",
                               "onCollide",
                               "onInteract",
                               "onGrab",
                               "onUse",
                               "onRide",
                               "onSteer",
                               "onSteerAdditionalAxis",
                               "onExternalCallEnd",
                               "a timer",
                               "onJoin",
                               "onLeave",
                               "onMobHit",
                               "onTile",
                               "onButton",
                               "onEnter",
                               "onExit",
                               "onJoinRequest",
                               "onRideRequest",
                               "onRenameRequest",
                               "onAdminMessage",
                               "onMoveFailed",
                               "the top level"};
    return names.at(static_cast<std::size_t>(callback));
}

ScriptInstance::ScriptInstance(ScriptHost& host, sim::EntityId id, std::shared_ptr<const sim::EntityDef> def)
    : group(&host.groups[def ? def->group : ""]),
      host_(host),
      id_(id),
      def_(std::move(def)),
      file_time_(host.usage.time_of(source())) {
    const sim::WorldDef& world = host.world.def();
    const auto tick_rate = static_cast<double>(world.tick_rate);
    send_limit = {world.limits.send_to.rate, world.limits.send_to.burst, tick_rate};
    create_limit = handle_limit = {operations_per_second, operations_per_second, tick_rate};
}

ScriptInstance::~ScriptInstance() {
    host_.usage.resize(counted_bytes_, 0);
    if (disabled_) --host_.usage.disabled;
}

const sim::ScriptDef& ScriptInstance::source() const {
    return def_ ? *def_->script : *host_.world.def().script;
}

LogSource ScriptInstance::log_source() const {
    return {source().file, def_ ? def_->name : host_.world.def().name};
}

void ScriptInstance::load() {
    if (impl_ || disabled_) return;
    impl_ = std::make_unique<Impl>(*this);
    JS_SetContextOpaque(runtime().context(), this);
    busy_ = true;
    finish_callback(runtime().run([&] {
        members().install();
        runtime().evaluate_script(host_.bytecode);
    }));
}

void ScriptInstance::set_callback(Callback callback, JSValue function) {
    JSContext* const context = runtime().context();
    if (!is_nullish(function) && JS_IsFunction(context, function) == 0) throw ArgumentError{"it takes a function"};
    if (const std::string_view needed = missing_requirement(callback, def_.get());
        !needed.empty() && !is_nullish(function)) {
        warn_once(fmt::format("{} needs {}", name_of(callback), needed));
    }
    std::vector<JSValue>& listeners = listeners_of(callback);
    const bool replaces = callback < Callback::join && callback != Callback::timer && !listeners.empty();
    if (replaces && !is_nullish(function) && running_ == Callback::none && source().is_module)
        warn_once(
            fmt::format("a second $.{} has replaced the first; all modules of a script share one", name_of(callback)));
    if (callback < Callback::join || is_nullish(function)) {
        for (const JSValue old : std::exchange(listeners, {})) JS_FreeValue(context, old);
    }
    const auto is_it = [&](JSValue listener) { return JS_VALUE_GET_PTR(listener) == JS_VALUE_GET_PTR(function); };
    if (is_nullish(function) || std::ranges::any_of(listeners, is_it)) return;
    if (listeners.size() == max_listeners)
        throw ClusterScriptError{
            fmt::format("it has {} listeners already; add each once, at the top level", max_listeners)};
    listeners.push_back(JS_DupValue(context, function));
}

bool ScriptInstance::has_callback(Callback callback) const {
    return !pending_destroy && !callbacks_.at(static_cast<std::size_t>(callback)).empty();
}

template <typename UseResult>
bool ScriptInstance::call_listener(Callback callback, std::size_t index, std::string_view arguments,
                                   const UseResult& use_result) {
    if (pending_destroy || index >= listeners_of(callback).size()) return true;
    const Time began = Clock::now();
    running_ = callback;
    busy_ = true;
    const std::optional<ScriptError> error = runtime().run([&] {
        JSContext* const context = runtime().context();
        // It may be replaced while it runs.
        const OwnedValue function(context, JS_DupValue(context, listeners_of(callback)[index]));
        CallbackArguments unpacked(context);
        for (Unpacker in(arguments); !in.done();) unpacked.add(bridge().unpack(in));
        use_result(*runtime().call(*function, unpacked.values()));
    });
    finish_callback(error);
    file_time_ += Clock::now() - began;
    return !error && !disabled_;
}

// A listener that is added meanwhile waits for the next event.
void ScriptInstance::call(Callback callback, std::string_view arguments) {
    for (std::size_t index = 0, count = listeners_of(callback).size(); index < count; ++index)
        call_listener(callback, index, arguments, [](JSValue /*result*/) {});
}

std::optional<std::string> ScriptInstance::ask(Callback callback, std::string_view arguments) {
    // A rule that cannot decide must not let everyone through.
    constexpr const char* failed = "the game's rules have failed; the server's log says why";
    if (lost_callbacks_[static_cast<std::size_t>(callback)]) return failed;
    std::optional<std::string> refusal;
    const auto read_answer = [&](JSValue answer) {
        JSContext* const context = runtime().context();
        if (is_string(answer)) {
            refusal = reason_text(*Utf8String(context, answer));
        } else if (JS_IsBool(answer) != 0) {
            if (JS_ToBool(context, answer) == 0) refusal = reason_text("");
        } else if (!is_nullish(answer)) {
            checked(JS_ThrowTypeError(context, "it must return at once: a string to refuse, or nothing to allow"));
        }
    };
    for (std::size_t index = 0, count = listeners_of(callback).size(); index < count && !refusal; ++index) {
        if (!call_listener(callback, index, arguments, read_answer)) return failed;
    }
    return refusal;
}

void ScriptInstance::run_due_timers() {
    while (next_timer <= host_.world.tick()) {
        next_timer = no_timer;  // the prelude runs one timer, and sets this again
        call(Callback::timer, {});
    }
}

void ScriptInstance::finish_callback(const std::optional<ScriptError>& error) {
    busy_ = false;
    if (runtime().overrun() == Overrun::server_memory) throw std::bad_alloc();
    warn_of_lost_writes(error.has_value());
    if (error || runtime().overrun() != Overrun::none) {
        if (host_.on_error) host_.on_error(*this, error.value_or(ScriptError{}));
        // An onStart may trip over something that the game has destroyed since, and its script still works.
        const bool unusable = running_ == Callback::none || runtime().overrun() != Overrun::none;
        if (unusable && (edited || !created) && host_.restoring() && !host_.restore_error)
            host_.restore_error = describe(error.value_or(ScriptError{}));
    }
    if (const Overrun overrun = runtime().overrun(); overrun != Overrun::none) {
        const std::string why = fmt::format("in {}, {}", name_of(running_), reason_for(overrun));
        host_.script_log.report_disabled(log_source(), why, error.value_or(ScriptError{}));
        if (overrun == Overrun::time) ++host_.timeouts;
        host_.undo.roll_back();
        disabled_ = true;
        ++host_.usage.disabled;
        for (std::size_t index = 0; index < callbacks_.size(); ++index)
            lost_callbacks_[index] = !callbacks_[index].empty();
        callbacks_ = {};
        impl_.reset();
    } else if (error) {
        host_.script_log.report(log_source(), name_of(running_), *error, source());
    } else if (const bool each_tick = running_ == Callback::update || running_ == Callback::physics_update;
               each_tick && runtime().steps() > slow_steps) {
        warn_once(
            fmt::format("{} took over {} steps, which can hold up the world's tick", name_of(running_), slow_steps));
    }
    host_.undo.commit();
    count_memory();
}

std::string ScriptInstance::describe(const ScriptError& error) const {
    const Overrun overrun = runtime().overrun();
    const std::string what = overrun != Overrun::none
                                 ? fmt::format("in {}, {}", name_of(running_), reason_for(overrun))
                                 : fmt::format("{} threw {:.2000}", name_of(running_), explain_error(error, source()));
    return fmt::format("{}: \"{}\": {}", error.location.empty() ? source().file : error.location, log_source().name,
                       what);
}

void ScriptInstance::count_memory() {
    const std::size_t bytes = state.bytes() + (impl_ ? runtime().heap_bytes() : 0);
    host_.usage.resize(std::exchange(counted_bytes_, bytes), bytes);
}

// A callback that threw may have been about to assign its copy back.
void ScriptInstance::warn_of_lost_writes(bool threw) {
    if (lost_writes().empty() || runtime().overrun() != Overrun::none) return;
    std::set<LostWriteDetector::StoreKey> lost;
    runtime().continue_run([&] { lost = lost_writes().take_lost(); });
    if (threw) return;
    for (const auto& [store, key] : lost) {
        const char* const name = store == &state                ? "$.state"
                                 : store == group               ? "$.groupState"
                                 : store == &host_.public_store ? "helipad.publicState"
                                                                : "shared";
        warn_once(
            fmt::format("{} changed a copy of {}.{:.60} and did not assign it back, so the state is as it was; "
                        "assign it back to keep the change, or else change a clone",
                        name_of(running_), name, key));
    }
}

void ScriptInstance::set_audience(std::optional<Audience> audience) {
    audience_ = std::move(audience);
    host_.visibility.set(id_, audience_.value_or(Audience{}));
}

bool ScriptInstance::translate_exception(std::string_view member) {
    // Unwinding is slow, and a script can do it in a loop.
    constexpr std::uint64_t steps_to_unwind = 200;
    JSContext* const context = runtime().context();
    try {
        try {
            throw;
        } catch (const IgnoredCall& ignored) {
            runtime().spend(steps_to_unwind);
            warn_once(fmt::format("{} was ignored: {}", member, ignored.why));
            return true;
        } catch (const ArgumentError& misuse) {
            runtime().spend(steps_to_unwind);
            JS_ThrowTypeError(context, "%s", fmt::format("{}: {}", member, misuse.message).c_str());
        } catch (const ClusterScriptError& refused) {
            runtime().spend(steps_to_unwind);
            JS_Throw(context,
                     bridge().to_js(ClusterScriptError{fmt::format("{}: {}", member, refused.message), refused.flags}));
        } catch (const std::bad_alloc&) {
            runtime().stop_for_lack_of_memory();
            runtime().spend(0);
        } catch (const std::exception& error) {
            JS_ThrowInternalError(context, "%s", error.what());
        }
    } catch (const PendingException&) {
        return false;
    }
    return false;
}

PackedValue ScriptInstance::pack(JSValue value, std::size_t max_bytes, int max_depth) {
    PackedValue packed = bridge().pack(value, max_bytes, max_depth);
    if (packed.had_undefined) warn_once("undefined is not Sendable: it became null in an array, or lost its key");
    return packed;
}

void ScriptInstance::warn_once(std::string_view text) {
    if (host_.script_log.is_first_warning(log_source(), text))
        host_.script_log.warn(log_source(), busy_ ? runtime().current_location() : "", text);
}

double ScriptInstance::random() {
    constexpr int fraction_bits = 53;
    ++draws_;
    if (!random_) random_ = std::make_unique<std::mt19937_64>(generator_for(host_.world.def().seed, id_));
    return std::ldexp(static_cast<double>((*random_)() >> (64U - fraction_bits)), -fraction_bits);
}

std::uint64_t ScriptInstance::hash() const {
    sim::StateHasher hasher;
    hasher(id_, started, disabled_, draws_, owner, steer, additional_axis, next_timer);
    for (const auto& [key, value] : state.values()) hasher(key, value);
    if (audience_) {
        hasher(audience_->everyone);
        for (const sim::EntityId player : audience_->players) hasher(player);
    }
    return hasher.value();
}

SavedScript ScriptInstance::checkpoint() const {
    return {.id = id_,
            .source = def_ ? def_->script : host_.world.def().script,
            .loaded = impl_ || disabled_,
            .started = started,
            .created = created,
            .state = state.values(),
            .startup_items = startup_items,
            .random = draws_ > 0 && random_ ? std::make_shared<const std::mt19937_64>(*random_) : nullptr,
            .draws = draws_,
            .owner = owner,
            .steer = steer,
            .additional_axis = additional_axis,
            .audience = audience_};
}

void ScriptInstance::resume_random(const SavedScript& saved) {
    random_ = saved.random ? std::make_unique<std::mt19937_64>(*saved.random) : nullptr;
    draws_ = saved.draws;
}

}  // namespace helipad::script
