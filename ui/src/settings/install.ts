import { send } from "../lib/backend";
import type { Failure } from "../protocol";
import { app } from "../state/app.svelte";

/** The model that searches by meaning and spots plain talk, whichever model answers. */
const EMBEDDER = "minilm";

/** One of the two models that find passages. It brings the other along. */
const FINDER = "multilingual-minilm";

/** Downloads what a model lacks, and names the model that is ready: after a fallback, another one. Cancelling is no failure. */
async function pull(id: string): Promise<string | undefined> {
  try {
    return await send("PullModel", { id });
  } catch (error) {
    if ((error as Failure).code === "stopped") return undefined;
    throw error;
  }
}

/** Makes a model the one that chat uses. It resolves to false if its download is cancelled. */
export async function install(id: string): Promise<boolean> {
  const ready = await pull(id);
  if (ready) await app.set("model", ready);
  return ready !== undefined;
}

/** Downloads the embedder unless it is there. It resolves to false if that is cancelled. */
export async function installEmbedder(): Promise<boolean> {
  return (await pull(EMBEDDER)) !== undefined;
}

/** The same for the models that find passages. */
export async function installFinder(): Promise<boolean> {
  return (await pull(FINDER)) !== undefined;
}
