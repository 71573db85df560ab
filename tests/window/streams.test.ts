import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { type Answer, cloud } from "./support/cloud";
import { findWindow, xdotool } from "./support/desktop";
import { Ember } from "./support/ember";

let ember: Ember;
let respond: (answer: Answer) => void;

beforeAll(async () => {
  ember = Ember.with({ ...(await cloud((answer) => respond(answer))), mode: "performance", "local.enabled": "false", "background.enabled": "false" });
  await ember.open();
});
afterAll(() => ember.remove());

test("scrolling up holds still while text streams, and the arrow follows it again", async () => {
  const place = () =>
    ember.browser.execute(() => {
      const { scrollTop = 0, scrollHeight = 0, clientHeight = 0 } = document.querySelector("main .scroll") ?? {};
      return { top: Math.round(scrollTop), below: Math.round(scrollHeight - scrollTop - clientHeight) };
    });
  const answer = await Promise.all([new Promise<Answer>((asked) => (respond = asked)), ember.enter("Message", "Tell me a story")]).then(([answer]) => answer);
  let lines = 0;
  const writing = setInterval(() => answer.write(`Line ${++lines}.\n\n`), 20);
  onTestFinished(() => clearInterval(writing));
  await expect.poll(async () => (await place()).top).toBeGreaterThan(600);

  xdotool("mousemove", "--window", findWindow("Ember") ?? "", 680, 300, "click", 4);
  await expect.poll(async () => (await place()).below).toBeGreaterThan(1000);
  const held = await place();
  await expect.poll(async () => (await place()).below).toBeGreaterThan(held.below + 1000);
  expect((await place()).top).toBe(held.top);

  await ember.press("Go to the latest message");
  clearInterval(writing);
  answer.end("The end.");
  await expect.poll(() => ember.text("article footer")).toContain("In the cloud");
  await expect.poll(async () => (await place()).below).toBeLessThan(2);
});

test("a step is skipped, and then retried", async () => {
  const step = () => JSON.parse(ember.command("runs", "list", "--json"))[0].steps.find(({ id }: { id: string }) => id === "item-2");
  const request = "Compare Lisbon and Porto and recommend one";
  respond = ({ prompt, write, end }) => {
    if (prompt === request) end("item: Lisbon\nitem: Porto\npoints: Size, Food\nbest: judgement");
    else if (prompt.includes("The option: Porto")) write("Still reading about it ");
    else end("Lisbon is larger than Porto.");
  };
  await ember.press("New chat");
  await ember.enter("Message", request);
  await expect.poll(() => ember.text(".work")).toContain("Still reading about it");

  await ember.press("Skip “Looking into Porto”");
  await expect.poll(() => ember.text("[aria-label=Caveats]")).toContain('"Looking into Porto" was skipped.');

  respond = ({ end }) => end("Porto wins over Lisbon.");
  await ember.press("Worked for", "Retry “Looking into Porto”");
  await vi.waitUntil(() => step().status === "completed", { timeout: 30_000, interval: 200 });
  await expect.poll(() => ember.text("article:has(footer) .prose")).toContain("Porto wins");
  expect(await ember.text()).not.toContain("was skipped");
  expect(await ember.texts("article[aria-label='Ember said']")).toHaveLength(1);
});
