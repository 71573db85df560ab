import { createReadStream } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cloud } from "./support/cloud";
import { Ember } from "./support/ember";
import { serve } from "./support/server";

/** Takes away an Ember's models, and gives her a hub that has MiniLM, refuses Qwen, and is slow with the rest. */
async function withoutModels(ember: Ember): Promise<void> {
  onTestFinished(() => ember.remove());
  const embedder = dirname(ember.command("models", "path", "minilm").trim());
  const { port } = await serve(({ url = "" }, response) => {
    if (url.includes("MiniLM")) createReadStream(join(embedder, basename(url))).pipe(response);
    else if (url.includes("Qwen")) response.writeHead(403).end();
    else response.writeHead(200).write("{");
  });
  Object.assign(ember.environment, { EMBER_MODELS: join(ember.folder, "models"), EMBER_MODEL: "qwen3-1.7b", HF_ENDPOINT: `http://127.0.0.1:${port}` });
}

test("the first run names the model that comes in place of a refused one, and can be cancelled", async () => {
  const ember = new Ember();
  await withoutModels(ember);
  await ember.open();
  await ember.press("Start");
  await expect.poll(() => ember.text()).toMatch(/SmolLM3 3B\s+Qwen3 1\.7B couldn’t be set up[\s\S]*Downloading SmolLM3 3B/);
  await ember.press("Cancel");
  await ember.control("Resume").waitForExist();
  expect(await ember.texts("[role=alert]")).toEqual([]);
});

test("an exact form needs no model, and no embedder", async () => {
  const ember = Ember.with();
  await withoutModels(ember);
  await ember.open();
  expect(await ember.ask("Add lemons to my shopping list")).toMatch(/lemons[\s\S]*Undo/i);
  expect(await ember.texts(".notice, [role=alert]")).toEqual([]);
  expect(await ember.ask("Hello there")).toContain("isn't downloaded yet");
});

test("someone with only a cloud model can talk, and get the embedder", async () => {
  const ember = Ember.with({ ...(await cloud(({ end }) => end("Hello from far away."))), "local.enabled": "false" });
  await withoutModels(ember);
  await ember.open();
  expect(await ember.ask("Hello there")).toContain("Hello from far away.");
  await ember.press("Settings", "Cloud", "Download: MiniLM");
  await expect.poll(() => ember.text()).not.toContain("This small model");
});
