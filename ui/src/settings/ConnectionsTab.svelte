<script lang="ts">
  import { send } from "../lib/backend";
  import { app } from "../state/app.svelte";
  import ButtonRow from "./ButtonRow.svelte";
  import Folders from "./Folders.svelte";
  import Group from "./Group.svelte";
  import McpServers from "./McpServers.svelte";
  import SecretRow from "./SecretRow.svelte";
  import SwitchRow from "./SwitchRow.svelte";
  import TextRow from "./TextRow.svelte";
</script>

{#snippet test(type: "web" | "mail" | "caldav", label: string)}
  <ButtonRow {label} button="Test" waiting="Connecting…" action={() => send("TestConnection", { connection: { type } })} />
{/snippet}

<Folders />
<Group title="The web">
  <SwitchRow key="web.enabled" label="Look things up on the web" about="Without a search key or server, that means Wikipedia and the weather." />
  {#if app.settings.web.enabled}
    <SecretRow secret="brave_key" label="Brave Search key" />
    <TextRow key="web.search_url" label="SearXNG address" about="Your own search server, used before Brave." placeholder="https://search.example.com" />
    <TextRow key="web.contact" label="Contact for Wikipedia" about="A mail or web address, sent only to Wikipedia. With one, it allows 200 searches a minute in place of 10." placeholder="None" />
    {@render test("web", "Web connection")}
  {/if}
</Group>
<Group title="Mail" about="Ember searches and drafts. Nothing is sent until you approve it.">
  <TextRow key="mail.address" label="Your address" placeholder="you@example.com" />
  <TextRow key="mail.imap_url" label="Incoming server" placeholder="imaps://you@example.com:993" />
  <TextRow key="mail.smtp_url" label="Outgoing server" about="For STARTTLS on port 587, as iCloud has, begin it with smtp://." placeholder="smtps://you@example.com:465" />
  <SecretRow secret="mail_password" label="Mail password" about="Often an app password. Kept in the system keychain." />
  {@render test("mail", "Mail connection")}
</Group>
<Group title="Shared calendar" about="iCloud, Fastmail, Nextcloud or any other CalDAV server.">
  <TextRow key="caldav.url" label="Calendar address" placeholder="https://caldav.example.com" />
  <TextRow key="caldav.username" label="User name" />
  <SecretRow secret="caldav_password" label="Calendar password" />
  {@render test("caldav", "Calendar connection")}
</Group>
<McpServers />
