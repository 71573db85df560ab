/** What the search can do, and the settings that it can lead to. */
import { exportCalendar, importCalendar } from "../calendar/files";
import { calendar } from "../calendar/view.svelte";
import { send } from "../lib/backend";
import { entries, MODES, PAGES } from "../lib/labels";
import { notes } from "../notes/notes.svelte";
import { zoom } from "../settings/zoom";
import { app, type SettingsTab } from "../state/app.svelte";

export interface Command {
  name: string;
  /** Other words that find it. */
  also?: string;
  run: () => unknown;
}

export const COMMANDS: Command[] = [
  { name: "New chat", run: () => app.open() },
  { name: "New event", also: "add appointment", run: () => calendar.add() },
  { name: "New note", also: "add write", run: () => notes.open() },
  { name: "Add a reminder or an item", also: "new task to-do list", run: () => app.show("today", "adding") },
  ...entries(PAGES).map(([page, { name }]) => ({ name: `Go to ${name}`, run: () => app.show(page) })),
  { name: "New private chat", run: () => [app.open(), (app.chat.unsent.private = true)] },
  { name: "Undo the last change", run: () => send("Undo", { action: null }) },
  { name: "Import a calendar file", also: "ics", run: importCalendar },
  { name: "Export the calendar", also: "ics", run: exportCalendar },
  { name: "Use the light theme", also: "mode", run: () => app.set("app.theme", "light") },
  { name: "Use the dark theme", also: "mode night", run: () => app.set("app.theme", "dark") },
  { name: "Use the system’s theme", run: () => app.set("app.theme", "auto") },
  { name: "Zoom in", also: "larger bigger text", run: () => zoom(1) },
  { name: "Zoom out", also: "smaller text", run: () => zoom(-1) },
  ...entries(MODES).map(([mode, { name }]) => ({ name: `Use ${name} mode`, also: "quality", run: () => app.set("mode", mode) })),
];

/** Each row's label, and after a bar other words that find it. */
const ROWS: Record<SettingsTab, string[]> = {
  you: [
    "Your name", "Home city|weather", "Units|metric imperial", "03/04 means|date order format clock", "Standing instructions",
    "Warmth|manner tone", "Formality|manner tone", "Directness|manner tone", "Humour|manner humor jokes", "Length|manner replies",
    "You dictate in|language", "Send dictation at once|voice microphone speech", "Read replies aloud|voice speak", "Dictation|voice microphone speech whisper",
    "Theme|dark light colours colors appearance", "Zoom|text size font", "Start at login|startup", "Shortcut|global keys hotkey bar quick",
  ],
  work: ["Simple mode", "Agents at once|parallel", "Work between messages|background agents memory", "Speak first|notifications"],
  models: ["Your own model|gguf download", "Ollama or LM Studio|look for server", "Use a model on this computer|local", "Minutes before it rests|unload memory"],
  cloud: ["Limit for a month|budget spending money", "Provider|cloud anthropic openai", "API key|cloud", "Share private things|cloud privacy", "Prefer this computer|local"],
  connections: [
    "Add a folder|documents files", "Look things up on the web|search internet weather",
    "Your provider|mail email account icloud gmail fastmail yahoo caldav imap smtp shared calendar password",
    "Subscribe to a calendar|google outlook ics webcal", "Add servers|mcp tools",
  ],
  programs: ["Let other programs use Ember|server api openai mcp token", "Port|server"],
  privacy: ["Local only|offline privacy", "Import|chatgpt claude archive", "Export everything|backup archive", "Erase everything|delete reset"],
  about: ["Version|about licences licenses"],
};

export const SETTINGS: Command[] = entries(ROWS).flatMap(([tab, rows]) =>
  rows.map((row) => {
    const [name = "", also] = row.split("|");
    return { name, also, run: () => app.openSettings(tab, name) };
  }),
);
