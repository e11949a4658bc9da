/** A COM interface: of each method that we call, its slot in the table and its parameters after `this`. */
export interface Interface {
  iid: string;
  methods: Record<string, readonly [slot: number, parameters: string]>;
}

const element = '_Out_ IUIAutomationElement **';
const cache = 'IUIAutomationCacheRequest *';

export const interfaces = {
  IUIAutomation2: {
    iid: '34723aff-0c9d-49d0-9896-7ab52df8cd8a',
    methods: {
      ElementFromHandleBuildCache: [10, `UIA_HWND, ${cache}, ${element}`],
      ElementFromPointBuildCache: [11, `POINT, ${cache}, ${element}`],
      GetFocusedElementBuildCache: [12, `${cache}, ${element}`],
      get_ControlViewWalker: [14, '_Out_ IUIAutomationTreeWalker **'],
      CreateCacheRequest: [20, '_Out_ IUIAutomationCacheRequest **'],
      ElementFromIAccessibleBuildCache: [57, `IAccessible *, int, ${cache}, ${element}`],
      put_AutoSetFocus: [59, 'BOOL'],
      put_ConnectionTimeout: [61, 'DWORD'],
      put_TransactionTimeout: [63, 'DWORD'],
    },
  },
  IUIAutomationCacheRequest: {
    iid: 'b32a92b5-bc25-4078-9c08-d7ee95c48e03',
    methods: { AddProperty: [3, 'PROPERTYID'], put_TreeScope: [7, 'TreeScope'] },
  },
  IUIAutomationElement: {
    iid: 'd22108aa-8ac5-49a5-837b-37bbb3d7591e',
    methods: {
      SetFocus: [3, ''],
      BuildUpdatedCache: [9, `${cache}, ${element}`],
      GetCachedPropertyValueEx: [13, 'PROPERTYID, BOOL, VARIANT *'],
      GetCurrentPatternAs: [14, 'PATTERNID, const GUID *, _Out_ void **'],
      GetCachedChildren: [19, '_Out_ IUIAutomationElementArray **'],
      get_CurrentName: [23, '_Out_ BSTR *'],
      get_CurrentControllerFor: [48, '_Out_ IUIAutomationElementArray **'],
    },
  },
  IUIAutomationElementArray: {
    iid: '14314595-b4bc-4055-95f2-58f2e42c9855',
    methods: { get_Length: [3, '_Out_ int *'], GetElement: [4, `int, ${element}`] },
  },
  IUIAutomationTreeWalker: {
    iid: '4042c624-389c-4afc-a630-9df854a541fc',
    methods: {
      GetParentElementBuildCache: [9, `IUIAutomationElement *, ${cache}, ${element}`],
      GetFirstChildElementBuildCache: [10, `IUIAutomationElement *, ${cache}, ${element}`],
      GetNextSiblingElementBuildCache: [12, `IUIAutomationElement *, ${cache}, ${element}`],
    },
  },
  IUIAutomationTextPattern: {
    iid: '32eba289-3583-42c9-9c59-3b6d9a1e9b6a',
    methods: {
      GetSelection: [5, '_Out_ IUIAutomationTextRangeArray **'],
      get_DocumentRange: [7, '_Out_ IUIAutomationTextRange **'],
    },
  },
  IUIAutomationTextRange: {
    iid: 'a543cc6a-f4ae-494b-8239-c814481187a8',
    methods: {
      GetText: [12, 'int, _Out_ BSTR *'],
      MoveEndpointByUnit: [14, 'TextPatternRangeEndpoint, TextUnit, int, _Out_ int *'],
      MoveEndpointByRange: [15, 'TextPatternRangeEndpoint, IUIAutomationTextRange *, TextPatternRangeEndpoint'],
      Select: [16, ''],
    },
  },
  IUIAutomationTextRangeArray: {
    iid: 'ce4ae76a-e717-4c98-81ea-47371d028eb6',
    methods: { get_Length: [3, '_Out_ int *'], GetElement: [4, 'int, _Out_ IUIAutomationTextRange **'] },
  },
  IUIAutomationRangeValuePattern: { iid: '59213f4f-7346-49e5-b120-80555987a148', methods: { SetValue: [3, 'double'] } },
  IUIAutomationScrollItemPattern: { iid: 'b488300f-d015-4f19-9c29-bb595e3645ef', methods: { ScrollIntoView: [3, ''] } },
  IUIAutomationSelectionPattern: {
    iid: '5ed5202e-b2ac-47a6-b638-4b0bf140d78e',
    methods: { GetCurrentSelection: [3, '_Out_ IUIAutomationElementArray **'] },
  },
  IAccessible: {
    iid: '618736e0-3c3d-11cf-810c-00aa00389b71',
    methods: {
      get_accChildCount: [8, '_Out_ LONG *'],
      get_accName: [10, 'VARIANT, _Out_ BSTR *'],
      get_accValue: [11, 'VARIANT, _Out_ BSTR *'],
      get_accRole: [13, 'VARIANT, VARIANT *'],
      get_accState: [14, 'VARIANT, VARIANT *'],
      accSelect: [21, 'LONG, VARIANT'],
      accLocation: [22, '_Out_ LONG *, _Out_ LONG *, _Out_ LONG *, _Out_ LONG *, VARIANT'],
    },
  },
  IShellLinkW: {
    iid: '000214f9-0000-0000-c000-000000000046',
    methods: { GetPath: [3, 'WCHAR *, int, WIN32_FIND_DATAW *, DWORD'], GetArguments: [10, 'WCHAR *, int'] },
  },
  IShellItem: {
    iid: '43826d1e-e718-42ee-bc55-a1e261c37bfe',
    methods: {
      BindToHandler: [3, 'IBindCtx *, const GUID *, const GUID *, _Out_ void **'],
      GetDisplayName: [5, 'SIGDN, _Out_ WCHAR **'],
    },
  },
  IShellFolder: {
    iid: '000214e6-0000-0000-c000-000000000046',
    methods: { EnumObjects: [4, 'HWND, DWORD, _Out_ IEnumIDList **'] },
  },
  IEnumIDList: {
    iid: '000214f2-0000-0000-c000-000000000046',
    methods: { Next: [3, 'ULONG, _Out_ ITEMIDLIST **, ULONG *'] },
  },
  IPersistFile: { iid: '0000010b-0000-0000-c000-000000000046', methods: { Load: [5, 'LPCWSTR, DWORD'] } },
} as const satisfies Record<string, Interface>;

export const classes = {
  CUIAutomation8: 'e22ad333-b25f-460c-83d0-0581107395c9',
  ShellLink: '00021401-0000-0000-c000-000000000046',
};

/** What a shell item can be bound to. */
export const handlers = { SFObject: '3981e224-f559-11d3-8e3a-00c04f6837d5' };
