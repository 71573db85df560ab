import { expect, test } from "vitest";
import { daysOf, firstWeekday, topTime, turned } from "./days";

test("the week starts as the locale has it", () => {
  expect(["en-US", "en-GB", "pt-BR", "de-DE.UTF-8", "ar-EG", "sr-Latn-RS@euro"].map(firstWeekday)).toEqual([0, 1, 0, 1, 6, 1]);
});

test("a view holds whole weeks, also where the clocks change", () => {
  expect(daysOf("week", "2026-03-08", 1)).toEqual({ from: "2026-03-02", to: "2026-03-09" });
  expect(daysOf("week", "2026-03-08", 0)).toEqual({ from: "2026-03-08", to: "2026-03-15" });
  expect(daysOf("month", "2026-03-31", 1)).toEqual({ from: "2026-02-23", to: "2026-04-06" });
  expect([turned("month", "2026-01-31", 1), turned("week", "2026-01-02", -1)]).toEqual(["2026-02-01", "2025-12-26"]);
});

test("the hours begin with the morning or an earlier start, unless that hides the present", () => {
  const at = (time: string) => new Date(`2026-03-04T${time}`);
  const top = (day: string, hours: number, now: string, ...starts: string[]) => topTime(daysOf("week", day, 1), hours, starts.map(at), at(now));
  expect(["02:30", "09:00", "15:20", "16:10", "22:00"].map((now) => top("2026-03-02", 9, now))).toEqual(["07:30", "07:30", "07:30", "14:30", "20:30"]);
  expect([top("2026-03-02", 16, "22:00"), top("2026-03-09", 9, "22:00", "06:00")]).toEqual(["07:30", "07:30"]);
  expect([top("2026-03-02", 9, "09:00", "11:00", "06:15"), top("2026-03-02", 9, "02:00", "00:10")]).toEqual(["05:30", "00:00"]);
});
