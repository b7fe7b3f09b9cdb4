import type { Command } from "commander";
import { jsonChunks } from "../base/large_json.ts";
import { count } from "../base/names.ts";
import { examples, jsonOption, outputDirOption } from "./options.ts";
import { printLines, write } from "./terminal.ts";

/** Adds `report`. */
export function addReportCommand(program: Command): void {
  program.command("report")
    .description("write one offline HTML page to explore and hand over")
    .addOption(outputDirOption())
    .option("--out <file>", "where to write it (default: report.html in the output folder)")
    .addOption(jsonOption())
    .addHelpText("after", examples("report", "report --out handover/estate.html"))
    .action(async (options: { outputDir: string; out?: string; json?: boolean }) => {
      const result = (await import("../commands/report.ts")).report(options);
      if (options.json) return write(jsonChunks(result));
      const { path, pipelines, enriched } = result;
      return printLines([
        `Wrote ${path}: ${count(pipelines, "pipeline")}${enriched ? ", with insights" : ""}.`,
        "Open it in a browser. It is one file, and needs no network.",
      ]);
    });
}
