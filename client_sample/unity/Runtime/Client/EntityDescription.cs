#nullable enable
using Helipad.Interop;

namespace Helipad
{
    /// <summary>What rarely changes about an entity.</summary>
    public sealed class EntityDescription
    {
        internal unsafe EntityDescription(uint id, in Description native)
        {
            Id = id;
            Name = Utf8.Decode(native.name);
            Kind = Utf8.Decode(native.kind);
            DataJson = Utf8.Decode(native.data);
            Parent = native.parent;
            Color = native.color < 0 ? null : native.color;
            SeatCount = (int)native.seat_count;
            Shape = new EntityShape(native.shape);
        }

        /// <summary>The entity that this describes.</summary>
        public uint Id { get; }

        /// <summary>Its name in the world, or a player's name.</summary>
        public string Name { get; }

        /// <summary>"solid", "platform", "crate", "helicopter", "mob", "trigger" or "character".</summary>
        public string Kind { get; }

        /// <summary>The game's own data as JSON, or "null".</summary>
        public string DataJson { get; }

        /// <summary>The entity that it is a part of, or 0.</summary>
        public uint Parent { get; }

        /// <summary>0xRRGGBB, if it has a colour.</summary>
        public int? Color { get; }

        /// <summary>How many characters can ride it.</summary>
        public int SeatCount { get; }

        /// <summary>Its collider.</summary>
        public EntityShape Shape { get; }
    }
}
