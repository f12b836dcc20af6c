// The C API as it is. include/attacca/*.h documents each call.
using System;
using System.Runtime.InteropServices;

namespace Attacca
{
    static class Native
    {
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "attacca-runtime";
#endif

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        public delegate void Report(IntPtr context, ref Diagnostic diagnostic);

        // Each field is the C struct's, in order. A C bool is a byte, which keeps these blittable.
#pragma warning disable 649
        public struct Diagnostic
        {
            public uint size;
            public int severity;
            public IntPtr id, file;
            public int line;
            public IntPtr place, message, remedy;
        }

        public struct Host
        {
            public uint size;
            public IntPtr memory_context, allocate, release;
            public IntPtr file_context, open_file, read_file, close_file;
            public IntPtr report_context, report;
        }

        public struct MusicOptions
        {
            public uint size;
            public IntPtr host;
            public byte preload;
            public IntPtr preload_sections;
            public int preload_section_count, cpu;
        }

        public struct MusicInfo
        {
            public IntPtr uid;
            public int sample_rate, start_section;
            public int section_count, layer_count, parameter_count, rule_count;
            public int file_count, missing_files, warning_count;
            public ulong preloaded_bytes, table_bytes, index_bytes;
        }

        public struct SectionInfo
        {
            public IntPtr id, name;
            public SectionKind kind;
            public byte loop;
            public int loop_count, then_count, marker_count;
            public uint layer_mask;
            public double tempo;
            public int numerator, denominator;
            public double bars;
            public long length_frames, pickup_frames, tail_frames;
        }

        public struct LayerInfo
        {
            public IntPtr id, name;
            public int filter;
        }

        public struct ParameterInfo
        {
            public IntPtr name;
            public int kind;
            public float min, max, default_value, rise_speed, fall_speed;
            public int label_count;
            public IntPtr labels;
        }

        public struct PlayerOptions
        {
            public uint size;
            public int sample_rate;
            public ulong seed;
            public Streaming streaming;
            public int cpu;
            public double latency_seconds, read_ahead_seconds;
            public ulong entry_budget;
            public int max_voices, command_capacity, event_capacity, record_capacity, timed_capacity;
        }

        public struct Timing
        {
            public uint size;
            public Quantum quantum;
            public int every;
            public double fade_out_beats, fade_in_beats;
            public FadeCurve fade_curve;
            public Entry entry;
            public IntPtr entry_marker;
        }

        public struct Event
        {
            public EventType type;
            public int reason;
            public long frame, at;
            public IntPtr name;
            public int section, rule, bar, beat;
        }

        public struct Position
        {
            public PlayState state;
            public int section;
            public IntPtr name;
            public long frame, section_frame;
            public double seconds;
            public long pass;
            public int bar, beat;
            public double beat_fraction, tempo;
            public int numerator, denominator;
        }

        public struct Pending
        {
            public int section;
            public IntPtr name;
            public int rule;
            public long at;
            public double seconds;
            public byte committed;
        }
#pragma warning restore 649

        public static UIntPtr SizeOf<T>() => (UIntPtr)Marshal.SizeOf<T>();

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr atc_status_text(Status status);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_music_open(
            IntPtr path, ref MusicOptions options, out MusicHandle music);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_music_open_memory(
            IntPtr bytes, UIntPtr size, ref MusicOptions options, out MusicHandle music);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void atc_music_close(IntPtr music);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_music_info_sized(
            MusicHandle music, out MusicInfo info, UIntPtr size);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_music_section_sized(
            MusicHandle music, int index, out SectionInfo info, UIntPtr size);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_music_layer_sized(
            MusicHandle music, int index, out LayerInfo info, UIntPtr size);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_music_parameter_sized(
            MusicHandle music, int index, out ParameterInfo info, UIntPtr size);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_player_create(
            MusicHandle music, ref PlayerOptions options, out PlayerHandle player);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void atc_player_destroy(IntPtr player);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void atc_player_render(IntPtr player, ref float first, UIntPtr frames);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern int atc_player_pump(PlayerHandle player, int maxPages);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_player_play(PlayerHandle player, IntPtr section);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_player_goto(
            PlayerHandle player, IntPtr section, ref Timing timing);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_player_stinger(
            PlayerHandle player, IntPtr stinger, ref Timing timing);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_player_stop(PlayerHandle player, ref Timing timing);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_player_stop_now(PlayerHandle player);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_player_pause(PlayerHandle player);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_player_resume(PlayerHandle player);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_player_cancel_timed(PlayerHandle player);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_player_reset_resume(PlayerHandle player, IntPtr section);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_player_at(PlayerHandle player, long frame);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_player_set(
            PlayerHandle player, IntPtr parameter, float value);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_player_set_now(
            PlayerHandle player, IntPtr parameter, float value);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_player_set_label(
            PlayerHandle player, IntPtr parameter, IntPtr label);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_player_get(
            PlayerHandle player, IntPtr parameter, out float target, out float value);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_player_set_volume(PlayerHandle player, float decibels);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_player_set_layer(
            PlayerHandle player, IntPtr layer, float decibels, ref Timing timing);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_player_set_latency(PlayerHandle player, double seconds);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_player_save(
            PlayerHandle player, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr size);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_player_restore(
            PlayerHandle player, byte[] buffer, UIntPtr size);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte atc_player_poll_sized(
            PlayerHandle player, out Event next, UIntPtr size);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Status atc_player_position_sized(
            PlayerHandle player, long frame, out Position position, UIntPtr size);
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte atc_player_pending_sized(
            PlayerHandle player, out Pending pending, UIntPtr size);
    }
}
