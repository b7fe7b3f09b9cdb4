// The entry for `deno task`, which runs in the project's folder. Paths start where the user is.

import process from "node:process";
import { main } from "./main.ts";

process.chdir(process.env.INIT_CWD ?? ".");
process.exitCode = await main(process.argv.slice(2));
