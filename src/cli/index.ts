#!/usr/bin/env node
import { createNodeProvider } from "../node/provider";
import { runCommand } from "./run";

process.exitCode = await runCommand(process.argv.slice(2), {
  createProvider: createNodeProvider,
  print: console.log,
  tell: console.error,
});
