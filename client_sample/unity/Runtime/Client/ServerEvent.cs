#nullable enable
using Helipad.Interop;

namespace Helipad
{
    /// <summary>Each type names the members of <see cref="ServerEvent"/> that it sets.</summary>
    public enum ServerEventType
    {
        /// <summary>Something from a later server.</summary>
        Other = 0,
        /// <summary>After a join, resume, reload or move. Entity is your character, and Name is the room.</summary>
        Welcome = 1,
        /// <summary>Planes, paths, tiles or descriptions have arrived, or the view has changed.</summary>
        Scenery = 2,
        /// <summary>Entity is the player, and Other is the vehicle.</summary>
        Boarded = 3,
        /// <summary>Entity is the player, and Other is the vehicle.</summary>
        Dismounted = 4,
        /// <summary>Entity is the player, and Other is the mob.</summary>
        MobHit = 5,
        /// <summary>Entity has entered the tile Name, whose data is ValueJson.</summary>
        TileEntered = 6,
        /// <summary>Entity has left the tile Name, whose data is ValueJson.</summary>
        TileLeft = 7,
        /// <summary>Entity is the sender, or 0 for the world. Name is the type, and ValueJson the argument.</summary>
        ScriptMessage = 8,
        /// <summary>Entity is the one whose code the client should run.</summary>
        PlayerScript = 9,
        /// <summary>Other is the query's id. The cells are in <see cref="HelipadClient.GetEventJson"/>.</summary>
        TileAnswer = 10,
        /// <summary>Name is the kind of message that the server has refused, and Detail says why.</summary>
        Refusal = 11,
        /// <summary>Other is a <see cref="GoodbyeReason"/>, and Detail has it in words.</summary>
        Goodbye = 12,
        /// <summary>Entity is 0 for the world. ValueJson has the changed keys, with null for a removed one.</summary>
        SharedChanged = 13,
    }

    /// <summary>A message from the server.</summary>
    public readonly struct ServerEvent
    {
        internal unsafe ServerEvent(in Event native, int index, NameCache names)
        {
            Type = native.type;
            Entity = native.entity;
            Other = native.other;
            Name = names.Get(native.name);
            ValueJson = Utf8.Decode(native.value);
            Detail = Utf8.Decode(native.detail);
            Index = index;
        }

        /// <summary>What has happened. It says what the other members mean.</summary>
        public ServerEventType Type { get; }

        /// <summary>The id of the entity that it is about, or 0.</summary>
        public uint Entity { get; }

        /// <summary>A second id or number, or 0.</summary>
        public uint Other { get; }

        /// <summary>A name, or "".</summary>
        public string Name { get; }

        /// <summary>A script's value as JSON, or "null".</summary>
        public string ValueJson { get; }

        /// <summary>A text for people to read, or "".</summary>
        public string Detail { get; }

        /// <summary>Its place in <see cref="HelipadClient.Events"/>.</summary>
        public int Index { get; }
    }
}
