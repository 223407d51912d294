#nullable enable

// The structs of helipad.h, under the header's own names. A bool is a byte, so that no struct needs marshalling.

#pragma warning disable CS0649 // The native library assigns these fields.

namespace Helipad.Interop
{
    internal struct Vec3
    {
        public double x, y, z;
    }

    internal struct Quat
    {
        public double x, y, z, w;
    }

    internal unsafe struct Bytes
    {
        public byte* data;
        public uint size;
    }

    internal struct Client
    {
        public uint id;
    }

    internal struct LinkConditions
    {
        public double delay, jitter, loss;
    }

    internal unsafe struct Options
    {
        public uint interface_version;
        public byte* name, display_name, data, room, create, password, token, resume_token;
        public ulong notices_received;
        public Bytes scenery;
        public byte spectate, no_prediction, room_info;
        public LinkConditions link;
    }

    internal enum CommandType
    {
        Open = 1,
        Send = 2,
        Close = 3,
    }

    internal struct Command
    {
        public CommandType type;
        public uint socket;
        public Bytes packet;
    }

    internal unsafe struct TileQuery
    {
        public uint id;
        public byte* layer, shape;
        public double x, y, rotation, scale, radius, width, height;
        public double* points;
        public uint point_count;
    }

    internal unsafe struct Event
    {
        public ServerEventType type;
        public uint entity, other;
        public byte* name, value, detail;
    }

    internal unsafe struct Update
    {
        public ClientState state;
        public Command* commands;
        public uint command_count;
        public Event* events;
        public uint event_count;
        public byte public_state_changed;
    }

    internal struct Entity
    {
        public Vec3 position;
        public Quat rotation;
        public Vec3 velocity, spin;
        public double progress;
        public uint id, changes, carrier;
        public int seat;
        public Stance stance;
        public uint teleports;
    }

    internal unsafe struct Scene
    {
        public double tick;
        public Entity* entities;
        public uint entity_count;
        public uint* gone;
        public uint gone_count;
    }

    internal unsafe struct Shape
    {
        public byte* type;
        public Vec3 size;
        public double radius, height;
        public float* vertices;
        public uint vertex_count;
        public uint* triangles;
        public uint triangle_count;
    }

    internal unsafe struct Description
    {
        public byte* name, kind, data;
        public uint parent;
        public int color;
        public uint seat_count;
        public Shape shape;
    }

    internal unsafe struct ControllerField
    {
        public byte* name;
        public double value;
        public byte boolean;
    }

    internal unsafe struct Controller
    {
        public double height;
        public ControllerField* fields;
        public uint field_count;
    }

    internal unsafe struct Joint
    {
        public byte* name, type;
        public uint id, a, b;
        public Vec3 anchor_a, anchor_b;
        public double length;
    }

    internal unsafe struct Joints
    {
        public Joint* joints;
        public uint joint_count;
    }

    internal unsafe struct Status
    {
        public ClientState state;
        public uint entity, body, tick_rate;
        public byte* world, room, resume_token;
        public ulong notices_received;
        public byte scenery_complete, failed;
        public GoodbyeReason goodbye_reason;
        public byte* ending;
    }

    internal struct Stats
    {
        public double round_trip, loss, last_correction;
        public ulong corrections, bytes_received, snapshots, snapshot_tick, corrupt_packets, resumes, notices_lost;
    }
}
