/** The microphone, the voice, the clipboard, the bar's own window and the server. Each rejects with a `Failure`. */
import { Channel, invoke } from "@tauri-apps/api/core";
import type { ConversationId, Dictating } from "../protocol";

export const microphone = {
  /** Records until `stop`, and gives what was said. */
  listen: (hear: (news: Dictating) => void) => invoke<string>("listen", { news: new Channel(hear) }),
  stop: () => invoke<null>("stop_listening"),
  cancel: () => invoke<null>("cancel_listening"),
};

export const voice = {
  /** Resolves when the sentence has been said, in the language of the whole text. */
  speak: (sentence: string, whole: string) => invoke<null>("speak", { sentence, whole }),
  hush: () => invoke<null>("hush"),
};

export const clipboard = {
  read: () => invoke<string>("read_clipboard"),
  write: (text: string) => invoke<null>("write_clipboard", { text }),
};

/** Whether this page is the bar's. */
export const IS_BAR = location.hash === "#bar";

export const bar = {
  fit: (height: number) => invoke<null>("fit_bar", { height }),
  close: () => invoke<null>("close_bar"),
  carry: (conversation: ConversationId | null, draft: string) => invoke<null>("carry_into_window", { conversation, draft }),
};

export const server = {
  /** Its address, if it is turned on. */
  status: () => invoke<string | null>("server_status"),
  copyToken: (renew: boolean) => invoke<null>("copy_token", { renew }),
};

/** Whether something was thrown only because the user stopped it. */
export function isStopped(error: unknown): boolean {
  return typeof error === "object" && error !== null && "code" in error && error.code === "stopped";
}
