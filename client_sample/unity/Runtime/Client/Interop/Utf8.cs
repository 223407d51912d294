#nullable enable
using System;
using System.Text;

namespace Helipad.Interop
{
    /// <summary>Converts between strings and C's texts, which end with a zero byte.</summary>
    internal static unsafe class Utf8
    {
        public static ReadOnlySpan<byte> BytesOf(byte* text)
        {
            int length = 0;
            while (text[length] != 0) length++;
            return new ReadOnlySpan<byte>(text, length);
        }

        /// <summary>Allocates nothing for the two texts that stand for an absent value.</summary>
        public static string Decode(byte* text)
        {
            ReadOnlySpan<byte> bytes = BytesOf(text);
            if (bytes.IsEmpty) return "";
            if (bytes.Length == 4 && text[0] == 'n' && text[1] == 'u' && text[2] == 'l' && text[3] == 'l')
                return "null";
            return Encoding.UTF8.GetString(bytes);
        }

        /// <summary>Uses the buffer if the text fits. Null gives an empty span, which pins as a null pointer.</summary>
        public static Span<byte> Encode(string? text, Span<byte> buffer = default)
        {
            if (text == null) return default;
            if (text.AsSpan().IndexOf('\0') >= 0)
                throw new HelipadException(ResultCode.Argument, "a text contains the character U+0000");
            int length = Encoding.UTF8.GetByteCount(text);
            if (length >= buffer.Length) buffer = new byte[length + 1];
            Encoding.UTF8.GetBytes(text.AsSpan(), buffer);
            buffer[length] = 0;
            return buffer;
        }
    }
}
