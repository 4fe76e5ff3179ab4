/** Keeps one answer in step with its file. A save names the text that it means to replace. */

import { call, messageOf, type Stored } from "./api";
import { keepDraft, leftDrafts, takeDraft } from "./drafts";
import { Observable } from "./hooks";
import { progress } from "./progress";

const SAVE_AFTER_MS = 400;

/** The file does not keep the blank lines around an answer, but the editor must. */
const isSame = (one: string, other: string) => one.trim() === other.trim();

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
    const stored = await call("open", { id: this.id });
    const left = (await leftDrafts()).find(({ id }) => id === this.id);
    this.stored = stored;
    if (this.isPending) return;
    const draft = left ? takeDraft(this.id, left.key) : isFirst && stored.draft;
    if (draft) {
      ({ text: this.text, base: this.base, sent: this.sent } = draft);
      this.isPending = true;
    } else if (!isSame(stored.text, this.base)) {
      this.text = this.base = stored.text;
    }
  }

  private async save(keep?: "mine" | "theirs"): Promise<void> {
    const { id, sent } = this;
    if (sent !== undefined && isSame((await call("open", { id })).text, sent)) this.base = sent;
    const text = this.text;
    this.sent = text;
    this.publish();
    const stored = await call("save", { id, base: this.base, text, keep });
    this.stored = stored;
    this.sent = undefined;
    this.hasConflict = stored.conflict ?? false;
    this.held = stored.held ?? "";
    if (this.hasConflict) return;
    // What was typed meanwhile goes on from the text that was sent, whatever the file has now.
    this.base = this.held ? stored.text : text;
    if (this.held || this.text !== text) return;
    this.isPending = false;
    if (!isSame(stored.text, text)) this.text = this.base = stored.text;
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

/** For what reads the files. It rejects if one of them lacks an edit. */
export const allSaved = () => Promise.all(pendingAnswers().map((answer) => answer.saved()));
