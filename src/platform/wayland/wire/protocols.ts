/**
 * The parts of the Wayland protocols that we speak. A message's opcode is its place in its list. Its signature has a
 * letter for each argument: int, uint, fixed, string, array, handle (a descriptor) or object.
 */
// prettier-ignore
export const protocols = {
  wl_display: { requests: { sync: 'o', get_registry: 'o' }, events: { error: 'uus', delete_id: 'u' } },
  wl_registry: { requests: { bind: 'usuo' }, events: { global: 'usu', global_remove: 'u' } },
  wl_callback: { requests: {}, events: { done: 'u' } },
  wl_compositor: { requests: { create_surface: 'o' }, events: {} },
  wl_surface: {
    requests: {
      destroy: '', attach: 'oii', damage: 'iiii', frame: 'o', set_opaque_region: 'o', set_input_region: 'o', commit: '',
    },
    events: {},
  },
  wl_shm: { requests: { create_pool: 'ohi' }, events: {} },
  wl_shm_pool: { requests: { create_buffer: 'oiiiiu', destroy: '' }, events: {} },
  wl_buffer: { requests: { destroy: '' }, events: {} },
  wl_output: { requests: {}, events: { geometry: 'iiiiissi', mode: 'uiii', done: '', scale: 'i' } },
  wl_seat: { requests: { get_pointer: 'o', get_keyboard: 'o' }, events: { capabilities: 'u' } },
  wl_pointer: {
    requests: { set_cursor: 'uoii', release: '' },
    events: { enter: 'uuff', leave: 'uu', motion: 'uff', button: 'uuuu', axis: 'uuf' },
  },
  wl_keyboard: { requests: { release: '' }, events: { keymap: 'uhu' } },
  wp_viewporter: { requests: { destroy: '', get_viewport: 'oo' }, events: {} },
  wp_viewport: { requests: { destroy: '', set_source: 'ffff', set_destination: 'ii' }, events: {} },
  zxdg_output_manager_v1: { requests: { destroy: '', get_xdg_output: 'oo' }, events: {} },
  zxdg_output_v1: { requests: { destroy: '' }, events: { logical_position: 'ii', logical_size: 'ii', done: '', name: 's' } },
  zwlr_screencopy_manager_v1: { requests: { capture_output: 'oio' }, events: {} },
  zwlr_screencopy_frame_v1: {
    requests: { copy: 'o', destroy: '' },
    events: { buffer: 'uuuu', flags: 'u', ready: 'uuu', failed: '' },
  },
  ext_output_image_capture_source_manager_v1: { requests: { create_source: 'oo' }, events: {} },
  ext_image_capture_source_v1: { requests: { destroy: '' }, events: {} },
  ext_image_copy_capture_manager_v1: { requests: { create_session: 'oou' }, events: {} },
  ext_image_copy_capture_session_v1: {
    requests: { create_frame: 'o', destroy: '' },
    events: { buffer_size: 'uu', shm_format: 'u', dmabuf_device: 'a', dmabuf_format: 'ua', done: '', stopped: '' },
  },
  ext_image_copy_capture_frame_v1: {
    requests: { destroy: '', attach_buffer: 'o', damage_buffer: 'iiii', capture: '' },
    events: { transform: 'u', damage: 'iiii', presentation_time: 'uuu', ready: '', failed: 'u' },
  },
  zwlr_virtual_pointer_manager_v1: { requests: { create_virtual_pointer: 'oo' }, events: {} },
  zwlr_virtual_pointer_v1: {
    requests: {
      motion: 'uff', motion_absolute: 'uuuuu', button: 'uuu', axis: 'uuf', frame: '', axis_source: 'u', axis_stop: 'uu',
      axis_discrete: 'uufi', destroy: '',
    },
    events: {},
  },
  zwp_virtual_keyboard_manager_v1: { requests: { create_virtual_keyboard: 'oo' }, events: {} },
  zwp_virtual_keyboard_v1: { requests: { keymap: 'uhu', key: 'uuu', modifiers: 'uuuu', destroy: '' }, events: {} },
  zwlr_foreign_toplevel_manager_v1: { requests: {}, events: { toplevel: 'u' } },
  zwlr_foreign_toplevel_handle_v1: {
    requests: {
      set_maximized: '', unset_maximized: '', set_minimized: '', unset_minimized: '', activate: 'o', close: '',
      set_rectangle: 'oiiii', destroy: '',
    },
    events: { title: 's', app_id: 's', output_enter: 'u', output_leave: 'u', state: 'a', done: '', closed: '', parent: 'u' },
  },
  zwlr_layer_shell_v1: { requests: { get_layer_surface: 'ooous' }, events: {} },
  zwlr_layer_surface_v1: {
    requests: {
      set_size: 'uu', set_anchor: 'u', set_exclusive_zone: 'i', set_margin: 'iiii', set_keyboard_interactivity: 'u',
      get_popup: 'o', ack_configure: 'u', destroy: '',
    },
    events: { configure: 'uuu', closed: '' },
  },
  // The standard ext_data_control_manager_v1 has the same messages as this, its forerunner.
  zwlr_data_control_manager_v1: { requests: { create_data_source: 'o', get_data_device: 'oo' }, events: {} },
  zwlr_data_control_device_v1: { requests: { set_selection: 'o' }, events: { data_offer: 'u', selection: 'u', finished: '', primary_selection: 'u' } },
  zwlr_data_control_source_v1: { requests: { offer: 's', destroy: '' }, events: { send: 'sh', cancelled: '' } },
  zwlr_data_control_offer_v1: { requests: { receive: 'sh', destroy: '' }, events: { offer: 's' } },
  ext_idle_notifier_v1: {
    requests: { destroy: '', get_idle_notification: 'ouo', get_input_idle_notification: 'ouo' },
    events: {},
  },
  // Never bound: it tells that the compositor is KWin.
  org_kde_plasma_shell: { requests: {}, events: {} },
  org_kde_kwin_idle: { requests: { get_idle_timeout: 'oou' }, events: {} },
  // So has org_kde_kwin_idle_timeout as this.
  ext_idle_notification_v1: { requests: { destroy: '' }, events: { idled: '', resumed: '' } },
} as const;

export type Interface = keyof typeof protocols;

interface Values {
  s: string;
  a: Buffer;
  o: { id: number } | null;
}

type Arguments<Signature> = Signature extends `${infer Letter}${infer Rest}`
  ? [Letter extends keyof Values ? Values[Letter] : number, ...Arguments<Rest>]
  : [];
type Messages<Signatures> = { [Name in keyof Signatures]: Arguments<Signatures[Name]> };

export type Requests<I extends Interface> = Messages<(typeof protocols)[I]['requests']>;
type Events<I extends Interface> = Messages<(typeof protocols)[I]['events']>;
export type Listeners<I extends Interface> = {
  [Name in keyof Events<I>]?: (...args: Extract<Events<I>[Name], unknown[]>) => void;
};
