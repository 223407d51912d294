#nullable enable
using System;
using System.Numerics;
using Helipad.Interop;

namespace Helipad
{
    /// <summary>What a character is doing.</summary>
    public enum Stance
    {
        /// <summary>The entity is not a character.</summary>
        None = 0,
        /// <summary>It stands or walks.</summary>
        Grounded = 1,
        /// <summary>It jumps or falls.</summary>
        Airborne = 2,
        /// <summary>It is on a ladder.</summary>
        Climbing = 3,
        /// <summary>It is in a vehicle.</summary>
        Seated = 4,
    }

    /// <summary>How an entity differs from the previous update.</summary>
    [Flags]
    public enum EntityChanges
    {
        /// <summary>It is as it was.</summary>
        None = 0,
        /// <summary>It has come into view. It is then also described and moved.</summary>
        Appeared = 1,
        /// <summary>It has a new description.</summary>
        Described = 2,
        /// <summary>It has a new position or rotation.</summary>
        Moved = 4,
        /// <summary>Do not smooth this move.</summary>
        Teleported = 8,
    }

    /// <summary>Where an entity is, in world space and Unity's axes.</summary>
    public readonly struct EntityState
    {
        internal EntityState(in Entity native)
        {
            Id = native.id;
            Position = Axes.FromServer(native.position);
            Rotation = Axes.FromServer(native.rotation);
            Velocity = Axes.FromServer(native.velocity);
            AngularVelocity = Axes.MirrorSpin(Axes.Narrow(native.spin));
            Progress = native.progress;
            Changes = (EntityChanges)native.changes;
            Carrier = native.carrier;
            Seat = native.seat;
            Stance = native.stance;
        }

        /// <summary>After a welcome, an id may belong to another entity.</summary>
        public uint Id { get; }

        /// <summary>The centre of its shape, or a character's feet.</summary>
        public Vector3 Position { get; }

        /// <summary>It faces along its own +Z.</summary>
        public Quaternion Rotation { get; }

        /// <summary>In metres a second.</summary>
        public Vector3 Velocity { get; }

        /// <summary>In radians a second. It is known only for an entity that moves by a rule, and its riders.</summary>
        public Vector3 AngularVelocity { get; }

        /// <summary>A path follower's distance along its path, and otherwise NaN.</summary>
        public double Progress { get; }

        /// <summary>How it differs from the previous update.</summary>
        public EntityChanges Changes { get; }

        /// <summary>The deck, vehicle or character that carries it, or 0.</summary>
        public uint Carrier { get; }

        /// <summary>0 is the pilot's seat, and -1 is none.</summary>
        public int Seat { get; }

        /// <summary>What it is doing, if it is a character.</summary>
        public Stance Stance { get; }
    }
}
