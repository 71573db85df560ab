/** The days that a view of the calendar holds. */
import { parse, plainDate } from "../lib/format";

export type View = "day" | "week" | "month";
/** Sunday is 0. */
export type Weekday = 0 | 1 | 2 | 3 | 4 | 5 | 6;

/** Half an hour before eight, so that the hour's name is whole. */
const MORNING = 7.5;

/** Older engines have a property, and newer ones a method. */
type WithWeeks = Intl.Locale & { weekInfo?: { firstDay: number }; getWeekInfo?: () => { firstDay: number } };

/** The day on which a locale's week starts. */
export function firstWeekday(locale: string): Weekday {
  const own: WithWeeks = new Intl.Locale(/^[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2})?/i.exec(locale)?.[0] ?? "en-US");
  return (((own.getWeekInfo?.() ?? own.weekInfo)?.firstDay ?? 1) % 7) as Weekday;
}

/** The first day on show, and the one after the last: one day, or whole weeks. */
export function daysOf(view: View, day: string, first: Weekday): { from: string; to: string } {
  const date = parse(day);
  if (view === "day") return { from: day, to: plainDate(date, 1) };
  const [start, last] = view === "week" ? [date, date] : [new Date(date.getFullYear(), date.getMonth(), 1), new Date(date.getFullYear(), date.getMonth() + 1, 0)];
  const intoWeek = (date: Date) => (date.getDay() - first + 7) % 7;
  return { from: plainDate(start, -intoWeek(start)), to: plainDate(last, 7 - intoWeek(last)) };
}

/** The time at the top of some days' hours, where so many of them fit: the morning, unless that would hide the present. */
export function topTime({ from, to }: { from: string; to: string }, hours: number, now: Date): string {
  const [today, present] = [plainDate(now), now.getHours() + now.getMinutes() / 60];
  const isHidden = from <= today && today < to && (present < MORNING || present > MORNING + hours - 1);
  const top = isHidden ? Math.max(0, Math.floor(present) - 1.5) : MORNING;
  return `${String(Math.floor(top)).padStart(2, "0")}:${top % 1 ? "30" : "00"}`;
}

/** A day so many days, weeks or months on. */
export function turned(view: View, day: string, by: number): string {
  const date = parse(day);
  return view !== "month" ? plainDate(date, view === "week" ? 7 * by : by) : plainDate(new Date(date.getFullYear(), date.getMonth() + by, 1));
}
