import { type ChildProcess, spawn } from "node:child_process";
import { dirname, resolve } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { cloud } from "./support/cloud";
import { answerDialog, xdotool } from "./support/desktop";
import { Ember } from "./support/ember";
import { freePort } from "./support/server";

const MCP_SERVER = resolve(import.meta.dirname, "../servers/node_modules/@modelcontextprotocol/server-everything/dist/index.js");
let ember: Ember;
let smtp: ChildProcess;
/** The mails that the server has printed. */
let delivered = "";

beforeAll(async () => {
  const address = `127.0.0.1:${await freePort()}`;
  smtp = spawn("/usr/bin/python3", ["-u", "-m", "aiosmtpd", "--nosetuid", "--listen", address], { stdio: ["ignore", "pipe", "inherit"] });
  smtp.stdout?.on("data", (text) => (delivered += text));
  const reader = await cloud(
    ({ end }) => end("Hello."),
    ({ end }) => end(`mail("priya@example.com", text="I'm running late")`),
  );
  ember = Ember.with({ ...reader, "mail.address": "me@example.com", "mail.smtp_url": `smtp://${address}` });
  await ember.open();
});
afterAll(async () => {
  smtp.kill();
  await ember.remove();
});

test("a declined mail is a draft that keeps its edits, and is sent once", async () => {
  const drafts = () => JSON.parse(ember.command("drafts", "list", "--json")).map(({ body }: { body: string }) => body);
  await ember.enter("Message", "Email priya@example.com that I'm running late");
  await answerDialog("deny");
  await ember.press("Open drafts");
  const open = () => ember.browser.$("[aria-label='Unsent mail'] li button").click();

  await open();
  await ember.browser.$("dialog textarea").setValue("Start without me.");
  xdotool("key", "Escape");
  await expect.poll(drafts).toEqual(["Start without me."]);
  await expect.poll(() => ember.texts("dialog")).toEqual([]);
  expect(delivered).toBe("");

  await open();
  await ember.press("Send…");
  await answerDialog("approve");
  await expect.poll(() => ember.text()).not.toContain("Unsent mail");
  await expect.poll(() => delivered.match(/^To: .*|^Start without me\./gm)).toEqual(["To: priya@example.com", "Start without me."]);
  expect(drafts()).toEqual([]);
});

test("an MCP server is added and trusted only through dialogs, and can be removed", async () => {
  const servers = () => ember.command("config", "get", "mcp");
  const json = JSON.stringify({ mcpServers: { everything: { command: process.execPath, args: [MCP_SERVER] } } });
  await ember.press("Settings", "Connections");
  await ember.enter("MCP servers as JSON", json);
  await ember.press("Add…");
  await answerDialog("deny");
  expect([servers().includes("everything"), (await ember.control("MCP servers as JSON").getValue()).trim()]).toEqual([false, json]);

  await ember.press("Add…");
  await answerDialog("approve");
  await ember.press("Test everything");
  await expect.poll(() => ember.text()).toMatch(/everything answered, and offers \d+ tools/);

  await ember.press("Show its tools");
  const effect = () => ember.control("What echo does");
  const chooseFirst = async () => {
    await effect().execute((select) => select.focus());
    xdotool("key", "Home");
  };
  await chooseFirst();
  await answerDialog("deny");
  await expect.poll(() => effect().getValue()).toBe("irreversible");
  await chooseFirst();
  await answerDialog("approve");
  await expect.poll(servers).toMatch(/echo\W+read/);
  expect(await effect().getValue()).toBe("read");

  await ember.press("Remove everything");
  await expect.poll(servers).not.toContain("everything");
});

test("a new folder's index shows its progress, and then what can be searched", async () => {
  const lines = Array.from({ length: 12 }, (_, part) => `# Part ${part}\n\nThe boiler in flat ${part} is serviced every spring.`);
  const files = Array.from({ length: 12 }, (_, number) => ember.file(`papers/${number}.md`, lines.join("\n\n")));
  ember.file("papers/broken.pdf", "%PDF-");
  await ember.press("Settings", "Connections");
  ember.command("config", "set", "folders", dirname(files[0] ?? ""));
  await expect.poll(() => ember.text("nav"), { timeout: 30_000, interval: 50 }).toMatch(/your files \d+%/);
  await expect.poll(() => ember.text("nav"), { timeout: 60_000 }).not.toContain("your files");
  await expect.poll(() => ember.text()).toContain("Ember can search 12 documents. She couldn’t read 1 file");
});
