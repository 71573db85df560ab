import { send } from "../lib/backend";
import { stage } from "../lib/indexing";
import { Query } from "./query.svelte";

/** The index of the granted folders, for a component that shows it. */
export class Indexing {
  readonly progress = new Query(["index", "settings"], () => send("GetIndexProgress", {}));
  readonly hasFinder = new Query(["models"], () => send("HasFinder", {}));
  readonly stage = $derived(this.progress.value && stage(this.progress.value, this.hasFinder.value ?? false));
}
