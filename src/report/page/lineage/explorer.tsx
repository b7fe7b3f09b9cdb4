import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { count, grouped } from "../../../base/names.ts";
import { useAtlas } from "../atlas.ts";
import { at, Canvas, cardSize, CardText, Key, Wire, Wires } from "../canvas.tsx";
import { curve, layered, type Rect } from "../layered.ts";
import { Name, NotFound, Tag } from "../parts.tsx";
import { here, href, param, route } from "../route.ts";
import { splitAsset } from "../words.ts";
import { EdgePanel, NodePanel } from "./evidence.tsx";
import { certaintyOf, KINDS, nodeKind } from "./look.tsx";
import { edgeKey, type Fan, fanKey, neighbourhoodOf, PAGE, SIDES } from "./neighbourhood.ts";
import { edgesOf, type Node } from "./network.ts";
import { Start } from "./start.tsx";

const CHIP = { width: 52, height: 18 };
const MORE = { width: 200, height: 28 };

/** The neighbourhood of the node that the address names, or the list to pick one from. */
export function Lineage(): VNode {
  const { network } = useAtlas();
  const id = param("at");
  if (id === undefined) return <Start />;
  const focus = network().nodes.get(id);
  return focus ? <Explorer focus={focus} /> : <NotFound what="pipeline, table or folder" />;
}

function Explorer({ focus }: { focus: Node }): VNode {
  const { nodes: known } = useAtlas().network();
  const limits = limitsInAddress();
  const scene = useMemo(() => sceneOf(focus, limits), [focus, JSON.stringify([...limits])]);
  const { nodes, edges, fans, rests, full, boxOf, placed, paths } = scene;
  const [picked, link] = [known.get(param("node") ?? ""), param("link")];
  const pickedEdge = [...edges, ...picked ? SIDES.flatMap((side) => edgesOf(picked, side)) : []]
    .find((edge) => edgeKey(edge) === link);
  const lastOpened = fans.find((fan) => fanKey(fan) === [...limits.keys()].at(-1))?.node;
  const anchor = boxOf.get(pickedEdge?.to ?? picked ?? lastOpened ?? focus);

  return (
    <div class="explorer">
      <header class="heading">
        {focus.role === "pipeline" && (
          <a class="button" href={href("pipeline", { name: focus.name })}>Open pipeline</a>
        )}
        <h1>
          <Name of={titleOf(focus)} /> <Tag tone={focus.proof}>{nodeKind(focus)}</Tag>
        </h1>
        <p>
          {focus.role !== "pipeline" && (
            <>
              <Name of={focus.name} /> ·
            </>
          )}
          {fans.length === 0
            ? "Nothing in the export links to it."
            : "Upstream is to the left. A number opens that many more links; pick a link for its evidence."}
        </p>
      </header>
      {full && (
        <p class="notice">
          The drawing is full. Pick a card to list all its links, or close a branch to make room.
        </p>
      )}
      <div class="stage">
        <Canvas label="Lineage" size={placed} anchor={anchor} legend={<Legend />}>
          <Wires looks={["proven", "likely", "inferred"]}>
            {edges.map((edge, index) => (
              <a
                key={edgeKey(edge)}
                href={here({ link: edgeKey(edge), node: undefined })}
                tabIndex={-1}
              >
                <path class="reach" d={paths[index]} />
                <Wire
                  path={paths[index]}
                  look={certaintyOf(edge.kind)}
                  lit={link ? edgeKey(edge) === link : edge.from === picked || edge.to === picked}
                />
              </a>
            ))}
            {rests.map((fan, index) => (
              <path key={fanKey(fan)} class="wire rest" d={paths[edges.length + index]} />
            ))}
          </Wires>
          {nodes.map((node) => (
            <div key={node.id} class="node" style={at(boxOf.get(node) as Rect)}>
              <Card node={node} isFocus={node === focus} isPicked={node === picked} />
              {fans.filter((fan) => fan.node === node).map((fan) => (
                <Toggle key={fan.side} fan={fan} />
              ))}
            </div>
          ))}
          {rests.map((fan, index) => (
            <a
              key={fanKey(fan)}
              class="card rest"
              style={at(placed.boxes[nodes.length + index])}
              href={full
                ? here({ node: fan.node.id, link: undefined })
                : withLimit(fan, 2 * fan.limit + PAGE)}
            >
              {grouped(fan.hidden)} more {fan.side}
            </a>
          ))}
          {edges.map((edge, index) => (
            <a
              key={edgeKey(edge)}
              class={`chip ${certaintyOf(edge.kind)}`}
              style={at(placed.routes[index].label)}
              href={here({ link: edgeKey(edge), node: undefined })}
              aria-label={`${KINDS[edge.kind].verb}: ${edge.from.name} to ${edge.to.name}`}
              aria-current={edgeKey(edge) === link}
            >
              {KINDS[edge.kind].verb}
            </a>
          ))}
        </Canvas>
        {(pickedEdge || picked) && (
          <aside key={link ?? picked?.id} aria-label="Evidence" aria-live="polite">
            <a
              class="close"
              href={here({ link: undefined, node: pickedEdge && picked?.id })}
              aria-label="Close"
            >
              ×
            </a>
            {pickedEdge ? <EdgePanel edge={pickedEdge} /> : picked && <NodePanel node={picked} />}
          </aside>
        )}
      </div>
    </div>
  );
}

/** A neighbourhood, placed. Each open side with links left over ends in a box that counts them. */
function sceneOf(focus: Node, limits: ReadonlyMap<string, number>) {
  const neighbourhood = neighbourhoodOf(focus, limits);
  const { nodes, edges, fans } = neighbourhood;
  const rests = fans.filter(({ limit, hidden }) => limit > 0 && hidden > 0);
  const arrows = [
    ...edges.map(({ from, to }) => ({
      from: nodes.indexOf(from),
      to: nodes.indexOf(to),
      label: CHIP,
    })),
    ...rests.map(({ node, side }, index) => {
      const [near, far] = [nodes.indexOf(node), nodes.length + index];
      return side === "upstream" ? { from: far, to: near } : { from: near, to: far };
    }),
  ];
  const sizes = [...nodes.map((node) => cardSize(titleOf(node))), ...rests.map(() => MORE)];
  const placed = layered(sizes, arrows, "right", 44);
  const { boxes, routes } = placed;
  const paths = arrows.map(({ from, to }, at) =>
    curve(boxes[from], routes[at].via, boxes[to], "right")
  );
  const boxOf = new Map(nodes.map((node, at) => [node, boxes[at]]));
  return { ...neighbourhood, rests, placed, paths, boxOf };
}

function titleOf({ role, name }: Node): string {
  return role === "pipeline" ? name : splitAsset(name).leaf;
}

function Card(
  { node, isFocus, isPicked }: { node: Node; isFocus: boolean; isPicked: boolean },
): VNode {
  const { pipelineNamed, placeOf } = useAtlas();
  const { id, role, name, proof = "", direct } = node;
  const [profile, place] = [pipelineNamed.get(name)?.profile, placeOf.get(name)];
  const facts = role !== "pipeline" ? [splitAsset(name).place.replace(/^.*?:\/\/|\/$/g, "")] : [
    direct.some(({ from, to, kind }) => from === to && kind === "call") && "calls itself",
    profile && count(profile.activities, "task"),
    place && `wave ${place.wave}`,
  ];
  return (
    <a
      class={`card ${role === "pipeline" ? role : "data"} ${proof} ${isFocus ? "focus" : ""}`}
      href={here({ node: isPicked ? undefined : id, link: undefined })}
      title={name}
      draggable={false}
      aria-current={isPicked}
    >
      <CardText name={titleOf(node)}>
        {[nodeKind(node), ...facts].filter(Boolean).join(" · ")}
      </CardText>
    </a>
  );
}

function Toggle({ fan }: { fan: Fan }): VNode {
  const { node, side, limit, hidden } = fan;
  const label = `${limit > 0 ? "Collapse" : "Expand"} ${side} of ${node.name}`;
  return (
    <a
      class={`toggle ${side} ${limit > 0 ? "open" : ""}`}
      href={withLimit(fan, limit > 0 ? 0 : PAGE)}
      aria-label={label}
      title={label}
    >
      {limit > 0 ? "−" : `+${grouped(hidden)}`}
    </a>
  );
}

function Legend(): VNode {
  return (
    <>
      <Key look="proven">proven by the export</Key>
      <Key look="likely">likely</Key>
      <Key look="inferred">inferred by an agent or a person</Key>
    </>
  );
}

/** How many links each side was asked to show, from `open=<limit>:<side>:<node>`. */
function limitsInAddress(): Map<string, number> {
  return new Map(
    route().params.getAll("open").map((text) => [
      text.slice(text.indexOf(":") + 1),
      Math.max(0, parseInt(text) || 0),
    ]),
  );
}

function withLimit(fan: Fan, limit: number): string {
  const others = [...limitsInAddress()].filter(([key]) => key !== fanKey(fan));
  const open = [...others, [fanKey(fan), limit]].map(([key, limit]) => `${limit}:${key}`);
  return here({ open, node: undefined, link: undefined });
}
