using System.Text;

namespace Heddle.Interop;

internal static unsafe class Utf8
{
    private static readonly UTF8Encoding Strict = new(encoderShouldEmitUTF8Identifier: false, throwOnInvalidBytes: true);

    /// <summary>With a NUL at the end. C would stop at an earlier one, and act on only a part of the text.</summary>
    public static byte[] Encode(string text)
    {
        int nul = text.IndexOf('\0');
        if (nul >= 0)
        {
            throw Refusal("NUL character", nul);
        }
        try
        {
            var bytes = new byte[Strict.GetByteCount(text) + 1];
            Strict.GetBytes(text, 0, text.Length, bytes, 0);
            return bytes;
        }
        catch (EncoderFallbackException error)
        {
            throw Refusal("unpaired surrogate", error.Index);
        }
    }

    /// <summary>Null is "".</summary>
    public static string Decode(byte* text)
    {
        int length = 0;
        while (text != null && text[length] != 0)
        {
            length++;
        }
        return length == 0 ? "" : Encoding.UTF8.GetString(text, length);
    }

    public static string[] Decode(byte** texts, ulong count) => ReadList(count, index => Decode(texts[index]));

    private static HeddleException Refusal(string what, int index) =>
        new(Status.Argument, $"Text for Heddle must hold no {what}, but has one at index {index}.");
}
