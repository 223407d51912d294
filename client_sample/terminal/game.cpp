#include "client_sample/terminal/game.hpp"

#include <fmt/format.h>

#include "client_sample/terminal/scoreboard.hpp"
#include "protocol/text.hpp"

namespace helipad::terminal {
namespace {

constexpr std::size_t max_notices = 3;
constexpr std::chrono::seconds notice_time{5};
constexpr std::chrono::milliseconds use_time{150};  // longer than the gap between a keyboard's repeats

// What a pilot means by a key in a side view.
Key along_wall(Key key, const Plane& wall) {
    if (key.action != Action::step && key.action != Action::keep_going) return key;
    if (key.direction.z != 0) return {key.direction.z < 0 ? Action::rise : Action::sink};
    return {key.action, yaw_rotation(wall.yaw) * key.direction};
}

}  // namespace

std::optional<Situation> Game::situation() const {
    std::optional<Situation> here = situation_of(scene_, client_.terrain(), client_.welcome().entity());
    if (here) here->side_on = client_.welcome().character().has_plane();
    return here;
}

std::optional<Plane> Game::wall() const {
    if (!client_.welcome().character().has_plane()) return std::nullopt;
    const v1::Plane& plane = client_.welcome().character().plane();
    const Vec3 origin = plane.origin_size() == 3 ? Vec3{plane.origin(0), plane.origin(1), plane.origin(2)} : Vec3{};
    return Plane{.kind = PlaneKind::wall, .origin = origin, .yaw = plane.yaw()};
}

void Game::press(Key key, Time now) {
    const std::optional<Situation> here = situation();
    if (!here) return;
    if (key.action == Action::zoom_in || key.action == Action::zoom_out) {
        zoom_.change(key.action == Action::zoom_out ? 1 : -1);
    } else if (key.action == Action::board && here->seated()) {
        // Or the last of the collective would make the character walk.
        client_.steer({});
        client_.dismount();
    } else if (key.action == Action::board) {
        walker_.press({Action::stop}, now);
        client_.ride();
    } else if (key.action == Action::interact || key.action == Action::grab || key.action == Action::use) {
        press_hand_key(key.action, *here, now);
    } else if (driver_) {
        driver_->press(key, now);
    } else if (pilot_) {
        const std::optional<Plane> plane = wall();
        pilot_->press(plane ? along_wall(key, *plane) : key, *here);
    } else if (!here->seated()) {
        walker_.press(key, now);
        if (key.action != Action::jump) return;
        // The steer that makes it a drop must be there first.
        if (here->side_on) client_.steer(walker_.update_side_on(here->self.stance, now));
        client_.jump();
    }
}

void Game::press_hand_key(Action action, const Situation& situation, Time now) {
    if (action == Action::interact) {
        client_.interact();
    } else if (action == Action::use) {
        if (!using_until_) client_.use(true);
        using_until_ = now + use_time;
    } else if (handy_things(situation, 0).held != nullptr) {
        client_.release();
    } else {
        client_.grab();
    }
}

void Game::steer(const Situation& situation, Time now) {
    if (situation.driving()) {
        pilot_.reset();
        if (!driver_) driver_.emplace(yaw_of(situation.body.pose.rotation));
        const Driver::Controls controls = driver_->controls(now);
        client_.steer(controls.steer, {}, controls.additional_axis);
        client_.look(controls.camera);
        return;
    }
    driver_.reset();
    if (situation.piloting()) {
        if (!pilot_) pilot_.emplace(situation);
        const Stick stick = pilot_->update(situation, client_.welcome().gravity(), to_seconds(now - updated_));
        client_.steer({0, stick.collective});
        client_.look(stick.camera);
        return;
    }
    pilot_.reset();
    const client::Stance stance = situation.self.stance;
    const Walker::Steering steering =
        situation.side_on ? Walker::Steering{walker_.update_side_on(stance, now), yaw_of(situation.self.pose.rotation)}
                          : walker_.update(stance, now);
    client_.steer(steering.steer, situation.side_on ? std::nullopt : std::optional(steering.yaw));
    // What is held points along the camera.
    if (handy_things(situation, 0).held != nullptr) client_.look(yaw_rotation(steering.yaw));
}

void Game::read_messages(Time now) {
    for (const v1::ServerMessage& message : client_.take_messages()) {
        if (auto notice = notice_of(message, scene_, client_.welcome().entity())) {
            std::erase_if(notices_, [&](const LoggedNotice& old) {
                return old.notice.text == notice->text || (!notice->topic.empty() && old.notice.topic == notice->topic);
            });
            notices_.push_front({std::move(*notice), now});
        }
    }
    while (!notices_.empty() && (notices_.size() > max_notices || now - notices_.back().time > notice_time)) {
        notices_.pop_back();
    }
}

void Game::measure_traffic(Time now) {
    const double seconds = to_seconds(now - traffic_since_);
    if (seconds < 1) return;
    const std::uint64_t bytes = client_.stats().bytes_received;
    kilobits_per_second_ = static_cast<double>(bytes - bytes_before_) * 8 / 1000 / seconds;
    bytes_before_ = bytes;
    traffic_since_ = now;
}

void Game::update(Time now) {
    client_.update(now);
    scene_ = client_.scene();
    if (const std::optional<Situation> here = situation()) {
        steer(*here, now);
        zoom_.follow(*here);
    }
    if (using_until_ && now >= *using_until_) {
        client_.use(false);
        using_until_.reset();
    }
    read_messages(now);
    measure_traffic(now);
    updated_ = now;
}

Picture Game::map(int columns, int rows) const {
    const std::optional<Situation> here = situation();
    if (!here) return {columns, rows};
    const Viewport viewport(here->body.pose.position, zoom_.metres_per_column(), columns, rows, wall());
    Picture picture = viewport.side_on() ? draw_side(*here, viewport) : draw_ground(*here, viewport);
    int row = rows;
    for (const auto& [notice, time] : notices_) {
        picture.write({0, --row}, shortened(notice.text, columns), notice.bad ? 0xff8f8f : 0xe8e8e8);
    }
    draw_public_state(picture, client_.public_state());
    const bool marked = pilot_ && pilot_->phase() != Pilot::Phase::parked;
    draw_markers(picture, *here, viewport, marked ? std::optional(pilot_->mark()) : std::nullopt);
    return picture;
}

Panels Game::panels() const {
    const client::ClientStats stats = client_.stats();
    Panels panels{.title = protocol::printable(client_.welcome().world()),
                  .network = fmt::format("round trip {:.0f} ms  {:.1f} kbit/s  loss {:.0f}%", stats.round_trip * 1000,
                                         kilobits_per_second_, stats.loss * 100),
                  .resuming = client_.status() == client::Status::resuming,
                  .activity = "waiting for the world",
                  .keys = {{"Esc", "quit"}}};
    if (const std::optional<Situation> here = situation()) {
        const Pilot* pilot = pilot_ ? &*pilot_ : nullptr;
        panels.title = fmt::format("{} in {}", name_of(here->self), panels.title.empty() ? "Helipad" : panels.title);
        panels.instruments = instruments(*here);
        panels.activity = activity(*here, pilot);
        panels.prompt = prompt(*here, pilot, client_.welcome().character().ride_reach());
        panels.keys = key_hints(*here);
    }
    if (const std::string& room = client_.welcome().room(); !room.empty() && room != client_.welcome().world()) {
        panels.title += ", room " + protocol::printable(room);
    }
    return panels;
}

}  // namespace helipad::terminal
