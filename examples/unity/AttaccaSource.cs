// Adaptive music on a GameObject. Copy this file and bindings/csharp into Assets, put the native
// library in Assets/Plugins, and rename your pack to end in .bytes so that Unity takes it as an asset.
//
//     GetComponent<AttaccaSource>().Player.Set("intensity", danger);
using System;
using Attacca;
using UnityEngine;

[RequireComponent(typeof(AudioSource))]
public sealed class AttaccaSource : MonoBehaviour
{
    public TextAsset pack;
    public bool playOnEnable = true;

    public Player Player { get; private set; }

    /// <summary>Sections, bars, beats and markers, on the main thread.</summary>
    public event Action<MusicEvent> Happened;

    readonly float[] stereo = new float[2 * 1024];

    void OnEnable()
    {
        Diagnostics.Warning = message => Debug.LogWarning(message);
        int rate = AudioSettings.outputSampleRate;
        AudioSettings.GetDSPBufferSize(out int frames, out int buffers);
        var options = new PlayerOptions { SampleRate = rate, LatencySeconds = (double)frames * buffers / rate };
        using (var music = Music.Open(pack.bytes)) Player = new Player(music, options);
        if (playOnEnable) Player.Play();
    }

    void OnDisable() => Player?.Dispose();

    void Update()
    {
        while (Player != null && Player.Poll(out MusicEvent next)) Happened?.Invoke(next);
    }

    // Unity's audio thread. The music goes to the front pair of however many speakers there are.
    void OnAudioFilterRead(float[] data, int channels)
    {
        Player player = Player;
        for (int done = 0; player != null && done < data.Length;)
        {
            int frames = Math.Min(stereo.Length / 2, (data.Length - done) / channels);
            player.Render(stereo, frames);
            for (int frame = 0; frame < frames; frame++, done += channels)
            {
                float left = stereo[2 * frame], right = stereo[2 * frame + 1];
                data[done] = channels == 1 ? (left + right) / 2 : left;
                if (channels > 1) data[done + 1] = right;
            }
        }
    }
}
