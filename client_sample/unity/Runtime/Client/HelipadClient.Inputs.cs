#nullable enable
using System;
using System.Numerics;
using Helipad.Interop;

namespace Helipad
{
    // What the player does. Any of it may be called in every frame, and before the join has been answered.
    public sealed unsafe partial class HelipadClient
    {
        // The server takes no longer name or value, so a valid one is encoded on the stack.
        private const int NameBytes = 256;
        private const int ValueBytes = 1024;

        /// <summary>Sets the movement, which holds until the next steer or until the player dismounts.</summary>
        /// <param name="x">To the right, from -1 to 1.</param>
        /// <param name="y">Forward, or up for a pilot, from -1 to 1.</param>
        /// <param name="yawDegrees">On foot, the heading, as in eulerAngles.y. By default the camera's.</param>
        /// <param name="axis">From -1 to 1, for a vehicle's script.</param>
        public void Steer(float x, float y, float? yawDegrees = null, float axis = 0)
        {
            double yaw = Axes.YawToServer(yawDegrees ?? 0);
            Native.Check(Native.helipad_steer(handle.Client, x, y, yawDegrees.HasValue ? &yaw : null, axis));
        }

        /// <summary>Sets the camera, which a helicopter turns to match. Only a spectator needs a position.</summary>
        public void Look(Quaternion rotation, Vector3? position = null)
        {
            Quat nativeRotation = Axes.ToServer(rotation);
            Vec3 nativePosition = Axes.ToServer(position ?? default);
            Native.Check(Native.helipad_look(handle.Client, &nativeRotation,
                position.HasValue ? &nativePosition : null));
        }

        /// <summary>Presses or releases a button of the world's controllers.</summary>
        /// <returns>False if the client has joined, and the world has no such button.</returns>
        public bool Hold(string button, bool down)
        {
            fixed (byte* name = Utf8.Encode(button, stackalloc byte[NameBytes]))
                return Native.Found(Native.helipad_hold(handle.Client, name, Convert.ToByte(down)));
        }

        /// <summary>Presses the button "jump" once.</summary>
        public void Jump() => Native.Check(Native.helipad_jump(handle.Client));

        /// <summary>Boards a vehicle, by default the nearest in reach.</summary>
        public void Ride(uint vehicle = 0) => Native.Check(Native.helipad_ride(handle.Client, vehicle));

        /// <summary>Leaves the seat.</summary>
        public void Dismount() => Native.Check(Native.helipad_dismount(handle.Client));

        /// <summary>Calls an entity's onInteract, by default that of the nearest in reach.</summary>
        public void Interact(uint entity = 0) => Native.Check(Native.helipad_interact(handle.Client, entity));

        /// <summary>Picks up an entity, by default the nearest in reach.</summary>
        public void Grab(uint entity = 0) => Native.Check(Native.helipad_grab(handle.Client, entity));

        /// <summary>Drops what the character holds.</summary>
        public void Release() => Native.Check(Native.helipad_release(handle.Client));

        /// <summary>Presses or releases the button of what the character holds.</summary>
        public void Use(bool down) => Native.Check(Native.helipad_use(handle.Client, Convert.ToByte(down)));

        /// <summary>Changes the name that all clients see. Saves keep to the name of the join.</summary>
        public void Rename(string name)
        {
            fixed (byte* text = Utf8.Encode(name, stackalloc byte[NameBytes]))
                Native.Check(Native.helipad_rename(handle.Client, text));
        }

        /// <summary>Sends a message to an entity's script, or with 0 to the world's script.</summary>
        public void SendTo(uint entity, string type, string? valueJson = null)
        {
            fixed (byte* name = Utf8.Encode(type, stackalloc byte[NameBytes]))
            fixed (byte* value = Utf8.Encode(valueJson, stackalloc byte[ValueBytes]))
                Native.Check(Native.helipad_send_to(handle.Client, entity, name, value));
        }

        /// <summary>Asks which cells of a tile layer a shape overlaps.</summary>
        /// <param name="id">Any number. The <see cref="ServerEventType.TileAnswer"/> has the same.</param>
        /// <param name="layer">The name of the tile layer.</param>
        /// <param name="shape">What to test.</param>
        /// <param name="position">In the pixels of the layer's plane, with y down.</param>
        /// <param name="radians">Turns the shape from the plane's x towards its y.</param>
        public void QueryTiles(uint id, string layer, in TileShape shape, Vector2 position, float radians = 0)
        {
            fixed (byte* layerName = Utf8.Encode(layer, stackalloc byte[NameBytes]))
            fixed (byte* shapeName = Utf8.Encode(shape.Type, stackalloc byte[NameBytes]))
            fixed (double* points = shape.Coordinates)
            {
                var query = new TileQuery
                {
                    id = id,
                    layer = layerName,
                    shape = shapeName,
                    x = position.X,
                    y = position.Y,
                    rotation = radians,
                    radius = shape.Radius,
                    width = shape.Size.X,
                    height = shape.Size.Y,
                    points = points,
                    point_count = (uint)(shape.Coordinates?.Length ?? 0) / 2,
                };
                Native.Check(Native.helipad_query_tiles(handle.Client, &query));
            }
        }
    }
}
