// The one menu or popover that is open.
import { signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { clamp } from "../model/maths";

/** A click, to open at the pointer, or an element, to open beside it. */
export type Anchor = MouseEvent | Element;

interface Floating {
  key: number;
  box: DOMRect;
  opener: Element | null;
  content: ComponentChildren;
}

const MARGIN = 6;
const floating = signal<Floating | null>(null);
let opened = 0;

export function openFloating(anchor: Anchor, content: ComponentChildren): void {
  const box =
    anchor instanceof Element
      ? anchor.getBoundingClientRect()
      : new DOMRect(anchor.clientX, anchor.clientY);
  // What opens from the side pane goes beside it, so that its rows stay in sight.
  const pane = anchor instanceof Element ? anchor.closest(".side") : null;
  const beside = pane && new DOMRect(pane.getBoundingClientRect().left, box.top, -MARGIN, 0);
  floating.value = { key: ++opened, box: beside ?? box, opener: document.activeElement, content };
}

export function closeFloating(): void {
  const closing = floating.peek();
  if (!closing) return;
  // A field commits what was typed as it loses the focus.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  if (closing.opener instanceof HTMLElement) closing.opener.focus({ preventScroll: true });
  floating.value = null;
}

export function isFloating(): boolean {
  return floating.peek() !== null;
}

function Placed({ box, content }: Floating): JSX.Element {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return undefined;
    const place = (): void => {
      const { offsetWidth: width, offsetHeight: height } = element;
      const left = box.width < 0 ? box.left - width : box.left;
      element.style.left = `${clamp(left, MARGIN, innerWidth - width - MARGIN)}px`;
      element.style.top = `${clamp(box.bottom + 2, MARGIN, innerHeight - height - MARGIN)}px`;
    };
    const closeOutside = (event: PointerEvent): void => {
      if (!element.contains(event.target as Node)) closeFloating();
    };
    const observer = new ResizeObserver(place);
    observer.observe(element);
    place();
    const first = element.querySelector<HTMLElement>("[data-first]") ?? element;
    first.focus();
    if (first instanceof HTMLInputElement) first.select();
    addEventListener("pointerdown", closeOutside, true);
    return () => {
      observer.disconnect();
      removeEventListener("pointerdown", closeOutside, true);
    };
  }, []);
  return (
    <div ref={ref} class="floating" tabIndex={-1}>
      {content}
    </div>
  );
}

export function FloatingLayer(): JSX.Element | null {
  return floating.value && <Placed {...floating.value} key={floating.value.key} />;
}
