using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Attacca
{
    /// <summary>A loaded pack. Players share it, and keep it alive after you dispose of it.</summary>
    public sealed class Music : IDisposable
    {
        internal readonly MusicHandle Handle;

        public int SampleRate { get; }
        public IReadOnlyList<Section> Sections { get; }
        public IReadOnlyList<string> Layers { get; }
        public IReadOnlyList<Parameter> Parameters { get; }

        Music(MusicHandle handle)
        {
            Handle = handle;
            Native.atc_music_info_sized(handle, out var info, Native.SizeOf<Native.MusicInfo>());
            SampleRate = info.sample_rate;
            Sections = List(info.section_count, ReadSection);
            Layers = List(info.layer_count, ReadLayer);
            Parameters = List(info.parameter_count, ReadParameter);
        }

        /// <summary>Streams from a .mpack file, or with <c>preload</c> decodes all of it now.</summary>
        public static Music Open(string path, bool preload = false)
        {
            var options = Options(preload);
            IntPtr name = Marshal.StringToCoTaskMemUTF8(path);
            Status status = Native.atc_music_open(name, ref options, out MusicHandle handle);
            Marshal.FreeCoTaskMem(name);
            Diagnostics.Check(status);
            return new Music(handle);
        }

        /// <summary>Plays from a copy of a pack's bytes, as on Android, where assets have no path.</summary>
        public static Music Open(byte[] pack, bool preload = false)
        {
            var options = Options(preload);
            IntPtr copy = Marshal.AllocHGlobal(pack.Length);
            Marshal.Copy(pack, 0, copy, pack.Length);
            Status status = Native.atc_music_open_memory(
                copy, (UIntPtr)pack.Length, ref options, out MusicHandle handle);
            if (status == Status.Ok) handle.Pack = copy;
            else Marshal.FreeHGlobal(copy);
            Diagnostics.Check(status);
            return new Music(handle);
        }

        public void Dispose() => Handle.Dispose();

        static Native.MusicOptions Options(bool preload) => new Native.MusicOptions
        {
            size = (uint)Native.SizeOf<Native.MusicOptions>(),
            host = Diagnostics.Host,
            preload = Convert.ToByte(preload),
        };

        static T[] List<T>(int count, Func<int, T> item)
        {
            var items = new T[count];
            for (int index = 0; index < count; index++) items[index] = item(index);
            return items;
        }

        Section ReadSection(int index)
        {
            Native.atc_music_section_sized(
                Handle, index, out var info, Native.SizeOf<Native.SectionInfo>());
            return new Section
            {
                Id = Marshal.PtrToStringUTF8(info.id),
                Name = Marshal.PtrToStringUTF8(info.name),
                Kind = info.kind,
                Loop = info.loop != 0,
                Bars = info.bars,
            };
        }

        string ReadLayer(int index)
        {
            Native.atc_music_layer_sized(Handle, index, out var info, Native.SizeOf<Native.LayerInfo>());
            return Marshal.PtrToStringUTF8(info.id);
        }

        Parameter ReadParameter(int index)
        {
            Native.atc_music_parameter_sized(
                Handle, index, out var info, Native.SizeOf<Native.ParameterInfo>());
            return new Parameter
            {
                Name = Marshal.PtrToStringUTF8(info.name),
                Min = info.min,
                Max = info.max,
                Default = info.default_value,
                Labels = List(info.label_count, label =>
                    Marshal.PtrToStringUTF8(Marshal.ReadIntPtr(info.labels, label * IntPtr.Size))),
            };
        }
    }
}
