import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { focusWindow, xdotool } from "./support/desktop";
import { Ember } from "./support/ember";
import { furnish, PLACES } from "./support/places";

/** A tool's name, an id, or a word from inside. */
const INNARDS = /\b(calendar|reminders|lists|notes|files|mail|memory)\.(add|move|done|remove|edit|show|list|search|send|remember)\b|\b(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{12}\b|salience|valence/;
const ember = new Ember();
afterAll(() => ember.remove());

/** Marks every control until it has had the focus, and counts them. */
function markControls(): Promise<number> {
  return ember.browser.execute(() => {
    const scope = document.querySelector("dialog[open]") ?? document;
    // The arrow keys move within the list of conversations, which has a test of its own.
    const all = scope.querySelectorAll<HTMLElement>(":is(a[href], button, input, select, textarea, .ec-event, .cm-content):not(:disabled, nav li *)");
    // Some are only in the narrow layout.
    const controls = [...all].filter((control) => control.getClientRects().length > 0);
    for (const control of controls) {
      if (control !== document.activeElement) control.dataset.unreached = "";
      control.addEventListener("focus", () => delete control.dataset.unreached);
    }
    return controls.length;
  });
}

async function check(): Promise<void> {
  expect(await ember.violations()).toEqual([]);
  expect(await markControls()).toBeGreaterThan(0);
  const unreachedAfterTabs = () => {
    xdotool("key", "--repeat", 4, "Tab");
    return ember.browser.execute(() => [...document.querySelectorAll("[data-unreached]")].map((control) => control.ariaLabel ?? control.textContent));
  };
  await expect.poll(unreachedAfterTabs, { timeout: 20_000 }).toEqual([]);
}

test("the first run passes axe, and Tab reaches all of it", async () => {
  await ember.open();
  await ember.control("Start").waitForExist();
  await check();
  await ember.press("Set up later");
  await ember.control("New chat").waitForExist();
  await ember.close();
  await furnish(ember);
  await ember.open();
});

describe("in the light theme", () => {
  test.each(Object.entries(PLACES))("%s passes axe, and Tab reaches all of it", async (_, visit) => {
    await visit(ember);
    await check();
    expect(await ember.text("body")).not.toMatch(INNARDS);
  });
});

test("shortcuts and arrows move around without a pointer", async () => {
  const focus = () => ember.browser.execute(() => document.activeElement?.getAttribute("aria-label") ?? document.activeElement?.textContent?.trim());
  xdotool("key", "ctrl+comma");
  await expect.poll(() => ember.text("h1")).toBe("Settings");
  xdotool("key", "ctrl+n");
  await expect.poll(focus).toBe("Message");
  xdotool("key", "ctrl+k");
  await expect.poll(focus).toBe("Search everything");
  await ember.browser.execute(() => [document.querySelector("dialog")?.close(), document.querySelector<HTMLElement>("nav button:has(kbd)")?.focus()]);

  const titles = await ember.texts("nav li");
  xdotool("key", "Tab", "Home", "Down", "Return");
  await expect.poll(() => ember.text("h1")).toBe(titles[1]);
});

describe("in the dark theme", () => {
  test("the window follows the system", async () => {
    await ember.close();
    ember.environment.GTK_THEME = "Adwaita:dark";
    await ember.open();
    expect(await ember.browser.execute(() => matchMedia("(prefers-color-scheme: dark)").matches)).toBe(true);
  });

  test.each(Object.entries(PLACES))("%s passes axe", async (_, visit) => {
    await visit(ember);
    expect(await ember.violations()).toEqual([]);
  });
});

describe("in the smallest window", () => {
  beforeAll(async () => void xdotool("windowsize", "--sync", await focusWindow("Ember"), 720, 520));

  test.each(Object.entries(PLACES))("no control of %s is cut off at the side", async (_, visit) => {
    await visit(ember);
    const cutOff = () => ember.browser.execute(() => {
      const controls = [...document.querySelectorAll<HTMLElement>(":is(main, dialog) :is(a[href], button, input, select, textarea):not(.graph *)")];
      return controls.filter((control) => control.getBoundingClientRect().right > innerWidth).map((control) => control.ariaLabel ?? control.textContent);
    });
    await expect.poll(cutOff, { timeout: 3000 }).toEqual([]);
  });
});
