import pytest

from signoff_core.model.errors import InvalidArgument
from signoff_core.model.text import decode


@pytest.mark.parametrize(
    ("text", "saved_as", "named"),
    [
        ("id,name\nann,张三\n", "gbk", "gb18030"),
        ("id,name\nann,Ana Conceição\n", "cp1252", "cp1252"),
        ("id,name\nann,张三\n", "utf-16", "utf-16"),
        ("id,name\nann,Zoë\n", "utf-8-sig", None),
        ("id,name\nann\u200b,ｆｕｌｌ\n", "utf-8", None),
        ("id,name\n", "ascii", None),
        ("", "ascii", None),
    ],
)
def test_text_is_read_as_it_was_saved(text, saved_as, named):
    assert decode(text.encode(saved_as)) == (text, named)


def test_a_stated_encoding_wins_and_is_checked():
    assert decode("Иван".encode("cp1251"), "windows-1251") == ("Иван", "cp1251")
    assert decode("陈喆".encode("gbk"), "GB2312").text == "陈喆"
    with pytest.raises(InvalidArgument, match="not utf-8 text"):
        decode("张三".encode("gbk"), "utf-8")
    for name in ("klingon", "base64", "a\0"):
        with pytest.raises(InvalidArgument, match="not the name of an encoding"):
            decode(b"x", name)
