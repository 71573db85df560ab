/** A table of labels and amounts, as bars. Ember writes a figure by month or by category as such a table. */
import type { Tokens } from "marked";

/** Where a bar starts and how long it is, in percent of the room. */
export interface Bar {
  start: number;
  length: number;
  isNegative: boolean;
}

/** A sign, a currency, digits with their separators, and a unit. */
const AMOUNT = /^(-?)(\D*?)(\d(?:[\d.,:\u202f]*\d)?)(\D*)$/;

/** An amount's size, and how it is written. Sizes can be compared only where that is the same. */
function measured(text: string): { size: number; form: string } | undefined {
  const [, sign, before, digits, after] = AMOUNT.exec(text) ?? [];
  if (!digits) return undefined;
  const hours = digits.split(":").reduceRight((rest, part) => Number(part) + rest / 60, 0);
  // Three last digits may be thousands or decimals. With the same in every row, the proportions are the same.
  const decimals = /[.,](\d{1,2}|\d{4,})$/.exec(digits)?.[1]?.length ?? 0;
  const size = digits.includes(":") ? hours : Number(digits.replace(/\D/g, "")) / 10 ** decimals;
  return { size: sign ? -size : size, form: [before, after, digits.includes(":")].join() };
}

/** A bar for each row, if the table has two columns and the second is amounts in one unit, set to the right. */
export function bars({ align, rows }: Pick<Tokens.Table, "align" | "rows">): Bar[] | undefined {
  if (align.length !== 2 || align[1] !== "right" || rows.length < 2) return undefined;
  const amounts = rows.flatMap((row) => measured(row[1]?.text ?? "") ?? []);
  const sizes = amounts.map(({ size }) => size);
  const [low, high] = [Math.min(0, ...sizes), Math.max(0, ...sizes)];
  if (amounts.length < rows.length || new Set(amounts.map(({ form }) => form)).size > 1 || !(high > low)) return undefined;
  const percent = (size: number) => (100 * size) / (high - low);
  return sizes.map((size) => ({ start: percent(Math.min(size, 0) - low), length: percent(Math.abs(size)), isNegative: size < 0 }));
}
