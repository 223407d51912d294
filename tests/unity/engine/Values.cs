using System;
using Numerics = System.Numerics;

namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;

        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
    }

    public struct Quaternion
    {
        private const float Degree = MathF.PI / 180;

        public float x, y, z, w;

        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);

        private Quaternion(Numerics.Quaternion q) : this(q.X, q.Y, q.Z, q.W) { }

        public static Quaternion identity => new Quaternion(0, 0, 0, 1);

        public Vector3 eulerAngles
        {
            get
            {
                Vector3 forward = this * new Vector3(0, 0, 1);
                float roll = MathF.Atan2((this * new Vector3(1, 0, 0)).y, (this * new Vector3(0, 1, 0)).y);
                return new Vector3(Degrees(-MathF.Asin(forward.y)), Degrees(MathF.Atan2(forward.x, forward.z)),
                    Degrees(roll));
            }
        }

        private Numerics.Quaternion Value => new Numerics.Quaternion(x, y, z, w);

        // About z, then x, then y.
        public static Quaternion Euler(float x, float y, float z) =>
            new Quaternion(Numerics.Quaternion.CreateFromYawPitchRoll(y * Degree, x * Degree, z * Degree));

        public static Quaternion operator *(Quaternion a, Quaternion b) => new Quaternion(a.Value * b.Value);

        public static Vector3 operator *(Quaternion rotation, Vector3 point)
        {
            var turned = Numerics.Vector3.Transform(new Numerics.Vector3(point.x, point.y, point.z), rotation.Value);
            return new Vector3(turned.X, turned.Y, turned.Z);
        }

        private static float Degrees(float radians) => (radians / Degree + 360) % 360;
    }

    public struct Color
    {
        public float r, g, b, a;
    }

    public struct Color32
    {
        public byte r, g, b, a;

        public Color32(byte r, byte g, byte b, byte a) => (this.r, this.g, this.b, this.a) = (r, g, b, a);

        public static implicit operator Color(Color32 c) =>
            new Color { r = c.r / 255f, g = c.g / 255f, b = c.b / 255f, a = c.a / 255f };
    }

    public static class Mathf
    {
        public static float Clamp(float value, float min, float max) => Math.Clamp(value, min, max);
    }
}
