"""A live window under Xvfb, worked by real keys and clicks and read from screenshots."""
import ctypes
import re

import numpy as np
from PIL import ImageGrab

MARGIN, FOOTER = 16, 148
STONE = 110


class Window:
    def __init__(self, fragmill, *arguments):
        self.fragmill = fragmill
        self.run = fragmill.start(*arguments, "--live", "--quiet")
        fragmill.wait_for(self.run, self.find)
        self.xdotool("windowfocus", self.id, "mousemove", "--window", self.id, 1, 1)

    def find(self):
        self.id = self.xdotool("search", "--onlyvisible", "--name", "fragmill .*step", status=None)
        return self.id

    def xdotool(self, *words, status=0):
        return self.fragmill.program("xdotool", *words, status=status).stdout.strip()

    def title(self):
        return self.xdotool("getwindowname", self.id)

    def step(self):
        return int(re.search(r"step (\d+)", self.title())[1])

    def wait_for(self, words):
        self.fragmill.wait_for(self.run, lambda: re.search(words, self.title()))

    def press(self, keys, until):
        self.xdotool("key", "--delay", 1, *keys.split())
        self.wait_for(until)

    def screenshot(self):
        shell = self.xdotool("getwindowgeometry", "--shell", self.id)
        x, y, width, height = (int(re.search(f"^{name}=(.*)", shell, re.M)[1])
                               for name in ("X", "Y", "WIDTH", "HEIGHT"))
        image = ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.fragmill.env["DISPLAY"])
        return np.array(image.convert("RGB"), int)

    def frame(self, shape):
        """The left, top, width and height of a field of so many rows and columns."""
        height, width, _ = self.screenshot().shape
        across, up = width - 2 * MARGIN, height - MARGIN - FOOTER
        size = (min(across, round(up * shape[1] / shape[0])),
                min(up, round(across * shape[0] / shape[1])))
        return (width - size[0]) // 2, height - FOOTER - (up - size[1]) // 2 - size[1], *size

    def field(self, shape, outline=None):
        """Each cell's place from 0 to 1 along the legend's own bar, top row first. Grey is NaN."""
        left, top, width, height = self.frame(outline or shape)
        pixels = self.screenshot()
        bar = pixels[-FOOTER + 48, MARGIN:-MARGIN:2]
        rows = top + ((np.arange(shape[0]) + 0.5) * height / shape[0]).astype(int)
        columns = left + ((np.arange(shape[1]) + 0.5) * width / shape[1]).astype(int)
        cells = pixels[np.ix_(rows, columns)]
        colours, which = np.unique(cells.reshape(-1, 3), axis=0, return_inverse=True)
        distances = abs(colours[:, None] - bar).sum(axis=2)
        shares = np.where(distances.min(axis=1) < 9, distances.argmin(axis=1) / (len(bar) - 1),
                          np.where((abs(colours - STONE) < 2).all(axis=1), np.nan, np.inf))
        return shares[which].reshape(shape)

    def wait_until_it_shows(self, shape, condition, outline=None):
        """The title changes a moment before the picture does."""
        self.fragmill.wait_for(self.run, lambda: condition(self.field(shape, outline)))

    def drag(self, shape, *cells, button=1):
        left, top, width, height = self.frame(shape)
        moves = [("mousemove", "--window", self.id, round(left + x * width / shape[1]),
                  round(top + height - y * height / shape[0])) for x, y in cells]
        self.xdotool(*moves[0], "mousedown", button, *sum(moves[1:], ()), "mouseup", button)

    def click_close(self):
        """As a window manager asks it to close."""
        x11, pointer, word = ctypes.CDLL("libX11.so.6"), ctypes.c_void_p, ctypes.c_long
        x11.XOpenDisplay.restype = pointer
        display = pointer(x11.XOpenDisplay(self.fragmill.env["DISPLAY"].encode()))
        client_message, window = 33, int(self.id)
        event = (word * 24)(client_message, 0, 1, 0, window,
                            x11.XInternAtom(display, b"WM_PROTOCOLS", 0), 32,
                            x11.XInternAtom(display, b"WM_DELETE_WINDOW", 0))
        x11.XSendEvent(display, word(window), 0, word(0), event)
        x11.XCloseDisplay(display)
        return self.messages()

    def messages(self, status=130):
        stderr = self.run.communicate(timeout=120)[1]
        assert self.run.returncode == status and "Sanitizer" not in stderr, stderr
        return stderr
