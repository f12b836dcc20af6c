using System;
using System.Threading;

namespace Attacca
{
    /// <summary>
    /// Plays one piece of music. <see cref="Render"/> belongs to the audio thread, and all else to
    /// one other thread at a time. Commands return a status and never throw, so that a misspelt name
    /// costs one warning and not the game.
    /// </summary>
    public sealed class Player : IDisposable
    {
        const int Idle = 0, Rendering = 1, Disposed = 2;
        static readonly UIntPtr EventSize = Native.SizeOf<Native.Event>();
        static readonly UIntPtr PositionSize = Native.SizeOf<Native.Position>();
        static readonly UIntPtr PendingSize = Native.SizeOf<Native.Pending>();
        static readonly uint TimingSize = (uint)Native.SizeOf<Native.Timing>();

        readonly PlayerHandle handle;
        readonly Names names = new Names();
        int use = Idle;

        public Player(Music music, PlayerOptions options = null)
        {
            options = options ?? new PlayerOptions();
            var native = new Native.PlayerOptions
            {
                size = (uint)Native.SizeOf<Native.PlayerOptions>(),
                sample_rate = options.SampleRate,
                seed = options.Seed,
                streaming = options.Streaming,
                latency_seconds = options.LatencySeconds,
                read_ahead_seconds = options.ReadAheadSeconds,
                entry_budget = options.EntryBudget,
                max_voices = options.MaxVoices,
                command_capacity = 1024,
                event_capacity = 1024,
                timed_capacity = 256,
            };
            Diagnostics.Check(Native.atc_player_create(music.Handle, ref native, out handle));
            handle.Hold(music.Handle);
        }

        /// <summary>Safe while the audio thread renders: it waits for that one call to end.</summary>
        public void Dispose()
        {
            var waiting = new SpinWait();
            while (Interlocked.CompareExchange(ref use, Disposed, Idle) == Rendering) waiting.SpinOnce();
            handle.Dispose();
        }

        /// <summary>
        /// Audio thread. Fills the first <c>frames</c> of an array with interleaved stereo, or with
        /// silence once disposed. It allocates nothing and takes no lock.
        /// </summary>
        public void Render(float[] stereo, int frames)
        {
            if (frames < 0 || frames > stereo.Length / 2)
            {
                throw new ArgumentOutOfRangeException(nameof(frames));
            }
            if (frames == 0 || Interlocked.CompareExchange(ref use, Rendering, Idle) != Idle)
            {
                Array.Clear(stereo, 0, 2 * frames);
                return;
            }
            Native.atc_player_render(handle.DangerousGetHandle(), ref stereo[0], (UIntPtr)frames);
            Volatile.Write(ref use, Idle);
        }

        /// <summary>With <see cref="Streaming.Pumped"/>: reads audio, and returns how many pages.</summary>
        public int Pump(int maxPages = 0) => Native.atc_player_pump(handle, maxPages);

        /// <summary>Starts a section, by default the music's first.</summary>
        public Status Play(string section = null) =>
            Native.atc_player_play(handle, names.ToNative(section));

        /// <summary>Moves to a section, or to "@previous".</summary>
        public Status Goto(string section, Timing timing = default(Timing))
        {
            var native = ToNative(timing);
            return Native.atc_player_goto(handle, names.ToNative(section), ref native);
        }

        public Status Stinger(string stinger, Timing timing = default(Timing))
        {
            var native = ToNative(timing);
            return Native.atc_player_stinger(handle, names.ToNative(stinger), ref native);
        }

        /// <summary>A transition to silence. Tails ring out.</summary>
        public Status Stop(Timing timing = default(Timing))
        {
            var native = ToNative(timing);
            return Native.atc_player_stop(handle, ref native);
        }

        /// <summary>Cuts everything in 5 ms.</summary>
        public Status StopNow() => Native.atc_player_stop_now(handle);
        public Status Pause() => Native.atc_player_pause(handle);
        public Status Resume() => Native.atc_player_resume(handle);

        /// <summary>Forgets where a section, by default every one, was left.</summary>
        public Status ResetResume(string section = null) =>
            Native.atc_player_reset_resume(handle, names.ToNative(section));

        /// <summary>Makes the commands that follow apply on a frame, until it is called with null.</summary>
        public Status At(long? frame) => Native.atc_player_at(handle, frame ?? -1);
        public Status CancelTimed() => Native.atc_player_cancel_timed(handle);

        /// <summary>A continuous parameter moves at its seek speed.</summary>
        public Status Set(string parameter, float value) =>
            Native.atc_player_set(handle, names.ToNative(parameter), value);

        public Status Set(string parameter, string label) =>
            Native.atc_player_set_label(handle, names.ToNative(parameter), names.ToNative(label));

        /// <summary>Skips the seek.</summary>
        public Status SetNow(string parameter, float value) =>
            Native.atc_player_set_now(handle, names.ToNative(parameter), value);

        /// <summary>The value that the music has reached, or null for an unknown name.</summary>
        public float? Get(string parameter) =>
            Native.atc_player_get(handle, names.ToNative(parameter), out _, out float value) == Status.Ok
                ? value
                : (float?)null;

        public Status SetVolume(float decibels) => Native.atc_player_set_volume(handle, decibels);
        public Status SetLatency(double seconds) => Native.atc_player_set_latency(handle, seconds);

        /// <summary>A layer's level, on top of its curves.</summary>
        public Status SetLayer(string layer, float decibels, Timing timing = default(Timing))
        {
            var native = ToNative(timing);
            return Native.atc_player_set_layer(handle, names.ToNative(layer), decibels, ref native);
        }

        /// <summary>The whole playing state, for a save game.</summary>
        public byte[] Save()
        {
            for (var state = new byte[4096]; ;)
            {
                Status status = Native.atc_player_save(handle, state, (UIntPtr)state.Length, out var size);
                Array.Resize(ref state, (int)size);
                if (status == Status.BufferTooSmall) continue;
                Diagnostics.Check(status);
                return state;
            }
        }

        /// <summary>Throws if the state is damaged or belongs to other music, and plays on.</summary>
        public void Restore(byte[] state) =>
            Diagnostics.Check(Native.atc_player_restore(handle, state, (UIntPtr)state.Length));

        /// <summary>Takes the oldest event.</summary>
        public bool Poll(out MusicEvent next)
        {
            bool any = Native.atc_player_poll_sized(handle, out var native, EventSize) != 0;
            next = !any ? default(MusicEvent) : new MusicEvent
            {
                Type = native.type,
                Frame = native.frame,
                At = native.at,
                Name = names.FromNative(native.name),
                Bar = native.bar,
                Beat = native.beat,
            };
            return any;
        }

        /// <summary>What is being heard now, for visual sync.</summary>
        public Position Position
        {
            get
            {
                Native.atc_player_position_sized(handle, -1, out var native, PositionSize);
                return new Position
                {
                    State = native.state,
                    Section = names.FromNative(native.name),
                    Frame = native.frame,
                    Pass = native.pass,
                    Bar = native.bar,
                    Beat = native.beat,
                    Numerator = native.numerator,
                    Denominator = native.denominator,
                    BeatFraction = native.beat_fraction,
                    Seconds = native.seconds,
                    Tempo = native.tempo,
                };
            }
        }

        /// <summary>The transition or stop that is on its way, if any.</summary>
        public Pending? Pending
        {
            get
            {
                if (Native.atc_player_pending_sized(handle, out var native, PendingSize) == 0) return null;
                string section = names.FromNative(native.name);
                return new Pending { Section = section, At = native.at, Seconds = native.seconds };
            }
        }

        Native.Timing ToNative(Timing timing) => new Native.Timing
        {
            size = TimingSize,
            quantum = timing.Quantum,
            every = timing.Every,
            fade_out_beats = timing.FadeOutBeats ?? -1,
            fade_in_beats = timing.FadeInBeats ?? -1,
            fade_curve = timing.FadeCurve,
            entry = timing.Entry,
            entry_marker = names.ToNative(timing.Marker),
        };
    }
}
