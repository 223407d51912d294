#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Helipad.Interop
{
    /// <summary>Owns a native client, and frees it even if the game never disposes of it.</summary>
    internal sealed class ClientHandle : SafeHandle
    {
        public unsafe ClientHandle(ClientOptions options) : base(IntPtr.Zero, ownsHandle: true)
        {
            fixed (byte* name = Utf8.Encode(options.Name), data = Utf8.Encode(options.DataJson),
                room = Utf8.Encode(options.Room), create = Utf8.Encode(options.Create),
                password = Utf8.Encode(options.Password), token = Utf8.Encode(options.Token),
                resumeToken = Utf8.Encode(options.Resume?.Token), scenery = options.Scenery.Span)
            {
                var native = new Options
                {
                    interface_version = Native.InterfaceVersion,
                    name = name,
                    data = data,
                    room = room,
                    create = create,
                    password = password,
                    token = token,
                    resume_token = resumeToken,
                    notices_received = options.Resume?.NoticesReceived ?? 0,
                    scenery = new Bytes { data = scenery, size = (uint)options.Scenery.Length },
                    spectate = Convert.ToByte(options.Spectate),
                    no_prediction = Convert.ToByte(!options.Predict),
                    link = new LinkConditions
                    {
                        delay = options.SimulatedDelay,
                        jitter = options.SimulatedJitter,
                        loss = options.SimulatedLoss,
                    },
                };
                Client client;
                Native.Check(Native.helipad_create(&native, &client));
                SetHandle((IntPtr)client.id);
            }
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>Enough for a call that returns no pointer, because the native library checks the id.</summary>
        public Client Client => IsClosed ? throw new ObjectDisposedException(nameof(HelipadClient)) : Unchecked;

        private Client Unchecked => new Client { id = (uint)handle };

        /// <summary>Keeps the finalizer from freeing the memory that a call returns, until the lease ends.</summary>
        public Lease Borrow() => new Lease(this);

        protected override bool ReleaseHandle() => Native.helipad_destroy(Unchecked) == ResultCode.Ok;

        public readonly ref struct Lease
        {
            private readonly ClientHandle owner;

            public Lease(ClientHandle owner)
            {
                Client = owner.Client;
                bool added = false;
                owner.DangerousAddRef(ref added);
                this.owner = owner;
            }

            public Client Client { get; }

            public void Dispose() => owner.DangerousRelease();
        }
    }
}
