"""An identity provider's SCIM client."""

from urllib.parse import urlencode

CORE = "urn:ietf:params:scim:schemas:core:2.0"
ENTERPRISE = "urn:ietf:params:scim:schemas:extension:enterprise:2.0:User"


class Provider:
    def __init__(self, site):
        self.caller = site.credential("directory:write")

    def send(self, method, path, body=None):
        return self.caller.request(
            method, f"/scim/v2{path}", body, headers={"Content-Type": "application/scim+json", "Idempotency-Key": None}
        )

    def ok(self, method, path, body=None):
        answer = self.send(method, path, body)
        assert answer.status < 300, answer.content
        return answer.content and answer.json

    def add_user(self, name, **fields):
        body = {"schemas": [f"{CORE}:User", ENTERPRISE], "userName": f"{name}@corp.example", "externalId": name}
        return self.ok(
            "POST", "/Users", body | {"emails": [{"type": "work", "value": f"{name}@corp.example"}]} | fields
        )

    def add_group(self, name, *members):
        body = {"schemas": [f"{CORE}:Group"], "displayName": name, "members": [{"value": each} for each in members]}
        return self.ok("POST", "/Groups", body)

    def patch(self, path, *operations):
        return self.ok(
            "PATCH", path, {"schemas": ["urn:ietf:params:scim:api:messages:2.0:PatchOp"], "Operations": operations}
        )

    def find(self, kind, **query):
        return self.ok("GET", f"/{kind}?{urlencode(query)}")
