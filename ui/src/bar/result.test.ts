import { expect, test } from "vitest";
import type { Run } from "../protocol";
import { resultOf } from "./result";

const run = (remark: string | null, actions: unknown[] = []) => ({ steps: [{ report: { remark } }], actions }) as Run;

test("a proofread text is copied without the list of changes", () => {
  const remark = "What I changed:\n\n- ~~ow~~ → **owe**";
  expect(resultOf(run(remark), `We owe you.\n\n${remark}`)).toBe("We owe you.");
});

test("backslashes go only from a reply that code wrote", () => {
  expect(resultOf(run(null, [{}]), "Added 2\\*3.")).toBe("Added 2*3.");
  expect(resultOf(run(null), "Match it with \\.")).toBe("Match it with \\.");
});
