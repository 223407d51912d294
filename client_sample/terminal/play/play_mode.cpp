#include "client_sample/terminal/play/play_mode.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "client_sample/terminal/play/scoreboard.hpp"
#include "core/base/text.hpp"

namespace helipad::terminal {
namespace {

constexpr std::size_t max_toasts = 3;
constexpr std::chrono::seconds toast_time{5};

// In a side view, a pilot's north and south keys mean up and down.
KeyPress key_for_side_view(KeyPress key, const Plane& wall) {
    if (key.action != KeyAction::step && key.action != KeyAction::keep_going) return key;
    if (key.direction.z != 0) return {key.direction.z < 0 ? KeyAction::rise : KeyAction::sink};
    return {key.action, yaw_rotation(wall.yaw) * key.direction};
}

}  // namespace

std::optional<PlayerContext> PlayMode::context() const {
    std::optional<PlayerContext> player = player_context(scene_, client_.terrain(), client_.welcome().entity());
    if (player) player->side_view = client_.welcome().character().has_plane();
    return player;
}

std::optional<Plane> PlayMode::side_plane() const {
    if (!client_.welcome().character().has_plane()) return std::nullopt;
    const v1::Plane& plane = client_.welcome().character().plane();
    const Vec3 origin = plane.origin_size() == 3 ? Vec3{plane.origin(0), plane.origin(1), plane.origin(2)} : Vec3{};
    return Plane{.kind = PlaneKind::wall, .origin = origin, .yaw = plane.yaw()};
}

void PlayMode::press(KeyPress key, Time now) {
    const std::optional<PlayerContext> player = context();
    if (!player) return;
    if (key.action == KeyAction::stop || key.action == KeyAction::board) button_controls_.release_all();
    if (key.action == KeyAction::jump && player->piloting() && player->body.description->has_controller())
        client_.jump();
    if (key.action == KeyAction::tap_button || key.action == KeyAction::toggle_button) {
        if (const std::vector<std::string> buttons = own_buttons(*player); key.button < buttons.size())
            button_controls_.press(buttons[key.button], key.action, now);
    } else if (key.action == KeyAction::zoom_in || key.action == KeyAction::zoom_out) {
        zoom_.change(key.action == KeyAction::zoom_out ? 1 : -1);
    } else if (key.action == KeyAction::board && player->seated()) {
        // Otherwise the held collective would make the character walk.
        client_.steer({});
        client_.dismount();
    } else if (key.action == KeyAction::board) {
        walk_controls_.press({KeyAction::stop}, now);
        client_.ride();
    } else if (key.action == KeyAction::interact || key.action == KeyAction::grab || key.action == KeyAction::use) {
        press_item_key(key.action, *player, now);
    } else {
        press_movement_key(key, *player, now);
    }
}

void PlayMode::press_movement_key(KeyPress key, const PlayerContext& player, Time now) {
    if (vehicle_controls_) {
        vehicle_controls_->press(key, now);
    } else if (autopilot_) {
        const std::optional<Plane> plane = side_plane();
        autopilot_->press(plane ? key_for_side_view(key, *plane) : key, player);
    } else if (!player.seated()) {
        walk_controls_.press(key, now);
        if (key.action != KeyAction::jump) return;
        // The steer that makes it a drop must be there first.
        if (player.side_view) client_.steer(walk_controls_.update_side_view(player.self.stance, now));
        client_.jump();
    }
}

std::vector<std::string> PlayMode::own_buttons(const PlayerContext& player) const {
    if (player.seated() && !player.piloting()) return {};
    const v1::Controller& controller =
        player.seated() ? player.body.description->controller() : client_.welcome().character().controller();
    auto named = controller.buttons() | std::views::drop(1) | std::views::take(button_keys.size());
    return {named.begin(), named.end()};
}

void PlayMode::hold_buttons(const PlayerContext& player, Time now) {
    const std::vector<std::string> own = own_buttons(player);
    for (const std::string& button : client_.welcome().buttons())
        client_.hold(button, std::ranges::count(own, button) != 0 && button_controls_.is_down(button, now));
}

void PlayMode::press_item_key(KeyAction action, const PlayerContext& player, Time now) {
    if (action == KeyAction::interact) {
        client_.interact();
    } else if (action == KeyAction::use) {
        if (!using_until_) client_.use(true);
        using_until_ = now + button_tap_time;
    } else if (items_in_reach(player, 0).held != nullptr) {
        client_.release();
    } else {
        client_.grab();
    }
}

void PlayMode::steer(const PlayerContext& player, Time now) {
    if (player.driving()) {
        autopilot_.reset();
        if (!vehicle_controls_) vehicle_controls_.emplace(yaw_of(player.body.pose.rotation));
        const VehicleControls::Input controls = vehicle_controls_->input_at(now);
        client_.steer(controls.steer, {}, controls.additional_axis);
        client_.look(controls.camera);
        return;
    }
    vehicle_controls_.reset();
    if (player.piloting()) {
        if (!autopilot_) autopilot_.emplace(player);
        const FlightInput flight_input =
            autopilot_->update(player, client_.welcome().gravity(), to_seconds(now - updated_at_));
        client_.steer({0, flight_input.collective});
        client_.look(flight_input.camera);
        return;
    }
    autopilot_.reset();
    const client::Stance stance = player.self.stance;
    const WalkControls::Input steering =
        player.side_view
            ? WalkControls::Input{walk_controls_.update_side_view(stance, now), yaw_of(player.self.pose.rotation)}
            : walk_controls_.update(stance, now);
    client_.steer(steering.steer, player.side_view ? std::nullopt : std::optional(steering.yaw));
    // What is held points along the camera, and a controller may aim by it.
    if (items_in_reach(player, 0).held != nullptr || client_.welcome().character().has_controller())
        client_.look(yaw_rotation(steering.yaw));
}

void PlayMode::read_messages(Time now) {
    for (const v1::ServerMessage& message : client_.take_messages()) {
        if (auto toast = toast_for(message, scene_, client_.welcome().entity())) {
            std::erase_if(toasts_, [&](const TimedToast& old) {
                return old.toast.text == toast->text || (!toast->topic.empty() && old.toast.topic == toast->topic);
            });
            toasts_.push_front({std::move(*toast), now});
        }
    }
    while (!toasts_.empty() && (toasts_.size() > max_toasts || now - toasts_.back().time > toast_time)) {
        toasts_.pop_back();
    }
}

void PlayMode::measure_traffic(Time now) {
    const double seconds = to_seconds(now - traffic_since_);
    if (seconds < 1) return;
    const std::uint64_t bytes = client_.stats().bytes_received;
    kilobits_per_second_ = static_cast<double>(bytes - bytes_before_) * 8 / 1000 / seconds;
    bytes_before_ = bytes;
    traffic_since_ = now;
}

void PlayMode::update(Time now) {
    client_.update(now);
    scene_ = client_.scene();
    if (const std::optional<PlayerContext> player = context()) {
        steer(*player, now);
        hold_buttons(*player, now);
        zoom_.update(*player);
    }
    if (using_until_ && now >= *using_until_) {
        client_.use(false);
        using_until_.reset();
    }
    read_messages(now);
    measure_traffic(now);
    updated_at_ = now;
}

Canvas PlayMode::draw_map(int columns, int rows) const {
    const std::optional<PlayerContext> player = context();
    if (!player) return {columns, rows};
    const Viewport viewport(player->body.pose.position, zoom_.metres_per_column(), columns, rows, side_plane());
    Canvas canvas = viewport.is_side_view() ? draw_side_view(*player, viewport) : draw_top_view(*player, viewport);
    int row = rows;
    for (const auto& [toast, time] : toasts_) {
        canvas.write({0, --row}, truncate_text(toast.text, columns), toast.is_error ? 0xff8f8f : 0xe8e8e8);
    }
    draw_public_state(canvas, client_.public_state());
    const bool has_target = autopilot_ && autopilot_->phase() != Autopilot::Phase::parked;
    draw_markers(canvas, *player, viewport, has_target ? std::optional(autopilot_->target()) : std::nullopt);
    return canvas;
}

HudText PlayMode::hud_text() const {
    const client::ClientStats stats = client_.stats();
    HudText hud{.title = printable(client_.welcome().world()),
                .network = fmt::format("round trip {:.0f} ms  {:.1f} kbit/s  loss {:.0f}%", stats.round_trip * 1000,
                                       kilobits_per_second_, stats.loss * 100),
                .resuming = client_.status() == client::Status::resuming,
                .activity = "waiting for the world",
                .keys = {{"Esc", "quit"}}};
    if (const std::optional<PlayerContext> player = context()) {
        const Autopilot* autopilot = autopilot_ ? &*autopilot_ : nullptr;
        hud.title = fmt::format("{} in {}", display_name(player->self), hud.title.empty() ? "Helipad" : hud.title);
        hud.instruments = instruments_text(*player);
        hud.activity = activity_text(*player, autopilot);
        hud.prompt = prompt_text(*player, autopilot, client_.welcome().character().ride_reach());
        hud.keys = key_hints(*player, own_buttons(*player));
    }
    if (const std::string& room = client_.welcome().room(); !room.empty() && room != client_.welcome().world()) {
        hud.title += ", room " + printable(room);
    }
    return hud;
}

}  // namespace helipad::terminal
