"""The people that tests use."""

DEPARTMENTS = [
    {"id": "hq", "name": "Head office", "leaders": ["ceo"]},
    {"id": "sales", "name": "Sales", "parent": "hq", "leaders": ["lee"]},
    {"id": "north", "name": "Sales north", "parent": "sales", "leaders": ["mia"]},
    {"id": "finance", "name": "Finance", "parent": "hq", "leaders": ["cfo"]},
]

USERS = [
    {"id": user_id, "name": user_id.title(), "email": f"{user_id}@example.com", **details}
    for user_id, details in {
        "stu": {"department": "north"},
        "mia": {"department": "north", "roles": ["dept-manager"]},
        "lee": {"department": "sales"},
        "ceo": {"department": "hq"},
        "cfo": {"department": "finance", "posts": ["cfo"]},
        "fay": {"department": "finance", "roles": ["finance"], "groups": ["audit"]},
        "fred": {"department": "finance", "roles": ["finance"]},
        "ann": {},
        "bob": {},
        "cat": {},
        "dan": {},
        "eve": {},
        "sam": {},
        "gone": {"roles": ["finance"], "active": False},
    }.items()
]
