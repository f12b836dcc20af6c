import { Ear, Play } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { addRule, hearRule, openRule } from "../adaptive/ruleActions";
import { audition, hearEnd, sectionMenu } from "../adaptive/sectionActions";
import { sectionColor, startSection } from "../model/adaptive";
import { selectedRule, selectSection } from "../model/selection";
import { flowText } from "../model/sentences";
import { currentSection, pendingSection, ruleStates } from "../server/state";
import { Button } from "../ui/Button";
import { followDrag } from "../ui/drag";
import { openMenu } from "../ui/Menu";
import { layOut, NODE_HEIGHT, type GraphNode, type PlacedEdge } from "./layout";

function stateOf({ rule, from }: PlacedEdge): string | undefined {
  if (rule === undefined) return "then";
  const here =
    !from.section || from.section.id === (currentSection.value ?? startSection.value?.id);
  return here ? ruleStates.value[rule]?.state : "elsewhere";
}

function Arrow({ edge }: { edge: PlacedEdge }): JSX.Element {
  const { x, y, down } = edge.tip;
  return (
    <g class="edge" data-state={stateOf(edge)} aria-current={edge.rule === selectedRule.value}>
      <path d={edge.path} />
      <path class="tip" d={`M${x} ${y}l4 ${down ? -8 : 8}h-8z`} />
    </g>
  );
}

function EdgeLabel({ edge }: { edge: PlacedEdge }): JSX.Element {
  const { rule, from, label } = edge;
  function hear(): void {
    if (rule !== undefined) hearRule(rule, from.section?.id);
    else if (from.section) hearEnd(from.section);
  }
  return (
    <span
      class="edge-label"
      data-state={stateOf(edge)}
      aria-current={rule === selectedRule.value}
      style={{ left: `${label.x}px`, top: `${label.y}px`, maxWidth: `${label.width}px` }}
    >
      <button
        class="clip"
        title={rule === undefined ? undefined : ruleStates.value[rule]?.why}
        disabled={rule === undefined}
        onClick={(event) => rule !== undefined && openRule(event.currentTarget, rule)}
      >
        {edge.text}
      </button>
      <Button icon={Ear} label="Hear this seam" onClick={hear} />
    </span>
  );
}

function NodeBody({ node: { section, title } }: { node: GraphNode }): JSX.Element {
  if (!section) return <span class="grow clip">{title}</span>;
  return (
    <>
      <span class="grow">
        <strong class="clip">{title}</strong>
        <small class="clip">{flowText(section)}</small>
      </span>
      <Button icon={Ear} label={`Hear the end of ${title}`} onClick={() => hearEnd(section)} />
      <Button icon={Play} label={`Go to ${title}`} onClick={() => audition(section)} />
    </>
  );
}

export function Graph(): JSX.Element {
  const pane = useRef<HTMLElement>(null);
  const [room, setRoom] = useState(0);
  const [wire, setWire] = useState<string | null>(null);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setRoom(pane.current?.offsetWidth ?? 0));
    if (pane.current) observer.observe(pane.current);
    return () => observer.disconnect();
  }, []);
  const { nodes, edges, nodeWidth, rowTop, width, height } = layOut(room);

  // Dragging from one section to another adds a rule between them.
  function press(event: PointerEvent, from: GraphNode): void {
    const sheet = (event.currentTarget as HTMLElement).parentElement;
    if (event.button !== 0 || !sheet || !from.section) return;
    selectSection(from.section.id);
    followDrag(sheet, event, {
      move: ({ x, y }) =>
        setWire(`M${from.x + nodeWidth / 2} ${rowTop + NODE_HEIGHT / 2}L${x} ${y}`),
      end({ x, y }) {
        setWire(null);
        const inRow = y >= rowTop && y < rowTop + NODE_HEIGHT;
        const index = nodes.findIndex((node) => inRow && x >= node.x && x < node.x + nodeWidth);
        const [to, anchor] = [nodes[index]?.section, sheet.querySelectorAll(".node")[index]];
        if (to && anchor && to !== from.section) addRule(anchor, from.section, to);
      },
      cancel: () => setWire(null),
    });
  }

  return (
    <section ref={pane} class="graph" aria-label="Graph">
      {nodes.length === 0 && <p class="empty">Sections and their transitions appear here.</p>}
      <div
        class="sheet"
        hidden={nodes.length === 0}
        style={{ width: `${width}px`, height: `${height}px` }}
      >
        <svg>
          {edges.map((edge) => (
            <Arrow edge={edge} />
          ))}
          {wire && <path class="wire" d={wire} />}
        </svg>
        {nodes.map((node) => (
          <div
            class={`node ${node.section ? "" : "virtual"}`}
            role="group"
            aria-label={node.title}
            aria-current={node.section?.id === currentSection.value}
            data-pending={node.section?.id === pendingSection.value || undefined}
            style={{
              "--color": node.section && sectionColor(node.section),
              left: `${node.x}px`,
              top: `${rowTop}px`,
              width: `${nodeWidth}px`,
              height: `${NODE_HEIGHT}px`,
            }}
            onPointerDown={(event) => press(event, node)}
            onContextMenu={(event) =>
              openMenu(event, node.section ? sectionMenu(event, node.section) : [])
            }
          >
            <NodeBody node={node} />
          </div>
        ))}
        {edges.map((edge) => (
          <EdgeLabel edge={edge} />
        ))}
      </div>
    </section>
  );
}
