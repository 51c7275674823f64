// The extension as GNOME 43 and 44 load it. The rest stays beside the daemon.
/* exported init */

function init({ dir, metadata }) {
  const shell = { Main: imports.ui.main, Keyboards: imports.misc.keyboardManager };
  let running;
  return {
    enable() {
      const uri = imports.gi.GLib.filename_to_uri(metadata.bridge, null);
      running = import(uri).then(({ Bridge }) => new Bridge(dir, shell));
    },
    disable() {
      running.then((bridge) => bridge.destroy());
    },
  };
}
