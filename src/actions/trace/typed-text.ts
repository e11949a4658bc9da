// Where a window shows what was typed, so that a trace picture can leave it out.
import { RecentMap } from '../../base/recent-map.js';
import type { UiNode } from '../../desktop/elements.js';
import { holds } from '../../desktop/labels.js';

const mostPieces = 500;
/** A line's start is enough to know it by, and OCR seldom reads a long line without a slip. */
const pieceLength = 24;
/** A shorter piece, such as a digit, is all over a window by chance. */
const tellingLength = 3;

/** The starts of the lines that this server has typed while tracing. They stay in memory. */
export class TypedText {
  private readonly pieces = new RecentMap<string, true>(mostPieces);

  get isEmpty(): boolean {
    return this.pieces.size === 0;
  }

  add(text: string): void {
    for (const line of text.split(/[\t\r\n]+/, mostPieces / 2)) {
      const piece = plain(line).slice(0, pieceLength);
      if (piece) this.pieces.set(piece, true);
    }
  }

  standsIn(text: string): boolean {
    const shown = plain(text);
    return [...this.pieces.keys()].some((piece) => isTelling(piece) && shown.includes(piece));
  }

  /** A sentence of ours, with dots for each of its quotations that holds typed text or is a part of some. */
  hiddenIn(sentence: string): string {
    return sentence.replace(/"((?:[^"\\]|\\.)*)"/g, (quotation, inside: string) => {
      const said = plain(inside.replace(/\\[nrt]/g, ' ').replace(/\\(.)/g, '$1'));
      const isPart = [...this.pieces.keys()].some(
        (piece) => piece === said || (isTelling(said) && holds(piece, said, 'words')),
      );
      return isPart || this.standsIn(said) ? '"•••"' : quotation;
    });
  }

  isShownBy({ role, name, value = '', states }: UiNode): boolean {
    // These give only a part of their text, or none.
    if (role === 'terminal' || (states.includes('editable') && value.length >= 1000)) return true;
    const takesText = states.includes('editable') || role === 'cell';
    if (takesText && [...this.pieces.keys()].some((piece) => holds(plain(value), piece, 'words'))) return true;
    return this.standsIn(value) || (!['window', 'dialog', 'document'].includes(role) && this.standsIn(name));
  }
}

function isTelling(piece: string): boolean {
  return Buffer.byteLength(piece) >= tellingLength;
}

function plain(text: string): string {
  return text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();
}
