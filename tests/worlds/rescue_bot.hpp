#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "client_sample/library/client.hpp"
#include "client_sample/terminal/controls/flight_controller.hpp"

namespace helipad::testing {

// Plays Harbour Rescue through a client, from what that client sees.
class RescueBot {
public:
    enum class Role : std::uint8_t { pilot, driver, runner, gunner };

    RescueBot(client::Client& client, Role role) : client_(client), role_(role) {}

    // With the seconds since the last call.
    void play(double seconds);

private:
    [[nodiscard]] const client::SceneEntity* find(std::string_view name) const;
    [[nodiscard]] std::string team_of(std::uint32_t id) const;
    [[nodiscard]] const client::SceneEntity* nearest_crate(Vec3 from) const;
    [[nodiscard]] bool has_crate(std::uint32_t carrier) const;
    // The next point on the way to a crate, or with one to the base.
    [[nodiscard]] Vec3 waypoint(const client::SceneEntity& body) const;

    void walk_to(const client::SceneEntity& me, Vec3 goal);
    void board(const client::SceneEntity& me, std::string_view vehicle);
    void fly(const client::SceneEntity& craft, double seconds);
    void drive(const client::SceneEntity& truck);
    void run(const client::SceneEntity& me);
    void shoot(const client::SceneEntity& me);

    client::Client& client_;
    Role role_;
    client::Scene scene_;
    std::string team_;
    terminal::FlightController flight_;
    double time_ = 0;
};

}  // namespace helipad::testing
