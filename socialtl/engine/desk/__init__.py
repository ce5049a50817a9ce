"""What an editor can look up and do. The desk and the command line both use it."""

from socialtl.engine.desk.actions import (
    approval,
    completed,
    control_of,
    freezes,
    redefinition,
    signed,
    undoing,
    unfreezes,
)
from socialtl.engine.desk.concerns import REMOVES, Answer, Concern, concerns_about, would_empty
from socialtl.engine.desk.replica import Replica
from socialtl.engine.desk.search import MOST_FOUND
from socialtl.engine.desk.targets import TargetInfo
from socialtl.engine.desk.view import EditorRecord, EventView, InForce
