#!/usr/bin/env node
import { runCommand } from "./eval/command";
import { createNodeProvider } from "../node/provider";

process.exitCode = await runCommand(process.argv.slice(2), {
  createProvider: createNodeProvider,
  print: console.log,
  tell: console.error,
});
