import type { Command } from "commander";

export function addDiscoverCommand(_program: Command): void {}
