import type { Command } from "commander";

export function addEstateCommands(_program: Command): void {}
