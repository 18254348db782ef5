"""The console's tables are the server's."""

from signoff import tables


def test_the_console_has_the_servers_present_rules_and_defaults():
    assert tables.TABLES.read_text() == tables.generate(), "Run: python -m signoff.tables"
