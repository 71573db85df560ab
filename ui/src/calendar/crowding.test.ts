import { expect, test } from "vitest";
import { fitted } from "./crowding";

const span = (start: string, end: string) => ({ start: new Date(`2026-03-${start}:00`), end: new Date(`2026-03-${end}:00`) });

test("a crowded day shows what lasts and what comes first, and counts the rest", () => {
  const [late, early, noon, trip, next] = [span("08T22", "09T00"), span("08T08", "08T09"), span("08T12", "08T13"), span("07T00", "10T00"), span("09T09", "09T10")];
  const things = [late, early, noon, trip, next];
  expect(fitted(things, 3, new Date(2026, 2, 1), 35)).toEqual({ shown: [trip, early, next], more: new Map([["2026-03-08", 2]]) });
  expect(fitted(things, 4, new Date(2026, 2, 1), 35).more.size).toBe(0);
});

test("something that lasts for years counts only on the days in view", () => {
  const always = { start: new Date(1990, 0, 1), end: new Date(2090, 0, 1) };
  expect(fitted([always, always], 1, new Date(2026, 2, 1), 35).more.size).toBe(35);
});
