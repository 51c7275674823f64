#include "platform/linux/wayland/keymap.h"

#include "base/failure.h"

namespace deskgate::platform::wayland {

xkb_keysym_t symbol_of(const apps::Chord& chord) {
  return chord.name.empty() ? xkb_utf32_to_keysym(chord.character)
                            : xkb_keysym_from_name(chord.name.c_str(), XKB_KEYSYM_CASE_INSENSITIVE);
}

Keymap::Keymap(const std::string& text, std::uint32_t group, bool caps_lock) : caps_lock_(caps_lock) {
  const std::shared_ptr<xkb_context> context(xkb_context_new(XKB_CONTEXT_NO_FLAGS), xkb_context_unref);
  if (context) {
    xkb_context_set_log_level(context.get(), XKB_LOG_LEVEL_CRITICAL);
    keymap_.reset(xkb_keymap_new_from_string(context.get(), text.c_str(), XKB_KEYMAP_FORMAT_TEXT_V1,
                                             XKB_KEYMAP_COMPILE_NO_FLAGS),
                  xkb_keymap_unref);
  }
  if (!keymap_) fail(Code::unsupported, "The desktop has no keymap, so no key can be sent.");
  for_shortcuts_ = tabulate(group, false);
  for_text_ = caps_lock ? tabulate(group, true) : for_shortcuts_;
}

Keymap Keymap::us(const std::string& keys) {
  return Keymap(fmt::format(R"(xkb_keymap {{
    xkb_keycodes {{ include "evdev" }}; xkb_types {{ include "complete" }}; xkb_compat {{ include "complete" }};
    xkb_symbols {{ include "pc+us" {} }}; }};)",
                            keys));
}

std::optional<Keymap::Key> Keymap::key_for(const apps::Chord& chord) const {
  const Table& table = chord.modifiers == apps::Modifiers{} ? for_text_ : for_shortcuts_;
  const auto found = table.find(symbol_of(chord));
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

std::uint32_t Keymap::modifier(xkb_keysym_t symbol) const {
  const auto found = for_shortcuts_.find(symbol);
  if (found == for_shortcuts_.end()) fail(Code::unsupported, "The keyboard layout lacks a modifier key.");
  return found->second.code;
}

Keymap::Table Keymap::tabulate(std::uint32_t group, bool caps_lock) const {
  const std::shared_ptr<xkb_state> state(xkb_state_new(get()), xkb_state_unref);
  const auto mask = [&](bool is_on, const char* name) {
    return is_on ? 1U << xkb_keymap_mod_get_index(get(), name) : 0;
  };
  Table table;
  for (const bool level_three : {false, true}) {
    for (const bool shift : {false, true}) {
      xkb_state_update_mask(state.get(), mask(shift, XKB_MOD_NAME_SHIFT) | mask(level_three, "Mod5"), 0,
                            mask(caps_lock, XKB_MOD_NAME_CAPS), 0, 0, group);
      // Xwayland has no key past 255.
      for (xkb_keycode_t code = kKernelOffset + 1; code <= 255; ++code) {
        table.emplace(xkb_state_key_get_one_sym(state.get(), code),
                      Key{code - kKernelOffset, shift, level_three});
      }
    }
  }
  table.erase(XKB_KEY_NoSymbol);
  return table;
}

}  // namespace deskgate::platform::wayland
