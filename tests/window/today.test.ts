import { afterAll, beforeAll, expect, test } from "vitest";
import { xdotool } from "./support/desktop";
import { Ember } from "./support/ember";

const ember = Ember.with();
const CARDS = "[aria-label='What this is about']";
const reminders = () => JSON.parse(ember.command("reminders", "list", "--json")).map(({ text }: { text: string }) => text);
const lists = async () => (await ember.texts("[aria-label=Lists] :is(h3, li li)")).join(" ");

beforeAll(async () => {
  // It is about noon there, so that the day has hours ahead.
  const behind = new Date().getUTCHours() - 12;
  ember.environment.TZ = `Etc/GMT${behind < 0 ? "" : "+"}${behind}`;
  await ember.open();
  await ember.press("Today");
});
afterAll(() => ember.remove());

test("words are shown as understood, and Enter puts them on the timeline", async () => {
  await ember.fill("Add anything", "Remind me to ring the vet today at 6pm");
  await expect.poll(() => ember.text("#understood")).toMatch(/ring the vet/i);
  expect(reminders()).toEqual([]);
  await ember.add("Remind me to ring the vet today at 6pm");
  expect(await ember.add("Add Dentist to my calendar today at 4pm")).toMatch(/Dentist.*(4:00|16:00)/);
  await expect.poll(() => ember.text("[aria-label='Your day'] ol")).toMatch(/now[^]*Dentist[^]*Ring the vet/);
  expect(await ember.text("[aria-label='Your brief']")).toContain("1 event and 1 reminder today. Next: Dentist");

  await ember.press("Rename: Dentist");
  await ember.enter("Rename", "Optician");
  await expect.poll(() => ember.command("calendar", "export")).toContain("SUMMARY:Optician");
});

test("a finished reminder is seen and brought back", async () => {
  await ember.press("Done: Ring the vet", "Show 1 finished");
  expect(reminders()).toEqual([]);
  await ember.press("Done: Ring the vet");
  await expect.poll(reminders).toEqual(["Ring the vet"]);
});

test("lists are made, renamed and reordered, by pointer and by keyboard", async () => {
  for (const [field, text] of [["Start a list", "packing"], ["Start a list", "books"], ...["socks", "hat", "map"].map((item) => ["Add to packing", item])] as [string, string][]) {
    await ember.enter(field, text);
    await expect.poll(lists).toMatch(new RegExp(text, "i"));
  }
  await ember.press("Rename the list: Packing");
  await ember.enter("Rename the list", "Wales");
  await expect.poll(lists).toBe("Wales socks hat map Books");
  await ember.press("Dismiss");
  await ember.drag(await ember.pointIn("[data-grip]", "map"), await ember.pointIn("[data-grip]", "socks"));
  await expect.poll(lists).toBe("Wales map socks hat Books");

  await ember.browser.execute(() => document.querySelector<HTMLElement>("[aria-label^='Move “books”']")?.focus());
  xdotool("key", "Up");
  await expect.poll(lists).toBe("Books Wales map socks hat");
  await ember.press("hat", "Clear 1 ticked from Wales");
  await expect.poll(lists).toBe("Books Wales map socks");
});

test("a question waits on Today, a click answers it, and the reply's card is the reminder itself", async () => {
  ember.command("ask", "Remind me to post the parcel", "--conversation", "parcel");
  await ember.restart();
  await ember.press("Today");
  await expect.poll(lists).toBe("Books Wales map socks");
  expect(await ember.text("[aria-label='Your day']")).toMatch(/Optician[^]*Ring the vet/);

  await ember.press("Answer: Remind me to post the parcel", "Tomorrow at 9am");
  await expect.poll(() => ember.text(CARDS)).toMatch(/Post the parcel\s+Tomorrow/);
  await ember.press("Done: Post the parcel");
  await expect.poll(reminders).toEqual(["Ring the vet"]);
  await expect.poll(() => ember.control("Done: Post the parcel").getAttribute("aria-checked")).toBe("true");
  expect(await ember.text("nav")).not.toContain("waiting for you");
});

test("a list that she shows can be ticked there, and an event opened", async () => {
  await ember.ask("What's on my Wales list?");
  await ember.press("socks");
  await expect.poll(() => ember.control("socks").getAttribute("aria-checked")).toBe("true");
  expect((await ember.texts("article")).at(-1)?.match(/socks/g)).toHaveLength(1);

  await ember.ask("Add Picnic to my calendar tomorrow at 1pm");
  await ember.press("Open “Picnic”");
  await ember.enter("Place", "The common");
  await expect.poll(() => ember.text(CARDS)).toContain("The common");
  expect(ember.command("calendar", "export")).toContain("LOCATION:The common");
});

test("an early Enter is not lost, and Ctrl+Z takes the change back", async () => {
  await ember.press("Today");
  await ember.enter("Add anything", "Remind me to feed the fish in 3 hours");
  await expect.poll(() => ember.command("reminders", "list")).toContain("Feed the fish");
  await expect.poll(() => ember.text("[aria-label=Notices]")).toContain("Undo");
  await ember.browser.execute(() => (document.activeElement as HTMLElement).blur());
  xdotool("key", "ctrl+z");
  await expect.poll(() => ember.command("reminders", "list")).not.toContain("Feed the fish");
});
