#include <stdexcept>
#include <thread>
#include <unordered_map>

#include <ftxui/component/component.hpp>
#include <ftxui/component/loop.hpp>
#include <ftxui/component/screen_interactive.hpp>
#include <ftxui/dom/elements.hpp>
#include <unistd.h>

#include "client_sample/library/prediction.hpp"
#include "client_sample/terminal/commands/commands.hpp"
#include "client_sample/terminal/commands/process.hpp"
#include "client_sample/terminal/play/play_mode.hpp"
#include "core/base/text.hpp"

namespace helipad::terminal {
namespace {

constexpr Duration update_period = from_seconds(1.0 / 120);
constexpr Duration draw_period = from_seconds(1.0 / 30);

// On a terminal without true colour, FTXUI searches its palette for each colour that it is given.
class ColorCache {
public:
    ftxui::Color operator[](Rgb rgb) {
        const auto [entry, added] = colors_.try_emplace(rgb);
        if (added) entry->second = ftxui::Color::RGB(rgb >> 16U & 0xffU, rgb >> 8U & 0xffU, rgb & 0xffU);
        return entry->second;
    }

private:
    std::unordered_map<Rgb, ftxui::Color> colors_;
};

// Draws the map at whatever size the layout leaves it.
class MapNode final : public ftxui::Node {
public:
    MapNode(const PlayMode& game, ColorCache& colors) : game_(game), palette_(colors) {}

    void Render(ftxui::Screen& screen) override {
        const Canvas canvas = game_.draw_map(box_.x_max - box_.x_min + 1, box_.y_max - box_.y_min + 1);
        for (int row = 0; row < canvas.rows(); ++row) {
            for (int column = 0; column < canvas.columns(); ++column) {
                const Canvas::Glyph& glyph = canvas.at({column, row});
                ftxui::Pixel& pixel = screen.PixelAt(box_.x_min + column, box_.y_min + row);
                pixel.character = glyph.text;
                pixel.foreground_color = palette_[glyph.foreground];
                pixel.background_color = palette_[glyph.background];
                pixel.bold = glyph.written;
            }
        }
    }

private:
    const PlayMode& game_;
    ColorCache& palette_;
};

ftxui::Element lay_out(const PlayMode& game, ColorCache& colors) {
    using namespace ftxui;
    const HudText hud = game.hud_text();
    Elements keys;
    for (const KeyHint& hint : hud.keys) {
        keys.push_back(hbox({text(hint.keys) | bold | color(Color::Cyan), text(" " + hint.meaning)}));
    }
    const Element network =
        hud.resuming ? text(" connection lost, resuming… ") | bold | color(Color::Red) | inverted : text(hud.network);
    return vbox({
        hbox({text(hud.title) | bold | xflex, text(" "), network}),
        std::make_shared<MapNode>(game, colors) | flex,
        text(hud.instruments),
        hbox({text(hud.activity) | color(Color::Green), filler(),
              text(" " + hud.prompt) | bold | color(Color::Yellow) | xflex_shrink}),
        flexbox(std::move(keys), FlexboxConfig().SetGap(2, 0)),
    });
}

bool is_running(const client::Client& client) {
    return client.status() != client::Status::ended && !interrupted();
}

// The terminal is restored when the loop is destroyed. Until then FTXUI takes Ctrl-C and SIGTERM, and quits.
void show_game(client::Client& client) {
    PlayMode game(client);
    ColorCache colors;
    auto screen = ftxui::ScreenInteractive::Fullscreen();
    screen.TrackMouse(false);
    const auto on_event = [&](const ftxui::Event& event) {
        const std::optional<KeyPress> key = parse_key(event.input());
        if (!key) return false;
        if (key->action == KeyAction::quit) screen.Exit();
        game.press(*key, Clock::now());
        return true;
    };
    ftxui::Loop loop(&screen, ftxui::Renderer([&] { return lay_out(game, colors); }) | ftxui::CatchEvent(on_event));

    Time drawn;
    while (!loop.HasQuitted() && is_running(client)) {
        const Time now = Clock::now();
        game.update(now);
        if (now - drawn >= draw_period) {
            screen.PostEvent(ftxui::Event::Custom);
            drawn = now;
        }
        loop.RunOnce();
        std::this_thread::sleep_until(now + update_period);
    }
}

}  // namespace

void run_play(const client::Dialer& dialer, v1::Join join) {
    if (isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0) {
        throw std::runtime_error(
            "play needs a terminal for its input and output (with Docker, add -it); send and bots do not");
    }
    client::ClientOptions options{.join = std::move(join), .predictor = client::make_predictor()};
    const bool creates = options.join.has_create();
    client::Client client(dialer, std::move(options), Clock::now());
    while (client.status() == client::Status::joining && !interrupted()) {
        client.update(Clock::now());
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    if (creates && is_running(client)) {
        print_message("friends can join with --room " + printable(client.welcome().room()));
    }
    if (is_running(client)) show_game(client);

    if (client.status() != client::Status::ended) {
        leave_all({&client});
    } else if (client.ending().failed) {
        throw std::runtime_error(client.ending().reason);
    } else {
        print_message(client.ending().reason);
    }
}

}  // namespace helipad::terminal
