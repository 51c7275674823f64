<?xml version="1.0" encoding="UTF-8"?>
<!-- The signatures of the wlroots and KDE protocols that deskgate speaks, since Debian packages no file for
     most of them. A message is known by its position, so a request that is never sent keeps its place. -->
<protocol name="protocols">
  <interface name="zwp_virtual_keyboard_manager_v1" version="1">
    <request name="create"><arg name="seat" type="object" interface="wl_seat"/><arg name="id" type="new_id" interface="zwp_virtual_keyboard_v1"/></request>
  </interface>
  <interface name="zwp_virtual_keyboard_v1" version="1">
    <request name="keymap"><arg name="format" type="uint"/><arg name="fd" type="fd"/><arg name="size" type="uint"/></request>
    <request name="key"><arg name="time" type="uint"/><arg name="key" type="uint"/><arg name="state" type="uint"/></request>
    <request name="modifiers"><arg name="held" type="uint"/><arg name="latched" type="uint"/><arg name="locked" type="uint"/><arg name="group" type="uint"/></request>
  </interface>

  <interface name="zwlr_virtual_pointer_manager_v1" version="1">
    <request name="create"><arg name="seat" type="object" interface="wl_seat" allow-null="true"/><arg name="id" type="new_id" interface="zwlr_virtual_pointer_v1"/></request>
  </interface>
  <interface name="zwlr_virtual_pointer_v1" version="1">
    <request name="unused_motion"/>
    <request name="motion_absolute"><arg name="time" type="uint"/><arg name="x" type="uint"/><arg name="y" type="uint"/><arg name="width" type="uint"/><arg name="height" type="uint"/></request>
    <request name="button"><arg name="time" type="uint"/><arg name="button" type="uint"/><arg name="state" type="uint"/></request>
    <request name="axis"><arg name="time" type="uint"/><arg name="axis" type="uint"/><arg name="value" type="fixed"/></request>
    <request name="frame"/>
    <request name="unused_axis_source"/>
    <request name="unused_axis_stop"/>
    <request name="axis_discrete"><arg name="time" type="uint"/><arg name="axis" type="uint"/><arg name="value" type="fixed"/><arg name="notches" type="int"/></request>
  </interface>

  <interface name="zwlr_screencopy_manager_v1" version="1">
    <request name="unused_capture_output"/>
    <request name="capture_region"><arg name="id" type="new_id" interface="zwlr_screencopy_frame_v1"/><arg name="with_cursor" type="int"/><arg name="output" type="object" interface="wl_output"/><arg name="x" type="int"/><arg name="y" type="int"/><arg name="width" type="int"/><arg name="height" type="int"/></request>
  </interface>
  <interface name="zwlr_screencopy_frame_v1" version="1">
    <request name="copy"><arg name="buffer" type="object" interface="wl_buffer"/></request>
    <request name="destroy" type="destructor"/>
    <event name="buffer"><arg name="format" type="uint"/><arg name="width" type="uint"/><arg name="height" type="uint"/><arg name="stride" type="uint"/></event>
    <event name="flags"><arg name="flags" type="uint"/></event>
    <event name="ready"><arg name="high_seconds" type="uint"/><arg name="low_seconds" type="uint"/><arg name="nanoseconds" type="uint"/></event>
    <event name="failed"/>
  </interface>

  <interface name="zwlr_layer_shell_v1" version="3">
    <request name="get_layer_surface"><arg name="id" type="new_id" interface="zwlr_layer_surface_v1"/><arg name="surface" type="object" interface="wl_surface"/><arg name="output" type="object" interface="wl_output" allow-null="true"/><arg name="layer" type="uint"/><arg name="purpose" type="string"/></request>
    <request name="destroy" type="destructor" since="3"/>
    <enum name="layer"><entry name="bottom" value="1"/><entry name="overlay" value="3"/></enum>
  </interface>
  <interface name="zwlr_layer_surface_v1" version="3">
    <request name="set_size"><arg name="width" type="uint"/><arg name="height" type="uint"/></request>
    <request name="set_anchor"><arg name="edges" type="uint"/></request>
    <request name="set_exclusive_zone"><arg name="zone" type="int"/></request>
    <request name="unused_set_margin"/>
    <request name="set_keyboard_interactivity"><arg name="takes_keys" type="uint"/></request>
    <request name="unused_get_popup"/>
    <request name="ack_configure"><arg name="serial" type="uint"/></request>
    <request name="destroy" type="destructor"/>
    <event name="configure"><arg name="serial" type="uint"/><arg name="width" type="uint"/><arg name="height" type="uint"/></event>
    <event name="closed"/>
    <request name="set_layer" since="2"><arg name="layer" type="uint"/></request>
    <enum name="anchor"><entry name="none" value="0"/><entry name="top" value="1"/><entry name="all" value="15"/></enum>
  </interface>

  <interface name="zwlr_data_control_manager_v1" version="1">
    <request name="unused_create_source"/>
    <request name="get_device"><arg name="id" type="new_id" interface="zwlr_data_control_device_v1"/><arg name="seat" type="object" interface="wl_seat"/></request>
  </interface>
  <interface name="zwlr_data_control_device_v1" version="1">
    <request name="unused_set_selection"/>
    <request name="destroy" type="destructor"/>
    <event name="data_offer"><arg name="id" type="new_id" interface="zwlr_data_control_offer_v1"/></event>
    <event name="selection"><arg name="offer" type="object" interface="zwlr_data_control_offer_v1" allow-null="true"/></event>
    <event name="finished"/>
  </interface>
  <interface name="zwlr_data_control_offer_v1" version="1">
    <request name="unused_receive"/>
    <request name="destroy" type="destructor"/>
    <event name="offer"><arg name="type" type="string"/></event>
  </interface>

  <interface name="org_kde_kwin_idle" version="1">
    <request name="get_timeout"><arg name="id" type="new_id" interface="org_kde_kwin_idle_timeout"/><arg name="seat" type="object" interface="wl_seat"/><arg name="milliseconds" type="uint"/></request>
  </interface>
  <interface name="org_kde_kwin_idle_timeout" version="1">
    <request name="destroy" type="destructor"/>
    <event name="idle"/>
    <event name="resumed"/>
  </interface>

  <interface name="org_kde_kwin_fake_input" version="4">
    <request name="authenticate"><arg name="program" type="string"/><arg name="reason" type="string"/></request>
    <request name="unused_pointer_motion"/>
    <request name="button"><arg name="button" type="uint"/><arg name="state" type="uint"/></request>
    <request name="axis"><arg name="axis" type="uint"/><arg name="value" type="fixed"/></request>
    <request name="unused_touch_down" since="2"/>
    <request name="unused_touch_motion" since="2"/>
    <request name="unused_touch_up" since="2"/>
    <request name="unused_touch_cancel" since="2"/>
    <request name="unused_touch_frame" since="2"/>
    <request name="pointer_motion_absolute" since="3"><arg name="x" type="fixed"/><arg name="y" type="fixed"/></request>
    <request name="keyboard_key" since="4"><arg name="key" type="uint"/><arg name="state" type="uint"/></request>
  </interface>

  <interface name="org_kde_kwin_keystate" version="1">
    <request name="fetch"/>
    <event name="state"><arg name="key" type="uint"/><arg name="state" type="uint"/></event>
  </interface>
</protocol>
