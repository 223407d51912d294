#include "client_sample/terminal/common/canvas.hpp"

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

int text_width(const std::string& text) {
    return static_cast<int>(ftxui::Utf8ToGlyphs(text).size());
}

std::string truncate_text(const std::string& text, int columns) {
    const std::vector<std::string> pieces = ftxui::Utf8ToGlyphs(text);
    if (std::ssize(pieces) <= columns) return text;
    auto kept = static_cast<std::size_t>(std::max(columns - 1, 0));
    if (kept > 0 && pieces[kept].empty()) --kept;  // half of a wide character
    std::string start;
    for (std::size_t index = 0; index < kept; ++index) start += pieces[index];
    return start + "…";
}

Canvas::Canvas(int columns, int rows)
    : columns_(std::max(columns, 0)), rows_(std::max(rows, 0)), glyphs_(index_of({0, rows_})) {}

std::size_t Canvas::index_of(ScreenPos pos) const {
    return static_cast<std::size_t>(pos.row) * columns_ + pos.column;
}

bool Canvas::contains(ScreenPos pos) const {
    return pos.column >= 0 && pos.column < columns_ && pos.row >= 0 && pos.row < rows_;
}

bool Canvas::write(ScreenPos start, const std::string& text, Rgb foreground) {
    std::vector<std::string> pieces = ftxui::Utf8ToGlyphs(text);
    const int end = start.column + static_cast<int>(pieces.size());
    for (ScreenPos pos = start; pos.column < end; ++pos.column) {
        if (!contains(pos) || at(pos).written) return false;
    }
    for (std::string& piece : pieces) {
        Glyph& glyph = at(start);
        glyph = {std::move(piece), foreground, mix(glyph.background, black, 0.6), true};
        ++start.column;
    }
    return true;
}

}  // namespace helipad::terminal
