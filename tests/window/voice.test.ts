import { afterAll, beforeAll, expect, test } from "vitest";
import { type Answer, cloud } from "./support/cloud";
import { xdotool } from "./support/desktop";
import { Ember } from "./support/ember";
import { Sound } from "./support/sound";

const answers: Answer[] = [];
const sound = new Sound();
const ember = Ember.with({ ...(await cloud((answer) => answers.push(answer))), mode: "performance", "speech.model": "whisper-base", "background.enabled": "false" });
Object.assign(ember.environment, sound.environment);

beforeAll(async () => {
  await sound.ready();
  await ember.open();
});
afterAll(async () => {
  await ember.remove();
  sound.remove();
});

const typed = () => ember.control("Message").getValue();
const isOn = (device: "microphone" | "speaker" = "microphone") => expect.poll(() => sound.isUsed(device));

async function dictate(text: string) {
  expect(sound.isUsed("microphone")).toBe(false);
  await ember.press("Dictate");
  await isOn().toBe(true);
  expect(await ember.text()).toContain("Listening");
  await sound.say(text);
  await ember.press("Dictate");
  await expect.poll(typed).not.toBe("");
}

test("a spoken errand waits in the field, and ends as a stored reminder", async () => {
  const errand = /^remind me to call the doctor in (20|twenty) minutes/i;
  // The small Whisper mishears a synthetic voice now and then, and a user would say it again.
  for (let tries = 0; tries < 3 && !errand.test(await typed()); tries++) {
    await ember.fill("Message", "");
    await dictate("Remind me to call the doctor in twenty minutes.");
  }
  expect(await typed()).toMatch(errand);
  expect(sound.isUsed("microphone")).toBe(false);
  expect(JSON.parse(ember.command("reminders", "list", "--json"))).toEqual([]);
  await ember.press("Send");
  await expect.poll(() => ember.command("reminders", "list")).toContain("Call the doctor");
});

test("a held key dictates until it is let go, and a setting sends the words at once", async () => {
  await ember.press("Settings", "Send dictation at once", "New chat");
  xdotool("keydown", "ctrl+d");
  await isOn().toBe(true);
  await sound.say("I like the flowers in the summer, and the snow in the winter.").finally(() => xdotool("keyup", "ctrl+d"));
  await expect.poll(() => answers.length).toBe(1);
  const answer = answers.pop();
  answer?.end("So do I.");
  expect(answer?.prompt).toMatch(/flowers|summer|snow|winter/i);
  expect(await typed()).toBe("");
});

test("the microphone goes off with Esc, and with the page that shows it", async () => {
  for (const leave of [() => xdotool("key", "Escape"), () => ember.press("Notes")]) {
    await ember.press("New chat", "Dictate");
    await isOn().toBe(true);
    await sound.say("Remind me to close the window in two hours.");
    await leave();
    await isOn().toBe(false);
  }
  await ember.press("New chat");
  expect([await typed(), answers.length, JSON.parse(ember.command("reminders", "list", "--json")).length]).toEqual(["", 0, 1]);
});

test("a reply is read aloud while it is written, and Esc stops the voice alone", async () => {
  await ember.press("Settings", "Read replies aloud", "New chat");
  await ember.enter("Message", "Tell me about the garden");
  await expect.poll(() => answers.length).toBe(1);
  const played = await sound.record(async () => {
    answers[0]?.write("The **garden** is full of flowers in the summer. And so it goes on and on ");
    await isOn("speaker").toBe(true);
    await isOn("speaker").toBe(false);
  });
  // The small Whisper gets a synthetic voice's words wrong here and there.
  const heard = ember.command("transcribe", played);
  expect(heard).toMatch(/flowers|summer/i);
  expect(heard).not.toMatch(/asterisk|goes on/i);

  answers[0]?.write(`${"for a very long time, ".repeat(60)}until the end. Then it is over `);
  await isOn("speaker").toBe(true);
  xdotool("key", "Escape");
  await isOn("speaker").toBe(false);
  answers[0]?.end("at last.");
  await expect.poll(() => ember.text()).toContain("over at last.");
  expect(sound.isUsed("speaker")).toBe(false);
});

test("a muted microphone and a missing one each get a clear message", async () => {
  await ember.press("Dictate");
  await isOn().toBe(true);
  await ember.browser.pause(2000);
  xdotool("key", "Return");
  await expect.poll(() => ember.text("[role=alert]")).toContain("gives no sound");

  ember.environment.ALSA_CONFIG_PATH = ember.file("no-devices.conf", "");
  await ember.restart();
  await ember.press("Dictate");
  await expect.poll(() => ember.text("[role=alert]")).toContain("There is no microphone");
  expect(await ember.text()).not.toContain("Listening");
});
