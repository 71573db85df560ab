import { parse, plainDate } from "../lib/format";

export interface Span {
  start: Date;
  end: Date;
}

/** The days that something touches, of the `count` from `first` on. */
function daysOf({ start, end }: Span, first: Date, count: number): string[] {
  const [from, days] = [start > first ? start : first, [] as string[]];
  while (days.length < count && (days.length === 0 || parse(plainDate(from, days.length)) < end)) days.push(plainDate(from, days.length));
  return days;
}

/**
 * What a month has room for at so many lines a day, and how many more each crowded day has.
 * Drawing what would only be hidden is most of the time that a busy month takes.
 */
export function fitted<Thing extends Span>(things: Thing[], lines: number, first: Date, count: number): { shown: Thing[]; more: Map<string, number> } {
  const placed = things.map((thing) => ({ thing, days: daysOf(thing, first, count) }));
  placed.sort((a, b) => b.days.length - a.days.length || a.thing.start.getTime() - b.thing.start.getTime());
  const [all, taken, more] = [new Map<string, number>(), new Map<string, number>(), new Map<string, number>()];
  const add = (counts: Map<string, number>, days: string[]) => days.forEach((day) => counts.set(day, (counts.get(day) ?? 0) + 1));
  placed.forEach(({ days }) => add(all, days));
  // A crowded day keeps its last line for the number of the others.
  const hasRoom = (day: string) => (taken.get(day) ?? 0) < lines - ((all.get(day) ?? 0) > lines || more.has(day) ? 1 : 0);
  const shown = placed.filter(({ days }) => {
    const fits = days.every(hasRoom);
    add(fits ? taken : more, days);
    return fits;
  });
  return { shown: shown.map(({ thing }) => thing), more };
}
