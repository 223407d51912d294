#include "server/script/script.hpp"

#include <cmath>
#include <new>

#include <fmt/format.h>

#include "server/script/explain.hpp"
#include "server/script/host.hpp"
#include "server/script/members.hpp"
#include "server/sim/hasher.hpp"

namespace helipad::script {
namespace {

constexpr double operations_a_second = 10;
constexpr std::uint64_t slow_steps = max_steps / 10;

std::mt19937_64 generator_of(std::uint64_t seed, sim::EntityId entity) {
    constexpr std::uint64_t odd = 0xD1342543DE82EF95;
    return std::mt19937_64(seed + odd * (static_cast<std::uint64_t>(entity) + 1));
}

// What the world file would have to say for a callback to be called, if it does not.
std::string_view lacking_for(Callback callback, const sim::EntityDef* def) {
    if (def == nullptr) return {};
    if ((callback == Callback::ride || callback == Callback::steer) && def->seats.empty())
        return "rideable = true, here or on a part";
    if ((callback == Callback::grab || callback == Callback::use) && !def->grabbable) return "grabbable = true";
    if (callback == Callback::collide && !sim::is_loose(def->kind)) return R"(physics, as in kind = "crate")";
    return {};
}

// A callback's arguments, which it owns.
class Arguments {
public:
    explicit Arguments(JSContext* context) : context_(context) {}
    Arguments(const Arguments&) = delete;
    Arguments& operator=(const Arguments&) = delete;
    ~Arguments() {
        for (const JSValue value : values()) JS_FreeValue(context_, value);
    }

    void add(JSValue value) { values_.at(count_++) = value; }
    std::span<JSValue> values() { return std::span(values_).first(count_); }

private:
    JSContext* context_;
    std::array<JSValue, most_arguments> values_{};
    std::size_t count_ = 0;
};

}  // namespace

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
                               "onJoin",
                               "onLeave",
                               "onMobHit",
                               "onTile",
                               "the top level"};
    return names.at(static_cast<std::size_t>(callback));
}

Script::Script(Host& host, sim::EntityId id, std::shared_ptr<const sim::EntityDef> def)
    : group(&host.groups[def ? def->group : ""]),
      host_(host),
      id_(id),
      def_(std::move(def)),
      file_time_(host.usage.time_of(source())),
      random_(generator_of(host.world.def().seed, id)) {
    const sim::WorldDef& world = host.world.def();
    const auto tick_rate = static_cast<double>(world.tick_rate);
    sends = {world.limits.send_to.rate, world.limits.send_to.burst, tick_rate};
    creations = handle_operations = {operations_a_second, operations_a_second, tick_rate};
    callbacks_.fill(JS_UNDEFINED);
}

Script::~Script() {
    host_.usage.resize(counted_bytes_, 0);
    if (disabled_) --host_.usage.disabled;
}

const sim::ScriptDef& Script::source() const {
    return def_ ? *def_->script : *host_.world.def().script;
}

Author Script::author() const {
    return {source().file, def_ ? def_->name : host_.world.def().name};
}

void Script::load() {
    if (engine_ || disabled_) return;
    engine_ = std::make_unique<Engine>();
    JS_SetContextOpaque(runtime().context(), this);
    busy_ = true;
    conclude(runtime().run([&] {
        install_members(*this);
        has_asked_the_game = false;
        Bytecode& code = host_.bytecode[&source()];
        if (code.empty()) code = runtime().compile(source().source, source().file);
        runtime().evaluate(code);
    }));
}

void Script::listen(Callback callback, JSValue function) {
    JSContext* const context = runtime().context();
    if (!is_nothing(function) && JS_IsFunction(context, function) == 0) throw Misuse{"it takes a function"};
    if (const std::string_view needed = lacking_for(callback, def_.get()); !needed.empty() && !is_nothing(function)) {
        warn_once(fmt::format("{} needs {}", name_of(callback), needed));
    }
    JSValue& slot = callbacks_.at(static_cast<std::size_t>(callback));
    JS_FreeValue(context, std::exchange(slot, JS_DupValue(context, function)));
}

bool Script::listens_to(Callback callback) const {
    return !doomed && is_object(callbacks_.at(static_cast<std::size_t>(callback)));
}

void Script::call(Callback callback, std::string_view arguments) {
    if (!listens_to(callback)) return;
    const Time began = Clock::now();
    running_ = callback;
    busy_ = true;
    conclude(runtime().run([&] {
        JSContext* const context = runtime().context();
        // It may be replaced while it runs.
        const Owned function(context, JS_DupValue(context, callbacks_.at(static_cast<std::size_t>(callback))));
        Arguments unpacked(context);
        for (Unpacker in(arguments); !in.done();) unpacked.add(bridge().unpack(in));
        runtime().call(*function, unpacked.values());
    }));
    file_time_ += Clock::now() - began;
}

void Script::conclude(const std::optional<Fault>& fault) {
    busy_ = false;
    if (runtime().overrun() == Overrun::server_memory) throw std::bad_alloc();
    warn_of_lost_writes(fault.has_value());
    if (fault || runtime().overrun() != Overrun::none) {
        if (host_.on_fault) host_.on_fault(*this, fault.value_or(Fault{}));
        // An onStart may trip over something that the game has destroyed since, and its script still works.
        const bool unusable = running_ == Callback::none || runtime().overrun() != Overrun::none;
        if (unusable && (edited || !created) && host_.rehearsing() && !host_.restore_error)
            host_.restore_error = describe(fault.value_or(Fault{}));
    }
    if (const Overrun overrun = runtime().overrun(); overrun != Overrun::none) {
        const std::string why = fmt::format("in {}, {}", name_of(running_), reason_for(overrun));
        host_.journal.report_disabled(author(), why, fault.value_or(Fault{}));
        if (overrun == Overrun::time) ++host_.timeouts;
        host_.undo.roll_back();
        disabled_ = true;
        ++host_.usage.disabled;
        callbacks_.fill(JS_UNDEFINED);
        engine_.reset();
    } else if (fault) {
        host_.journal.report(author(), name_of(running_), *fault, source());
    } else if (const bool each_tick = running_ == Callback::update || running_ == Callback::physics_update;
               each_tick && runtime().steps() > slow_steps) {
        warn_once(
            fmt::format("{} took over {} steps, which can hold up the world's tick", name_of(running_), slow_steps));
    }
    host_.undo.commit();
    count_memory();
}

std::string Script::describe(const Fault& fault) const {
    const Overrun overrun = runtime().overrun();
    const std::string what = overrun != Overrun::none
                                 ? fmt::format("in {}, {}", name_of(running_), reason_for(overrun))
                                 : fmt::format("{} threw {:.2000}", name_of(running_), explain(fault, source()));
    return fmt::format("{}: \"{}\": {}", fault.place.empty() ? source().file : fault.place, author().name, what);
}

void Script::count_memory() {
    const std::size_t bytes = state.bytes() + (engine_ ? runtime().heap_bytes() : 0);
    host_.usage.resize(std::exchange(counted_bytes_, bytes), bytes);
}

// A callback that threw may have been about to assign its copy back.
void Script::warn_of_lost_writes(bool threw) {
    if (copies().empty() || runtime().overrun() != Overrun::none) return;
    std::set<StateCopies::Key> lost;
    runtime().run_on([&] { lost = copies().take_lost(); });
    if (threw) return;
    for (const auto& [store, key] : lost) {
        const char* const name = store == &state ? "$.state" : store == group ? "$.groupState" : "helipad.publicState";
        warn_once(
            fmt::format("{} changed a copy of {}.{:.60} and did not assign it back, so the state is as it was; "
                        "assign it back to keep the change, or else change a clone",
                        name_of(running_), name, key));
    }
}

void Script::set_audience(std::optional<Audience> audience) {
    audience_ = std::move(audience);
    host_.visibility.set(id_, audience_.value_or(Audience{}));
}

bool Script::recover(std::string_view member) {
    // Unwinding is slow, and a script can do it in a loop.
    constexpr std::uint64_t steps_to_unwind = 200;
    JSContext* const context = runtime().context();
    try {
        try {
            throw;
        } catch (const Ignored& ignored) {
            runtime().spend(steps_to_unwind);
            warn_once(fmt::format("{} was ignored: {}", member, ignored.why));
            return true;
        } catch (const Misuse& misuse) {
            runtime().spend(steps_to_unwind);
            JS_ThrowTypeError(context, "%s", fmt::format("{}: {}", member, misuse.message).c_str());
        } catch (const Refused& refused) {
            runtime().spend(steps_to_unwind);
            JS_Throw(context, bridge().make(Refused{fmt::format("{}: {}", member, refused.message), refused.flags}));
        } catch (const std::bad_alloc&) {
            runtime().stop_for_lack_of_memory();
            runtime().spend(0);
        } catch (const std::exception& error) {
            JS_ThrowInternalError(context, "%s", error.what());
        }
    } catch (const Thrown&) {
        return false;
    }
    return false;
}

Packed Script::pack(JSValue value, std::size_t max_bytes, int max_depth) {
    Packed packed = bridge().pack(value, max_bytes, max_depth);
    if (packed.had_undefined) warn_once("undefined is not Sendable: it became null in an array, or lost its key");
    return packed;
}

void Script::warn_once(std::string_view text) {
    if (host_.journal.is_news(author(), text)) host_.journal.warn(author(), busy_ ? runtime().place() : "", text);
}

double Script::random() {
    constexpr int fraction_bits = 53;
    ++draws_;
    return std::ldexp(static_cast<double>(random_() >> (64U - fraction_bits)), -fraction_bits);
}

std::uint64_t Script::hash() const {
    sim::Hasher hasher;
    hasher(id_, started, disabled_, draws_, owner, steer, additional_axis);
    for (const auto& [key, value] : state.values()) hasher(key, value);
    if (audience_) {
        hasher(audience_->everyone);
        for (const sim::EntityId player : audience_->players) hasher(player);
    }
    return hasher.value();
}

SavedScript Script::checkpoint() const {
    return {.id = id_,
            .source = def_ ? def_->script : host_.world.def().script,
            .loaded = engine_ || disabled_,
            .started = started,
            .created = created,
            .state = state.values(),
            .first_items = first_items,
            .random = draws_ > 0 ? std::make_shared<const std::mt19937_64>(random_) : nullptr,
            .draws = draws_,
            .owner = owner,
            .steer = steer,
            .additional_axis = additional_axis,
            .audience = audience_};
}

void Script::resume_random(const SavedScript& saved) {
    random_ = saved.random ? *saved.random : generator_of(host_.world.def().seed, id_);
    draws_ = saved.draws;
}

}  // namespace helipad::script
