import type { ComponentChildren, CSSProperties, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { centre, type Point, type Rect, type Size } from "./layered.ts";
import type { Parent } from "./parts.tsx";

const MARGIN = 28;
/** A diagram shrinks to fit only while its text stays legible. */
const LEGIBLE = 0.75;

interface Props extends Parent {
  label: string;
  /** The diagram's size. A new object is a new diagram. */
  size: Size;
  /** The box to keep in view. */
  anchor?: Rect;
  legend: ComponentChildren;
  tools?: ComponentChildren;
}

/** A window on a diagram, which scrolls, drags and zooms. */
export function Canvas({ label, size, anchor, legend, tools, children }: Props): VNode {
  const port = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState<Size>();
  const [chosen, setChosen] = useState<number>();
  const [width, height] = [size.width + 2 * MARGIN, size.height + 2 * MARGIN];
  const across = room ? Math.min(1, (room.width - 2) / width) : 1;
  const fit = room ? Math.min(across, (room.height - 2) / height) : 1;
  // One that must scroll anyway is not shrunk for its height.
  const zoom = chosen ?? (fit >= LEGIBLE ? fit : Math.min(0.9, Math.max(LEGIBLE, across)));

  useLayoutEffect(() => {
    const element = port.current as HTMLElement;
    const measure = () => setRoom({ width: element.offsetWidth, height: element.offsetHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);

  /** The point of the diagram that is in the middle of the window. */
  const middle = useRef<Point>();
  const lookAt = ({ x, y }: Point): void =>
    port.current?.scrollTo(
      (x + MARGIN) * zoom - port.current.clientWidth / 2,
      (y + MARGIN) * zoom - port.current.clientHeight / 2,
    );
  const seen = (): Rect => {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = port.current as HTMLElement;
    const [x, y] = [scrollLeft / zoom - MARGIN, scrollTop / zoom - MARGIN];
    return { x, y, width: clientWidth / zoom, height: clientHeight / zoom };
  };
  const zoomTo = (next: number): void => {
    middle.current = centre(seen());
    setChosen(Math.min(2, Math.max(next, Math.min(fit, 0.5))));
  };
  useLayoutEffect(() => middle.current && lookAt(middle.current), [chosen]);
  useLayoutEffect(() => {
    if (anchor && !holds(seen(), anchor)) lookAt(centre(anchor));
  }, [anchor]);
  useLayoutEffect(() => anchor && lookAt(centre(anchor)), [room?.width, room?.height]);

  return (
    <figure class="canvas" style={{ "--natural": `${height + 4}px` }}>
      <div
        ref={port}
        class="port"
        role="group"
        aria-label={label}
        tabIndex={0}
        onWheel={(event) => {
          if (!event.ctrlKey) return;
          event.preventDefault();
          zoomTo(zoom * (event.deltaY < 0 ? 1.1 : 1 / 1.1));
        }}
      >
        <div
          class="plane"
          onMouseMove={({ buttons, movementX, movementY }) => {
            if (buttons === 1) port.current?.scrollBy(-movementX, -movementY);
          }}
        >
          <div class="sheet" style={{ width: width * zoom, height: height * zoom }}>
            <div
              class="drawing"
              style={{ scale: `${zoom}`, left: MARGIN * zoom, top: MARGIN * zoom }}
            >
              {children}
            </div>
          </div>
        </div>
      </div>
      <figcaption>
        <span class="legend">{legend}</span>
        <span class="buttons">
          {zoom > fit && <small>Drag for more</small>}
          {tools}
          <button type="button" aria-label="Zoom out" onClick={() => zoomTo(zoom / 1.25)}>−</button>
          <button type="button" aria-label="Zoom in" onClick={() => zoomTo(zoom * 1.25)}>+</button>
          <button type="button" onClick={() => zoomTo(fit)}>Fit</button>
        </span>
      </figcaption>
    </figure>
  );
}

function holds(outer: Rect, { x, y, width, height }: Rect): boolean {
  return x >= outer.x && x + width <= outer.x + outer.width &&
    y >= outer.y && y + height <= outer.y + outer.height;
}

/** The layer of a diagram that holds its arrows, with a head for each look. */
export function Wires({ looks, children }: Parent & { looks: readonly string[] }): VNode {
  return (
    <svg class="wires" aria-hidden="true">
      {looks.map((look) => (
        <marker
          key={look}
          id={`head-${look}`}
          class={look}
          viewBox="-1 -1 10 10"
          refX="8"
          refY="4"
          markerWidth="9"
          markerHeight="9"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0 8 4 0 8z" />
        </marker>
      ))}
      {children}
    </svg>
  );
}

/** One arrow. `look` is a class that gives it its stroke. */
export function Wire({ path, look, lit }: { path: string; look: string; lit?: boolean }): VNode {
  return (
    <path class={`wire ${look} ${lit ? "lit" : ""}`} d={path} marker-end={`url(#head-${look})`} />
  );
}

/** An entry of a legend: a stretch of wire, and what it means. */
export function Key({ look, children }: Parent & { look: string }): VNode {
  return (
    <span class="key">
      <svg aria-hidden="true">
        <path class={`wire ${look}`} d="M1 5h26" />
      </svg>
      {children}
    </span>
  );
}

/** The style that puts an element on a box, or at a point. */
export function at({ x, y, width, height }: Point & Partial<Size>): CSSProperties {
  return { left: x, top: y, width, height };
}
