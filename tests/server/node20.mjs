// The conformance suite imports fs.globSync, which came with Node 22, for a command that these tests never run.
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

if (isMainThread) register(import.meta.url);

export function resolve(specifier, context, next) {
  if (specifier !== "fs" || !context.parentURL?.includes("/conformance/dist/")) return next(specifier, context);
  return { url: "data:text/javascript,export * from 'node:fs'; export const globSync = undefined;", shortCircuit: true };
}
