using System;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Threading;

namespace Helipad.Tests
{
    /// <summary>Stands between clients and the server, to cut the link and read the clients' frames.</summary>
    internal sealed class Relay : IDisposable
    {
        private readonly TcpListener listener = new TcpListener(IPAddress.Loopback, 0);
        private readonly int serverPort;
        private volatile bool isCut;
        private volatile int closeCode;

        public Relay(RealServer server)
        {
            serverPort = server.Port;
            listener.Start();
            InBackground(() =>
            {
                while (true)
                {
                    TcpClient client = listener.AcceptTcpClient();
                    InBackground(() => Carry(client));
                }
            });
        }

        public string Address => listener.LocalEndpoint.ToString();

        /// <summary>While it is set, each connection breaks at its next frame.</summary>
        public bool IsCut { get => isCut; set => isCut = value; }

        /// <summary>Of the last WebSocket that a client has closed, or 0.</summary>
        public int CloseCode => closeCode;

        /// <summary>May change a packet on its way to the server.</summary>
        public Action<byte[]>? Edit { get; set; }

        public void Dispose() => listener.Stop();

        private static void InBackground(Action body) => new Thread(() =>
        {
            try
            {
                body();
            }
            catch (Exception error) when (error is IOException or SocketException or InvalidOperationException)
            {
                // One of the two sides has closed.
            }
        })
        { IsBackground = true }.Start();

        private void Carry(TcpClient client)
        {
            using var fromClient = new BinaryReader(new NetworkStream(client.Client, ownsSocket: true));
            if (IsCut) return;
            using var server = new TcpClient("127.0.0.1", serverPort) { NoDelay = true };
            client.NoDelay = true;
            Stream toServer = server.GetStream(), toClient = fromClient.BaseStream;
            InBackground(() => toServer.CopyTo(toClient));

            const uint EndOfHeaders = 0x0d0a0d0a;
            for (uint last = 0; last != EndOfHeaders; toServer.WriteByte((byte)last))
                last = last << 8 | fromClient.ReadByte();
            while (!IsCut) CarryFrame(fromClient, toServer);
            client.Client.Shutdown(SocketShutdown.Both);
        }

        private void CarryFrame(BinaryReader client, Stream server)
        {
            byte[] header = { client.ReadByte(), client.ReadByte() };
            int size = header[1] & 0x7f;
            if (size == 126)
            {
                header = new[] { header[0], header[1], client.ReadByte(), client.ReadByte() };
                size = header[2] << 8 | header[3];
            }
            byte[] mask = client.ReadBytes(4), payload = client.ReadBytes(size);
            for (int i = 0; i < payload.Length; i++) payload[i] ^= mask[i % 4];

            const int CloseOpcode = 8;
            if ((header[0] & 0xf) == CloseOpcode) closeCode = payload[0] << 8 | payload[1];
            else Edit?.Invoke(payload);
            server.Write(header);
            server.Write(new byte[4]); // A mask that changes nothing.
            server.Write(payload);
        }
    }
}
