// What a UI Automation element's cached properties mean.
import type { Role } from '../../../desktop/elements.js';
import type { Rect } from '../../../desktop/geometry.js';
import { baseClassOf, styleOf } from '../windows/hwnd.js';
import { plainHandle } from '../native/api.js';
import type { Com, Value } from '../native/com.js';
import * as C from '../native/constants.js';
import { statesOf, type Content, type Found } from './reader.js';

export type Element = Com<'IUIAutomationElement'>;

/** One request fetches all of these, for a whole tree at once. */
export const properties = {
  id: C.UIA_RuntimeIdPropertyId,
  rect: C.UIA_BoundingRectanglePropertyId,
  type: C.UIA_ControlTypePropertyId,
  name: C.UIA_NamePropertyId,
  focused: C.UIA_HasKeyboardFocusPropertyId,
  enabled: C.UIA_IsEnabledPropertyId,
  className: C.UIA_ClassNamePropertyId,
  password: C.UIA_IsPasswordPropertyId,
  hwnd: C.UIA_NativeWindowHandlePropertyId,
  offscreen: C.UIA_IsOffscreenPropertyId,
  scrolls: C.UIA_IsScrollPatternAvailablePropertyId,
  scrollsIntoView: C.UIA_IsScrollItemPatternAvailablePropertyId,
  value: C.UIA_ValueValuePropertyId,
  readOnly: C.UIA_ValueIsReadOnlyPropertyId,
  number: C.UIA_RangeValueValuePropertyId,
  min: C.UIA_RangeValueMinimumPropertyId,
  max: C.UIA_RangeValueMaximumPropertyId,
  step: C.UIA_RangeValueSmallChangePropertyId,
  row: C.UIA_GridItemRowPropertyId,
  column: C.UIA_GridItemColumnPropertyId,
  expansion: C.UIA_ExpandCollapseExpandCollapseStatePropertyId,
  selected: C.UIA_SelectionItemIsSelectedPropertyId,
  toggle: C.UIA_ToggleToggleStatePropertyId,
  msaaState: C.UIA_LegacyIAccessibleStatePropertyId,
  automationId: C.UIA_AutomationIdPropertyId,
  framework: C.UIA_FrameworkIdPropertyId,
  help: C.UIA_HelpTextPropertyId,
  focusable: C.UIA_IsKeyboardFocusablePropertyId,
  invokes: C.UIA_IsInvokePatternAvailablePropertyId,
  hasText: C.UIA_IsTextPatternAvailablePropertyId,
  modal: C.UIA_WindowIsModalPropertyId,
  rows: C.UIA_GridRowCountPropertyId,
  columns: C.UIA_GridColumnCountPropertyId,
  percentInView: C.UIA_ScrollVerticalViewSizePropertyId,
  virtualizes: C.UIA_IsItemContainerPatternAvailablePropertyId,
  ariaRole: C.UIA_AriaRolePropertyId,
  ariaProperties: C.UIA_AriaPropertiesPropertyId,
};

/** An element's cache never changes, and each look into it is a COM call. */
const copies = new WeakMap<Element, Map<string, Value>>();

/** `undefined` where the element does not have the property, instead of UI Automation's default for it. */
export function cached(element: Element, name: keyof typeof properties): Value {
  const copy = copies.get(element) ?? new Map<string, Value>();
  if (!copy.has(name))
    copies.set(element, copy.set(name, element.value('GetCachedPropertyValueEx', properties[name], 1)));
  return copy.get(name);
}

export function cachedAs<Kind extends 'string' | 'number'>(
  kind: Kind,
  element: Element,
  name: keyof typeof properties,
): { string: string; number: number }[Kind] | undefined {
  const value = cached(element, name);
  return typeof value === kind ? (value as never) : undefined;
}

/** 0 where the element has no window of its own. */
export function handleOf(element: Element): number {
  return plainHandle(cachedAs('number', element, 'hwnd') ?? 0);
}

export function rectOf(element: Element): Rect {
  const [x = 0, y = 0, w = 0, h = 0] = [cached(element, 'rect')].flat().map((edge) => Math.round(Number(edge)) || 0);
  return { x, y, w, h };
}

export function isRow(element: Element): boolean {
  const type = cached(element, 'type');
  if (type === C.UIA_DataItemControlTypeId) return cached(element, 'column') === undefined;
  return type === C.UIA_ListItemControlTypeId || type === C.UIA_TreeItemControlTypeId;
}

/** Explorer calls each cell of its file list an edit control, and the first of them "Name". */
export function isExplorerCell(element: Element): boolean {
  return cached(element, 'className') === 'UIProperty';
}

export function isInPage(element: Element): boolean {
  return ['Chrome', 'Gecko'].includes(cachedAs('string', element, 'framework') ?? '');
}

export function holdsRows(element: Element): boolean {
  return ['list', 'table', 'tree'].includes(roles[cachedAs('number', element, 'type') ?? 0] ?? '');
}

export function isModal(element: Element): boolean {
  return cached(element, 'modal') === true || !!cachedAs('string', element, 'ariaProperties')?.includes('modal=true');
}

export function isTitleBar(element: Element): boolean {
  return cached(element, 'type') === C.UIA_TitleBarControlTypeId;
}

/** For a title bar's child: whether it is the system's, as opposed to a tab or a search box that the program put there. */
export function isCaptionControl(element: Element): boolean {
  const type = cached(element, 'type');
  if (type !== C.UIA_ButtonControlTypeId) return type === C.UIA_MenuBarControlTypeId && !cached(element, 'className');
  const id = cachedAs('string', element, 'automationId') ?? '';
  return !cached(element, 'className') || /^(Minimize|Maximize|Restore|Close)/.test(id);
}

const roles: Record<number, Role> = {
  [C.UIA_ButtonControlTypeId]: 'button',
  [C.UIA_SplitButtonControlTypeId]: 'button',
  [C.UIA_CheckBoxControlTypeId]: 'checkbox',
  [C.UIA_ComboBoxControlTypeId]: 'combobox',
  [C.UIA_EditControlTypeId]: 'textbox',
  [C.UIA_HyperlinkControlTypeId]: 'link',
  [C.UIA_ImageControlTypeId]: 'img',
  [C.UIA_ListItemControlTypeId]: 'listitem',
  [C.UIA_ListControlTypeId]: 'list',
  [C.UIA_MenuControlTypeId]: 'menu',
  [C.UIA_MenuBarControlTypeId]: 'menubar',
  [C.UIA_MenuItemControlTypeId]: 'menuitem',
  [C.UIA_ProgressBarControlTypeId]: 'progressbar',
  [C.UIA_RadioButtonControlTypeId]: 'radio',
  [C.UIA_ScrollBarControlTypeId]: 'scrollbar',
  [C.UIA_SliderControlTypeId]: 'slider',
  [C.UIA_SpinnerControlTypeId]: 'spinbutton',
  [C.UIA_StatusBarControlTypeId]: 'status',
  [C.UIA_TabControlTypeId]: 'tablist',
  [C.UIA_TabItemControlTypeId]: 'tab',
  [C.UIA_TextControlTypeId]: 'text',
  [C.UIA_ToolBarControlTypeId]: 'toolbar',
  [C.UIA_AppBarControlTypeId]: 'toolbar',
  [C.UIA_ToolTipControlTypeId]: 'tooltip',
  [C.UIA_TreeControlTypeId]: 'tree',
  [C.UIA_TreeItemControlTypeId]: 'treeitem',
  [C.UIA_GroupControlTypeId]: 'group',
  [C.UIA_DataGridControlTypeId]: 'table',
  [C.UIA_TableControlTypeId]: 'table',
  [C.UIA_DataItemControlTypeId]: 'row',
  [C.UIA_DocumentControlTypeId]: 'document',
  [C.UIA_WindowControlTypeId]: 'window',
  [C.UIA_HeaderItemControlTypeId]: 'columnheader',
  [C.UIA_SeparatorControlTypeId]: 'separator',
};

/** Web content names these more exactly than its control type does. */
const ariaRoles: string[] = ['alert', 'dialog', 'form', 'heading', 'switch', 'tabpanel', 'rowheader', 'menuitemradio'];

/** Names that a toolkit gives to the panes that hold its content, and that nobody sees. */
const hostNames = ['DesktopWindowXamlSource', 'Chrome Legacy Window', 'PopupHost'];

/** Those whose rects Windows' own screen reader relies on. An element that names none is the system's. */
const knownFrameworks = /^(|Win32|WinForm|WPF|XAML|DirectUI|Chrome|Gecko|InternetExplorer|MicrosoftEdge)$/;

function roleOf(element: Element, editable: boolean): Role {
  const role = roles[cachedAs('number', element, 'type') ?? 0] ?? 'generic';
  const [aria = '', className] = [cachedAs('string', element, 'ariaRole'), cached(element, 'className')];
  if (ariaRoles.includes(aria)) return aria as Role;
  if (className === 'TermControl') return 'terminal';
  // WPF's pop-up menus are of the class ContextMenu, or no element at all.
  if (role === 'menu' && className === 'Menu') return 'menubar';
  if (className === 'ToggleSwitch') return 'switch';
  if (role === 'window' && (className === '#32770' || isModal(element))) return 'dialog';
  if (role === 'document' && editable) return 'textbox';
  if (role === 'listitem' && cached(element, 'selected') !== undefined) return 'option';
  if (role === 'menuitem' && cached(element, 'toggle') !== undefined) return 'menuitemcheckbox';
  if (role === 'textbox' && isExplorerCell(element)) return 'cell';
  if ((role === 'row' || role === 'generic') && cached(element, 'column') !== undefined) return 'cell';
  return role === 'generic' && !takesInput(element) ? 'group' : role;
}

/** Any pane that is a window says that it takes the focus. */
function takesInput(element: Element): boolean {
  const isPane = cached(element, 'type') === C.UIA_PaneControlTypeId;
  return cached(element, 'invokes') === true || (!isPane && cached(element, 'focusable') === true);
}

function nameOf(element: Element, role: Role): string {
  const [name = '', className] = [cachedAs('string', element, 'name'), cached(element, 'className')];
  // Excel spells a cell's address for a speech synthesizer: "B" 3.
  if (className === 'XLSpreadsheetCell') return name.replace(/^"(\w+)" (\d+)/, '$1$2');
  if (role === 'group') return name === className || hostNames.includes(name) ? '' : name;
  return (
    name ||
    (['button', 'checkbox', 'combobox', 'radio', 'textbox'].includes(role) && cachedAs('string', element, 'help')) ||
    ''
  );
}

function isEditable(element: Element, role: Role, writable: boolean): boolean {
  if (role === 'textbox') return cached(element, 'readOnly') !== true;
  // A web page's <select> is writable too. Only one that is typed into, as a search box is, has the text pattern.
  return writable && (role === 'spinbutton' || (role === 'combobox' && cached(element, 'hasText') === true));
}

/** The style of the classic text field that the element is, if it is one. */
function editStyle(element: Element): number {
  const hwnd = handleOf(element);
  return hwnd && /edit/i.test(baseClassOf(hwnd)) ? styleOf(hwnd) : 0;
}

/** Whichever of UI Automation, MSAA and the control's own style says so. */
export function isPassword(element: Element): boolean {
  const msaaState = cachedAs('number', element, 'msaaState') ?? 0;
  return (
    cached(element, 'password') === true ||
    !!(msaaState & C.STATE_SYSTEM_PROTECTED || editStyle(element) & C.ES_PASSWORD)
  );
}

const withValue: Role[] = ['textbox', 'combobox', 'slider', 'spinbutton', 'progressbar', 'cell'];

export function describe(element: Element, key: string): Found {
  const [style, password, toggle] = [editStyle(element), isPassword(element), cached(element, 'toggle')];
  const writable = style ? !(style & C.ES_READONLY) : cached(element, 'readOnly') === false;
  const role = roleOf(element, writable);
  const [row, column] = [cachedAs('number', element, 'row'), cachedAs('number', element, 'column')];
  const [selected, isDocument] = [cached(element, 'selected'), cached(element, 'type') === C.UIA_DocumentControlTypeId];
  const saysMultiline = cachedAs('string', element, 'ariaProperties')?.includes('multiline=true');
  const readable = withValue.includes(role) && !password;
  return {
    key,
    role,
    name: nameOf(element, role),
    value: readable ? valueOf(element, role) : undefined,
    rect: rectOf(element),
    ...(!knownFrameworks.test(cachedAs('string', element, 'framework') ?? '') && { rectUncertain: true }),
    ...(holdsRows(element) && { content: contentOf(element) }),
    clips: cached(element, 'scrolls') === true || isDocument,
    cell: role === 'cell' && row !== undefined && column !== undefined ? { row, column } : undefined,
    states: statesOf({
      focused: cached(element, 'focused'),
      disabled: cached(element, 'enabled') === false,
      checked: toggle === C.ToggleState_On || (role === 'radio' && selected),
      mixed: toggle === C.ToggleState_Indeterminate,
      selected: role !== 'radio' && selected,
      expanded: cached(element, 'expansion') === C.ExpandCollapseState_Expanded,
      collapsed: cached(element, 'expansion') === C.ExpandCollapseState_Collapsed,
      editable: isEditable(element, role, writable),
      multiline: role === 'textbox' && (style ? style & C.ES_MULTILINE : isDocument || saysMultiline),
      password,
      offscreen: cached(element, 'offscreen'),
    }),
  };
}

function contentOf(list: Element): Content {
  return {
    total: cachedAs('number', list, 'rows'),
    scrolls: (cachedAs('number', list, 'percentInView') ?? 100) < 100,
    virtual: cached(list, 'virtualizes') === true,
  };
}

function valueOf(element: Element, role: Role): string | undefined {
  const number = cachedAs('number', element, 'number')?.toString();
  // A classic slider's text is a percentage, whatever its range.
  if (role === 'slider' && number !== undefined) return number;
  return cachedAs('string', element, 'value') ?? number;
}
