#pragma once

#include <string>
#include <string_view>

#include "tests/script/script_fixture.hpp"

namespace helipad::testing {

// Writes a controller, and returns the line of a world file that names it.
inline std::string controller(std::string_view source) {
    static const TempFolder folder;
    static int count = 0;
    return fmt::format("controller = '{}'\n", folder.write(fmt::format("{}.js", ++count), source));
}

// It speeds up by 10 m/s each second, to 5 m/s or 10 with "sprint". It jumps at 8 m/s under a gravity of 20.
inline constexpr std::string_view runner = R"(export default {
  buttons: ["sprint", "crouch"],
  state: { jumps: 0, stunned: false, wallX: 0, floorY: 0 },
  step(body, input, state, dt) {
    const top = state.stunned ? 0 : input.held.sprint ? 10 : 5;
    const toward = (from, to) => from + Math.max(-10 * dt, Math.min(10 * dt, to - from));
    let { x, y, z } = body.velocity;
    y -= 20 * dt;
    if (input.pressed.jump && (body.grounded || body.onLadder)) [y, state.jumps] = [8, state.jumps + 1];
    state.wallX = body.wall?.x ?? 0;
    state.floorY = body.floor?.y ?? 0;
    body.height = input.held.crouch ? 1 : 1.8;
    body.velocity = new Vector3(toward(x, input.direction.x * top), y, toward(z, input.direction.z * top));
  },
};)";

inline std::string character_toml(std::string_view source = runner, const std::string& more = "") {
    return "[character]\n" + controller(source) + more;
}

inline double field_of(const sim::Entity& entity, std::string_view name) {
    return entity.controller->state.at(find_state_field(entity.def->controller->declaration, name).value());
}

// A room that ada has joined.
struct ControllerFixture : ScriptFixture {
    explicit ControllerFixture(const std::string& toml) : ScriptFixture(toml), ada(join("ada")) {}

    void steer(double x, double y) { send_json(ada, fmt::format(R"({{"steer":{{"x":{},"y":{}}}}})", x, y)); }
    // As a JSON list, without its brackets.
    void hold(std::string_view names) { send_json(ada, fmt::format(R"({{"buttons":{{"held":[{}]}}}})", names)); }
    void jump() { send_json(ada, R"({"jump":{}})"); }
    [[nodiscard]] double field(std::string_view name) const { return field_of(entity("ada"), name); }

    JsonClient& ada;
};

}  // namespace helipad::testing
