import type { Topic } from "../protocol";

const versions = $state<Record<Topic, number>>({ conversations: 0, today: 0, memory: 0, ahead: 0, activity: 0, settings: 0, models: 0, index: 0 });

/** Makes the running effect run again whenever `topic` changes. */
export function follow(topic: Topic): void {
  void versions[topic];
}

export function changed(topic: Topic): void {
  versions[topic] += 1;
}

export function everythingChanged(): void {
  for (const topic of Object.keys(versions)) changed(topic as Topic);
}
