using System.Reflection;

namespace Heddle.Tests;

/// <summary>Lists the binding's public members, which tests/promises holds against those that were released.</summary>
internal static class Surface
{
    public const string Option = "--surface";

    public static void Print()
    {
        const BindingFlags Own = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;
        foreach (Type type in typeof(Device).Assembly.GetExportedTypes())
        {
            Console.WriteLine($"{Short(type)} : {Short(type.BaseType)}");
            foreach (MemberInfo member in type.GetMembers(Own).Where(member => member is MethodBase or FieldInfo))
            {
                Console.WriteLine($"{Short(type)}: {Short(member)}{DetailsOf(member)}");
            }
        }
    }

    /// <summary>Callers may name a parameter, leave out an optional one, and have a constant compiled in.</summary>
    private static string DetailsOf(MemberInfo member) => member switch
    {
        FieldInfo { IsLiteral: true } field => $" = {field.GetRawConstantValue()}",
        MethodBase method => string.Concat(method.GetParameters().Select(one => $" {one.Name}{(one.IsOptional ? "?" : "")}")),
        _ => "",
    };

    private static string Short(object? item) => $"{item}".Replace("System.", "").Replace("Heddle.", "");
}
