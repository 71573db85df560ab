import { callTool, send } from "../lib/backend";
import type { JsonValue, Moment, TypedTime } from "../protocol";
import { notices } from "../state/notices.svelte";

/** Makes an edit through a tool, and shows the tool's confirmation, which repeats any date in full. */
export async function edit(tool: string, args: Record<string, JsonValue>): Promise<void> {
  notices.add("confirmation", await callTool(tool, args));
}

/** Reads a typed day and time as Ember would in a chat. Of the time that it is typed `over`, what isn't typed stays. */
async function timeOf(text: string, over: Moment | null): Promise<TypedTime> {
  const time = await send("ParseTime", { text, over });
  if (time === null) throw new Error(`“${text}” isn’t a time ahead that I can read. Try “tomorrow at 5pm” or “in 2 hours”.`);
  return time;
}

/** A typed time as the arguments of a calendar tool. */
export async function eventTime(text: string, over: Moment | null = null): Promise<Record<string, JsonValue>> {
  const { start, end } = await timeOf(text, over);
  return { start, end };
}

/** A typed time as the arguments of a reminder tool. */
export async function reminderTime(text: string, over: Moment | null = null): Promise<Record<string, JsonValue>> {
  const { start, zone } = await timeOf(text, over);
  return { due: start, zone };
}
