"""Just enough of a Wayland client to play a person or an impostor, and to read the keymap."""

import itertools
import os
import socket
import struct

DISPLAY = 1


def pack(argument):
    if isinstance(argument, int):
        return struct.pack("=i", argument)
    text = argument.encode() + b"\0"
    return struct.pack("=I", len(text)) + text + b"\0" * (-len(text) % 4)


class Wire:
    def __init__(self, path):
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.settimeout(60)
        self._socket.connect(path)
        self._ids = itertools.count(2)
        self._unread = b""
        self.descriptors = []
        self._registry = self.make(DISPLAY, 1)
        self._globals = {}
        for sender, opcode, body in self.round_trip():
            if (sender, opcode) == (self._registry, 0):
                self._globals[body[8:].split(b"\0")[0].decode()] = struct.unpack_from("=I", body)[0]

    def close(self):
        self._socket.close()
        for descriptor in self.descriptors:
            os.close(descriptor)

    def send(self, receiver, opcode, *arguments):
        body = b"".join(map(pack, arguments))
        self._socket.sendall(struct.pack("=IHH", receiver, opcode, 8 + len(body)) + body)

    def make(self, receiver, opcode, *arguments):
        """Sends a request whose last argument is a new object, and returns that."""
        self.send(receiver, opcode, *arguments, made := next(self._ids))
        return made

    def bind(self, interface, version):
        return self.make(self._registry, 0, self._globals[interface], interface, version)

    def round_trip(self):
        """The events that come until the compositor has done all that was sent."""
        done, events = self.make(DISPLAY, 0), []
        while True:
            sender, opcode, size = struct.unpack("=IHH", self._read(8))
            body = self._read(size - 8)
            if sender == done:
                return events
            events.append((sender, opcode, body))

    def _read(self, size):
        while len(self._unread) < size:
            data, descriptors, *_ = socket.recv_fds(self._socket, 4096, 16)
            assert data, "The compositor hung up"
            self._unread += data
            self.descriptors += descriptors
        data, self._unread = self._unread[:size], self._unread[size:]
        return data
