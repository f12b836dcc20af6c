// The C# binding and the Unity example, under Mono. Run it in tests/stored.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using System.Threading;
using Attacca;

static class Tests
{
    static void Equal<T>(T actual, T expected)
    {
        if (!Equals(actual, expected)) throw new Exception($"got {actual}, expected {expected}");
    }

    static Player Offline()
    {
        var options = new PlayerOptions { SampleRate = 48000, Streaming = Streaming.Offline };
        using (var music = Music.Open(File.ReadAllBytes("music.mpack"))) return new Player(music, options);
    }

    static AttaccaException Thrown(Action action)
    {
        try { action(); }
        catch (AttaccaException problem) { return problem; }
        throw new Exception("nothing was thrown");
    }

    public static void StructsAndEnumsMatchTheExportedList()
    {
        var listed = new HashSet<string>(File.ReadLines("../abi/x86_64.txt").Select(line => line.Split(':')[0]));
        Func<string, string> snake = name => Regex.Replace(name, "(?<=.)([A-Z])", "_$1").ToLower();
        var structs = typeof(Native).GetNestedTypes().Where(type => type.IsValueType).ToList();
        Equal(structs.Count, 12);
        foreach (var type in structs)
        {
            foreach (var field in type.GetFields())
            {
                string line = $"field atc_{snake(type.Name)}.{field.Name} at {Marshal.OffsetOf(type, field.Name)}";
                Equal(listed.Contains(line) ? line : "nothing", line);
            }
        }
        var prefixes = new Dictionary<Type, string>
        {
            [typeof(Status)] = "", [typeof(Quantum)] = "QUANTUM_", [typeof(FadeCurve)] = "FADE_",
            [typeof(Entry)] = "ENTRY_", [typeof(SectionKind)] = "KIND_", [typeof(Streaming)] = "STREAMING_",
            [typeof(PlayState)] = "STATE_", [typeof(EventType)] = "EVENT_",
        };
        foreach (var pair in prefixes)
        {
            foreach (var value in Enum.GetValues(pair.Key))
            {
                string line = $"constant ATC_{pair.Value}{snake(value.ToString()).ToUpper()} = {(int)value}";
                Equal(listed.Contains(line) ? line : "nothing", line);
            }
        }
        Marshal.PrelinkAll(typeof(Native));
    }

    public static void TheScriptGivesThePinnedHash()
    {
        var player = Offline();
        GC.Collect(); // the player alone keeps the pack's bytes alive
        GC.WaitForPendingFinalizers();
        player.Play();
        foreach (var words in File.ReadLines("pinned.script").Select(line => line.Split(' ')))
        {
            player.At(long.Parse(words[0].TrimEnd('f')));
            Equal(words[1] == "set" ? player.Set(words[2], float.Parse(words[3], CultureInfo.InvariantCulture))
                : words[1] == "stinger" ? player.Stinger(words[2])
                : words[1] == "pause" ? player.Pause()
                : words[1] == "resume" ? player.Resume() : player.Stop(), Status.Ok);
        }
        var samples = new float[2 * 384000];
        player.Render(samples, 384000);
        ulong hash = samples.Aggregate(0xCBF29CE484222325,
            (sum, sample) => (sum ^ (uint)BitConverter.SingleToInt32Bits(sample)) * 0x100000001B3);
        Equal(hash.ToString("x16"), File.ReadAllText("pinned.hash").Trim());
        var sections = new List<string>();
        while (player.Poll(out var next))
        {
            if (next.Type == EventType.Section) sections.Add($"{next.Name} {next.Frame}");
        }
        Equal(string.Join(", ", sections), "calm 0, storm 76800, calm 231248");
    }

    public static void NamesTimingAndStateCrossTheBoundary()
    {
        var music = Music.Open("music.mpack");
        Equal(string.Join(" ", music.Sections.Select(section => section.Id).Concat(music.Layers)),
              "calm storm hit low high");
        Equal(music.Sections[2].Kind, SectionKind.Stinger);
        Equal(music.Parameters[1].Labels[1], "Cave");

        var player = Offline();
        var samples = new float[2 * 1000];
        player.Play("storm");
        player.Set("area", "Cave");
        player.Render(samples, 1000);
        player.Goto("calm", new Timing { Quantum = Quantum.SectionEnd, Marker = "turn" });
        player.Render(samples, 1000);
        Equal(player.Get("area"), 1);
        Equal(player.Pending.Value.Section, "calm");
        Equal(player.Pending.Value.At, 81767); // a pickup and eight beats at 317 BPM

        var other = Offline();
        other.Restore(player.Save());
        var restored = new float[2 * 1000];
        player.Render(samples, 1000);
        other.Render(restored, 1000);
        Equal(samples.SequenceEqual(restored) && samples[0] != 0, true);
        Equal(other.Position.Section, "storm");
    }

    public static void FailuresSayWhy()
    {
        var missing = Thrown(() => Music.Open("thème.mpack"));
        Equal(missing.Status, Status.NotFound);
        Equal(missing.Message.StartsWith("thème.mpack: "), true);
        Equal(Thrown(() => Offline().Restore(new byte[40])).Status, Status.InvalidData);
        var warnings = new List<string>();
        Diagnostics.Warning = warnings.Add;
        var player = Offline();
        Equal(player.Set("höhe", 1), Status.UnknownName);
        Equal(player.Get("höhe"), null);
        Equal(warnings.Single().Contains("höhe"), true);
    }

    public static void AGameFrameMakesNoGarbage()
    {
        var player = Offline();
        var samples = new float[2 * 480];
        player.Play();
        long before = 0;
        for (int frame = 0; frame < 400; frame++)
        {
            if (frame == 200) before = GC.GetAllocatedBytesForCurrentThread();
            player.Set("intensity", 0.5f);
            player.Render(samples, 480);
            while (player.Poll(out _)) { }
            if (player.Position.Section != "calm") throw new Exception("it left the section");
        }
        Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
    }

    public static void TheUnityComponentPlaysAndIsDisabledWhileRendering()
    {
        var source = new AttaccaSource { pack = new UnityEngine.TextAsset { bytes = File.ReadAllBytes("music.mpack") } };
        Action<string, object[]> send = (name, values) =>
            typeof(AttaccaSource).GetMethod(name, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(source, values);
        string section = null;
        source.Happened += next => section = next.Type == EventType.Section ? next.Name : section;
        send("OnEnable", null);
        source.Player.Set("area", "Cave");

        bool heard = false, running = true;
        var surround = new float[6 * 1500];
        var audio = new Thread(() =>
        {
            while (Volatile.Read(ref running))
            {
                send("OnAudioFilterRead", new object[] { surround, 6 });
                heard |= surround[6 * 1499] != 0 && surround[6 * 1499 + 1] != 0 && surround[6 * 1499 + 2] == 0;
                Thread.Sleep(1);
            }
        });
        audio.Start();
        while (section != "storm" || !Volatile.Read(ref heard)) send("Update", null);
        send("OnDisable", null);
        Volatile.Write(ref running, false);
        audio.Join();
        send("OnAudioFilterRead", new object[] { surround, 6 });
        Equal(surround.All(sample => sample == 0), true);
        Equal(UnityEngine.Debug.Warnings.Count, 0);
    }

    static void Main()
    {
        foreach (var test in typeof(Tests).GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            Console.WriteLine(test.Name);
            test.Invoke(null, null);
        }
    }
}
