#include "client_sample/terminal/picture.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <ftxui/screen/string.hpp>

namespace helipad::terminal {

Rgb mix(Rgb from, Rgb to, double fraction) {
    Rgb mixed = 0;
    for (const unsigned shift : {16U, 8U, 0U}) {
        const double channel = std::lerp((from >> shift) & 0xffU, (to >> shift) & 0xffU, fraction);
        mixed |= static_cast<Rgb>(std::lround(channel)) << shift;
    }
    return mixed;
}

Rgb tint_of(const std::string& name) {
    return static_cast<Rgb>(std::hash<std::string>{}(name)) & white;
}

int width_of(const std::string& text) {
    return static_cast<int>(ftxui::Utf8ToGlyphs(text).size());
}

std::string shortened(const std::string& text, int columns) {
    const std::vector<std::string> pieces = ftxui::Utf8ToGlyphs(text);
    if (std::ssize(pieces) <= columns) return text;
    auto kept = static_cast<std::size_t>(std::max(columns - 1, 0));
    if (kept > 0 && pieces[kept].empty()) --kept;  // half of a wide character
    std::string start;
    for (std::size_t index = 0; index < kept; ++index) start += pieces[index];
    return start + "…";
}

Picture::Picture(int columns, int rows)
    : columns_(std::max(columns, 0)), rows_(std::max(rows, 0)), glyphs_(index_of({0, rows_})) {}

std::size_t Picture::index_of(Spot spot) const {
    return static_cast<std::size_t>(spot.row) * columns_ + spot.column;
}

bool Picture::contains(Spot spot) const {
    return spot.column >= 0 && spot.column < columns_ && spot.row >= 0 && spot.row < rows_;
}

bool Picture::write(Spot start, const std::string& text, Rgb ink) {
    std::vector<std::string> pieces = ftxui::Utf8ToGlyphs(text);
    const int end = start.column + static_cast<int>(pieces.size());
    for (Spot spot = start; spot.column < end; ++spot.column) {
        if (!contains(spot) || at(spot).written) return false;
    }
    for (std::string& piece : pieces) {
        Glyph& glyph = at(start);
        glyph = {std::move(piece), ink, mix(glyph.paper, black, 0.6), true};
        ++start.column;
    }
    return true;
}

}  // namespace helipad::terminal
