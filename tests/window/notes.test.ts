import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { xdotool } from "./support/desktop";
import { Ember } from "./support/ember";

const ember = Ember.with();
const folder = join(ember.folder, "home/notes");
const files = () => Object.fromEntries(readdirSync(folder).filter((name) => name.endsWith(".md")).map((name) => [name, readFileSync(join(folder, name), "utf8")]));
const shown = () => ember.text(".cm-line");
const type = (text: string) => xdotool("type", "--delay", 15, "--", text);

beforeAll(() => ember.open());
afterAll(() => ember.remove());

test("a note is saved as it is typed, and the sitting is one action", async () => {
  await ember.press("Notes", "New note");
  await ember.enter("Note’s title", "Garden");
  type("- tulips");
  await expect.poll(files).toEqual({ "Garden.md": "- tulips\n" });
  xdotool("key", "Return");
  type("<b>roses</b>");
  await expect.poll(files).toEqual({ "Garden.md": "- tulips\n- <b>roses</b>\n" });
  expect(await shown()).toBe("- tulips\n- <b>roses</b>");
  // The editor's styles have got past the content security policy.
  expect((await ember.browser.$(".cm-content").getCSSProperty("white-space")).value).toMatch(/break-spaces|pre-wrap/);
  expect(JSON.parse(ember.command("audit", "--json"))).toHaveLength(1);
});

test("an edit from outside is shown, and one in mid-word is not overwritten", async () => {
  ember.file("home/notes/Garden.md", "Dahlias\n");
  await expect.poll(shown).toBe("Dahlias");
  xdotool("key", "ctrl+End");
  type(" too");
  ember.file("home/notes/Garden.md", "Theirs\n");
  await expect.poll(files).toEqual({ "Garden.md": "Theirs\n", "Garden my version.md": "Dahlias too\n" });
  await expect.poll(() => ember.text()).toContain("was changed elsewhere while you typed");
});

test("it is renamed, found after a restart, and a sitting is undone in Activity", async () => {
  await ember.enter("Note’s title", "Beds: 2.5 m (N/E)");
  await expect.poll(() => Object.keys(files())).toEqual(["Beds: 2.5 m (N∕E).md", "Garden.md"]);
  await ember.restart();
  await ember.press("Notes");
  await ember.fill("Search notes", "dahl n/e");
  await expect.poll(() => ember.texts("[aria-label=Notes] strong")).toEqual(["Beds: 2.5 m (N∕E)"]);
  await ember.press("Beds: 2.5 m (N∕E)");
  await expect.poll(shown).toBe("Dahlias too");
  type("Red ");
  await expect.poll(() => files()["Beds: 2.5 m (N∕E).md"]).toBe("Red Dahlias too\n");
  type("and white ");
  await ember.press("Activity");
  await expect.poll(() => files()["Beds: 2.5 m (N∕E).md"]).toBe("Red and white Dahlias too\n");
  await ember.press("Undo: Edit the note “Beds: 2.5 m (N∕E)”");
  await expect.poll(() => files()["Beds: 2.5 m (N∕E).md"]).toBe("Dahlias too\n");
});

test("a deleted note comes back", async () => {
  await ember.press("Notes");
  await expect.poll(shown).toBe("Dahlias too");
  await ember.press("Delete the note");
  await expect.poll(() => Object.keys(files())).toEqual(["Garden.md"]);
  await ember.press("Undo");
  await expect.poll(() => Object.keys(files())).toEqual(["Beds: 2.5 m (N∕E).md", "Garden.md"]);
});
