#nullable enable
using System;
using System.Diagnostics.CodeAnalysis;
using System.Net.WebSockets;
using System.Security.Authentication;
using System.Threading;

namespace Helipad.Transport
{
    /// <summary>
    /// A WebSocket with one thread that connects and sends, and one that receives. The game's thread only copies
    /// packets to and from their queues, because each call of ClientWebSocket may allocate or wait.
    /// </summary>
    [SuppressMessage("Design", "CA1001", Justification = "The sending thread disposes of them after Close.")]
    [SuppressMessage("Design", "CA1031", Justification = "An exception that left a thread would end the game.")]
    internal sealed class WebSocketConnection : IPacketSocket
    {
        private static readonly TimeSpan CloseTimeout = TimeSpan.FromSeconds(1);

        private readonly Uri url;
        private readonly PacketQueue incoming = new();
        private readonly PacketQueue outgoing = new();
        private readonly CancellationTokenSource abort = new();
        // It guards the next three fields, and wakes the sending thread.
        private readonly object gate = new();
        private bool hasWork;
        private bool finished;
        private CloseCode? closeCode;
        private volatile bool hasOpened;
        private string? failure;

        private WebSocketConnection(Uri url) => this.url = url;

        public bool HasOpened => hasOpened;

        public string? Failure => Volatile.Read(ref failure);

        public static IPacketSocket Start(Uri url)
        {
            var connection = new WebSocketConnection(url);
            StartThread("Helipad send", connection.Run);
            return connection;
        }

        public PacketBatch Receive() => incoming.TakeAll();

        public void Send(ReadOnlySpan<byte> packet)
        {
            if (outgoing.TryAdd(packet)) Wake();
            else Fail("the server does not read its packets");
        }

        public void Close(CloseCode code)
        {
            lock (gate)
            {
                if (finished) return;
                closeCode = code;
                // Always by the timer, because Cancel would run the socket's callbacks on the game's thread.
                abort.CancelAfter(hasOpened ? CloseTimeout : TimeSpan.FromMilliseconds(1));
            }
            Wake();
        }

        private static Thread StartThread(string name, ThreadStart body)
        {
            var thread = new Thread(body) { Name = name, IsBackground = true };
            thread.Start();
            return thread;
        }

        private void Run()
        {
            try
            {
                using var socket = new ClientWebSocket();
                // A secret may go to a loopback address unencrypted, so it must not pass a proxy.
                if (url.IsLoopback) socket.Options.Proxy = null;
                using CancellationTokenRegistration registration = abort.Token.Register(socket.Abort);
                // Mono cannot cancel a handshake that gets no answer, so the wait has the token too.
                socket.ConnectAsync(url, abort.Token).Wait(abort.Token);
                hasOpened = true;
                Thread receiver = StartThread("Helipad receive", () => ReceiveUntilClosed(socket));
                try
                {
                    SendUntilClosed(socket);
                }
                finally
                {
                    // The receiver may have a goodbye yet to read, or the answer to the close.
                    receiver.Join(CloseTimeout);
                }
            }
            catch (Exception error)
            {
                Fail(Explain(error));
            }
            finally
            {
                lock (gate) finished = true;
                abort.Dispose();
            }
        }

        private void SendUntilClosed(ClientWebSocket socket)
        {
            while (Failure == null)
            {
                CloseCode? closing = WaitForWork();
                PacketBatch packets = outgoing.TakeAll();
                // A token would allocate for each packet. Aborting the socket ends these calls instead.
                while (packets.TryRead(out ArraySegment<byte> packet))
                    socket.SendAsync(packet, WebSocketMessageType.Binary, true, default).GetAwaiter().GetResult();
                if (closing == null) continue;
                socket.CloseOutputAsync((WebSocketCloseStatus)closing, "", default).GetAwaiter().GetResult();
                return;
            }
        }

        private void ReceiveUntilClosed(ClientWebSocket socket)
        {
            try
            {
                var buffer = new byte[16 * 1024];
                int size = 0;
                while (size < PacketQueue.MaxBytes)
                {
                    if (size == buffer.Length) Array.Resize(ref buffer, 2 * size);
                    var space = new ArraySegment<byte>(buffer, size, buffer.Length - size);
                    WebSocketReceiveResult part = socket.ReceiveAsync(space, default).GetAwaiter().GetResult();
                    if (part.MessageType == WebSocketMessageType.Close)
                    {
                        Fail("the server has closed the connection");
                        return;
                    }
                    size += part.Count;
                    if (!part.EndOfMessage) continue;
                    if (part.MessageType == WebSocketMessageType.Binary && !incoming.TryAdd(buffer.AsSpan(0, size)))
                        break;
                    size = 0;
                }
                Fail("the server has sent too much at once");
            }
            catch (Exception error)
            {
                Fail(Explain(error));
            }
        }

        private CloseCode? WaitForWork()
        {
            lock (gate)
            {
                while (!hasWork) Monitor.Wait(gate);
                hasWork = false;
                return closeCode;
            }
        }

        private void Wake()
        {
            lock (gate)
            {
                hasWork = true;
                Monitor.Pulse(gate);
            }
        }

        private void Fail(string reason)
        {
            Interlocked.CompareExchange(ref failure, reason, null);
            Wake();
        }

        private string Explain(Exception error)
        {
            bool isUntrusted = error is AuthenticationException;
            while (error.InnerException != null)
            {
                error = error.InnerException;
                isUntrusted |= error is AuthenticationException;
            }
            string cause = error.Message.Replace('\0', ' ');
            if (hasOpened) return $"the connection to {url.Authority} was lost: {cause}";
            if (isUntrusted) return $"{url.Authority} has no certificate that this system trusts: {cause}";
            return $"could not connect to {url.Authority}: {cause}";
        }
    }
}
