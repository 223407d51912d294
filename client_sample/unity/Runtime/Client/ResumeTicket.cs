#nullable enable

namespace Helipad
{
    /// <summary>What a later client needs to take over a character, within 30 s of the earlier client's end.</summary>
    public sealed class ResumeTicket
    {
        /// <summary>Makes a ticket from the values of one that you have stored.</summary>
        public ResumeTicket(string token, ulong noticesReceived) => (Token, NoticesReceived) = (token, noticesReceived);

        /// <summary>Keep it secret.</summary>
        public string Token { get; }

        /// <summary>How many events have arrived. The server sends the later ones again.</summary>
        public ulong NoticesReceived { get; }
    }
}
