import type { Board, Column, Issue, Status } from "#contracts";
import { connect, type Host, type Outcome } from "../wirepact";
import { element } from "./dom";

const NAMES: Record<Status, string> = { todo: "To do", doing: "Doing", done: "Done" };

const main = document.querySelector("main")!;
const notice = document.querySelector("#notice")!;

await connect({ onResult: show });

/** The value of a call that succeeded. The reason for any other goes below the board. */
function valueOf<Value>(outcome: Outcome<Value>): Value | undefined {
  notice.textContent = outcome.status === "ok" ? "" : outcome.text || "There is nothing to show.";
  return outcome.status === "ok" ? outcome.value : undefined;
}

function show(outcome: Outcome<Board>, host: Host): void {
  const board = valueOf(outcome);
  if (board) main.replaceChildren(...board.columns.map((each) => column(each, board, host)));
}

function column({ status, page }: Column, { label }: Board, host: Host): HTMLElement {
  const cards = element("ul", "");
  const more = element("button", "", "Show more");

  function append({ items, next }: Column["page"]): void {
    cards.append(...items.map((issue) => card(issue, move)));
    more.hidden = !next;
    more.onclick = async () => {
      more.disabled = true;
      const following = valueOf(await host.callTool("list_issues", { status, label, after: next }));
      more.disabled = false;
      if (following) append(following);
    };
  }

  async function move(id: number, to: Status): Promise<void> {
    if (valueOf(await host.callTool("move_issue", { id, status: to }))) {
      show(await host.callTool("show_board", { label }), host);
    }
  }

  append(page);
  return element("section", "", element("h2", "", NAMES[status]), cards, more);
}

function card(issue: Issue, move: (id: number, to: Status) => void): HTMLElement {
  const others = (Object.keys(NAMES) as Status[]).filter((status) => status !== issue.status);
  const buttons = others.map((status) => {
    const button = element("button", "", NAMES[status]);
    button.ariaLabel = `Move issue ${issue.id} to ${NAMES[status]}`;
    button.onclick = () => move(issue.id, status);
    return button;
  });
  const labels = issue.labels.map((label) => element("span", "label", label));
  return element("li", "", element("h3", "", `#${issue.id} ${issue.title}`), element("p", "", ...labels), ...buttons);
}
