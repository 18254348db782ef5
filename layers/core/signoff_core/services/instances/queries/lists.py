"""A page of instances."""

from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import paginate
from signoff_core.services.instances import views
from signoff_core.services.instances.search import matching
from signoff_core.services.instances.search.criteria import Criteria
from signoff_core.wire import instances as wire
from signoff_core.wire.common import Page
from signoff_core.wire.instances import InstanceQuery


def page(call: Call, query: InstanceQuery) -> Page[wire.Instance]:
    """The paginator is given only matches, so a cursor does not show that something hidden matched."""
    criteria = Criteria.of(call, query)
    return paginate(
        query,
        lambda position: matching.matches(call, criteria, position, query.limit + 1),
        lambda opened: views.shown(call.session, *opened),
    )
