#include "server/formats/spawn_search/column_grid.hpp"

#include <limits>
#include <utility>

#include "server/formats/world_file/mesh_tools.hpp"

namespace helipad::formats {
namespace {

constexpr double touch_tolerance = 1e-4;
// Bounds the time that many huge shapes can take.
constexpr std::size_t max_column_visits = 8'000'000;

std::uint32_t cells_across(double metres, double cell) {
    return static_cast<std::uint32_t>(std::max(std::ceil(metres / cell - touch_tolerance), 1.0));
}

// Seen from above, whether an edge of the triangle has the whole square on its outer side.
bool misses_square(const std::array<Vec3, 3>& corners, Vec3 middle, double half) {
    for (std::size_t i = 0; i < 3; ++i) {
        const Vec3 edge = corners.at((i + 1) % 3) - corners.at(i);
        const Vec3 side{edge.z, 0, -edge.x};
        const double inner = dot(side, corners.at((i + 2) % 3) - corners.at(i));
        const double here = dot(side, middle - corners.at(i));
        const double reach = half * (std::abs(side.x) + std::abs(side.z));
        if (here + reach < std::min(inner, 0.0) || here - reach > std::max(inner, 0.0)) return true;
    }
    return false;
}

}  // namespace

void ColumnGrid::SolidSpan::merge(const SolidSpan& other) {
    if (other.top > top + touch_tolerance) {
        standable = other.standable;
    } else if (other.top > top - touch_tolerance) {
        standable = standable || other.standable;
    }
    bottom = std::min(bottom, other.bottom);
    top = std::max(top, other.top);
}

ColumnGrid::ColumnGrid(const Bounds& window, double cell, double min_normal_y)
    : window_(window),
      cell_size_(cell),
      min_normal_y_(min_normal_y),
      width_(cells_across(window.max.x - window.min.x, cell)),
      depth_(cells_across(window.max.z - window.min.z, cell)),
      spans_(std::size_t{width_} * depth_),
      last_solid_(spans_.size()) {}

template <typename Visit>
void ColumnGrid::for_each_column(const Bounds& box, const Visit& visit) {
    if (!overlaps(box, window_) || column_visits_ > max_column_visits) return;
    const auto number = [&](double metres, std::uint32_t count) {
        return static_cast<std::uint32_t>(std::clamp(metres / cell_size_, 0.0, count - 1.0));
    };
    const Vec3 from = box.min - window_.min;
    const Vec3 to = box.max - window_.min;
    const std::uint32_t last_x = number(to.x, width_);
    const std::uint32_t last_z = number(to.z, depth_);
    for (std::uint32_t z = number(from.z, depth_); z <= last_z; ++z) {
        for (std::uint32_t x = number(from.x, width_); x <= last_x; ++x) {
            ++column_visits_;
            visit(z * width_ + x);
        }
    }
}

void ColumnGrid::add(std::uint32_t column, const SolidSpan& span, std::uint32_t solid) {
    std::vector<SolidSpan>& spans = spans_[column];
    const bool same_solid = std::exchange(last_solid_[column], solid) == solid && solid != 0;
    if (same_solid || (!spans.empty() && span.bottom <= spans.back().top + touch_tolerance &&
                       spans.back().bottom <= span.top + touch_tolerance)) {
        spans.back().merge(span);
    } else {
        spans.push_back(span);
    }
}

void ColumnGrid::add_box(const Bounds& box, bool standable) {
    for_each_column(box, [&](std::uint32_t column) { add(column, {box.min.y, box.max.y, standable}, 0); });
}

void ColumnGrid::add_triangle(const std::array<Vec3, 3>& corners, bool standable, std::uint32_t solid) {
    const Bounds box = bounds_around(corners);
    const Vec3 normal = normalized(cross(corners[1] - corners[0], corners[2] - corners[0]));
    for_each_column(box, [&](std::uint32_t column) {
        const Vec3 middle = column_centre(column, corners[0].y);
        if (misses_square(corners, middle, cell_size_ / 2)) return;
        SolidSpan span{box.min.y, box.max.y, standable && normal.y >= min_normal_y_};
        if (std::abs(normal.y) > touch_tolerance) {
            const double height = middle.y - dot(normal, middle - corners[0]) / normal.y;
            const double rise = cell_size_ / 2 * (std::abs(normal.x) + std::abs(normal.z)) / std::abs(normal.y);
            span.bottom = std::clamp(height - rise, box.min.y, box.max.y);
            span.top = std::clamp(height + rise, box.min.y, box.max.y);
        }
        add(column, span, solid);
    });
}

void ColumnGrid::add_mesh(const Mesh& mesh, const Pose& pose, bool convex, bool standable) {
    const std::uint32_t solid = convex ? ++solids_ : 0;
    for (const auto& [a, b, c] : mesh.triangles)
        add_triangle({pose * mesh.vertices[a], pose * mesh.vertices[b], pose * mesh.vertices[c]}, standable, solid);
}

std::vector<ColumnGrid::OpenSpan> ColumnGrid::open_spans(double height) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    std::vector<OpenSpan> found;
    for (std::uint32_t column = 0; column < spans_.size(); ++column) {
        std::ranges::stable_sort(spans_[column], {}, &SolidSpan::bottom);
        SolidSpan below{-infinity, -infinity};
        const auto leave = [&](double ceiling) {
            // What lies above the window is not known.
            found.push_back({column, below.top, ceiling, below.standable && below.top + height <= window_.max.y});
        };
        for (const SolidSpan& span : spans_[column]) {
            if (span.bottom - below.top >= height) leave(span.bottom);
            below.merge(span);
        }
        leave(infinity);
    }
    return found;
}

std::vector<ColumnGrid::OpenSpan> ColumnGrid::open_spans(double height, ColumnGrid& one_way_tops) {
    const std::vector<OpenSpan> tops = one_way_tops.open_spans(height);
    const auto key = [](const OpenSpan& gap) { return std::pair(gap.column, gap.floor); };
    std::vector<OpenSpan> found;
    for (const OpenSpan& gap : open_spans(height)) {
        found.push_back(gap);
        auto top = std::ranges::upper_bound(tops, key(gap), {}, key);
        for (; top != tops.end() && top->column == gap.column && top->floor + height <= gap.ceiling; ++top)
            if (top->standable) found.push_back({gap.column, top->floor, gap.ceiling, true});
    }
    return found;
}

std::vector<std::uint32_t> ColumnGrid::neighbours(std::uint32_t column) const {
    std::vector<std::uint32_t> others;
    others.reserve(4);
    if (column % width_ > 0) others.push_back(column - 1);
    if (column % width_ + 1 < width_) others.push_back(column + 1);
    if (column >= width_) others.push_back(column - width_);
    if (column + width_ < spans_.size()) others.push_back(column + width_);
    return others;
}

Vec3 ColumnGrid::column_centre(std::uint32_t column, double height) const {
    const std::uint32_t row = column / width_;
    return {window_.min.x + (column % width_ + 0.5) * cell_size_, height, window_.min.z + (row + 0.5) * cell_size_};
}

}  // namespace helipad::formats
