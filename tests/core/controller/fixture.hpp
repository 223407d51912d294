#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include <boost/test/unit_test.hpp>

#include "core/controller/default_engine.hpp"

namespace helipad::controller {

using Kind = sim::ControllerError::Kind;

// Level ground at a height of 0, which moves along -Z.
struct Ground final : sim::RayCaster {
    std::optional<sim::ControllerRayHit> cast(Vec3 from, Vec3 direction, double distance) const override {
        last_direction = direction;
        last_distance = distance;
        const double away = from.y / -direction.y;
        if (direction.y >= 0 || away > distance) return std::nullopt;
        return sim::ControllerRayHit{from + direction * away, up_axis, away, {0, 0, -2}};
    }
    mutable Vec3 last_direction;
    mutable double last_distance = 0;
};

// A file whose step has this body, which is on its third line after `top_level`.
inline std::string with_step(const std::string& body, const std::string& top_level = "") {
    return top_level +
           "\nexport default { buttons: ['sprint'], state: { n: 0, on: false }, step(body, input, state, dt) {\n" +
           body + "\n} };";
}

inline std::string load_error(const std::string& text, const std::string& data = "") {
    const sim::LoadedController loaded = load_with_quickjs({"c.js", text, data});
    BOOST_TEST((loaded.controller == nullptr) == !loaded.error.empty());
    return loaded.error;
}

inline void check_message(const std::string& message, int line, const std::string& words) {
    BOOST_TEST_CONTEXT("the message is: " << message) {
        BOOST_TEST(message.starts_with(line == 0 ? "c.js: " : "c.js:" + std::to_string(line) + ": "), "line " << line);
        BOOST_TEST(message.find(words) != std::string::npos, "it should say: " << words);
    }
}

// One controller, with a character and a vehicle to try it on.
struct Rig {
    explicit Rig(const std::string& text, const std::string& data = "") {
        sim::LoadedController loaded = load_with_quickjs({"c.js", text, data});
        BOOST_TEST_REQUIRE(loaded.error == "");
        controller = std::move(loaded.controller);
        state = controller->declaration().initial_state();
    }

    std::optional<sim::ControllerError> try_step() { return controller->step(character, input, state, dt, ground); }
    std::optional<sim::ControllerError> try_drive() { return controller->step(vehicle, input, state, dt, ground); }
    void step() { BOOST_TEST_REQUIRE(try_step().value_or(sim::ControllerError{}).message == ""); }
    void drive() { BOOST_TEST_REQUIRE(try_drive().value_or(sim::ControllerError{}).message == ""); }

    void check_fails(Kind kind, int line, const std::string& words) {
        const sim::ControlledCharacter before = character;
        const sim::ControllerState state_before = state;
        const auto error = try_step();
        BOOST_TEST(error.has_value());
        if (!error) return;
        BOOST_TEST((error->kind == kind), "the kind of: " << error->message);
        check_message(error->message, line, words);
        BOOST_TEST(
            (character.velocity == before.velocity && character.height == before.height && state == state_before));
    }

    double field(const std::string& name) const {
        const auto& fields = controller->declaration().state;
        return state.at(std::ranges::find(fields, name, &sim::StateField::name) - fields.begin());
    }

    static constexpr double dt = 1.0 / 60;
    std::unique_ptr<sim::Controller> controller;
    sim::ControlledCharacter character{.gravity = -10, .grounded = true, .height = 1.8};
    sim::ControlledVehicle vehicle{.gravity = -10, .mass = 100};
    sim::ControllerInput input;
    sim::ControllerState state{};
    Ground ground;
};

}  // namespace helipad::controller
