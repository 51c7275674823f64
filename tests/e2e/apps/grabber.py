"""Claims ctrl+j as a desktop would, or with "all" the whole keyboard as a screen lock would. Exits at the first key."""

import ctypes
import sys

CONTROL, ASYNC, KEY_PRESS = 4, 1, 2

x11 = ctypes.CDLL("libX11.so.6")
x11.XOpenDisplay.restype = ctypes.c_void_p
display = ctypes.c_void_p(x11.XOpenDisplay(None))
root = x11.XDefaultRootWindow(display)
if sys.argv[1:] == ["all"]:
    assert x11.XGrabKeyboard(display, root, False, ASYNC, ASYNC, 0) == 0
else:
    x11.XGrabKey(display, x11.XKeysymToKeycode(display, ord("j")) & 0xFF, CONTROL, root, True, ASYNC, ASYNC)
x11.XSync(display, False)
print("ready", flush=True)
event = (ctypes.c_int * 48)()
while event[0] != KEY_PRESS:
    x11.XNextEvent(display, event)
