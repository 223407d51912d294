#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/geometry/shape2d.hpp"

namespace helipad::formats {

// An SVG picture of a region given in metres, with y pointing down. Styles are classes of the style sheet.
class Svg {
public:
    Svg(const Rect& region, std::string_view title, std::string_view style_sheet);

    // Each appends to the data of a path.
    void trace(std::string& path, std::span<const Vec2> points, bool closed) const;
    void trace(std::string& path, const Shape2D& shape) const;

    // `more` holds further attributes, as markup. An empty path is left out.
    void path(std::string_view style, std::string_view data, std::string_view more = {});
    // Left out where it would cover another label.
    void label(std::string_view style, Vec2 at, std::string_view text);

    // Metres to a pixel of the picture.
    [[nodiscard]] double pixel() const { return 1 / scale_; }
    // With the title and a scale bar.
    [[nodiscard]] std::string finish() const;

private:
    [[nodiscard]] Vec2 on_page(Vec2 metres) const;

    Rect region_;
    double scale_;
    Vec2 page_;
    std::string title_, style_sheet_, shapes_, labels_;
    std::vector<Rect> labelled_;
};

}  // namespace helipad::formats
