"""What the SCIM service says about itself."""

from functools import cache
from typing import Any

import scim2_models as scim

from signoff_core.services.provisioning.mapping import ScimUser
from signoff_core.services.provisioning.protocol import MOST_RESULTS


def configuration() -> scim.ServiceProviderConfig:
    bearer = {"type": "oauthbearertoken", "name": "Bearer token", "description": "A credential with directory:write"}
    unsupported = {"supported": False}
    return scim.ServiceProviderConfig.model_validate(
        {
            "patch": {"supported": True},
            "filter": {"supported": True, "maxResults": MOST_RESULTS},
            "bulk": {**unsupported, "maxOperations": 0, "maxPayloadSize": 0},
            **dict.fromkeys(("changePassword", "sort", "etag"), unsupported),
            "authenticationSchemes": [bearer],
        }
    )


@cache
def catalogue() -> dict[str, list[scim.Resource[Any]]]:
    """By the name of its endpoint."""
    group = scim.Group.to_schema()
    # No name is kept for a member.
    group["members"]["display"].mutability = scim.Mutability.read_only
    return {
        "ResourceTypes": [scim.ResourceType.from_resource(ScimUser), scim.ResourceType.from_resource(scim.Group)],
        "Schemas": [scim.User.to_schema(), scim.EnterpriseUser.to_schema(), group],
    }
