#nullable enable
using Helipad.Interop;

namespace Helipad
{
    /// <summary>Why the server has refused a join or ended a session.</summary>
    public enum GoodbyeReason
    {
        /// <summary>The server gave no reason, for example because it could not be reached.</summary>
        None = 0,
        /// <summary>The player has left.</summary>
        Left = 1,
        /// <summary>The server is stopping.</summary>
        ShuttingDown = 2,
        /// <summary>There is no space for another player.</summary>
        ServerFull = 3,
        /// <summary>A player or an entity in the room already has the name.</summary>
        NameTaken = 4,
        /// <summary>The server uses another version of the protocol.</summary>
        UnsupportedProtocol = 5,
        /// <summary>The resume token is wrong, or its character is gone.</summary>
        ResumeFailed = 6,
        /// <summary>Another connection has taken over this player.</summary>
        Replaced = 7,
        /// <summary>The server has refused too many of this client's messages.</summary>
        TooManyRefusals = 8,
        /// <summary>The client sent nothing for too long.</summary>
        TimedOut = 9,
        /// <summary>The client did not read its messages fast enough.</summary>
        TooSlow = 10,
        /// <summary>The room, or the world to create, is not on this server.</summary>
        NoSuchRoom = 11,
        /// <summary>The password or the token is missing or wrong.</summary>
        AccessDenied = 12,
        /// <summary>The operator or a script has removed the player.</summary>
        Removed = 13,
        /// <summary>The room has closed, or could not open.</summary>
        RoomClosed = 14,
        /// <summary>The game's script has refused the join.</summary>
        Refused = 15,
    }

    /// <summary>Why a client has ended.</summary>
    public sealed class Ending
    {
        internal unsafe Ending(in Status status) =>
            (Failed, Reason, Message) = (status.failed != 0, status.goodbye_reason, Utf8.Decode(status.ending));

        /// <summary>False if the player has left, or the server has closed the room or shut down.</summary>
        public bool Failed { get; }

        /// <summary>The server's reason, if it gave one.</summary>
        public GoodbyeReason Reason { get; }

        /// <summary>The reason in words, for the player.</summary>
        public string Message { get; }
    }
}
