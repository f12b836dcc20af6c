import type { Content, Fields, Json, PatchOperation } from "../protocol";

type Container = Json[] | Fields;

/** Shares whatever the patch leaves alone, so that views tell what changed by identity. */
export function applyPatch(content: Content, patch: PatchOperation[]): Content {
  const root = { content };
  const copies = new Set<Json | undefined>();

  function locate(pointer: string): [Container, string] {
    let parent: Container = root;
    let key = "content";
    for (const step of pointer.split("/").slice(1)) {
      let child = (parent as Fields)[key] as Container;
      if (!copies.has(child)) {
        child = Array.isArray(child) ? child.slice() : { ...child };
        copies.add(child);
        put(parent, key, child, false);
      }
      parent = child;
      key = step.replaceAll("~1", "/").replaceAll("~0", "~");
    }
    return [parent, key];
  }

  for (const operation of patch) {
    if (operation.op === "remove") {
      take(...locate(operation.path));
    } else {
      const value = operation.op === "move" ? take(...locate(operation.from)) : operation.value;
      put(...locate(operation.path), value, operation.op !== "replace");
    }
  }
  return root.content;
}

function put(parent: Container, key: string, value: Json, insert: boolean): void {
  if (Array.isArray(parent)) {
    parent.splice(key === "-" ? parent.length : Number(key), insert ? 0 : 1, value);
  } else {
    // An assignment would treat a field called __proto__ differently.
    const field = { value, enumerable: true, writable: true, configurable: true };
    Object.defineProperty(parent, key, field);
  }
}

function take(parent: Container, key: string): Json {
  if (Array.isArray(parent)) return parent.splice(Number(key), 1)[0] ?? null;
  const value = parent[key] ?? null;
  Reflect.deleteProperty(parent, key);
  return value;
}
