#nullable enable
using System;

namespace Helipad.Transport
{
    /// <summary>The WebSocket close codes that the server tells apart.</summary>
    internal enum CloseCode
    {
        Leave = 1000,
        Resume = 4000,
    }

    /// <summary>A connection that carries whole packets. No member waits for the network.</summary>
    internal interface IPacketSocket
    {
        /// <summary>It stays true after the connection is lost.</summary>
        bool HasOpened { get; }

        /// <summary>Why the connection could not open or was lost, or null.</summary>
        string? Failure { get; }

        /// <summary>The packets that have arrived since the last call. They are valid until the next.</summary>
        PacketBatch Receive();

        void Send(ReadOnlySpan<byte> packet);

        /// <summary>Sends what is waiting, and then closes. Every socket needs this, even a failed one.</summary>
        void Close(CloseCode code);
    }
}
