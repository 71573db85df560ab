<script lang="ts">
  import { Volume2, VolumeX } from "@lucide/svelte";
  import IconButton from "../controls/IconButton.svelte";
  import { aloud } from "./aloud.svelte";

  /** `key` tells this reply from others. */
  const { key, text }: { key: string; text: string } = $props();
  const isOn = $derived(aloud.key === key);

  function toggle() {
    const whole = { text, isWhole: true };
    if (isOn) aloud.stop();
    else aloud.read(key, () => whole);
  }
</script>

<IconButton icon={isOn ? VolumeX : Volume2} label={isOn ? "Stop reading" : "Read aloud"} onclick={toggle} />
