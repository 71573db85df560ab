import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { afterAll, expect, test } from "vitest";
import { cloud } from "./support/cloud";
import { BAR, findWindow, focusWindow, windowGone, xdotool } from "./support/desktop";
import { Ember } from "./support/ember";
import { WINDOW } from "./support/programs";

const PROOFREAD = "We are meeting on Friday, and their room is ready.";
const prompts: string[] = [];
const ember = Ember.with({
  ...(await cloud(({ prompt, end }) => [prompts.push(prompt), end(prompt.includes("Fryday") ? PROOFREAD : "Lisbon is the **capital**.")])),
  mode: "performance",
  "background.enabled": "false",
});
afterAll(() => ember.remove());

const SHORTCUT = "ctrl+shift+space";
const pasted = () => execFileSync("xclip", ["-selection", "clipboard", "-out"], { encoding: "utf8" });

/** Another program has a text on the clipboard, and ends once that has been read. */
function copy(text: string) {
  const owner = spawn("xclip", ["-selection", "clipboard", "-quiet", "-loops", "1"], { stdio: ["pipe", "ignore", "ignore"] });
  owner.stdin.end(text);
  return owner;
}

function type(message: string) {
  xdotool("type", message);
  xdotool("key", "Return");
}

async function reopen() {
  await windowGone(BAR);
  xdotool("key", SHORTCUT);
  await focusWindow(BAR);
  await expect.poll(() => ember.browser.execute(() => document.hasFocus())).toBe(true);
}

test("--quick opens the bar alone, where an errand is done and confirmed", async () => {
  await ember.open("bar");
  expect(findWindow("Ember")).toBeUndefined();
  type("Remind me to water the plants in 2 hours");
  await expect.poll(() => ember.text()).toMatch(/Undo.*Copy/s);
  expect(ember.command("reminders", "list")).toContain("Water the plants");
  expect(await ember.violations()).toEqual([]);
});

test("Esc closes it, and the shortcut or a second start opens it afresh", async () => {
  xdotool("key", "Escape");
  await reopen();
  expect(await ember.text()).not.toContain("the plants");
  xdotool("key", "Escape");
  await windowGone(BAR);
  await once(spawn(WINDOW, ["--quick"], { env: ember.environment, stdio: "ignore" }), "exit");
  await focusWindow(BAR);
  expect(findWindow("Ember")).toBeUndefined();
});

test("the clipboard is read only when asked, and the result is copied", async () => {
  await ember.press("Proofread");
  await expect.poll(() => ember.text("[role=alert]")).toContain("no text on the clipboard");
  const owner = copy("We are meating on Fryday, and there room is ready.");
  xdotool("key", "Escape");
  await reopen();
  expect(await ember.violations()).toEqual([]);
  expect(owner.exitCode).toBeNull();
  await ember.press("Proofread", "Copy");
  await expect.poll(() => ember.text()).toContain("Copied");
  expect(pasted()).toBe(PROOFREAD);
});

test("an answer shows in the bar, and one key carries it into the window", async () => {
  await ember.press("New");
  await ember.enter("Message", "Which city is Portugal governed from?");
  await expect.poll(() => ember.text()).toContain("Lisbon is the capital.");
  xdotool("key", "ctrl+Return");
  await windowGone(BAR);
  await focusWindow("Ember");
  // The driver stays with the bar, so the window is known by what is typed into it.
  await expect.poll(() => [type("And Spain?"), prompts.at(-1)].at(-1), { interval: 1500 }).toContain("And Spain?");
  const conversations = JSON.parse(ember.command("conversations", "list", "--json")) as { title: string }[];
  expect(conversations[0]?.title).toContain("Portugal");
});
