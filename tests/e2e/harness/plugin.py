"""The end-to-end fixtures as a plugin, for the suites in other folders."""

from conftest import *  # noqa: F401, F403
