"""The person at the screen: reads the card as a screen reader would, and answers it with a real click."""

import time
from concurrent.futures import ThreadPoolExecutor

from .reader import Reader, settled
from .waiting import wait_until

CARD = "Approval needed"


class User:
    def __init__(self, desktop):
        self.desktop = desktop
        self.hands = desktop.person
        self.reader = Reader(desktop)

    def close(self):
        self.reader.close()

    def read(self, containing="", title=CARD):
        """Waits for the window to hold that text, and returns all its text, one element a line."""

        def text():
            window = self.reader.window(title)
            found = window and settled(lambda: window.text)
            return found if found and containing in found else None

        return wait_until(text, f"{containing!r} in the window {title!r}")

    def element(self, name, role=None, title=CARD):
        def find():
            window = self.reader.window(title)
            return window and settled(lambda: window.find(name, role))

        return wait_until(find, f"{name!r} in the window {title!r}")

    def button(self, label, title=CARD):
        """Waits until that button responds."""

        def ready():
            button = self.element(label, "push button", title)
            return button if button.has("enabled") else None

        return wait_until(ready, f"the button {label!r} to respond")

    def buttons(self):
        self.read()
        return self.reader.window(CARD).names("push button")

    def answer(self, label):
        """Clicks a button of the card, and returns the text that the card had."""
        text = self.read()
        if "Scroll to the end" in text:
            self.scroll_through()
        button = self.button(label)
        self.hands.click(*button.box.center)
        wait_until(lambda: not button.has("showing"), f"the card to take the answer {label!r}")
        return text

    def scroll_through(self):
        self.hands.move(*self.element("Request").box.center)

        def at_end():
            self.hands.scroll_down(20)
            return "Scroll to the end" not in self.read()

        wait_until(at_end, "the end of the card")

    def answering(self, label, call, *arguments, **keywords):
        """Makes a blocking call, answers the card that it raises, and returns the call's result."""
        pool = ThreadPoolExecutor(1)
        result = pool.submit(call, *arguments, **keywords)
        pool.shutdown(wait=False)
        assert self.is_asked_by(result), f"The call raised no card: {result.result()}"
        self.answer(label)
        return result.result(timeout=120)

    def is_asked_by(self, call):
        """Waits until a call in flight has raised a card or has ended."""
        wait_until(lambda: call.done() or self.sees_card(), "a card or a reply")
        return not call.done()

    def focus_card(self):
        """Clicks a corner of the card, once it responds."""
        self.button(self.buttons()[0])
        card = self.reader.window(CARD)
        self.hands.click(card.box.x + 5, card.box.y + 5)
        wait_until(lambda: card.has("active"), "the card to have the focus")

    def sees_card(self):
        # On Wayland it may be a layer, which is no window.
        return bool(self.desktop.windows(CARD) if self.desktop.name == "x11" else self.reader.window(CARD))

    def wait_for_no_card(self):
        wait_until(lambda: not self.sees_card(), "the card to go")

    def pause(self):
        """Lets the first second pass, for what shows no sign of it."""
        time.sleep(1.3)
