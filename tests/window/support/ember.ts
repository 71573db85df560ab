/** The real window on a data folder of its own, driven through WebKit's WebDriver. */
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import axe from "axe-core";
import { vi } from "vitest";
import { type ChainablePromiseElement, remote } from "webdriverio";
import { BAR, focusWindow, windowGone, xdotool } from "./desktop";
import { COMMAND, MODEL, WINDOW } from "./programs";
import { freePort } from "./server";

export interface Line {
  id?: string;
  conversation: string;
  role: "user" | "assistant";
  text: string;
  time?: string;
}

function named(name: string): string {
  const controls = "self::button or self::input or self::textarea or self::select";
  return `//*[${controls}][@aria-label="${name}" or (not(@aria-label) and starts-with(normalize-space(), "${name}"))]`;
}

export class Ember {
  readonly folder = mkdtempSync(join(tmpdir(), "ember-"));
  readonly environment: NodeJS.ProcessEnv = {
    ...process.env,
    EMBER_HOME: join(this.folder, "home"),
    EMBER_MODEL: MODEL,
    // Keeps the tests away from the keychain.
    EMBER_API_KEY: "test",
  };
  #driver?: ChildProcess;
  #browser?: WebdriverIO.Browser;

  /** An Ember that is past its first run, with these settings. */
  static with(settings: Record<string, string> = {}): Ember {
    const ember = new Ember();
    for (const [key, value] of Object.entries({ "app.welcomed": "true", ...settings })) ember.command("config", "set", key, value);
    return ember;
  }

  get browser(): WebdriverIO.Browser {
    if (!this.#browser) throw new Error("The window is not open.");
    return this.#browser;
  }

  /** Runs the `ember` command on the same data folder. */
  command(...words: string[]): string {
    return execFileSync(COMMAND, words, { env: this.environment, encoding: "utf8", stdio: "pipe" });
  }

  /** Writes a file beside the data folder, and gives its path. */
  file(name: string, text: string): string {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    return path;
  }

  import(lines: Line[]): void {
    const json = lines.map((line, index) => JSON.stringify({ id: `m${index}`, time: new Date().toISOString(), ...line }));
    this.command("import", this.file("transcript.jsonl", json.join("\n")));
  }

  /** Starts Ember, and drives the page that she opens first. */
  async open(first: "window" | "bar" = "window"): Promise<void> {
    const port = await freePort();
    const env = { ...this.environment, TAURI_WEBVIEW_AUTOMATION: "true" };
    // In a process group of its own, which `close` ends with the window in it.
    this.#driver = spawn("WebKitWebDriver", [`--port=${port}`], { env, detached: true, stdio: "ignore" });
    await vi.waitFor(() => fetch(`http://127.0.0.1:${port}/status`), { timeout: 10_000, interval: 20 });
    const capabilities = { "wdio:enforceWebDriverClassic": true, "webkitgtk:browserOptions": { binary: WINDOW, args: first === "bar" ? ["--quick"] : [] } };
    this.#browser = await remote({ hostname: "127.0.0.1", port, capabilities, logLevel: "silent", waitforTimeout: 30_000, waitforInterval: 50 });
    try {
      await this.#until("main h1");
      await focusWindow(first === "bar" ? BAR : "Ember");
    } catch (error) {
      // With the window closed, the tests that follow fail at once too.
      await this.close();
      throw error;
    }
  }

  /** Waits for an element, and gives up at once if the page has loaded and drawn nothing. */
  async #until(selector: string): Promise<void> {
    const found = async () => {
      if (await this.browser.$(selector).isExisting()) return true;
      const blank = await this.browser.execute(() => location.href !== "about:blank" && document.readyState === "complete" && !document.querySelector("main"));
      if (blank) throw new Error("The page is blank. Build the interface, and then ember-desktop, which embeds it.");
      return false;
    };
    // Unlike `vi.waitFor`, this ends at the first error.
    await vi.waitUntil(found, { timeout: 30_000, interval: 50 }).catch((error: Error) => {
      throw new Error(`Waiting for ${selector}: ${error.message}`);
    });
  }

  /** The id of the process group that holds the window. */
  get processGroup(): number | undefined {
    return this.#driver?.pid;
  }

  /** Ends the window without warning, as a crash would. */
  async close(): Promise<void> {
    const driver = this.#driver;
    [this.#driver, this.#browser] = [undefined, undefined];
    if (!driver?.pid) return;
    process.kill(-driver.pid, "SIGKILL");
    await once(driver, "exit");
    await windowGone("Ember");
  }

  /** A page's state is gone after this, and only what was stored is left. */
  async restart(): Promise<void> {
    await this.close();
    await this.open();
  }

  async remove(): Promise<void> {
    await this.close();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  /** The control with this accessible name: its label, or else its words. */
  control(name: string): ChainablePromiseElement {
    return this.browser.$(named(name));
  }

  /** Presses controls by name, one after another. */
  async press(...names: string[]): Promise<void> {
    for (const name of names) {
      await this.#until(named(name));
      await this.control(name).click();
    }
  }

  /** Replaces a field's text, and presses Enter. */
  async enter(name: string, text: string): Promise<void> {
    await this.press(name);
    await this.browser.execute(() => (document.activeElement as HTMLInputElement).select());
    await this.control(name).addValue(`${text}\uE007`);
  }

  /** Gives a field a value in one go, as a date's picker does. */
  async fill(name: string, value: string): Promise<void> {
    await this.#until(named(name));
    await this.browser.execute((field, value) => {
      Object.assign(field, { value });
      for (const type of ["input", "change"]) (field as unknown as HTMLElement).dispatchEvent(new Event(type, { bubbles: true }));
    }, await this.control(name), value);
  }

  /** Chooses an option of a list by its words. */
  async choose(name: string, option: string): Promise<void> {
    await this.#until(named(name));
    await this.fill(name, (await this.control(name).$(`option=${option}`).getValue()) ?? "");
  }

  /** The point in the window at some share of the width and height of an element that has these words. */
  async pointIn(selector: string, words = "", [across, down] = [0.5, 0.5], index = 0): Promise<[number, number]> {
    const find = () => this.browser.execute((css, words, across, down, index) => {
      const box = [...document.querySelectorAll(css)].filter((one) => `${one.textContent} ${one.ariaLabel}`.includes(words))[index]?.getBoundingClientRect();
      return box && { x: Math.round(box.x + across * box.width), y: Math.round(box.y + down * box.height) };
    }, selector, words, across, down, index);
    const { x, y } = await vi.waitUntil(find, { timeout: 30_000, interval: 50 });
    return [x, y];
  }

  /** Presses the real pointer's button at the first point, and lets go at the last. */
  async drag([x, y]: [number, number], [toX, toY] = [x, y]): Promise<void> {
    const window = await focusWindow("Ember");
    xdotool("mousemove", "--window", window, x, y, "sleep", 0.1, "mousedown", 1);
    for (const share of x === toX && y === toY ? [] : [0.3, 0.6, 1]) {
      await sleep(80);
      xdotool("mousemove", "--window", window, Math.round(x + share * (toX - x)), Math.round(y + share * (toY - y)));
    }
    xdotool("sleep", 0.1, "mouseup", 1);
  }

  /** Types into the search, and waits for what it finds. */
  async search(text: string): Promise<string[]> {
    await this.press("Search");
    await this.fill("Search everything", text);
    await this.#until(`[data-for="${text}"]`);
    return this.texts("[role=option]");
  }

  /** Types words into Today's field, and presses Enter once it shows how they were understood. */
  async add(words: string): Promise<string> {
    await this.fill("Add anything", words);
    await this.#until("form .primary");
    const understood = await this.text("#understood");
    await this.control("Add anything").addValue("\uE007");
    await vi.waitUntil(async () => !(await this.control("Add anything").getValue()), { timeout: 30_000, interval: 50 });
    return understood;
  }

  /** What axe finds wrong with the page, at any level of seriousness. */
  async violations(): Promise<string[]> {
    // Contrast is measured as drawn, so fades have to end first.
    await this.browser.execute(() => document.getAnimations().forEach((animation) => animation.cancel()));
    if (!(await this.browser.execute(() => "axe" in window))) await this.browser.execute(axe.source);
    return this.browser.executeAsync((done: (found: string[]) => void) => {
      void (window as unknown as { axe: typeof axe }).axe.run({ preload: false, resultTypes: ["violations"] }).then(
        (results) => done(results.violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))),
        (error) => done([String(error)]),
      );
    });
  }

  /** The words on show in each element that matches. */
  texts(selector: string): Promise<string[]> {
    return this.browser.execute((css) => [...document.querySelectorAll<HTMLElement>(css)].map(({ innerText }) => innerText.trim()), selector);
  }

  async text(selector = "main"): Promise<string> {
    return (await this.texts(selector)).join("\n");
  }

  /** Sends a message, waits for its run to end, and gives the reply with the lines under it. */
  async ask(message: string, timeout = 90_000): Promise<string> {
    const replies = () => this.texts("article[aria-label='Ember said']:has(footer)");
    const before = (await replies()).length;
    await this.enter("Message", message);
    return vi.waitUntil(async () => (await replies())[before], { timeout, interval: 200 });
  }
}
