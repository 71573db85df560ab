/** Events and reminders together, in the order of time. */
import { dateOf, isPlainDate, parse } from "../lib/format";
import type { Occurrence, Reminder } from "../protocol";

export type Entry = { key: string; time: number; day: string; isTimed: boolean } & ({ event: Occurrence } | { reminder: Reminder });

/** What began or fell due before `today` counts to it, with no hour of that day. */
export function agenda(events: Occurrence[], reminders: Reminder[], today: string): Entry[] {
  const placed = (key: string, moment: string) => {
    const day = dateOf(moment);
    return { key, time: parse(moment).getTime(), day: day < today ? today : day, isTimed: !isPlainDate(moment) && day >= today };
  };
  const entries = [
    ...events.map((event, at) => ({ ...placed(event.repeats ? `${event.id} ${at}` : event.id, event.start), event })),
    ...reminders.map((reminder) => ({ ...placed(reminder.id, reminder.missed ?? reminder.due), reminder })),
  ];
  return entries.sort((one, other) => one.time - other.time);
}
