import type { Command } from "commander";

export function addEnrichCommands(_program: Command): void {}
