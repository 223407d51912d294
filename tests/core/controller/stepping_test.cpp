#include <numbers>
#include <tuple>
#include <vector>

#include "tests/core/controller/fixture.hpp"

namespace helipad::controller {

BOOST_AUTO_TEST_SUITE(stepping)

BOOST_AUTO_TEST_CASE(a_step_that_writes_nothing_changes_nothing) {
    Rig rig(with_step("const a = body.position.add(body.facing), b = input.direction.negate();"));
    rig.character.velocity = {1, 2, 3};
    rig.character.yaw = 1;
    rig.state = {5, 1};
    rig.step();
    BOOST_TEST((rig.character.velocity == Vec3{1, 2, 3}));
    BOOST_TEST(rig.character.height == 1.8);
    BOOST_TEST(!rig.character.yaw);
    BOOST_TEST((rig.state == sim::ControllerState{5, 1}));
}

BOOST_AUTO_TEST_CASE(each_way_of_writing_the_velocity_works) {
    for (const char* const code :
         {"body.velocity.y = 5;", "body.velocity = { x: 1, y: 5, z: -3 };", "body.velocity.add(new Vector3(0, 3, 0));",
          "body.velocity = { ...body.velocity, y: 0 }; body.velocity.y += 5;",
          "body.velocity = START; body.velocity.add(new Vector3(0, 5, 0));",
          "const old = body.velocity; body.velocity = START; body.velocity.y = old.y + 3;",
          "const v = body.velocity; body.velocity = v; v.y = 5;"}) {
        Rig rig(with_step(code, "const START = new Vector3(1, 0, -3);"));
        rig.character.velocity = {1, 2, 3};
        rig.step();
        BOOST_TEST((rig.character.velocity == Vec3{1, 5, 3}), code);
    }
}

BOOST_AUTO_TEST_CASE(a_character_is_seen_in_the_scripts_axes) {
    Rig rig(with_step(R"(
        const is = (v, x, y, z) => v.equals(new Vector3(x, y, z));
        state.n = [is(body.position, 1, 2, -3), is(body.facing, -1, 0, 0), is(body.wall, 0, 0, -1), body.floor === null,
          is(input.direction, 0, 0, 1), is(new Vector3(0, 0, 1).applyQuaternion(input.look), 1, 0, 0),
          input.move.y === 1, input.axis === 0.5, body.gravity === -10, body.grounded, !body.onLadder, dt === 1 / 60,
          input.held.sprint, !input.held.jump, input.pressed.jump, !input.pressed.sprint, input.released.jump,
        ].indexOf(false);
        body.facing = new Vector3(3, 9, 0);)"));
    constexpr double left = std::numbers::pi / 2;
    rig.character.pose = {{1, 2, 3}, yaw_rotation(left)};
    rig.character.wall = Vec3{0, 0, 1};
    rig.input = {{0, 1}, forward_axis, 0.5, yaw_rotation(-left), 2, 1, 1};
    rig.step();
    BOOST_TEST(rig.field("n") == -1);
    BOOST_TEST(rig.character.yaw.value() == -left);
}

BOOST_AUTO_TEST_CASE(forces_add_up_about_the_centre_of_mass) {
    Rig rig(with_step(R"(
        body.addForce(new Vector3(0, 0, body.mass));
        body.addForceAt(new Vector3(0, 10, 0), body.centerOfMass.add(new Vector3(1, 0, 2)));
        body.addTorque(body.angularVelocity);
        state.n = body.velocityAt(body.centerOfMass.add(new Vector3(1, 0, 0))).z;
        state.on = body.piloted && body.inertia.z === 3 && body.inertiaRotation.w === 1;)"));
    rig.vehicle = {.centre_of_mass = {5, 6, 7},
                   .velocity = {0, 0, -1},
                   .spin = {0, 4, 0},
                   .mass = 100,
                   .inertia = {1, 2, 3},
                   .piloted = true};
    for (int tick = 0; tick < 2; ++tick) rig.drive();
    BOOST_TEST((rig.vehicle.force == Vec3{0, 10, -100}));
    BOOST_TEST((rig.vehicle.torque == cross(Vec3{1, 0, -2}, Vec3{0, 10, 0}) + rig.vehicle.spin));
    BOOST_TEST(rig.field("n") == 5);
    BOOST_TEST(rig.field("on") == 1);
}

BOOST_AUTO_TEST_CASE(a_ray_gives_its_hit_or_null) {
    Rig rig(with_step(R"(
        const down = new Vector3(0, -1, 0);
        state.on = body.raycast(body.position, down, 1) === null && body.raycast(body.position, new Vector3(), 9) === null;
        const hit = body.raycast(body.position, new Vector3(0, -8, 6), Infinity);
        state.n = hit.distance;
        body.velocity = hit.point.add(hit.normal).add(hit.velocity);)"));
    rig.character.pose.position = {1, 4, 0};
    rig.step();
    BOOST_TEST(rig.field("on") == 1);
    BOOST_TEST(rig.field("n") == 5);
    BOOST_TEST(distance(rig.character.velocity, {1, 1, -5}) < 1e-12);
    BOOST_TEST(distance(rig.ground.last_direction, {0, -0.8, -0.6}) < 1e-12);
    BOOST_TEST(rig.ground.last_distance == sim::max_controller_ray_length);
}

BOOST_AUTO_TEST_CASE(a_mistake_in_a_step_is_named_with_its_line_and_changes_nothing) {
    for (const auto& [code, kind, words] : std::vector<std::tuple<std::string, Kind, std::string>>{
             {"if (input.held.sprnt) return;", Kind::threw, "input.held has no \"sprnt\"; it has jump, sprint"},
             {"if (body.isGrounded) return;", Kind::threw, "body has no \"isGrounded\""},
             {"body.addForce(new Vector3());", Kind::threw, "body has no \"addForce\""},
             {"body.grounded = true;", Kind::threw, "body.grounded cannot be set"},
             {"body.wall.x;", Kind::threw, "TypeError"},
             {"throw new RangeError('too far');", Kind::threw, "RangeError: too far"},
             {"state.n = 'fast';", Kind::bad_value, "state.n must be a finite number, not the text \"fast\""},
             {"state.n += data.missing;", Kind::bad_value, "not NaN"},
             {"state.on = 5;", Kind::bad_value, "state.on must be true or false, not 5"},
             {"state.on = body.position;", Kind::bad_value, "state.on must be true or false, not an object"},
             {"body.velocity.clone().copy(body.position);", Kind::threw, "copy is not a function"},
             {"body.velocity.y = 1 / 0;", Kind::bad_value, "the y of body.velocity must be a finite number"},
             {"body.velocity.multiplyScalar(NaN);", Kind::bad_value, "the x of body.velocity"},
             {"body.velocity = { x: 1, y: 2 };", Kind::bad_value, "the z of body.velocity"},
             {"body.velocity = 5;", Kind::bad_value, "must be a Vector3, not 5"},
             {"body.height = 0;", Kind::bad_value, "above 0"},
             {"body.facing = 90;", Kind::bad_value, "must be a Vector3"},
             {"body.raycast(body.position, body.facing, -1);", Kind::bad_value, "distance"},
         }) {
        BOOST_TEST_CONTEXT(code) {
            Rig rig(with_step("state.n = 3; body.velocity.x = 4; body.height = 1;\n" + code + "\ndt += 1;"));
            rig.check_fails(kind, 4, words);
        }
    }
    Rig(with_step("throw null;")).check_fails(Kind::threw, 2, "it threw null");
}

BOOST_AUTO_TEST_CASE(a_vehicle_takes_only_finite_forces) {
    for (const auto& [code, words] : {std::pair{"body.addForce({ x: 0, y: NaN, z: 0 });", "the y of a force"},
                                      {"for (const x of [1e308, 1e308]) body.addTorque(new Vector3(x));", "too large"},
                                      {"body.velocity.y = 5;", "use body.addForce"},
                                      {"body.velocity = new Vector3();", "cannot be set"}}) {
        Rig rig(with_step(code));
        check_message(rig.try_drive().value().message, 3, words);
        BOOST_TEST((rig.vehicle.force == Vec3{} && rig.vehicle.torque == Vec3{}));
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace helipad::controller
