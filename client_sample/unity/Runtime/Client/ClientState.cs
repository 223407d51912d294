#nullable enable

namespace Helipad
{
    /// <summary>Where a client is in its session.</summary>
    public enum ClientState
    {
        /// <summary>The server has not answered the join yet.</summary>
        Joining = 0,
        /// <summary>The client is in a room.</summary>
        Playing = 1,
        /// <summary>The server has stopped answering, and the client is reconnecting.</summary>
        Resuming = 2,
        /// <summary>It is over, and <see cref="HelipadClient.Ending"/> says why.</summary>
        Ended = 3,
    }
}
