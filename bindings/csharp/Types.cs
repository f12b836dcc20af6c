// The values that go in and out of the API. Frames count from the creation of the player.
using System;

namespace Attacca
{
    public enum Status
    {
        Ok, InvalidArgument, OutOfMemory, NotFound, IoError, InvalidData, Unsupported,
        LimitExceeded, UnknownName, QueueFull, BufferTooSmall, WrongMusic,
    }

    public enum Quantum { Default, Immediate, Beat, Bar, Bars, SectionEnd, ExitMarker }
    public enum FadeCurve { Default, Linear, EqualPower, Exponential }
    public enum Entry { Default, Start, Sync, Resume }
    public enum SectionKind { Section, Transition, Stinger }
    public enum Streaming { Thread, Pumped, Offline }
    public enum PlayState { Stopped, Playing, Paused, Ending }

    public enum EventType
    {
        Section, Bar, Beat, Marker, Stinger, Scheduled, Cancelled, Missed, Stopped, Finished,
        Deferred, Skipped, Reloaded,
    }

    /// <summary>Opening, creating or restoring failed.</summary>
    public sealed class AttaccaException : Exception
    {
        public Status Status { get; }

        internal AttaccaException(Status status, string message) : base(message)
        {
            Status = status;
        }
    }

    /// <summary>Settings for one call. Whatever is left out comes from the music.</summary>
    public struct Timing
    {
        public Quantum Quantum;
        /// <summary>For <see cref="Quantum.Bars"/>.</summary>
        public int Every;
        public double? FadeOutBeats, FadeInBeats;
        public FadeCurve FadeCurve;
        public Entry Entry;
        /// <summary>Enters at this marker.</summary>
        public string Marker;
    }

    public sealed class PlayerOptions
    {
        /// <summary>The device's; 0 for the music's.</summary>
        public int SampleRate;
        /// <summary>Of every random choice.</summary>
        public ulong Seed;
        public Streaming Streaming;
        /// <summary>From render to the ear, for <see cref="Player.Position"/>.</summary>
        public double LatencySeconds;
        public double ReadAheadSeconds = 0.75;
        /// <summary>Bytes for the places that the music may jump to.</summary>
        public ulong EntryBudget = 10 << 20;
        public int MaxVoices = 32;
    }

    public struct Section
    {
        public string Id, Name;
        public SectionKind Kind;
        public bool Loop;
        public double Bars;
    }

    public struct Parameter
    {
        public string Name;
        public float Min, Max, Default;
        public string[] Labels;
    }

    public struct MusicEvent
    {
        public EventType Type;
        public long Frame;
        /// <summary>Of <see cref="EventType.Scheduled"/>: the frame of the boundary.</summary>
        public long At;
        /// <summary>The section's id or the marker's name.</summary>
        public string Name;
        /// <summary>From 1 within the section.</summary>
        public int Bar, Beat;
    }

    public struct Position
    {
        public PlayState State;
        /// <summary>Its id; empty when none plays.</summary>
        public string Section;
        public long Frame, Pass;
        public int Bar, Beat, Numerator, Denominator;
        public double BeatFraction, Seconds, Tempo;
    }

    public struct Pending
    {
        /// <summary>Empty for a stop.</summary>
        public string Section;
        /// <summary>The frame of the boundary; -1 until that is known.</summary>
        public long At;
        public double Seconds;
    }
}
