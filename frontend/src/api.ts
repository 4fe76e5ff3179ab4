/** The requests of grader/web/api.py, with their types. */

import { type Backend, COURSE_OPS } from "./backend";

export type Status =
  ("passed" | "failed" | "error" | "timeout" | "todo" | "review" | "answered") | "edited";
export type Widget = "code" | "mathematics" | "line" | "choice" | "prose";

export type Project = { name: string; title: string; about: string; calls: string[] };
export type Chapter = {
  name: string;
  title: string;
  exercises: { id: string; points: number }[];
  projects: Project[];
};
export type Course = {
  title: string;
  assignment: string;
  has_solutions: boolean;
  chapters: Chapter[];
};
export type Section = { html: string; exercises: string[] };
export type Form = {
  widget: Widget;
  statement: string;
  facts: string;
  label: string;
  blank: string;
  example: string;
  options: [key: string, html: string][];
  multiple: boolean;
  symbols: [label: string, text: string][];
};
export type Exercise = { form: Form; hints: number };
export type Progress = {
  workspace: string;
  standings: Record<string, Status>;
  next: string | null;
};
export type Draft = { base: string; text: string; sent?: string };
export type Stored = {
  text: string;
  widget: Widget | null;
  place: string;
  line: number;
  statement?: string;
  hints?: string[];
  can_draw?: boolean;
  texts?: string[];
  draft?: Draft | null;
  conflict?: boolean;
  held?: string;
};
export type Value = { caption: string; spans: [text: string, differs: boolean][] };
export type Evidence = {
  call: string;
  got: Value | null;
  want: Value | null;
  printed: string;
  replay: string;
};
export type Score = { status: Status; score: number; max_score: number };
export type Mark = Score & {
  id: string;
  message: string;
  parts: (Score & { name: string })[];
  evidence?: Evidence | null;
};
export type Piece = { kind: "words" | "side" | "relation"; text: string; is_faulty: boolean };
export type Row = {
  pieces: Piece[];
  is_comment: boolean;
  standing: "follows" | "false" | "unsure" | "";
  reason: string;
};
export type Preview = { rows: Row[]; html: string };
export type Ran = { printed: string; raised: string };
export type Drawn = { findings: string[]; picture: string; faults: Mark[] };
export type HandedIn = {
  marks: Mark[];
  notes: string[];
  receipt?: string;
  lacking?: string;
  download?: { name: string; url: string };
};

type Id = { id: string };
type Ops = {
  course: [object, Course];
  chapter: [{ chapter: string }, { sections: Section[]; given: string }];
  exercise: [Id, Exercise];
  progress: [object, Progress];
  open: [Id, Stored];
  save: [Id & { base: string; text: string; keep?: "mine" | "theirs" }, Stored];
  prepare: [Id, object];
  check: [Id, Mark];
  preview: [Id & { text: string }, Preview];
  run: [Id & { code: string }, Ran];
  hint: [Id, object];
  solution: [Id, { text: string }];
  reset: [Id & { draw: boolean }, { message: string }];
  project: [{ name: string }, Drawn];
  package: [object, { files: string[]; can_send: boolean }];
  submit: [{ link: string; anyway: boolean }, HandedIn];
};

let backend: Backend;
const known = new Map<string, unknown>();

export function connect(chosen: Backend): void {
  backend = chosen;
}

/** Rejects with a sentence for the learner. What is about the course alone is asked once. */
export async function call<Op extends keyof Ops>(op: Op, fields: Ops[Op][0]): Promise<Ops[Op][1]> {
  const request = { op, ...fields };
  const key = COURSE_OPS.includes(op) ? JSON.stringify(request) : "";
  const reply = (known.get(key) ?? (await backend.call(request))) as { error?: string };
  if (reply.error) throw new Error(reply.error);
  if (key) known.set(key, reply);
  return reply as Ops[Op][1];
}

export const isDone = (status?: Status) => status === "passed" || status === "answered";
export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const messageOf = (error: unknown) => (error instanceof Error ? error.message : `${error}`);
