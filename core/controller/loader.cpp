#include "core/controller/loader.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <string_view>
#include <utility>

#include "core/base/text.hpp"
#include "core/controller/frame.hpp"

// Nothing in this folder uses fmt, which would add 17 kB to the page.
namespace helipad::controller {
namespace {

using Kind = sim::ControllerError::Kind;

std::string string_literal(std::string_view text) {
    std::string literal = "\"";
    for (const char byte : text) {
        if (static_cast<unsigned char>(byte) < ' ' || byte == '"' || byte == '\\') {
            constexpr std::string_view digits = "0123456789abcdef";
            const auto code = static_cast<std::size_t>(static_cast<unsigned char>(byte));
            literal += {'\\', 'x', digits[code / 16], digits[code % 16]};
        } else {
            literal += byte;
        }
    }
    return literal + '"';
}

std::string script_for(const sim::ControllerSource& source, std::span<const std::string> prelude) {
    std::string script = "(() => { " + frame_constants();
    script +=
        "const native = { text: " + string_literal(source.text) + ", data: " + string_literal(source.data) + " };";
    script += "native.expose = (globals) => Object.assign(globalThis, globals); let part;";
    for (const std::string& part : prelude) script += "part = " + part + " part(native);";
    return script + "return native.run; })()";
}

// Removes the text up to a separator, and that separator.
std::string_view take_until(std::string_view& text, char separator) {
    const std::string_view taken = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(taken.size() + 1, text.size()));
    return taken;
}

// The prelude runs the file through eval, whose code QuickJS calls <input>.
std::string message_at(std::string_view file, std::string_view stack, std::string_view cause) {
    constexpr std::string_view marker = "<input>:";
    constexpr std::size_t longest_cause = 400;
    std::size_t line = 0;
    if (const std::size_t found = stack.find(marker); found != std::string_view::npos) {
        std::from_chars(std::to_address(stack.begin()) + found + marker.size(), std::to_address(stack.end()), line);
    }
    std::string message(file);
    if (line != 0) message += ":" + std::to_string(line);
    return printable(message.append(": ").append(utf8_prefix(cause, longest_cause)));
}

// The prelude's reply to a failure is its kind, its cause and a stack, each on a new line.
sim::ControllerError error_in(const Reply& reply, std::string_view file, const std::string& what, int operations) {
    if (reply.status == Reply::Status::broken) {
        return {Kind::overran, message_at(file, "", what + " passed the budget of memory")};
    }
    if (reply.status == Reply::Status::interrupted) {
        const std::string cause = what + " passed the budget of " + std::to_string(operations) + " branches and calls";
        return {Kind::overran, message_at(file, reply.text, cause)};
    }
    std::string_view text = reply.text;
    const std::string_view name = take_until(text, '\n');
    const std::string_view cause = take_until(text, '\n');
    const Kind kind = name == "overran" ? Kind::overran : name == "bad_value" ? Kind::bad_value : Kind::threw;
    return {kind, message_at(file, text, cause)};
}

// A line of buttons, and then a line for each field, such as "crouching boolean shared".
sim::ControllerDeclaration declaration_in(std::string_view text, const sim::ControllerState& initial) {
    sim::ControllerDeclaration declaration;
    for (std::string_view names = take_until(text, '\n'); !names.empty();) {
        declaration.buttons.emplace_back(take_until(names, ' '));
    }
    for (const double value : initial) {
        if (text.empty()) break;
        std::string_view words = take_until(text, '\n');
        const std::string_view name = take_until(words, ' ');
        declaration.state.push_back(
            {std::string(name), value, words.starts_with("boolean"), words.ends_with("shared")});
    }
    return declaration;
}

class ScriptedController final : public sim::Controller {
public:
    ScriptedController(std::string file, std::string script, EngineFactory make_engine)
        : file_(std::move(file)), script_(std::move(script)), make_engine_(std::move(make_engine)) {}

    std::optional<sim::ControllerError> start() {
        constexpr Budget budget{max_load_operations / operations_per_poll, max_load_bytes};
        constexpr std::string_view success = "loaded\n";
        std::unique_ptr<Engine> engine = make_engine_();
        Frame frame;
        Reply reply = engine->evaluate(script_, budget);
        if (reply.status == Reply::Status::returned) reply = engine->call(bytes_of(frame), cast_ray_, budget);
        if (reply.status != Reply::Status::returned || !reply.text.starts_with(success)) {
            return error_in(reply, file_, "loading", max_load_operations);
        }
        // Callers hold on to the declaration, which a later engine would only repeat.
        if (!declaration_) declaration_ = declaration_in(reply.text.substr(success.size()), frame.state);
        engine_ = std::move(engine);
        return std::nullopt;
    }

    [[nodiscard]] const sim::ControllerDeclaration& declaration() const override { return *declaration_; }

    std::optional<sim::ControllerError> step(sim::ControlledCharacter& body, const sim::ControllerInput& input,
                                             sim::ControllerState& state, double dt,
                                             const sim::RayCaster& rays) override {
        return step_body(body, input, state, dt, rays);
    }
    std::optional<sim::ControllerError> step(sim::ControlledVehicle& body, const sim::ControllerInput& input,
                                             sim::ControllerState& state, double dt,
                                             const sim::RayCaster& rays) override {
        return step_body(body, input, state, dt, rays);
    }

private:
    static std::span<std::byte> bytes_of(Frame& frame) { return std::as_writable_bytes(std::span(&frame, 1)); }

    template <typename Body>
    std::optional<sim::ControllerError> step_body(Body& body, const sim::ControllerInput& input,
                                                  sim::ControllerState& state, double dt, const sim::RayCaster& rays) {
        const auto prepare = [&] {
            Frame frame = frame_of(body, input);
            frame.dt = dt;
            frame.state = state;
            return frame;
        };
        rays_ = &rays;
        // How soon the first poll comes, and how full the heap is, depend on earlier steps. So a first try gets less
        // than the budget, and only a second can fail: that starts just after a poll, or in a new engine.
        constexpr int polls = max_step_operations / operations_per_poll;
        Frame frame = prepare();
        Reply reply = call(frame, {polls - 1, max_step_bytes / 2});
        if (reply.status != Reply::Status::returned) reply = call(frame = prepare(), {polls, max_step_bytes});
        if (reply.status != Reply::Status::returned || !reply.text.empty())
            return error_in(reply, file_, "one step", max_step_operations);
        if (has_bad_value(frame)) return find_bad_value(prepare());
        state = frame.state;
        read_results(frame, body);
        return std::nullopt;
    }

    [[nodiscard]] bool has_bad_value(const Frame& frame) const {
        const auto is_good = [](const sim::StateField& field, double value) {
            return field.boolean ? value == 0 || value == 1 : std::isfinite(value);
        };
        const Vec3 velocity = frame.velocity;
        return !std::isfinite(velocity.x) || !std::isfinite(velocity.y) || !std::isfinite(velocity.z) ||
               !std::equal(declaration_->state.begin(), declaration_->state.end(), frame.state.begin(), is_good);
    }

    // Checking each write would slow every step, so the step is run again to learn the line.
    sim::ControllerError find_bad_value(Frame frame) {
        frame.finds_bad_value = 1;
        const Reply reply = call(frame, {max_step_operations / operations_per_poll, max_step_bytes});
        const bool found = reply.status == Reply::Status::returned && !reply.text.empty();
        return {Kind::bad_value, found ? error_in(reply, file_, "", 0).message
                                       : message_at(file_, "", "a step gave a value that is not finite")};
    }

    Reply call(Frame& frame, Budget budget) {
        if (!engine_ && start().has_value()) return {Reply::Status::broken};
        Reply reply = engine_->call(bytes_of(frame), cast_ray_, budget);
        if (reply.status == Reply::Status::broken) engine_.reset();
        return reply;
    }

    void cast_ray(std::span<std::byte> bytes) const {
        RayFrame ray;
        if (bytes.size() != sizeof ray) return;
        std::memcpy(&ray, bytes.data(), sizeof ray);
        answer(ray, *rays_);
        std::memcpy(bytes.data(), &ray, sizeof ray);
    }

    std::string file_, script_;
    EngineFactory make_engine_;
    std::unique_ptr<Engine> engine_;
    std::optional<sim::ControllerDeclaration> declaration_;
    const sim::RayCaster* rays_ = nullptr;  // of the step that is running
    RayCallback cast_ray_ = [this](std::span<std::byte> bytes) { cast_ray(bytes); };
};

}  // namespace

sim::LoadedController load(const sim::ControllerSource& source, std::span<const std::string> prelude,
                           EngineFactory make_engine) {
    for (const auto& [what, text] : {std::pair{"the file", &source.text}, std::pair{"its data", &source.data}}) {
        const auto refusal = [&](const std::string& cause) {
            return sim::LoadedController{.error = message_at(source.file, "", what + cause)};
        };
        if (text->size() > sim::max_controller_bytes) {
            return refusal(" is over the limit of " + std::to_string(sim::max_controller_bytes >> 10U) + " KiB");
        }
        if (!is_utf8(*text)) return refusal(" is not UTF-8 text");
    }
    auto controller =
        std::make_unique<ScriptedController>(source.file, script_for(source, prelude), std::move(make_engine));
    if (auto error = controller->start()) return {.error = std::move(error->message)};
    return {.controller = std::move(controller)};
}

}  // namespace helipad::controller
