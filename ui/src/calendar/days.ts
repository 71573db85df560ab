/** The days that a view of the calendar holds. */
import { parse, plainDate } from "../lib/format";

export type View = "day" | "week" | "month";
/** Sunday is 0. */
export type Weekday = 0 | 1 | 2 | 3 | 4 | 5 | 6;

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

/**
 * The time at the top of some days' hours, where so many of them fit: the morning, or the earliest of some starts, unless
 * the present would then be below the view.
 */
export function topTime({ from, to }: { from: string; to: string }, hours: number, starts: Date[], now: Date): string {
  const isShown = (date: Date) => from <= plainDate(date) && plainDate(date) < to;
  // Half an hour above it, so that the hour's name is whole.
  const above = (date: Date) => Math.max(0, date.getHours() - 0.5);
  const morning = Math.min(MORNING, ...starts.filter(isShown).map(above));
  const top = isShown(now) && above(now) + 2 > morning + hours ? Math.max(0, above(now) - 1) : morning;
  return `${String(Math.floor(top)).padStart(2, "0")}:${top % 1 ? "30" : "00"}`;
}

/** A day so many days, weeks or months on. */
export function turned(view: View, day: string, by: number): string {
  const date = parse(day);
  return view !== "month" ? plainDate(date, view === "week" ? 7 * by : by) : plainDate(new Date(date.getFullYear(), date.getMonth() + by, 1));
}
