/** A sound server of the test's own, with one loudspeaker and one microphone, neither of them real. */
import { execFile, execFileSync, spawn, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { vi } from "vitest";
import { TOOLS } from "./programs";

const program = (name: string) => join(TOOLS, "pulseaudio/bin", name);

export class Sound {
  readonly #folder = mkdtempSync(join(tmpdir(), "ember-sound-"));
  /** What makes a program use this server, and no device of the machine. */
  readonly environment = {
    PULSE_SERVER: `unix:${this.#folder}/socket`,
    PULSE_SINK: "speaker",
    PULSE_SOURCE: "room.monitor",
    ALSA_CONFIG_PATH: join(this.#folder, "alsa.conf"),
  };
  readonly #options = { env: { ...process.env, ...this.environment }, encoding: "utf8" } as const;
  readonly #server;

  constructor() {
    writeFileSync(this.environment.ALSA_CONFIG_PATH, "pcm.default { type pulse }\nctl.default { type pulse }\n");
    const modules = [`native-protocol-unix auth-anonymous=1 socket=${this.#folder}/socket`, "null-sink sink_name=room norewinds=1", "null-sink sink_name=speaker norewinds=1"];
    const settings = ["-n", "--daemonize=no", "--use-pid-file=no", "--exit-idle-time=-1", ...modules.map((module) => `--load=module-${module}`)];
    this.#server = spawn(program("pulseaudio"), settings, { stdio: "ignore" });
  }

  async ready(): Promise<void> {
    await vi.waitUntil(() => spawnSync(program("pactl"), ["list", "short", "sinks"], this.#options).stdout.includes("speaker"), { timeout: 20_000 });
  }

  /** Whether a program is taking sound from the microphone, or giving some to the loudspeaker. */
  isUsed(device: "microphone" | "speaker"): boolean {
    return execFileSync(program("pactl"), ["list", "short", device === "speaker" ? "sink-inputs" : "source-outputs"], this.#options).trim() !== "";
  }

  /** Says something into the microphone. */
  async say(text: string): Promise<void> {
    const file = join(this.#folder, "said.wav");
    execFileSync("espeak-ng", ["-v", "en-us", "-s", "145", "-w", file, text]);
    await promisify(execFile)(program("paplay"), ["--device=room", file], this.#options);
  }

  /** Gives a WAV file of what the loudspeaker played during some work. */
  async record(work: () => Promise<unknown>): Promise<string> {
    const file = join(this.#folder, "played.wav");
    const recording = promisify(execFile)(program("parecord"), ["--device=speaker.monitor", "--latency-msec=30", "--file-format=wav", file], this.#options);
    await work().finally(() => recording.child.kill("SIGINT"));
    await recording;
    return file;
  }

  remove(): void {
    this.#server.kill("SIGKILL");
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
