import re
from pathlib import Path

import signoff_core
from signoff_core.engine.steps import HANDLERS
from signoff_core.process.nodes import SHAPES


def test_every_kind_of_node_has_a_step_handler():
    assert set(HANDLERS) == set(SHAPES.values())


def test_at_most_ten_files_test_the_class_of_a_node():
    kinds = "|".join(kind.__name__ for kind in SHAPES.values())
    testing = re.compile(rf"isinstance\(.*\b({kinds})\b|case .*\b({kinds})\(|type\(\S*(data|settings)\)|data\.shape ==")
    sources = {path: path.read_text() for path in Path(signoff_core.__file__).parent.rglob("*.py")}
    found = [
        path.name
        for path, text in sources.items()
        if re.search(r"process(\.| import )nodes", text) and testing.search(text)
    ]
    assert 0 < len(found) <= 10, found
