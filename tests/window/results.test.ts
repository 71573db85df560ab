import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { cloud } from "./support/cloud";
import { focusWindow, pick, xdotool } from "./support/desktop";
import { Ember } from "./support/ember";
import { ESSAY } from "./support/places";

const PANE = "[aria-label='Result']";
const EDITOR = "Text, in Markdown";
const CARD = "Loops in short";
let ember: Ember;

const versions = (): string[] => JSON.parse(ember.command("results", "list", "--json"))[0].versions.map(({ text }: { text: string }) => text);
const focus = () => ember.browser.execute(() => document.activeElement?.ariaLabel ?? document.activeElement?.querySelector(":scope > span > strong")?.textContent);
const notes = () => (existsSync(join(ember.folder, "home/notes")) ? readdirSync(join(ember.folder, "home/notes")) : []);

/** A suggestion under the reply begins with "Save" too. */
async function save(choice: string): Promise<void> {
  await ember.browser.$(`${PANE} [aria-haspopup='menu']`).click();
  await ember.press(choice);
}

beforeAll(async () => {
  ember = Ember.with({ ...(await cloud(({ end }) => end(ESSAY))), "local.enabled": "false" });
  await ember.open();
  await ember.ask("Explain loops");
});
afterAll(() => ember.remove());

test("a long reply opens beside the chat, and a sitting at it is one new version", async () => {
  await ember.press(CARD);
  await expect.poll(() => ember.text(PANE)).toContain("Two ways to loop");
  expect(await ember.text("article")).not.toContain("Two ways to loop");
  await ember.press("Edit");
  await ember.control(EDITOR).addValue("\n\nFirst");
  await expect.poll(versions).toHaveLength(2);
  await ember.control(EDITOR).addValue(" and second.");
  await ember.press("Done");
  await expect.poll(() => ember.text(`${PANE} .prose`)).toContain("First and second.");
  expect(versions()).toEqual([ESSAY, expect.stringContaining("First and second.")]);
});

test("an earlier version is looked at and gone back to", async () => {
  await ember.control("Version").selectByIndex(1);
  await expect.poll(() => ember.text(PANE)).toContain("An earlier version");
  expect(await ember.text(`${PANE} .prose`)).not.toContain("First and second.");
  await ember.press("Go back to it");
  await expect.poll(() => ember.text(PANE)).not.toContain("An earlier version");
  expect(versions()).toEqual([ESSAY, expect.any(String), ESSAY]);
});

test("it is saved as a note that can be undone, and as files", async () => {
  await save("As a note");
  await expect.poll(notes).toEqual(["Loops in short.md"]);
  await ember.press("Undo: Save as a note");
  await expect.poll(notes).toEqual([]);

  for (const [choice, typed, name] of [["As Markdown…", "loops.md", "loops.md"], ["As a Word document…", "loops", "loops.docx"]] as const) {
    await save(choice);
    await pick("Save the result", join(ember.folder, typed));
    await expect.poll(() => ember.text(PANE)).toContain(`Saved as ${name}.`);
  }
  expect(readFileSync(join(ember.folder, "loops.md"), "utf8")).toBe(`${ESSAY}\n`);
  expect(ember.command("read", join(ember.folder, "loops.docx"))).toContain("each item in turn");
});

test("it is copied", async () => {
  await ember.press("Copy the text", "Message");
  xdotool("key", "ctrl+v");
  await expect.poll(() => ember.control("Message").getValue()).toBe(ESSAY);
  xdotool("key", "ctrl+a", "BackSpace");
});

test("in the smallest window it works by keyboard, and leaving in mid-word loses nothing", async () => {
  xdotool("windowsize", "--sync", await focusWindow("Ember"), 720, 520);
  await expect.poll(() => ember.browser.$("nav").isDisplayed()).toBe(false);
  for (const control of ["Message", "Edit", "Close the result"]) expect(await ember.control(control).isDisplayed({ withinViewport: true })).toBe(true);

  await ember.press("Close the result", CARD);
  await expect.poll(focus).toBe("Text");
  xdotool("key", "Escape");
  await expect.poll(focus).toBe(CARD);
  xdotool("key", "Return");
  await expect.poll(focus).toBe("Text");
  xdotool("key", "shift+Tab", "shift+Tab", "Return");
  await expect.poll(focus).toBe(EDITOR);
  xdotool("key", "O", "n", "space", "ctrl+n");
  await expect.poll(() => versions().at(-1)).toBe(`On ${ESSAY}`);
  expect(await ember.browser.$("nav").isDisplayed()).toBe(true);
});
