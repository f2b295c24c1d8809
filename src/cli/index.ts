#!/usr/bin/env node
import { createNodeProvider } from "../providers/node/provider";
import { runProcess } from "./run";

await runProcess(createNodeProvider);
