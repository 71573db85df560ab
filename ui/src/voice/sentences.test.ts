import { expect, test } from "vitest";
import { sentencesOf } from "./sentences";

const REPLY = "## Plan\n\nIt costs **3.50** euros\\. See [the map](https://example.com)!\n\n- Eggs\n  - Brown\n- Milk\n\n```js\nrun();\n```\n\n| Day | Sum |\n|---|---|\n| Mon | 4 |\n\n---\n\nDone.";

test("a reply is said without its marks, addresses and code", () => {
  expect(sentencesOf(REPLY, true)).toEqual(["Plan", "It costs 3.50 euros.", "See the map!", "Eggs", "Brown", "Milk", "Day, Sum", "Mon, 4", "Done."]);
});

test("a sentence is said only once the next has begun", () => {
  const text = "It costs 3.50 euros. Shall I go on? Yes.";
  for (let end = 0; end <= text.length; end++) {
    const ready = sentencesOf(text.slice(0, end), false);
    expect(ready).toEqual(sentencesOf(text, true).slice(0, ready.length));
  }
  expect(sentencesOf(text, false)).toHaveLength(2);
});
