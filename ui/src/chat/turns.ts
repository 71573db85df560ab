import type { Message, RunId } from "../protocol";

/** One thing in the thread: what the user said, or Ember's reply, which may still be on its way. */
export type Turn =
  | { key: string; kind: "request"; message: Message }
  | { key: string; kind: "reply"; run: RunId | null; message?: Message; request?: Message };

/**
 * Orders messages for display. A reply stands right under its request, however late it came,
 * and keeps one key from its first word until it is stored.
 */
export function turnsOf(messages: readonly Message[]): Turn[] {
  const turns: Turn[] = [];
  const replies = new Map<RunId, Turn & { kind: "reply" }>();
  for (const message of messages) {
    const { id, run } = message;
    let reply = run === null ? undefined : replies.get(run);
    if (message.role === "user") turns.push({ key: `message-${id}`, kind: "request", message });
    if (!reply && (run !== null || message.role === "assistant")) {
      reply = { key: run === null ? `message-${id}` : `run-${run}`, kind: "reply", run };
      turns.push(reply);
      if (run !== null) replies.set(run, reply);
    }
    if (reply) reply[message.role === "user" ? "request" : "message"] = message;
  }
  return turns;
}

/** The reply that the next message answers. After an edit, that need not be the last one in the thread. */
export function latestReply(turns: readonly Turn[]): Turn | undefined {
  const asked = (turn: Turn) => (turn.kind === "reply" && turn.request ? Date.parse(turn.request.time) : -Infinity);
  const replies = turns.filter(({ kind }) => kind === "reply");
  return replies.reduce<Turn | undefined>((latest, turn) => (latest && asked(latest) > asked(turn) ? latest : turn), undefined);
}

/** Takes in a message that is new or has changed. A reply goes right after its request. */
export function withMessage(messages: readonly Message[], message: Message): Message[] {
  const at = messages.findIndex(({ id }) => id === message.id);
  if (at >= 0) return messages.with(at, message);
  const asked = message.run === null ? -1 : messages.findIndex(({ run }) => run === message.run);
  return messages.toSpliced(asked < 0 ? messages.length : asked + 1, 0, message);
}

/** Puts an edited request, with whatever has come of it already, in the place of the old one and its reply. */
export function withEdit(messages: readonly Message[], old: Message, edited: Message): Message[] {
  const at = messages.findIndex(({ id }) => id === old.id);
  if (at < 0) return [...messages];
  // An imported reply has no run, and is known by following its request.
  const isOldReply = ({ role, run }: Message, index: number) => role === "assistant" && run === old.run && (run !== null || index === 0);
  const later = messages.slice(at + 1).filter((message, index) => !isOldReply(message, index) && message.run !== edited.run);
  const replies = messages.filter(({ role, run }) => role === "assistant" && run === edited.run);
  return [...messages.slice(0, at), edited, ...replies, ...later];
}
