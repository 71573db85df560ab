import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { answerDialog, pick, xdotool } from "./support/desktop";
import { Ember } from "./support/ember";
import { serve } from "./support/server";

const ember = Ember.with({ "profile.date_order": "day_first" });
/** Half an hour, and so one of the 48 rows of a day. */
const ROW = 24;
const BLOCK = ".ec-event";
const calendar = (name: string, ...events: string[]) =>
  ["BEGIN:VCALENDAR", `X-WR-CALNAME:${name}`, ...events.map((event, n) => `BEGIN:VEVENT|UID:${name}${n}|${event}|END:VEVENT`), "END:VCALENDAR"].join("|").replaceAll("|", "\r\n");

/** The events of March 2099, which begins on a Sunday. */
function stored(title: string): string[] {
  const events = JSON.parse(ember.command("calendar", "list", "--from", "2099-03-01", "--to", "2099-04-01", "--json")) as Record<string, string>[];
  return events.filter((event) => event.title === title).map(({ start = "", end = "" }) => `${start.slice(8, 16)} ${end.slice(8, 16)}`);
}

async function goToMarch(): Promise<void> {
  await ember.search("fair");
  xdotool("key", "Return");
  await ember.press("Cancel");
  await expect.poll(() => ember.text("h1")).toBe("March 2099");
}

beforeAll(async () => {
  Object.assign(ember.environment, { TZ: "UTC", LANGUAGE: "", LC_ALL: "en_GB.UTF-8" });
  const choir = "SUMMARY:Choir|DTSTART:20990302T100000Z|DTEND:20990302T110000Z|RRULE:FREQ=WEEKLY;COUNT=3";
  ember.command("calendar", "import", ember.file("own.ics", calendar("own", choir, "SUMMARY:<b>Fair</b>|DTSTART;VALUE=DATE:20990311|DTEND;VALUE=DATE:20990313")));
  await ember.open();
});
afterAll(() => ember.remove());

test("the week starts as the locale has it, and a title stays text", async () => {
  await goToMarch();
  expect((await ember.texts(".ec-col-head"))[0]).toBe("Mon 9");
  expect(await ember.texts(".ec-all-day .name")).toEqual(["<b>Fair</b>"]);
});

test("a click adds an event with a place, notes, a repeat and an alert", async () => {
  await ember.drag(await ember.pointIn(".ec-body .ec-day", "", [0.5, 28.2 / 48], 1));
  await ember.fill("Title", "Dentist");
  await ember.fill("Place", "Mill Lane");
  await ember.fill("Event’s notes", "Bring the form");
  await ember.choose("Repeat", "Every two weeks");
  await ember.fill("Until", "2099-03-24");
  await ember.choose("Alert", "30 minutes before");
  await ember.press("Add");
  await expect.poll(() => stored("Dentist")).toEqual(["10T14:00 10T15:00", "24T14:00 24T15:00"]);
  for (const line of ["LOCATION:Mill Lane", "DESCRIPTION:Bring the form", "TRIGGER:-PT30M"]) expect(ember.command("calendar", "export")).toContain(line);
});

test("dragging moves this one and the later ones, and Undo takes it back", async () => {
  const before = stored("Choir");
  const [x, y] = await ember.pointIn(BLOCK, "Choir", [0.5, 0.3]);
  const [tuesday] = await ember.pointIn(".ec-col-head", "Tue");
  await ember.drag([x, y], [tuesday, y + 2 * ROW]);
  await ember.press("This and later ones");
  await expect.poll(() => stored("Choir")).toEqual(["02T10:00 02T11:00", "10T11:00 10T12:00", "17T11:00 17T12:00"]);
  await expect.poll(() => ember.text("aside")).toContain("The earlier ones stay");
  await ember.press("Undo");
  await expect.poll(() => stored("Choir")).toEqual(before);
  await expect.poll(() => ember.pointIn(BLOCK, "Choir", [0.5, 0.3])).toEqual([x, y]);
});

test("an edge lengthens one, and a change that is given up springs back", async () => {
  const [x, y] = await ember.pointIn(BLOCK, "Choir", [0.5, 0.93]);
  await ember.drag([x, y], [x, y + 2 * ROW]);
  await ember.press("Close");
  await expect.poll(() => ember.pointIn(BLOCK, "Choir", [0.5, 0.93])).toEqual([x, y]);
  await ember.drag([x, y], [x, y + 2 * ROW]);
  await ember.press("Only this one");
  await expect.poll(() => stored("Choir")).toEqual(["02T10:00 02T11:00", "09T10:00 09T12:00", "16T10:00 16T11:00"]);
});

test("in the month, the keyboard opens an event and changes all of it", async () => {
  xdotool("key", "m");
  await expect.poll(async () => (await ember.texts(`${BLOCK} .name`)).filter((name) => name === "Choir")).toHaveLength(3);
  await ember.browser.execute(() => [...document.querySelectorAll<HTMLElement>(".ec-event")].find(({ textContent }) => textContent?.includes("Choir"))?.focus());
  xdotool("key", "Return");
  await ember.enter("Title", "Band");
  await ember.press("All of them");
  await expect.poll(() => stored("Band")).toHaveLength(3);
});

test("a subscribed calendar shows beside hers, read-only, and its address is in no file", async () => {
  const { port } = await serve((_, response) => response.end(calendar("Club", "SUMMARY:Regatta|DTSTART;VALUE=DATE:20990320")));
  await ember.press("More for the calendar", "Subscribe to a calendar…");
  await ember.enter("The calendar’s address", `http://127.0.0.1:${port}/private-key.ics`);
  await answerDialog("approve");
  await expect.poll(() => ember.text()).toContain("“Club” holds 1 event");
  await ember.press("Calendar");
  await ember.drag(await ember.pointIn(BLOCK, "Regatta"));
  await expect.poll(() => ember.text("dialog")).toContain("which you subscribe to");
  expect(await ember.texts("dialog input")).toEqual([]);
  expect(ember.command("audit", "--json") + readFileSync(join(ember.folder, "home/settings.toml"), "utf8")).not.toContain("private-key");
});

test("all of it is there after a restart, in Activity too, and goes into a file", async () => {
  await ember.restart();
  await goToMarch();
  await ember.press("Month");
  await expect.poll(async () => (await ember.texts(`${BLOCK} .name`)).sort()).toEqual(["<b>Fair</b>", "Band", "Band", "Band", "Dentist", "Dentist", "Regatta"]);

  const path = join(ember.folder, "saved.ics");
  await ember.press("More for the calendar", "Export the calendar…");
  await pick("Export the calendar", path);
  await expect.poll(() => readFileSync(path, "utf8")).toContain("SUMMARY:Band");

  await ember.press("Settings", "Connections", "Test Club");
  await expect.poll(() => ember.text()).toContain("“Club” holds 1 event");
  await ember.press("Remove Club", "Activity", "Undo: Change the event “Choir”");
  await expect.poll(() => [stored("Regatta"), stored("Band")]).toEqual([[], []]);
});

test("a crowded day of a month counts what has no room, and leads to that day", async () => {
  const talks = Array.from({ length: 12 }, (_, n) => `SUMMARY:Talk|DTSTART:20990326T${10 + n}0000Z|DTEND:20990326T${11 + n}0000Z`);
  ember.command("calendar", "import", ember.file("talks.ics", calendar("Talks", ...talks)));
  await ember.press("Calendar");
  const names = async () => (await ember.texts(`${BLOCK} .name`)).filter((name) => /Talk|more/.test(name));
  await expect.poll(names).toContainEqual(expect.stringContaining("more"));
  const shown = await names();
  expect(shown.at(-1)).toBe(`${13 - shown.length} more`);
  await ember.drag(await ember.pointIn(".more"));
  await expect.poll(names).toEqual(Array(12).fill("Talk"));
});
