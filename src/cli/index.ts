#!/usr/bin/env node
import { createNodeProvider } from "../node/provider";
import { runProcess } from "./run";

await runProcess(createNodeProvider);
