<!-- What is worth knowing today. Each line leads to the thing that it comes from. -->
<script lang="ts">
  import { Bell, CalendarDays, CalendarHeart, Check, CircleHelp, Clock, CloudSun, Mail, TriangleAlert, type LucideIcon } from "@lucide/svelte";
  import IconButton from "../controls/IconButton.svelte";
  import Loaded from "../controls/Loaded.svelte";
  import Section from "../controls/Section.svelte";
  import { send } from "../lib/backend";
  import type { LineKind, Link, Nudge } from "../protocol";
  import { app } from "../state/app.svelte";
  import { now } from "../state/clock";
  import { announce } from "../state/notices.svelte";
  import { Query } from "../state/query.svelte";

  /** The lists stand whole further down the page. */
  const ICONS: Record<Exclude<LineKind, "list">, LucideIcon> = {
    clash: TriangleAlert, overdue: Clock, event: CalendarDays, reminder: Bell,
    dated: CalendarHeart, open: CircleHelp, weather: CloudSun, mail: Mail,
  };
  const isOutside = (kind: LineKind) => kind === "weather" || kind === "mail";

  // What is stored shows at once, and what a server has to answer follows.
  const query = new Query(["today", "ahead"], () => (now(), send("GetBrief", { outside: false })));
  const whole = new Query(["settings"], () => (now(), send("GetBrief", { outside: true })));
  const outside = $derived(whole.value?.filter(({ kind }) => isOutside(kind)) ?? []);

  async function follow(link: Link): Promise<void> {
    switch (link.to) {
      case "thing": {
        const row = "id" in link.thing ? document.querySelector<HTMLElement>(`[data-thing="${CSS.escape(link.thing.id)}"]`) : null;
        row?.scrollIntoView({ block: "center" });
        return row?.querySelector<HTMLElement>(".grow button")?.focus();
      }
      case "fact": {
        const source = (await send("ListFacts", { text: "" })).find(({ id }) => id === link.fact)?.source;
        if (source) app.open(source.conversation, source.message);
        else app.page = "memory";
        return;
      }
      case "message":
        return app.open(link.conversation, link.message);
      case "request":
        app.open();
        app.chat.unsent.text ||= link.text;
    }
  }

  async function less(nudge: Nudge) {
    await send("LessOfThis", { nudge });
    return "Ember will speak up less about such things. They stay in your brief.";
  }
</script>

<Section title="Your brief">
  <Loaded {query} waiting="Looking at your day…">
    {#snippet children(stored)}
      <ul class="card">
        {#each [...stored, ...outside] as { kind, text, link, raised }, at (at)}
          {#if kind !== "list"}
            {const Icon = $derived(ICONS[kind])}
            <li class={["row", { urgent: kind === "clash" || kind === "overdue" }]}>
              <Icon size={16} />
              <button class="grow line" onclick={() => announce(follow(link))}>{text}</button>
              {#if raised}<button class="link small" onclick={() => announce(less(raised))}>Less of this</button>{/if}
              {#if link.to === "message"}
                <IconButton icon={Check} label="Settled: {text}" onclick={() => announce(send("CloseMatter", { message: link.message }))} />
              {/if}
            </li>
          {/if}
        {/each}
        {#if !outside.length && stored.every(({ kind }) => kind === "list")}
          <li class="muted">Nothing needs you today. Clashes, what is overdue and days that you have mentioned will appear here.</li>
        {/if}
      </ul>
    {/snippet}
  </Loaded>
</Section>

<style>
  ul { padding: var(--s2) var(--s2) var(--s2) var(--s4); }
  li { gap: var(--s3); min-height: 30px; padding-block: 1px; }
  li > :global(svg) { flex: none; color: var(--muted); }
  .urgent, .urgent > :global(svg) { color: var(--accent-text); }
  .line { text-align: start; overflow-wrap: anywhere; }
  .line:hover { text-decoration: underline; }
  .link { margin-right: var(--s2); }
</style>
