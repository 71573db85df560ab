<script lang="ts">
  import { Bell, CalendarDays, Lightbulb, Map } from "@lucide/svelte";
  import Logo from "../controls/Logo.svelte";
  import { app } from "../state/app.svelte";
  import type { Chat } from "../state/chat.svelte";
  import { now } from "../state/clock";

  const { chat, start }: { chat: Chat; start: (text: string) => void } = $props();

  const STARTERS = [
    { icon: Map, text: "Plan a weekend in Lisbon" },
    { icon: Bell, text: "Remind me to stretch in 30 minutes" },
    { icon: CalendarDays, text: "What does my day look like?" },
    { icon: Lightbulb, text: "Explain how rainbows form" },
  ];

  const hour = $derived(now().getHours());
  const greeting = $derived(hour < 5 ? "Hello" : hour < 12 ? "Good morning" : hour < 18 ? "Good afternoon" : "Good evening");
  const name = $derived(app.settings.profile.name);
</script>

<div class="scroll grow">
  <div class="column">
    <Logo size={56} />
    <h1>{chat.unsent.private ? "A private chat" : name ? `${greeting}, ${name}` : greeting}</h1>
    <p class="muted">{chat.unsent.private ? "It leaves no memories, and is gone when you open another chat or close Ember." : "What can I do for you?"}</p>
    <ul>
      {#each STARTERS as { icon: Icon, text } (text)}
        <li><button class="card row" onclick={() => start(text)}><Icon size={16} />{text}</button></li>
      {/each}
    </ul>
  </div>
</div>

<style>
  .scroll { display: flex; }
  .column { display: grid; justify-items: center; gap: var(--s1); margin-block: auto; padding-bottom: var(--s5); text-align: center; }
  h1 { margin-top: var(--s2); }
  p { font-size: var(--text-read); }
  ul { display: grid; grid-template-columns: 1fr 1fr; gap: var(--s2); width: 100%; margin-top: var(--s5); }
  button { width: 100%; height: 100%; gap: 10px; padding: var(--s3) 14px; font-size: var(--text-sm); text-align: start; transition: border-color var(--brief); }
  button:hover { border-color: var(--line-strong); }
  button > :global(svg) { color: var(--accent-text); }
</style>
