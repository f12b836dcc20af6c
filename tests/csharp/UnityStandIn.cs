// As much of Unity's API as the example uses, so that Mono can compile and drive it.
using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public class MonoBehaviour { }
    public class AudioSource { }
    public class TextAsset { public byte[] bytes; }

    public class RequireComponent : Attribute
    {
        public RequireComponent(Type type) { }
    }

    public static class AudioSettings
    {
        public static int outputSampleRate = 48000;

        public static void GetDSPBufferSize(out int frames, out int buffers)
        {
            frames = 1024;
            buffers = 4;
        }
    }

    public static class Debug
    {
        public static readonly List<string> Warnings = new List<string>();
        public static void LogWarning(object message) => Warnings.Add(message.ToString());
    }
}
