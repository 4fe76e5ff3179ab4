/** Keeps one answer in step with its file. A save names the text that it means to replace. */

import { call, messageOf, type Stored } from "./api";
import { keepDraft, takeDraft } from "./drafts";
import { Observable } from "./hooks";
import { progress } from "./progress";

const SAVE_AFTER_MS = 400;

export class Answer extends Observable {
  /** As Python last told it. */
  stored?: Stored;
  text = "";
  /** Whether `text` has yet to reach the file. */
  isPending = false;
  /** Whether a reload would lose it. */
  isAtRisk = false;
  /** Whether the file has changed under it, to `stored.text`. */
  hasConflict = false;
  /** Why Python does not write it as it is. */
  held = "";
  /** Why Python could not be asked. */
  trouble = "";
  private base = "";
  /** The text of a save whose outcome is not known. */
  private sent?: string;
  private timer?: number;
  private queue = Promise.resolve();

  constructor(readonly id: string) {
    super();
  }

  /** Something to work on while Python loads. */
  assume(stub: string): void {
    if (!this.stored && !this.isPending) this.text = this.base = stub;
  }

  edit(text: string): void {
    this.text = text;
    this.isPending = true;
    this.publish();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.sync(), SAVE_AFTER_MS);
  }

  /** Saves what is pending, or else takes up what has changed elsewhere. It never rejects. */
  sync(keep?: "mine" | "theirs"): Promise<void> {
    clearTimeout(this.timer);
    this.queue = this.queue.then(async () => {
      try {
        if (!progress.workspace) await progress.refresh();
        if (!this.stored || !this.isPending) await this.load();
        if (this.isPending) await this.save(keep);
        this.trouble = "";
      } catch (error) {
        this.trouble = messageOf(error);
      }
      this.publish();
    });
    return this.queue;
  }

  /** Rejects unless the file has the text as it is now. */
  async saved(): Promise<void> {
    if (this.isPending || !this.stored) await this.sync();
    if (!this.isPending && this.stored) return;
    const cause = this.hasConflict ? "Choose which version to keep." : this.held || this.trouble;
    if (cause) throw new Error(`${this.id} is not saved. ${cause}`);
  }

  private async load(): Promise<void> {
    const isFirst = !this.stored;
    this.stored = await call("open", { id: this.id });
    if (this.isPending) return;
    const draft = isFirst ? (takeDraft(this.id) ?? this.stored.draft) : null;
    this.text = (draft ?? this.stored).text;
    this.base = draft?.base ?? this.stored.text;
    this.sent = draft?.sent;
    this.isPending = draft !== null;
  }

  private async save(keep?: "mine" | "theirs"): Promise<void> {
    if (this.sent !== undefined) {
      if ((await call("open", { id: this.id })).text === this.sent) this.base = this.sent;
    }
    const text = this.text;
    this.sent = text;
    this.publish();
    const stored = await call("save", { id: this.id, base: this.base, text, keep });
    this.stored = stored;
    this.sent = undefined;
    this.hasConflict = stored.conflict ?? false;
    this.held = stored.held ?? "";
    if (this.hasConflict) return;
    this.base = stored.text;
    if (this.text === text && !this.held) {
      this.text = stored.text;
      this.isPending = false;
    }
  }

  private publish(): void {
    const { id, base, text, sent, isPending } = this;
    this.isAtRisk = !keepDraft(id, isPending ? { base, text, sent } : null) && isPending;
    this.changed();
  }
}

const answers = new Map<string, Answer>();

/** It outlives its screen, so that a save is still tried after the learner has moved on. */
export function answerTo(id: string): Answer {
  const answer = answers.get(id) ?? new Answer(id);
  answers.set(id, answer);
  return answer;
}

export const pendingAnswers = () => [...answers.values()].filter((item) => item.isPending);
