import { execFileSync, spawn } from "node:child_process";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { findWindow, focusWindow, pick, xdotool } from "./support/desktop";
import { Ember } from "./support/ember";

const REQUESTS = "article[aria-label='You said'] p";
const ember = Ember.with();
const opened = join(ember.folder, "opened");

beforeAll(async () => {
  // Stands in for the system's browser.
  const opener = ember.file("bin/xdg-open", `#!/bin/sh\necho "$1" >> '${opened}'\n`);
  chmodSync(opener, 0o755);
  Object.assign(ember.environment, { PATH: `${dirname(opener)}:${process.env.PATH}`, LANGUAGE: "", LC_ALL: "en_GB.UTF-8" });
  ember.import([
    { conversation: "c", role: "user", text: "Where is the guide", time: "2020-04-03T12:00:00Z" },
    { conversation: "c", role: "assistant", text: "It is [here](https://example.com/a/b?c=1&d=2).", time: "2020-04-03T12:00:01Z" },
  ]);
  await ember.open();
});
afterAll(() => ember.remove());

test("dates follow the system's order, and then the setting", async () => {
  await expect.poll(() => ember.text("nav h2")).toMatch(/^\d Apr 2020$/);
  await ember.press("Settings", "March 4");
  await expect.poll(() => ember.text("nav h2")).toMatch(/^Apr \d, 2020$/);
});

test("a link opens in the system's browser, and the window stays", async () => {
  await ember.press("Where is the guide");
  await ember.browser.$("a=here").click();
  await expect.poll(() => existsSync(opened) && readFileSync(opened, "utf8")).toBe("https://example.com/a/b?c=1&d=2\n");
  expect(await ember.text("h1")).toBe("Where is the guide");
});

test("an edit outlasts a visit to another window", async () => {
  await ember.press("Edit message");
  await ember.control("Edit your message").addValue(" And the map?");
  // What the command adds meanwhile shows that the window has caught up.
  ember.import([{ id: "later", conversation: "c", role: "assistant", text: "Anything else?" }]);
  await ember.browser.execute(() => dispatchEvent(new Event("focus")));
  await expect.poll(() => ember.text()).toContain("Anything else?");
  expect(await ember.control("Edit your message").getValue()).toContain("And the map?");
});

test("a private chat stays private over a look elsewhere, and a starter leaves what was typed", async () => {
  await ember.press("New chat", "Private chat");
  await ember.control("Message").addValue("Remember that I'm vegetarian");
  await ember.press("Where is the guide", "New chat", "What does my day look like?");
  await expect.poll(() => ember.text("main header .tag")).toBe("Private");
  await ember.press("Send");
  await expect.poll(() => ember.texts("article:has(footer)")).toHaveLength(2);
  expect(await ember.texts(REQUESTS)).toEqual(["What does my day look like?", "Remember that I'm vegetarian"]);
  ember.command("memory", "consolidate");
  expect(JSON.parse(ember.command("memory", "list", "--json"))).toEqual([]);

  await ember.press("New chat");
  expect(await ember.control("Private chat").getAttribute("aria-pressed")).toBe("false");
  await expect.poll(() => JSON.parse(ember.command("conversations", "list", "--json"))).toHaveLength(1);
  await expect.poll(() => ember.text("nav")).not.toContain("day look like");
});

test("a file dropped on the window is attached", async () => {
  const program = join(ember.folder, "drag");
  const flags = execFileSync("pkg-config", ["--cflags", "--libs", "gtk+-3.0"], { encoding: "utf8" }).trim().split(/\s+/);
  execFileSync("cc", [join(import.meta.dirname, "support/drag.c"), "-o", program, ...flags]);
  const files = spawn(program, [ember.file("Café menu #2.txt", "Soup.")], { stdio: "ignore" });
  onTestFinished(async () => {
    xdotool("mouseup", 1);
    files.kill();
    await focusWindow("Ember");
  });

  xdotool("mousemove", "--window", await focusWindow("Files"), 20, 20, "mousedown", 1);
  let steps = 0;
  const afterAStep = () => {
    xdotool("mousemove", "--window", findWindow("Ember") ?? "", 600 + (steps++ % 50), 300);
    return ember.text();
  };
  await expect.poll(afterAStep).toContain("Drop to attach");
  xdotool("mouseup", 1);
  await expect.poll(() => ember.text("[aria-label='Attached files']")).toBe("Café menu #2.txt");
  expect(await ember.text()).not.toContain("Drop to attach");
});

test("an export brings a deleted conversation back", async () => {
  const archive = join(ember.folder, "all.zip");
  await ember.press("Settings", "Privacy", "Export…: Export everything");
  await pick("Export everything", archive);
  await expect.poll(() => ember.text()).toContain(`Saved as ${archive}.`);

  await ember.press("Where is the guide");
  await ember.browser.$("main header [aria-haspopup]").click();
  await ember.press("Delete…");
  await ember.browser.$("dialog .danger").click();
  await expect.poll(() => ember.text("nav")).not.toContain("Where is the guide");

  await ember.press("Settings", "Choose…: Import");
  await pick("Import", archive);
  await expect.poll(() => ember.text("nav")).toContain("Where is the guide");
  await expect.poll(() => ember.texts("[role=progressbar], [role=alert]")).toEqual([]);
});

test("an hour that is typed over a reminder's time keeps its day", async () => {
  const due = (): string => JSON.parse(ember.command("reminders", "list", "--json"))[0].due;
  ember.command("ask", "Remind me to oil the gate on March 3 2099 at 9am");
  await ember.press("Today");
  await ember.browser.$("[title='Change the time']").click();
  await ember.enter("Change the time", "2pm");
  await expect.poll(due).toMatch(/^2099-03-03T14:00/);
});
