#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/math/shape2d.hpp"

namespace helipad::formats {

// An SVG picture of a region given in metres, with y pointing down. Styles are classes of the style sheet.
class SvgWriter {
public:
    SvgWriter(const Rect& region, std::string_view title, std::string_view style_sheet);

    // These append to `path`, the data of an SVG path.
    void append_outline(std::string& path, std::span<const Vec2> points, bool closed) const;
    void append_outline(std::string& path, const Shape2D& shape) const;

    // `more` holds further attributes, as markup. An empty path is left out.
    void add_path(std::string_view style, std::string_view data, std::string_view more = {});
    // Left out where it would cover another label.
    void add_label(std::string_view style, Vec2 at, std::string_view text);

    // The size of one pixel of the picture.
    [[nodiscard]] double metres_per_pixel() const { return 1 / scale_; }
    // Returns the SVG text, with the title and a scale bar.
    [[nodiscard]] std::string finish() const;

private:
    [[nodiscard]] Vec2 to_page(Vec2 metres) const;

    Rect region_;
    double scale_;
    Vec2 page_;
    std::string title_, style_sheet_, shapes_, labels_;
    std::vector<Rect> label_rects_;
};

}  // namespace helipad::formats
