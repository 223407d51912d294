#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace helipad::terminal {

using Rgb = std::uint32_t;  // 0xRRGGBB

inline constexpr Rgb black = 0x000000;
inline constexpr Rgb white = 0xffffff;

Rgb mix(Rgb from, Rgb to, double fraction);

// A colour of its own for each name, to mix into another.
Rgb tint_of(const std::string& name);

// A place on the screen, from the top left.
struct Spot {
    int column = 0, row = 0;
    friend bool operator==(const Spot&, const Spot&) = default;
};

// A grid of coloured characters.
class Picture {
public:
    struct Glyph {
        std::string text = " ";  // empty after a character that is two columns wide
        Rgb ink = white;
        Rgb paper = black;
        bool written = false;  // by write(), which never writes over itself
    };

    Picture(int columns, int rows);

    [[nodiscard]] int columns() const { return columns_; }
    [[nodiscard]] int rows() const { return rows_; }
    [[nodiscard]] bool contains(Spot spot) const;
    [[nodiscard]] Glyph& at(Spot spot) { return glyphs_.at(index_of(spot)); }
    [[nodiscard]] const Glyph& at(Spot spot) const { return glyphs_.at(index_of(spot)); }

    // Writes on darkened paper, all of the text or none: false if it does not fit, or something is written there.
    bool write(Spot start, const std::string& text, Rgb ink);

private:
    [[nodiscard]] std::size_t index_of(Spot spot) const;

    int columns_, rows_;
    std::vector<Glyph> glyphs_;
};

// In columns.
int width_of(const std::string& text);
// Cut to fit, with an ellipsis.
std::string shortened(const std::string& text, int columns);

}  // namespace helipad::terminal
