#nullable enable
using System;
using System.Numerics;

namespace Helipad
{
    /// <summary>The shape of a tile query. Its lengths are in the pixels of the layer's plane, with y down.</summary>
    public readonly struct TileShape
    {
        private TileShape(string type, float radius = 0, Vector2 size = default, double[]? coordinates = null) =>
            (Type, Radius, Size, Coordinates) = (type, radius, size, coordinates);

        internal string? Type { get; }
        internal float Radius { get; }
        internal Vector2 Size { get; }
        internal double[]? Coordinates { get; }

        /// <summary>A circle around the query's position.</summary>
        public static TileShape Circle(float radius) => new TileShape("circle", radius);

        /// <summary>A rectangle around the query's position.</summary>
        public static TileShape Rectangle(float width, float height) =>
            new TileShape("rectangle", size: new Vector2(width, height));

        /// <summary>An upright capsule around the query's position.</summary>
        public static TileShape Capsule(float radius, float height) =>
            new TileShape("capsule", radius, new Vector2(0, height));

        /// <summary>A convex polygon, whose corners are relative to the query's position.</summary>
        public static TileShape Convex(ReadOnlySpan<Vector2> corners)
        {
            var coordinates = new double[2 * corners.Length];
            for (int i = 0; i < corners.Length; i++)
                (coordinates[2 * i], coordinates[2 * i + 1]) = (corners[i].X, corners[i].Y);
            return new TileShape("convex", coordinates: coordinates);
        }
    }
}
