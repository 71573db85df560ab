<!-- Every model of the catalog brings the embedder along. Whoever has none of them needs another way to get it. -->
<script lang="ts">
  import { send } from "../lib/backend";
  import { Query } from "../state/query.svelte";
  import ButtonRow from "./ButtonRow.svelte";
  import { installEmbedder } from "./install";

  const installed = new Query(["models"], () => send("HasEmbedder", {}));
</script>

{#if installed.value === false}
  <ButtonRow
    label="MiniLM"
    about="This small model lets Ember search by meaning and answer plain talk sooner, even with a cloud model. It is a download of about 90 MB, once."
    button="Download"
    waiting="Downloading…"
    action={installEmbedder}
  />
{/if}
