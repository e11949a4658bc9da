// A report as one HTML file. It loads nothing and runs no script.
import { version } from '../base/version.js';
import { style } from './style.js';

export interface Line {
  number: number;
  words: string;
  status: 'done' | 'skipped' | 'refused' | 'failed';
  problem?: { code: string; message: string };
  startedAt: Date;
  ms: number;
  /** Any but the user's own. */
  desktop?: string;
  /** A JPEG. */
  picture?: Buffer;
}

export interface Report {
  kind: string;
  title: string;
  verdict?: { ok: boolean; words: string };
  lines: Line[];
  /** Stands below the last line. */
  remark?: string;
}

/** Text that is HTML already. */
class Markup {
  constructor(readonly text: string) {}
}

type Part = Markup | string | number | false | undefined | Part[];

/** Every part is escaped, unless it has come from here. */
function markup(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  const textOf = (part: Part): string => {
    if (part instanceof Markup) return part.text;
    if (Array.isArray(part)) return part.map(textOf).join('');
    return part === undefined || part === false
      ? ''
      : `${part}`.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
  };
  return new Markup(literals.map((literal, index) => literal + textOf(parts[index])).join(''));
}

const day = new Intl.DateTimeFormat('en-GB', { dateStyle: 'full' });
const clock = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' });

export function duration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return hours > 0 ? `${hours} h ${minutes} min` : `${minutes} min ${seconds % 60} s`;
}

export function reportPage(report: Report): string {
  const { kind, title, verdict, lines, remark } = report;
  const stopped = verdict?.ok === false && lines.at(-1)!;
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · glasshand</title>
<style>${new Markup(style)}</style>
<main>
<header>
<p class="kind">glasshand · ${kind}</p>
<h1>${title}</h1>
${verdict && markup`<p class="verdict ${verdict.ok ? 'done' : 'failed'}">${verdict.words}</p>`}
${stopped && markup`<p class="why"><a href="#step-${stopped.number}">${stopped.words}</a>: ${stopped.problem?.message}</p>`}
${lines.length > 0 ? overview(lines) : markup`<p class="remark">Nothing was done in this time.</p>`}
</header>
${byDay(lines).map(([date, some]) => markup`<h2>${date}</h2>\n<ol>${some.map(item)}</ol>\n`)}
${remark && markup`<p class="remark">${remark}</p>`}
<footer>Typed text is left out, and denied programs are black. Times are those of ${clock.resolvedOptions().timeZone}. glasshand ${version}</footer>
</main>
</html>
`.text;
}

function overview(lines: Line[]): Markup {
  const count = (status: Line['status']): number => lines.filter((line) => line.status === status).length;
  const [first, last] = [lines[0]!, lines.at(-1)!];
  const figures = (['done', 'skipped', 'refused', 'failed'] as const)
    .filter((status) => status === 'done' || count(status) > 0)
    .map((status) => markup`<div class="${status}"><dt>${status}</dt><dd>${count(status)}</dd></div>`);
  const span = duration(last.startedAt.getTime() + last.ms - first.startedAt.getTime());
  const segment = ({ number, status, words, ms }: Line): Markup =>
    markup`<a class="${status}" href="#step-${number}" title="${number}. ${words}" style="flex-grow:${Math.ceil(ms)}"></a>`;
  return markup`<dl>${figures}<div><dt>from first to last</dt><dd>${span}</dd></div></dl>
${lines.length <= 200 && markup`<nav aria-label="Steps by the time that they took">${lines.map(segment)}</nav>`}`;
}

function item({ number, words, status, problem, startedAt, ms, desktop, picture }: Line): Markup {
  const source = picture && new Markup(`data:image/jpeg;base64,${picture.toString('base64')}`);
  // The check box enlarges the picture, without a script.
  return markup`
<li id="step-${number}" class="${status}"><span class="number">${number}</span><article>
<div><h3>${words}</h3>
<p class="facts">${status !== 'done' && markup`<b>${status}</b>`}<time datetime="${startedAt.toISOString()}">${clock.format(startedAt)}</time><span>${duration(ms)}</span>${desktop && markup`<span>on ${desktop}</span>`}</p>
${problem && markup`<p class="problem">${problem.message} <code>${problem.code}</code></p>`}</div>
${source && markup`<label><input type="checkbox" aria-label="Enlarge"${problem && markup` checked`}><img loading="lazy" alt="The screen at step ${number}" src="${source}"></label>`}
</article></li>`;
}

function byDay(lines: Line[]): [string, Line[]][] {
  const days = new Map<string, Line[]>();
  for (const line of lines) {
    const date = day.format(line.startedAt);
    if (!days.get(date)?.push(line)) days.set(date, [line]);
  }
  return [...days];
}
