/** The server, through the official OpenAI client and the official MCP SDK, on the real models. */
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createReadStream, readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import OpenAI from "openai";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { answerDialog } from "./support/desktop";
import { Ember } from "./support/ember";
import { COMMAND, MODEL } from "./support/programs";
import { freePort } from "./support/server";

const user = (content: string) => [{ role: "user" as const, content }];
const client = (address: string, apiKey: string) => new OpenAI({ baseURL: `${address}/v1`, apiKey, maxRetries: 0 });

async function tools(address: string, token: string): Promise<Client> {
  const mcp = new Client({ name: "test", version: "1" });
  await mcp.connect(new StreamableHTTPClientTransport(new URL(`${address}/mcp`), { requestInit: { headers: { authorization: `Bearer ${token}` } } }));
  return mcp;
}

describe("ember serve", () => {
  const TOKEN = "a-token-for-this-test";
  const ENDLESS = { model: MODEL, messages: user("Count."), temperature: 2, top_p: 1, response_format: { type: "json_schema" as const, json_schema: { name: "long", schema: { type: "string", minLength: 20_000 } } } };
  const ember = Ember.with({ "speech.model": "whisper-base", "background.enabled": "false" });
  let [server, address, openai]: [ChildProcess?, string?, OpenAI?] = [];
  const api = () => openai as OpenAI;
  const chat = () => api().chat.completions;

  beforeAll(async () => {
    server = spawn(COMMAND, ["serve", "--port", "0", "--json"], { env: { ...ember.environment, EMBER_SERVE_TOKEN: TOKEN }, stdio: ["ignore", "pipe", "ignore"] });
    const [line] = (await once(server.stdout ?? server, "data")) as [Buffer];
    address = (JSON.parse(String(line)) as { address: string }).address;
    openai = client(address, TOKEN);
  });
  afterAll(async () => {
    server?.kill();
    await ember.remove();
  });

  /** The status of a request with headers that a client would not let through. Its body never comes. */
  async function status(headers: Record<string, string>): Promise<number | undefined> {
    const sent = request(`${address}/v1/embeddings`, { method: "POST", headers: { authorization: `Bearer ${TOKEN}`, "content-length": "0", ...headers } });
    sent.on("error", () => undefined).flushHeaders();
    const [response] = (await once(sent, "response")) as [{ statusCode?: number }];
    sent.destroy();
    return response.statusCode;
  }

  /** Hundredths of a second that the server works in half a second. */
  async function work(): Promise<number> {
    const used = () => readFileSync(`/proc/${server?.pid}/stat`, "utf8").split(" ").slice(13, 15).reduce((sum, ticks) => sum + Number(ticks), 0);
    const before = used();
    await new Promise((resolve) => setTimeout(resolve, 500));
    return used() - before;
  }

  test("lets in only this computer, with the token, and within the limit", async () => {
    expect(address).toMatch(/^http:\/\/127\.0\.0\.1:/);
    await expect(client(address ?? "", "wrong").models.list()).rejects.toMatchObject({ status: 401, code: "invalid_api_key" });
    await expect(tools(address ?? "", "wrong")).rejects.toThrow();
    const refused: Record<string, string>[] = [{ host: "example.com" }, { origin: "https://example.com" }, { authorization: "" }, { "content-length": "5000000" }, {}];
    expect(await Promise.all(refused.map(status))).toEqual([403, 403, 401, 413, 400]);
  });

  test("lists its models", async () => {
    expect((await api().models.list()).data.map(({ id }) => id)).toEqual(expect.arrayContaining(["ember", MODEL, "minilm", "whisper-base"]));
    expect(await api().models.retrieve(MODEL)).toMatchObject({ id: MODEL, object: "model" });
  });

  test("writes the same reply whole and as a stream, with its usage", async () => {
    const asked = { model: MODEL, messages: user("Which city is the capital of France?"), temperature: 0, max_tokens: 40 };
    const whole = await chat().create(asked);
    const streamed = await chat().stream({ ...asked, stream_options: { include_usage: true } }).finalChatCompletion();
    expect(whole.choices[0]?.message.content).toContain("Paris");
    expect([streamed.choices[0]?.message.content, streamed.usage]).toEqual([whole.choices[0]?.message.content, whole.usage]);

    const stopped = await chat().create({ ...asked, stop: "Paris" });
    expect(stopped.choices[0]).toMatchObject({ finish_reason: "stop", message: { content: whole.choices[0]?.message.content?.split("Paris")[0] } });
    expect(await chat().create({ ...asked, max_tokens: 2 })).toMatchObject({ choices: [{ finish_reason: "length" }], usage: { completion_tokens: 2 } });
  });

  const PLACE = { type: "object", properties: { city: { enum: ["Oslo", "Rome"] }, days: { type: "integer", minimum: 1, maximum: 9 } }, required: ["city", "days"], additionalProperties: false };
  const place = { city: expect.stringMatching(/Oslo|Rome/), days: expect.any(Number) };

  test("keeps to a JSON schema", async () => {
    const reply = await chat().create({ model: MODEL, messages: user("Plan a trip."), response_format: { type: "json_schema", json_schema: { name: "trip", schema: PLACE } } });
    expect(JSON.parse(reply.choices[0]?.message.content ?? "")).toEqual(place);
  });

  test("calls a tool, and takes its result", async () => {
    const asked = { model: MODEL, messages: user("What is the weather in Oslo?"), tools: [{ type: "function" as const, function: { name: "forecast", parameters: PLACE } }], temperature: 0 };
    const forced = { ...asked, tool_choice: "required" as const, parallel_tool_calls: false };
    for (const { choices: [choice] } of [await chat().create(forced), await chat().stream(forced).finalChatCompletion()]) {
      const [call] = choice?.message.tool_calls ?? [];
      if (!choice || call?.type !== "function") throw new Error(JSON.stringify(choice));
      expect([choice.finish_reason, choice.message.content, call.function.name, JSON.parse(call.function.arguments)]).toEqual(["tool_calls", null, "forecast", place]);
      const messages = [...asked.messages, choice.message, { role: "tool" as const, tool_call_id: call.id, content: "Snow" }];
      expect((await chat().create({ ...asked, messages, max_tokens: 8 })).usage?.completion_tokens).toBeGreaterThan(0);
    }
  });

  test("fails as OpenAI does", async () => {
    const fails = (changes: object) => expect(chat().create({ model: MODEL, messages: user("Hi"), ...changes })).rejects;
    for (const stream of [false, true]) {
      await fails({ stream, model: "gpt-4o" }).toMatchObject({ status: 404, code: "model_not_found" });
      await fails({ stream, messages: user("word ".repeat(20_000)) }).toMatchObject({ status: 400, code: "context_length_exceeded" });
    }
    await fails({ temperature: 3 }).toMatchObject({ status: 400, type: "invalid_request_error", param: "temperature" });
    await fails({ messages: [{ role: "user", content: [{ type: "image_url", image_url: { url: "data:," } }] }] }).toMatchObject({ status: 400, param: "messages[0]" });
    await fails({ response_format: { type: "json_schema", json_schema: { name: "a", schema: { type: "nothing" } } } }).toMatchObject({ status: 400 });
  });

  test("embeds all of each text", async () => {
    const long = "The weather is mild. ".repeat(60);
    const input = ["A cat sleeps.", "A kitten is napping.", "Interest rates rose.", `${long}Cats sleep.`, `${long}Rates rose.`];
    const [packed, plain] = [await api().embeddings.create({ model: "minilm", input }), await api().embeddings.create({ model: "minilm", input, encoding_format: "float" })];
    const likeness = (a: number, b: number) => packed.data[a]?.embedding.reduce((sum, value, at) => sum + value * (plain.data[b]?.embedding[at] ?? 0), 0) ?? 0;
    expect(likeness(0, 0)).toBeCloseTo(1, 4);
    expect(likeness(0, 1)).toBeGreaterThan(likeness(0, 2) + 0.3);
    expect(likeness(3, 4)).toBeLessThan(0.9999);
    expect(packed.usage.prompt_tokens).toBeGreaterThan(600);
  });

  test("transcribes", async () => {
    const path = join(ember.folder, "said.wav");
    execFileSync("espeak-ng", ["-v", "en-us", "-s", "150", "-w", path, "Please call the doctor in the morning."]);
    const file = () => ({ file: createReadStream(path), model: "whisper-1" });
    expect((await api().audio.transcriptions.create(file())).text).toContain("call the doctor");
    expect(await api().audio.transcriptions.create({ ...file(), response_format: "srt", language: "en" })).toMatch(/^1\n00:00:00,\d{3} --> 00:00:0\d,\d{3}\n.*doctor/);
    expect(await api().audio.transcriptions.create({ ...file(), response_format: "verbose_json" })).toMatchObject({ language: "en", segments: [{ id: 0 }] });
    await expect(api().audio.transcriptions.create({ ...file(), file: createReadStream(ember.file("a.wav", "Text")) })).rejects.toMatchObject({ status: 400, param: "file" });
  });

  test("gives eight callers at once the answers that each gets alone", async () => {
    const ask = async (land: string) => (await chat().stream({ model: MODEL, messages: user(`Describe ${land}.`), temperature: 0, max_tokens: 30 }).finalChatCompletion()).choices[0]?.message.content;
    const lands = ["France", "Japan", "Peru", "Kenya", "Norway", "India", "Canada", "Egypt"];
    const together = await Promise.all(lands.map(ask));
    expect(new Set(together).size).toBe(8);
    for (const [at, land] of lands.entries()) expect(together[at]).toBe(await ask(land));
  });

  test("refuses a request beyond its queue at once, and stops the work of those that leave", async () => {
    const leaving = new AbortController();
    const all = Array.from({ length: 33 }, (_, at) => chat().create({ ...ENDLESS, stream: at % 2 === 0 }, { signal: leaving.signal }).then(() => new Promise(() => undefined), (error: unknown) => error));
    expect(await Promise.race(all)).toMatchObject({ status: 429 });
    await expect.poll(work).toBeGreaterThan(10);
    leaving.abort();
    await expect.poll(work).toBeLessThan(3);
    expect((await api().models.list()).data).not.toEqual([]);
  });

  test("is the whole assistant as the model ember", async () => {
    const reply = await chat().stream({ model: "ember", messages: user("Remind me to feed the cat in 3 hours") }).finalChatCompletion();
    expect(reply.choices[0]?.message.content).toContain("Feed the cat");
    expect(ember.command("reminders", "list")).toContain("Feed the cat");
  });

  test("offers her tools over MCP, and every call is in the log", async () => {
    const mcp = await tools(address ?? "", TOKEN);
    const families = (await mcp.listTools()).tools.map(({ name }) => name.split("_")[0]);
    expect([...new Set(families)].sort()).toEqual(["calendar", "documents", "lists", "memory", "notes", "reminders"]);
    const added = await mcp.callTool({ name: "reminders_add", arguments: { text: "Pills", due: "2099-03-03T09:00:00Z" } });
    const [{ reminder }] = (added.structuredContent as { things: [{ reminder: { id: string } }] }).things;
    await mcp.callTool({ name: "reminders_move", arguments: { id: reminder.id, text: "Blue pills" } });
    expect(ember.command("reminders", "list")).toContain("Blue pills");
    expect(await mcp.callTool({ name: "reminders_add", arguments: { text: "Pills" } })).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("due") }] });
    await expect(mcp.callTool({ name: "mail_send" })).rejects.toThrow("no tool");
    await mcp.close();
    const log = ember.command("audit");
    for (const entry of ["Pills", "Use your reminders (not done)", "Write a reply", "Answer a message"]) expect(log).toContain(entry);
  });
});

test("the window's switch starts and stops it, and its token reaches only what is opened", async () => {
  const port = await freePort();
  const [ember, address] = [Ember.with({ "serve.port": String(port) }), `http://127.0.0.1:${port}`];
  try {
    await ember.open();
    await expect(fetch(address)).rejects.toThrow();
    await ember.press("Settings", "Programs", "Let other programs use Ember");
    await answerDialog("approve");
    await ember.press("Copy: Token");
    await expect.poll(() => ember.text()).toContain("Copied.");
    const token = execFileSync("xclip", ["-selection", "clipboard", "-out"], { encoding: "utf8" });
    expect(token).toBe(ember.command("serve", "token").trim());
    await expect(client(address, token).chat.completions.create({ model: "ember", messages: user("Hi") })).rejects.toMatchObject({ status: 403 });

    await ember.press("Your notes");
    await answerDialog("approve");
    await ember.restart();
    const mcp = await tools(address, token);
    expect((await mcp.listTools()).tools.map(({ name }) => name)).toEqual(["notes_add", "notes_edit", "notes_search"]);
    await mcp.callTool({ name: "notes_add", arguments: { text: "The boiler is in the attic" } });
    await ember.press("Activity");
    await expect.poll(() => ember.text()).toContain("For another program: ");

    await ember.press("Settings", "Programs", "Let other programs use Ember");
    await expect.poll(() => fetch(address).then(() => "open", () => "closed")).toBe("closed");
  } finally {
    await ember.remove();
  }
});
