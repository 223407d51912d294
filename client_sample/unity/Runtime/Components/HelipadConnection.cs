#nullable enable
using System;
using System.Diagnostics.CodeAnalysis;
using UnityEngine;

namespace Helipad.Components
{
    /// <summary>Owns a client, and updates it before the game's scripts run. Disabling it leaves the server.</summary>
    [AddComponentMenu("Helipad/Helipad Connection")]
    [DefaultExecutionOrder(-100)]
    [DisallowMultipleComponent]
    [SuppressMessage("Design", "CA1001", Justification = "Unity ends a component's life with OnDisable.")]
    public sealed class HelipadConnection : MonoBehaviour
    {
        /// <summary>Raised for each message from the server, after <see cref="Updated"/>.</summary>
        public event Action<ServerEvent>? Received;

        /// <summary>Raised in each frame, when the client's entities are up to date.</summary>
        public event Action<HelipadClient>? Updated;

        /// <summary>Raised when the join has failed or the server has ended the session.</summary>
        public event Action<Ending>? Ended;

        /// <summary>Raised when <see cref="Client"/> has become null, for any reason.</summary>
        public event Action? Disconnected;

        /// <summary>Such as "127.0.0.1:7777" or "wss://play.example.com".</summary>
        [field: SerializeField] public string Address { get; set; } = "127.0.0.1:7777";

        /// <summary>If it is empty, the server picks one.</summary>
        [field: SerializeField] public string PlayerName { get; set; } = "";

        /// <summary>A room's name or code. If it is empty, the server picks a room with space.</summary>
        [field: SerializeField] public string Room { get; set; } = "";

        /// <summary>Turn it off to call <see cref="Join()"/> yourself.</summary>
        [field: SerializeField] public bool JoinOnStart { get; set; } = true;

        /// <summary>For testing: delays each packet by this many seconds, in each direction.</summary>
        [field: SerializeField, Range(0, 1)] public float SimulatedDelay { get; set; }

        /// <summary>For testing: drops this fraction of the packets.</summary>
        [field: SerializeField, Range(0, 1)] public float SimulatedLoss { get; set; }

        /// <summary>The current session, or null.</summary>
        public HelipadClient? Client { get; private set; }

        /// <summary>Leaves any current session, and joins with this component's settings.</summary>
        public void Join() => Join(new ClientOptions
        {
            Name = PlayerName,
            Room = Room,
            SimulatedDelay = SimulatedDelay,
            SimulatedLoss = SimulatedLoss,
        });

        /// <summary>Leaves any current session, and joins <see cref="Address"/> with these options alone.</summary>
        public void Join(ClientOptions options)
        {
            Leave();
            // Without frames, a window that has lost the focus would time out.
            Application.runInBackground = true;
            Client = new HelipadClient(Address, options);
        }

        /// <summary>Removes the character, and frees the client.</summary>
        public void Leave()
        {
            if (Client == null) return;
            Client.LeaveAndDispose();
            Client = null;
            Disconnected?.Invoke();
        }

        private void Start()
        {
            if (JoinOnStart && Client == null) Join();
        }

        private void Update()
        {
            HelipadClient? client = Client;
            if (client == null) return;
            client.Update(Time.unscaledTimeAsDouble);
            Raise(Updated, client, client);
            foreach (ServerEvent received in client.Events) Raise(Received, received, client);
            if (Client != client || client.Ending == null) return;

            Leave();
            if (Ended != null) Ended(client.Ending);
            else if (client.Ending.Failed) Debug.LogError("Helipad: " + client.Ending.Message, this);
        }

        private void OnDisable() => Leave();

        [SuppressMessage("Design", "CA1031", Justification = "A handler's mistake must not lose the later events.")]
        private void Raise<T>(Action<T>? handlers, T argument, HelipadClient source)
        {
            // An earlier handler may have left, or joined anew.
            if (Client != source) return;
            try
            {
                handlers?.Invoke(argument);
            }
            catch (Exception error)
            {
                Debug.LogException(error, this);
            }
        }
    }
}
