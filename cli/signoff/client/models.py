"""Every request and reply model, under a name that stays when the core's modules move."""
# ruff: noqa: F403

from signoff_core.conditions.clauses import ConditionRow as ConditionRow
from signoff_core.model.actions import *
from signoff_core.model.people import Permission as Permission
from signoff_core.model.problems import *
from signoff_core.model.specification import Body as Body
from signoff_core.model.specification import FrozenChild as FrozenChild
from signoff_core.model.specification import Output as Output
from signoff_core.model.specification import Policy as Policy
from signoff_core.model.specification import Reference as Reference
from signoff_core.model.specification import Separation as Separation
from signoff_core.model.specification import Settings as Settings
from signoff_core.model.specification import Specification as Specification
from signoff_core.model.specification import ValueType as ValueType
from signoff_core.wire.access import *
from signoff_core.wire.attachments import *
from signoff_core.wire.candidates import *
from signoff_core.wire.categories import *
from signoff_core.wire.collections import *
from signoff_core.wire.common import *
from signoff_core.wire.conversion import *
from signoff_core.wire.definitions import *
from signoff_core.wire.designer import *
from signoff_core.wire.directory import *
from signoff_core.wire.drafting import *
from signoff_core.wire.events import *
from signoff_core.wire.evidence import *
from signoff_core.wire.expressions import *
from signoff_core.wire.forms import *
from signoff_core.wire.grants import *
from signoff_core.wire.insight import *
from signoff_core.wire.jobs import *
from signoff_core.wire.migration import *
from signoff_core.wire.packages import *
from signoff_core.wire.queues import *
from signoff_core.wire.requests import *
from signoff_core.wire.tasks import *
from signoff_core.wire.work import *
