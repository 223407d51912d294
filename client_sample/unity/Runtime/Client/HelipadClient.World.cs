#nullable enable
using System;
using Helipad.Interop;

namespace Helipad
{
    // What the client knows of the world.
    public sealed unsafe partial class HelipadClient
    {
        private readonly ReusedArray<EntityState> entities = new();
        private readonly ReusedArray<uint> gone = new();
        private readonly ReusedArray<JointState> joints = new();
        private readonly ReusedArray<ControllerField> controllerFields = new();
        private string? publicStateJson;

        /// <summary>The server's tick at which the player's own body is shown.</summary>
        public double Tick { get; private set; }

        /// <summary>
        /// Everything in view, in order of id, with the player's own body predicted and the others interpolated. The
        /// next update overwrites it.
        /// </summary>
        public ReadOnlySpan<EntityState> Entities => entities.Items;

        /// <summary>The ids that the last update has removed. Handle these first, as a welcome may reuse ids.</summary>
        public ReadOnlySpan<uint> Gone => gone.Items;

        /// <summary>Whether the last update has changed <see cref="PublicStateJson"/>.</summary>
        public bool PublicStateChanged { get; private set; }

        /// <summary>What the world's scripts show to everyone, as a JSON object.</summary>
        public string PublicStateJson
        {
            get
            {
                if (publicStateJson != null) return publicStateJson;
                using ClientHandle.Lease lease = handle.Borrow();
                byte* json;
                Native.Check(Native.helipad_get_public_state(lease.Client, &json));
                return publicStateJson = Utf8.Decode(json);
            }
        }

        /// <summary>Finds one of the <see cref="Entities"/>.</summary>
        public bool TryGetEntity(uint id, out EntityState entity)
        {
            ReadOnlySpan<EntityState> rest = Entities;
            while (!rest.IsEmpty)
            {
                int middle = rest.Length / 2;
                entity = rest[middle];
                if (entity.Id == id) return true;
                rest = entity.Id < id ? rest.Slice(middle + 1) : rest.Slice(0, middle);
            }
            entity = default;
            return false;
        }

        /// <summary>Finds an entity as the server last reported it, neither predicted nor interpolated.</summary>
        public bool TryGetLatest(uint id, out EntityState entity)
        {
            Entity native;
            bool found = Native.Found(Native.helipad_get_latest(handle.Client, id, &native));
            entity = found ? new EntityState(native) : default;
            return found;
        }

        /// <summary>Describes an entity, or gives null if it is not in view. Each call makes a new object.</summary>
        public EntityDescription? GetDescription(uint id)
        {
            using ClientHandle.Lease lease = handle.Borrow();
            Description native;
            bool found = Native.Found(Native.helipad_get_description(lease.Client, id, &native));
            return found ? new EntityDescription(id, native) : null;
        }

        /// <summary>An entity's whole Description in the protocol's JSON, or null if it is not in view.</summary>
        public string? GetDescriptionJson(uint id)
        {
            using ClientHandle.Lease lease = handle.Borrow();
            byte* json;
            return Native.Found(Native.helipad_get_description_json(lease.Client, id, &json)) ?
                Utf8.Decode(json) : null;
        }

        /// <summary>The shared state of an entity in view, or with 0 of the world, as a JSON object.</summary>
        public string GetSharedJson(uint id)
        {
            using ClientHandle.Lease lease = handle.Borrow();
            byte* json;
            Native.Check(Native.helipad_get_shared(lease.Client, id, &json));
            return Utf8.Decode(json);
        }

        /// <summary>Reads the controller of a body that has one. The next call overwrites the result.</summary>
        public bool TryGetController(uint id, out ControllerState controller)
        {
            using ClientHandle.Lease lease = handle.Borrow();
            Controller native;
            bool found = Native.Found(Native.helipad_get_controller(lease.Client, id, &native));
            Span<ControllerField> fields = controllerFields.Reset(native.field_count);
            for (int i = 0; i < fields.Length; i++)
            {
                Interop.ControllerField field = native.fields[i];
                fields[i] = new ControllerField(names.Get(field.name), field.value, field.boolean != 0);
            }
            controller = new ControllerState((float)native.height, fields);
            return found;
        }

        /// <summary>The joints whose ends are in view, in order of id. The next call overwrites the result.</summary>
        public ReadOnlySpan<JointState> GetJoints()
        {
            using ClientHandle.Lease lease = handle.Borrow();
            Joints native;
            Native.Check(Native.helipad_get_joints(lease.Client, &native));
            Span<JointState> states = joints.Reset(native.joint_count);
            for (int i = 0; i < states.Length; i++) states[i] = new JointState(native.joints[i], names);
            return states;
        }

        /// <summary>The fixed scenery that the client holds, for a later <see cref="ClientOptions.Scenery"/>.</summary>
        public byte[] ExportScenery()
        {
            using ClientHandle.Lease lease = handle.Borrow();
            Bytes scenery;
            Native.Check(Native.helipad_get_scenery(lease.Client, &scenery));
            return new ReadOnlySpan<byte>(scenery.data, (int)scenery.size).ToArray();
        }

        private void ReadScene(Client client)
        {
            Scene scene;
            Native.Check(Native.helipad_get_scene(client, &scene));
            Tick = scene.tick;
            new ReadOnlySpan<uint>(scene.gone, (int)scene.gone_count).CopyTo(gone.Reset(scene.gone_count));
            Span<EntityState> states = entities.Reset(scene.entity_count);
            for (int i = 0; i < states.Length; i++) states[i] = new EntityState(scene.entities[i]);
        }
    }
}
