import { expect, test } from "vitest";
import type { Message } from "../protocol";
import { latestReply, turnsOf, withEdit, withMessage } from "./turns";

/** "u1" is a user's message of run 1, and "a" a reply with no run. In the result, "…" is a reply that has not come. */
function order(ids: string): string {
  const messages = ids.split(" ").map((id) => ({ id, role: id[0] === "u" ? "user" : "assistant", run: id[1] ?? null }));
  return turnsOf(messages as Message[]).map(({ message }) => message?.id ?? "…").join(" ");
}

test.each([
  ["a reply on its way has a place", "u1", "u1 …"],
  ["a late reply stands under its request", "u1 u2 a2 a1", "u1 a1 u2 a2"],
  ["a page may begin with a reply", "a1 u2 a2", "a1 u2 a2"],
  ["imported messages have no runs", "u a", "u a"],
])("%s", (_, stored, shown) => expect(order(stored)).toBe(shown));

test("an edited turn keeps its place among the others, and is the one to answer", () => {
  const message = (id: string) => ({ id, role: id[0] === "u" ? "user" : "assistant", run: id[1], time: `2026-01-0${id[1]}` }) as Message;
  // Its request can be announced before the command that made it has replied.
  const before = ["u1", "a1", "u2", "a2", "u3"].map(message);
  const after = withMessage(withEdit(before, message("u1"), message("u3")), message("a3"));
  expect(after.map(({ id }) => id)).toEqual(["u3", "a3", "u2", "a2"]);
  expect(latestReply(turnsOf(after))?.message?.id).toBe("a3");
});
