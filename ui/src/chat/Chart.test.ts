import { mount } from "svelte";
import { expect, test } from "vitest";
import Markdown from "./Markdown.svelte";

function shown(...rows: string[]): HTMLElement {
  const target = document.createElement("div");
  mount(Markdown, { target, props: { text: ["| Month | Money out |", "|---|--:|", ...rows.map((row) => `| ${row} |`)].join("\n") } });
  return target;
}

const bars = (page: HTMLElement) => [...page.querySelectorAll<HTMLElement>("[aria-hidden] .bar")].map(({ style }) => `${style.marginLeft} ${style.width}`);

test.each([
  ["$1,000.00", "$250.00"],
  ["1.000,00 €", "250,00 €"],
  ["1\u202f000", "250"],
  ["¥1,000", "¥250"],
  ["2.000", "0.500"],
  ["10", "2.5"],
  ["10:00", "2:30"],
])("%s and %s are drawn to scale", (large, small) => {
  expect(bars(shown(`May | ${large}`, `June | ${small}`))).toEqual(["0% 100%", "0% 25%"]);
});

test("a negative amount goes left from zero", () => {
  expect(bars(shown("May | -$25.00", "June | $75.00"))).toEqual(["0% 25%", "25% 75%"]);
});

test.each([["$5", "€5"], ["5", "many"], ["0", "0"], ["2026-01-05", "2026-02-05"]])("%s and %s stay a plain table", (one, other) => {
  const page = shown(`May | ${one}`, `June | ${other}`);
  expect([bars(page), page.querySelectorAll("td").length]).toEqual([[], 4]);
});

test("a chart is a table to a screen reader, and its labels stay text", () => {
  const page = shown("\\<img src=x> a\\|b | 1", "June | 2");
  expect([...page.querySelectorAll("th[scope=row]")].map(({ textContent }) => textContent)).toEqual(["<img src=x> a|b", "June"]);
  expect([page.querySelector("td")?.textContent.trim(), page.querySelector("img")]).toEqual(["1", null]);
});
