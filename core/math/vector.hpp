#pragma once

#include <algorithm>
#include <cmath>

namespace helipad {

struct Vec2 {
    double x = 0, y = 0;
    friend bool operator==(const Vec2&, const Vec2&) = default;
};

constexpr Vec2 operator+(Vec2 a, Vec2 b) {
    return {a.x + b.x, a.y + b.y};
}
constexpr Vec2 operator-(Vec2 a, Vec2 b) {
    return {a.x - b.x, a.y - b.y};
}
constexpr Vec2 operator*(Vec2 v, double factor) {
    return {v.x * factor, v.y * factor};
}
constexpr double dot(Vec2 a, Vec2 b) {
    return a.x * b.x + a.y * b.y;
}
constexpr double cross(Vec2 a, Vec2 b) {
    return a.x * b.y - a.y * b.x;
}
inline double length(Vec2 v) {
    return std::hypot(v.x, v.y);
}

// Right-handed, +Y up, -Z forward.
struct Vec3 {
    double x = 0, y = 0, z = 0;
    friend bool operator==(const Vec3&, const Vec3&) = default;
};

inline constexpr Vec3 right_axis{1, 0, 0};
inline constexpr Vec3 up_axis{0, 1, 0};
inline constexpr Vec3 forward_axis{0, 0, -1};

constexpr Vec3 operator+(Vec3 a, Vec3 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
constexpr Vec3 operator-(Vec3 a, Vec3 b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
constexpr Vec3 operator-(Vec3 v) {
    return {-v.x, -v.y, -v.z};
}
constexpr Vec3 operator*(Vec3 v, double factor) {
    return {v.x * factor, v.y * factor, v.z * factor};
}
constexpr Vec3 operator/(Vec3 v, double divisor) {
    return {v.x / divisor, v.y / divisor, v.z / divisor};
}
constexpr Vec3& operator+=(Vec3& a, Vec3 b) {
    return a = a + b;
}
constexpr Vec3& operator-=(Vec3& a, Vec3 b) {
    return a = a - b;
}
constexpr double dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
constexpr Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
constexpr Vec3 lerp(Vec3 a, Vec3 b, double fraction) {
    return a + (b - a) * fraction;
}
inline double length(Vec3 v) {
    return std::sqrt(dot(v, v));
}
inline double distance(Vec3 a, Vec3 b) {
    return length(a - b);
}

// Zero stays zero.
inline Vec3 normalized(Vec3 v) {
    const double size = length(v);
    return size > 0 ? v / size : Vec3{};
}

// The horizontal part.
constexpr Vec3 horizontal(Vec3 v) {
    return {v.x, 0, v.z};
}

// A box along the world's axes.
struct Bounds {
    Vec3 min, max;
};

constexpr Bounds merged(const Bounds& a, const Bounds& b) {
    return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y), std::min(a.min.z, b.min.z)},
            {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y), std::max(a.max.z, b.max.z)}};
}

constexpr Bounds expanded(const Bounds& bounds, double margin) {
    return {bounds.min - Vec3{margin, margin, margin}, bounds.max + Vec3{margin, margin, margin}};
}

constexpr bool overlaps(const Bounds& a, const Bounds& b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.z <= b.max.z && b.min.z <= a.max.z && a.min.y <= b.max.y &&
           b.min.y <= a.max.y;
}

constexpr bool encloses(const Bounds& outer, const Bounds& inner) {
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           inner.max.x <= outer.max.x && inner.max.y <= outer.max.y && inner.max.z <= outer.max.z;
}

// Zero for a point inside.
inline double distance(const Bounds& bounds, Vec3 point) {
    return distance(
        point, Vec3{std::clamp(point.x, bounds.min.x, bounds.max.x), std::clamp(point.y, bounds.min.y, bounds.max.y),
                    std::clamp(point.z, bounds.min.z, bounds.max.z)});
}

}  // namespace helipad
