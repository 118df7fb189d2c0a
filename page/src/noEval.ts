// Zod, which the bridge uses, would try `eval` against the page's policy. This must run before it makes any schema.
import { config } from "zod/v4/core";

config({ jitless: true });
