import { connect, send } from "../lib/backend";
import { dates } from "../lib/dates.svelte";
import { IS_BAR } from "../lib/desktop";
import { plainDate } from "../lib/format";
import type { ConversationId, Event, Installation, MessageId, ModelState, Notification, Settings, Theme } from "../protocol";
import { changed, everythingChanged } from "./changes.svelte";
import { Chat, Unsent } from "./chat.svelte";
import { now } from "./clock";
import { announce, notices } from "./notices.svelte";
import { runs } from "./runs.svelte";

export type Page = "chat" | "today" | "calendar" | "notes" | "memory" | "activity" | "settings";
export type SettingsTab = "you" | "work" | "models" | "cloud" | "connections" | "programs" | "privacy" | "about";

/** The dotted key of every single setting, such as "budget.monthly", whose value has the type `Value`. */
export type SettingKey<Value, Table = Omit<Settings, "mcp">> = {
  [Name in keyof Table & string]: Table[Name] extends Value
    ? Name
    : Table[Name] extends Record<string, unknown>
      ? `${Name}.${SettingKey<Value, Table[Name]>}`
      : never;
}[keyof Table & string];

type Setting = string | number | boolean | null | string[];

/** What the whole window shares: the settings, the model's state, and what is on show. */
class App {
  model = $state.raw<ModelState>();
  /** How far the import under way has come. */
  importing = $state.raw<{ done: number; total: number }>();
  page = $state<Page>("chat");
  settingsTab = $state<SettingsTab>("you");
  installation = $state.raw<Installation>();
  isSearching = $state(false);
  /** The key of the row that a page is to lead to once it shows it. */
  sought = $state<string>();
  chat = $state.raw(new Chat(new Unsent()));
  #settings = $state.raw<Settings>();
  /** What was typed in other conversations, and under the empty id in a new one. */
  #unsent: Record<ConversationId, Unsent> = {};

  get settings(): Settings {
    if (!this.#settings) throw new Error("The settings were read before the window had started.");
    return this.#settings;
  }

  get theme(): Theme {
    return this.#settings?.app.theme ?? "auto";
  }

  async start(): Promise<void> {
    await connect({
      event: (event) => this.#receive(event),
      missed: () => this.catchUp(),
      notification: (notification) => this.#mention(notification),
      reveal: (conversation) => (conversation ? this.open(conversation) : (this.page = "today")),
      carried: (conversation, draft) => {
        this.open(conversation ?? undefined);
        this.chat.unsent.add(draft);
      },
    });
    [this.model, this.installation] = await Promise.all([send("GetModelState", {}), send("GetInstallation", {}), this.#readSettings()]);
  }

  /** Reads everything on show again: the `ember` command may have changed it, and sends this window no events. */
  catchUp(): void {
    everythingChanged();
    void announce(this.#readSettings());
    void this.#orLeave(this.chat, this.chat.refresh());
  }

  setting(key: SettingKey<Setting>): Setting {
    return key.split(".").reduce<unknown>((table, name) => (table as Record<string, unknown>)[name], this.settings) as Setting;
  }

  set(key: SettingKey<Setting>, value: Setting): Promise<void> {
    return this.setAll({ [key]: value });
  }

  /** Changes all of these or none, with one dialog where they need any. */
  async setAll(values: Partial<Record<SettingKey<Setting>, Setting>>): Promise<void> {
    const typed = ([key, value]: [string, Setting]): [string, string] => [key, Array.isArray(value) ? JSON.stringify(value) : String(value ?? "")];
    this.#settings = await send("SetSettings", { changes: Object.entries(values).map(typed) });
  }

  /** Shows a conversation, at one of its messages or at its end. With no id, it shows a new one. A private chat that is left ends. */
  open(conversation?: ConversationId, message?: MessageId): void {
    const closes = this.chat.conversation?.temporary && this.chat.id !== conversation;
    if (!closes) this.#unsent[this.chat.id ?? ""] = this.chat.unsent;
    void announce(send("ClosePrivateChats", { except: conversation ?? null }));
    this.chat = new Chat(this.#takeUnsent(conversation), conversation, message);
    this.page = "chat";
    runs.keepOnly(conversation);
    if (conversation) void this.chat.load();
  }

  /** Sends a message in a new conversation. */
  async ask(text: string): Promise<void> {
    this.open();
    await this.chat.say(text);
  }

  show(page: Page, sought?: string): void {
    [this.page, this.sought] = [page, sought];
  }

  openSettings(tab: SettingsTab, label?: string): void {
    this.settingsTab = tab;
    this.show("settings", label);
  }

  /** Stops showing a conversation that no longer exists. */
  leave(conversation: ConversationId | undefined): void {
    if (this.chat.id === conversation) this.chat = new Chat(this.#takeUnsent(undefined));
  }

  #takeUnsent(conversation: ConversationId | undefined): Unsent {
    const { [conversation ?? ""]: kept, ...others } = this.#unsent;
    this.#unsent = others;
    return kept ?? new Unsent();
  }

  async #readSettings(): Promise<void> {
    this.#settings = await send("GetSettings", {});
    // Ember is asked how she reads a date: the webview's own locale can differ from hers, and knows no setting.
    const year = plainDate(now(), 400).slice(0, 4);
    dates.dayFirst = (await send("ParseTime", { text: `03/04/${year}`, over: null }))?.start.startsWith(`${year}-04-03`) ?? false;
  }

  async #orLeave(chat: Chat, reading: Promise<void>): Promise<void> {
    await announce(
      reading.catch((error: { code?: string }) => (error.code === "not_found" ? this.leave(chat.id) : Promise.reject(error))),
    );
  }

  /** Tells of a run in a conversation that is not on show. */
  #mention({ title, body, about }: Notification): void {
    const conversation = typeof about === "object" && "run" in about ? about.run : null;
    if (this.page === "chat" && conversation === this.chat.id) return;
    notices.add("news", `${title}: ${body}`, conversation === null || IS_BAR ? undefined : { label: "Open", press: () => this.open(conversation) });
  }

  #receive(event: Event): void {
    switch (event.type) {
      case "message":
        return this.chat.receive(event.message);
      case "model":
        this.model = event.state;
        break;
      case "import":
        // Its last report can arrive after its end.
        if (this.importing) this.importing = event;
        break;
      case "notice":
        notices.add("news", event.text);
        break;
      case "changed":
        changed(event.topic);
        if (event.topic === "settings") void announce(this.#readSettings());
        // An action may have been undone or answered from elsewhere, which changes the lines under its reply.
        if (event.topic === "today") void this.#orLeave(this.chat, this.chat.refresh());
        if (event.topic === "conversations") void this.#orLeave(this.chat, this.chat.refreshTitle());
        break;
      case "run":
        runs.apply(event);
        // A run's end cancels what waited for approval, and a declined mail has become a draft by then.
        if (event.run.finished && event.run.actions.length) changed("today");
        // It may have begun or ceased to wait for an answer.
        changed("ahead");
        break;
      default:
        runs.apply(event);
    }
  }
}

export const app = new App();
