#nullable enable
using System;
using System.Collections.Generic;
using Helipad.Interop;

namespace Helipad.Transport
{
    /// <summary>Carries out the native client's socket commands, and tells it what the sockets do.</summary>
    internal sealed unsafe class SocketSet
    {
        private readonly ServerAddress address;
        private readonly Func<Uri, IPacketSocket> dial;
        private readonly Dictionary<uint, IPacketSocket> sockets = new();

        public SocketSet(ServerAddress address, Func<Uri, IPacketSocket> dial) =>
            (this.address, this.dial) = (address, dial);

        public void Report(Client client)
        {
            foreach ((uint number, IPacketSocket socket) in sockets)
            {
                // It is read first, so that a goodbye that came just before the failure is not lost.
                string? failure = socket.Failure;
                if (socket.HasOpened)
                {
                    Native.Check(Native.helipad_socket_opened(client, number));
                    if (!TryDeliver(client, number, socket.Receive())) failure = "the server has sent too much at once";
                }
                if (failure == null) continue;
                fixed (byte* reason = Utf8.Encode(failure))
                    Native.Check(Native.helipad_socket_closed(client, number, reason));
            }
        }

        public void Run(Client client, in Command command)
        {
            if (command.type == CommandType.Open)
                Open(client, command.socket);
            else if (command.type == CommandType.Send && sockets.TryGetValue(command.socket, out IPacketSocket? socket))
                socket.Send(new ReadOnlySpan<byte>(command.packet.data, (int)command.packet.size));
            else if (command.type == CommandType.Close && sockets.Remove(command.socket, out socket))
                socket.Close(CloseCode.Resume);
        }

        public void CloseAll(CloseCode code)
        {
            foreach (IPacketSocket socket in sockets.Values) socket.Close(code);
            sockets.Clear();
        }

        private void Open(Client client, uint number)
        {
            if (address.Url != null)
            {
                sockets.Add(number, dial(address.Url));
                return;
            }
            fixed (byte* reason = Utf8.Encode(address.Problem.Replace('\0', ' ')))
                Native.Check(Native.helipad_socket_rejected(client, number, reason));
        }

        private static bool TryDeliver(Client client, uint number, PacketBatch packets)
        {
            while (packets.TryRead(out ArraySegment<byte> packet))
            {
                fixed (byte* bytes = packet.AsSpan())
                {
                    ResultCode result = Native.helipad_socket_received(client, number, bytes, (uint)packet.Count);
                    if (result == ResultCode.Limit) return false;
                    Native.Check(result);
                }
            }
            return true;
        }
    }
}
