// Records the game's picture and a given sound as a video, with the browser's own encoder.

import { canvas, download } from "./browser.js";

const TYPES = ["video/mp4;codecs=avc1,mp4a.40.2", "video/webm;codecs=vp8,opus", "video/mp4"];
const BITS_PER_SECOND = 6_000_000;

/** @type {{ recorder?: MediaRecorder, audio: AudioContext, parts: Blob[] } | undefined} */
let clip;

const bestType = () => TYPES.find((type) => window.MediaRecorder?.isTypeSupported(type));

export function canRecord() {
  return bestType() !== undefined;
}

/**
 * Starts to record, unless it already has. Returns whether the sound has begun.
 *
 * @param {Uint8Array} wav
 */
export function record(wav) {
  if (!clip) {
    /** @type {NonNullable<typeof clip>} */
    const made = (clip = { audio: new AudioContext(), parts: [] });
    void made.audio.decodeAudioData(wav.slice().buffer).then(async (buffer) => {
      await made.audio.resume();
      const [sound, mix] = [new AudioBufferSourceNode(made.audio, { buffer }), made.audio.createMediaStreamDestination()];
      sound.connect(mix);
      const stream = new MediaStream([...canvas().captureStream().getTracks(), ...mix.stream.getTracks()]);
      made.recorder = new MediaRecorder(stream, { mimeType: bestType(), videoBitsPerSecond: BITS_PER_SECOND });
      made.recorder.ondataavailable = (event) => made.parts.push(event.data);
      made.recorder.start();
      sound.start();
    });
  }
  return clip.recorder !== undefined;
}

/**
 * Stops, and if there is a name, saves the clip through the browser's downloads.
 *
 * @param {string | undefined} name
 */
export function stopRecording(name) {
  const { recorder, audio, parts } = clip ?? {};
  clip = undefined;
  recorder?.addEventListener("stop", async () => {
    recorder.stream.getTracks().forEach((track) => track.stop());
    if (name) {
      const ending = bestType()?.includes("webm") ? "webm" : "mp4";
      download(`${name}.${ending}`, new Uint8Array(await new Blob(parts).arrayBuffer()));
    }
  });
  recorder?.stop();
  void audio?.close();
}
