// Handles, names and diagnostics on their way between C# and C.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;

namespace Attacca
{
    sealed class MusicHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        /// <summary>The bytes of a pack that was opened from memory, which it borrows.</summary>
        public IntPtr Pack;

        public MusicHandle() : base(true) { }

        protected override bool ReleaseHandle()
        {
            Native.atc_music_close(handle);
            Marshal.FreeHGlobal(Pack);
            return true;
        }
    }

    sealed class PlayerHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        MusicHandle music;

        public PlayerHandle() : base(true) { }

        public void Hold(MusicHandle played)
        {
            bool held = false;
            played.DangerousAddRef(ref held);
            music = played;
        }

        protected override bool ReleaseHandle()
        {
            Native.atc_player_destroy(handle);
            music?.DangerousRelease();
            return true;
        }
    }

    /// <summary>Converts each name once, so that a game frame makes no garbage.</summary>
    sealed class Names
    {
        readonly Dictionary<string, IntPtr> sent = new Dictionary<string, IntPtr>();
        readonly Dictionary<long, string> received = new Dictionary<long, string>();

        ~Names()
        {
            foreach (IntPtr text in sent.Values) Marshal.FreeCoTaskMem(text);
        }

        public IntPtr ToNative(string name)
        {
            if (name == null) return IntPtr.Zero;
            if (!sent.TryGetValue(name, out IntPtr text))
            {
                sent[name] = text = Marshal.StringToCoTaskMemUTF8(name);
            }
            return text;
        }

        public string FromNative(IntPtr text)
        {
            if (!received.TryGetValue(text.ToInt64(), out string name))
            {
                received[text.ToInt64()] = name = Marshal.PtrToStringUTF8(text);
            }
            return name;
        }
    }

    // Ahead-of-time compilers know this attribute by its name alone.
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }

    public static class Diagnostics
    {
        /// <summary>
        /// Gets each problem that throws no exception, such as an unknown name, on the thread of the
        /// call that found it. It must not throw.
        /// </summary>
        public static Action<string> Warning = Console.Error.WriteLine;

        [ThreadStatic] static string error;
        static readonly Native.Report report = Report;
        internal static readonly IntPtr Host = CreateHost();

        static IntPtr CreateHost()
        {
            int size = Marshal.SizeOf<Native.Host>();
            IntPtr host = Marshal.AllocHGlobal(size);
            IntPtr callback = Marshal.GetFunctionPointerForDelegate(report);
            Marshal.StructureToPtr(new Native.Host { size = (uint)size, report = callback }, host, false);
            return host;
        }

        [MonoPInvokeCallback(typeof(Native.Report))]
        static void Report(IntPtr context, ref Native.Diagnostic diagnostic)
        {
            string text = Part(diagnostic.file, "", ": ") + Part(diagnostic.message, "", "") +
                          Part(diagnostic.remedy, "; ", "") + Part(diagnostic.id, " [", "]");
            if (diagnostic.severity == 0) Warning?.Invoke(text);
            else error = text;
        }

        static string Part(IntPtr native, string before, string after)
        {
            string text = Marshal.PtrToStringUTF8(native);
            return string.IsNullOrEmpty(text) ? "" : before + text + after;
        }

        internal static void Check(Status status)
        {
            string cause = error;
            error = null;
            if (status == Status.Ok) return;
            throw new AttaccaException(
                status, cause ?? Marshal.PtrToStringUTF8(Native.atc_status_text(status)));
        }
    }
}
