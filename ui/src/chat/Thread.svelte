<!-- A sliding window over a conversation. It follows new text only while the user is at the end. -->
<script lang="ts">
  import { ArrowDown } from "@lucide/svelte";
  import { onMount, tick } from "svelte";
  import Edge from "../controls/Edge.svelte";
  import { keepingPlace } from "../lib/scroll";
  import type { KeptResult } from "../protocol";
  import type { Chat } from "../state/chat.svelte";
  import Reply from "./Reply.svelte";
  import Request from "./Request.svelte";
  import { latestReply } from "./turns";

  const { chat, results, say }: { chat: Chat; results: KeptResult[]; say: (text: string) => void } = $props();
  const WINDOW = 60;
  const STEP = 20;
  /** How near the end, in pixels, counts as being at it. */
  const SLACK = 24;

  let scroller: HTMLElement;
  let content: HTMLElement;
  let lastTop = 0;
  let lastHeight = 0;
  let following = $state(true);
  /** The key of the first turn on show. Without one, the window holds the last turns. */
  let first = $state<string>();

  const latest = $derived(latestReply(chat.turns)?.key);
  const lastStart = $derived(Math.max(0, chat.turns.length - WINDOW));
  const start = $derived.by(() => {
    const at = first === undefined ? -1 : chat.turns.findIndex(({ key }) => key === first);
    return at < 0 ? lastStart : Math.min(at, lastStart);
  });

  onMount(() => {
    const observer = new ResizeObserver(() => following && pin());
    [scroller, content].forEach((element) => observer.observe(element));
    void (chat.target ? reveal(chat.target) : toEnd());
    return () => observer.disconnect();
  });

  export async function toEnd() {
    [first, following] = [undefined, true];
    await tick();
    pin();
  }

  function pin() {
    scroller.scrollTop = scroller.scrollHeight;
    [lastTop, lastHeight] = [scroller.scrollTop, scroller.scrollHeight];
  }

  async function reveal(message: string) {
    const at = chat.turns.findIndex((turn) => turn.message?.id === message);
    if (at < 0) return toEnd();
    [first, following] = [chat.turns[Math.max(0, at - WINDOW / 2)]?.key, false];
    await tick();
    content.querySelector(".found")?.scrollIntoView({ block: "center" });
  }

  function onscroll() {
    const { scrollTop, scrollHeight, clientHeight } = scroller;
    const gap = scrollHeight - scrollTop - clientHeight;
    // Any move upwards lets go at once. A text that shrinks and grows again also lowers `scrollTop`, and is no move.
    if (scrollTop < lastTop && gap > 1 && scrollHeight === lastHeight) following = false;
    else if (scrollTop !== lastTop && gap < (scrollTop < lastTop ? 1 : SLACK) && start === lastStart) following = true;
    [lastTop, lastHeight] = [scrollTop, scrollHeight];
  }

  /** While text arrives quickly, the next line would pull the thread back before it had moved. So the wish to move lets go too. */
  function letGo() {
    if (scroller.scrollTop > 0) following = false;
  }

  function onkeydown({ key, target }: KeyboardEvent) {
    if (["ArrowUp", "PageUp", "Home"].includes(key) && !(target as Element).closest("textarea, dialog")) letGo();
  }

  function onwheel({ deltaX, deltaY, target }: WheelEvent) {
    if (Math.abs(deltaY) <= Math.abs(deltaX) || (target as Element).closest("dialog")) return;
    if (deltaY < 0) letGo();
    else if (start === lastStart && scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < SLACK) following = true;
  }

  async function slide(by: number) {
    first = chat.turns[start]?.key;
    if (start + by < 0 && chat.hasEarlier) await chat.readEarlier();
    await keepingPlace(scroller, () => (first = start + by >= lastStart ? undefined : chat.turns[Math.max(0, start + by)]?.key));
  }
</script>

<div class="frame grow">
  <div class="scroll grow" role="presentation" bind:this={scroller} {onscroll} {onkeydown} {onwheel}>
    <div class="column" bind:this={content}>
      {#if start > 0 || chat.hasEarlier}<Edge label="Show earlier messages" more={() => slide(-STEP)} />{/if}
      {#each chat.turns.slice(start, start + WINDOW) as turn (turn.key)}
        <div data-key={turn.key} class={{ found: chat.target !== undefined && turn.message?.id === chat.target }}>
          {#if turn.kind === "request"}
            <Request {chat} message={turn.message} />
          {:else}
            <Reply {chat} {results} {turn} {say} last={turn.key === latest} />
          {/if}
        </div>
      {/each}
      {#if start < lastStart}<Edge label="Show later messages" more={() => slide(STEP)} />{/if}
    </div>
  </div>
  {#if !following}
    <button class="card" aria-label="Go to the latest message" title="Go to the latest message" onclick={toEnd}><ArrowDown size={16} /></button>
  {/if}
</div>

<style>
  .frame { position: relative; display: flex; min-height: 0; }
  /* Text fades out under the title and the message box. */
  .frame::before, .frame::after { position: absolute; inset-inline: 0 var(--s4); z-index: 1; height: var(--s3); content: ""; pointer-events: none; }
  .frame::before { top: 0; background: linear-gradient(var(--page), transparent); }
  .frame::after { bottom: 0; background: linear-gradient(transparent, var(--page)); }
  .column { display: flex; flex-direction: column; gap: var(--s4); padding-block: var(--s3) var(--s5); }
  .found { border-radius: var(--radius-sm); outline: 2px solid var(--accent-soft); outline-offset: 6px; }
  button {
    position: absolute; right: var(--s5); bottom: var(--s3); display: grid;
    width: var(--control); height: var(--control); place-items: center; border-radius: 50%; box-shadow: var(--shadow);
  }
</style>
