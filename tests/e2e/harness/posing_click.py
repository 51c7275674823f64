"""Clicks through XTEST in the name of the nested display's own mouse, which xdotool cannot do."""

import ctypes
from ctypes import POINTER, c_char_p, c_int, c_ulong, c_void_p


class DeviceInfo(ctypes.Structure):
    _fields_ = [
        ("id", c_ulong),
        ("type", c_ulong),
        ("name", c_char_p),
        ("class_count", c_int),
        ("use", c_int),
        ("classes", c_void_p),
    ]


def main():
    x11, xi, xtest = (ctypes.CDLL(name) for name in ("libX11.so.6", "libXi.so.6", "libXtst.so.6"))
    x11.XOpenDisplay.restype = xi.XOpenDevice.restype = c_void_p
    xi.XListInputDevices.restype = POINTER(DeviceInfo)
    display = c_void_p(x11.XOpenDisplay(None))
    count = c_int()
    devices = xi.XListInputDevices(display, ctypes.byref(count))[: count.value]
    (mouse,) = (device for device in devices if device.name == b"Xephyr virtual mouse")
    device = c_void_p(xi.XOpenDevice(display, c_ulong(mouse.id)))
    for pressed in (1, 0):
        xtest.XTestFakeDeviceButtonEvent(display, device, 1, pressed, None, 0, c_ulong(0))
    x11.XSync(display, 0)


if __name__ == "__main__":
    main()
