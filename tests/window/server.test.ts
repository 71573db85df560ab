import { afterAll, beforeAll, expect, test } from "vitest";
import { cloud } from "./support/cloud";
import { answerDialog } from "./support/desktop";
import { Ember } from "./support/ember";

const QUESTION = "run its models on this computer?";
let ember: Ember;

beforeAll(async () => {
  const settings = await cloud(({ end }) => end("Hello from next door."));
  ember = Ember.with({ ...settings, "app.asked_servers": "", "cloud.input_price": "", "cloud.output_price": "", mode: "performance" });
  await ember.open();
});
afterAll(() => ember.remove());

test("the window asks once about a server on this computer, which then needs no price", async () => {
  await expect.poll(() => ember.text()).toContain(QUESTION);
  await ember.press("It runs them here");
  await answerDialog("approve");
  await expect.poll(() => ember.text()).not.toContain(QUESTION);
  expect(await ember.ask("Hello there")).toMatch(/Hello from next door\.[\s\S]*On this computer/);

  await ember.press("Settings", "Cloud", "This server runs its models here");
  await expect.poll(() => ember.command("config", "get", "cloud.local_servers").trim()).toBe("[]");
  await ember.press("New chat");
  expect(await ember.text()).not.toContain(QUESTION);
});
