/** Every page of the window, and the data that fills them. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect } from "vitest";
import { cloud } from "./cloud";
import type { Ember } from "./ember";
import { COMMAND } from "./programs";

const READING = 'remind("renew the passport", when="tomorrow at 5pm")\nadd_item("stamps", list="shopping")';
const LOOKS = 'show(list, list="shopping")\nshow(reminder)';

const MARKDOWN = `## Two ways to loop

Both print **three** lines. See [the guide](https://example.com).

| Way | Reads as |
|---|---|
| \`for\` | each item in turn |
| \`while\` | until it is done |

\`\`\`python
for count in range(3):  # 0, 1, 2
    print(f"line {count}")
\`\`\``;

/** Long enough to be a result. */
export const ESSAY = `# Loops in short\n\n${MARKDOWN}\n\n${"A loop does the same work again, until something tells it to stop. ".repeat(12).trim()}`;

/** Gives Ember something to show on each page. */
export async function furnish(ember: Ember): Promise<void> {
  ember.import([
    { conversation: "loops", role: "user", text: "How do loops work in Python?" },
    { conversation: "loops", role: "assistant", text: MARKDOWN },
  ]);
  for (const request of [
    "Remember that I'm vegetarian",
    "Add lemons and rice to my shopping list",
  ]) {
    ember.command("ask", request);
  }
  // In words, noon would be refused once it has passed.
  const today = new Date().toISOString().slice(0, 10).replaceAll("-", "");
  const lunch = `UID:lunch\nSUMMARY:Lunch with the neighbours\nDTSTART:${today}T120000\nDURATION:PT1H`;
  ember.command("calendar", "import", ember.file("lunch.ics", `BEGIN:VCALENDAR\nBEGIN:VEVENT\n${lunch}\nEND:VEVENT\nEND:VCALENDAR\n`));
  ember.file("home/notes/Garden.md", "# Beds\n\n- **Tulips** by the wall\n");

  // Two errands in a message take a reader, which answers from this process and so must not be blocked.
  const reading = (prompt: string) => (prompt.endsWith("loops") ? "talk()" : prompt.endsWith("reminders") ? LOOKS : READING);
  const reader = await cloud(({ end }) => end(ESSAY), ({ prompt, end }) => end(reading(prompt)));
  for (const [key, value] of Object.entries(reader)) ember.command("config", "set", key, value);
  const ask = (conversation: string, text: string) => promisify(execFile)(COMMAND, ["ask", text, "--conversation", conversation], { env: ember.environment });
  await ask("proposed", "Stamps go on my shopping list, and nudge me to renew the passport tomorrow at 5pm");
  await ask("done", "Nudge me to renew the passport tomorrow at 5pm, and add stamps to my shopping list");
  await ask("done", "yes");
  await ask("done", "Run me through my shopping list, and then through my reminders");
  ember.command("config", "set", "local.enabled", "false");
  await ask("result", "Explain more about loops");
  ember.command("config", "set", "local.enabled", "true");
  ember.command("config", "set", "cloud.model", "");
}

async function go(ember: Ember, shows: string, ...controls: string[]): Promise<void> {
  await ember.browser.execute(() => document.querySelector<HTMLDialogElement>("dialog[open]")?.close());
  await ember.browser.execute(() => document.querySelector<HTMLElement>("[aria-label='Close the result']")?.click());
  await ember.press(...controls);
  await expect.poll(() => ember.text("main, dialog")).toContain(shows);
}

export const PLACES: Record<string, (ember: Ember) => Promise<void>> = {
  "a new chat": (ember) => go(ember, "What can I do for you?", "New chat"),
  "the mode menu": (ember) => go(ember, "Economy", "Quality mode: Balanced"),
  "a reply": (ember) => go(ember, "Two ways to loop", "How do loops"),
  "a proposal": (ember) => go(ember, "Shall I go ahead?", "Stamps go"),
  "a result": (ember) => go(ember, "Version 1", "Explain more", "Loops in short"),
  "a work card": (ember) => go(ember, "Undo", "Nudge me to renew", "Worked for"),
  "the graph": (ember) => go(ember, "Critical path", "Show the graph and timeline"),
  "the timeline": (ember) => go(ember, "Start", "Show the graph and timeline", "Timeline"),
  Today: (ember) => go(ember, "lemons", "Today"),
  "a week": (ember) => go(ember, "neighbours", "Calendar", "Week"),
  "a month": (ember) => go(ember, "neighbours", "Month"),
  "an event's form": (ember) => go(ember, "Starts", "New event"),
  "the search": (ember) => go(ember, "Go to Today", "Search"),
  "a note": async (ember) => {
    await go(ember, "Tulips", "Notes");
    await ember.browser.execute(() => document.querySelector<HTMLElement>("[aria-label=Notes] button")?.click());
    await ember.browser.$(".cm-content").waitForExist();
  },
  Memory: (ember) => go(ember, "Attunement", "Memory"),
  Activity: (ember) => go(ember, "Undo", "Activity"),
  "General settings": (ember) => go(ember, "About you", "Settings", "General"),
  "Agents settings": (ember) => go(ember, "% CPU", "Agents"),
  "Models settings": (ember) => go(ember, "Your own model", "Models"),
  "Cloud settings": (ember) => go(ember, "this month", "Cloud"),
  "Connections settings": (ember) => go(ember, "MCP servers", "Connections"),
  "Programs settings": (ember) => go(ember, "What they may reach", "Programs"),
  "Privacy settings": (ember) => go(ember, "Erase everything", "Privacy"),
  About: (ember) => go(ember, "licences", "About"),
};
