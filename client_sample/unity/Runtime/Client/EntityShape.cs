#nullable enable
using System.Collections.Generic;
using System.Numerics;
using Helipad.Interop;

namespace Helipad
{
    /// <summary>An entity's collider, in the entity's own space and Unity's axes.</summary>
    public sealed class EntityShape
    {
        internal unsafe EntityShape(in Shape native)
        {
            Type = Utf8.Decode(native.type);
            Size = Axes.Narrow(native.size);
            Radius = (float)native.radius;
            Height = (float)native.height;

            var vertices = new Vector3[native.vertex_count];
            for (int i = 0; i < vertices.Length; i++)
            {
                float* vertex = native.vertices + 3 * i;
                vertices[i] = Axes.Mirror(new Vector3(vertex[0], vertex[1], vertex[2]));
            }
            Vertices = vertices;

            // The server's triangles are counter-clockwise, so two corners of each change places.
            var triangles = new int[3 * native.triangle_count];
            for (int i = 0; i < triangles.Length; i += 3)
            {
                triangles[i] = (int)native.triangles[i];
                triangles[i + 1] = (int)native.triangles[i + 2];
                triangles[i + 2] = (int)native.triangles[i + 1];
            }
            Triangles = triangles;
        }

        /// <summary>"box", "sphere", "capsule", "cylinder", "convex" or "mesh".</summary>
        public string Type { get; }

        /// <summary>The size of a box.</summary>
        public Vector3 Size { get; }

        /// <summary>The radius of a sphere, a capsule or a cylinder.</summary>
        public float Radius { get; }

        /// <summary>The whole height of a capsule or a cylinder, along y.</summary>
        public float Height { get; }

        /// <summary>The vertices of a convex shape or a mesh.</summary>
        public IReadOnlyList<Vector3> Vertices { get; }

        /// <summary>Three vertex indexes for each triangle, clockwise from outside, as in Unity's meshes.</summary>
        public IReadOnlyList<int> Triangles { get; }
    }
}
