using System.Globalization;

namespace DotWindow;

/// <summary>The two vectors that the window works on.</summary>
internal sealed class Vectors(int length)
{
    public const int MaxLength = 1 << 27;

    public float[] X { get; } = Cycle(length, 10);

    public float[] Y { get; } = Cycle(length, 4);

    public int Length => X.Length;

    /// <exception cref="FormatException">The text is no length. The message says what is wanted.</exception>
    public static int ParseLength(string text) =>
        int.TryParse(text, NumberStyles.Integer, CultureInfo.CurrentCulture, out int n) && n is >= 1 and <= MaxLength
            ? n
            : throw new FormatException($"N must be a whole number from 1 to {MaxLength}, not \"{text}\".");

    /// <summary>1, 2, ... period, and again.</summary>
    private static float[] Cycle(int length, int period)
    {
        var values = new float[length];
        for (int i = 0; i < length; i++)
        {
            values[i] = (i % period) + 1;
        }
        return values;
    }
}
