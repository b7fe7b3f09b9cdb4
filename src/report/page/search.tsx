import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { grouped } from "../../base/words.ts";
import { useAtlas } from "./atlas.ts";
import { lineageHref, nodeKind } from "./lineage/look.tsx";
import type { Node } from "./lineage/network.ts";
import { AssetName, Name, Tag } from "./parts.tsx";
import { href, route } from "./route.ts";
import { matcher } from "./words.ts";

const MOST_RESULTS = 10;
const LABEL = "Find a pipeline, table or folder";

/** The box that leads to any pipeline, table or folder. `/` puts the cursor in it. */
export function Search(): VNode {
  const { network, pipelineNamed } = useAtlas();
  const input = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(0);
  const found = useMemo(() => query.trim() ? nodesLike(query, network().listed) : [], [query]);

  useLayoutEffect(() => {
    addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      input.current?.focus();
    });
  }, []);

  const options = found.slice(0, MOST_RESULTS).map((node) =>
    optionFor(node, pipelineNamed.has(node.name))
  );
  if (found.length > MOST_RESULTS) {
    const label = <>All {grouped(found.length)} matches</>;
    options.push({ to: href("lineage", { "nodes.q": query }), label });
  }
  const type = (text: string): void => {
    setQuery(text);
    setActive(0);
  };
  const choose = (at: number): void => {
    if (options[at]) location.assign(options[at].to);
    type("");
  };
  const keys = new Map([
    ["ArrowDown", () => setActive(Math.min(active + 1, options.length - 1))],
    ["ArrowUp", () => setActive(Math.max(active - 1, 0))],
    ["Enter", () => choose(active)],
    ["Escape", () => type("")],
  ]);
  return (
    <div class="search">
      <input
        ref={input}
        role="combobox"
        aria-label={LABEL}
        aria-controls="results"
        aria-expanded={query !== ""}
        aria-activedescendant={options[active] && `result-${active}`}
        placeholder={LABEL}
        value={query}
        onInput={({ currentTarget }) => type(currentTarget.value)}
        onBlur={() => type("")}
        onKeyDown={(event) => {
          if (keys.has(event.key)) event.preventDefault();
          keys.get(event.key)?.();
        }}
      />
      <kbd aria-hidden="true">/</kbd>
      <ul id="results" role="listbox" hidden={!query} onMouseDown={(e) => e.preventDefault()}>
        {options.map(({ label }, at) => (
          <li
            key={at}
            id={`result-${at}`}
            role="option"
            aria-selected={at === active}
            onClick={() => choose(at)}
          >
            {label}
          </li>
        ))}
        {options.length === 0 && <li class="note">Nothing matches.</li>}
      </ul>
    </div>
  );
}

/** The nodes that match: pipelines first, and of each kind the shortest names. */
function nodesLike(query: string, nodes: readonly Node[]): Node[] {
  const matches = matcher(query);
  const rank = ({ role }: Node): number => Number(role !== "pipeline");
  return nodes.filter(({ name }) => matches(name))
    .sort((a, b) => rank(a) - rank(b) || a.name.length - b.name.length);
}

// Someone who is exploring lineage stays in it.
function optionFor(node: Node, hasPage: boolean): { to: string; label: VNode } {
  const { role, name } = node;
  const opensPage = role === "pipeline" && hasPage && route().view !== "lineage";
  return {
    to: opensPage ? href("pipeline", { name }) : lineageHref(node),
    label: (
      <>
        {role === "pipeline" ? <Name of={name} /> : <AssetName of={name} />}
        <Tag>{nodeKind(node)}</Tag>
      </>
    ),
  };
}
