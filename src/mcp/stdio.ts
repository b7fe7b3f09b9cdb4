import process from "node:process";
import type { McpServerFactory } from "@modelcontextprotocol/server";
import * as sdk from "@modelcontextprotocol/server/stdio";
import { REQUEST_BYTES } from "./size.ts";

/** Serves one client over standard input and output, until it closes them. */
export function serveStdio(factory: McpServerFactory, onerror: (error: Error) => void): void {
  const transport = new sdk.StdioServerTransport(process.stdin, process.stdout, {
    maxBufferSize: REQUEST_BYTES,
  });
  sdk.serveStdio(factory, { transport, onerror });
}
