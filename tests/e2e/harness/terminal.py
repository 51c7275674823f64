"""A real terminal, and the person at it."""

import fcntl
import os
import pty
import select
import struct
import termios

from .waiting import wait_until

PROMPT = "Type a letter, then Enter: "


class Terminal:
    def __init__(self, columns=100):
        self.master, self.slave = pty.openpty()
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", 24, columns, 0, 0))
        self.unread = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.hang_up()
        os.close(self.slave)

    @property
    def popen(self):
        """Popen's arguments for a program that has this as its controlling terminal."""
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.slave)
        return streams | {"start_new_session": True, "preexec_fn": lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0)}

    @property
    def echoes(self):
        return bool(termios.tcgetattr(self.slave)[3] & termios.ECHO)

    def read(self, until):
        """What appears, up to and with that text."""

        def appeared():
            while select.select([self.master], [], [], 0)[0]:
                self.unread += os.read(self.master, 65536)
            return until.encode() in self.unread

        try:
            wait_until(appeared, f"{until!r} on the terminal")
        except TimeoutError as error:
            raise TimeoutError(f"{error}, which shows {self.unread!r}") from None
        before, found, self.unread = self.unread.partition(until.encode())
        return (before + found).decode().replace("\r\n", "\n")

    def type(self, keys):
        os.write(self.master, keys.encode())

    def answer(self, letter):
        """Answers the next card, and returns its text."""
        card = self.read(PROMPT)
        self.type(letter + "\n")
        return card

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
            self.master = None
