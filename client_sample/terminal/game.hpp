#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "client_sample/library/client.hpp"
#include "client_sample/terminal/driver.hpp"
#include "client_sample/terminal/map.hpp"
#include "client_sample/terminal/pilot.hpp"
#include "client_sample/terminal/readouts.hpp"
#include "client_sample/terminal/walker.hpp"

namespace helipad::terminal {

// The text around the map.
struct Panels {
    std::string title, network;
    bool resuming = false;
    std::string instruments, activity, prompt;
    std::vector<KeyHint> keys;
};

// `play` without its terminal and its clock: keys and the time go in, and what to show comes out.
class Game {
public:
    explicit Game(client::Client& client) : client_(client) {}

    void press(Key key, Time now);
    void update(Time now);

    [[nodiscard]] Picture map(int columns, int rows) const;
    [[nodiscard]] Panels panels() const;

private:
    struct LoggedNotice {
        Notice notice;
        Time time;
    };

    [[nodiscard]] std::optional<Situation> situation() const;
    [[nodiscard]] std::optional<Plane> wall() const;
    void press_hand_key(Action action, const Situation& situation, Time now);
    void steer(const Situation& situation, Time now);
    void read_messages(Time now);
    void measure_traffic(Time now);

    client::Client& client_;
    client::Scene scene_;
    Time updated_;
    Walker walker_;
    std::optional<Pilot> pilot_;
    std::optional<Driver> driver_;
    std::optional<Time> using_until_;
    Zoom zoom_;
    std::deque<LoggedNotice> notices_;
    Time traffic_since_;
    std::uint64_t bytes_before_ = 0;
    double kilobits_per_second_ = 0;
};

}  // namespace helipad::terminal
