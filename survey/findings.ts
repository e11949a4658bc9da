// What the survey of one program found.
export type Kind = 'crash' | 'wrong press' | 'misplaced' | 'omitted' | 'refused';

export interface Finding {
  kind: Kind;
  /** The window, menu or dialog. Its picture and reading are kept under this name. */
  view: string;
  detail: string;
}

export class Findings {
  readonly all: Finding[] = [];
  views = 0;
  /** Named controls that were listed, and how many of them had their label found in the pixels. */
  controls = 0;
  labelled = 0;
  /** Attempts to reach a control by name. */
  tried = 0;
  /** Drawn lines that a reply lacked while it said that it was partial. */
  noted = 0;
  seconds = 0;

  add(kind: Kind, view: string, detail: string): void {
    this.all.push({ kind, view, detail });
  }

  count(kind: Kind): number {
    return this.all.filter((finding) => finding.kind === kind).length;
  }

  get reached(): number {
    return this.tried - this.count('refused') - this.count('wrong press');
  }
}
