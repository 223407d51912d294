#nullable enable
using System;
using Helipad.Interop;
using Helipad.Transport;

namespace Helipad
{
    /// <summary>
    /// One player's or spectator's session. Give it inputs, call <see cref="Update"/> once a frame, and draw its
    /// <see cref="Entities"/>. No member waits for the network. Use each client from one thread at a time.
    /// </summary>
    public sealed unsafe partial class HelipadClient : IDisposable
    {
        private readonly ClientHandle handle;
        private readonly SocketSet sockets;
        private readonly NameCache names = new();
        private readonly ReusedArray<ServerEvent> events = new();

        /// <summary>Makes a client that starts to join at its first update.</summary>
        /// <param name="address">Such as "127.0.0.1:7777" or "wss://play.example.com".</param>
        /// <param name="options">The client copies them.</param>
        public HelipadClient(string address, ClientOptions? options = null)
            : this(address, options ?? new ClientOptions(), WebSocketConnection.Start)
        {
        }

        internal HelipadClient(string address, ClientOptions options, Func<Uri, IPacketSocket> dial)
        {
            sockets = new SocketSet(new ServerAddress(address, options), dial);
            handle = new ClientHandle(options);
        }

        /// <summary>The release of the native library, such as "0.1.0".</summary>
        public static string Version => Utf8.Decode(Native.helipad_version());

        /// <summary>Where the client is in its session.</summary>
        public ClientState State { get; private set; }

        /// <summary>Why the client has ended, or null until then.</summary>
        public Ending? Ending { get; private set; }

        /// <summary>The id of the player's character. It is 0 for a spectator, and before the welcome.</summary>
        public uint CharacterId { get; private set; }

        /// <summary>The predicted entity, which is the character or the vehicle that it pilots, or 0.</summary>
        public uint PredictedId { get; private set; }

        /// <summary>The server's ticks in a second.</summary>
        public int TickRate { get; private set; }

        /// <summary>The name of the world.</summary>
        public string World { get; private set; } = "";

        /// <summary>The name or code by which others can join this room.</summary>
        public string Room { get; private set; } = "";

        /// <summary>The client has all the scenery around it, so a loading screen can go.</summary>
        public bool SceneryComplete { get; private set; }

        /// <summary>What the last update has received, in order. The next update overwrites it.</summary>
        public ReadOnlySpan<ServerEvent> Events => events.Items;

        /// <summary>How well the connection and the prediction are doing.</summary>
        public ClientStats Stats
        {
            get
            {
                Stats stats;
                Native.Check(Native.helipad_get_stats(handle.Client, &stats));
                return new ClientStats(stats);
            }
        }

        /// <summary>Reads what has arrived, sends what is due, and moves the entities on.</summary>
        /// <param name="now">In seconds, on a clock that runs in real time.</param>
        public void Update(double now)
        {
            using ClientHandle.Lease lease = handle.Borrow();
            sockets.Report(lease.Client);
            Update update;
            Native.Check(Native.helipad_update(lease.Client, now, &update));
            for (int i = 0; i < update.command_count; i++) sockets.Run(lease.Client, update.commands[i]);

            Span<ServerEvent> received = events.Reset(update.event_count);
            for (int i = 0; i < received.Length; i++) received[i] = new ServerEvent(update.events[i], i, names);
            PublicStateChanged = update.public_state_changed != 0;
            if (PublicStateChanged) publicStateJson = null;
            ReadScene(lease.Client);
            ReadStatus(lease.Client);
        }

        /// <summary>The whole of one of the current <see cref="Events"/>, as a ServerMessage of the protocol.</summary>
        public string GetEventJson(int index)
        {
            using ClientHandle.Lease lease = handle.Borrow();
            byte* json;
            Native.Check(Native.helipad_get_event_json(lease.Client, (uint)index, &json));
            return Utf8.Decode(json);
        }

        /// <summary>For <see cref="ClientOptions.Resume"/>. It is null before the welcome.</summary>
        public ResumeTicket? GetResumeTicket()
        {
            using ClientHandle.Lease lease = handle.Borrow();
            Status status;
            Native.Check(Native.helipad_get_status(lease.Client, &status));
            string token = Utf8.Decode(status.resume_token);
            return token.Length == 0 ? null : new ResumeTicket(token, status.notices_received);
        }

        /// <summary>Removes the character. Keep updating until the client has ended, a round trip later.</summary>
        public void Leave() => Native.Check(Native.helipad_leave(handle.Client));

        /// <summary>Removes the character and frees the client, for a game that will not update it again.</summary>
        public void LeaveAndDispose()
        {
            sockets.CloseAll(CloseCode.Leave);
            Dispose();
        }

        /// <summary>Frees the client. Unless it has left, its character waits 30 s for a resume.</summary>
        public void Dispose()
        {
            sockets.CloseAll(CloseCode.Resume);
            handle.Dispose();
        }

        private void ReadStatus(Client client)
        {
            Status status;
            Native.Check(Native.helipad_get_status(client, &status));
            State = status.state;
            CharacterId = status.entity;
            PredictedId = status.body;
            TickRate = (int)status.tick_rate;
            World = names.Get(status.world);
            Room = names.Get(status.room);
            SceneryComplete = status.scenery_complete != 0;
            if (State == ClientState.Ended) Ending ??= new Ending(status);
        }
    }
}
