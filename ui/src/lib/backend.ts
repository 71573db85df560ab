/** The window's only way out: commands to the assistant, its events, and what the desktop lends. */
import { invoke } from "@tauri-apps/api/core";
import { getCurrentWebview } from "@tauri-apps/api/webview";
import { open, save } from "@tauri-apps/plugin-dialog";
import { openUrl } from "@tauri-apps/plugin-opener";
import type { Commands, Confirmation, ConversationId, Event, JsonValue, Notification } from "../protocol";

/** Sends a command. It rejects with a `Failure`. */
export function send<Name extends keyof Commands>(
  name: Name,
  args: Commands[Name]["takes"],
): Promise<Commands[Name]["reply"]> {
  return invoke("dispatch", { name, args });
}

/** Runs a tool for an edit made on a page, and gives its confirmation. */
export function callTool(tool: string, args: Record<string, JsonValue>): Promise<Confirmation> {
  return send("CallTool", { call: { tool, arguments: args } });
}

/** The sentence to show for anything that was thrown. */
export function explain(error: unknown): string {
  return typeof error === "object" && error !== null && "message" in error ? String(error.message) : String(error);
}

export interface Listeners {
  event(event: Event): void;
  /** Events were lost, so anything on show may be out of date. */
  missed(): void;
  /** News of a run that the desktop was spared, because the window has the focus. */
  notification(notification: Notification): void;
  /** The user clicked a notification: about a conversation, or else about something on Today. */
  reveal(conversation: ConversationId | null): void;
  /** The user goes on here with what was begun in the bar. */
  carried(conversation: ConversationId | null, draft: string): void;
}

/** Hears what is sent to this window, and not what is for the other. */
export function listen<Payload>(name: string, hear: (event: { payload: Payload }) => void): Promise<() => void> {
  return getCurrentWebview().listen(name, hear);
}

/** Starts listening, for the life of the window. */
export async function connect(listeners: Listeners): Promise<void> {
  await Promise.all([
    listen<{ conversation: ConversationId | null; draft: string }>("carried", ({ payload }) => listeners.carried(payload.conversation, payload.draft)),
    listen<Event>("assistant", ({ payload }) => listeners.event(payload)),
    listen("missed", () => listeners.missed()),
    listen<Notification>("notification", ({ payload }) => listeners.notification(payload)),
    listen<ConversationId | null>("reveal", ({ payload }) => listeners.reveal(payload)),
  ]);
}

/** Reports files dragged over the window and dropped on it, until the returned function is called. */
export function watchDrops(drag: (state: "over" | "away") => void, drop: (paths: string[]) => void): () => void {
  const listening = getCurrentWebview().onDragDropEvent(({ payload }) => {
    drag(payload.type === "enter" || payload.type === "over" ? "over" : "away");
    if (payload.type === "drop") drop(payload.paths);
  });
  return () => void listening.then((stop) => stop());
}

export async function pickFiles(title: string): Promise<string[]> {
  return (await open({ title, multiple: true })) ?? [];
}

export function pickFile(title: string, extensions: string[]): Promise<string | null> {
  return open({ title, filters: [{ name: extensions.join(", "), extensions }] });
}

export function pickFolder(title: string): Promise<string | null> {
  return open({ title, directory: true });
}

export function pickDestination(title: string, name: string): Promise<string | null> {
  return save({ title, defaultPath: name.replace(/[/\\:*?"<>|]/g, " ").trim() });
}

/** Opens an address in the system's browser or mail program. */
export function openLink(address: string): Promise<void> {
  return openUrl(address);
}
