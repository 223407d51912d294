#nullable enable
using UnityEngine;
using Numerics = System.Numerics;

namespace Helipad.Components
{
    /// <summary>Converts between Unity's types and the client's. Both have Unity's axes.</summary>
    public static class Conversions
    {
        /// <summary>The same vector, as Unity's type.</summary>
        public static Vector3 ToUnity(this Numerics.Vector3 vector) => new Vector3(vector.X, vector.Y, vector.Z);

        /// <summary>The same rotation, as Unity's type.</summary>
        public static Quaternion ToUnity(this Numerics.Quaternion rotation) =>
            new Quaternion(rotation.X, rotation.Y, rotation.Z, rotation.W);

        /// <summary>The same vector, as the client's type.</summary>
        public static Numerics.Vector3 ToNumerics(this Vector3 vector) =>
            new Numerics.Vector3(vector.x, vector.y, vector.z);

        /// <summary>The same rotation, as the client's type.</summary>
        public static Numerics.Quaternion ToNumerics(this Quaternion rotation) =>
            new Numerics.Quaternion(rotation.x, rotation.y, rotation.z, rotation.w);
    }
}
