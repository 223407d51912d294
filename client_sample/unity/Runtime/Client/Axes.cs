#nullable enable
using System;
using System.Numerics;
using Helipad.Interop;

namespace Helipad
{
    /// <summary>
    /// Converts between the server's axes, where -Z is forward, and Unity's, where +Z is. Each method works in both
    /// directions. You need them only for the protocol's JSON, because this library and scripts have Unity's axes.
    /// </summary>
    public static class Axes
    {
        /// <summary>Converts a position, a direction or a velocity.</summary>
        public static Vector3 Mirror(Vector3 vector) => new Vector3(vector.X, vector.Y, -vector.Z);

        /// <summary>Converts a rotation.</summary>
        public static Quaternion Mirror(Quaternion rotation) =>
            new Quaternion(-rotation.X, -rotation.Y, rotation.Z, rotation.W);

        /// <summary>Converts an angular velocity or a torque.</summary>
        public static Vector3 MirrorSpin(Vector3 spin) => -Mirror(spin);

        internal static Vector3 Narrow(in Vec3 vector) =>
            new Vector3((float)vector.x, (float)vector.y, (float)vector.z);

        internal static Vector3 FromServer(in Vec3 vector) => Mirror(Narrow(vector));

        internal static Quaternion FromServer(in Quat rotation) =>
            Mirror(new Quaternion((float)rotation.x, (float)rotation.y, (float)rotation.z, (float)rotation.w));

        internal static Vec3 ToServer(Vector3 vector)
        {
            Vector3 mirrored = Mirror(vector);
            return new Vec3 { x = mirrored.X, y = mirrored.Y, z = mirrored.Z };
        }

        internal static Quat ToServer(Quaternion rotation)
        {
            Quaternion mirrored = Mirror(rotation);
            return new Quat { x = mirrored.X, y = mirrored.Y, z = mirrored.Z, w = mirrored.W };
        }

        // A positive yaw turns right in Unity, and left on the server.
        internal static double YawToServer(float degrees) => -degrees * Math.PI / 180;
    }
}
