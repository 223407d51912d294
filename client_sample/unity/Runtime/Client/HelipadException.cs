#nullable enable
using System;

namespace Helipad
{
    /// <summary>The outcome of a call to the native library.</summary>
    public enum ResultCode
    {
        /// <summary>The call has succeeded.</summary>
        Ok = 0,
        /// <summary>The client is in use on another thread.</summary>
        Handle = 1,
        /// <summary>A number is not finite or is out of range, or a text is not JSON.</summary>
        Argument = 2,
        /// <summary>The native library is from another version of Helipad than this package.</summary>
        Version = 3,
        /// <summary>There is no such entity, event or button.</summary>
        NotFound = 4,
        /// <summary>A text is too long, or too many requests are waiting.</summary>
        Limit = 5,
        /// <summary>Memory has run out, or the library has a fault. The client has ended.</summary>
        Internal = 6,
    }

    /// <summary>A mistake in a call. A refused join or a lost server is an <see cref="Ending"/> instead.</summary>
    public sealed class HelipadException : Exception
    {
        internal HelipadException(ResultCode code, string message) : base(message) => Code = code;

        /// <summary>The kind of mistake.</summary>
        public ResultCode Code { get; }
    }
}
