#include <boost/test/unit_test.hpp>

#include "client_sample/terminal/pilot.hpp"
#include "tests/terminal/stage.hpp"

namespace helipad::terminal {
namespace {

struct Craft {
    const char* name;
    Vec3 size;
    double mass, power, torque_power, drag, angular_drag, power_filter_factor;
};

constexpr Craft light{"light", {1, 0.748, 2.119}, 1, 1, 1, 1, 1, 0.6};
constexpr Craft heavy{"heavy", {2, 1.5, 5}, 800, 6, 4, 30, 3000, 2};
constexpr Craft lively{"lively", {1.8, 1.6, 3.6}, 400, 7, 80, 32, 5400, 5};

// The documented helicopter, with ten cameras a second, over a floor at 0 on which a deck sails east.
struct Airfield : testing::Stage {
    explicit Airfield(const Craft& of) : craft(of) {
        add("floor", "solid", {2000, 1, 2000}, {0, -0.5, 0});
        deck = add("ship", "platform", {10, 0.02, 10}, {500, 0, 0});
        id = add("craft", "helicopter", craft.size, {0, craft.size.y / 2, 0});
        v1::Dynamics& dynamics = *description(id).mutable_dynamics();
        dynamics.set_mass(craft.mass);
        v1::Helicopter& constants = *dynamics.mutable_helicopter();
        constants.set_power(craft.power);
        constants.set_torque_power(craft.torque_power);
        constants.set_drag(craft.drag);
        constants.set_power_filter_factor(craft.power_filter_factor);
        seat(1, id);
        pilot.emplace(situation());
    }

    void type(std::string_view keys) {
        for (const char& key : keys) pilot->press(key_from({&key, 1}).value(), situation());
    }

    void fly(double seconds) {
        for (long ticks = std::lround(seconds / step); ticks > 0; --ticks, ++tick) {
            const Stick stick = pilot->update(situation(), -gravity, step);
            if (tick % 6 == 0) camera = stick.camera;
            turn();
            move(stick.collective);
            entity(deck).pose.position += deck_velocity * step;
        }
    }

    void turn() {
        Quat& rotation = entity(id).pose.rotation;
        const Quat d = camera * inverse(rotation);
        const Vec3 pull = Vec3{d.x, d.y, d.z} * ((d.w < 0 ? -1 : 1) * craft.torque_power * craft.mass);
        const Vec3 torque = inverse(rotation) * (pull - spin * (length(spin) * craft.angular_drag));
        const auto inertia = [&](double a, double b) { return craft.mass * (a * a + b * b) / 12; };
        const Vec3 s = craft.size;
        spin += rotation *
                Vec3{torque.x / inertia(s.y, s.z), torque.y / inertia(s.x, s.z), torque.z / inertia(s.x, s.y)} * step;
        rotation = normalized(rotation_from_vector(spin * step) * rotation);
    }

    void move(double collective) {
        client::SceneEntity& body = entity(id);
        const Vec3 target = body.pose.rotation * up_axis * (craft.mass * (collective * craft.power + gravity));
        lift = lerp(lift, target, step * craft.power_filter_factor);
        const Vec3 force = lift - body.velocity * (length(body.velocity) * craft.drag);
        body.velocity += (force / craft.mass - up_axis * gravity) * step;
        body.pose.position += body.velocity * step;
        if (body.pose.position.y >= craft.size.y / 2) return;
        if (!touchdown && pilot->phase() == Pilot::Phase::parked) touchdown = body.velocity;
        body.pose.position.y = craft.size.y / 2;
        body.velocity = {};
    }

    Vec3 position() { return entity(id).pose.position; }

    static constexpr double step = 1.0 / 60;
    static constexpr double gravity = 9.81;
    Craft craft;
    std::uint32_t id = 0, deck = 0;
    std::optional<Pilot> pilot;
    int tick = 0;
    Quat camera;
    Vec3 lift, spin, deck_velocity;
    std::optional<Vec3> touchdown;
};

BOOST_AUTO_TEST_SUITE(flight)

BOOST_AUTO_TEST_CASE(it_stays_on_the_ground_until_told_to_rise) {
    Airfield field(heavy);
    field.type("wwW");
    field.fly(5);
    BOOST_TEST(distance(field.position(), {0, 0.75, 0}) < 0.01);
}

BOOST_AUTO_TEST_CASE(any_helicopter_flies_to_the_mark_and_hovers_there) {
    for (const Craft& craft : {light, heavy, lively}) {
        BOOST_TEST_INFO_SCOPE(craft.name);
        Airfield field(craft);
        field.type("rr");
        field.fly(5);
        field.type("ddddddsss");
        field.fly(craft.mass == 1 ? 40 : 12);
        BOOST_TEST(distance(field.position(), {12, craft.size.y / 2 + 7, 6}) < 0.3);
        BOOST_TEST(length(field.entity(field.id).velocity) < 0.2);
    }
}

BOOST_AUTO_TEST_CASE(it_cruises_nose_first_at_its_height_and_stops_without_turning_back) {
    for (const Craft& craft : {heavy, lively}) {
        BOOST_TEST_INFO_SCOPE(craft.name);
        Airfield field(craft);
        field.type("r");
        field.fly(4);
        field.type("S");
        for (int second = 0; second < 15; ++second) {
            field.fly(1);
            BOOST_TEST(std::abs(field.position().y - 5.75) < 1);
        }
        BOOST_TEST(field.entity(field.id).velocity.z > 8);
        BOOST_TEST((field.entity(field.id).pose.rotation * forward_axis).z > 0.7);
        const Vec3 stopped_at = field.position();
        field.type("x");
        field.fly(15);
        BOOST_TEST(distance(field.position(), stopped_at) < 20);
        BOOST_TEST(length(field.entity(field.id).velocity) < 0.2);
        BOOST_TEST((field.entity(field.id).pose.rotation * forward_axis).z > 0.7);
    }
}

BOOST_AUTO_TEST_CASE(it_lands_softly_on_the_spot_of_a_moving_deck_that_was_marked) {
    for (const Craft& craft : {heavy, lively}) {
        BOOST_TEST_INFO_SCOPE(craft.name);
        Airfield field(craft);
        field.type("rr");
        field.fly(5);
        field.touchdown.reset();
        field.entity(field.deck).pose.position = {0, 0, -10};
        field.deck_velocity = {3, 0, 0};
        field.type("wwwwl");
        BOOST_TEST(field.pilot->deck() == field.deck);
        for (int tick = 0; tick < 20 * 60 && !field.touchdown; ++tick) field.fly(Airfield::step);
        BOOST_TEST_REQUIRE(field.touchdown.has_value());
        BOOST_TEST(length(level(field.position() - field.entity(field.deck).pose.position) - Vec3{0, 0, 2}) < 0.8);
        BOOST_TEST(length(level(*field.touchdown - field.deck_velocity)) < 0.6);
        BOOST_TEST(field.touchdown->y > -1.8);
    }
}

BOOST_AUTO_TEST_CASE(a_landing_waits_above_water) {
    Airfield field(lively);
    (*field.description(2).mutable_data()->mutable_struct_value()->mutable_fields())["model"].set_string_value("water");
    field.type("r");
    field.fly(4);
    field.type("rrrr");
    field.fly(4);
    field.type("l");
    field.fly(30);
    BOOST_TEST(field.position().y > 2);
    BOOST_TEST(field.position().y < 6);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace helipad::terminal
