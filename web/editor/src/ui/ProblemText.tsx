import { CircleX, TriangleAlert, X } from "lucide-preact";
import type { JSX } from "preact";
import { capitalized } from "../model/words";
import { Button } from "./Button";
import { dismiss, notices, type Notice } from "./notices";

export function ProblemText({ problem }: { problem: Notice }): JSX.Element {
  const Icon = problem.severity === "error" ? CircleX : TriangleAlert;
  return (
    <span class={`problem ${problem.severity}`}>
      <Icon aria-label={problem.severity} />
      <span>
        {problem.message}
        {problem.remedy && <small>{capitalized(problem.remedy)}</small>}
      </span>
    </span>
  );
}

export function Notices(): JSX.Element {
  return (
    <div class="notices">
      {notices.value.map((notice) => (
        <div class="notice" role="alert" key={notice}>
          <ProblemText problem={notice} />
          <Button icon={X} label="Dismiss" onClick={() => dismiss(notice)} />
        </div>
      ))}
    </div>
  );
}
