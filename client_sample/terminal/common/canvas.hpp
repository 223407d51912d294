#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace helipad::terminal {

using Rgb = std::uint32_t;  // 0xRRGGBB

inline constexpr Rgb black = 0x000000;
inline constexpr Rgb white = 0xffffff;

Rgb mix(Rgb from, Rgb to, double fraction);

// A colour hashed from a name, to mix into another.
Rgb tint_of(const std::string& name);

// A place on the screen, from the top left.
struct ScreenPos {
    int column = 0, row = 0;
    friend bool operator==(const ScreenPos&, const ScreenPos&) = default;
};

// A grid of coloured characters.
class Canvas {
public:
    struct Glyph {
        std::string text = " ";  // empty after a character that is two columns wide
        Rgb foreground = white;
        Rgb background = black;
        bool written = false;  // by write(), which never writes over itself
    };

    Canvas(int columns, int rows);

    [[nodiscard]] int columns() const { return columns_; }
    [[nodiscard]] int rows() const { return rows_; }
    [[nodiscard]] bool contains(ScreenPos pos) const;
    [[nodiscard]] Glyph& at(ScreenPos pos) { return glyphs_.at(index_of(pos)); }
    [[nodiscard]] const Glyph& at(ScreenPos pos) const { return glyphs_.at(index_of(pos)); }

    // Writes all of the text on a darkened background, or returns false if it does not fit or other text is there.
    bool write(ScreenPos start, const std::string& text, Rgb foreground);

private:
    [[nodiscard]] std::size_t index_of(ScreenPos pos) const;

    int columns_, rows_;
    std::vector<Glyph> glyphs_;
};

// In columns.
int text_width(const std::string& text);
// Cut to fit, with an ellipsis.
std::string truncate_text(const std::string& text, int columns);

}  // namespace helipad::terminal
