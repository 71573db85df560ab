/** Plain words for the protocol's values. */
import { Activity, BookHeart, CalendarDays, NotebookText, Settings, Sun } from "@lucide/svelte";
import type { ActionStatus, BackgroundAgent, Mode, ModelState, StepStatus } from "../protocol";

export const PAGES = {
  today: { name: "Today", icon: Sun },
  calendar: { name: "Calendar", icon: CalendarDays },
  notes: { name: "Notes", icon: NotebookText },
  memory: { name: "Memory", icon: BookHeart },
  activity: { name: "Activity", icon: Activity },
  settings: { name: "Settings", icon: Settings },
};

export const MODES: Record<Mode, { name: string; about: string }> = {
  economy: { name: "Economy", about: "Never uses the cloud. Two tries at each step." },
  balanced: { name: "Balanced", about: "The cloud, if you set it up, plans and sums up. Three tries." },
  performance: { name: "Performance", about: "The cloud, if you set it up, does it all. Five tries and a review." },
};

export const AGENTS: Record<BackgroundAgent, { name: string; about: string }> = {
  memory: { name: "Memory", about: "Learns lasting facts from what you say." },
  attunement: { name: "Attunement", about: "Fits the tone and length of replies to you." },
  context: { name: "Context", about: "Names a conversation, keeps what it leaves open, and suggests next steps." },
  emotion: { name: "Emotion", about: "Is gentle after hard news, and minds your big days." },
};

export const STEP_STATUSES: Record<StepStatus, string> = {
  pending: "Up next",
  assigned: "Starting",
  inProgress: "Working",
  waiting: "Waiting for you",
  completed: "Done",
  failed: "Failed",
  denied: "Declined",
  skipped: "Skipped",
  stopped: "Stopped",
};

export const ACTION_STATUSES: Record<ActionStatus, string> = {
  waiting: "Waiting for you",
  approved: "Approved",
  started: "Under way",
  done: "Done",
  failed: "Failed",
  denied: "Declined",
  cancelled: "Cancelled",
  unknown: "May or may not have happened",
  undone: "Undone",
};

export const MODEL_PHASES: Record<ModelState["phase"]["type"], string> = {
  off: "Turned off",
  missing: "Not downloaded",
  downloading: "Downloading",
  preparing: "Preparing",
  asleep: "Resting",
  loading: "Waking up",
  ready: "Ready",
  failed: "Needs attention",
};

/** A record's entries, with its keys' own type. */
export function entries<Key extends string, Value>(record: Record<Key, Value>): [Key, Value][] {
  return Object.entries(record) as [Key, Value][];
}

/** The languages in which Ember does errands, by their codes. */
export const LANGUAGES = { en: "English", de: "German", fr: "French", es: "Spanish", it: "Italian", pt: "Portuguese" };
