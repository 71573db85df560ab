/** The desktop around the webview: native windows, and the real keyboard and pointer. */
import { execFileSync, spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { vi } from "vitest";

export const APPROVAL = "Ember asks";
export const BAR = "Ask Ember";

export function xdotool(...words: (string | number)[]): string {
  return execFileSync("xdotool", words.map(String), { encoding: "utf8" }).trim();
}

/** The id of the visible window with this title. */
export function findWindow(title: string): string | undefined {
  const { stdout } = spawnSync("xdotool", ["search", "--onlyvisible", "--name", `^${title}$`], { encoding: "utf8" });
  return stdout.split("\n")[0] || undefined;
}

/** Waits for a window and gives it the keyboard, as a window manager would. */
export async function focusWindow(title: string): Promise<string> {
  const id = await vi.waitUntil(() => findWindow(title), { timeout: 30_000, interval: 20 });
  xdotool("windowfocus", "--sync", id);
  return id;
}

export async function windowGone(title: string): Promise<void> {
  await vi.waitUntil(() => !findWindow(title), { timeout: 10_000 });
}

/** Clicks one of the two buttons in the approval dialog's bottom right corner. */
export async function answerDialog(answer: "approve" | "deny"): Promise<void> {
  const id = await focusWindow(APPROVAL);
  // The approving button sleeps for a moment after the dialog opens.
  await sleep(1000);
  const [width = 0, height = 0] = /Geometry: (\d+)x(\d+)/.exec(xdotool("getwindowgeometry", id))?.slice(1).map(Number) ?? [];
  xdotool("mousemove", "--window", id, width - (answer === "approve" ? 50 : 170), height - 30, "click", 1);
  await windowGone(APPROVAL);
  await focusWindow("Ember");
}

/** Types a path into a native file picker. */
export async function pick(title: string, path: string): Promise<void> {
  await focusWindow(title);
  await sleep(500);
  xdotool("key", "ctrl+l", "ctrl+a");
  xdotool("type", "--delay", 5, path);
  await sleep(500);
  xdotool("key", "Return");
  await windowGone(title);
  await focusWindow("Ember");
}
