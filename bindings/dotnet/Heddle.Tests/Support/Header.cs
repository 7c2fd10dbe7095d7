#if NET
using System.Text.RegularExpressions;

namespace Heddle.Tests;

/// <summary>A member or a parameter. Its type has no const and no spaces, as in "char**".</summary>
internal sealed record Declaration(string Type, string Name, int Length = 1, bool IsInUnion = false);

/// <summary>What heddle.h declares. It reads only the plain C that the header is written in.</summary>
internal sealed class Header(string source)
{
    private readonly string text = Regex.Replace(source, @"/\*.*?\*/", "", RegexOptions.Singleline);

    /// <summary>Each one's parameter types, and then its result's.</summary>
    public Dictionary<string, string[]> Functions =>
        Find(@"^HEDDLE_API ([^(]*?)(\w+)\((.*?)\);").ToDictionary(found => found[2], Signature);

    public Dictionary<string, string[]> Callbacks =>
        Find(@"^typedef ([^(;{]*)\(\*(\w+)\)\((.*?)\);").ToDictionary(found => found[2], Signature);

    public Dictionary<string, Declaration[]> Structs =>
        Find(@"^typedef struct (\w+) \{(.*?)\} \1;").ToDictionary(found => found[1], found => Members(found[2]));

    public IEnumerable<string> Handles => Find(@"^typedef struct (\w+) \1;").Select(found => found[1]);

    /// <summary>The enums' values and the macros, as they are written.</summary>
    public Dictionary<string, string> Constants =>
        Find(@"^enum \{(.*?)\}").SelectMany(found => found[1].Split(',')).Select(entry => entry.Split('='))
            .Concat(Find(@"^#define (?!HEDDLE_API\b)(\w+) +([^\n]+)").Select(found => found[1..]))
            .Where(pair => pair[0].Trim().Length != 0)
            .ToDictionary(pair => pair[0].Trim(), pair => pair[1].Trim());

    /// <summary>Counts the functions in another way, so that one that the pattern misses is noticed.</summary>
    public int ExportCount => Regex.Count(text, @"(?<!#define )\bHEDDLE_API\b");

    private IEnumerable<string[]> Find(string pattern) =>
        Regex.Matches(text, pattern, RegexOptions.Singleline | RegexOptions.Multiline)
            .Select(match => match.Groups.Values.Select(group => group.Value).ToArray());

    private static string[] Signature(string[] found) =>
        [.. found[3].Split(',').Where(one => one != "void").Select(one => Declare(one).Type), Plain(found[1])];

    private static Declaration[] Members(string body)
    {
        Match union = Regex.Match(body, @"union \{(.*)\} \w+;\s*$", RegexOptions.Singleline);
        static IEnumerable<Declaration> Split(string list) => list.Split(';').SkipLast(1).Select(Declare);
        return union.Success
            ? [.. Split(body[..union.Index]), .. Split(union.Groups[1].Value).Select(one => one with { IsInUnion = true })]
            : [.. Split(body)];
    }

    private static Declaration Declare(string text)
    {
        if (Regex.Match(text, @"\(\*(\w+)\)") is { Success: true } pointer)
        {
            return new("unnamed_callback", pointer.Groups[1].Value);
        }
        GroupCollection parts = Regex.Match(text.Trim(), @"^(.*?)(\w+)(?:\[(\d+)\])?$", RegexOptions.Singleline).Groups;
        return new(Plain(parts[1].Value), parts[2].Value, parts[3].Success ? int.Parse(parts[3].Value, null) : 1);
    }

    private static string Plain(string type) => Regex.Replace(type, @"\bconst\b|\s", "");
}
#endif
