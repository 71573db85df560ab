import { turnsOf, withEdit, withMessage } from "../chat/turns";
import { explain, send } from "../lib/backend";
import type { Conversation, ConversationId, Message, MessageId, ResultId, RunId, Sent, Transcript, VersionId } from "../protocol";
import { changed } from "./changes.svelte";
import type { Editing } from "./editing.svelte";
import { runs } from "./runs.svelte";

/** How many messages are read at a time. */
const PAGE = 60;
/** How many are read at a time on the way to one that a search found. */
const LONG_PAGE = 500;

/** What has been typed and attached, and not sent. */
export class Unsent {
  text = $state("");
  attachments = $state<string[]>([]);
  /** Whether the conversation that it starts will be private. It stays with the text that was typed under that promise. */
  private = $state(false);
  /** The results that are being edited. */
  edits = $state<Partial<Record<ResultId, Editing>>>({});

  /** Puts words after what is there. */
  add(words: string): void {
    this.text += words && /\S$/.test(this.text) ? ` ${words}` : words;
  }

  attach(paths: string[]): void {
    this.attachments.push(...paths.filter((path) => !this.attachments.includes(path)));
  }

  /** Stores what was typed into a result and ends the sitting. Resolves to false if it goes on, with text that can't be stored. */
  async endEdit(result: ResultId): Promise<boolean> {
    const sitting = this.edits[result];
    await sitting?.save();
    if (sitting?.isUnsaved) return false;
    this.edits[result] = undefined;
    return true;
  }
}

/** One conversation on show, or a new one that has no id until its first message. */
export class Chat {
  id = $state<ConversationId>();
  conversation = $state.raw<Conversation>();
  messages = $state.raw<Message[]>([]);
  hasEarlier = $state(false);
  loading = $state(false);
  problem = $state<string>();
  /** The result that is open beside the chat. With no version, it shows whichever is the latest. */
  pane = $state.raw<{ result: ResultId; version?: VersionId }>();
  /** The run of the last message that was sent from here. */
  asked = $state<RunId>();
  readonly turns = $derived(turnsOf(this.messages));

  constructor(
    readonly unsent: Unsent,
    id?: ConversationId,
    /** The message to open at, where it isn't the last. */
    readonly target?: MessageId,
  ) {
    this.id = id;
  }

  async load(): Promise<void> {
    [this.loading, this.problem] = [true, undefined];
    try {
      await this.refresh();
      while (this.target && this.hasEarlier && !this.#has(this.target)) await this.readEarlier(LONG_PAGE);
    } catch (error) {
      this.problem = explain(error);
    }
    this.loading = false;
  }

  /** Reads the newest page again. Earlier pages stay where they join on to it. */
  async refresh(): Promise<void> {
    const known = this.messages;
    const page = await this.#read(null, PAGE);
    if (!page) return;
    const joint = this.messages.findIndex(({ id }) => id === page.messages[0]?.id);
    const inPage = (message: Message) => page.messages.some(({ id }) => id === message.id);
    const meanwhile = this.messages === known ? [] : this.messages.filter((one) => !known.includes(one) && !inPage(one));
    if (joint <= 0) this.hasEarlier = page.has_earlier;
    this.messages = [...this.messages.slice(0, Math.max(joint, 0)), ...page.messages, ...meanwhile];
  }

  async readEarlier(limit = PAGE): Promise<void> {
    const first = this.messages[0];
    const page = first && (await this.#read(first.id, limit));
    if (!page || first.id !== this.messages[0]?.id) return;
    [this.messages, this.hasEarlier] = [[...page.messages, ...this.messages], page.has_earlier];
  }

  async refreshTitle(): Promise<void> {
    await this.#read(null, 1);
  }

  async refreshRun(run: RunId): Promise<void> {
    const mark = runs.mark();
    runs.adopt([await send("GetRun", { run })], mark);
  }

  /** Sends what is unsent. It is cleared only once it is stored, so a failure keeps it. */
  async send(): Promise<void> {
    const [text, attachments] = [this.unsent.text, [...this.unsent.attachments]];
    await this.say(text, attachments);
    if (this.unsent.text.startsWith(text)) this.unsent.text = this.unsent.text.slice(text.length);
    this.unsent.attachments = this.unsent.attachments.filter((path) => !attachments.includes(path));
  }

  /** Sends a message, and leaves what is unsent as it is. */
  async say(text: string, attachments: string[] = []): Promise<void> {
    const [conversation, mark] = [this.id ?? null, runs.mark()];
    // A private chat that has just ended must not go on as an ordinary one.
    const isPrivate = this.conversation?.private ?? this.unsent.private;
    this.#accept(await send("SendMessage", { conversation, text, attachments, mode: null, private: isPrivate }), mark);
  }

  /** Begins with a request about someone else's text. */
  async sayAbout(request: string, clipboard: string): Promise<void> {
    const mark = runs.mark();
    this.#accept(await send("SendWithClipboard", { request, clipboard }), mark);
  }

  /** Replaces a request and its reply. The same text is a retry. */
  async edit(message: Message, text: string): Promise<void> {
    const mark = runs.mark();
    const sent = await send("EditMessage", { message: message.id, text, mode: null });
    this.messages = withEdit(this.messages, message, sent.message);
    this.#accept(sent, mark);
  }

  /** Stops the newest run that is working. */
  async stop(): Promise<void> {
    const live = runs.running(this.id).at(-1);
    if (live) await send("StopRun", { run: live.run.id });
  }

  receive(message: Message): void {
    if (message.conversation !== this.id) return;
    this.messages = withMessage(this.messages, message);
  }

  #accept(sent: Sent, mark: number): void {
    [this.id, this.conversation] = [sent.conversation.id, sent.conversation];
    runs.adopt([sent.run], mark);
    this.receive(sent.message);
    this.asked = sent.run.id;
    changed("conversations");
  }

  #has(message: MessageId): boolean {
    return this.messages.some(({ id }) => id === message);
  }

  async #read(before: MessageId | null, limit: number): Promise<Transcript | undefined> {
    if (this.id === undefined) return undefined;
    const mark = runs.mark();
    const page = await send("GetConversation", { conversation: this.id, before, limit });
    this.conversation = page.conversation;
    runs.adopt(page.runs, mark);
    return page;
  }
}
