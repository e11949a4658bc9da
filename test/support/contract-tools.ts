/** Every tool by its level, written out apart from the source so that a change there cannot go unnoticed. */
export const levels = {
  read: `screenshot_fullscreen screenshot_region screenshot_active_window screenshot_window screenshot_element
    screenshot_with_marks get_screen_info compare_screenshots diagnose_coordinates list_recent_shots get_shot search_shots
    count_shots get_shot_ocr_text list_visible_windows read_window_text cursor_position get_presence_state
    list_ui_elements element_from_point get_element_state wait_for_element wait_for_ui_idle find_ocr_text
    list_steps list_flows wait_for_text get_selected_text clipboard_get background_windows background_elements background_screenshot background_ocr`.split(
    /\s+/,
  ),
  write: 'delete_shot annotate_image copy_shot_to_clipboard pin_shot background_stop ask_user save_flow'.split(' '),
  control:
    `activate_window window_control launch_app mouse_move click drag scroll type_text press_key click_element_by_id
    type_into_element scroll_element_into_view click_ocr_text click_text click_mark select_text clipboard_set
    dismiss_dialog handle_file_dialog background_start background_launch background_click background_type
    background_press_key background_scroll select_menu_item`.split(/\s+/),
};

export const toolNames = [...Object.values(levels).flat(), 'run_steps', 'run_flow'];

/** The least arguments that a tool's schema takes. */
export function sampleArguments(schema, name = '') {
  if (schema.type === 'object') {
    return Object.fromEntries(
      (schema.required ?? []).map((key) => [key, sampleArguments(schema.properties[key], key)]),
    );
  }
  if (schema.type === 'array') return [sampleArguments(schema.items, name)];
  if (schema.type === 'string') return schema.enum?.[0] ?? { id: 'e1', tool: 'count_shots' }[name] ?? 'a';
  return schema.type === 'boolean' ? false : 1;
}
