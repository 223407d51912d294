#nullable enable
using System;

namespace Helipad.Transport
{
    /// <summary>Where to connect, or why the client must not.</summary>
    internal readonly struct ServerAddress
    {
        private const int DefaultPort = 7777;

        public ServerAddress(string address, ClientOptions options)
        {
            Url = Parse(address.Trim());
            Problem = "";
            if (Url == null)
            {
                Problem = $"'{address}' is not an address such as 127.0.0.1:7777 or wss://play.example.com";
            }
            else if (options.HasSecret && Url.Scheme == "ws" && !Url.IsLoopback && !options.AllowUnencryptedSecrets)
            {
                Problem = $"a password or token would travel to {Url.Host} unencrypted; " +
                    "use wss://, or set AllowUnencryptedSecrets";
                Url = null;
            }
        }

        /// <summary>Null if there is a <see cref="Problem"/>.</summary>
        public Uri? Url { get; }

        public string Problem { get; }

        private static Uri? Parse(string address)
        {
            bool hasScheme = address.Contains("://", StringComparison.Ordinal);
            // A scheme that Uri does not know has no default port, which shows whether the address gives one.
            if (!Uri.TryCreate(hasScheme ? address : "helipad://" + address, UriKind.Absolute, out Uri? parsed))
                return null;
            if (parsed.Host.Length == 0 || (hasScheme && parsed.Scheme != "ws" && parsed.Scheme != "wss")) return null;

            string scheme = hasScheme ? parsed.Scheme : "ws";
            int port = parsed.Port < 0 ? DefaultPort : parsed.Port;
            string path = parsed.AbsolutePath.Length > 1 ? parsed.AbsolutePath : "/v1/play";
            Uri.TryCreate($"{scheme}://{parsed.Host}:{port}{path}{parsed.Query}", UriKind.Absolute, out Uri? url);
            return url;
        }
    }
}
