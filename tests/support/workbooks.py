import io

from openpyxl import Workbook, load_workbook


def workbook(**sheets):
    """The bytes of an .xlsx file, from each sheet's rows."""
    book, saved = Workbook(write_only=True), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def sheets_of(content):
    return {sheet.title: [list(row) for row in sheet.values] for sheet in load_workbook(io.BytesIO(content))}
