import type { Rect } from '../../../desktop/geometry.js';
import type { Described } from '../windows.js';
import { withOwners } from './compositor.js';

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface SwayNode {
  id: number;
  type: string;
  name: string | null;
  /** With the borders, without the title bar. */
  rect: Box;
  /** The content, relative to `rect`. */
  window_rect: Box;
  deco_rect: Box;
  focused: boolean;
  fullscreen_mode?: number;
  nodes: SwayNode[];
  floating_nodes: SwayNode[];
  current_workspace?: string;
  // Only a window has these.
  shell?: string;
  pid?: number;
  visible?: boolean;
  app_id?: string | null;
  window?: number | null;
  window_properties?: { class?: string; transient_for?: number | null };
}

const scratchpad = '__i3_scratch';

export function nodesOf(node: SwayNode): SwayNode[] {
  return [node, ...[...node.nodes, ...node.floating_nodes].flatMap(nodesOf)];
}

/** sway reports a top border even where it hides it: under a tab, at the edge of the screen, or in full screen. */
function contentOf(
  { rect, window_rect: content, deco_rect: title }: SwayNode,
  workspace: SwayNode,
  floating: boolean,
): Rect {
  const borders = rect.height - content.height;
  const hidden = borders <= 0 || (borders < 2 * content.y && (title.height > 0 || rect.y === workspace.rect.y));
  // Until a new window is first drawn, its title bar counts as part of `rect`. Its bottom border is like the left one.
  const top = floating ? borders - content.x : hidden ? 0 : content.y;
  return { x: rect.x + content.x, y: rect.y + top, w: content.width, h: content.height };
}

/** The windows on the workspaces that are shown and in the scratchpad, or else all others. Topmost first. */
export function windowsIn(root: SwayNode, { elsewhere = false } = {}): Described[] {
  const all = nodesOf(root);
  const workspaces = root.nodes.flatMap((output) =>
    output.nodes.filter(({ name }) => (name === output.current_workspace || name === scratchpad) !== elsewhere),
  );
  const views = (nodes: SwayNode[]): SwayNode[] => nodes.flatMap(nodesOf).filter((node) => node.shell !== undefined);
  const found = workspaces.flatMap((workspace) => [
    ...views(workspace.floating_nodes.toReversed()).map((node) => ({ node, workspace, floating: true })),
    ...views(workspace.nodes).map((node) => ({ node, workspace, floating: false })),
  ]);
  const windows = found.map(({ node, workspace, floating }) => {
    const { x, y, width, height } = node.rect;
    const minimized = workspace.name === scratchpad;
    const parent = node.window_properties?.transient_for;
    const owner = parent ? all.find(({ window }) => window === parent)?.id : undefined;
    return {
      hwnd: node.id,
      title: node.name ?? '',
      appId: node.app_id ?? node.window_properties?.class ?? '',
      pid: node.pid ?? 0,
      rect: contentOf(node, workspace, node.type === 'floating_con'),
      frame: { x, y: y - node.deco_rect.height, w: width, h: height + node.deco_rect.height },
      active: node.focused,
      minimized,
      maximized: Boolean(node.fullscreen_mode),
      shown: !minimized && node.visible === true,
      xwayland: node.shell === 'xwayland',
      kind: owner === undefined ? ('normal' as const) : ('dialog' as const),
      ...(owner !== undefined && { owner }),
      floating,
      age: node.id,
    };
  });
  // Whatever is still shown beside a full-screen window lies above it.
  const depth = ({ shown, minimized, maximized, floating }: (typeof windows)[number]): number =>
    shown ? (floating && !maximized ? 0 : 1) : minimized ? 3 : 2;
  return withOwners(windows.sort((a, b) => depth(a) - depth(b)));
}
