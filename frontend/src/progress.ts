/** How each exercise stands. It is asked again and again, as a terminal may be at work too. */

import { call, type Status } from "./api";
import { Observable } from "./hooks";

class Progress extends Observable {
  standings: Record<string, Status> = {};
  next: string | null = null;
  /** Tells this workspace from another that was served at the same address. */
  workspace = "";

  async refresh(): Promise<void> {
    const { standings, next, workspace } = await call("progress", {});
    const before = JSON.stringify([this.standings, this.next]);
    Object.assign(this, { standings, next, workspace });
    if (before !== JSON.stringify([standings, next])) this.changed();
  }

  note(id: string, status: Status): void {
    this.standings = { ...this.standings, [id]: status };
    this.changed();
  }
}

export const progress = new Progress();
