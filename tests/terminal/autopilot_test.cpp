#include "client_sample/terminal/controls/autopilot.hpp"

#include <boost/test/unit_test.hpp>

#include "tests/terminal/test_scene.hpp"

namespace helipad::terminal {
namespace {

struct HelicopterSpec {
    const char* name;
    Vec3 size;
    double mass, power, torque_power, drag, angular_drag, power_filter_factor;
};

constexpr HelicopterSpec light{"light", {1, 0.748, 2.119}, 1, 1, 1, 1, 1, 0.6};
constexpr HelicopterSpec heavy{"heavy", {2, 1.5, 5}, 800, 6, 4, 30, 3000, 2};
constexpr HelicopterSpec lively{"lively", {1.8, 1.6, 3.6}, 400, 7, 80, 32, 5400, 5};

// The documented helicopter, with ten cameras a second, over a floor at 0 on which a deck sails east.
struct AutopilotFixture : testing::TestScene {
    explicit AutopilotFixture(const HelicopterSpec& of) : spec(of) {
        add("floor", "solid", {2000, 1, 2000}, {0, -0.5, 0});
        deck = add("ship", "platform", {10, 0.02, 10}, {500, 0, 0});
        id = add("craft", "helicopter", spec.size, {0, spec.size.y / 2, 0});
        v1::Dynamics& dynamics = *description(id).mutable_dynamics();
        dynamics.set_mass(spec.mass);
        v1::Helicopter& constants = *dynamics.mutable_helicopter();
        constants.set_power(spec.power);
        constants.set_torque_power(spec.torque_power);
        constants.set_drag(spec.drag);
        constants.set_power_filter_factor(spec.power_filter_factor);
        seat(1, id);
        autopilot.emplace(context());
    }

    void type(std::string_view keys) {
        for (const char& key : keys) autopilot->press(parse_key({&key, 1}).value(), context());
    }

    void fly(double seconds) {
        for (long ticks = std::lround(seconds / step); ticks > 0; --ticks, ++tick) {
            const FlightInput flight_input = autopilot->update(context(), -gravity, step);
            if (tick % 6 == 0) camera = flight_input.camera;
            turn();
            move(flight_input.collective);
            entity(deck).pose.position += deck_velocity * step;
        }
    }

    void turn() {
        Quat& rotation = entity(id).pose.rotation;
        const Quat d = camera * inverse(rotation);
        const Vec3 pull = Vec3{d.x, d.y, d.z} * ((d.w < 0 ? -1 : 1) * spec.torque_power * spec.mass);
        const Vec3 torque = inverse(rotation) * (pull - spin * (length(spin) * spec.angular_drag));
        const auto inertia = [&](double a, double b) { return spec.mass * (a * a + b * b) / 12; };
        const Vec3 s = spec.size;
        spin += rotation *
                Vec3{torque.x / inertia(s.y, s.z), torque.y / inertia(s.x, s.z), torque.z / inertia(s.x, s.y)} * step;
        rotation = normalized(rotation_from_vector(spin * step) * rotation);
    }

    void move(double collective) {
        client::SceneEntity& body = entity(id);
        const Vec3 target = body.pose.rotation * up_axis * (spec.mass * (collective * spec.power + gravity));
        lift = lerp(lift, target, step * spec.power_filter_factor);
        const Vec3 force = lift - body.velocity * (length(body.velocity) * spec.drag);
        body.velocity += (force / spec.mass - up_axis * gravity) * step;
        body.pose.position += body.velocity * step;
        if (body.pose.position.y >= spec.size.y / 2) return;
        if (!touchdown && autopilot->phase() == Autopilot::Phase::parked) touchdown = body.velocity;
        body.pose.position.y = spec.size.y / 2;
        body.velocity = {};
    }

    Vec3 position() { return entity(id).pose.position; }

    static constexpr double step = 1.0 / 60;
    static constexpr double gravity = 9.81;
    HelicopterSpec spec;
    std::uint32_t id = 0, deck = 0;
    std::optional<Autopilot> autopilot;
    int tick = 0;
    Quat camera;
    Vec3 lift, spin, deck_velocity;
    std::optional<Vec3> touchdown;
};

BOOST_AUTO_TEST_SUITE(flight)

BOOST_AUTO_TEST_CASE(it_stays_on_the_ground_until_told_to_rise) {
    AutopilotFixture fixture(heavy);
    fixture.type("wwW");
    fixture.fly(5);
    BOOST_TEST(distance(fixture.position(), {0, 0.75, 0}) < 0.01);
}

BOOST_AUTO_TEST_CASE(any_helicopter_flies_to_the_mark_and_hovers_there) {
    for (const HelicopterSpec& spec : {light, heavy, lively}) {
        BOOST_TEST_INFO_SCOPE(spec.name);
        AutopilotFixture fixture(spec);
        fixture.type("rr");
        fixture.fly(5);
        fixture.type("ddddddsss");
        fixture.fly(spec.mass == 1 ? 40 : 12);
        BOOST_TEST(distance(fixture.position(), {12, spec.size.y / 2 + 7, 6}) < 0.3);
        BOOST_TEST(length(fixture.entity(fixture.id).velocity) < 0.2);
    }
}

BOOST_AUTO_TEST_CASE(it_cruises_nose_first_at_its_height_and_stops_without_turning_back) {
    for (const HelicopterSpec& spec : {heavy, lively}) {
        BOOST_TEST_INFO_SCOPE(spec.name);
        AutopilotFixture fixture(spec);
        fixture.type("r");
        fixture.fly(4);
        fixture.type("S");
        for (int second = 0; second < 15; ++second) {
            fixture.fly(1);
            BOOST_TEST(std::abs(fixture.position().y - 5.75) < 1);
        }
        BOOST_TEST(fixture.entity(fixture.id).velocity.z > 8);
        BOOST_TEST((fixture.entity(fixture.id).pose.rotation * forward_axis).z > 0.7);
        const Vec3 stopped_at = fixture.position();
        fixture.type("x");
        fixture.fly(15);
        BOOST_TEST(distance(fixture.position(), stopped_at) < 20);
        BOOST_TEST(length(fixture.entity(fixture.id).velocity) < 0.2);
        BOOST_TEST((fixture.entity(fixture.id).pose.rotation * forward_axis).z > 0.7);
    }
}

BOOST_AUTO_TEST_CASE(it_lands_softly_on_the_spot_of_a_moving_deck_that_was_marked) {
    for (const HelicopterSpec& spec : {heavy, lively}) {
        BOOST_TEST_INFO_SCOPE(spec.name);
        AutopilotFixture fixture(spec);
        fixture.type("rr");
        fixture.fly(5);
        fixture.touchdown.reset();
        fixture.entity(fixture.deck).pose.position = {0, 0, -10};
        fixture.deck_velocity = {3, 0, 0};
        fixture.type("wwwwl");
        BOOST_TEST(fixture.autopilot->deck() == fixture.deck);
        for (int tick = 0; tick < 20 * 60 && !fixture.touchdown; ++tick) fixture.fly(AutopilotFixture::step);
        BOOST_TEST_REQUIRE(fixture.touchdown.has_value());
        BOOST_TEST(length(horizontal(fixture.position() - fixture.entity(fixture.deck).pose.position) - Vec3{0, 0, 2}) <
                   0.8);
        BOOST_TEST(length(horizontal(*fixture.touchdown - fixture.deck_velocity)) < 0.6);
        BOOST_TEST(fixture.touchdown->y > -1.8);
    }
}

BOOST_AUTO_TEST_CASE(a_landing_waits_above_water) {
    AutopilotFixture fixture(lively);
    (*fixture.description(2).mutable_data()->mutable_struct_value()->mutable_fields())["model"].set_string_value(
        "water");
    fixture.type("r");
    fixture.fly(4);
    fixture.type("rrrr");
    fixture.fly(4);
    fixture.type("l");
    fixture.fly(30);
    BOOST_TEST(fixture.position().y > 2);
    BOOST_TEST(fixture.position().y < 6);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::terminal
