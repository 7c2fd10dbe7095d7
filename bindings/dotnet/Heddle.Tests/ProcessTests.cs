using System.Globalization;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Heddle.Tests;

/// <summary>What a process meets once. Each private method is the whole of a child's life.</summary>
internal static class ProcessTests
{
    private static readonly List<object> Live = [];

    [Test]
    public static void ExitWithLiveHandlesIsQuiet()
    {
        new Child(LeaveEverythingRunning).Run();
        new Child(ExitFromAFrame).Run();
    }

    [Test]
    public static void ExitWithWorkOnTheGpuIsQuiet() => Child.WithGpu(LeaveWorkQueued).Run();

    [Test]
    public static void AFaultOnTheGpuLasts() => Child.WithGpu(Fault).Run();

    [Test]
    public static void WhatIsAbsentIsExplained()
    {
        using var scratch = new Scratch();
        new Child(LackAGpuAndNvrtc)
        {
            Variables = { ["CUDA_VISIBLE_DEVICES"] = "", ["HEDDLE_NVRTC"] = scratch.Folder, ["HEDDLE_DEVICE"] = null },
        }.Run();
        new Child(LackTheLibrary) { Variables = { ["HEDDLE_LIBRARY"] = scratch["absent.so"] } }.Run();
        new Child(LackTheLibrary) { Variables = { ["HEDDLE_LIBRARY"] = scratch.Write("absent.so", "text") } }.Run();
    }

    [Test]
    public static void AStubDriverIsExplained()
    {
        const string stubLibraryError = "34";
        Child child = Child.WithStandIn(MeetAStubDriver);
        child.Variables["STAND_IN_cuDriverGetVersion"] = stubLibraryError;
        child.Run();
    }

    [Test]
    public static void AnNvrtcNewerThanTheDriverIsExplained()
    {
        Match found = Regex.Match(Library.Diagnose(), "NVRTC 13[.0-9]+ at ([^\"]+)");
        Child child = found.Success ? Child.WithStandIn(MeetAnOldDriver) : throw new SkipException("NVRTC 13");
        child.Variables["STAND_IN_VERSION"] = "12040";
        child.Variables["HEDDLE_NVRTC"] = found.Groups[1].Value;
        child.Run();
    }

    [Test]
    public static void AnNvrtcWithoutItsBuiltinsIsExplained()
    {
        using var scratch = new Scratch();
        string standIn = Path.Combine(Path.GetDirectoryName(Library.Path)!, "libstand-in-nvrtc.so");
        File.Copy(
            File.Exists(standIn) ? standIn : throw new SkipException("the stand-in NVRTC"), scratch["libnvrtc.so.12.7"]);
        new Child(MeetAPartialNvrtc) { Variables = { ["HEDDLE_NVRTC"] = scratch.Folder } }.Run();
    }

    [Test]
    public static void TheLibraryIsFoundWithNoVariableSet()
    {
        using var scratch = new Scratch();
        foreach (string file in Directory.GetFiles(AppContext.BaseDirectory))
        {
            File.Copy(file, scratch[Path.GetFileName(file)]);
        }
        string processor = RuntimeInformation.ProcessArchitecture == Architecture.Arm64 ? "arm64" : "x64";
        string native = Directory.CreateDirectory(scratch[$"runtimes/linux-{processor}/native"]).FullName;
        File.WriteAllBytes(Path.Combine(native, "libheddle.so"), File.ReadAllBytes(Library.Path));
        File.Copy(
            Path.Combine(Path.GetDirectoryName(Library.Path)!, "libheddle-cpu.so"), Path.Combine(native, "libheddle-cpu.so"));
        new Child(RunFromAPackagesLayout)
        {
            Assembly = scratch["Heddle.Tests.dll"],
            Variables = { ["HEDDLE_LIBRARY"] = null, ["LD_LIBRARY_PATH"] = null, ["HEDDLE_CACHE_DIR"] = scratch["cache"] },
        }.Run();
    }

    [Test(Large = true)]
    public static void ACacheThatIsSharedOrDamagedStopsNothing()
    {
        using var scratch = new Scratch();
        var child = new Child(RunAKernel) { Variables = { ["HEDDLE_CACHE_DIR"] = scratch["cache"] } };
        Task.WaitAll(Generate(16, _ => Task.Factory.StartNew(child.Run, TaskCreationOptions.LongRunning)));
        foreach (string entry in Directory.GetFiles(scratch["cache"], "*", SearchOption.AllDirectories))
        {
            using FileStream file = File.OpenWrite(entry);
            file.SetLength(file.Length / 2);
        }
        child.Run();
        child.Variables["HEDDLE_CACHE_DIR"] = Path.Combine(scratch.Write("file", ""), "cache");
        child.Run();
    }

    [Test(Large = true)]
    public static void AFullCacheFolderGetsANotice()
    {
        using var scratch = new Scratch();
        new Child(RunAKernelWithNoRoom) { Variables = { ["HEDDLE_CACHE_DIR"] = scratch["cache"] } }.Run();
    }

    [Test(Large = true)]
    public static void ADecimalCommaLocaleChangesNothing() =>
        new Child(UseTheCLocaleOfTheEnvironment) { Variables = { ["LC_ALL"] = "de_DE.UTF-8" } }.Run();

    private static void RunAKernel()
    {
        float[] seen = [0];
        Device.Cpu().Compile("__global__ void f(float* out) { *out = 2.5f; }").Kernel("f").Launch(One, seen);
        Equal(2.5f, seen[0]);
    }

    private static void RunAKernelWithNoRoom()
    {
        const int fileSizeLimit = 1, fileSizeSignal = 25, ignored = 1;
        var notices = new List<string>();
        Library.Notice += notices.Add;
        signal(fileSizeSignal, (IntPtr)ignored);
        Equal(0, setrlimit(fileSizeLimit, [100, 100]));
        RunAKernel();
        Mentions(string.Concat(notices), "not cached", "File too large");
    }

    private static void LeaveEverythingRunning()
    {
        Library.Notice += Console.WriteLine;
        Selector.Use(new Selector(new SelectorOptions { Select = (_, all) => all }));
        Device cpu = Device.Cpu();
        Live.AddRange([cpu.Allocate<int>(9), Tracer.Start(), new DeviceMonitor(cpu), cpu.Queue.Record()]);
        cpu.Dispose();
        var ran = new ManualResetEventSlim();
        Live.Add(ScenarioTests.Started(frame =>
        {
            Compute.Sum(new float[9], on: frame.Queue);
            ran.Set();
        }));
        ran.Wait();
    }

    private static void ExitFromAFrame()
    {
        Live.Add(ScenarioTests.Started(_ => Environment.Exit(0)));
        Thread.Sleep(Timeout.Infinite);
    }

    private static void LeaveWorkQueued()
    {
        Device gpu = Device.Gpu();
        Live.Add(gpu.Kernel("saxpy").Enqueue(One, 1, gpu.Upload(new float[1]), new float[1], 1));
    }

    private static void Fault()
    {
        using Device gpu = Device.Gpu();
        using DeviceBuffer<int> buffer = gpu.Allocate<int>(1);
        using Kernel set = gpu.Kernel("set");
        Fails(Status.Fault, () => set.LaunchAsync(One, null, 1).GetAwaiter().GetResult(), "set", "new process");
        Fails(Status.Fault, () => buffer.ToArray(), "set", "new process");
        Heap.Compact();
        Equal(3, Compute.Sum(new[] { 1, 2 }, on: Device.Cpu()));
    }

    private static void LackAGpuAndNvrtc()
    {
        True(!Library.HasGpu);
        Fails(Status.NoDevice, () => Device.Gpu(), "driver");
        Equal("cpu", Device.Best().Id);
        Fails(Status.NoCompiler, () => KernelModule.CompileFor("sm_90", Source), "HEDDLE_NVRTC", "Zoë's 数据");
    }

    private static void MeetAStubDriver() =>
        Fails(Status.NoDevice, () => Device.Gpu(), "stub", "stand-in-driver", "LD_LIBRARY_PATH");

    private static void MeetAnOldDriver() =>
        Fails(Status.NoCompiler, () => Device.Gpu().Compile(Source), "newer than the driver", "12.4", "HEDDLE_NVRTC");

    private static void MeetAPartialNvrtc() =>
        Fails(Status.NoCompiler, () => KernelModule.CompileFor("sm_75", Source), "libnvrtc-builtins.so.12.7", "install-nvrtc");

    private static void LackTheLibrary()
    {
        Fails(Status.NotFound, () => Device.Best(), "absent.so", "HEDDLE_LIBRARY");
        Fails(Status.NotFound, () => Compute.Sum(new float[1]), "absent.so");
        Fails(Status.NotFound, () => Library.Notice += Console.WriteLine, "absent.so");
    }

    private static void RunFromAPackagesLayout()
    {
        Mentions(Library.Path, "Zoë's 数据/runtimes");
        RunAKernel();
        Sequence([0, 1], Compute.KMeans(new float[] { 1, 2 }, 2).Labels);
    }

    private static void UseTheCLocaleOfTheEnvironment()
    {
        const int everyCategory = 6;
        setlocale(everyCategory, [0]);
        string? before = Marshal.PtrToStringAnsi(setlocale(everyCategory, null));
        RunAKernel();
        Refused(() => Device.Cpu().Allocate<int>(1).Fill(1.5), "1.5");
        Equal(before, Marshal.PtrToStringAnsi(setlocale(everyCategory, null)));
        Equal(",", CultureInfo.CurrentCulture.NumberFormat.NumberDecimalSeparator);
    }

    [DllImport("libc.so.6")]
    private static extern IntPtr setlocale(int category, byte[]? name);

    [DllImport("libc.so.6")]
    private static extern int setrlimit(int resource, ulong[] limits);

    [DllImport("libc.so.6")]
    private static extern IntPtr signal(int number, IntPtr handler);
}
