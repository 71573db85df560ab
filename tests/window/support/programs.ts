import { join, resolve } from "node:path";

/** The folder that holds `ember` and `ember-desktop`. */
const folder = process.env.EMBER_PROGRAMS ?? resolve(import.meta.dirname, "../../../target/debug");

export const COMMAND = join(folder, "ember");
export const WINDOW = join(folder, "ember-desktop");
export const MODEL = "smollm2-135m";
/** Where `scripts/test` puts the programs that the system lacks. */
export const TOOLS = process.env.EMBER_TEST_TOOLS ?? join(process.env.XDG_CACHE_HOME ?? "", "ember-test");
