/**
 * The pure core of plumbline.
 *
 * @module
 */

export { graphDocument } from "./src/graph/document.ts";
