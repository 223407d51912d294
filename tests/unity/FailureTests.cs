using System;
using System.Collections.Generic;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Text;
using Helipad.Transport;

namespace Helipad.Tests
{
    internal static class FailureTests
    {
        [Test]
        public static void AnAbsentServerIsNamed()
        {
            // It holds the port, and does not listen.
            using var socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
            socket.Bind(new IPEndPoint(IPAddress.Loopback, 0));
            using var game = new Game();
            Ending ending = game.FailToJoin(socket.LocalEndPoint.ToString());
            Check.Contains($"could not connect to {socket.LocalEndPoint}: Connection refused", ending.Message);
            Check.Equal(GoodbyeReason.None, ending.Reason);
        }

        [Test]
        public static void ASilentServerIsGivenUpWithinFiveSecondsOfGameTime()
        {
            using var socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
            socket.Bind(new IPEndPoint(IPAddress.Loopback, 0));
            socket.Listen(1);
            using var client = new HelipadClient(socket.LocalEndPoint.ToString());
            client.Update(0);
            using Socket accepted = socket.Accept();
            for (int frame = 1; frame < 5 * 60; frame++) client.Update(frame / 60.0);
            Check.Contains("did not answer", client.Ending?.Message);

            // The read ends only when the client has closed its connection, which Mono cannot do during a handshake.
            if (Type.GetType("Mono.Runtime") != null) return;
            accepted.ReceiveTimeout = 30_000;
            using var request = new StreamReader(new NetworkStream(accepted));
            request.ReadToEnd();
        }

        [Test]
        public static void ARefusedJoinHasItsReason()
        {
            using var server = new RealServer("--password sesame");
            using var game = new Game();
            GoodbyeReason ReasonFor(ClientOptions options) => game.FailToJoin(server.Address, options).Reason;
            game.Join(server.Address, new ClientOptions { Name = "ada", Password = "sesame" });
            Check.Equal(GoodbyeReason.NameTaken, ReasonFor(new ClientOptions { Name = "ada", Password = "sesame" }));
            Check.Equal(GoodbyeReason.NoSuchRoom,
                ReasonFor(new ClientOptions { Create = "moon", Password = "sesame" }));
            game.Join(server.Address, new ClientOptions { Password = "sesame" });
            Ending full = game.FailToJoin(server.Address, new ClientOptions { Password = "sesame" });
            Check.Equal(GoodbyeReason.ServerFull, full.Reason);
            Check.Contains("full", full.Message);
            Check.Equal(GoodbyeReason.AccessDenied, ReasonFor(new ClientOptions { Password = "barley" }));
        }

        [Test]
        public static void AServerOfAnotherVersionSaysSo()
        {
            using var server = new RealServer();
            // In a Join, the name is followed by the tag of the protocol's version, and then the version.
            byte[] before = Encoding.ASCII.GetBytes("ada\x18");
            using var relay = new Relay(server);
            relay.Edit = packet =>
            {
                int at = packet.AsSpan().IndexOf(before);
                if (at >= 0) packet[at + before.Length] = 99;
            };
            using var game = new Game();
            Ending ending = game.FailToJoin(relay.Address, new ClientOptions { Name = "ada" });
            Check.Equal(GoodbyeReason.UnsupportedProtocol, ending.Reason);
            Check.Contains("not 99", ending.Message);
        }

        [Test]
        public static void WssNeedsACertificateThatTheSystemTrustsForTheHost()
        {
            // run.sh makes this certificate for localhost, and has the runtime trust it.
            string folder = Program.Setting("HELIPAD_TEST_CERTIFICATE");
            using var certified = new RealServer($"--tls --cert \"{folder}/cert.pem\" --key \"{folder}/key.pem\"");
            using var selfSigned = new RealServer("--tls");
            using var game = new Game();
            Check.Equal(ClientState.Playing, game.Join($"wss://localhost:{certified.Port}", "ada").State);
            Check.Contains("no certificate that this system trusts",
                game.FailToJoin($"wss://{certified.Address}").Message);
            Check.Contains("no certificate that this system trusts",
                game.FailToJoin($"wss://{selfSigned.Address}").Message);
        }

        [Test]
        public static void AddressesAreCompleted()
        {
            Check.Equal("ws://game.example:7777/v1/play", Dialled(" game.example "));
            Check.Equal("ws://game.example/v1/play", Dialled("game.example:80"));
            Check.Equal("ws://[::1]:9000/v1/play", Dialled("[::1]:9000"));
            Check.Equal("wss://game.example/v1/play", Dialled("WSS://game.example/"));
            Check.Equal("wss://game.example:8443/eu/v1/play?a=1", Dialled("wss://game.example:8443/eu/v1/play?a=1"));
            string[] mistakes = { "", "https://game.example", "game.example:port", "two words", "a\0b", "ws://" };
            foreach (string mistake in mistakes) Check.Contains("is not an address", Dialled(mistake));
        }

        [Test]
        public static void SecretsStayOffAnUnencryptedNetwork()
        {
            ClientOptions[] secrets =
            {
                new() { Password = "sesame" }, new() { Token = "a.b.c" }, new() { Resume = new ResumeTicket("abc", 0) },
            };
            string[] remotes = { "game.example", "ws://localhost.example", "ws://localhost@game.example" };
            foreach (ClientOptions options in secrets)
            {
                foreach (string remote in remotes) Check.Contains("unencrypted", Dialled(remote, options));
                foreach (string safe in new[] { "wss://game.example", "localhost", "127.0.0.1", "[::1]" })
                    Check.Contains("/v1/play", Dialled(safe, options));
                options.AllowUnencryptedSecrets = true;
                Check.Contains("/v1/play", Dialled("game.example", options));
            }
        }

        [Test]
        public static void AMistakenCallThrowsAndChangesNothing()
        {
            using var server = new RealServer();
            using var game = new Game();
            HelipadClient ada = game.Join(server.Address, "ada");
            static ResultCode CodeOf(Action call) => Check.Throws<HelipadException>(call).Code;
            Check.Equal(ResultCode.Argument, CodeOf(() => ada.Steer(float.NaN, 0)));
            Check.Equal(ResultCode.Argument, CodeOf(() => ada.SendTo(0, "echo", "{oops")));
            Check.Equal(ResultCode.Argument, CodeOf(() => ada.SendTo(0, "ec\0ho")));
            Check.Equal(ResultCode.Argument, CodeOf(() => ada.QueryTiles(1, "paint", default, default)));
            Check.Equal(ResultCode.Limit, CodeOf(() => ada.SendTo(0, new string('x', 20_000))));
            Check.Equal(ResultCode.NotFound, CodeOf(() => ada.GetEventJson(-1)));
            var options = new ClientOptions { SimulatedLoss = 2 };
            Check.Contains("loss", Check.Throws<HelipadException>(() => game.Join(server.Address, options)).Message);

            ada.SendTo(0, "echo", "1");
            Check.Equal("1", game.Next(ada, ServerEventType.ScriptMessage).Event.ValueJson);
        }

        [Test]
        public static void APacketQueueKeepsOrderAndIsBounded()
        {
            var queue = new PacketQueue();
            int[] sizes = { 3, 0, 100_000, 1 };
            foreach (int size in sizes) Check.That(queue.TryAdd(new byte[size]), "a packet fits");
            Check.That(!queue.TryAdd(new byte[PacketQueue.MaxBytes - 100_000]), "one too many does not");
            var taken = new List<int>();
            for (PacketBatch batch = queue.TakeAll(); batch.TryRead(out ArraySegment<byte> packet);)
                taken.Add(packet.Count);
            Check.Equal(string.Join(",", sizes), string.Join(",", taken));
            Check.That(!queue.TakeAll().TryRead(out _), "it is then empty");
        }

        /// <summary>The URL that a client would connect to, or else why it has ended. Nothing is connected.</summary>
        private static string? Dialled(string address, ClientOptions? options = null)
        {
            Uri? dialled = null;
            using var client = new HelipadClient(address, options ?? new ClientOptions(), url =>
            {
                dialled = url;
                return new UnopenedSocket();
            });
            client.Update(0);
            client.Update(0);
            return dialled?.AbsoluteUri ?? client.Ending?.Message;
        }

        private sealed class UnopenedSocket : IPacketSocket
        {
            public bool HasOpened => false;
            public string? Failure => null;

            public PacketBatch Receive() => default;

            public void Send(ReadOnlySpan<byte> packet) =>
                throw new InvalidOperationException("the socket is not open");

            public void Close(CloseCode code) { }
        }
    }
}
