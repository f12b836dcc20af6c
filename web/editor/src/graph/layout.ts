// Sections stand in a row. Edges that go forward run above it and the others below, each on the
// nearest level where it touches no other, so no label hides another.
import {
  exceptionsOf,
  find,
  nameOf,
  playable,
  rules,
  sourcesOf,
  successors,
} from "../model/adaptive";
import { conditionText } from "../model/sentences";
import type { Section } from "../model/types";

export const NODE_HEIGHT = 42;
const LEVEL_HEIGHT = 23;
const MARGIN = 18;
const CORNER = 7;

export interface GraphNode {
  /** Absent for "any section" and "the previous section". */
  section?: Section;
  title: string;
  x: number;
}

interface Edge {
  from: GraphNode;
  to: GraphNode;
  /** Absent for a section's own `then`. */
  rule?: number;
  text: string;
}

export interface PlacedEdge extends Edge {
  path: string;
  /** The arrow's tip, and whether it points down. */
  tip: { x: number; y: number; down: boolean };
  label: { x: number; y: number; width: number };
}

export interface GraphLayout {
  nodes: GraphNode[];
  edges: PlacedEdge[];
  nodeWidth: number;
  rowTop: number;
  width: number;
  height: number;
}

function connect(): { nodes: GraphNode[]; edges: Edge[] } {
  const own = playable.value.map((section) => ({ section, title: nameOf(section), x: 0 }));
  const any: GraphNode = { title: "Any section", x: 0 };
  const previous: GraphNode = { title: "Previous", x: 0 };
  const nodeOf = (reference: string): GraphNode[] => {
    const section = find(playable.value, reference);
    return reference === "@previous" ? [previous] : own.filter((node) => node.section === section);
  };
  const thens = own.flatMap((from) =>
    successors(from.section)
      .flatMap(nodeOf)
      .map((to) => ({ from, to, text: "then" })),
  );
  const ruled = rules.value.flatMap((rule, index) => {
    const sources = sourcesOf(rule).length > 0 ? sourcesOf(rule).flatMap(nodeOf) : [any];
    const text = `${index + 1} · ${conditionText(rule).replace(/^when /, "")}`;
    const exceptions = exceptionsOf(rule).flatMap(nodeOf);
    return sources
      .filter((from) => !exceptions.includes(from))
      .flatMap((from) => nodeOf(rule.to).map((to) => ({ from, to, rule: index, text })));
  });
  const edges = [...thens, ...ruled].filter(({ from, to }) => from !== to);
  const used = (node: GraphNode): boolean =>
    !!node.section || edges.some(({ from, to }) => from === node || to === node);
  return { nodes: [any, ...own, previous].filter(used), edges };
}

/** Levels count from 1, the shortest edges first. */
function stack(edges: Edge[]): Map<Edge, number> {
  const left = ({ from, to }: Edge): number => Math.min(from.x, to.x);
  const right = ({ from, to }: Edge): number => Math.max(from.x, to.x);
  const levels = new Map<Edge, number>();
  for (const edge of [...edges].sort((a, b) => right(a) - left(a) - (right(b) - left(b)))) {
    const under = [...levels].filter(
      ([other]) => left(other) < right(edge) && left(edge) < right(other),
    );
    levels.set(edge, 1 + Math.max(0, ...under.map(([, level]) => level)));
  }
  return levels;
}

/** Edges meet a node on the side that they come from, the highest nearest to its middle. */
function port(levels: Map<Edge, number>, edge: Edge, node: GraphNode, nodeWidth: number): number {
  const side = (of: Edge): number => Math.sign(of.from.x + of.to.x - 2 * node.x);
  const here = [...levels.keys()]
    .filter((other) => (other.from === node || other.to === node) && side(other) === side(edge))
    .reverse();
  const step = Math.min(12, (nodeWidth / 2 - 10) / here.length);
  return node.x + nodeWidth / 2 + side(edge) * step * (here.indexOf(edge) + 0.6);
}

export function layOut(room: number): GraphLayout {
  const { nodes, edges } = connect();
  const pitch = Math.floor(Math.max(164, Math.min(250, (room - MARGIN) / nodes.length)));
  const nodeWidth = Math.min(170, pitch - 26);
  nodes.forEach((node, index) => (node.x = MARGIN + index * pitch));
  const above = stack(edges.filter(({ from, to }) => from.x < to.x));
  const below = stack(edges.filter(({ from, to }) => from.x > to.x));
  const depth = (levels: Map<Edge, number>): number =>
    Math.max(0, ...levels.values()) * LEVEL_HEIGHT + MARGIN;
  const rowTop = depth(above);

  function place(edge: Edge): PlacedEdge {
    const up = above.has(edge);
    const [levels, sign, base] = up ? [above, 1, rowTop] : [below, -1, rowTop + NODE_HEIGHT];
    const x0 = port(levels, edge, edge.from, nodeWidth);
    const x1 = port(levels, edge, edge.to, nodeWidth);
    const y = base - sign * ((levels.get(edge) ?? 1) * LEVEL_HEIGHT + 0.5);
    const r = sign * CORNER;
    return {
      ...edge,
      path: `M${x0} ${base}V${y + r}q0 ${-r} ${r} ${-r}H${x1 - r}q${r} 0 ${r} ${r}V${base - r}`,
      tip: { x: x1, y: base, down: up },
      label: { x: (x0 + x1) / 2, y, width: Math.abs(x1 - x0) - 2 * CORNER },
    };
  }

  const width = 2 * MARGIN + (nodes.length - 1) * pitch + nodeWidth;
  const height = rowTop + NODE_HEIGHT + depth(below);
  return { nodes, edges: edges.map(place), nodeWidth, rowTop, width, height };
}
