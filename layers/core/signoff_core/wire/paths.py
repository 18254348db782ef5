"""Ids that a path cannot carry.

API Gateway decodes a path before routing it, so `%2F` becomes a separator. It leaves the query alone. Any path
parameter can therefore be sent there: `/v1/departments/-?path.department_id=R%26D%2FQA`.
"""

PLACEHOLDER = "-"
QUERY_PREFIX = "path."


def fits_a_path(value: str) -> bool:
    return not any(character in value for character in "/?#%")
