#include <stdexcept>
#include <thread>
#include <unordered_map>

#include <ftxui/component/component.hpp>
#include <ftxui/component/loop.hpp>
#include <ftxui/component/screen_interactive.hpp>
#include <ftxui/dom/elements.hpp>
#include <unistd.h>

#include "client_sample/library/prediction.hpp"
#include "client_sample/terminal/commands.hpp"
#include "client_sample/terminal/game.hpp"
#include "client_sample/terminal/process.hpp"
#include "protocol/text.hpp"

namespace helipad::terminal {
namespace {

constexpr Duration update_period = from_seconds(1.0 / 120);
constexpr Duration draw_period = from_seconds(1.0 / 30);

// On a terminal without true colour, FTXUI searches its palette for each colour that it is given.
class Palette {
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
    MapNode(const Game& game, Palette& palette) : game_(game), palette_(palette) {}

    void Render(ftxui::Screen& screen) override {
        const Picture picture = game_.map(box_.x_max - box_.x_min + 1, box_.y_max - box_.y_min + 1);
        for (int row = 0; row < picture.rows(); ++row) {
            for (int column = 0; column < picture.columns(); ++column) {
                const Picture::Glyph& glyph = picture.at({column, row});
                ftxui::Pixel& pixel = screen.PixelAt(box_.x_min + column, box_.y_min + row);
                pixel.character = glyph.text;
                pixel.foreground_color = palette_[glyph.ink];
                pixel.background_color = palette_[glyph.paper];
                pixel.bold = glyph.written;
            }
        }
    }

private:
    const Game& game_;
    Palette& palette_;
};

ftxui::Element lay_out(const Game& game, Palette& palette) {
    using namespace ftxui;
    const Panels panels = game.panels();
    Elements keys;
    for (const KeyHint& hint : panels.keys) {
        keys.push_back(hbox({text(hint.keys) | bold | color(Color::Cyan), text(" " + hint.meaning)}));
    }
    const Element network = panels.resuming ? text(" connection lost, resuming… ") | bold | color(Color::Red) | inverted
                                            : text(panels.network);
    return vbox({
        hbox({text(panels.title) | bold | xflex, text(" "), network}),
        std::make_shared<MapNode>(game, palette) | flex,
        text(panels.instruments),
        hbox({text(panels.activity) | color(Color::Green), filler(),
              text(" " + panels.prompt) | bold | color(Color::Yellow) | xflex_shrink}),
        flexbox(std::move(keys), FlexboxConfig().SetGap(2, 0)),
    });
}

bool goes_on(const client::Client& client) {
    return client.status() != client::Status::ended && !interrupted();
}

// The terminal is restored when the loop is destroyed. Until then FTXUI takes Ctrl-C and SIGTERM, and quits.
void show_game(client::Client& client) {
    Game game(client);
    Palette palette;
    auto screen = ftxui::ScreenInteractive::Fullscreen();
    screen.TrackMouse(false);
    const auto on_event = [&](const ftxui::Event& event) {
        const std::optional<Key> key = key_from(event.input());
        if (!key) return false;
        if (key->action == Action::quit) screen.Exit();
        game.press(*key, Clock::now());
        return true;
    };
    ftxui::Loop loop(&screen, ftxui::Renderer([&] { return lay_out(game, palette); }) | ftxui::CatchEvent(on_event));

    Time drawn;
    while (!loop.HasQuitted() && goes_on(client)) {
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
    if (creates && goes_on(client)) {
        tell("friends can join with --room " + protocol::printable(client.welcome().room()));
    }
    if (goes_on(client)) show_game(client);

    if (client.status() != client::Status::ended) {
        leave_together({&client});
    } else if (client.ending().failed) {
        throw std::runtime_error(client.ending().reason);
    } else {
        tell(client.ending().reason);
    }
}

}  // namespace helipad::terminal
