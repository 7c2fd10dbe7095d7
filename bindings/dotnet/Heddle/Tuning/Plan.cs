namespace Heddle;

/// <summary>What a merge does where plans disagree.</summary>
public enum MergeRule
{
    /// <summary>It fails.</summary>
    RefuseConflicts = 0,
    /// <summary>The earlier plan wins. An output that exists, and is no input, is the first.</summary>
    KeepFirst = 1,
    /// <summary>The later plan wins.</summary>
    KeepLast = 2,
}

/// <summary>Works on the files in which selectors record their choices.</summary>
public static unsafe class Plan
{
    /// <summary>JSON: the plan, checked and in the present version of the format.</summary>
    public static string Read(string path)
    {
        using var scope = new CallScope();
        heddle_text* json;
        Check(C->heddle_plan_read(scope.Text(Required(path, nameof(path))), &json));
        return TakeText(json);
    }

    /// <summary>JSON: a list with both plans' entries for each choice point at which they differ.</summary>
    public static string Diff(string first, string second)
    {
        using var scope = new CallScope();
        heddle_text* json;
        Check(C->heddle_plan_diff(
            scope.Text(Required(first, nameof(first))), scope.Text(Required(second, nameof(second))), &json));
        return TakeText(json);
    }

    /// <summary>Adds the entries of the inputs to the output, which is made if need be.</summary>
    public static void Merge(IEnumerable<string> inputs, string output, MergeRule rule = MergeRule.RefuseConflicts)
    {
        using var scope = new CallScope();
        byte** paths = scope.Texts(Required(inputs, nameof(inputs)), out ulong count);
        Check(C->heddle_plan_merge(paths, count, scope.Text(Required(output, nameof(output))), rule));
    }
}
