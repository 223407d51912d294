#nullable enable
using System.Runtime.InteropServices;

namespace Helipad.Interop
{
    /// <summary>The functions of helipad.h that this library calls.</summary>
    internal static unsafe class Native
    {
        public const uint InterfaceVersion = 1;
        private const string Library = "helipad";

        /// <summary>Throws unless the call has succeeded.</summary>
        public static void Check(ResultCode result)
        {
            if (result != ResultCode.Ok) throw new HelipadException(result, Utf8.Decode(helipad_last_error()));
        }

        /// <summary>Like <see cref="Check"/>, but something that is not found is no error.</summary>
        public static bool Found(ResultCode result)
        {
            if (result == ResultCode.NotFound) return false;
            Check(result);
            return true;
        }

        [DllImport(Library)]
        public static extern byte* helipad_version();

        [DllImport(Library)]
        public static extern byte* helipad_last_error();

        [DllImport(Library)]
        public static extern ResultCode helipad_create(Options* options, Client* client);

        [DllImport(Library)]
        public static extern ResultCode helipad_destroy(Client client);

        [DllImport(Library)]
        public static extern ResultCode helipad_socket_opened(Client client, uint socket);

        [DllImport(Library)]
        public static extern ResultCode helipad_socket_received(Client client, uint socket, byte* packet, uint size);

        [DllImport(Library)]
        public static extern ResultCode helipad_socket_closed(Client client, uint socket, byte* reason);

        [DllImport(Library)]
        public static extern ResultCode helipad_socket_rejected(Client client, uint socket, byte* reason);

        [DllImport(Library)]
        public static extern ResultCode helipad_steer(Client client, double x, double y, double* yaw, double axis);

        [DllImport(Library)]
        public static extern ResultCode helipad_look(Client client, Quat* rotation, Vec3* position);

        [DllImport(Library)]
        public static extern ResultCode helipad_hold(Client client, byte* button, byte down);

        [DllImport(Library)]
        public static extern ResultCode helipad_jump(Client client);

        [DllImport(Library)]
        public static extern ResultCode helipad_ride(Client client, uint vehicle);

        [DllImport(Library)]
        public static extern ResultCode helipad_dismount(Client client);

        [DllImport(Library)]
        public static extern ResultCode helipad_interact(Client client, uint entity);

        [DllImport(Library)]
        public static extern ResultCode helipad_grab(Client client, uint entity);

        [DllImport(Library)]
        public static extern ResultCode helipad_release(Client client);

        [DllImport(Library)]
        public static extern ResultCode helipad_use(Client client, byte down);

        [DllImport(Library)]
        public static extern ResultCode helipad_send_to(Client client, uint entity, byte* type, byte* value);

        [DllImport(Library)]
        public static extern ResultCode helipad_rename(Client client, byte* name);

        [DllImport(Library)]
        public static extern ResultCode helipad_query_tiles(Client client, TileQuery* query);

        [DllImport(Library)]
        public static extern ResultCode helipad_leave(Client client);

        [DllImport(Library)]
        public static extern ResultCode helipad_update(Client client, double now, Update* update);

        [DllImport(Library)]
        public static extern ResultCode helipad_get_event_json(Client client, uint index, byte** json);

        [DllImport(Library)]
        public static extern ResultCode helipad_get_scene(Client client, Scene* scene);

        [DllImport(Library)]
        public static extern ResultCode helipad_get_latest(Client client, uint id, Entity* entity);

        [DllImport(Library)]
        public static extern ResultCode helipad_get_description(Client client, uint id, Description* description);

        [DllImport(Library)]
        public static extern ResultCode helipad_get_description_json(Client client, uint id, byte** json);

        [DllImport(Library)]
        public static extern ResultCode helipad_get_controller(Client client, uint id, Controller* controller);

        [DllImport(Library)]
        public static extern ResultCode helipad_get_public_state(Client client, byte** json);

        [DllImport(Library)]
        public static extern ResultCode helipad_get_shared(Client client, uint id, byte** json);

        [DllImport(Library)]
        public static extern ResultCode helipad_get_joints(Client client, Joints* joints);

        [DllImport(Library)]
        public static extern ResultCode helipad_get_scenery(Client client, Bytes* scenery);

        [DllImport(Library)]
        public static extern ResultCode helipad_get_status(Client client, Status* status);

        [DllImport(Library)]
        public static extern ResultCode helipad_get_stats(Client client, Stats* stats);
    }
}
