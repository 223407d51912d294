#include "server/formats/svg/svg_writer.hpp"

#include <iterator>
#include <numbers>
#include <utility>

#include <fmt/format.h>

#include "core/base/text.hpp"

namespace helipad::formats {
namespace {

// In pixels of the picture.
constexpr Vec2 max_drawing_size{1400, 1000};
constexpr double min_page_width = 480;
constexpr double page_margin = 48;
constexpr Vec2 letter_size{6.2, 12};
constexpr std::size_t max_labels = 300;

std::string escape_xml(std::string_view text) {
    std::string result;
    for (const char letter : printable(text)) {
        if (std::string_view("&<>\"'").find(letter) != std::string_view::npos) {
            result += fmt::format("&#{};", static_cast<int>(letter));
        } else {
            result += letter;
        }
        // XML has no way to write these two.
        if (result.ends_with("\xef\xbf\xbe") || result.ends_with("\xef\xbf\xbf")) result.back() = '\xbd';
    }
    return result;
}

// The greatest 1, 2 or 5 times a power of ten that does not exceed `most`.
double round_length(double most) {
    const double power = std::pow(10, std::floor(std::log10(most)));
    for (const double times : {5, 2})
        if (times * power <= most) return times * power;
    return power;
}

}  // namespace

SvgWriter::SvgWriter(const Rect& region, std::string_view title, std::string_view style_sheet)
    : region_(region), title_(escape_xml(title)), style_sheet_(style_sheet) {
    const Vec2 size = region.max - region.min;
    scale_ = std::min(max_drawing_size.x / std::max(size.x, 1.0), max_drawing_size.y / std::max(size.y, 1.0));
    page_ = {std::max(std::ceil(size.x * scale_ + 2 * page_margin), min_page_width),
             std::ceil(size.y * scale_ + 2 * page_margin)};
}

Vec2 SvgWriter::to_page(Vec2 metres) const {
    return (metres - region_.min) * scale_ + Vec2{page_margin, page_margin};
}

void SvgWriter::append_outline(std::string& path, std::span<const Vec2> points, bool closed) const {
    const auto tenths = [](double pixels) { return std::round(pixels * 10) / 10; };
    char command = 'M';
    for (const Vec2 point : points) {
        const Vec2 at = to_page(point);
        fmt::format_to(std::back_inserter(path), "{}{} {}", std::exchange(command, ' '), tenths(at.x), tenths(at.y));
    }
    if (closed && !points.empty()) path += 'z';
}

void SvgWriter::append_outline(std::string& path, const Shape2D& shape) const {
    std::vector<Vec2> points;
    const int steps = shape.radius == 0 ? 1 : static_cast<int>(std::clamp(shape.radius * scale_, 8.0, 48.0));
    for (const Vec2 corner : shape.corners) {
        for (int step = 0; step < steps; ++step) {
            const double angle = 2 * std::numbers::pi * step / steps;
            points.push_back(corner + Vec2{std::cos(angle), std::sin(angle)} * shape.radius);
        }
    }
    append_outline(path, Shape2D::convex(std::move(points)).corners, true);
}

void SvgWriter::add_path(std::string_view style, std::string_view data, std::string_view more) {
    if (!data.empty())
        fmt::format_to(std::back_inserter(shapes_), "<path class=\"{}\"{} d=\"{}\"/>\n", style, more, data);
}

void SvgWriter::add_label(std::string_view style, Vec2 at, std::string_view text) {
    if (label_rects_.size() == max_labels) return;
    const double half = letter_size.x * static_cast<double>(text.size()) / 2;
    Vec2 foot = to_page(at) - Vec2{0, 4};
    foot.x = std::max(std::min(foot.x, page_.x - half), half);
    const Rect room{foot - Vec2{half, letter_size.y}, foot + Vec2{half, 0}};
    const auto covered = [&](const Rect& other) {
        return other.min.x < room.max.x && room.min.x < other.max.x && other.min.y < room.max.y &&
               room.min.y < other.max.y;
    };
    if (std::ranges::any_of(label_rects_, covered)) return;
    label_rects_.push_back(room);
    labels_ += fmt::format("<text class=\"{}\" x=\"{:.0f}\" y=\"{:.0f}\" text-anchor=\"middle\">{}</text>\n", style,
                           foot.x, foot.y, escape_xml(text));
}

std::string SvgWriter::finish() const {
    const double metres = round_length(200 / scale_);
    const double line = page_.y - page_margin / 3;
    return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}">
<title>{2}</title>
<style>{3}</style>
<rect width="100%" height="100%" fill="white"/>
{4}{5}<text class="title" x="{6}" y="22">{2}</text>
<path class="scale" d="M{6} {7}v5h{8:.1f}v-5"/>
<text x="{9:.0f}" y="{10}">{11:g} m</text>
</svg>
)",
                       page_.x, page_.y, title_, style_sheet_, shapes_, labels_, page_margin, line - 5, metres * scale_,
                       page_margin + metres * scale_ + 6, line, metres);
}

}  // namespace helipad::formats
