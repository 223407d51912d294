#nullable enable
using System.Numerics;
using Helipad.Interop;

namespace Helipad
{
    /// <summary>A joint between two entities, with what you need to draw a rope.</summary>
    public readonly struct JointState
    {
        internal unsafe JointState(in Joint native, NameCache names)
        {
            Id = native.id;
            Name = names.Get(native.name);
            Type = names.Get(native.type);
            A = native.a;
            B = native.b;
            AnchorA = Axes.FromServer(native.anchor_a);
            AnchorB = Axes.FromServer(native.anchor_b);
            Length = (float)native.length;
        }

        /// <summary>Joints are numbered apart from entities.</summary>
        public uint Id { get; }

        /// <summary>Its name in the world.</summary>
        public string Name { get; }

        /// <summary>"rope", "hinge", "slider", "ball" or "fixed".</summary>
        public string Type { get; }

        /// <summary>The entity at one end, or 0 if that end is fixed in the world.</summary>
        public uint A { get; }

        /// <summary>The entity at the other end.</summary>
        public uint B { get; }

        /// <summary>Where it is fixed, relative to <see cref="A"/>.</summary>
        public Vector3 AnchorA { get; }

        /// <summary>Where it is fixed, relative to <see cref="B"/>.</summary>
        public Vector3 AnchorB { get; }

        /// <summary>A rope is slack while its anchors are closer than this.</summary>
        public float Length { get; }
    }
}
