import type { Failure, Problem, Routes } from "../protocol";

export const token = new URLSearchParams(location.search).get("token") ?? "";

export class Refusal extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

export async function call<Name extends keyof Routes>(
  name: Name,
  request: Routes[Name][0],
): Promise<Routes[Name][1]> {
  const reply = await fetch(`/api/${name}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify(request),
  });
  if (!reply.ok) throw new Refusal(((await reply.json()) as Failure).error);
  return (await reply.json()) as Routes[Name][1];
}

export function isRefusal(error: unknown, id: string): boolean {
  return error instanceof Refusal && error.problem.id === id;
}
