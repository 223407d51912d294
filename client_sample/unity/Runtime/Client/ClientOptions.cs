#nullable enable
using System;

namespace Helipad
{
    /// <summary>How to join. Every member is optional.</summary>
    public sealed class ClientOptions
    {
        /// <summary>The player's name. By default the server picks one.</summary>
        public string? Name { get; set; }

        /// <summary>JSON that every client gets in the description of this player's character.</summary>
        public string? DataJson { get; set; }

        /// <summary>A room's name or code. By default the server picks a room with space.</summary>
        public string? Room { get; set; }

        /// <summary>Makes an unlisted room of this world, or with "" of the default world.</summary>
        public string? Create { get; set; }

        /// <summary>The server's password. It is a secret.</summary>
        public string? Password { get; set; }

        /// <summary>A JSON Web Token. It is a secret.</summary>
        public string? Token { get; set; }

        /// <summary>Takes over the character of an earlier client. It is a secret.</summary>
        public ResumeTicket? Resume { get; set; }

        /// <summary>Lets secrets go over plain ws:// to another machine, where the network can read them.</summary>
        public bool AllowUnencryptedSecrets { get; set; }

        /// <summary>From <see cref="HelipadClient.ExportScenery"/>. Unless stale, it spares the download.</summary>
        public ReadOnlyMemory<byte> Scenery { get; set; }

        /// <summary>Watches without a character.</summary>
        public bool Spectate { get; set; }

        /// <summary>If false, the player's own body is interpolated like any other.</summary>
        public bool Predict { get; set; } = true;

        /// <summary>For testing: delays each packet by this many seconds, in each direction.</summary>
        public double SimulatedDelay { get; set; }

        /// <summary>For testing: varies each packet's delay by up to this many seconds, either way.</summary>
        public double SimulatedJitter { get; set; }

        /// <summary>For testing: drops this fraction of the packets, from 0 to 1.</summary>
        public double SimulatedLoss { get; set; }

        internal bool HasSecret =>
            !string.IsNullOrEmpty(Password) || !string.IsNullOrEmpty(Token) || !string.IsNullOrEmpty(Resume?.Token);
    }
}
