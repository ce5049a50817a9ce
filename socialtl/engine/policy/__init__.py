"""The one answer to "may this be shown?", and its uses."""

from socialtl.engine.policy.showable import Showable
