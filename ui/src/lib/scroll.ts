import { tick } from "svelte";

/** Makes a change to a scrolling list of `[data-key]` elements, and keeps what was in view where it was. */
export async function keepingPlace(scroller: HTMLElement, change: () => void): Promise<void> {
  const edge = scroller.getBoundingClientRect().top;
  const rows = [...scroller.querySelectorAll<HTMLElement>("[data-key]")];
  const anchor = rows.find((row) => row.getBoundingClientRect().bottom > edge);
  const before = anchor?.getBoundingClientRect().top ?? 0;
  change();
  await tick();
  const after = anchor && scroller.querySelector(`[data-key="${CSS.escape(anchor.dataset.key ?? "")}"]`);
  if (after) scroller.scrollTop += after.getBoundingClientRect().top - before;
}

/** What may scroll has to take the focus, or the keyboard could not scroll it. */
export function scrollable(element: HTMLElement): void {
  element.tabIndex = 0;
}
