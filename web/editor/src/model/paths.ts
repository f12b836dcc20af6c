export function fileName(path: string): string {
  return path.split(/[/\\]/).at(-1) ?? path;
}

/** How a document writes the path of a file, so that the two can move together. */
export function relativePath(file: string, document: string): string {
  const from = document.split("/").slice(0, -1);
  const to = file.split("/");
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  return [...from.slice(shared).map(() => ".."), ...to.slice(shared)].join("/");
}
